package frame

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/frame/internal/udf"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// Apply returns the column that a Go function computes from other columns. The function is as for Session.RegisterFunc,
// but needs no name:
//
//	df.WithColumn("slug", frame.Apply(func(title string) string { return strings.ToLower(title) }, "title"))
func Apply(fn any, args ...expr.ColumnOrName) expr.Column {
	origin := sqlerr.Caller(1)
	declared, err := udf.Scalar("go_func", fn)
	values := expr.ToList(args, func(arg any) expr.Expr { return expr.Unaliased(expr.ToColumn(arg, origin)) })
	return expr.Wrap(&expr.Deferred{Text: "go_func(%s)", Args: values, Build: func(_ expr.Parser, args []expr.Expr) (expr.Expr, error) {
		return &function.Anonymous{Func: declared, Args: args, Origin: origin}, sqlerr.At(origin, err)
	}})
}

// MapBatches returns the rows that a Go function makes of this frame's, a few thousand at a time. The function is a
// func([]In) []Out that may also return an error, where In is a struct as for Collect and Out one as for FromStructs. It runs on
// several goroutines at once.
func (df *DataFrame) MapBatches(fn any) *DataFrame {
	s := df.step()
	declared, err := udf.Batch("MapBatches", fn)
	s.check(err)
	return s.frame(s.inlineResults(df.plan, declared, s.wholeRow()))
}

// MapGroups is DataFrame.MapBatches with one call for each group, which gets all its rows, in no promised order. One group
// must fit in memory.
func (g *GroupedData) MapGroups(fn any) *DataFrame {
	s := g.input.step()
	s.requirePlain(g, "MapGroups")
	declared, err := udf.Group("MapGroups", fn)
	s.check(err)
	s.hasSelectors = g.hasSelectors
	return s.expanding("MapGroups", g.input.plan, g.keys, func(input logical.Plan, keys []expr.Expr) logical.Plan {
		rows := &expr.Alias{Input: s.call("collect_list", s.wholeRow()), Name: scratchName()}
		grouped := &logical.Group{Keys: unaliased(keys), Items: []expr.Expr{rows}, Input: input}
		return s.inlineResults(grouped, declared, s.exactly(rows.Name))
	})
}

func (s *step) wholeRow() expr.Expr { return s.call("struct", &expr.Star{Origin: s.origin}) }

// inlineResults gives a row for each struct in the arrays that a function returns.
func (s *step) inlineResults(input logical.Plan, fn *function.Func, arg expr.Expr) logical.Plan {
	results := &expr.Alias{Input: &function.Anonymous{Func: fn, Args: []expr.Expr{arg}, Origin: s.origin}, Name: scratchName()}
	called := &logical.Project{Items: []expr.Expr{results}, Input: input}
	return &logical.Project{Items: []expr.Expr{s.call("inline", s.exactly(results.Name))}, Input: called}
}

// Transform passes the frame through steps of the program's own, so that they read as part of the chain:
//
//	report := orders.Transform(withoutTests, withRevenue).GroupBy("country").Count()
func (df *DataFrame) Transform(steps ...func(*DataFrame) *DataFrame) *DataFrame {
	s := df.step()
	for _, transform := range steps {
		var next *DataFrame
		if transform != nil {
			next = transform(df)
		}
		if next == nil {
			s.refuse("A step of Transform is nil, or returned nil.")
			return s.frame(df.plan)
		}
		df = next
	}
	return df
}
