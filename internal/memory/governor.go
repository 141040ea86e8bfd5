package memory

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// governorPeriod is short enough that little can be allocated between two looks at the heap.
	governorPeriod = time.Millisecond
	neglectedAfter = 10 * governorPeriod
	// minGarbage is the least garbage that is worth a collection.
	minGarbage = 4 << 20
	// outsideHeap is about what the program's code and the runtime's own tables take.
	outsideHeap = 24 << 20
)

// A governor keeps garbage from taking the process past the limit. Left alone, Go lets the heap reach
// twice its live size, and a library may not change that setting. The workers themselves run the
// governor, because a goroutine of its own would wait for a processor while they allocate.
type governor struct {
	// active is set from when a quarter of the limit is reserved until the pool's last query ends.
	active atomic.Bool
	// withheld is how much earlier to spill, because the heap has proved to hold more than is reserved.
	withheld atomic.Int64
	due      atomic.Int64 // since epoch
	// collecting is held by the one worker that collects. The others carry on, unless overrun is set.
	collecting sync.Mutex
	overrun    atomic.Bool
}

var epoch = time.Now()

func (g *governor) pace(limit int64) {
	if g.claimLook() {
		heap := measureHeap()
		if g.collecting.TryLock() {
			defer g.collecting.Unlock()
			g.trimHeap(heap, limit)
			return
		}
		if heap.objects > heap.ceiling(heapTarget(limit)) {
			g.overrun.Store(true)
		}
	}
	if g.overrun.Load() {
		g.collecting.Lock()
		defer g.collecting.Unlock()
		g.overrun.Store(false)
	}
}

// heapTarget is the size of heap that keeps the whole process within a quarter over the limit.
func heapTarget(limit int64) int64 { return min(limit, max(limit/2, limit+limit/4-outsideHeap)) }

// isNeglected reports whether nobody has looked at the heap for several periods.
func (g *governor) isNeglected() bool {
	return int64(time.Since(epoch)) >= g.due.Load()+int64(neglectedAfter)
}

// claimLook reports whether it is time to look at the heap, to one caller only.
func (g *governor) claimLook() bool {
	due, now := g.due.Load(), int64(time.Since(epoch))
	return now >= due && g.due.CompareAndSwap(due, now+int64(governorPeriod))
}

type heapSizes struct {
	live      int64 // at the last collection
	objects   int64 // live or not
	free      int64 // but not returned to the system
	allocated int64 // ever
}

func measureHeap() heapSizes {
	samples := [...]metrics.Sample{
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
		{Name: "/memory/classes/heap/unused:bytes"},
		{Name: "/gc/heap/allocs:bytes"},
	}
	metrics.Read(samples[:])
	value := func(i int) int64 { return int64(samples[i].Value.Uint64()) }
	// The gaps between small objects take memory as surely as the objects do.
	gaps := value(3)
	return heapSizes{live: value(0) + gaps, objects: value(1) + gaps, free: value(2), allocated: value(4)}
}

// ceiling is the size that the heap should not pass. A host whose own heap dwarfs the target is in effect
// left to Go's pacing, since each collection must then free about as much as the host holds.
func (h heapSizes) ceiling(target int64) int64 {
	return max(target, h.live+max(target/16, h.live-target, minGarbage))
}

// collect runs a collection. What other workers allocate meanwhile survives it, but does not count as live.
func collect(before heapSizes) heapSizes {
	runtime.GC()
	heap := measureHeap()
	heap.live -= heap.allocated - before.allocated
	return heap
}

// trimHeap collects when the heap nears its ceiling, which leaves the other workers room to go on. It
// hands pages back to the system when free ones have taken the process well past the ceiling.
func (g *governor) trimHeap(heap heapSizes, limit int64) {
	target := heapTarget(limit)
	if ceiling := heap.ceiling(target); heap.objects > ceiling-(ceiling-heap.live)/4 {
		heap = collect(heap)
		if heap.ceiling(target) > target {
			g.withheld.Store(min(g.withheld.Load()+heap.ceiling(target)-target, 3*limit/8))
			// Recycled buffers and arenas that lie idle outlive one collection, but not two.
			recycled.dropKept()
			heap = collect(heap)
		} else if spare := target - target/8 - heap.live; spare > 0 {
			g.withheld.Store(max(0, g.withheld.Load()-spare/2))
		}
	}
	if ceiling := heap.ceiling(target); heap.objects+heap.free > ceiling+max(ceiling/16, minGarbage) {
		debug.FreeOSMemory()
	}
}

func (g *governor) rest() {
	g.active.Store(false)
	g.withheld.Store(0)
}
