package memory

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"
)

// governorPeriod is short enough that little can be allocated between two looks at the heap.
const governorPeriod = 2 * time.Millisecond

// A governor keeps garbage from taking the process past the limit. Left alone, Go lets the heap reach
// twice its live size, and a library may not change that setting. The governor runs only from when a
// quarter of the limit is reserved until the pool's last query ends.
type governor struct {
	running atomic.Bool
	mu      sync.Mutex
	quit    chan struct{}
	done    sync.WaitGroup
}

func (g *governor) start(limit *atomic.Int64) {
	if g.running.Load() {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.running.Swap(true) {
		return
	}
	quit := make(chan struct{})
	g.quit = quit
	g.done.Go(func() {
		ticker := time.NewTicker(governorPeriod)
		defer ticker.Stop()
		for {
			select {
			case <-quit:
				return
			case <-ticker.C:
				trimHeap(limit.Load())
			}
		}
	})
}

func (g *governor) stop() {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.running.Swap(false) {
		close(g.quit)
		g.done.Wait()
	}
}

// minGarbage is the least garbage that is worth a collection.
const minGarbage = 8 << 20

// trimHeap collects when the heap has passed the limit, and hands pages back to the system when free
// ones have taken the process well past it. A host whose own heap dwarfs the limit is left to Go's
// pacing, since each collection must then free as much as the host holds.
func trimHeap(limit int64) {
	samples := []metrics.Sample{
		{Name: "/gc/heap/live:bytes"},
		{Name: "/memory/classes/heap/objects:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
	}
	metrics.Read(samples)
	live, objects, free := int64(samples[0].Value.Uint64()), int64(samples[1].Value.Uint64()), int64(samples[2].Value.Uint64())
	ceiling := max(limit, live+max(limit/16, live-limit, minGarbage))
	switch {
	case objects+free > ceiling+max(ceiling/8, minGarbage):
		debug.FreeOSMemory()
	case objects > ceiling:
		runtime.GC()
	}
}
