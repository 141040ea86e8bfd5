package simplify

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// A span is the term low <= x AND x <= high, of a column and two constants.
type span struct{ low, high *expr.Call }

func asSpan(term expr.Expr) (span, bool) {
	both, ok := term.(*expr.Junction)
	if !ok || len(both.Terms) != 2 {
		return span{}, false
	}
	low, _ := rewrite.AsConstantTest(both.Terms[0])
	high, _ := rewrite.AsConstantTest(both.Terms[1])
	return span{low, high}, low != nil && high != nil && low.Name == ">=" && high.Name == "<=" &&
		rewrite.IsColumn(low.Args[0]) && expr.Equal(low.Args[0], high.Args[0])
}

func constantOf(test *expr.Call) *columnar.Vector { return test.Args[1].(*expr.Literal).Value }

func compareBounds(a, b *expr.Call) int { return columnar.Compare(constantOf(a), 0, constantOf(b), 0) }

// reaches reports whether no value lies between a span's end and the next one's start.
func (s span) reaches(next span) bool {
	end, start := constantOf(s.high), constantOf(next.low)
	return compareBounds(s.high, next.low) >= 0 || end.Type.Storage().IsInteger() && end.Int64(0)+1 == start.Int64(0)
}

// mergeRanges joins the ranges of an OR that overlap or touch.
//
//	x BETWEEN 1 AND 5 OR x BETWEEN 6 AND 9  =>  x BETWEEN 1 AND 9
func mergeRanges(j *expr.Junction) expr.Expr {
	if !j.Or {
		return j
	}
	var spans []span
	var others []expr.Expr
	for _, term := range j.Terms {
		if s, ok := asSpan(term); ok && (spans == nil || expr.Equal(s.low.Args[0], spans[0].low.Args[0])) {
			spans = append(spans, s)
		} else {
			others = append(others, term)
		}
	}
	if len(spans) < 2 {
		return j
	}
	slices.SortFunc(spans, func(a, b span) int { return compareBounds(a.low, b.low) })
	merged := spans[:1]
	for _, next := range spans[1:] {
		if last := &merged[len(merged)-1]; !last.reaches(next) {
			merged = append(merged, next)
		} else if compareBounds(next.high, last.high) > 0 {
			last.high = next.high
		}
	}
	if len(merged) == len(spans) {
		return j
	}
	var terms []expr.Expr
	for _, s := range merged {
		terms = append(terms, expr.Conjunction(s.low, s.high))
	}
	return junction(true, append(terms, others...))
}
