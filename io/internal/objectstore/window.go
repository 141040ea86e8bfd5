package objectstore

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"sync"

	"github.com/glintdf/glint/internal/waiting"
	"github.com/glintdf/glint/io/files"
)

// A shape says how a window fetches each of its runs.
type shape struct {
	blockSize int64
	// ahead is the most blocks that are fetched before they are asked for, and kept
	// the most that are held, those included.
	ahead, kept int
}

// streamShape keeps enough behind for workers that read their ranges out of turn.
var streamShape = shape{blockSize: 1 << 20, ahead: 8, kept: 16}

// shapeFor shares 16 MiB among extents that are read side by side.
func shapeFor(extents int) shape {
	const budget, kept = 16 << 20, 4
	return shape{blockSize: min(max(budget/kept/int64(max(extents, 1)), 64<<10), 2<<20), ahead: 2, kept: kept}
}

// A window reads runs of an object in blocks, one request each, ahead of their use.
type window struct {
	shape
	object *object
	ctx    context.Context
	cancel context.CancelFunc

	mu   sync.Mutex // guards the runs' blocks
	runs []run
}

// A run is a range that is read forwards.
type run struct {
	files.Extent
	held []*block // the longest unused first
}

func (r *run) end() int64 { return r.Offset + r.Size }

func (r *run) find(offset int64) int {
	return slices.IndexFunc(r.held, func(b *block) bool { return b.offset == offset })
}

// A block's data and err are set once it is ready.
type block struct {
	offset int64
	ready  chan struct{}
	data   []byte
	err    error
}

func (o *object) newWindow(extents []files.Extent, s shape) *window {
	w := &window{shape: s, object: o, runs: coalesce(extents, o.Size, s.blockSize)}
	w.ctx, w.cancel = context.WithCancel(o.ctx)
	return w
}

func (o *object) Prefetch(extents []files.Extent) files.Window {
	w := o.newWindow(extents, shapeFor(len(extents)))
	o.prefetched.Add(w.Size())
	for i := range w.runs {
		w.use(&w.runs[i], w.runs[i].Offset)
	}
	return w
}

// coalesce returns runs that are in order, apart and inside the object. Neighbours
// become one if they fit in a block, and what lies between them adds under a tenth.
func coalesce(extents []files.Extent, objectSize, blockSize int64) (runs []run) {
	var end, wanted int64 // of the last run
	for _, e := range slices.SortedFunc(slices.Values(extents), func(x, y files.Extent) int { return cmp.Compare(x.Offset, y.Offset) }) {
		if e.Offset < 0 || e.Offset >= objectSize || e.Size <= 0 {
			continue
		}
		from, to := max(e.Offset, end), e.Offset+min(e.Size, objectSize-e.Offset)
		if from >= to {
			continue
		}
		end, wanted = to, wanted+to-from
		if last := len(runs) - 1; last >= 0 && to-runs[last].Offset <= min(blockSize, wanted+wanted/10) {
			runs[last].Size = to - runs[last].Offset
		} else {
			runs, wanted = append(runs, run{Extent: files.Extent{Offset: from, Size: to - from}}), to-from
		}
	}
	return runs
}

// locate returns the run that has an offset, or nil, and where its block starts.
func (w *window) locate(offset int64) (*run, int64) {
	i := sort.Search(len(w.runs), func(i int) bool { return w.runs[i].end() > offset })
	if i == len(w.runs) || w.runs[i].Offset > offset {
		return nil, 0
	}
	return &w.runs[i], offset - (offset-w.runs[i].Offset)%w.blockSize
}

func (w *window) holds(offset int64) bool {
	r, start := w.locate(offset)
	w.mu.Lock()
	defer w.mu.Unlock()
	return r != nil && r.find(start) >= 0
}

func (w *window) ReadAt(p []byte, offset int64) (n int, _ error) {
	for n < len(p) {
		at := offset + int64(n)
		r, start := w.locate(at)
		if r == nil {
			rest, err := w.object.readExactly(w.ctx, p[n:], at)
			return n + rest, err
		}
		b := w.use(r, start)
		w.await(b)
		if b.err != nil {
			return n, b.err
		}
		n += copy(p[n:], b.data[at-start:])
	}
	return n, nil
}

// await frees the worker's place only if it has to wait.
func (w *window) await(b *block) {
	select {
	case <-b.ready:
	default:
		defer waiting.Begin(w.ctx)()
		<-b.ready
	}
}

// use returns a block, and fetches as many after it as are held just before it. So
// reading ahead speeds up along a run, and a jump fetches nothing in vain.
func (w *window) use(r *run, start int64) *block {
	w.mu.Lock()
	defer w.mu.Unlock()
	b := w.hold(r, start)
	for i := int64(1); i <= int64(w.ahead) && start+i*w.blockSize < r.end() && r.find(start-i*w.blockSize) >= 0; i++ {
		w.hold(r, start+i*w.blockSize)
	}
	return b
}

// hold makes a block the most recently used, and starts to fetch it if it is new.
func (w *window) hold(r *run, start int64) *block {
	if i := r.find(start); i >= 0 {
		b := r.held[i]
		r.held = append(slices.Delete(r.held, i, i+1), b)
		return b
	}
	if len(r.held) == w.kept {
		r.held = slices.Delete(r.held, 0, 1)
	}
	b, size := &block{offset: start, ready: make(chan struct{})}, min(w.blockSize, r.end()-start)
	r.held = append(r.held, b)
	w.object.fetching.Go(func() {
		defer close(b.ready)
		select {
		case w.object.turns <- struct{}{}:
			b.data = make([]byte, size)
			_, b.err = w.object.readExactly(w.ctx, b.data, start)
			<-w.object.turns
		case <-w.ctx.Done():
			b.err = w.ctx.Err()
		}
	})
	return b
}

func (w *window) Size() (size int64) {
	for i := range w.runs {
		size += min(w.runs[i].Size, int64(w.kept)*w.blockSize)
	}
	return size
}

func (w *window) Release() {
	w.cancel()
	w.object.prefetched.Add(-w.Size())
}
