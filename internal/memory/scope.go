package memory

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/internal/config"
)

// fewWorkers is how many a query plans to keep at work when memory is short.
const fewWorkers = 4

// A Scope is one query's use of a pool.
type Scope struct {
	pool      *Pool
	ctx       context.Context
	settings  *config.Settings
	threshold int64
	threads   int
	used      atomic.Int64
	peak      atomic.Int64
	waits     waitClock
	ticket    ticket
	pinned    atomic.Int64
	impatient atomic.Bool

	mu           sync.Mutex
	reservations map[*Reservation]struct{}
	cleanups     map[*func() error]struct{}
}

// NewScope starts a query. The pool takes its limit from the settings of its newest query.
func (p *Pool) NewScope(ctx context.Context, settings *config.Settings) *Scope {
	s := &Scope{
		pool: p, ctx: ctx, settings: settings,
		threads:      config.Threads.Get(settings),
		threshold:    config.SpillThreshold.Get(settings),
		reservations: map[*Reservation]struct{}{},
		cleanups:     map[*func() error]struct{}{},
	}
	p.limit.Store(config.MemoryLimit.Get(settings))
	s.ticket.touch()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.scopes = append(p.scopes, s)
	if p.spillable == nil {
		p.spillable = map[*Reservation]struct{}{}
	}
	return s
}

// Context returns the query's context, for long work done in spill callbacks.
func (s *Scope) Context() context.Context { return s.ctx }

// Settings returns the query's settings.
func (s *Scope) Settings() *config.Settings { return s.settings }

// Capacity returns the most bytes that all reservations together may hold.
func (s *Scope) Capacity() int64 { return s.pool.capacity() }

// SharedBudget returns the size to plan for the state that all workers of one operator hold together. It
// leaves room for the operators downstream.
func (s *Scope) SharedBudget() int64 { return s.budget(1) }

// WorkerBudget returns one worker's part of SharedBudget, for state that every worker has.
func (s *Scope) WorkerBudget() int64 { return s.budget(s.threads) }

// PartitionBudget returns the size to plan for a partition that one worker must hold whole, such as to
// sort it. It does not shrink with many workers: splitting a partition costs another pass over its rows,
// so it is better that fewer of them work at a time.
func (s *Scope) PartitionBudget() int64 {
	return s.budget(min(s.threads, fewWorkers))
}

// KeptScratch returns how much scratch memory a worker may keep, unreserved, from one partition to the next.
func (s *Scope) KeptScratch() int64 { return s.pool.capacity() / int64(8*min(s.threads, fewWorkers)) }

func (s *Scope) budget(sharers int) int64 {
	free := max(s.pool.capacity()-s.pool.pinned.Load()+s.pinned.Load(), s.pool.capacity()/8)
	return min(s.threshold, free/int64(2*sharers))
}

// Peak returns the most bytes that the query has held at once.
func (s *Scope) Peak() int64 { return s.peak.Load() }

// Pinned returns the query's bytes that cannot be spilled.
func (s *Scope) Pinned() int64 { return s.pinned.Load() }

// RoomForWorkers returns how much so many workers of one pipeline may pin together, such as for a scan's
// pages, given what they have pinned already. Beyond a few, the memory is better spent on spilling less.
func (s *Scope) RoomForWorkers(workers int, held int64) int64 {
	free := max(s.pool.capacity()-s.pool.pinned.Load()+held, s.pool.capacity()/16)
	if workers > fewWorkers {
		return free / 4
	}
	return free / 2
}

// HasRoomToSpare reports whether work that is not needed yet may begin, and pin so many bytes.
func (s *Scope) HasRoomToSpare(bytes int64) bool {
	capacity := s.pool.capacity()
	return s.pool.Used()+bytes <= capacity/2 && s.pool.pinned.Load()+bytes <= capacity/4
}

// IsInTheWay reports whether the query should avoid pausing with what it has pinned, because others have
// pinned much already.
func (s *Scope) IsInTheWay() bool {
	own, capacity := s.pinned.Load(), s.pool.capacity()
	return own > capacity/tinyShare && s.pool.pinned.Load()-own > capacity/16
}

// Pace collects garbage if that is about to take the process past the limit. Resize does so too; a loop
// that reserves nothing calls Pace once a batch. A short query leaves this to longer ones, if any is at work.
func (s *Scope) Pace() {
	if g := &s.pool.governor; g.active.Load() && (!s.isShort() || g.isNeglected()) {
		g.pace(s.pool.limit.Load())
	}
}

// OnClose registers a cleanup, such as the removal of spill files. It returns the way to withdraw it.
func (s *Scope) OnClose(cleanup func() error) (withdraw func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleanups[&cleanup] = struct{}{}
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.cleanups, &cleanup)
	}
}

// Close runs the cleanups and releases every reservation. The query's workers must have stopped.
func (s *Scope) Close() error {
	s.mu.Lock()
	cleanups, reservations := slices.Collect(maps.Keys(s.cleanups)), slices.Collect(maps.Keys(s.reservations))
	clear(s.cleanups)
	s.mu.Unlock()
	var err error
	for _, cleanup := range cleanups {
		err = errors.Join(err, (*cleanup)())
	}
	for _, r := range reservations {
		r.Release()
	}

	p := s.pool
	p.mu.Lock()
	defer p.mu.Unlock()
	p.scopes = slices.DeleteFunc(p.scopes, func(other *Scope) bool { return other == s })
	if len(p.scopes) == 0 {
		p.governor.rest()
		recycled.keep(p.limit.Load())
	}
	return err
}

// An Account sums the reservations of one operator. It is safe for concurrent use.
type Account struct {
	scope               *Scope
	name                string
	used, peak, spilled atomic.Int64
	shuffled, waited    atomic.Int64
}

// Account opens an account. Errors call it by the given name.
func (s *Scope) Account(name string) *Account { return &Account{scope: s, name: name} }

// Scope returns the query that the account belongs to.
func (a *Account) Scope() *Scope { return a.scope }

// Used returns the bytes that the account holds now.
func (a *Account) Used() int64 { return a.used.Load() }

// Peak returns the most bytes that the account has held at once.
func (a *Account) Peak() int64 { return a.peak.Load() }

// Spilled returns the bytes written to disk for the account.
func (a *Account) Spilled() int64 { return a.spilled.Load() }

// AddSpilled records bytes written to disk.
func (a *Account) AddSpilled(bytes int64) { a.spilled.Add(bytes) }

// Shuffled returns the bytes of the rows that the account has written to shuffles.
func (a *Account) Shuffled() int64 { return a.shuffled.Load() }

// AddShuffled records rows written to a shuffle.
func (a *Account) AddShuffled(bytes int64) { a.shuffled.Add(bytes) }

func (a *Account) add(bytes int64) { raise(&a.peak, a.used.Add(bytes)) }

func raise(peak *atomic.Int64, to int64) {
	for old := peak.Load(); to > old && !peak.CompareAndSwap(old, to); {
		old = peak.Load()
	}
}
