package aggregate

import (
	"math"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
)

// The cells of the summary of two columns, after rowCount: the means, and the sums
// of the products of the deviations.
const (
	meanY = iota + 1
	meanX
	sumYY
	sumXX
	sumXY
)

var joint = &summary{
	width: 6,
	update: func(cells []float64, groups []int32, ys, xs []float64) {
		ys, xs = ys[:len(groups)], xs[:len(groups)]
		if len(cells) == 6 && len(groups) >= manyValues {
			batch := jointOf(ys, xs)
			mergeUnlessEmpty(cells, batch[:], mergeJoints)
			return
		}
		for i, g := range groups {
			s, y, x := (*[6]float64)(cells[6*int(g):]), ys[i], xs[i]
			n, dy, dx := s[rowCount]+1, y-s[meanY], x-s[meanX]
			my, mx := s[meanY]+dy/n, s[meanX]+dx/n
			s[rowCount], s[meanY], s[meanX] = n, my, mx
			s[sumYY] += dy * (y - my)
			s[sumXX] += dx * (x - mx)
			s[sumXY] += dy * (x - mx)
		}
	},
	merge: mergeJoints,
}

func mergeJoints(s, other []float64) {
	p, q := s[rowCount], other[rowCount]
	dy, dx := other[meanY]-s[meanY], other[meanX]-s[meanX]
	stepY, stepX := dy/(p+q), dx/(p+q)
	s[rowCount], s[meanY], s[meanX] = p+q, s[meanY]+stepY*q, s[meanX]+stepX*q
	s[sumYY] += other[sumYY] + dy*stepY*p*q
	s[sumXX] += other[sumXX] + dx*stepX*p*q
	s[sumXY] += other[sumXY] + dy*stepX*p*q
}

func jointOf(ys, xs []float64) [6]float64 {
	middleY, middleX := meanOf(ys), meanOf(xs)
	return [6]float64{
		rowCount: float64(len(ys)), meanY: middleY, meanX: middleX,
		sumYY: sumOfProducts(ys, middleY, ys, middleY),
		sumXX: sumOfProducts(xs, middleX, xs, middleX),
		sumXY: sumOfProducts(ys, middleY, xs, middleX),
	}
}

var (
	twoDoubles = []function.Param{function.Double("y"), function.Double("x")}
	twoNumbers = []function.Param{function.Numeric("y"), function.Numeric("x")}
)

// onPoints is the example of a function of the points (1, 3), (2, 5) and (3, 7).
func onPoints(name, want string) function.Example {
	return function.Example{SQL: name + "(y, x) FROM VALUES (1, 3), (2, 5), (3, 7), (4, NULL) AS t(x, y)", Want: want}
}

func jointStatistic(name, doc, want string, finish statistic) *function.Func {
	return &function.Func{Name: name, Params: twoDoubles, Doc: doc, Example: onPoints(name, want), Bind: bindStatistic(joint, finish)}
}

func correlation(s []float64) float64 { return s[sumXY] / math.Sqrt(s[sumYY]*s[sumXX]) }

var corr = jointStatistic("corr", "Pearson's coefficient of correlation, over the rows where neither column is null.", "1.0",
	func(s []float64) (float64, outcome) {
		if s[rowCount] > 1 && s[sumYY]*s[sumXX] == 0 {
			return 0, dividesByZero
		}
		return nullIf(s[rowCount] == 1, correlation(s))
	})

var covarSamp = jointStatistic("covar_samp", "The covariance of a sample, or null for fewer than two pairs.", "2.0",
	func(s []float64) (float64, outcome) { return nullIf(s[rowCount] == 1, s[sumXY]/(s[rowCount]-1)) })

var covarPop = jointStatistic("covar_pop", "The covariance of a whole population.", "1.3333333333333333",
	func(s []float64) (float64, outcome) { return s[sumXY] / s[rowCount], defined })

var regrSlope = jointStatistic("regr_slope", "The slope of the least-squares line of y on x, or null if x is constant.", "2.0",
	func(s []float64) (float64, outcome) { return nullIf(s[sumXX] == 0, s[sumXY]/s[sumXX]) })

var regrIntercept = jointStatistic("regr_intercept", "The value at x = 0 of the least-squares line, or null if x is constant.", "1.0",
	func(s []float64) (float64, outcome) {
		return nullIf(s[sumXX] == 0, s[meanY]-s[sumXY]/s[sumXX]*s[meanX])
	})

var regrR2 = jointStatistic("regr_r2", "The share of y's variance that the least-squares line explains, or null if x is constant.", "1.0",
	func(s []float64) (float64, outcome) {
		if s[sumYY] == 0 {
			return nullIf(s[sumXX] == 0, 1)
		}
		return nullIf(s[sumXX] == 0, correlation(s)*correlation(s))
	})

var regrSxx = jointStatistic("regr_sxx", "The sum of the squares of x's deviations, over the rows where neither is null.", "2.0",
	func(s []float64) (float64, outcome) { return s[sumXX], defined })

var regrSyy = jointStatistic("regr_syy", "The sum of the squares of y's deviations, over the rows where neither is null.", "8.0",
	func(s []float64) (float64, outcome) { return s[sumYY], defined })

var regrSxy = jointStatistic("regr_sxy", "The sum of the products of x's and y's deviations.", "4.0",
	func(s []float64) (float64, outcome) { return s[sumXY], defined })

var regrCount = &function.Func{
	Name:    "regr_count",
	Params:  twoNumbers,
	Doc:     "The number of rows where neither column is null.",
	Example: onPoints("regr_count", "3"),
	Bind:    func(s *function.Site) expr.Expr { return s.Call("count", s.Args...) },
}

var regrAvgX = &function.Func{
	Name:    "regr_avgx",
	Params:  twoNumbers,
	Doc:     "The mean of x over the rows where neither column is null.",
	Example: onPoints("regr_avgx", "2.0"),
	Bind:    func(s *function.Site) expr.Expr { return s.Call("avg", unlessNull(s, s.Args[0], s.Args[1])) },
}

var regrAvgY = &function.Func{
	Name:    "regr_avgy",
	Params:  twoNumbers,
	Doc:     "The mean of y over the rows where neither column is null.",
	Example: onPoints("regr_avgy", "5.0"),
	Bind:    func(s *function.Site) expr.Expr { return s.Call("avg", unlessNull(s, s.Args[1], s.Args[0])) },
}

// unlessNull returns value, made null where guard is, so that an aggregate drops those rows.
func unlessNull(s *function.Site, guard, value expr.Expr) expr.Expr {
	return s.Call("when", s.Call("isnotnull", guard), value)
}
