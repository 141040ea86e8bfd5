package memory

import (
	"runtime"
	"testing"
	"testing/synctest"
	"time"
)

func TestLargeBuffersOutliveCollectionsWhileInUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		class, bytes := sizeClass(1 << 20)
		r, busy, idle := new(recycler), new(uint64), new(uint64)
		r.suit(2 * keptShare * int64(bytes))
		r.give(class, bytes, idle)
		r.give(class, bytes, busy)
		r.give(class, bytes, new(uint64))
		if kept := r.keptBytes.Load(); kept != 2*int64(bytes) {
			t.Fatalf("%d bytes are kept, and the limit allows two buffers of %d", kept, bytes)
		}
		for range 8 {
			runtime.GC()
			time.Sleep(keptPeriod / 3)
			if r.take(class, bytes) != busy {
				t.Fatal("the buffer in use was lost")
			}
			r.give(class, bytes, busy)
		}
		if kept := r.keptBytes.Load(); kept != int64(bytes) {
			t.Errorf("%d bytes are kept for one buffer in use", kept)
		}
		time.Sleep(3 * keptPeriod)
		if kept := r.keptBytes.Load(); kept != 0 {
			t.Errorf("%d bytes are kept at rest", kept)
		}
		r.give(class, bytes, busy)
		r.suit(int64(bytes))
		if kept := r.keptBytes.Load(); kept != 0 {
			t.Errorf("%d bytes are kept after the limit fell", kept)
		}
	})
}
