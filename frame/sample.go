package frame

import (
	"math"
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// Sample keeps each row with the given probability. The same seed picks the same rows of the same input.
func (df *DataFrame) Sample(fraction float64, seed int64) *DataFrame {
	s := df.step()
	return s.frame(&logical.Sample{Fraction: fraction, Seed: &seed, Input: df.plan, Origin: s.origin})
}

// SampleBy is Sample with a probability for each value of a column, given as a map from values to float64s. Rows with
// other values are dropped.
//
//	df.SampleBy("label", map[string]float64{"fraud": 1, "fine": 0.01}, 7)
func (df *DataFrame) SampleBy(column expr.ColumnOrName, fractions any, seed int64) *DataFrame {
	s := df.step()
	stratum := expr.Unaliased(s.column(column))
	var branches []expr.Expr
	for _, entry := range s.entries("SampleBy", fractions) {
		if fraction, ok := entry.value.(float64); !ok || !(fraction >= 0 && fraction <= 1) {
			s.refuse("A fraction is a float64 from 0 to 1, not %#v.", entry.value)
		}
		branches = append(branches, s.call("<=>", stratum, s.value(entry.key)), s.value(entry.value))
	}
	return s.drawn(df, seed, func(draw expr.Expr) expr.Expr { return s.call("<", draw, s.choice(branches, s.value(0.0))) })
}

// RandomSplit deals the rows at random into frames whose sizes are in about the proportion of the weights. Each row is in
// exactly one of them, and the same seed deals the same input alike.
//
//	parts := df.RandomSplit([]float64{0.8, 0.2}, 7)
//	train, test := parts[0], parts[1]
func (df *DataFrame) RandomSplit(weights []float64, seed int64) []*DataFrame {
	s := df.step()
	bounds := []float64{0}
	for _, weight := range weights {
		bounds = append(bounds, bounds[len(bounds)-1]+weight)
	}
	total := bounds[len(weights)]
	if !slices.IsSorted(bounds) || !(total > 0) || math.IsInf(total, 0) {
		s.refuse("The weights cannot be negative, and one must be positive, but they are %v.", weights)
	}
	parts := make([]*DataFrame, len(weights))
	for i := range parts {
		from, to := s.value(bounds[i]/total), s.value(bounds[i+1]/total)
		parts[i] = s.drawn(df, seed, func(draw expr.Expr) expr.Expr {
			return s.call("and", s.call(">=", draw, from), s.call("<", draw, to))
		})
	}
	return parts
}

// drawn draws one number from 0 up to 1 for each row, and keeps the rows that pass a test of it.
func (s *step) drawn(df *DataFrame, seed int64, test func(draw expr.Expr) expr.Expr) *DataFrame {
	name := scratchName()
	input := withColumn(df.plan, name, s.call("rand", s.value(seed)))
	return s.frame(s.without(&logical.Filter{Condition: test(s.exactly(name)), Input: input}, name))
}
