package files

import (
	"cmp"
	"context"
	"errors"
	stdio "io"
	"slices"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/table"
)

// WriteOptions say how a DataWriter works. The zero value is usable.
type WriteOptions struct {
	// MostHeld bounds the bytes of rows that wait to be written in larger groups. The default is DefaultMostHeld.
	MostHeld int64
	// Threads is how many files are ended at a time.
	Threads int
	// Bounds has each file described, where its Writer is Bounding.
	Bounds bool
	// Always, unless nil, gets a file even if it gets no rows, which shows that it exists and what its columns are.
	// It is passed over unless it has a value for each partition column.
	Always *table.Partition
}

// DefaultMostHeld lets a few dozen partitions fill their row groups at once.
const DefaultMostHeld = 256 << 20

// A DataWriter turns a query's rows into data files of a transaction: one for each partition, with the rows in their order.
//
// The partitions that appear first have their files open throughout. The rows of any more are set aside, on
// disk if need be, and written one partition after another at the end. So memory does not grow with their number.
type DataWriter struct {
	ctx         context.Context
	encoding    Encoding
	transaction table.Transaction
	options     WriteOptions
	// keys are the partition columns' positions, and values the others'.
	keys, values []int
	content      columnar.Schema
	bounds       *boundsCollector // or nil

	mu         sync.Mutex // guards the rest
	byKey      map[string]*partitionFile
	partitions []*partitionFile // by id
	encoders   []*partitioner
	overflow   *overflow // or nil
	held       int64     // by the writers of all open files
	reserved   memory.Pinned
}

// NewDataWriter returns a writer of rows that have the columns of the transaction's schema, or refuses that.
func NewDataWriter(ctx context.Context, encoding Encoding, transaction table.Transaction, options WriteOptions) (*DataWriter, error) {
	schema := transaction.Schema()
	options.MostHeld, options.Threads = cmp.Or(options.MostHeld, DefaultMostHeld), max(options.Threads, 1)
	w := &DataWriter{
		ctx: ctx, encoding: encoding, transaction: transaction, options: options,
		keys:  make([]int, len(schema.PartitionBy)),
		byKey: map[string]*partitionFile{}, reserved: memory.Pin(ctx),
	}
	for position := range schema.Columns {
		if i := schema.PartitionIndex(position); i >= 0 {
			w.keys[i] = position
		} else {
			w.values = append(w.values, position)
			w.content = append(w.content, schema.Columns[position].StoredField())
		}
	}
	if options.Bounds {
		w.bounds = newBoundsCollector(w.content, w.values)
	}
	if _, err := encoding.NewWriter(stdio.Discard, w.content); err != nil {
		return nil, err
	}
	return w, nil
}

// NewEncoder is that method of io.Transaction.
func (w *DataWriter) NewEncoder() io.Encoder {
	w.mu.Lock()
	defer w.mu.Unlock()
	p := newPartitioner(w)
	w.encoders = append(w.encoders, p)
	return p
}

// A partitionFile is the new file of one partition.
type partitionFile struct {
	id     int
	values []*columnar.Vector
	// setAside means that its rows go to the overflow.
	setAside bool

	starting sync.Once
	startErr error
	out      table.Output
	writer   Writer

	queueMu sync.Mutex // guards queue and rows
	// queue has sealed runs in the order of their rows. They are written outside the encoders' turns,
	// so that workers write different partitions at once.
	queue []io.Encoder
	rows  int64

	mu     sync.Mutex // is held while writing
	held   int64      // guarded by the DataWriter's mutex
	result table.DataFile
}

// partitionOf returns the file for some values of the partition columns.
func (w *DataWriter) partitionOf(values []*columnar.Vector) *partitionFile {
	const leastOpen, bytesPerOpenFile = 8, 1 << 20
	key := keyOf(values)
	w.mu.Lock()
	defer w.mu.Unlock()
	p := w.byKey[key]
	if p == nil {
		p = &partitionFile{id: len(w.partitions), values: values}
		p.setAside = p.id >= max(leastOpen, int(w.options.MostHeld/bytesPerOpenFile)) && memory.AccountOf(w.ctx) != nil
		w.byKey[key], w.partitions = p, append(w.partitions, p)
	}
	return p
}

// start creates a partition's file, unless it has one, and returns its writer.
func (w *DataWriter) start(p *partitionFile) (Writer, error) {
	p.starting.Do(func() {
		if p.out, p.startErr = w.transaction.Create(p.values, w.encoding.Extension()); p.startErr == nil {
			p.writer, p.startErr = w.encoding.NewWriter(p.out, w.content)
			p.startErr = errors.Join(p.startErr, p.out.Pause())
		}
	})
	return p.writer, p.startErr
}

func (p *partitionFile) enqueue(run io.Encoder, rows int) {
	p.queueMu.Lock()
	defer p.queueMu.Unlock()
	p.queue = append(p.queue, run)
	p.rows += int64(rows)
}

// write hands a partition's queued runs to its writer, and with drain has that write all that it holds back.
func (w *DataWriter) write(p *partitionFile, drain bool) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queueMu.Lock()
	runs := p.queue
	p.queue = nil
	p.queueMu.Unlock()
	for _, run := range runs {
		if err := run.Flush(); err != nil {
			return err
		}
	}
	if holding, ok := p.writer.(Holding); ok {
		if drain {
			if err := holding.Drain(); err != nil {
				return err
			}
		}
		w.noteHeld(p, holding.Held())
	}
	if len(w.keys) == 0 {
		return nil
	}
	return p.out.Pause()
}

func (w *DataWriter) noteHeld(p *partitionFile, bytes int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.held += bytes - p.held
	p.held = bytes
}

// boundHeld drains the writers that hold the most, if together they hold too much.
func (w *DataWriter) boundHeld() error {
	for limit := w.options.MostHeld; ; limit = w.options.MostHeld / 2 {
		largest, err := w.reserveOrPick(limit)
		if largest == nil {
			return err
		}
		if err := w.write(largest, true); err != nil {
			return err
		}
	}
}

// reserveOrPick reserves what the writers hold, unless that is over a limit. Then it returns the one to drain.
func (w *DataWriter) reserveOrPick(limit int64) (*partitionFile, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.held <= limit {
		return nil, w.reserved.Resize(w.held)
	}
	largest := slices.MaxFunc(w.openFiles(), func(a, b *partitionFile) int { return cmp.Compare(a.held, b.held) })
	w.held -= largest.held // so that another worker picks another
	largest.held = 0
	return largest, nil
}

// openFiles returns the partitions that are not set aside.
func (w *DataWriter) openFiles() []*partitionFile {
	if first := slices.IndexFunc(w.partitions, func(p *partitionFile) bool { return p.setAside }); first >= 0 {
		return w.partitions[:first]
	}
	return w.partitions
}

// Finish ends the files, once no encoder is in use, and returns them.
func (w *DataWriter) Finish() ([]table.DataFile, error) {
	defer w.reserved.Release()
	for _, encoder := range w.encoders {
		if err := encoder.close(); err != nil {
			return nil, err
		}
	}
	if always := w.options.Always; always != nil && len(always.Values) == len(w.keys) {
		if _, err := w.start(w.partitionOf(always.Values)); err != nil {
			return nil, err
		}
	}
	open := w.openFiles()
	err := inParallel(w.ctx, len(open), w.options.Threads, func(i int) error { return w.end(open[i]) })
	if err == nil && w.overflow != nil {
		err = errors.Join(w.reserved.Resize(0), w.overflow.writeFiles(w))
	}
	if err != nil {
		return nil, err
	}
	files := make([]table.DataFile, len(w.partitions))
	for i, p := range w.partitions {
		files[i] = p.result
	}
	return files, nil
}

// end closes a partition's file, and lets go of its writer.
func (w *DataWriter) end(p *partitionFile) (err error) {
	if err := p.writer.Close(); err != nil {
		return err
	}
	if p.result, err = p.out.Finish(); err != nil {
		return err
	}
	p.result.Rows = p.rows
	if bounding, ok := p.writer.(Bounding); ok && w.bounds != nil {
		p.result.Bounds = w.bounds.collect(bounding)
	}
	p.writer, p.out = nil, nil
	return nil
}
