package memory

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// leastKeptBuffer is the size below which a buffer is cheap to allocate again.
	leastKeptBuffer = 32 << 10
	// The kept buffers take at most mostKeptBytes, and a share of the memory limit.
	mostKeptBytes = 64 << 20
	keptShare     = 16
	// A kept buffer is let go once it has lain idle for a whole keptPeriod.
	keptPeriod = time.Second
)

// A recycler holds the first words of free buffers, by size class.
//
// A sync.Pool alone would lose them within two collections, and a process with a small heap collects several
// times in one query. The next query would then fault its pages in afresh, which took a tenth of a short
// one's time. So some large buffers are kept from the collector for as long as they stay in use.
type recycler struct {
	classes      [sizeClasses]freeList
	keptBytes    atomic.Int64
	allowedBytes atomic.Int64
	sweepIsDue   atomic.Bool
}

type freeList struct {
	loose sync.Pool

	mu    sync.Mutex
	kept  []*uint64 // the latest last, since it is likeliest to be in the cache
	idle  int       // how many of the first have not been taken since the last sweep
	bytes int64     // of each
}

var recycled recycler

// take returns a free buffer of a class, or nil.
func (r *recycler) take(class, bytes int) *uint64 {
	list := &r.classes[class]
	if bytes >= leastKeptBuffer {
		if first := list.pop(); first != nil {
			r.keptBytes.Add(-int64(bytes))
			return first
		}
	}
	first, _ := list.loose.Get().(*uint64)
	return first
}

func (r *recycler) give(class, bytes int, first *uint64) {
	list := &r.classes[class]
	if bytes < leastKeptBuffer || r.keptBytes.Load()+int64(bytes) > r.allowedBytes.Load() {
		list.loose.Put(first)
		return
	}
	list.push(first, int64(bytes))
	r.keptBytes.Add(int64(bytes))
	r.scheduleSweep()
}

// suit fits the kept buffers to a memory limit.
func (r *recycler) suit(limit int64) {
	allowed := min(mostKeptBytes, limit/keptShare)
	r.allowedBytes.Store(allowed)
	if r.keptBytes.Load() > allowed {
		r.dropKept()
	}
}

// dropKept leaves every kept buffer to the collector.
func (r *recycler) dropKept() {
	r.sweep()
	r.sweep()
}

// sweep drops the buffers that have not been taken since the last sweep.
func (r *recycler) sweep() {
	for i := range r.classes {
		r.keptBytes.Add(-r.classes[i].dropIdle())
	}
}

func (r *recycler) scheduleSweep() {
	if r.sweepIsDue.Load() || r.sweepIsDue.Swap(true) {
		return
	}
	time.AfterFunc(keptPeriod, func() {
		r.sweep()
		r.sweepIsDue.Store(false)
		if r.keptBytes.Load() > 0 {
			r.scheduleSweep()
		}
	})
}

func (l *freeList) push(first *uint64, bytes int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.kept = append(l.kept, first)
	l.bytes = bytes
}

func (l *freeList) pop() *uint64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	last := len(l.kept) - 1
	if last < 0 {
		return nil
	}
	first := l.kept[last]
	l.kept = slices.Delete(l.kept, last, last+1)
	l.idle = min(l.idle, last)
	return first
}

// dropIdle returns the bytes that it dropped.
func (l *freeList) dropIdle() int64 {
	l.mu.Lock()
	defer l.mu.Unlock()
	dropped := int64(l.idle) * l.bytes
	l.kept = slices.Delete(l.kept, 0, l.idle)
	l.idle = len(l.kept)
	return dropped
}
