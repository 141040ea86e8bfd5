package backendtest

import (
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/sqlerr"
)

func (suite Suite) selectors(t *testing.T) {
	df := suite.session(t).SQL("VALUES ('a', 1, 10, 0.5), ('a', 3, 30, 1.5), ('b', 5, 20, NULL) t(k, x1, x2, `w.kg`)")
	first, xs := df.Limit(1), expr.ColsMatching("^x")
	checkAnswers(t, map[string]answer{
		"by kind":         {first.Select(expr.ColsOfType(columnar.KindDecimal, "string")), "{k:a,w.kg:0.5}"},
		"in place":        {first.WithColumns(xs.Mul(2), col("x1").Suffix("_was")), "{k:a,x1:2,x2:20,w.kg:0.5,x1_was:1}"},
		"paired":          {df.Select(xs.Sub(expr.Min(xs).Over(expr.Window{})).Prefix("d")).OrderBy(expr.AllCols().Desc()), "{dx1:4,dx2:10} {dx1:2,dx2:20} {dx1:0,dx2:0}"},
		"keys left out":   {df.GroupBy(expr.ColsOfType("string")).Agg(expr.Count(expr.AllCols())).OrderBy("k"), "{k:a,x1:2,x2:2,w.kg:2} {k:b,x1:1,x2:1,w.kg:0}"},
		"together":        {first.Select(expr.Array(xs.Together()).As("xs")), "{xs:[1,10]}"},
		"dropped":         {first.Drop(expr.NumericCols().Except("X2")), "{k:a,x2:10}"},
		"none chosen":     {first.WithColumns(expr.ColsOfType("date").Add(1)).Select("k", expr.ColsOfType("date")), "{k:a}"},
		"all from before": {first.WithColumns(col("x2").As("x1"), col("x1").As("x2")).Select(xs), "{x1:10,x2:1}"},
	})
	checkFails(t, df.Select(xs.As("x")), sqlerr.InvalidParameter)
	checkFails(t, df.Filter(xs.Gt(1)), sqlerr.InvalidParameter)
	checkFails(t, df.Select(xs.Add(expr.NumericCols())), sqlerr.InvalidParameter)
	checkFails(t, df.Select(expr.AllCols().Except("pasword")), sqlerr.UnresolvedColumn)
	checkFails(t, df.WithColumns(xs.Add(1), xs.Add(2)), "COLUMN_ALREADY_EXISTS")
}

func (suite Suite) cleaningAndStatistics(t *testing.T) {
	s := suite.session(t)
	df := s.SQL("VALUES ('a', -999, double('NaN')), ('n/a', 2, 1.0), (NULL, NULL, NULL), ('a', 4, 1.0) t(k, n, x)")
	days := s.SQL("VALUES (DATE'2024-01-01', array(1)), (DATE'2024-01-05', NULL) t(day, list)")
	nested := s.SQL("SELECT 1 AS id, named_struct('id', 2, 'home', named_struct('zip', 3)) AS user")
	checkAnswers(t, map[string]answer{
		"Replace by kind": {df.Replace(map[any]any{-999: nil, "n/a": "b", 2: 4, 4: 2}).Select("k", "n"), "{k:a,n:null} {k:b,n:4} {k:null,n:null} {k:a,n:2}"},
		"DropAllNull":     {df.DropAllNull("n", "x").Select("n"), "{n:-999} {n:2} {n:4}"},
		"KeepNonNull":     {df.KeepNonNull(3).Select("n"), "{n:2} {n:4}"},
		"ValueCounts":     {df.ValueCounts("k"), "{k:a,count:2} {k:null,count:1} {k:n/a,count:1}"},
		"Crosstab":        {df.DropNull("k").Crosstab("n", "k"), "{n:-999,a:1,n/a:0} {n:2,a:0,n/a:1} {n:4,a:1,n/a:0}"},
		"Cut":             {df.Select(col("x").Cut([]float64{1}).As("b")), "{b:null} {b:(-inf, 1]} {b:null} {b:(-inf, 1]}"},
		"CorrMatrix":      {df.DropNull().CorrMatrix(), "{column:n,n:1.0,x:null} {column:x,n:null,x:null}"},
		"InOrder":         {df.GroupBy("k").InOrder().Count(), "{k:a,count:2} {k:n/a,count:1} {k:null,count:1}"},
		"Head":            {df.OrderBy(col("n").Desc()).GroupBy("k").Head(1).Select("n"), "{n:4} {n:2} {n:null}"},
		"Flatten":         {nested.Flatten("_"), "{id:1,user_id:2,user_home_zip:3}"},
		"Summary": {
			days.Summary().Drop("type", "stddev"),
			"{column:day,count:2,nulls:0,distinct:2,mean:2024-01-03,min:2024-01-01,25%:2024-01-02,50%:2024-01-03,75%:2024-01-04,max:2024-01-05} " +
				"{column:list,count:1,nulls:1,distinct:1,mean:null,min:null,25%:null,50%:null,75%:null,max:null}",
		},
	})
	checkFails(t, nested.Unnest("user"), "COLUMN_ALREADY_EXISTS")
	checkFails(t, df.Replace(map[int]float64{2: 2.5}, "n"), sqlerr.DatatypeMismatch)
	checkFails(t, df.Select(col("x").Cut([]float64{2, 1})), sqlerr.InvalidParameter)
}
