package exec

import (
	"cmp"
	"slices"

	"github.com/glintdf/glint/columnar"
)

// Until a pipeline's first worker has shown what it needs, each is expected to need
// expectedWorkerBytes, or a page for each column of the source if that is more.
const (
	expectedWorkerBytes = 6 << 20
	expectedColumnBytes = 1 << 20
)

// parallelism is how many workers a pipeline has and may have. The scheduler's lock guards it.
type parallelism struct {
	most     int // workers at a time
	launched int
	// underWay is set once the first morsel is claimed.
	underWay bool
	workers  []*Worker
	parked   []*Worker // those that wait for a slot

	expectedBytes int64 // for each worker
	leastBytes    int64 // whatever the first workers need
	pinnedBefore  int64 // by the query, when the pipeline started
	measured      int   // workers that have run long enough to hold what they need
	heldByEach    int64 // of those, on average
	arenaBytes    int64 // of the largest arena
}

func (t *Task) newParallelism(morsels int) parallelism {
	s := parallelism{most: t.workers, expectedBytes: expectedWorkerBytes, pinnedBefore: t.scope.Pinned()}
	switch {
	case morsels == 0:
	case t.part != nil:
		s.most = min(s.most, morsels+1) // one more finds the end, which lets the next part begin
	default:
		s.most = min(s.most, morsels)
	}
	if node := t.stats.node; s.most > 1 && node != nil && len(node.Children()) == 0 {
		s.expectedBytes = max(s.expectedBytes, int64(len(node.Types()))*expectedColumnBytes)
		// The first rows say little about later ones if their sizes vary.
		if slices.ContainsFunc(node.Types(), func(t *columnar.Type) bool { return t.IsNested() || t.Storage() == columnar.StoreView }) {
			s.leastBytes = expectedWorkerBytes
		}
	}
	return s
}

// Fitting returns the task for a pipeline whose morsels need the given bytes while they run. It has no
// more workers than the largest of those fit the memory together.
func (t *Task) Fitting(morselBytes []int64) *Task {
	largestAlone, room, workers := t.scope.PartitionBudget(), t.scope.SharedBudget(), 0
	for _, bytes := range slices.Backward(slices.Sorted(slices.Values(morselBytes))) {
		room -= min(bytes, largestAlone) // A larger one is split, or spills.
		if room < 0 {
			return t.WithWorkers(workers)
		}
		workers++
	}
	return t
}

// wantsSlot reports whether a worker of the pipeline waits for a slot, or a new one could use it.
func (p *pipeline) wantsSlot() bool {
	switch {
	case len(p.parked) > 0:
		return true
	case !p.order.hasIdleWorker():
		return false
	case p.launched == 0:
		return true
	default:
		return p.underWay && p.launched < p.most && !p.exhausted.Load() && p.affordsWorker()
	}
}

// affordsWorker reports whether there is room for one more worker's pages and batches, which cannot
// spill. A query that is short of memory thus runs on fewer workers, and does not fail.
func (p *pipeline) affordsWorker() bool {
	scope := p.share.scope
	held := max(0, scope.Pinned()-p.pinnedBefore)
	each := p.expectedBytes
	// A worker may have yielded before it read its first pages, so the most seen so far counts.
	if isWide := each > expectedWorkerBytes; p.measured > 0 && (held > 0 || !isWide) {
		p.heldByEach = max(p.heldByEach, held/int64(p.measured))
		each = max(p.leastBytes, p.heldByEach+p.arenaBytes)
	}
	return int64(p.launched+1)*each <= scope.RoomForWorkers(p.launched+1, held)
}

func (p *pipeline) addWorker() *Worker {
	w := p.order.takeWorker()
	w.pipeline, w.measured = p, false
	p.workers = append(p.workers, w)
	p.launched++
	return w
}

func (p *pipeline) removeWorker(w *Worker) {
	p.workers = remove(p.workers, w)
	p.order.returnWorker(w)
}

// park queues a worker for a slot. It runs on the worker's own goroutine.
func (p *pipeline) park(w *Worker) {
	p.parked = append(p.parked, w)
	p.arenaBytes = max(p.arenaBytes, w.Arena.Size())
	if !w.measured {
		w.measured = true
		p.measured++
	}
}

// takeParked returns the parked worker whose morsel is the earliest, since others may wait for that, or nil.
func (p *pipeline) takeParked() *Worker {
	if len(p.parked) == 0 {
		return nil
	}
	w := slices.MinFunc(p.parked, func(a, b *Worker) int { return cmp.Compare(a.position, b.position) })
	p.parked = remove(p.parked, w)
	return w
}
