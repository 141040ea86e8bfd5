package translate

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// A verbatim is an expression in SQL that has a subquery. Spark gets it as it was written.
type verbatim struct {
	sql    string
	parsed expr.Expr
}

func (v *verbatim) Type() *columnar.Type               { return nil }
func (v *verbatim) Children() []expr.Expr              { return nil }
func (v *verbatim) WithChildren([]expr.Expr) expr.Expr { return v }
func (v *verbatim) String() string                     { return v.sql }

// ParseExpr is the session's parser of expressions.
func ParseExpr(local *engine.Session, source string, call *sqlerr.Origin) (expr.Expr, error) {
	parsed, err := local.ParseExpr(source, call)
	if err == nil && len(tree.Collect[*expr.Subquery](parsed)) > 0 {
		return &verbatim{source, parsed}, nil
	}
	return parsed, err
}

func (s scope) verbatim(v *verbatim) string {
	s.checkCalls(v.sql)
	s.checkExpr(v.parsed, isCondition(s.node, v))
	for _, plan := range subqueries(v) {
		s.checkParsed(plan)
	}
	if _, files := s.withFilesNamed(v.sql); len(files) > 0 {
		s.refuse(nil, "A subquery in an expression that names files by their path, and not through a view,")
	}
	return v.sql + "\n" // It may end in a comment.
}

// subqueries returns the plans in an expression's SQL.
func subqueries(root expr.Expr) (plans []logical.Plan) {
	for e := range tree.All(root) {
		if v, ok := e.(*verbatim); ok {
			for _, subquery := range tree.Collect[*expr.Subquery](v.parsed) {
				plans = append(plans, subquery.Plan.(logical.Plan))
			}
		}
	}
	return plans
}

// plansInSQL returns what Glint reads in the parts of a node that Spark gets as they were written.
func plansInSQL(p logical.Plan) (plans []logical.Plan) {
	if x, ok := p.(*text); ok && x.isQuery() {
		return []logical.Plan{x.parsed}
	} else if ok && queryOf(x.statement()) != nil {
		return []logical.Plan{queryOf(x.statement())}
	}
	if command, ok := p.(*logical.Command); ok && queryOf(command.Statement) != nil {
		return []logical.Plan{queryOf(command.Statement)}
	}
	for _, e := range logical.Exprs(p) {
		plans = append(plans, subqueries(e)...)
	}
	return plans
}
