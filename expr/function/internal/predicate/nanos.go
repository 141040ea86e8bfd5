package predicate

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
)

// unifyNanos prepares values for comparison as timestamps of nanoseconds. Those span only the years 1677 to 2262,
// and a comparison with 9999-12-31 must not fail. So if a value may lie outside them, all become wide counts.
func unifyNanos(s *function.Site, values []expr.Expr, common *columnar.Type) []expr.Expr {
	unified, allFit := make([]expr.Expr, len(values)), true
	for i, value := range values {
		unified[i] = s.Cast(value, common)
		fits := value.Type().IsNanoTimestamp() || !value.Type().IsDatetime()
		if expr.IsFoldable(value) {
			fits = folded(s, unified[i]) != nil
		}
		if !fits {
			unified[i], allFit = s.Cast(value, common.InMicros()), false
		}
	}
	if allFit {
		return unified
	}
	for i, value := range unified {
		unified[i] = s.Call("wide_nanoseconds", value)
	}
	return unified
}
