package sql

import (
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// query reads: [WITH ...] term {set-operator term} [ORDER BY ...] [LIMIT ...] {|> ...}
func (p *parser) query() logical.Plan {
	p.Enter()
	defer p.Leave()
	tables := p.withClause()
	return withTables(tables, p.queryBody())
}

func (p *parser) queryBody() logical.Plan {
	windows := &windowScope{firstUse: len(p.windowUses)}
	plan := p.ordering(p.setOperations(p.queryTerm(windows), windows), windows)
	for p.Accept("|>") {
		plan = p.pipeOperator(plan, windows)
	}
	p.bindWindows(windows.firstUse, windows.specs)
	return plan
}

// atQuery reports whether a query starts n tokens on, perhaps in parentheses.
func (p *parser) atQuery(n int) bool {
	for ; p.Peek(n).Key == "("; n++ {
		// What follows tells ((SELECT 1) UNION ...) from ((SELECT 1) + 1).
		if after := p.PeekPast(n).Key; after != ")" && after != "|>" && !slices.Contains(queryContinuations, after) {
			return false
		}
	}
	switch next := p.Peek(n + 1); p.Peek(n).Key {
	case "SELECT":
		return next.Key != ")" && next.Key != ","
	case "WITH", "TABLE", "FROM":
		return next.IsName() || next.Key == "("
	case "VALUES":
		return next.Kind != lex.Symbol || next.Key == "(" || next.Key == "-"
	default:
		return false
	}
}

var queryContinuations = []string{"UNION", "INTERSECT", "EXCEPT", "MINUS", "ORDER", "SORT", "CLUSTER", "DISTRIBUTE", "LIMIT", "OFFSET"}

// withClause reads common table expressions, whose bodies withTables fills in.
func (p *parser) withClause() []*logical.With {
	if !p.Accept("WITH") {
		return nil
	}
	recursive := p.Peek(1).IsName() && p.Peek(1).Key != "AS" && p.Accept("RECURSIVE")
	seen := map[string]bool{}
	return list(p, func() *logical.With {
		at := p.Token()
		table := &logical.With{Name: p.Name(), Recursive: recursive, Origin: p.Origin(at)}
		if seen[strings.ToLower(table.Name)] {
			p.Fail(at, "DUPLICATED_CTE_NAMES", "WITH defines `%s` twice.", table.Name)
		}
		seen[strings.ToLower(table.Name)] = true
		if !p.atQuery(1) {
			table.Columns = p.optionalNames()
		}
		if p.Accept("MAX", "RECURSION", "LEVEL") {
			table.MaxRounds = int(p.wholeNumber())
		}
		p.Accept("AS")
		table.Definition = enclosed(p, p.query)
		return table
	})
}

func withTables(tables []*logical.With, body logical.Plan) logical.Plan {
	for _, table := range slices.Backward(tables) {
		with := *table
		with.Body, body = body, &with
	}
	return body
}

var setOperators = map[string]logical.SetOperator{
	"UNION": logical.UnionOp, "INTERSECT": logical.IntersectOp, "EXCEPT": logical.ExceptOp, "MINUS": logical.ExceptOp,
}

// setOperations reads what follows a first term. INTERSECT binds tightest.
func (p *parser) setOperations(left logical.Plan, windows *windowScope) logical.Plan {
	left = p.intersections(left, windows)
	for p.IsAny("UNION", "EXCEPT", "MINUS") {
		operation := p.setOperator(left)
		operation.Right = p.intersections(p.queryTerm(windows), windows)
		left = operation
	}
	return left
}

func (p *parser) intersections(left logical.Plan, windows *windowScope) logical.Plan {
	for p.Is("INTERSECT") {
		operation := p.setOperator(left)
		operation.Right = p.queryTerm(windows)
		left = operation
	}
	return left
}

func (p *parser) setOperator(left logical.Plan) *logical.SetOperation {
	at := p.Next()
	all := !p.Accept("DISTINCT") && p.Accept("ALL")
	return &logical.SetOperation{Operator: setOperators[at.Key], All: all, Left: left, Origin: p.Origin(at)}
}

func (p *parser) queryTerm(windows *windowScope) logical.Plan {
	switch {
	case p.Is("SELECT"):
		return p.selectFrom(nil, windows)
	case p.Is("("):
		return enclosed(p, p.query)
	case p.Is("VALUES"):
		return p.inlineTable()
	case p.Accept("TABLE"):
		return p.relation()
	case p.Accept("FROM"):
		from := p.fromClause()
		if p.Is("SELECT") {
			return p.selectFrom(from, windows)
		}
		return from
	default:
		p.Expected("a query")
		return nil
	}
}

// ordering reads the clauses that order, partition and limit a whole query.
func (p *parser) ordering(plan logical.Plan, windows *windowScope) logical.Plan {
	switch {
	case p.Accept("ORDER", "BY"):
		plan = &logical.Sort{Keys: list(p, p.orderKey), Input: plan}
	case p.Accept("CLUSTER", "BY"):
		keys := list(p, p.expression)
		sort := &logical.Sort{WithinPartitions: true, Input: &logical.Repartition{Keys: keys, Input: plan}}
		for _, key := range keys {
			sort.Keys = append(sort.Keys, expr.Ascending(key))
		}
		plan = sort
	default:
		if p.Accept("DISTRIBUTE", "BY") {
			plan = &logical.Repartition{Keys: list(p, p.expression), Input: plan}
		}
		if p.Accept("SORT", "BY") {
			plan = &logical.Sort{Keys: list(p, p.orderKey), WithinPartitions: true, Input: plan}
		}
	}
	if p.IsAny("CLUSTER", "DISTRIBUTE", "SORT") {
		p.Fail(p.Token(), sqlerr.Unsupported+".COMBINATION_QUERY_RESULT_CLAUSES", "%s BY cannot follow the clause before it.", p.Token().Key)
	}
	p.windowClause(windows)
	slice := &logical.Slice{Input: plan, Origin: p.Origin(p.Token())}
	if p.Accept("LIMIT") && !p.Accept("ALL") {
		slice.Limit = p.expression()
	}
	if p.Accept("OFFSET") {
		slice.Offset = p.expression()
	}
	if slice.Limit == nil && slice.Offset == nil {
		return plan
	}
	return slice
}

func (p *parser) orderKey() *expr.SortKey { return p.direction(p.expressionOrOrdinal()) }
func (p *parser) sortKey() *expr.SortKey  { return p.direction(p.expression()) }

func (p *parser) direction(e expr.Expr) *expr.SortKey {
	descending := !p.Accept("ASC") && p.Accept("DESC")
	key := &expr.SortKey{Input: e, Descending: descending, NullsFirst: !descending}
	if p.Accept("NULLS") {
		if key.NullsFirst = p.Accept("FIRST"); !key.NullsFirst {
			p.Expect("LAST")
		}
	}
	return key
}

// expressionOrOrdinal takes an int, written or bound to a parameter, as a place in the select list.
func (p *parser) expressionOrOrdinal() expr.Expr {
	at := p.Token()
	e := p.expression()
	if literal, ok := e.(*expr.Literal); ok {
		if position, err := strconv.Atoi(literal.String()); err == nil {
			return &expr.Ordinal{Position: position, Origin: p.Origin(at)}
		}
	}
	return e
}
