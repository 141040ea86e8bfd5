package cache

import (
	"errors"
	"iter"
	"maps"
	"reflect"
	"slices"
	"sync"

	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
)

// A Registry lists the plans whose rows are kept. The zero value is empty, and it
// is safe for concurrent use.
//
// A plan that was asked to be cached holds its entry, and always reads those rows. Another that is
// only written alike may read them if they are what it would compute, which is for the caller to judge.
type Registry struct {
	mu      sync.Mutex
	entries []*Entry // oldest first; replaced, never changed
	holders map[holder]*Entry
}

// A holder is a plan that a session has asked to cache.
type holder struct {
	session int64
	plan    logical.Plan
}

// Entries returns the cached plans.
func (r *Registry) Entries() []*Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.entries
}

// Find returns the entry that a session's plan holds, or nil. A table's name holds it wherever it is written.
func (r *Registry) Find(session int64, p logical.Plan) *Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.find(session, p)
}

func (r *Registry) find(session int64, p logical.Plan) *Entry {
	name, isName := p.(*logical.Relation)
	if !isName {
		return r.holders[holder{session, p}]
	}
	for _, e := range r.entries {
		if e.Serves(session) && e.isWrittenAs(name) {
			return e
		}
	}
	return nil
}

// Alike yields a session's entries whose plans are written as p is, newest first.
func (r *Registry) Alike(session int64, p logical.Plan) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for _, e := range slices.Backward(r.Entries()) {
			if e.Serves(session) && e.isWrittenAs(p) && !yield(e) {
				return
			}
		}
	}
}

func (e *Entry) isWrittenAs(p logical.Plan) bool {
	x, y := reflect.ValueOf(e.Plan), reflect.ValueOf(p)
	return x.Type() == y.Type() && likeness{}.alike(x, y)
}

// Add has a plan's rows kept from their first use on.
func (r *Registry) Add(session int64, name string, p logical.Plan) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.find(session, p) != nil {
		return
	}
	if r.holders == nil {
		r.holders = map[holder]*Entry{}
	}
	e := &Entry{Plan: p, Name: name, Session: session, holders: 1}
	r.entries = append(slices.Clip(r.entries), e)
	r.holders[holder{session, p}] = e
}

// Join has a plan that alone holds an unused entry hold another instead, so that a program which
// caches the same frame for each request keeps its rows once. It reports whether it could.
func (r *Registry) Join(unused, other *Entry) bool {
	r.mu.Lock()
	key := holder{unused.Session, unused.Plan}
	possible := r.holders[key] == unused && unused.holders == 1 && other.holders > 0
	if possible {
		r.holders[key] = other
		other.holders++
		r.unlist(unused)
	}
	r.mu.Unlock()
	return possible && unused.retire() == nil
}

// Release undoes Add. The rows are freed once no plan holds them.
func (r *Registry) Release(session int64, p logical.Plan) error {
	r.mu.Lock()
	e := r.find(session, p)
	if e == nil {
		r.mu.Unlock()
		return nil
	}
	if _, isName := p.(*logical.Relation); isName {
		p = e.Plan
	}
	delete(r.holders, holder{e.Session, p})
	e.holders--
	isLast := e.holders == 0
	if isLast {
		r.unlist(e)
	}
	r.mu.Unlock()
	if isLast {
		return e.retire()
	}
	return nil
}

func (r *Registry) unlist(e *Entry) {
	e.holders = 0
	r.entries = slices.DeleteFunc(slices.Clone(r.entries), func(other *Entry) bool { return other == e })
}

// Remove forgets the entries that satisfy test, whoever holds them, and frees their rows.
func (r *Registry) Remove(test func(*Entry) bool) (err error) {
	var kept, removed []*Entry
	r.mu.Lock()
	for _, e := range r.entries {
		if test(e) {
			e.holders = 0
			removed = append(removed, e)
		} else {
			kept = append(kept, e)
		}
	}
	r.entries = kept
	maps.DeleteFunc(r.holders, func(_ holder, e *Entry) bool { return e.holders == 0 })
	r.mu.Unlock()
	for _, e := range removed {
		err = errors.Join(err, e.retire())
	}
	return err
}

// Invalidate frees the rows whose inputs satisfy test. Their plans stay cached,
// and are computed anew when next used.
func (r *Registry) Invalidate(test func(*analyzer.Inputs) bool) (err error) {
	for _, e := range r.Entries() {
		e.mu.Lock()
		if v := e.current.Load(); v != nil && test(v.Inputs) {
			err = errors.Join(err, e.drop())
		}
		e.mu.Unlock()
	}
	return err
}
