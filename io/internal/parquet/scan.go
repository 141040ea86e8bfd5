package parquet

import (
	"context"
	"slices"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/parquet/internal/decode"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
	"github.com/glintdf/glint/io/internal/parquet/internal/schema"
)

const (
	// Row groups are cut into morsels of at most mostMorselRows, and toward the end of a
	// scan down to leastMorselRows, so that workers finish together. A cut costs each
	// worker the dictionaries, once, and a page of each column.
	mostMorselRows  = 1 << 20
	leastMorselRows = 32 << 10
)

// A span is the rows from to to-1 of a row group.
type span struct{ from, to int64 }

type morsel struct {
	group *meta.RowGroup
	// firstRow is the index in the file of the group's first row.
	firstRow int64
	span
	cut *cut // nil if the span is the whole group
}

// A cut is a row group that is read as several morsels.
type cut struct {
	pages      *decode.SharedPages
	unfinished int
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
	groups, rows := p.groups, int64(0)
	for i := range groups {
		if request.Limit > 0 && rows >= request.Limit && len(request.Predicates()) == 0 {
			groups = groups[:i]
			break
		}
		rows += groups[i].Rows
	}
	firstRow := int64(0)
	for i := range groups {
		s.addMorsels(&groups[i], firstRow, rows)
		rows -= groups[i].Rows
		firstRow += groups[i].Rows
	}
	if firstRow > leastMorselRows && s.isBetterBackwards() {
		slices.Reverse(s.morsels)
	}
	return s, nil
}

// addMorsels cuts a row group, from whose first row on the scan has rowsLeft.
func (s *scan) addMorsels(group *meta.RowGroup, firstRow, rowsLeft int64) {
	var shared *cut
	for from := int64(0); from < group.Rows; {
		size := s.morselRows(group.Rows, group.Rows-from, rowsLeft-from)
		m := morsel{group: group, firstRow: firstRow, span: span{from, from + size}}
		from += size
		if len(s.wantedSpans(m)) == 0 {
			continue
		}
		if size < group.Rows {
			if shared == nil {
				shared = &cut{pages: decode.NewSharedPages(s.file, s.wantedChunks(group))}
			}
			shared.unfinished++
			m.cut = shared
		}
		s.morsels = append(s.morsels, m)
	}
}

// node returns the file's column for column i of the request.
func (s *scan) node(i int) *schema.Node { return s.root.Children[s.request.Positions[i]] }

func (s *scan) newColumn(i int) *decode.Column {
	return decode.NewColumn(s.node(i), s.node(i).Stored(s.request.Schema[i].Type))
}

// wantedChunks returns a row group's chunks of the requested columns.
func (s *scan) wantedChunks(group *meta.RowGroup) (chunks []*meta.Chunk) {
	for i := range s.request.Positions {
		for _, leaf := range s.newColumn(i).Leaves() {
			chunks = append(chunks, &group.Chunks[leaf.Leaf.Index])
		}
	}
	return chunks
}

// morselRows returns the size of the next morsel, given the rows left in its group and in the scan.
func (s *scan) morselRows(group, inGroup, inScan int64) int64 {
	threads := int64(s.request.Threads)
	if s.prefetcher != nil || threads <= 1 {
		return inGroup // each piece of a remote group would fetch the pages before it
	}
	size := max(leastMorselRows, group/(16*threads), min(mostMorselRows, inScan/threads))
	if columnar.Struct(s.request.Schema...).Contains(func(t *columnar.Type) bool { return t.Elem != nil }) {
		size = max(size, group/threads, inScan/threads) // to reach a row, a list's earlier pages must be decoded
	}
	if inGroup < size+max(size/4, leastMorselRows) {
		return inGroup
	}
	return size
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
		r.Release()
	}
	for _, m := range s.morsels {
		if m.cut != nil {
			m.cut.pages.Release()
		}
	}
	s.readers = nil
	return nil
}

type reader struct {
	*scan
	current groupReader
	morsel  morsel
	window  files.Window // of a remote morsel
	started bool
	// spans are the morsel's rows that are neither read nor ruled out.
	spans []span
	batch span
}

func (r *reader) Claim() (bool, error) {
	if last := r.morsel.cut; last != nil {
		r.morsel.cut = nil
		last.unfinished--
		if last.unfinished == 0 {
			last.pages.Release()
		}
	}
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
	batch, err := r.current.nextBatch(a, *rest, r.request.BatchRows)
	if err != nil {
		return 0, err
	}
	r.batch, rest.from = batch, batch.to
	if rest.from == rest.to {
		r.spans = r.spans[1:]
	}
	return int(r.batch.to - r.batch.from), nil
}

func (r *reader) start(a *columnar.Arena) (err error) {
	r.started = true
	if r.spans, err = r.prune(a, r.morsel); len(r.spans) == 0 {
		return err
	}
	if r.current.columns == nil {
		for i := range r.request.Positions {
			r.current.columns = append(r.current.columns, r.newColumn(i))
		}
	}
	var shared *decode.SharedPages
	if r.morsel.cut != nil {
		shared = r.morsel.cut.pages
	}
	if r.current.group != r.morsel.group || r.morsel.from < r.batch.to { // columns are only read forwards
		r.current.open(a, r.content(), r.morsel.group, shared)
	}
	return nil
}

func (r *reader) Column(a *columnar.Arena, i int, selection []int32) (*columnar.Vector, error) {
	v, err := r.current.read(a, i, r.batch, selection)
	if err != nil {
		return nil, err
	}
	return r.node(i).Assemble(a, v, r.request.Schema[i].Type)
}

func (r *reader) Position() io.Position { return io.Position{Row: r.morsel.firstRow + r.batch.from} }

// Release implements io.Releaser.
func (r *reader) Release() {
	for _, column := range r.current.columns {
		column.Close()
	}
	r.current = groupReader{}
}

func (r *reader) Size() int64 { return r.current.size() }
