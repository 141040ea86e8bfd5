package difftest

import (
	"slices"
	"time"

	"github.com/glintdf/glint/expr"
)

// A class is a set of types that can stand in for each other, such as "long" for the integers. grammar.txt lists them.
type class = string

// A node is an expression.
type node struct {
	// op is a function, an operator, or one of the forms below.
	op    string
	args  []*node
	class class
	// text is the SQL of a literal, or the name of a column or of a computed value.
	text string
	// query is the subquery of opScalar, opExists and opInQuery.
	query *query

	// The clauses of an aggregate or a window function.
	distinct, ignoreNulls bool
	filter                *node
	withinGroup           []sortKey
	over                  *window

	// shorthand, unless nil, is the fluent API's own way to say the same.
	shorthand func(*builder) expr.Column
}

// The forms that are not calls.
const (
	opLiteral  = "literal"
	opColumn   = "column"
	opComputed = "computed" // a key or an aggregate, which SQL spells out and the fluent API refers to by name
	opLambda   = "lambda"   // parameters, then the body
	opScalar   = "scalar query"
	opExists   = "exists query"
	opInQuery  = "in query"
)

func literal(text string, c class) *node { return &node{op: opLiteral, text: text, class: c} }
func column(name string, c class) *node  { return &node{op: opColumn, text: name, class: c} }

func call(op string, c class, args ...*node) *node { return &node{op: op, class: c, args: args} }

// and takes a nil for true.
func and(a, b *node) *node {
	if a == nil {
		return b
	}
	return call("and", "bool", a, b)
}

func (n *node) contains(test func(*node) bool) bool {
	return test(n) || slices.ContainsFunc(n.args, func(arg *node) bool { return arg.contains(test) })
}

func (n *node) hasColumn() bool { return n.contains(func(n *node) bool { return n.op == opColumn }) }

type sortKey struct {
	*node
	descending, nullsFirst bool
}

type window struct {
	partitionBy []*node
	orderBy     []sortKey
	// frame is ROWS, RANGE or empty. Its ends are as expr.Window.Rows takes them.
	frame    string
	from, to int
	// trailing, unless 0, is the length of a frame as expr.Window.Trailing takes it.
	trailing time.Duration
}

// An item is a column of a query's result.
type item struct {
	*node
	name string
}

// A query is one SELECT, or a set operation on two queries.
type query struct {
	items []item

	setOperation string
	left, right  *query

	from  []*source
	where *node
	// grouping is GROUP BY, ROLLUP, CUBE, GROUPING SETS or empty. Each set has a bit for each key.
	grouping         string
	sets             []int
	keys, aggregates []*node
	having, qualify  *node
	distinct         bool

	orderBy []sortKey
	// limit is -1 if there is none.
	limit, offset int

	// rows bounds the number of rows, and key lists items that no two rows share, if any are known.
	rows int
	key  []item
	// risky says that a statement may have calls that often fail, and mistyped that a probe's arguments may need converting.
	risky, mistyped bool
}

// A source is an entry of FROM: a table, a query, rows of literals or a generator.
type source struct {
	alias string
	// join is how it is joined to the sources before it.
	join  string
	on    *node
	using string

	table     string
	query     *query
	common    string // the name under which WITH defines the query, if it does
	lateral   bool
	values    [][]string
	generator *node

	columns, key []*node
	rows         int
}

// hasGroups reports whether the query aggregates.
func (q *query) hasGroups() bool { return len(q.keys)+len(q.aggregates) > 0 }

// isProbe reports whether generator.probe made the query.
func (q *query) isProbe() bool { return len(q.from) == 1 && q.from[0].values != nil }

// hasLimit reports whether a limit chooses among the source's rows. Of rows with equal values it may take any, so their
// positions are not fixed.
func (s *source) hasLimit() bool { return s.query != nil && s.query.hasLimit() }

func (q *query) hasLimit() bool {
	if q.setOperation != "" && (q.left.hasLimit() || q.right.hasLimit()) {
		return true
	}
	return q.limit >= 0 || slices.ContainsFunc(q.from, (*source).hasLimit)
}
