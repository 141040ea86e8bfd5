package cache

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
)

// An Entry is a cached plan, which is unresolved.
type Entry struct {
	Plan logical.Plan
	// Name describes it in plans and listings.
	Name string
	// Session numbers the one whose names the plan uses, or is Shared.
	Session int64
	// holders is guarded by the registry's lock.
	holders int

	mu      sync.Mutex // held while current is replaced, which takes an analysis
	current atomic.Pointer[Version]
	retired bool
}

// Shared is the session of an entry that serves all.
const Shared = 0

// Serves reports whether a session may use the entry.
func (e *Entry) Serves(session int64) bool { return e.Session == Shared || e.Session == session }

// A Version is one analysis of an entry's plan, with its rows.
type Version struct {
	*Table
	Inputs *analyzer.Inputs
	// Binder has the time zone, user, database and functions of the analysis, and Depends says which mattered.
	Binder  *function.Binder
	Depends function.Dependencies
	// Fingerprint is that of the files read. It is empty if computing the rows again might give others.
	Fingerprint string
}

// SuitsSettings reports whether the rows are right for a query's time zone and current database.
func (v *Version) SuitsSettings(b *function.Binder) bool {
	return v.Binder.Zone.String() == b.Zone.String() && (!v.Depends.Database || v.Binder.Database == b.Database)
}

// SuitsUser reports whether the rows are right for a query's user.
func (v *Version) SuitsUser(b *function.Binder) bool {
	return !v.Depends.User || v.Binder.User == b.User
}

// Begun returns the version whose rows have been computed, or are about to be, or nil. It never waits.
func (e *Entry) Begun() *Version {
	if v := e.current.Load(); v != nil && v.begun() {
		return v
	}
	return nil
}

// Version returns the entry's analysis for a query's settings, or nil once the entry is
// removed. An analysis that has no rows yet may be out of date, so unless the
// caller holds it already, analyze is called for a new one.
func (e *Entry) Version(b *function.Binder, held []*Version, analyze func() (*Version, error)) (*Version, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	v := e.current.Load()
	if e.retired || v != nil && v.SuitsSettings(b) && (v.begun() || slices.Contains(held, v)) {
		return v, nil
	}
	if err := e.drop(); err != nil {
		return nil, err
	}
	v, err := analyze()
	e.current.Store(v)
	return v, err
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

func (e *Entry) retire() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.retired = true
	return e.drop()
}

func (e *Entry) drop() error {
	if old := e.current.Swap(nil); old != nil {
		return old.retire()
	}
	return nil
}

// Usage is what an entry keeps. All is 0 until its plan is first used.
type Usage struct {
	Rows int64
	// InMemory and OnDisk are bytes.
	InMemory, OnDisk int64
}

// Usage returns what the entry keeps now.
func (e *Entry) Usage() Usage {
	if v := e.current.Load(); v != nil {
		if s := v.store(); s != nil {
			return Usage{Rows: s.rows, InMemory: s.account.Used(), OnDisk: s.account.Spilled()}
		}
	}
	return Usage{}
}
