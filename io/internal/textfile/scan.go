package textfile

import (
	"context"
	"slices"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/sqlerr"
)

// A Decoder turns a chunk into batches of some columns.
type Decoder interface {
	// Reset starts on a chunk, which it may change.
	Reset(data []byte)
	// Next moves on by up to limit records, and returns their number and the faults of the malformed.
	Next(limit int) (int, []textcodec.Fault)
	// Column returns column i for the given rows, or all if nil, with the faults of
	// values that do not fit its type.
	Column(a *columnar.Arena, i int, rows []int32) (*columnar.Vector, []textcodec.Fault)
	// Record returns the range of a row's text.
	Record(row int) textcodec.Cell
}

// A Reading is how to scan one file.
type Reading struct {
	Chunker *Chunker
	textcodec.Tolerance
	// Given is the schema that the user stated, or nil.
	Given columnar.Schema
	// NewDecoder returns a decoder of the columns at positions of the table, in schema's types.
	NewDecoder func(positions []int, schema columnar.Schema) Decoder
	// Held is the memory of a text that is held whole. Closing the scan releases it.
	Held memory.Pinned
}

// Scan returns the scan of a request.
func (r Reading) Scan(ctx context.Context, request io.Request) io.Scan {
	s := &scan{Reading: r, ctx: ctx, request: request, positions: request.Positions, schema: request.Schema}
	if r.Mode != textcodec.FailFast && r.Given != nil {
		// Any value may make its record malformed, whichever columns are wanted.
		s.positions, s.schema = io.RequestAll(r.Given).Positions, r.Given
	}
	return s
}

type scan struct {
	Reading
	ctx     context.Context
	request io.Request
	// positions and schema are the columns to decode.
	positions []int
	schema    columnar.Schema

	mu      sync.Mutex
	readers []*reader
}

func (s *scan) Morsels() int { return s.Chunker.count() }

func (s *scan) NewReader() io.Reader {
	r := &reader{scan: s}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readers = append(s.readers, r)
	if s.Mode == textcodec.FailFast {
		return r
	}
	return io.FromBatches(&tolerantReader{reader: r})
}

func (s *scan) Close() error {
	for _, r := range s.readers {
		r.chunk.free()
	}
	s.Held.Release()
	return nil
}

// A reader stops at the first fault, and converts only the values that are asked for.
type reader struct {
	*scan
	chunk   Chunk
	decoder Decoder
	fresh   bool // the chunk is yet to be loaded
	// earlierRows are those that the chunk gave before the batchRows of the current batch.
	earlierRows, batchRows int
}

func (r *reader) Claim() (claimed bool, err error) {
	r.earlierRows, r.batchRows = 0, 0
	r.fresh, err = r.Chunker.claim(r.ctx, &r.chunk)
	return r.fresh, r.Chunker.content.Locate(r.ctx, err)
}

func (r *reader) load() error {
	if !r.fresh {
		return nil
	}
	if r.fresh = false; r.decoder == nil {
		r.decoder = r.NewDecoder(r.positions, r.schema)
	}
	err := r.Chunker.load(&r.chunk)
	r.decoder.Reset(r.chunk.Data)
	return err
}

func (r *reader) Next(*columnar.Arena) (int, error) {
	if err := r.load(); err != nil {
		return 0, err
	}
	n, faults := r.decoder.Next(r.request.BatchRows)
	r.startBatch(n)
	return n, r.first(faults)
}

func (r *reader) startBatch(rows int) {
	r.earlierRows += r.batchRows
	r.batchRows = rows
}

// Position counts on from the chunk's offset, since the rows before it are unknown. No record is shorter than a byte,
// so the numbers of two chunks never meet.
func (r *reader) Position() io.Position {
	return io.Position{Row: r.chunk.Offset - r.Chunker.start + int64(r.earlierRows)}
}

func (r *reader) Column(a *columnar.Arena, i int, selection []int32) (*columnar.Vector, error) {
	v, faults := r.decoder.Column(a, i, selection)
	return v, r.first(faults)
}

func (r *reader) first(faults []textcodec.Fault) error {
	if len(faults) == 0 {
		return nil
	}
	earliest := slices.MinFunc(faults, func(a, b textcodec.Fault) int { return a.At - b.At })
	return r.Chunker.content.Locate(r.ctx, r.chunk.Malformed(earliest))
}

// Release implements io.Releaser.
func (r *reader) Release() {
	r.chunk.free()
	r.decoder = nil
}

func (r *reader) Size() int64 { return r.chunk.size() }

// A tolerantReader converts whole batches, to drop or mark the records that have faults.
type tolerantReader struct {
	*reader
	original []byte // the chunk before decoding changed it
	faults   []textcodec.Fault
}

func (r *tolerantReader) Next(a *columnar.Arena) (*columnar.Batch, error) {
	corrupt, fresh := r.CorruptIndex(r.request.Schema), r.fresh
	if err := r.load(); err != nil {
		return nil, err
	}
	if fresh && corrupt >= 0 {
		r.original = append(r.original[:0], r.chunk.Data...)
	}
	n, faults := r.decoder.Next(r.request.BatchRows)
	if n == 0 {
		return nil, nil
	}
	r.faults = append(r.faults[:0], faults...)
	decoded := a.Vectors(len(r.schema))
	for i := range decoded {
		decoded[i], faults = r.decoder.Column(a, i, nil)
		r.faults = append(r.faults, faults...)
	}
	if i := slices.IndexFunc(r.faults, func(f textcodec.Fault) bool { return f.Kind == textcodec.Ambiguous }); i >= 0 {
		return nil, r.first(r.faults[i : i+1])
	}
	batch := &columnar.Batch{Columns: decoded, Len: n}
	if r.Given != nil {
		batch.Columns = a.Vectors(len(r.request.Positions))
		for i, position := range r.request.Positions {
			batch.Columns[i] = io.Prune(a, decoded[position], r.request.Schema[i].Type)
		}
	}
	if corrupt >= 0 {
		batch.Columns[corrupt] = textcodec.CorruptRecords(a, n, r.faults, func(row int) string {
			return columnar.AsText(r.decoder.Record(row).In(r.original))
		})
	}
	sound := a.AllValid(n)
	for _, fault := range r.faults {
		sound.Clear(fault.Row)
	}
	if len(r.faults) > 0 && r.request.Malformed != nil {
		r.request.Malformed(n - sound.Count(n))
	}
	if len(r.faults) > 0 && r.Mode == textcodec.DropMalformed {
		batch = batch.Select(a, sound.Indices(a, n, true))
	}
	r.startBatch(batch.Len)
	return batch, nil
}

func (r *tolerantReader) Size() int64 { return r.reader.Size() + int64(cap(r.original)) }

// WithCorruptColumn adds the column for malformed records to an inferred schema, if the mode keeps them. It does
// so whether or not there are any, so that a query of the column also works on a clean day.
func WithCorruptColumn(schema columnar.Schema, tolerance textcodec.Tolerance, malformed int64) columnar.Schema {
	if len(schema) == 0 && malformed == 0 || tolerance.Mode != textcodec.Permissive || schema.Index(tolerance.CorruptColumn) >= 0 {
		return schema
	}
	return append(schema, columnar.Field{Name: tolerance.CorruptColumn, Type: columnar.String})
}

// RequireColumns refuses an inferred schema that is empty, as a failed export leaves it.
func RequireColumns(schema columnar.Schema) error {
	if len(schema) == 0 {
		return sqlerr.New(sqlerr.CannotInferSchema, "The files are empty, or have no fields to take a schema from. Give a schema to read them.")
	}
	return nil
}

// ReadTolerance reads the options for malformed records in files, which by default are errors.
func ReadTolerance(options *io.Options) textcodec.Tolerance {
	return textcodec.ReadTolerance(options, textcodec.FailFast, textcodec.DropMalformed, textcodec.Permissive)
}
