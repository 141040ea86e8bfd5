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

// fromClause reads tables. As in Spark, a comma binds as tightly as JOIN.
func (p *parser) fromClause() logical.Plan {
	p.Accept("LATERAL")
	plan := p.extensions(p.table())
	for p.Accept(",") {
		join := &logical.UnresolvedJoin{Left: plan, Lateral: p.Accept("LATERAL")}
		join.Right = p.table()
		plan = p.extensions(join)
	}
	return plan
}

// extensions reads the joins, lateral views and pivots that follow a table.
func (p *parser) extensions(plan logical.Plan) logical.Plan {
	for {
		switch {
		case p.Accept("LATERAL", "VIEW"):
			plan = p.lateralView(plan)
		case p.Is("PIVOT"):
			plan = p.pivot(plan)
		case p.Is("UNPIVOT"):
			plan = p.aliasedTable(p.unpivot(plan))
		case p.IsAny(joinWords...) && !p.IsAny("ON", "USING"), p.atAsOfJoin():
			plan = p.join(plan)
		default:
			return plan
		}
	}
}

func (p *parser) join(left logical.Plan) logical.Plan {
	at := p.Token()
	join := &logical.UnresolvedJoin{Left: left, Natural: p.Accept("NATURAL"), Origin: p.Origin(at)}
	if p.Accept("ASOF") {
		join.AsOf = &logical.AsOf{}
	}
	join.Type = p.joinType()
	p.Expect("JOIN")
	join.Lateral = p.Accept("LATERAL")
	join.Right = p.table()
	switch {
	case join.Natural:
	case p.Accept("ON"):
		join.Condition = p.expression()
	case p.Accept("USING"):
		join.Using = enclosedList(p, func() *expr.Name { return &expr.Name{Parts: []string{p.Name()}} })
	}
	if join.Lateral && (join.Natural || join.Using != nil) {
		p.Fail(at, sqlerr.Unsupported+".LATERAL_JOIN_USING", "A lateral join cannot be NATURAL or have USING.")
	}
	return join
}

func (p *parser) joinType() logical.JoinType {
	outer := func(t logical.JoinType) logical.JoinType {
		p.Accept("OUTER")
		return t
	}
	switch {
	case p.Accept("LEFT", "SEMI"), p.Accept("SEMI"):
		return logical.SemiJoin
	case p.Accept("LEFT", "ANTI"), p.Accept("ANTI"):
		return logical.AntiJoin
	case p.Accept("LEFT"):
		return outer(logical.LeftJoin)
	case p.Accept("RIGHT"):
		return outer(logical.RightJoin)
	case p.Accept("FULL"):
		return outer(logical.FullJoin)
	default:
		p.AcceptAny("INNER", "CROSS")
		return logical.InnerJoin
	}
}

// table reads one operand of a join.
func (p *parser) table() logical.Plan {
	switch {
	case p.Is("(") && p.atQuery(1):
		at := p.Token()
		alias := &logical.Alias{Input: p.sample(enclosed(p, p.query)), Origin: p.Origin(at)}
		alias.Name, alias.Columns = p.tableAlias()
		return alias
	case p.Is("("):
		return p.aliasedTable(p.sample(enclosed(p, p.fromClause)))
	case p.Is("VALUES") && p.atQuery(0) && !p.endsItem(1):
		return p.inlineTable()
	case p.atTableCall():
		return p.aliasedTable(&logical.TableFunction{Call: p.tableCall()})
	}
	relation := p.relation()
	if p.atTimeTravel() {
		return p.aliasedTable(p.sample(&logical.TimeTravel{Table: relation, At: p.timeTravel()}))
	}
	if p.Is("WITH", "(") {
		at := p.Next()
		if len(relation.Name) != 2 {
			p.Fail(at, sqlerr.Unsupported, "Only files take options: format.`path` WITH (key = value).")
		}
		return p.aliasedTable(p.sample(&logical.Read{Format: relation.Name[0], Paths: relation.Name[1:], Options: p.options(), Origin: relation.Origin}))
	}
	return p.aliasedTable(p.sample(relation))
}

func (p *parser) relation() *logical.Relation {
	at := p.Token()
	if !at.IsName() {
		p.Expected("a table")
	}
	return &logical.Relation{Name: p.dottedName(), Origin: p.Origin(at)}
}

func (p *parser) aliasedTable(plan logical.Plan) logical.Plan {
	at := p.Token()
	if name, columns := p.tableAlias(); name != "" {
		return &logical.Alias{Name: name, Columns: columns, Input: plan, Origin: p.Origin(at)}
	}
	return plan
}

func (p *parser) atTableCall() bool {
	n := 1
	for p.Peek(n).Key == "." {
		n += 2
	}
	return p.Peek(n).Key == "("
}

func (p *parser) tableCall() expr.Expr {
	at := p.Token()
	call := &expr.Invoke{Name: strings.Join(p.dottedName(), "."), Origin: p.Origin(at)}
	if !p.Accept("(", ")") {
		call.Args = enclosedList(p, p.argument)
	}
	return call
}

func (p *parser) inlineTable() logical.Plan {
	table := &logical.InlineTable{Origin: p.Origin(p.Next())}
	table.Rows = list(p, func() []expr.Expr { return members(p.expression()) })
	return p.aliasedTable(table)
}

// members returns the values of a row such as (a, b); any other expression is a
// row of one.
func members(e expr.Expr) []expr.Expr {
	row, ok := e.(*expr.Invoke)
	if !ok || row.Name != rowFunction {
		return []expr.Expr{e}
	}
	values := slices.Clone(row.Args)
	for i, value := range values {
		values[i] = expr.Unaliased(value)
	}
	return values
}

func (p *parser) lateralView(input logical.Plan) logical.Plan {
	view := &logical.LateralView{Outer: p.Accept("OUTER"), Input: input}
	view.Call = p.tableCall()
	atName := func() bool { return p.atBareAlias() && !p.Is("AS") && !p.IsAny(joinWords...) }
	if atName() {
		view.Name = p.Name()
	}
	if p.Accept("AS") || atName() {
		view.Columns = list(p, p.Name)
	}
	return view
}

// sample reads TABLESAMPLE, if present.
func (p *parser) sample(input logical.Plan) logical.Plan {
	at := p.Token()
	if !p.Accept("TABLESAMPLE") {
		return input
	}
	p.Expect("(")
	sample := &logical.Sample{Input: input, Origin: p.Origin(at)}
	plan := logical.Plan(sample)
	switch {
	case p.Accept("BUCKET"):
		share := p.wholeNumber()
		p.Expect("OUT", "OF")
		if sample.Fraction = float64(share) / float64(p.wholeNumber()); p.Is("ON") {
			p.Unsupported("TABLESAMPLE with ON")
		}
	case p.Token().Kind == lex.Number && p.Peek(1).Key == "PERCENT":
		percent, err := strconv.ParseFloat(p.Token().Text, 64)
		if err != nil {
			p.Expected("a percentage")
		}
		sample.Fraction = percent / 100
		p.Next()
		p.Next()
	default:
		plan = &logical.Slice{Limit: p.expression(), Input: input, Origin: sample.Origin}
		p.Expect("ROWS")
	}
	if p.Expect(")"); p.Accept("REPEATABLE") {
		sample.Seed = new(enclosed(p, p.wholeNumber))
	}
	return plan
}

// pivot reads: PIVOT (aggregates FOR columns IN (values))
func (p *parser) pivot(input logical.Plan) logical.Plan {
	pivot := &logical.Pivot{ImplicitKeys: true, Input: input, Origin: p.Origin(p.Next())}
	p.Expect("(")
	pivot.Aggregates = list(p, p.selectItem)
	p.Expect("FOR")
	pivot.Column = p.primary()
	p.Expect("IN")
	pivot.Values = enclosedList(p, p.selectItem)
	p.Expect(")")
	return pivot
}

// unpivot reads: UNPIVOT [INCLUDE NULLS] (values FOR label IN (groups))
func (p *parser) unpivot(input logical.Plan) logical.Plan {
	unpivot := &logical.Unpivot{ImplicitKept: true, Input: input, Origin: p.Origin(p.Next())}
	unpivot.ExcludeNulls = p.Accept("EXCLUDE", "NULLS") || !p.Accept("INCLUDE", "NULLS")
	p.Expect("(")
	several := p.Is("(")
	unpivot.ValueNames = oneOrSeveral(p, several, p.Name)
	p.Expect("FOR")
	unpivot.LabelName = p.Name()
	p.Expect("IN")
	unpivot.Labels = enclosedList(p, func() string {
		unpivot.Groups = append(unpivot.Groups, oneOrSeveral(p, several, p.column))
		if p.Accept("AS") || p.Token().IsName() {
			return p.Name()
		}
		return ""
	})
	p.Expect(")")
	return unpivot
}

func oneOrSeveral[T any](p *parser, several bool, item func() T) []T {
	if several {
		return enclosedList(p, item)
	}
	return []T{item()}
}
