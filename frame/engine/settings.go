package engine

import (
	"cmp"
	"slices"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/secret"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// Settings returns the settings that a query starting now gets.
func (s *Session) Settings() *config.Settings { return s.settings.Load() }

// UpdateSettings replaces the settings with what change makes of them, unless it fails.
func (s *Session) UpdateSettings(change func(*config.Settings) (*config.Settings, error)) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	changed, err := change(s.Settings())
	if err == nil {
		s.settings.Store(changed)
	}
	return err
}

// Set changes one setting.
func (s *Session) Set(key, value string) error {
	if err := s.checkClientSetting(key); err != nil {
		return err
	}
	if !s.IsRemote {
		if err := config.CheckHonoured(key, value); err != nil {
			return err
		}
	}
	return s.UpdateSettings(func(settings *config.Settings) (*config.Settings, error) { return settings.With(key, value) })
}

func (s *Session) set(stmt *statement.Set) (*memtable.Table, error) {
	if err := checkChangeable(stmt.Key); err != nil {
		return nil, err
	}
	return settingsTable([]string{stmt.Key, stmt.Value}), s.Set(stmt.Key, stmt.Value)
}

func settingsTable(rows ...[]string) *memtable.Table {
	names := []string{"key", "value", "meaning"}
	for _, row := range rows {
		row[1] = secret.Value(row[0], row[1])
	}
	if len(rows) == 0 || len(rows[0]) < len(names) {
		names = names[:2]
	}
	return textTable(names, rows...)
}

func (s *Session) showSettings(stmt *statement.ShowSettings) *memtable.Table {
	if stmt.Key != "" {
		value, ok := s.Settings().Lookup(stmt.Key)
		if !ok {
			value = "<undefined>"
		}
		return settingsTable([]string{stmt.Key, value})
	}
	var rows [][]string
	for _, entry := range s.Settings().List() {
		if stmt.Verbose {
			rows = append(rows, []string{entry.Key, entry.Value, entry.Doc})
		} else if entry.IsSet {
			rows = append(rows, []string{entry.Key, entry.Value})
		}
	}
	return settingsTable(rows...)
}

// KeepSettings makes the present settings those that RESET returns to.
func (s *Session) KeepSettings() { s.initial = s.Settings() }

func (s *Session) reset(key string) error {
	if err := checkChangeable(key); err != nil {
		return err
	}
	return s.UpdateSettings(func(settings *config.Settings) (*config.Settings, error) {
		initial := cmp.Or(s.initial, config.Defaults())
		if key == "" {
			return withCatalogOf(settings, initial), nil
		}
		for _, entry := range initial.List() {
			if entry.Key == key && entry.IsSet {
				return settings.With(key, entry.Value)
			}
		}
		return settings.Without(key)
	})
}

// catalogKeys are the settings that say where tables are. SQL cannot change them.
var catalogKeys = []string{
	config.WarehouseDir.Key(), config.CatalogURI.Key(), config.MetastoreURIs.Key(), config.HadoopMetastoreURIs.Key(),
	config.CatalogWarehouse.Key(), config.CatalogToken.Key(), config.CatalogCredential.Key(), config.CatalogScope.Key(), config.CatalogOAuthURI.Key(),
}

func checkChangeable(key string) error {
	if slices.Contains(catalogKeys, key) {
		return sqlerr.New("CANNOT_MODIFY_STATIC_CONFIG", "SQL cannot change `%s`. Set it when the session starts.", key)
	}
	return nil
}

// withCatalogOf returns settings that keep their tables where others do.
func withCatalogOf(others, settings *config.Settings) *config.Settings {
	for _, entry := range others.List() {
		if entry.IsSet && slices.Contains(catalogKeys, entry.Key) {
			settings = settings.MustWith(entry.Key, entry.Value)
		}
	}
	return settings
}
