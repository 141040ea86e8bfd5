package memory

import (
	"runtime"
	"runtime/debug"
	"testing"
	"testing/synctest"
	"time"
)

func TestLargeBuffersOutliveCollectionsWhileInUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		defer debug.SetGCPercent(debug.SetGCPercent(-1))
		class, bytes := sizeClass(1 << 20)
		r, limit := new(recycler), 2*keptShare*int64(bytes)
		expectKept := func(buffers int64, when string) {
			t.Helper()
			if kept := r.keptBytes.Load(); kept != buffers*int64(bytes) {
				t.Fatalf("%d bytes are kept %s, want %d buffers of %d", kept, when, buffers, bytes)
			}
		}
		// A sync.Pool may lose some, or hide them from other processors.
		endQuery := func() {
			for range 100 {
				r.give(class, bytes, new(uint64))
			}
			r.keep(limit)
		}
		endQuery()
		expectKept(2, "under the limit")
		for range 8 {
			runtime.GC()
			runtime.GC()
			time.Sleep(keptPeriod / 3)
			busy := r.take(class, bytes)
			if busy == nil {
				t.Fatal("the buffer in use was lost")
			}
			r.classes[class].push(busy, int64(bytes))
			r.keptBytes.Add(int64(bytes))
		}
		expectKept(1, "for one in use")
		time.Sleep(3 * keptPeriod)
		expectKept(0, "at rest")
		endQuery()
		r.keep(int64(bytes))
		expectKept(0, "after the limit fell")
	})
}
