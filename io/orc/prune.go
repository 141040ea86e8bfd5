package orc

import (
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/orc/internal/decode"
	"github.com/glintdf/glint/io/orc/internal/meta"
)

// prune returns the rows of a morsel that the statistics of the file, the stripe and its row groups do not rule out.
func (s *scan) prune(m morsel) ([]span, error) {
	predicates := s.request.Predicates()
	if len(predicates) == 0 {
		return []span{m.span}, nil
	}
	if !s.mayMatch(predicates, s.footer.Statistics) {
		return nil, nil
	}
	stripes, err := s.stripeStatistics()
	if err != nil || stripes != nil && !s.mayMatch(predicates, stripes[m.stripe.index]) {
		return nil, err
	}
	stripe, err := m.stripe.open()
	if err != nil {
		return nil, err
	}
	return s.pruneGroups(predicates, stripe, m.span)
}

func (s *scan) nodeOf(p io.Predicate) *decode.Node {
	return s.root.Children[s.request.Positions[p.Column]]
}

func (s *scan) mayMatch(predicates []io.Predicate, statistics []meta.Statistics) bool {
	for _, p := range predicates {
		node := s.nodeOf(p)
		if !p.MayMatch(node.Zone(statisticsOf(node, statistics), s.footer, nil)) {
			return false
		}
	}
	return true
}

func (s *scan) pruneGroups(predicates []io.Predicate, stripe *decode.Stripe, rows span) (spans []span, _ error) {
	size := s.footer.RowGroupSize
	if size == 0 || stripe.IndexSize == 0 {
		return []span{rows}, nil
	}
	indexes := make([][]meta.IndexEntry, len(predicates))
	hasIndex := false
	for i, p := range predicates {
		var err error
		if indexes[i], err = stripe.Index(s.file, s.nodeOf(p).ID); err != nil {
			return nil, err
		}
		hasIndex = hasIndex || indexes[i] != nil
	}
	if !hasIndex {
		return []span{rows}, nil
	}
	mayMatch := func(group int64) bool {
		for i, p := range predicates {
			if indexes[i] != nil && !p.MayMatch(s.nodeOf(p).Zone(indexes[i][group].Statistics(), s.footer, stripe)) {
				return false
			}
		}
		return true
	}
	for from := rows.from; from < rows.to; from += size {
		to := min(from+size, rows.to)
		switch last := len(spans) - 1; {
		case !mayMatch(from / size):
		case last >= 0 && spans[last].to == from:
			spans[last].to = to
		default:
			spans = append(spans, span{from, to})
		}
	}
	return spans, nil
}
