package engine

import (
	"cmp"
	"regexp"
	"sync"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical/statement"
)

// Settings returns the settings that a query starting now gets.
func (e *Engine) Settings() *config.Settings { return e.settings.Load() }

// UpdateSettings replaces the settings with what change makes of them, unless it fails.
func (e *Engine) UpdateSettings(change func(*config.Settings) (*config.Settings, error)) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	changed, err := change(e.Settings())
	if err == nil {
		e.settings.Store(changed)
	}
	return err
}

// Set changes one setting.
func (e *Engine) Set(key, value string) error {
	if err := e.checkClientSetting(key); err != nil {
		return err
	}
	return e.UpdateSettings(func(s *config.Settings) (*config.Settings, error) { return s.With(key, value) })
}

const redacted = "*********(redacted)"

// secretKey is Spark's rule for the settings whose values are not shown.
var secretKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)secret|password|token|access[.]?key`) })

func settingsTable(rows ...[]string) *memtable.Table {
	names := []string{"key", "value", "meaning"}
	for _, row := range rows {
		if secretKey().MatchString(row[0]) {
			row[1] = redacted
		}
	}
	if len(rows) == 0 || len(rows[0]) < len(names) {
		names = names[:2]
	}
	return textTable(names, rows...)
}

func (e *Engine) showSettings(s *statement.ShowSettings) *memtable.Table {
	if s.Key != "" {
		value, ok := e.Settings().Lookup(s.Key)
		if !ok {
			value = "<undefined>"
		}
		return settingsTable([]string{s.Key, value})
	}
	var rows [][]string
	for _, entry := range e.Settings().List() {
		if s.Verbose {
			rows = append(rows, []string{entry.Key, entry.Value, entry.Doc})
		} else if entry.IsSet {
			rows = append(rows, []string{entry.Key, entry.Value})
		}
	}
	return settingsTable(rows...)
}

// KeepSettings makes the present settings those that RESET returns to.
func (e *Engine) KeepSettings() { e.initial = e.Settings() }

func (e *Engine) reset(key string) error {
	if err := checkChangeable(key); err != nil {
		return err
	}
	return e.UpdateSettings(func(s *config.Settings) (*config.Settings, error) {
		initial := cmp.Or(e.initial, config.Defaults())
		if key == "" {
			return withCatalogOf(s, initial), nil
		}
		for _, entry := range initial.List() {
			if entry.Key == key && entry.IsSet {
				return s.With(key, entry.Value)
			}
		}
		return s.Without(key)
	})
}
