package parquet

import (
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/bloom"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
	"github.com/glintdf/glint/io/internal/parquet/internal/schema"
)

// mostProbes is the most values that are looked up in a Bloom filter, at one read each.
const mostProbes = 16

// leafPredicates returns the predicates on columns that have statistics, as a value made of several leaves does not.
func (s *scan) leafPredicates() []io.Predicate {
	return slices.DeleteFunc(slices.Clone(s.request.Predicates()), func(p io.Predicate) bool { return s.node(p.Column).Leaf == nil })
}

// prune returns the rows of a morsel that the predicates do not rule out: by the
// footer's statistics, which cost no read, then by Bloom filters and page indexes.
func (s *scan) prune(a *columnar.Arena, m morsel) ([]span, error) {
	defer a.Release(a.Mark())
	predicates := s.leafPredicates()
	target := func(p io.Predicate) (*schema.Node, *meta.Chunk) {
		node := s.node(p.Column)
		return node, &m.group.Chunks[node.Leaf.Index]
	}
	for _, p := range predicates {
		if node, chunk := target(p); !p.MayMatch(node.Zone(a, &chunk.Statistics, m.group.Rows)) {
			return nil, nil
		}
	}
	spans := s.wantedSpans(m)
	for _, p := range predicates {
		node, chunk := target(p)
		possible, err := s.passesBloom(p, node.Leaf, chunk)
		// A remote chunk is fetched whole, so its page index would only cost round trips.
		if possible && s.prefetcher == nil && chunk.ColumnIndex.Size > 0 && chunk.OffsetIndex.Size > 0 {
			var pages []span
			pages, err = s.matchingPages(a, p, node, chunk, m.group.Rows)
			spans = intersect(spans, pages)
		}
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", node.Name, err)
		}
		if !possible || len(spans) == 0 {
			return nil, nil
		}
	}
	return spans, nil
}

// wantedSpans returns all of a morsel, or those of its rows that the request lists.
func (s *scan) wantedSpans(m morsel) (spans []span) {
	if s.request.Rows == nil {
		return []span{m.span}
	}
	for _, row := range s.request.Rows {
		if row -= m.firstRow; m.from <= row && row < m.to {
			spans = append(spans, span{row, row + 1})
		}
	}
	return spans
}

func asksBloom(p io.Predicate, chunk *meta.Chunk) bool {
	return p.Op == io.In && p.Values.Len <= mostProbes && chunk.Bloom.Offset > 0
}

func (s *scan) passesBloom(p io.Predicate, leaf *schema.Leaf, chunk *meta.Chunk) (bool, error) {
	if !asksBloom(p, chunk) {
		return true, nil
	}
	var hashes []uint64
	for i := range p.Values.Len {
		plain, ok := leaf.Plain(p.Values, i)
		if !ok {
			return true, nil
		}
		hashes = append(hashes, bloom.XXH64{}.Sum64(plain))
	}
	filter, err := meta.OpenBloom(s.file, s.file.Size, chunk.Bloom.Offset)
	if filter == nil {
		return err == nil, err
	}
	for _, hash := range hashes {
		if found, err := bloom.CheckSplitBlock(filter, filter.Size(), hash); found || err != nil {
			return err == nil, err
		}
	}
	return false, nil
}

func (s *scan) matchingPages(a *columnar.Arena, p io.Predicate, node *schema.Node, chunk *meta.Chunk, rows int64) ([]span, error) {
	pages, err := meta.ReadPageIndex(s.file, s.file.Size, chunk, rows)
	if pages == nil {
		return []span{{0, rows}}, err
	}
	var spans []span
	for _, page := range pages {
		mark := a.Mark()
		matches := p.MayMatch(node.Zone(a, &page.Statistics, page.Rows))
		a.Release(mark)
		if last := len(spans) - 1; matches && last >= 0 && spans[last].to == page.FirstRow {
			spans[last].to += page.Rows
		} else if matches {
			spans = append(spans, span{page.FirstRow, page.FirstRow + page.Rows})
		}
	}
	return spans, nil
}

// intersect takes two ascending lists of spans.
func intersect(x, y []span) (both []span) {
	for len(x) > 0 && len(y) > 0 {
		if common := (span{max(x[0].from, y[0].from), min(x[0].to, y[0].to)}); common.from < common.to {
			both = append(both, common)
		}
		if x[0].to < y[0].to {
			x = x[1:]
		} else {
			y = y[1:]
		}
	}
	return both
}

// isBetterBackwards reports whether a ranked request can rule out more by starting with the last row group.
func (s *scan) isBetterBackwards() bool {
	ranking := s.request.Ranking
	if ranking == nil || len(s.groups) < 2 || s.node(ranking.Column).Leaf == nil {
		return false
	}
	node := s.node(ranking.Column)
	zoneOf := func(group *meta.RowGroup) io.Zone {
		return node.Zone(nil, &group.Chunks[node.Leaf.Index].Statistics, group.Rows)
	}
	return ranking.Prefers(zoneOf(&s.groups[len(s.groups)-1]), zoneOf(&s.groups[0]))
}
