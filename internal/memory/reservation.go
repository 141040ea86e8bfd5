package memory

import (
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/sqlerr"
)

// A Reservation stands for the bytes that one piece of state holds.
type Reservation struct {
	account  *Account
	spill    func() error
	shared   bool        // any goroutine may run spill
	asked    atomic.Bool // the pool wants the owner to run spill
	spilling bool        // the owner is inside spill

	mu       sync.Mutex
	size     atomic.Int64
	shrinks  atomic.Int64 // tells whether a spill achieved anything, even if the size has grown meanwhile
	released bool
}

// Reserve opens an empty reservation for one worker's state.
//
// The spill callback runs only inside that worker's own calls of Resize and Grow, so it needs no
// lock. It should empty the state, usually into a shuffle, and Resize to what is left. With a nil
// callback the bytes are pinned: others spill to make room for them, and any goroutine may call Grow.
func (a *Account) Reserve(spill func() error) *Reservation {
	return a.open(&Reservation{account: a, spill: spill})
}

// ReserveShared opens a reservation whose callback any goroutine of any query may run, at any time
// and concurrently. The callback is run again for as long as it shrinks the reservation and memory is
// short. It must not grow a reservation, nor need a lock that is held around Resize or Grow.
func (a *Account) ReserveShared(spill func() error) *Reservation {
	return a.open(&Reservation{account: a, spill: spill, shared: true})
}

func (a *Account) open(r *Reservation) *Reservation {
	s := a.scope
	s.mu.Lock()
	s.reservations[r] = struct{}{}
	s.mu.Unlock()
	if r.spill != nil {
		s.pool.mu.Lock()
		s.pool.spillable[r] = struct{}{}
		s.pool.mu.Unlock()
	}
	return r
}

// Size returns the bytes reserved.
func (r *Reservation) Size() int64 { return r.size.Load() }

// Resize sets the bytes reserved and makes room for them. A worker calls it once a batch, when its
// state is consistent, because it may run the spill callback. It fails if a spill fails, or if the
// query's pinned bytes alone pass the limit.
func (r *Reservation) Resize(bytes int64) error { return r.Grow(bytes - r.Size()) }

// Grow is Resize by a difference.
func (r *Reservation) Grow(bytes int64) error {
	r.add(bytes)
	if r.spilling {
		return nil
	}
	scope := r.account.scope
	if err := scope.admit(r); err != nil {
		return err
	}
	scope.Pace()
	if r.spill != nil && (r.Size() > scope.threshold || r.asked.Load()) {
		r.asked.Store(false)
		if err := r.spillUntil(func() bool { return r.Size() <= scope.threshold }); err != nil {
			return err
		}
	}
	if bytes <= 0 || scope.pool.excess() <= 0 {
		return nil
	}
	if pinned := scope.pinned.Load(); r.spill == nil && pinned > scope.pool.capacity() {
		r.add(-bytes)
		return limitTooSmall(r.account.name, pinned, scope.pool.limit.Load())
	}
	if err := scope.pool.reclaim(r); err != nil || r.spill != nil {
		return err
	}
	return scope.pool.await(r)
}

// TryResize is Resize for pinned state that has a slower alternative, such as a join's table. It
// reports false, changing nothing, if pinned bytes would crowd out the state that can spill, or if
// the size is past the setting that forces spills.
func (r *Reservation) TryResize(bytes int64) (bool, error) {
	scope := r.account.scope
	pool, growth := scope.pool, bytes-r.Size()
	room := pool.capacity() - pool.capacity()/4
	if growth > 0 && (bytes > scope.threshold || pool.Used()+growth > room && pool.pinned.Load()+growth > room) {
		return false, nil
	}
	return true, r.Grow(growth)
}

// Shrink gives back bytes. Unlike Resize it never spills, so it may be called under any lock.
func (r *Reservation) Shrink(bytes int64) { r.add(-bytes) }

// Release gives back every byte and ends the reservation. Later calls on it change nothing.
func (r *Reservation) Release() {
	r.mu.Lock()
	r.record(-r.Size())
	r.released = true
	r.mu.Unlock()

	s := r.account.scope
	s.mu.Lock()
	delete(s.reservations, r)
	s.mu.Unlock()
	if r.spill != nil {
		s.pool.mu.Lock()
		delete(s.pool.spillable, r)
		s.pool.mu.Unlock()
	}
}

func (r *Reservation) add(bytes int64) {
	if bytes == 0 {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if !r.released {
		r.record(bytes)
	}
}

func (r *Reservation) record(bytes int64) {
	scope := r.account.scope
	r.size.Add(bytes)
	if bytes < 0 {
		r.shrinks.Add(1)
	}
	r.account.add(bytes)
	raise(&scope.peak, scope.used.Add(bytes))
	if r.spill == nil {
		scope.pinned.Add(bytes)
		scope.pool.pinned.Add(bytes)
	}
	pool := scope.pool
	if pool.used.Add(bytes) > pool.limit.Load()/4 && !pool.governor.active.Load() {
		pool.governor.active.Store(true)
	}
}

// spillUntil runs the callback once, and again while that helps and more is wanted.
func (r *Reservation) spillUntil(satisfied func() bool) error {
	if !r.shared {
		r.spilling = true
		defer func() { r.spilling = false }()
		return r.spill()
	}
	for {
		before := r.shrinks.Load()
		if err := r.spill(); err != nil || satisfied() || r.shrinks.Load() == before || r.Size() == 0 {
			return err
		}
	}
}

func limitTooSmall(name string, needed, limit int64) error {
	return sqlerr.New(sqlerr.OutOfMemory, "%s needs the query to hold %d bytes that cannot be spilled, and %s is %d bytes. Raise the limit, or lower %s or %s.",
		name, needed, config.MemoryLimit.Key(), limit, config.Threads.Key(), config.BatchRows.Key())
}
