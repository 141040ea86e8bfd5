package builtin

import (
	"math/rand/v2"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/sql"
)

var timedExpressions = []string{
	"i + 1", "l * l", "l div 7", "i % 10", "d * d + 1", "d / 3", "d % 7", "-l", "abs(p)",
	"p * (1 - q)", "p * (1 - q) * (1 + q)", "p / q", "w * p", "w + w", "p * q > 100", "round(p, 1)", "round(d, 2)", "floor(d)",
	"i < 500", "l < l", "d < 0.5", "number = '12345'", "number < moment", "i IN (1, 5, 9)", "l * 1000 IN (1000, 5000000)",
	"number IN ('1', '2', '3')", "greatest(i, 5000)", "if(i < 500000, p, q)", "i & 255",
	"bigint(i)", "int(l)", "double(p)", "cast(p AS DECIMAL(20,4))", "cast(d AS DECIMAL(15,2))", "cast(p AS INT)", "double(w * p)",
	"string(i)", "string(p)", "string(d)", "string(t)", "int(number)", "double(number)", "try_cast(moment AS INT)",
	"try_cast(moment AS DOUBLE)", "cast(number AS DECIMAL(12,2))", "timestamp(moment)", "date(moment)", "date(t)",
	"year(day)", "month(day)", "weekofyear(day)", "hour(t)", "day + 30", "add_months(day, 1)", "t + INTERVAL 1 DAY", "trunc(day, 'MM')",
	"date_trunc('hour', t)", "date_trunc('month', t)", "datediff(day, DATE '2000-01-01')", "months_between(t, day)",
	"date_format(t, 'yyyy-MM-dd HH:mm')", "to_timestamp(moment, 'yyyy-MM-dd HH:mm:ss')", "from_utc_timestamp(t, 'Europe/Oslo')",
	"sqrt(d)", "ln(d)", "pow(d, 1.5)", "sin(d)", "rand()", "uuid()", "hex(l)", "to_char(p, '99,999.99')", "to_number(number, '9999999')",
}

// BenchmarkExpressions times operators and functions on flat columns, in the time zone of New York.
func BenchmarkExpressions(b *testing.B) {
	const rows = 4096
	r, s := rand.New(rand.NewPCG(1, 2)), sample{rows: rows}
	named := map[string]expr.Expr{}
	bind := func(text string) expr.Expr {
		parsed, err := sql.ParseExpr(text, sql.Options{})
		if err != nil {
			b.Fatal(err)
		}
		return expr.TransformUp(parsed, func(e expr.Expr) expr.Expr {
			switch node := e.(type) {
			case *expr.Name:
				e = named[node.String()]
			case *expr.Invoke:
				e, err = newBinder().Bind(node, nil)
			case *expr.Cast:
				e, err = newBinder().Call(map[bool]string{false: "cast", true: "try_cast"}[node.Try], node.Input, expr.Null(node.To))
			}
			if err != nil {
				b.Fatal(err)
			}
			return e
		})
	}
	add := func(name string, v *columnar.Vector) {
		attribute := expr.NewAttribute(name, v.Type)
		named[name], s.attributes, s.columns = attribute, append(s.attributes, attribute), append(s.columns, v)
	}
	seeds := make([]int32, rows)
	for i := range seeds {
		seeds[i] = 1 + r.Int32N(1e6)
	}
	add("i", columnar.Of(nil, columnar.Int, seeds))
	for _, column := range [][2]string{
		{"l", "bigint(i)"}, {"d", "i / 7"}, {"p", "cast(i / 100 AS DECIMAL(15,2))"}, {"q", "cast((i % 9 + 1) / 100 AS DECIMAL(15,2))"},
		{"w", "cast(p AS DECIMAL(38,18))"}, {"t", "timestamp_seconds(l * 1700)"}, {"day", "date(t)"}, {"number", "string(i)"}, {"moment", "string(t)"},
	} {
		v, err := s.eval(bind(column[1]), 0, rows)
		if err != nil {
			b.Fatal(err)
		}
		add(column[0], v)
	}
	for _, text := range timedExpressions {
		program, err := eval.CompileNarrow([]expr.Expr{bind(text)}, []bool{true}, s.attributes)
		if err != nil {
			b.Fatal(err)
		}
		b.Run(text, func(b *testing.B) {
			evaluator, a, batch := program.NewEvaluator(), new(columnar.Arena), &columnar.Batch{Columns: s.columns, Len: rows}
			for b.Loop() {
				a.Reset()
				if _, err := evaluator.Eval(a, batch); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/rows, "ns/row")
		})
	}
}
