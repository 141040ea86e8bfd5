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
// While queries run they are in sync.Pools, which hand a processor the buffers that are in its own cache. But those lose
// them within two collections, and a process with a small heap collects several times in one query. Faulting the pages
// in afresh took a twentieth of a short query's time, so between queries some large buffers are kept from the collector.
type recycler struct {
	classes    [sizeClasses]freeList
	keptBytes  atomic.Int64
	sweepIsDue atomic.Bool
}

type freeList struct {
	loose sync.Pool
	// looseBytes is the size of each buffer, once one that is worth keeping has become loose, and else 0.
	looseBytes atomic.Int64

	mu        sync.Mutex
	kept      []*uint64
	keptBytes int64 // of each
	idle      int   // how many of the first have not been taken since the last sweep
}

var recycled recycler

// take returns a free buffer of a class, or nil.
func (r *recycler) take(class, bytes int) *uint64 {
	list := &r.classes[class]
	first, ok := list.loose.Get().(*uint64)
	if ok || bytes < leastKeptBuffer {
		return first
	}
	if first = list.pop(); first != nil {
		r.keptBytes.Add(-int64(bytes))
	}
	return first
}

func (r *recycler) give(class, bytes int, first *uint64) {
	list := &r.classes[class]
	list.loose.Put(first)
	if bytes >= leastKeptBuffer && list.looseBytes.Load() == 0 {
		list.looseBytes.Store(int64(bytes))
	}
}

// keep saves loose buffers for the next query, within a share of the memory limit.
func (r *recycler) keep(limit int64) {
	allowed := min(mostKeptBytes, limit/keptShare)
	if r.keptBytes.Load() > allowed {
		r.dropKept()
	}
	for i := range r.classes {
		list := &r.classes[i]
		bytes := list.looseBytes.Load()
		for bytes > 0 && r.keptBytes.Load()+bytes <= allowed {
			first, ok := list.loose.Get().(*uint64)
			if !ok {
				list.looseBytes.Store(0)
				break
			}
			list.push(first, bytes)
			r.keptBytes.Add(bytes)
			r.scheduleSweep()
		}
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
	l.keptBytes = bytes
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
	dropped := int64(l.idle) * l.keptBytes
	l.kept = slices.Delete(l.kept, 0, l.idle)
	l.idle = len(l.kept)
	return dropped
}
