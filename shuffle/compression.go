package shuffle

import (
	"runtime/metrics"
	"sync"
	"time"
)

// A compressionPolicy decides whether to compress a spill, by what compressing and writing
// have cost so far. On a fast disk lz4 takes half of a spilling query's time and
// saves less; once the disk falls behind, the same measure turns it back on.
type compressionPolicy struct {
	mu sync.Mutex
	// Recent nanoseconds and bytes: compressing plain into stored, and writing.
	compressing, plain, stored float64
	writing, written           float64
	spills                     int
}

const (
	// trialEvery is how often a spill is compressed anyway, to keep the measure current.
	trialEvery = 32
	// decay weighs each spill against the next.
	decay = 0.95
)

func (p *compressionPolicy) worthCompressing() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.spills++
	if p.spills%trialEvery == 0 || p.plain == 0 {
		return true
	}
	// A byte that is saved is neither written nor read.
	return p.written > 0 && 2*(p.plain-p.stored)*p.writing/p.written > p.compressing
}

// untimed stands for the time of a write that says nothing about the disk.
const untimed time.Duration = -1

// writeTime returns how long a write has taken. While goroutines queue for the processors, it is mostly the
// wait to get one back, and compressing would only lengthen that queue.
func writeTime(began time.Time) time.Duration {
	elapsed := time.Since(began)
	samples := [...]metrics.Sample{{Name: "/sched/goroutines/runnable:goroutines"}, {Name: "/sched/gomaxprocs:threads"}}
	metrics.Read(samples[:])
	if samples[0].Value.Uint64() >= samples[1].Value.Uint64() {
		return untimed
	}
	return elapsed
}

// record takes the costs of one spill.
func (p *compressionPolicy) record(compressed bool, plain, stored int, encoding, writing time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	add := func(total *float64, x int64) { *total = *total*decay + float64(x) }
	if writing != untimed {
		add(&p.writing, int64(writing))
		add(&p.written, int64(stored))
	}
	if compressed {
		add(&p.compressing, int64(encoding))
		add(&p.plain, int64(plain))
		add(&p.stored, int64(stored))
	}
}
