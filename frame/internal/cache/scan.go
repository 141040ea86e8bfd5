package cache

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame/internal/cache/compressed"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/shuffle"
)

type scan struct {
	*store
	request io.Request
	claimed int // chunks
	// backwards starts with the last chunk, which has better rows for the request's ranking.
	backwards bool
	readers   []*reader
}

func (s *store) newScan(request io.Request) *scan {
	started := &scan{store: s, request: request}
	if ranking := request.Ranking; ranking != nil && len(s.chunks) > 1 {
		position := request.Positions[ranking.Column]
		started.backwards = ranking.Prefers(s.chunks[len(s.chunks)-1].runs[position].zone, s.chunks[0].runs[position].zone)
	}
	return started
}

func (s *scan) Morsels() int { return max(1, len(s.chunks)) }

func (s *scan) NewReader() io.Reader {
	return &reader{scan: s, opened: make([]opened, len(s.request.Positions))}
}

func (s *scan) Close() error {
	for _, r := range s.readers {
		r.unpin()
	}
	return nil
}

// A reader keeps the runs that it has touched in memory until its next chunk.
type reader struct {
	*scan
	enlisted bool
	chunk    int
	from, to int
	opened   []opened
}

type opened struct {
	source *shuffle.Reader
	bytes  []byte
}

func (r *reader) Claim() (bool, error) {
	if r.unpin(); !r.enlisted {
		r.enlisted, r.readers = true, append(r.readers, r)
	}
	predicates := r.request.Predicates()
	for r.claimed < len(r.chunks) {
		r.chunk, r.to = r.claimed, 0
		r.claimed++
		if r.backwards {
			r.chunk = len(r.chunks) - r.claimed
		}
		runs := r.chunks[r.chunk].runs
		if !slices.ContainsFunc(predicates, func(p io.Predicate) bool { return !p.MayMatch(runs[r.request.Positions[p.Column]].zone) }) {
			return true, nil
		}
	}
	return false, nil
}

func (r *reader) unpin() {
	for _, o := range r.opened {
		if o.source != nil {
			o.source.Close()
		}
	}
	clear(r.opened)
}

func (r *reader) Next(a *columnar.Arena) (int, error) {
	c, bytes := r.chunks[r.chunk], int64(1)
	for _, position := range r.request.Positions {
		bytes += c.runs[position].outside
	}
	fitting := max(1, a.Budget().BatchBytes*int64(c.rows)/bytes)
	r.from, r.to = r.to, min(r.to+int(min(fitting, int64(r.request.BatchRows))), c.rows)
	return r.to - r.from, nil
}

func (r *reader) Column(a *columnar.Arena, i int, selection []int32) (*columnar.Vector, error) {
	column, bytes, err := r.open(i)
	if err != nil {
		return nil, err
	}
	v := column.Decode(a, bytes, compressed.Rows{From: r.from, To: r.to, Selection: selection})
	return io.Prune(a, v, r.request.Schema[i].Type), nil
}

// SelectRange implements io.RangeSelector.
func (r *reader) SelectRange(a *columnar.Arena, test io.Range) (rows []int32, ok bool, err error) {
	column, bytes, err := r.open(test.Column)
	if err != nil {
		return nil, false, err
	}
	rows, ok = column.Select(a, bytes, r.from, r.to, test)
	return rows, ok, nil
}

// open returns the current run of the request's column i.
func (r *reader) open(i int) (*compressed.Column, []byte, error) {
	position, o := r.request.Positions[i], &r.opened[i]
	if o.source == nil {
		o.source = r.runs.Partition(r.partition(r.chunk, position)).Open()
		stored, err := o.source.Next()
		if err != nil {
			return nil, nil, err
		}
		o.bytes = columnar.AsBytes(stored.Columns[0].Text(0))
	}
	return r.chunks[r.chunk].runs[position].Column, o.bytes, nil
}

// Size is 0 because the shuffle counts the runs.
func (r *reader) Size() int64 { return 0 }
