package limittest

import (
	"runtime"
	"runtime/metrics"
	"time"
)

// PeakLiveHeap runs work, and returns the most by which the live heap grew meanwhile. It
// collects garbage all the time to find out, so nothing else may run in the process.
func PeakLiveHeap(work func()) int64 {
	// Recycled buffers outlive one collection.
	runtime.GC()
	before, peak := liveHeap(), int64(0)
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		// What is allocated during a collection counts as live, so a peak must show twice running.
		var last int64
		for {
			select {
			case <-stop:
				return
			case <-time.After(2 * time.Millisecond):
				now := liveHeap() - before
				peak, last = max(peak, min(last, now)), now
			}
		}
	}()
	func() {
		defer close(stop)
		work()
	}()
	<-stopped
	return peak
}

func liveHeap() int64 {
	runtime.GC()
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
