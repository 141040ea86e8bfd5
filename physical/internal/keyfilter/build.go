package keyfilter

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
)

// leastSharers is how many workers it takes to gain by setting bits atomically, which costs about three
// times as much as one worker's plain stores.
const leastSharers = 4

// setBits calls set for every step of the keys. If shared, other workers are writing the same words.
func setBits(e exec.Executor, keys *columnar.Vector, set func(a *columnar.Arena, keys *columnar.Vector, shared bool)) error {
	steps := func(e exec.Executor) error {
		return e.Steps(keys.Len, func(w *exec.Worker, from, to int) {
			set(w.Arena, keys.Slice(w.Arena, from, to), e.Workers() > 1)
		})
	}
	if e.Workers() >= leastSharers {
		return steps(e)
	}
	return e.Each(1, func(w *exec.Worker, _ int) error { return steps(w.Executor()) })
}

// setShared ors bits into a word that others write too. Repeated keys only read it.
func setShared(word *uint64, bits uint64) {
	if bits&^atomic.LoadUint64(word) != 0 {
		atomic.OrUint64(word, bits)
	}
}

// integerRange returns the least and greatest of some integers, with lo > hi if all are null.
func integerRange(e exec.Executor, keys *columnar.Vector) (lo, hi int64, err error) {
	var mu sync.Mutex
	lo, hi = math.MaxInt64, math.MinInt64
	err = e.Morsels(keys.Len, func(w *exec.Worker, from, to int) error {
		least, greatest := keys.Slice(w.Arena, from, to).IntegerRange(w.Arena)
		mu.Lock()
		defer mu.Unlock()
		lo, hi = min(lo, least), max(hi, greatest)
		return nil
	})
	return lo, hi, err
}
