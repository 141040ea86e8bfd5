// Package ipc reads and writes Arrow IPC files, also known as Feather, and streams.
package ipc

import (
	"context"
	"fmt"
	stdio "io"
	"slices"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/arrowconv"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/arrowmeta"
)

// maxBatchBytes is the size of the largest record batch, once decompressed.
const maxBatchBytes = 4 << 30

// Format reads files and streams alike. Each record batch is a morsel.
type Format struct{}

// NewFormat returns the reader, which has no options.
func NewFormat(*io.Options, *temporal.Zone) files.Format { return Format{} }

// Inspect implements files.Format.
func (Format) Inspect(ctx context.Context, file files.File, given columnar.Schema, _ int) (files.Part, error) {
	return inspect(ctx, file, given)
}

func inspect(ctx context.Context, file files.File, given columnar.Schema) (*part, error) {
	x, err := readIndex(ctx, file)
	if err != nil {
		return nil, err
	}
	records, err := ipc.NewReaderFromMessageReader(&feed{index: &x})
	if err != nil {
		return nil, err
	}
	p := &part{index: x, arrowSchema: records.Schema(), isStated: given != nil}
	stated := columnar.Struct(given...)
	for i, field := range records.Schema().Fields() {
		column, err := arrowconv.FromField(field, stated, i)
		if err == nil {
			column.Type, err = withShortDecimals(column.Type, x.fields[i])
		}
		if err != nil {
			column.Type = columnar.Binary
		}
		p.columns, p.refusals = append(p.columns, column), append(p.refusals, err)
	}
	return p, nil
}

// withShortDecimals gives their types back to the decimals that Arrow's reader was shown as bytes.
func withShortDecimals(t *columnar.Type, field arrowmeta.Field) (_ *columnar.Type, err error) {
	inside := field.Children
	switch {
	case isShortDecimal(field):
		if field.Scale < 0 || field.Precision < max(field.Scale, 1) || field.Precision > columnar.MaxNarrowPrecision {
			return nil, fmt.Errorf("decimal%d(%d,%d) is not a type that can be read", field.Bits, field.Precision, field.Scale)
		}
		return columnar.Decimal(field.Precision, field.Scale), nil
	case field.Kind == arrowmeta.RunEndEncoded:
		return withShortDecimals(t, inside[1])
	case field.Kind == arrowmeta.Map:
		inside = inside[0].Children
	}
	children := slices.Clone(t.Children())
	for i := range min(len(children), len(inside)) {
		if children[i].Type, err = withShortDecimals(children[i].Type, inside[i]); err != nil {
			return nil, err
		}
	}
	return t.WithChildren(children), nil
}

type part struct {
	index
	arrowSchema *arrow.Schema
	columns     columnar.Schema
	// refusals says for each column why it cannot be read, if so. Only a scan that wants it fails.
	refusals []error
	isStated bool
}

func (p *part) Schema() columnar.Schema { return p.columns }

func (p *part) Statistics(_ files.File, positions []int) (io.Statistics, error) {
	return io.Statistics{Rows: p.rows, Columns: make([]io.ColumnStatistics, len(positions))}, nil
}

func (p *part) Scan(_ context.Context, file files.File, request io.Request) (io.Scan, error) {
	for _, position := range request.Positions {
		if err := p.refusals[position]; err != nil {
			return nil, fmt.Errorf("column `%s`: %w", p.columns[position].Name, err)
		}
	}
	return &scan{part: p, file: file, request: request}, nil
}

type scan struct {
	*part
	file        files.File
	request     io.Request
	next        int // the first message not yet claimed
	claimedRows int64
}

func (s *scan) Morsels() int { return max(len(s.messages), 1) }

func (s *scan) NewReader() io.Reader {
	return io.FromBatches(&reader{scan: s, feed: feed{index: &s.index, file: s.file}, importer: arrowconv.Importer{Truncate: s.isStated}})
}

func (s *scan) Close() error { return nil }

// A feed shows one worker's Arrow reader the schema, every dictionary, and only the batches that it has claimed.
type feed struct {
	*index
	file    files.File
	started bool
	passed  int // the messages before this one have been shown or passed over
	claimed int
	budget  budget
}

func (f *feed) Retain()  {}
func (f *feed) Release() {}

func (f *feed) Message() (*ipc.Message, error) {
	if !f.started {
		f.started = true
		return ipc.NewMessage(memory.NewBufferBytes(f.schema), memory.NewBufferBytes(nil)), nil
	}
	for f.passed < f.claimed && !f.messages[f.passed].isDictionary {
		f.passed++
	}
	if f.passed > f.claimed {
		return nil, stdio.ErrUnexpectedEOF
	}
	m := f.messages[f.passed]
	f.passed++
	const bestRatio = 1 << 15 // of zstd
	if f.budget.left = min(maxBatchBytes, bestRatio*(m.size+int64(len(m.meta)))); m.size > maxBatchBytes {
		return nil, errTooLarge
	}
	body, err := readAt(f.file, m.body, m.size)
	if err != nil {
		return nil, err
	}
	return ipc.NewMessage(memory.NewBufferBytes(m.meta), memory.NewBufferBytes(body)), nil
}

var errTooLarge = fmt.Errorf("a record batch claims to be larger than its data or than %d GiB", maxBatchBytes>>30)

// A budget is the allocator of one message's buffers.
type budget struct {
	memory.GoAllocator
	left, used int64
}

func (b *budget) Allocate(size int) []byte {
	if size < 0 || int64(size) > b.left {
		panic(errTooLarge) // an allocator has no other way to refuse, and Arrow's reader recovers
	}
	b.left, b.used = b.left-int64(size), b.used+int64(size)
	return b.GoAllocator.Allocate(size)
}

type reader struct {
	*scan
	feed    feed
	records *ipc.Reader
	record  arrow.Record
	row     int64
	// messageRow and batchRow are the indexes in the file of the morsel's and the batch's first rows.
	messageRow, batchRow int64
	importer             arrowconv.Importer
}

func (r *reader) Claim() (bool, error) {
	for r.next < len(r.messages) && r.messages[r.next].rows == 0 {
		r.next++
	}
	if r.next == len(r.messages) {
		return false, nil
	}
	r.feed.claimed, r.feed.budget.used, r.record, r.row = r.next, 0, nil, 0
	r.messageRow = r.claimedRows
	r.claimedRows += r.messages[r.next].rows
	r.next++
	return true, nil
}

func (r *reader) load() (err error) {
	if r.records == nil {
		if r.records, err = ipc.NewReaderFromMessageReader(&r.feed, ipc.WithAllocator(&r.feed.budget)); err != nil {
			return err
		}
	}
	if r.record, err = r.records.Read(); err == nil && r.record == nil {
		return errDamaged
	}
	return err
}

func (r *reader) Next(a *columnar.Arena) (_ *columnar.Batch, err error) {
	defer recoverDamage(&err)
	from := int(r.row)
	r.batchRow = r.messageRow + r.row
	r.row = min(r.row+int64(r.request.BatchRows), r.messages[r.feed.claimed].rows)
	if int(r.row) == from {
		return nil, nil
	}
	if from == 0 && len(r.request.Positions) > 0 {
		if err := r.load(); err != nil {
			return nil, err
		}
	}
	batch := a.Batch(len(r.request.Positions), int(r.row)-from)
	for i, position := range r.request.Positions {
		column := r.columns[position]
		v, err := r.importer.Vector(a, column.Type, r.record.Column(position).Data(), from, int(r.row))
		if err != nil {
			return nil, fmt.Errorf("column `%s`: %w", column.Name, err)
		}
		batch.Columns[i] = io.Prune(a, v, r.request.Schema[i].Type)
	}
	return batch, nil
}

func (r *reader) Position() io.Position { return io.Position{Row: r.batchRow} }

func (r *reader) Size() int64 { return r.feed.budget.used }
