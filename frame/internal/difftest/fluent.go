package difftest

import (
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
)

var operators = map[string]func(expr.Column, expr.ColumnOrValue) expr.Column{
	"=": expr.Column.Eq, "<=>": expr.Column.EqNullSafe, "<>": expr.Column.Ne, "<": expr.Column.Lt, "<=": expr.Column.Le,
	">": expr.Column.Gt, ">=": expr.Column.Ge, "and": expr.Column.And, "or": expr.Column.Or,
	"+": expr.Column.Add, "-": expr.Column.Sub, "*": expr.Column.Mul, "/": expr.Column.Div, "%": expr.Column.Mod,
	"&": expr.Column.BitwiseAnd, "|": expr.Column.BitwiseOr, "^": expr.Column.BitwiseXor,
}

var joins = map[string]func(left, right *frame.DataFrame, on ...expr.ColumnOrName) *frame.DataFrame{
	"INNER": (*frame.DataFrame).Join, "LEFT": (*frame.DataFrame).LeftJoin, "RIGHT": (*frame.DataFrame).RightJoin,
	"FULL": (*frame.DataFrame).FullJoin, "SEMI": (*frame.DataFrame).SemiJoin, "ANTI": (*frame.DataFrame).AntiJoin,
}

var setOperations = map[string]func(left, right *frame.DataFrame) *frame.DataFrame{
	"UNION ALL": (*frame.DataFrame).Union, "EXCEPT": (*frame.DataFrame).Except, "EXCEPT ALL": (*frame.DataFrame).ExceptAll,
	"INTERSECT": (*frame.DataFrame).Intersect, "INTERSECT ALL": (*frame.DataFrame).IntersectAll,
	"UNION": func(left, right *frame.DataFrame) *frame.DataFrame { return left.Union(right).Distinct() },
}

// A builder makes queries with the fluent API. It falls back on SQL for what that lacks: subqueries, lateral joins and
// GROUPING SETS.
type builder struct {
	session *frame.Session
	sql     printer
	// params holds the parameters of the enclosing lambdas.
	params map[string]expr.Column
}

func newBuilder(session *frame.Session, hint string) *builder {
	return &builder{session, printer{hint: hint, inline: true}, map[string]expr.Column{}}
}

func (b *builder) query(q *query) (df *frame.DataFrame) {
	switch {
	case q.grouping == "GROUPING SETS" || slices.ContainsFunc(q.from, func(s *source) bool { return s.lateral || s.generator != nil }):
		return b.session.SQL(b.sql.query(q))
	case q.setOperation != "":
		df = setOperations[q.setOperation](b.query(q.left), b.query(q.right))
	default:
		df = b.selection(q)
	}
	if q.orderBy != nil {
		df = df.OrderBy(b.sortKeys(q.orderBy)...)
	}
	if q.offset > 0 {
		df = df.Offset(q.offset)
	}
	if q.limit >= 0 {
		df = df.Limit(q.limit)
	}
	return df
}

func (b *builder) selection(q *query) *frame.DataFrame {
	df := b.source(q.from[0])
	for _, s := range q.from[1:] {
		right := b.source(s)
		if b.sql.hint != "" {
			right = right.Hint(b.sql.hint)
		}
		switch {
		case s.using != "":
			df = joins[s.join](df, right, s.using)
		case s.on != nil:
			df = joins[s.join](df, right, b.value(s.on))
		default:
			df = df.CrossJoin(right)
		}
	}
	if q.where != nil {
		df = df.Filter(b.value(q.where))
	}
	if q.hasGroups() {
		df = b.group(df, q)
	}
	var items []any
	for _, i := range q.items {
		items = append(items, b.value(i.node).As(i.name))
	}
	if q.qualify == nil {
		df = df.Select(items...)
	} else {
		df = df.Select(append(items, b.value(q.qualify).As("qualifies"))...).Filter("qualifies").Drop("qualifies")
	}
	if q.distinct {
		return df.Distinct()
	}
	return df
}

func (b *builder) group(df *frame.DataFrame, q *query) *frame.DataFrame {
	var keys []any
	for _, key := range q.keys {
		keys = append(keys, b.value(key.args[0]).As(key.text))
	}
	aggregates := []expr.Column{expr.Count("*")}
	for _, aggregate := range q.aggregates {
		aggregates = append(aggregates, b.value(aggregate.args[0]).As(aggregate.text))
	}
	switch q.grouping {
	case "ROLLUP":
		df = df.Rollup(keys...).Agg(aggregates...)
	case "CUBE":
		df = df.Cube(keys...).Agg(aggregates...)
	default:
		df = df.GroupBy(keys...).Agg(aggregates...)
	}
	if q.having != nil {
		return df.Filter(b.value(q.having))
	}
	return df
}

func (b *builder) source(s *source) *frame.DataFrame {
	switch {
	case s.table != "":
		return b.session.Table(s.table).As(s.alias)
	case s.query != nil:
		return b.query(s.query).As(s.alias)
	}
	return b.session.SQL("SELECT * FROM " + b.sql.source(s))
}

func (b *builder) sortKeys(keys []sortKey) (columns []any) {
	for _, key := range keys {
		c := b.value(key.node).Asc()
		if key.descending {
			c = c.Desc()
		}
		if c = c.NullsLast(); key.nullsFirst {
			c = c.NullsFirst()
		}
		columns = append(columns, c)
	}
	return columns
}

func (b *builder) values(nodes []*node) (columns []any) {
	for _, n := range nodes {
		if n.op == opLambda {
			columns = append(columns, b.lambda(n))
		} else {
			columns = append(columns, b.value(n))
		}
	}
	return columns
}

func (b *builder) lambda(n *node) expr.ColumnFunc {
	body := func(params ...expr.Column) expr.Column {
		for i, param := range params {
			b.params[n.args[i].text] = param
		}
		return b.value(n.args[len(params)])
	}
	return []expr.ColumnFunc{
		func(x expr.Column) expr.Column { return body(x) },
		func(x, y expr.Column) expr.Column { return body(x, y) },
		func(x, y, z expr.Column) expr.Column { return body(x, y, z) },
	}[len(n.args)-2]
}

func (b *builder) value(n *node) expr.Column {
	if n.shorthand != nil {
		return n.shorthand(b)
	}
	if operator, ok := operators[n.op]; ok {
		return operator(b.value(n.args[0]), b.value(n.args[1]))
	}
	switch n.op {
	case opLiteral:
		return constant(n.text)
	case opColumn, opComputed:
		if param, ok := b.params[n.text]; ok {
			return param
		}
		return expr.Col(n.text)
	case opScalar, opExists, opInQuery:
		return expr.SQL(b.sql.value(n))
	case "in":
		return b.value(n.args[0]).In(b.values(n.args[1:])...)
	case "between":
		return b.value(n.args[0]).Between(b.value(n.args[1]), b.value(n.args[2]))
	case "not":
		return b.value(n.args[0]).Not()
	case "item":
		return b.value(n.args[0]).Get(b.value(n.args[1]))
	case "cast":
		return b.value(n.args[0]).Cast(n.args[1].text)
	case "try_cast":
		return b.value(n.args[0]).TryCast(n.args[1].text)
	case "when":
		c := expr.When(b.value(n.args[0]), b.value(n.args[1]))
		if len(n.args) == 3 {
			return c.Otherwise(b.value(n.args[2]))
		}
		return c.When(b.value(n.args[2]), b.value(n.args[3]))
	}
	return b.call(n)
}

// constant makes the literals that have a plain Go value from that value.
func constant(text string) expr.Column {
	if number, err := strconv.ParseInt(text, 10, 32); err == nil {
		return expr.Lit(int32(number))
	}
	switch {
	case text == "*":
		return expr.Col(text)
	case text[0] == '\'' && !strings.Contains(text, `\`):
		return expr.Lit(text[1 : len(text)-1])
	}
	return expr.SQL(text)
}

func (b *builder) call(n *node) expr.Column {
	c := expr.Func(n.op, b.values(n.args)...)
	if n.distinct {
		c = c.Distinct()
	}
	if n.withinGroup != nil {
		c = c.WithinGroup(b.sortKeys(n.withinGroup)...)
	}
	if n.filter != nil {
		c = c.Where(b.value(n.filter))
	}
	if n.ignoreNulls {
		c = c.IgnoreNulls()
	}
	if n.over == nil {
		return c
	}
	return c.Over(b.window(n.over))
}

func (b *builder) window(over *window) expr.Window {
	w := expr.PartitionBy(b.values(over.partitionBy)...).OrderBy(b.sortKeys(over.orderBy)...)
	switch {
	case over.frame == "ROWS":
		return w.Rows(over.from, over.to)
	case over.frame == "RANGE":
		return w.Range(over.from, over.to)
	case over.trailing > 0:
		return w.Trailing(over.trailing)
	}
	return w
}
