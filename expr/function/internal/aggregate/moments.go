package aggregate

import (
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

// A summary is a few doubles for each group, the first of which counts its rows.
// They hold deviations from a running mean, so large values lose no precision.
type summary struct {
	width  int
	update func(cells []float64, groups []int32, x, y []float64)
	// merge is given two summaries that are not empty.
	merge func(into, from []float64)
}

// A statistic computes a result from the summary of at least one row.
type statistic func(cells []float64) (value float64, outcome outcome)

type outcome uint8

const (
	defined outcome = iota
	undefined
	dividesByZero
)

// nullIf returns a statistic's value unless it is undefined.
func nullIf(isUndefined bool, value float64) (float64, outcome) {
	return value, outcome(columnar.Bit(isUndefined))
}

func bindStatistic(kind *summary, finish statistic) func(*function.Site) expr.Expr {
	return func(s *function.Site) expr.Expr {
		return s.Aggregate(columnar.Double, &kernel.Aggregate{
			State: slices.Repeat([]*columnar.Type{columnar.Double}, kind.width),
			New:   func() kernel.Accumulator { return &summarizer{summary: kind, finish: finish, name: s.Func.Name} },
		}, "", s.Args...)
	}
}

type summarizer struct {
	*summary
	name   string
	finish statistic
	cells  []float64
}

func (s *summarizer) Resize(n int)          { s.cells = kernel.Resized(s.cells, n*s.width) }
func (s *summarizer) Size() int64           { return 8 * int64(cap(s.cells)) }
func (s *summarizer) group(g int) []float64 { return s.cells[g*s.width:][:s.width] }

func (s *summarizer) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	var columns [2][]float64
	for i, arg := range args {
		columns[i] = columnar.Values[float64](arg.Flatten(a))
	}
	s.update(s.cells, groups, columns[0], columns[1])
	return nil
}

func (s *summarizer) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	rows := columnar.Alloc[float64](a, len(groups)*s.width)
	for c, column := range state {
		for i, cell := range columnar.Values[float64](column.Flatten(a)) {
			rows[i*s.width+c] = cell
		}
	}
	for i, g := range groups {
		mergeUnlessEmpty(s.group(int(g)), rows[i*s.width:][:s.width], s.merge)
	}
	return nil
}

func mergeUnlessEmpty(into, from []float64, merge func(into, from []float64)) {
	if into[0] == 0 {
		copy(into, from)
	} else if from[0] > 0 {
		merge(into, from)
	}
}

func (s *summarizer) Cumulate(continues []bool) {
	running := make([]float64, s.width)
	for g, continued := range continues {
		own := s.group(g)
		if !continued || running[0] == 0 {
			copy(running, own)
			continue
		}
		if own[0] > 0 {
			s.merge(running, own)
		}
		for c := range own {
			own[c] = running[c]
		}
	}
}

func (s *summarizer) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	state := a.Vectors(s.width)
	for c := range state {
		column := columnar.Alloc[float64](a, to-from)
		for i := range column {
			column[i] = s.cells[(from+i)*s.width+c]
		}
		state[c] = columnar.Of(a, columnar.Double, column)
	}
	return state
}

func (s *summarizer) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	values := columnar.Zeros[float64](a, to-from)
	out := columnar.Of(a, columnar.Double, values)
	for i := range values {
		result := undefined
		if cells := s.group(from + i); cells[0] > 0 {
			values[i], result = s.finish(cells)
		}
		switch result {
		case undefined:
			out.SetNull(a, i)
		case dividesByZero:
			return nil, sqlerr.New(sqlerr.DivideByZero, "%s is undefined for a group in which a column is constant.", s.name)
		case defined:
		}
	}
	return out, nil
}

// The cells of the summaries of one column: m2 is the sum of the squares of the
// deviations, and so on.
const (
	rowCount = iota
	mean
	m2
	m3
	m4
)

var spread = &summary{
	width: 3,
	update: func(cells []float64, groups []int32, x, _ []float64) {
		if len(cells) == 3 && len(groups) >= manyValues {
			batch := spreadOf(x[:len(groups)])
			mergeUnlessEmpty(cells, batch[:], mergeSpreads)
			return
		}
		for i, value := range x[:len(groups)] {
			s := (*[3]float64)(cells[3*int(groups[i]):])
			n, delta := s[rowCount]+1, value-s[mean]
			step := delta / n
			s[rowCount], s[mean], s[m2] = n, s[mean]+step, s[m2]+delta*(delta-step)
		}
	},
	merge: mergeSpreads,
}

func mergeSpreads(s, other []float64) {
	n, delta := s[rowCount]+other[rowCount], other[mean]-s[mean]
	step := delta / n
	s[rowCount], s[mean], s[m2] = n, s[mean]+step*other[rowCount], s[m2]+other[m2]+delta*step*s[rowCount]*other[rowCount]
}

// manyValues is from where one group's values are summed up in two passes, without a
// division that each waits for. Fewer get Spark's result to the last digit.
const manyValues = 1024

func spreadOf(x []float64) [3]float64 {
	middle := meanOf(x)
	return [3]float64{float64(len(x)), middle, sumOfProducts(x, middle, x, middle)}
}

// meanOf adds up distances from the first value, so that equal values have no spread at all. It and sumOfProducts
// keep four totals, or each addition would wait for the one before.
func meanOf(x []float64) float64 {
	first, n := x[0], float64(len(x))
	var s0, s1, s2, s3 float64
	for ; len(x) >= 4; x = x[4:] {
		s0 += x[0] - first
		s1 += x[1] - first
		s2 += x[2] - first
		s3 += x[3] - first
	}
	for _, value := range x {
		s0 += value - first
	}
	return first + (s0+s1+s2+s3)/n
}

// sumOfProducts multiplies the distances of two lists' values from their means.
func sumOfProducts(x []float64, meanX float64, y []float64, meanY float64) float64 {
	var s0, s1, s2, s3 float64
	for ; len(x) >= 4 && len(y) >= 4; x, y = x[4:], y[4:] {
		s0 += (x[0] - meanX) * (y[0] - meanY)
		s1 += (x[1] - meanX) * (y[1] - meanY)
		s2 += (x[2] - meanX) * (y[2] - meanY)
		s3 += (x[3] - meanX) * (y[3] - meanY)
	}
	for i, value := range x {
		s0 += (value - meanX) * (y[i] - meanY)
	}
	return s0 + s1 + s2 + s3
}

var shape = &summary{
	width: 5,
	update: func(cells []float64, groups []int32, x, _ []float64) {
		for i, value := range x[:len(groups)] {
			s := (*[5]float64)(cells[5*int(groups[i]):])
			n, delta := s[rowCount]+1, value-s[mean]
			step := delta / n
			delta2, step2 := delta*delta, step*step
			s[rowCount], s[mean], s[m2] = n, s[mean]+step, s[m2]+delta*(delta-step)
			s[m3] = s[m3] - 3*step*s[m2] + delta*(delta2-step2)
			s[m4] = s[m4] - 4*step*s[m3] - 6*step2*s[m2] + delta*(delta*delta2-step*step2)
		}
	},
	merge: func(s, other []float64) {
		p, q, delta := s[rowCount], other[rowCount], other[mean]-s[mean]
		step := delta / (p + q)
		s[m4] += other[m4] + step*step*step*delta*p*q*(p*p-p*q+q*q) + 6*step*step*(p*p*other[m2]+q*q*s[m2]) + 4*step*(p*other[m3]-q*s[m3])
		s[m3] += other[m3] + step*step*delta*p*q*(p-q) + 3*step*(p*other[m2]-q*s[m2])
		mergeSpreads(s, other)
	},
}

var oneDouble = []function.Param{function.Double("col")}

var varSamp = &function.Func{
	Name:    "var_samp",
	Aliases: []string{"variance"},
	Params:  oneDouble,
	Doc:     "The variance of a sample, or null for fewer than two values.",
	Example: function.Example{SQL: "var_samp(x) FROM VALUES 1, 3 AS t(x)", Want: "2.0"},
	Bind:    bindStatistic(spread, func(s []float64) (float64, outcome) { return nullIf(s[rowCount] == 1, s[m2]/(s[rowCount]-1)) }),
}

var varPop = &function.Func{
	Name:    "var_pop",
	Params:  oneDouble,
	Doc:     "The variance of a whole population.",
	Example: function.Example{SQL: "var_pop(x) FROM VALUES 1, 3 AS t(x)", Want: "1.0"},
	Bind:    bindStatistic(spread, func(s []float64) (float64, outcome) { return s[m2] / s[rowCount], defined }),
}

var stddevSamp = &function.Func{
	Name:    "stddev_samp",
	Aliases: []string{"stddev", "std"},
	Params:  oneDouble,
	Doc:     "The standard deviation of a sample, or null for fewer than two values.",
	Example: function.Example{SQL: "stddev_samp(x) FROM VALUES 2, 4, 6 AS t(x)", Want: "2.0"},
	Bind:    func(s *function.Site) expr.Expr { return s.Call("sqrt", s.Call("var_samp", s.Args...)) },
}

var stddevPop = &function.Func{
	Name:    "stddev_pop",
	Params:  oneDouble,
	Doc:     "The standard deviation of a whole population.",
	Example: function.Example{SQL: "stddev_pop(x) FROM VALUES 1, 5 AS t(x)", Want: "2.0"},
	Bind:    func(s *function.Site) expr.Expr { return s.Call("sqrt", s.Call("var_pop", s.Args...)) },
}

var skewness = &function.Func{
	Name:    "skewness",
	Params:  oneDouble,
	Doc:     "The skewness of a population, or null if its values are all the same.",
	Example: function.Example{SQL: "skewness(x) FROM VALUES 1, 2, 3 AS t(x)", Want: "0.0"},
	Bind: bindStatistic(shape, func(s []float64) (float64, outcome) {
		return nullIf(s[m2] == 0, math.Sqrt(s[rowCount])*s[m3]/math.Sqrt(s[m2]*s[m2]*s[m2]))
	}),
}

var kurtosis = &function.Func{
	Name:    "kurtosis",
	Params:  oneDouble,
	Doc:     "The excess kurtosis of a population, or null if its values are all the same.",
	Example: function.Example{SQL: "kurtosis(x) FROM VALUES 1, 2, 3 AS t(x)", Want: "-1.5"},
	Bind: bindStatistic(shape, func(s []float64) (float64, outcome) {
		return nullIf(s[m2] == 0, s[rowCount]*s[m4]/(s[m2]*s[m2])-3)
	}),
}
