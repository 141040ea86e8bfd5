package backendtest

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
)

// A formula is an expression beside its model, whose booleans are true, false or nil.
type formula struct {
	expr.Column
	of func(row) any
}

func (w *world) comparison(x, y string, ofX, ofY int) formula {
	left, right := expr.Col(x), expr.Col(y)
	strict := func(c expr.Column, signs ...int) formula {
		return formula{c, func(r row) any {
			if r[ofX] == nil || r[ofY] == nil {
				return nil
			}
			return slices.Contains(signs, order(r[ofX], r[ofY]))
		}}
	}
	return pick(w,
		strict(left.Eq(right), 0), strict(left.Ne(right), -1, 1), strict(left.Lt(right), -1), strict(left.Ge(right), 0, 1),
		formula{left.EqNullSafe(right), func(r row) any { return order(r[ofX], r[ofY]) == 0 }},
		formula{left.IsNull(), func(r row) any { return r[ofX] == nil }})
}

func (w *world) condition(depth int) formula {
	onN := func(c expr.Column, test func(n int64) any) formula {
		return formula{c, func(r row) any {
			if r[colN] == nil {
				return nil
			}
			return test(r[colN].(int64))
		}}
	}
	if depth == 0 {
		n, limit := expr.Col("n"), w.Int64N(4)
		return pick(w, w.comparison("a", "a2", colA, colA2), w.comparison("n", "id", colN, colID),
			onN(n.Gt(limit), func(n int64) any { return n > limit }),
			onN(n.Add(1).Between(1, limit), func(n int64) any { return n+1 >= 1 && n+1 <= limit }),
			onN(n.In(limit, 1000), func(n int64) any { return n == limit || n == 1000 }),
			onN(n.In(limit, nil), func(n int64) any { return map[bool]any{true: true}[n == limit] }),
			onN(n.Ne(0).And(expr.Lit(6).Div(n).Gt(2)), func(n int64) any { return n == 1 || n == 2 }))
	}
	p, q := w.condition(w.IntN(depth)), w.condition(w.IntN(depth))
	junction := func(c expr.Column, decisive bool) formula {
		return formula{c, func(r row) any {
			switch x, y := p.of(r), q.of(r); {
			case x == decisive || y == decisive:
				return decisive
			case x == nil || y == nil:
				return nil
			}
			return !decisive
		}}
	}
	return pick(w, junction(p.And(q.Column), false), junction(p.Or(q.Column), true),
		formula{p.Not(), func(r row) any { return map[any]any{true: false, false: true}[p.of(r)] }})
}

// source returns a random table, perhaps filtered so that its batches have selections.
func (w *world) source(size int) (*frame.DataFrame, []row) {
	df, rows := w.table("", size)
	if w.IntN(3) > 0 {
		return df, rows
	}
	return df.Filter("id % 3 > 0"), filtered(rows, func(r row) bool { return r[colID].(int64)%3 > 0 })
}

func (suite Suite) filterSelectAndLimitKeepOrder(t *testing.T) {
	suite.forAllWorlds(t, func(w *world) {
		df, rows := w.source(200)
		for range 2 {
			c := w.condition(3)
			df, rows = df.Filter(c.Column), filtered(rows, func(r row) bool { return c.of(r) == true })
			w.expectInOrder(df, rows)
			skip, keep := w.IntN(5), w.IntN(150)
			df, rows = df.Offset(skip).Limit(keep), rows[min(skip, len(rows)):min(skip+keep, len(rows))]
		}
		w.expectInOrder(df, rows)
	})
}

func (suite Suite) conditionalExpressions(t *testing.T) {
	suite.forAllWorlds(t, func(w *world) {
		df, rows := w.source(100)
		c := w.condition(3)
		df = df.Select(c.Column, expr.When(c.Column, expr.Col("a")).Otherwise(expr.Col("a2")), expr.When(c.Column, expr.Col("payload")), expr.Coalesce("a", "a2"))
		w.expectInOrder(df, mapped(rows, func(r row) row {
			out := row{c.of(r), r[colA2], nil, r[colA]}
			if out[0] == true {
				out[1], out[2] = r[colA], r[colPayload]
			}
			if out[3] == nil {
				out[3] = r[colA2]
			}
			return out
		}))
	})
}

// sortKeys returns an order by a and b in random directions, and the model's comparison.
func (w *world) sortKeys() ([]expr.Column, func(x, y row) int) {
	var keys []expr.Column
	var compare []func(x, y row) int
	for i, name := range []string{"a", "b"} {
		c, sign, nulls := []int{colA, colB}[i], pick(w, 1, -1), pick(w, 1, -1)
		key := map[int]expr.Column{1: expr.Col(name).Asc(), -1: expr.Col(name).Desc()}[sign]
		keys = append(keys, map[int]expr.Column{1: key.NullsFirst(), -1: key.NullsLast()}[nulls])
		compare = append(compare, func(x, y row) int {
			if x[c] == nil || y[c] == nil {
				return nulls * order(x[c], y[c])
			}
			return sign * order(x[c], y[c])
		})
	}
	return keys, func(x, y row) int { return cmp.Or(compare[0](x, y), compare[1](x, y)) }
}

func (suite Suite) sortAndTopK(t *testing.T) {
	suite.forAllWorlds(t, func(w *world) {
		df, rows := w.source(200)
		keys, compare := w.sortKeys()
		slices.SortStableFunc(rows, compare)
		w.expectInOrder(df.OrderBy(keys, "id"), rows)
		k := w.IntN(30)
		w.expectInOrder(df.OrderBy(keys, "id").Limit(k), rows[:min(k, len(rows))])
		w.expectInOrder(df.RepartitionByRange(3, keys).SortWithinPartitions(keys, "id"), rows)
	})
}

func (suite Suite) everyShuffleWriterKeepsEveryRow(t *testing.T) {
	suite.forAllWorlds(t, func(w *world) {
		df, rows := w.source(200)
		w.set("spark.shuffle.sort.bypassMergeThreshold", "4")
		for writer, shuffled := range map[string]*frame.DataFrame{
			"bypass":     df.Repartition(3, "a"),
			"serialized": df.Repartition(9),
			"sort":       df.Repartition(3, "b").SortWithinPartitions("a"),
		} {
			w.expectAnyOrder(shuffled, rows)
			if w.remote {
				continue
			}
			if plan, err := shuffled.ExplainAnalyze(w.Context()); len(rows) > 0 && !strings.Contains(plan, writer+" writer") {
				w.Errorf("no %s writer in\n%s%v", writer, plan, err)
			}
		}
	})
}

func (suite Suite) distinctAndSetOperations(t *testing.T) {
	suite.forAllWorlds(t, func(w *world) {
		left, leftRows := w.source(80)
		right, rightRows := w.source(80)
		w.expectInOrder(left.Union(right), slices.Concat(leftRows, rightRows))

		left, right = left.Select("a", "n"), right.Select("a", "n")
		leftRows, inRight := project(leftRows, colA, colN), map[string]int{}
		for _, r := range project(rightRows, colA, colN) {
			inRight[keyOf(r)]++
		}
		check := func(df *frame.DataFrame, copies func(l, r int) int) {
			var want []row
			for _, group := range groups(leftRows, 0, 1) {
				want = append(want, group[:copies(len(group), inRight[keyOf(group[0])])]...)
			}
			w.expectAnyOrder(df, want)
		}
		check(left.Distinct(), func(_, _ int) int { return 1 })
		check(left.Intersect(right), func(_, r int) int { return min(r, 1) })
		check(left.IntersectAll(right), func(l, r int) int { return min(l, r) })
		check(left.Except(right), func(_, r int) int { return 1 - min(r, 1) })
		check(left.ExceptAll(right), func(l, r int) int { return max(l-r, 0) })
	})
}

// present returns a column's values that are not null.
func present(rows []row, column int) []any {
	return slices.DeleteFunc(mapped(rows, func(r row) any { return r[column] }), func(v any) bool { return v == nil })
}

func sum(values []any) (total any) {
	for _, v := range values {
		sofar, _ := total.(int64)
		total = sofar + v.(int64)
	}
	return total
}

func sorted(values []any) []any {
	return append([]any{}, slices.SortedFunc(slices.Values(values), order)...)
}

func at(values []any, i int) any {
	if i < 0 || i >= len(values) {
		return nil
	}
	return values[i]
}

func (suite Suite) everyAggregateStrategy(t *testing.T) {
	type aggregate struct {
		expr.Column
		of func([]row) any
	}
	distinct := func(rows []row, column int) []any {
		return slices.CompactFunc(sorted(present(rows, column)), func(x, y any) bool { return order(x, y) == 0 })
	}
	fixed := []aggregate{
		{expr.Count("*"), func(g []row) any { return len(g) }},
		{expr.Count("payload"), func(g []row) any { return len(present(g, colPayload)) }},
		{expr.Sum("n"), func(g []row) any { return sum(present(g, colN)) }},
		{expr.Sum("id").Where(expr.Col("n").IsNull()), func(g []row) any {
			return sum(present(filtered(g, func(r row) bool { return r[colN] == nil }), colID))
		}},
		{expr.Max("n"), func(g []row) any { return at(sorted(present(g, colN)), len(present(g, colN))-1) }},
	}
	growing := []aggregate{
		{expr.SortArray(expr.CollectList("a2")), func(g []row) any { return sorted(present(g, colA2)) }},
		{expr.SortArray(expr.CollectSet("n")), func(g []row) any { return distinct(g, colN) }},
		{expr.Min("a2"), func(g []row) any { return at(sorted(present(g, colA2)), 0) }},
	}
	distincts := []aggregate{
		{expr.CountDistinct("a2"), func(g []row) any { return len(distinct(g, colA2)) }},
		{expr.Sum("n").Distinct(), func(g []row) any { return sum(distinct(g, colN)) }},
	}
	suite.forAllWorlds(t, func(w *world) {
		df, rows := w.source(200)
		check := func(df *frame.DataFrame, keys []int, aggregates []aggregate, operator string) {
			all := groups(rows, keys...)
			if len(keys) == 0 {
				all = [][]row{rows}
			}
			names := mapped(keys, func(c int) string { return map[int]string{colA: "a", colB: "b", colID: "id"}[c] })
			df = df.GroupBy(names).Agg(mapped(aggregates, func(a aggregate) expr.Column { return a.Column })...)
			w.expectAnyOrder(df, mapped(all, func(g []row) row {
				return append(mapped(keys, func(c int) any { return g[0][c] }), mapped(aggregates, func(a aggregate) any { return a.of(g) })...)
			}))
			if operator != "" && len(rows) > 0 {
				w.expectOperator(df, operator)
			}
		}
		keys := pick(w, []int{colA}, []int{colA, colB}, []int{colID, colB})
		check(df, keys, fixed, "HashAggregate")
		check(df, keys, slices.Concat(fixed, growing), "ObjectHashAggregate")
		check(df.OrderBy("a", "b"), []int{colA, colB}, slices.Concat(fixed, growing), "SortAggregate")
		check(df, pick(w, nil, keys), slices.Concat(fixed, growing[:w.IntN(3)], distincts[:w.IntN(3)]), "")
	})
}

func (suite Suite) everyJoinStrategyAndType(t *testing.T) {
	type joinFunc = func(*frame.DataFrame, *frame.DataFrame, ...any) *frame.DataFrame
	kinds := []struct {
		join                           joinFunc
		pairs, loneLeft, loneRight, in bool
	}{
		{join: (*frame.DataFrame).Join, pairs: true},
		{join: (*frame.DataFrame).LeftJoin, pairs: true, loneLeft: true},
		{join: (*frame.DataFrame).RightJoin, pairs: true, loneRight: true},
		{join: (*frame.DataFrame).FullJoin, pairs: true, loneLeft: true, loneRight: true},
		{join: (*frame.DataFrame).SemiJoin, in: true},
		{join: (*frame.DataFrame).AntiJoin, loneLeft: true},
	}
	suite.forAllWorlds(t, func(w *world) {
		left, leftRows := w.source(30)
		right, rightRows := w.table("r", 30)
		equal := func(name string, column int) formula {
			x, y := expr.Col(name), expr.Col("r"+name)
			return pick(w,
				formula{x.Eq(y), func(r row) any { return r[column] != nil && order(r[column], r[tableWidth+column]) == 0 }},
				formula{x.EqNullSafe(y), func(r row) any { return order(r[column], r[tableWidth+column]) == 0 }})
		}
		keys := pick(w, []formula{equal("a", colA)}, []formula{equal("n", colN)}, []formula{equal("a", colA), equal("b", colB)}, []formula{equal("id", colID)})
		residual := formula{expr.Col("id").Lt(expr.Col("rid").Mul(2)), func(r row) any { return r[colID].(int64) < 2*r[tableWidth+colID].(int64) }}

		for _, strategy := range [][2]string{
			{"broadcast", "BroadcastHashJoin"}, {"shuffle_hash", "ShuffledHashJoin"}, {"merge", "SortMergeJoin"},
			{"broadcast", "BroadcastNestedLoopJoin"}, {"shuffle_replicate_nl", "CartesianProduct"},
		} {
			kind, terms := pick(w, kinds...), pick(w, keys, append(slices.Clip(keys), residual))
			switch strategy[1] {
			case "BroadcastNestedLoopJoin":
				terms = []formula{residual}
			case "CartesianProduct":
				kind = kinds[0]
			}
			var want []row
			matchedRight, nulls := map[int]bool{}, make(row, tableWidth)
			for _, l := range leftRows {
				matched := false
				for j, r := range rightRows {
					pair := slices.Concat(l, r)
					if !slices.ContainsFunc(terms, func(term formula) bool { return term.of(pair) != true }) {
						if matched, matchedRight[j] = true, true; kind.pairs {
							want = append(want, pair)
						}
					}
				}
				if matched && kind.in || !matched && kind.loneLeft {
					want = append(want, slices.Concat(l, nulls[:tableWidth*bit(kind.pairs)]))
				}
			}
			for j, r := range rightRows {
				if kind.loneRight && !matchedRight[j] {
					want = append(want, slices.Concat(nulls, r))
				}
			}
			sides, hinted := []*frame.DataFrame{left, right}, w.IntN(2)
			sides[hinted] = sides[hinted].Hint(strategy[0])
			joined := kind.join(sides[0], sides[1], mapped(terms, func(term formula) any { return term.Column })...)
			w.expectAnyOrder(joined, want)
			if len(matchedRight) > 0 && w.a.Type.String() != "void" && w.b.Type.String() != "void" {
				w.expectOperator(joined, strategy[1])
			}
		}
	})
}

func (suite Suite) windowFunctions(t *testing.T) {
	suite.forAllWorlds(t, func(w *world) {
		df, rows := w.source(120)
		keys, compare := w.sortKeys()
		byKeys, total := expr.PartitionBy("a2").OrderBy(keys[0], keys[1]), expr.PartitionBy("a2").OrderBy(keys[0], keys[1], "id")
		before, after := w.IntN(4), w.IntN(4)
		df = df.Select("id", expr.RowNumber().Over(total), expr.Rank().Over(byKeys), expr.Lag("payload").Over(total),
			expr.Sum("n").Over(byKeys), expr.Sum("n").Over(total.Rows(-before, after)), expr.Count("*").Over(expr.PartitionBy("a2")))
		var want []row
		slices.SortStableFunc(rows, compare)
		for _, g := range groups(rows, colA2) {
			payloads := mapped(g, func(r row) any { return r[colPayload] })
			for i, r := range g {
				earlier := filtered(g, func(other row) bool { return compare(other, r) < 0 })
				upToPeers := filtered(g, func(other row) bool { return compare(other, r) <= 0 })
				want = append(want, row{r[colID], i + 1, len(earlier) + 1, at(payloads, i-1),
					sum(present(upToPeers, colN)), sum(present(g[max(0, i-before):min(len(g), i+after+1)], colN)), len(g)})
			}
		}
		w.expectAnyOrder(df, want)
	})
}
