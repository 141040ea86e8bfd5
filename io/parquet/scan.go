package parquet

import (
	"context"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/parquet/internal/decode"
	"github.com/glintdf/glint/io/parquet/internal/meta"
)

const (
	// A row group of more rows is cut into morsels, though each of them must
	// decompress the dictionary and its first page anew.
	largestWholeGroup = 1 << 20
	// A row group is also cut, down to this size, if workers would be left idle.
	smallestMorsel = 64 << 10
	// batchBytes makes batches of very long values shorter.
	batchBytes = 8 << 20
)

// A span is the rows from to to-1 of a row group.
type span struct{ from, to int64 }

type morsel struct {
	group *meta.RowGroup
	span
}

type scan struct {
	*part
	file    decode.File
	request io.Request
	morsels []morsel
	next    int
	// prefetcher is nil for a local file.
	prefetcher *prefetcher

	mu      sync.Mutex // guards readers
	readers []*reader
}

func (p *part) Scan(_ context.Context, file files.File, request io.Request) (io.Scan, error) {
	s := &scan{part: p, file: content(file), request: request}
	s.prefetcher = s.newPrefetcher(file)
	var rows int64
	for i := range p.groups {
		group := &p.groups[i]
		if request.Limit > 0 && rows >= request.Limit && len(request.Predicates()) == 0 {
			break
		}
		rows += group.Rows
		size := s.morselRows(group)
		for from := int64(0); from < group.Rows; from += min(size, group.Rows-from) {
			s.morsels = append(s.morsels, morsel{group, span{from, from + min(size, group.Rows-from)}})
		}
	}
	return s, nil
}

func (s *scan) morselRows(group *meta.RowGroup) int64 {
	if s.prefetcher != nil {
		return group.Rows // each piece would fetch the pages before it
	}
	threads := int64(s.request.Threads)
	pieces := min(threads/int64(len(s.groups)), group.Rows/smallestMorsel)
	if group.Rows > largestWholeGroup && threads > 1 {
		most := 16 * threads
		if columnar.Struct(s.request.Schema...).Contains(func(t *columnar.Type) bool { return t.Elem != nil }) {
			most = threads // to reach a row, a list's earlier pages must be decoded
		}
		pieces = max(pieces, min(most, group.Rows/(largestWholeGroup/2)))
	}
	return (group.Rows-1)/max(pieces, 1) + 1
}

func (s *scan) Morsels() int { return max(len(s.morsels), 1) }

func (s *scan) NewReader() io.Reader {
	s.mu.Lock()
	defer s.mu.Unlock()
	r := &reader{scan: s}
	s.readers = append(s.readers, r)
	return r
}

func (s *scan) Close() error {
	for _, r := range s.readers {
		for _, column := range r.columns {
			column.Close()
		}
	}
	s.readers = nil
	return nil
}

type reader struct {
	*scan
	columns []*decode.Column
	morsel  morsel
	window  files.Window // of a remote morsel
	started bool
	// spans are the morsel's rows that are neither read nor ruled out.
	spans     []span
	batchRows int64
	batch     span
}

func (r *reader) Claim() (bool, error) {
	if r.window != nil {
		r.window.Release()
	}
	if r.window = nil; r.next == len(r.morsels) {
		return false, nil
	}
	if r.prefetcher != nil {
		r.window = r.claimWindow()
	}
	r.morsel, r.started = r.morsels[r.next], false
	r.next++
	return true, nil
}

func (r *reader) Next(a *columnar.Arena) (int, error) {
	if !r.started {
		if err := r.start(a); err != nil {
			return 0, err
		}
	}
	if len(r.spans) == 0 {
		return 0, nil
	}
	rest := &r.spans[0]
	r.batch = span{rest.from, rest.from + min(r.batchRows, rest.to-rest.from)}
	if rest.from = r.batch.to; rest.from == rest.to {
		r.spans = r.spans[1:]
	}
	return int(r.batch.to - r.batch.from), nil
}

func (r *reader) start(a *columnar.Arena) (err error) {
	r.started = true
	if r.spans, err = r.prune(a, r.morsel); len(r.spans) == 0 {
		return err
	}
	if r.columns == nil {
		for i, position := range r.request.Positions {
			r.columns = append(r.columns, decode.NewColumn(r.root.Children[position], r.request.Schema[i].Type))
		}
	}
	group, bytes := r.morsel.group, 1.0
	for _, column := range r.columns {
		column.Open(r.content(), group)
		for _, leaf := range column.Leaves() {
			chunk := &group.Chunks[leaf.Leaf.Index]
			bytes += float64(max(chunk.Uncompressed, 0)) + float64(chunk.Values-group.Rows)*float64(leaf.Type.Width())
		}
	}
	r.batchRows = int64(max(1, min(float64(r.request.BatchRows), batchBytes*float64(group.Rows)/bytes)))
	return nil
}

func (r *reader) Column(a *columnar.Arena, i int, selection []int32) (*columnar.Vector, error) {
	return r.columns[i].Read(a, r.batch.from, int(r.batch.to-r.batch.from), selection)
}

func (r *reader) Size() (size int64) {
	for _, column := range r.columns {
		size += column.Size()
	}
	return size + sizeOf(r.window)
}
