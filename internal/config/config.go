// Package config declares Glint's settings and holds their values in immutable snapshots.
//
//	settings, err := config.Defaults().With("glint.threads", "4")
//	threads := config.Threads.Get(settings)
package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/glintdf/glint/sqlerr"
)

// ownPrefix starts the keys that only Glint defines, where an unknown key must be a mistake.
const ownPrefix = "glint."

// A Setting is a declared key whose values have type T.
type Setting[T any] struct{ *declaration }

// Key returns the name by which users set the setting.
func (s Setting[T]) Key() string { return s.key }

// Get returns the setting's value in a snapshot.
func (s Setting[T]) Get(in *Settings) T { return in.values[s.index].(T) }

type declaration struct {
	index            int
	key, preset, doc string
	parse            func(string) (any, error)
}

var declarations []*declaration

func declare[T any](key, preset string, parse func(string) (T, error), doc string) Setting[T] {
	d := &declaration{index: len(declarations), key: key, preset: preset, doc: doc}
	d.parse = func(text string) (any, error) { return parse(strings.TrimSpace(text)) }
	declarations = append(declarations, d)
	return Setting[T]{d}
}

func find(key string) *declaration {
	if i := slices.IndexFunc(declarations, func(d *declaration) bool { return d.key == key }); i >= 0 {
		return declarations[i]
	}
	return nil
}

// Settings is an immutable snapshot of every setting, safe to share between goroutines.
type Settings struct {
	values []any             // parsed, by declaration
	texts  map[string]string // as the user set them
}

var defaults = sync.OnceValue(func() *Settings {
	s := &Settings{values: make([]any, len(declarations)), texts: map[string]string{}}
	for _, d := range declarations {
		value, err := d.parse(d.preset)
		if err != nil {
			panic(fmt.Sprintf("default of %s: %v", d.key, err))
		}
		s.values[d.index] = value
	}
	return s.withThreadsFitted()
})

// Defaults returns the snapshot in which nothing is set.
func Defaults() *Settings { return defaults() }

// With returns a snapshot in which key has the given value. As in Spark, an undeclared key is kept as
// text and has no effect; one that starts with "glint." is an error.
func (s *Settings) With(key, value string) (*Settings, error) {
	next := s.clone()
	next.texts[key] = value
	d := find(key)
	if d == nil {
		if strings.HasPrefix(strings.ToLower(key), ownPrefix) {
			return nil, unknownKey(key)
		}
		return next, nil
	}
	parsed, err := d.parse(value)
	if err != nil {
		return nil, sqlerr.New(sqlerr.InvalidSetting, "The value %q for `%s` is invalid: %w.", value, key, err)
	}
	next.values[d.index] = parsed
	return next.withThreadsFitted(), nil
}

// MustWith is With for keys and values, given in turn, that are known to be valid.
func (s *Settings) MustWith(keysAndValues ...string) *Settings {
	for pair := range slices.Chunk(keysAndValues, 2) {
		var err error
		if s, err = s.With(pair[0], pair[1]); err != nil {
			panic(err)
		}
	}
	return s
}

// Without returns a snapshot in which key is back at its default.
func (s *Settings) Without(key string) (*Settings, error) {
	next := s.clone()
	delete(next.texts, key)
	if d := find(key); d != nil {
		next.values[d.index] = Defaults().values[d.index]
	} else if strings.HasPrefix(strings.ToLower(key), ownPrefix) {
		return nil, unknownKey(key)
	}
	return next.withThreadsFitted(), nil
}

func (s *Settings) clone() *Settings {
	return &Settings{values: slices.Clone(s.values), texts: maps.Clone(s.texts)}
}

// Lookup returns the text of a key's value, or of its default. It reports false for a key that is
// neither declared nor set.
func (s *Settings) Lookup(key string) (string, bool) {
	if text, ok := s.texts[key]; ok {
		return text, true
	}
	if d := find(key); d != nil {
		return d.preset, true
	}
	return "", false
}

// IsSet reports whether the user has given a key its value.
func (s *Settings) IsSet(key string) bool {
	_, isSet := s.texts[key]
	return isSet
}

// An Entry describes one key of a snapshot.
type Entry struct {
	Key, Value, Default, Doc string
	IsSet                    bool // set by the user
}

// List returns every declared or set key, in order of key.
func (s *Settings) List() []Entry {
	var entries []Entry
	for _, d := range declarations {
		value, _ := s.Lookup(d.key)
		_, isSet := s.texts[d.key]
		entries = append(entries, Entry{Key: d.key, Value: value, Default: d.preset, Doc: d.doc, IsSet: isSet})
	}
	for key, value := range s.texts {
		if find(key) == nil {
			entries = append(entries, Entry{Key: key, Value: value, IsSet: true})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Key, b.Key) })
	return entries
}

func unknownKey(key string) error {
	keys := make([]string, len(declarations))
	for i, d := range declarations {
		keys[i] = d.key
	}
	return sqlerr.New("SQL_CONF_NOT_FOUND", "There is no setting `%s`.%s", key, sqlerr.Suggest(key, keys))
}
