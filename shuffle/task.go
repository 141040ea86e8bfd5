package shuffle

import (
	"cmp"
	"container/heap"
	"errors"
	"slices"
	"sync"
	"time"
	"unsafe"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
)

const (
	// spillBytes is how much one request to spill frees: enough for a large write, and little enough
	// that workers share the compressing.
	spillBytes = 2 << 20
	// smallExtent is the mean size of reads below which a data file is worth rewriting.
	smallExtent = 2 << 10
)

// A task holds the full blocks of one writer: those in memory, and the data file with the others.
// Any goroutine may spill it.
type task struct {
	shuffle  *Shuffle
	resident *memory.Reservation
	pieces   []*piece // the index, in the order written; only the writer touches it
	sealed   []*piece // not yet reserved
	written  int32    // blocks so far
	tidied   int      // the length of the index when it was last tidied
	isCut    bool     // sections refer to the pieces, which must stay as they are
	// spilling is held for reading by each spill, and for writing to change or close the file.
	spilling sync.RWMutex

	mu     sync.Mutex
	queue  spillQueue
	file   *dataFile
	spills int
}

// A piece is an entry of a task's index: rows of one partition, as a block in memory or as an extent of
// the data file.
type piece struct {
	task        *task
	partition   int
	run         int32 // in a sorted shuffle, pieces of one run follow each other in order
	sequence    int32
	rows, bytes int64

	mu      sync.Mutex
	block   block
	users   int  // readers and spills of the block
	evicted bool // the block goes when its last user does
	extent  extent
}

func (s *Shuffle) newTask() *task {
	t := &task{shuffle: s}
	t.resident = s.account.ReserveShared(t.spill)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.tasks = append(s.tasks, t)
	return t
}

func (t *task) seal(partition int, b block) { t.sealRun(partition, 0, b) }

func (t *task) sealRun(partition int, run int32, b block) {
	p := &piece{
		task: t, partition: partition, run: run, sequence: t.written,
		rows: int64(b.rows), bytes: int64(t.shuffle.layout.usedBytes(&b)), block: b,
	}
	t.written++
	t.pieces, t.sealed = append(t.pieces, p), append(t.sealed, p)
}

func (t *task) pack(from *table, rows []int32, partition int, run int32) {
	t.shuffle.layout.pack(from, rows, t.shuffle.blockBytes, func(b block) { t.sealRun(partition, run, b) })
}

func (t *task) packBatch(a *columnar.Arena, batch *columnar.Batch, partition int, run int32) {
	from := t.shuffle.layout.split(a, batch)
	t.pack(&from, a.Sequence(0, batch.Len), partition, run)
}

// settle reserves the blocks sealed since the last call and offers them for spilling.
func (t *task) settle() error {
	if len(t.sealed) == 0 {
		return nil
	}
	var bytes int64
	t.mu.Lock()
	for _, p := range t.sealed {
		bytes += p.footprint()
		heap.Push(&t.queue, p)
	}
	t.mu.Unlock()
	t.sealed = t.sealed[:0]
	return t.resident.Grow(bytes)
}

// footprint is the memory of a piece that has its block.
func (p *piece) footprint() int64 { return p.block.size() + int64(unsafe.Sizeof(*p)) }

// pin keeps the piece's block in memory until unpin. It reports false if the rows are only on disk.
func (p *piece) pin() (block, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.evicted {
		return block{}, false
	}
	p.users++
	return p.block, true
}

func (p *piece) unpin() { p.update(func() { p.users-- }) }

func (p *piece) release() { p.update(func() { p.evicted = true }) }

// location returns where the rows are on disk, if they are.
func (p *piece) location() (extent, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.extent, p.evicted
}

func (p *piece) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	if p.evicted && p.users == 0 && p.block.data != nil {
		p.task.resident.Shrink(p.footprint())
		p.block.free()
	}
}

// spill moves some blocks to the data file. If it fails they stay in memory, so a spill on behalf of
// another query cannot damage this one.
func (t *task) spill() error {
	if !t.spilling.TryRLock() {
		return nil
	}
	defer t.spilling.RUnlock()
	pieces, file, err := t.claim()
	if len(pieces) == 0 {
		return err
	}

	room, plain := 0, 0
	for _, p := range pieces {
		room, plain = room+frameBound(int(p.bytes)), plain+int(p.bytes)
	}
	compress, began := config.AlwaysCompress.Get(t.shuffle.settings) || t.shuffle.compression.worthCompressing(), time.Now()
	frames := memory.Alloc[byte](room)[:0]
	extents := make([]extent, len(pieces))
	for i, p := range pieces {
		start := len(frames)
		frames = t.shuffle.appendFrame(frames, &p.block, compress)
		extents[i] = extent{int64(start), int64(len(frames))}
	}
	defer memory.Free(frames)
	encoded := time.Now()
	offset, err := file.append(frames)
	if err == nil {
		t.shuffle.compression.record(compress, plain, len(frames), encoded.Sub(began), writeTime(encoded))
		t.shuffle.account.AddSpilled(int64(len(frames)))
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	for i, p := range pieces {
		if err == nil {
			p.update(func() { p.extent, p.evicted = extent{offset + extents[i].start, offset + extents[i].end}, true })
		} else {
			heap.Push(&t.queue, p)
		}
		p.unpin()
	}
	return err
}

// claim pins the next blocks to spill, and creates the data file if these are the first.
func (t *task) claim() (pieces []*piece, file *dataFile, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.queue) > 0 && t.file == nil {
		if t.file, err = t.shuffle.createFile(); err != nil {
			return nil, nil, err
		}
	}
	quota := min(spillBytes, t.shuffle.account.Scope().Capacity()/256)
	for bytes := int64(0); bytes <= quota && len(t.queue) > 0; {
		p := heap.Pop(&t.queue).(*piece)
		if b, ok := p.pin(); ok {
			pieces, bytes = append(pieces, p), bytes+b.size()
		}
	}
	t.spills++
	return pieces, t.file, nil
}

// tidy keeps the index of a shuffle with very many partitions from growing with every spill.
func (t *task) tidy() error {
	const manyPieces, growth = 1 << 14, 4
	if len(t.pieces) < max(manyPieces, growth*t.tidied) {
		return nil
	}
	defer func() { t.tidied = len(t.pieces) }()
	return t.mergeIfScattered()
}

// mergeIfScattered merges the spills if they have left partitions in crumbs. Otherwise the file reads
// well as it is, and merging would only write it twice.
func (t *task) mergeIfScattered() error {
	t.spilling.Lock()
	defer t.spilling.Unlock()
	spilled := 0
	for _, p := range t.pieces {
		spilled += columnar.Bit(p.evicted)
	}
	if t.isCut || t.spills < 2 || spilled == 0 || t.file.size.Load()/int64(spilled) >= smallExtent {
		return nil
	}
	return t.mergeSpills()
}

// mergeSpills rewrites the data file in order of partition, copying frames as they are, so that a
// partition takes a few long reads and a few entries of the index.
func (t *task) mergeSpills() error {
	merged, err := t.shuffle.createFile()
	if err != nil {
		return err
	}
	old := t.file
	t.file = merged
	slices.SortStableFunc(t.pieces, func(a, b *piece) int { return cmp.Compare(a.partition, b.partition) })
	return errors.Join(t.copyFrames(old), old.close())
}

func (t *task) copyFrames(old *dataFile) error {
	var index []*piece
	var frames []byte
	var offset int64
	defer func() { memory.Free(frames) }()
	for _, p := range t.pieces {
		if !p.evicted {
			index = append(index, p)
			continue
		}
		var err error
		if frames, err = old.read(frames, p.extent); err != nil {
			return err
		}
		p.extent = extent{offset, offset + p.extent.size()}
		offset = p.extent.end
		if n := len(index); n == 0 || !index[n-1].absorb(p) {
			index = append(index, p)
		}
		if len(frames) >= t.shuffle.blockBytes {
			if _, err := t.file.append(frames); err != nil {
				return err
			}
			frames = frames[:0]
		}
	}
	t.pieces = index
	_, err := t.file.append(frames)
	return err
}

// absorb extends a piece on disk with the one that follows it there, if they belong together.
func (p *piece) absorb(next *piece) bool {
	if !p.evicted || p.partition != next.partition || p.run != next.run || p.bytes+next.bytes > int64(p.task.shuffle.blockBytes) {
		return false
	}
	p.extent.end, p.rows, p.bytes = next.extent.end, p.rows+next.rows, p.bytes+next.bytes
	return true
}

func (t *task) close() error {
	t.spilling.Lock()
	defer t.spilling.Unlock()
	for _, p := range t.pieces {
		p.release()
	}
	t.pieces, t.queue = nil, nil
	t.resident.Release()
	if t.file == nil {
		return nil
	}
	file := t.file
	t.file = nil
	return file.close()
}

// A spillQueue puts first the blocks that will be read last, those of the highest partition. Within a
// partition it keeps the order written, so that they lie together on disk.
type spillQueue []*piece

func (q spillQueue) Len() int      { return len(q) }
func (q spillQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *spillQueue) Push(p any)   { *q = append(*q, p.(*piece)) }

func (q spillQueue) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(q[j].partition, q[i].partition), cmp.Compare(q[i].sequence, q[j].sequence)) < 0
}

func (q *spillQueue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}
