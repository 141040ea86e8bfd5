package text_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/builtin"
	"github.com/glintdf/glint/physical/eval"
)

// phrases returns more batches of 10 to 60 characters than a branch predictor can learn.
func phrases() (batches []*columnar.Batch) {
	words := strings.Fields("the quick brown fox jumps over a lazy dog while seven other wizards box with special gloves and handle requests")
	r := rand.New(rand.NewPCG(1, 2))
	for range 32 {
		b := columnar.NewBuilder(columnar.String)
		for range 4096 {
			var text string
			for len(text) < 60 {
				text += words[r.IntN(len(words))] + " "
			}
			b.AppendText(text[:10+r.IntN(50)])
		}
		batches = append(batches, &columnar.Batch{Len: b.Len(), Columns: []*columnar.Vector{b.Finish()}})
	}
	return batches
}

func BenchmarkFunctions(b *testing.B) {
	s, text := expr.NewAttribute("s", columnar.String), expr.StringLiteral
	number := func(n int64) expr.Expr { return expr.IntLiteral(columnar.Int, n) }
	binder, batches := function.Binder{Registry: builtin.Registry(), Evaluate: eval.Constant}, phrases()
	for _, call := range []*expr.Invoke{
		{Name: "length", Args: []expr.Expr{s}},
		{Name: "upper", Args: []expr.Expr{s}},
		{Name: "substr", Args: []expr.Expr{s, number(1), number(3)}},
		{Name: "substr", Args: []expr.Expr{s, number(3), number(20)}},
		{Name: "replace", Args: []expr.Expr{s, text("the")}},
		{Name: "concat", Args: []expr.Expr{s, text("-"), s}},
		{Name: "trim", Args: []expr.Expr{s}},
		{Name: "like", Args: []expr.Expr{s, text("%special%requests%")}},
		{Name: "like", Args: []expr.Expr{s, text("%gloves%")}},
		{Name: "like", Args: []expr.Expr{s, text("quick%")}},
		{Name: "like", Args: []expr.Expr{s, text("%dog")}},
		{Name: "regexp_extract", Args: []expr.Expr{s, text("^[a-z]+ ([a-z]+) ")}},
		{Name: "split", Args: []expr.Expr{s, text(" ")}},
	} {
		b.Run(call.String(), func(b *testing.B) {
			bound, err := binder.Bind(call, nil)
			if err != nil {
				b.Fatal(err)
			}
			program, err := eval.Compile([]expr.Expr{bound}, []*expr.Attribute{s})
			if err != nil {
				b.Fatal(err)
			}
			evaluator, arena, rows := program.NewEvaluator(), columnar.BorrowArena(), 0
			for i := 0; b.Loop(); i++ {
				batch := batches[i%len(batches)]
				if _, err := evaluator.Eval(arena, batch); err != nil {
					b.Fatal(err)
				}
				rows += batch.Len
				arena.Reset()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(rows), "ns/row")
		})
	}
}
