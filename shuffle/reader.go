package shuffle

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/config"
)

// A Reader yields the rows of a section, for one goroutine at a time.
type Reader struct {
	source    chunkSource
	arena     *columnar.Arena
	batchRows int

	chunk    *columnar.Batch
	position int           // within chunk
	mark     columnar.Mark // just after chunk
}

// A chunkSource yields rows in batches of any size, each valid until the next, and then nil.
type chunkSource interface {
	nextChunk(a *columnar.Arena) (*columnar.Batch, error)
	close()
}

// Open returns a reader, which must be closed.
func (s Section) Open() *Reader {
	r := &Reader{arena: columnar.BorrowArena(), batchRows: config.BatchRows.Get(s.shuffle.settings)}
	if runs := s.runs(); len(runs) > 1 && len(s.shuffle.options.Order) > 0 {
		r.source = &merger{shuffle: s.shuffle, runs: runs}
	} else {
		r.source = s.stream(s.shuffle.fetchBytes())
	}
	return r
}

// Next returns a flat batch without a selection, valid until the next call, or nil at the end.
func (r *Reader) Next() (*columnar.Batch, error) {
	if r.chunk == nil || r.position == r.chunk.Len {
		r.arena.Reset()
		var err error
		if r.chunk, err = r.source.nextChunk(r.arena); r.chunk == nil || err != nil {
			return nil, err
		}
		r.position, r.mark = 0, r.arena.Mark()
	}
	r.arena.Release(r.mark)
	// Equal slices avoid a last one of a few rows.
	left := r.chunk.Len - r.position
	from, count := r.position, (left+r.batchRows-1)/r.batchRows
	r.position += (left + count - 1) / count
	return r.chunk.Slice(r.arena, from, r.position).Dense(r.arena), nil
}

// Close invalidates the last batch and frees the reader's buffers.
func (r *Reader) Close() {
	if r.arena != nil {
		r.source.close()
		r.arena.Return()
		r.arena = nil
	}
}

// nextChunk joins small blocks, as many writers leave them, so that batches are worth their calls.
func (s *stream) nextChunk(a *columnar.Arena) (*columnar.Batch, error) {
	const enoughRows = 1024
	s.recycle()
	s.chunk = s.chunk[:0]
	for rows, bytes := 0, 0; rows < enoughRows && bytes < maxBlockBytes/2; {
		b, err := s.next()
		if err != nil {
			return nil, err
		}
		if b.rows == 0 {
			break
		}
		s.chunk = append(s.chunk, b)
		rows += b.rows
		bytes += len(b.data)
	}
	if len(s.chunk) == 0 {
		return nil, nil
	}
	leaves, rows := s.shuffle.layout.concat(a, s.chunk...)
	return s.shuffle.layout.assemble(a, leaves, rows), nil
}
