// Package registry holds the implementations that a runtime knows by name: its
// formats, its stores and its catalogs.
//
// Each kind has one registry of defaults, which imported packages fill as they are
// initialized. A runtime works on a copy, so what it adds reaches no other.
package registry

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// A Registry maps names, in any case, to values. The zero value is empty, and it is safe for concurrent use.
type Registry[T any] struct {
	mu sync.Mutex
	// original is the registry whose entries this one has yet to copy, or nil.
	original *Registry[T]
	entries  map[string]T // replaced, never changed
}

// Copy returns a registry with the same entries. It takes them when it is first used, since a
// program may make a session in a package that is initialized before the one that adds a default.
func (r *Registry[T]) Copy() *Registry[T] { return &Registry[T]{original: r} }

// Add gives a name its value, in place of any that it had.
func (r *Registry[T]) Add(name string, value T) {
	r.mu.Lock()
	defer r.mu.Unlock()
	entries := map[string]T{}
	maps.Copy(entries, r.lockedEntries())
	entries[strings.ToLower(name)] = value
	r.entries = entries
}

// Lookup returns the value of a name, and whether it has one.
func (r *Registry[T]) Lookup(name string) (T, bool) {
	value, ok := r.snapshot()[strings.ToLower(name)]
	return value, ok
}

// Names returns the sorted names, in lower case.
func (r *Registry[T]) Names() []string { return slices.Sorted(maps.Keys(r.snapshot())) }

func (r *Registry[T]) snapshot() map[string]T {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.lockedEntries()
}

func (r *Registry[T]) lockedEntries() map[string]T {
	if r.original != nil {
		r.entries = r.original.snapshot()
		r.original = nil
	}
	return r.entries
}
