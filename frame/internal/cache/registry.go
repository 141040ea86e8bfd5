package cache

import (
	"errors"
	"reflect"
	"slices"
	"sync"

	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
)

// A Registry lists the plans whose rows are kept. The zero value is empty, and it
// is safe for concurrent use.
type Registry struct {
	mu      sync.Mutex
	entries []*Entry // replaced, never changed
}

// An Entry is a cached plan, which is unresolved.
type Entry struct {
	Plan logical.Plan
	// Name describes it in plans and listings.
	Name string
	// Session numbers the one whose names the plan uses, or is Shared.
	Session int64

	mu      sync.Mutex
	current *Version
	removed bool
}

// Shared is the session of an entry that serves all.
const Shared = 0

// Serves reports whether a session may use the entry.
func (e *Entry) Serves(session int64) bool { return e.Session == Shared || e.Session == session }

// A Version is one analysis of an entry's plan, with its rows.
type Version struct {
	*Table
	Inputs *analyzer.Inputs
	// Zone names the time zone of the analysis.
	Zone string
}

// Entries returns the cached plans.
func (r *Registry) Entries() []*Entry {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.entries
}

// Find returns a session's entry of a plan that is written as p is, or nil.
func (r *Registry) Find(session int64, p logical.Plan) *Entry { return find(r.Entries(), session, p) }

func find(entries []*Entry, session int64, p logical.Plan) *Entry {
	for _, e := range entries {
		if e.Serves(session) && (e.Plan == p || (likeness{}).alike(reflect.ValueOf(e.Plan), reflect.ValueOf(p))) {
			return e
		}
	}
	return nil
}

// Add has a plan's rows kept from their first use on.
func (r *Registry) Add(session int64, name string, p logical.Plan) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if find(r.entries, session, p) == nil {
		r.entries = append(slices.Clip(r.entries), &Entry{Plan: p, Name: name, Session: session})
	}
}

// Remove forgets the entries that satisfy test, and frees their rows.
func (r *Registry) Remove(test func(*Entry) bool) (err error) {
	var removed []*Entry
	r.mu.Lock()
	r.entries = slices.DeleteFunc(slices.Clone(r.entries), func(e *Entry) bool {
		if !test(e) {
			return false
		}
		removed = append(removed, e)
		return true
	})
	r.mu.Unlock()
	for _, e := range removed {
		e.mu.Lock()
		e.removed = true
		err = errors.Join(err, e.drop())
		e.mu.Unlock()
	}
	return err
}

// Invalidate frees the rows whose inputs satisfy test. Their plans stay cached,
// and are computed anew when next used.
func (r *Registry) Invalidate(test func(*analyzer.Inputs) bool) (err error) {
	for _, e := range r.Entries() {
		e.mu.Lock()
		if e.current != nil && test(e.current.Inputs) {
			err = errors.Join(err, e.drop())
		}
		e.mu.Unlock()
	}
	return err
}

// Invalidate frees the rows of an entry, which may be nil.
func (e *Entry) Invalidate() error {
	if e == nil {
		return nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.drop()
}

func (e *Entry) drop() error {
	old := e.current
	if e.current = nil; old == nil {
		return nil
	}
	return old.retire()
}

// Version returns the entry's analysis for a time zone, or nil once the entry is
// removed. An analysis that has no rows yet may be out of date, so unless the
// caller holds it already, analyze is called for a new one.
func (e *Entry) Version(zone string, held []*Table, analyze func() (*Version, error)) (_ *Version, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if v := e.current; e.removed || v != nil && v.Zone == zone && (v.begun() || slices.Contains(held, v.Table)) {
		return e.current, nil
	}
	if err = e.drop(); err == nil {
		e.current, err = analyze()
	}
	return e.current, err
}

// Usage returns the rows that are kept, and the bytes that they take and have
// sent to disk. All are 0 until the plan is first used.
func (e *Entry) Usage() (rows, bytes, spilled int64) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.current != nil {
		if s := e.current.store(); s != nil {
			return s.rows, s.runs.All().Bytes, s.account.Spilled()
		}
	}
	return 0, 0, 0
}
