package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/remote/internal/client"
	"github.com/glintdf/glint/sqlerr"
)

// A difference is a way in which Spark's answer is not Glint's. What has one is refused, unless the session accepts
// it by name.
type difference struct{ name, why string }

var (
	deletesFirst    = difference{"overwrite", "it deletes the old data first, so a write that fails loses it"}
	writesFolder    = difference{"folder", "it writes a folder there, as Glint does if the path ends in /"}
	losesEmpty      = difference{"empty-values", "it writes them in a way that does not read back"}
	lacksTotal      = difference{"rollup", "it gives no grand total when there are no rows, except through DataFrame.Rollup and Cube"}
	samplesOthers   = difference{"sample", "it draws other rows from the same seed"}
	nullIsFalse     = difference{"in-subquery", "it gives false where a null makes the answer null"}
	pairsByCase     = difference{"natural-join", "it does not pair columns whose names differ in case"}
	dependsOnSelect = difference{"malformed", "which records count as malformed depends on the columns that are selected"}
	storesOtherwise = difference{"tables", "it has other defaults for text files, remembers a folder's files and partitions, and moves what it loads"}
)

func (t *Translator) accepts(d difference) bool {
	return slices.ContainsFunc(strings.Split(config.RemoteAccept.Get(t.local.Settings()), ","), func(name string) bool {
		name = strings.TrimSpace(name)
		return strings.EqualFold(name, d.name) || strings.EqualFold(name, "all")
	})
}

// differs refuses what has a difference that the session does not accept.
func (t *Translator) differs(d difference, origin *sqlerr.Origin, format string, args ...any) {
	if !t.accepts(d) {
		t.check(sqlerr.At(origin, d.refusal(fmt.Sprintf(format, args...))))
	}
}

func (d difference) refusal(what string) error {
	return sqlerr.New(client.Refused, "%s would differ on Spark: %s. To accept that, add %s to the setting %s.", what, d.why, d.name, config.RemoteAccept.Key())
}

// checkParsed looks for differences in SQL that Spark gets as it was written.
func (t *Translator) checkParsed(plan logical.Plan) {
	eachNode(plan, func(p logical.Plan) {
		switch p := p.(type) {
		case *logical.Sample:
			t.checkSample(p)
		case *logical.Group:
			if hasTotal(p) {
				t.differs(lacksTotal, nil, "ROLLUP, CUBE or an empty grouping set in SQL")
			}
		case *logical.Qualify:
			t.refuse(nil, "QUALIFY")
		case *logical.UnresolvedJoin:
			if p.AsOf != nil {
				t.refuse(p.Origin, "ASOF JOIN")
			}
			if p.Natural && !t.accepts(pairsByCase) {
				t.suspects = append(t.suspects, suspect{pairsByCase, "NATURAL JOIN", p.Origin, hasCaseTwins})
			}
		}
		for _, e := range logical.Exprs(p) {
			t.checkExpr(e, isCondition(p, e))
		}
	})
}

func (t *Translator) checkSample(p *logical.Sample) {
	if p.Seed != nil && p.Fraction > 0 && p.Fraction < 1 {
		t.differs(samplesOthers, p.Origin, "A sample with a seed")
	}
}

func isCondition(p logical.Plan, e expr.Expr) bool {
	switch p := p.(type) {
	case *logical.Filter, *logical.UnresolvedJoin:
		return true
	case *logical.Group:
		return e == p.Having
	}
	return false
}

// checkExpr looks for differences in a parsed expression, but not in its subqueries' plans. To a condition, null and
// false are the same.
func (t *Translator) checkExpr(e expr.Expr, condition bool) {
	if subquery, ok := e.(*expr.Subquery); ok && subquery.Kind == expr.InSubquery && !condition {
		t.differs(nullIsFalse, subquery.Origin, "IN with a subquery, as a value and not a condition,")
	}
	name := ""
	if call, ok := e.(*expr.Invoke); ok {
		t.checkCall(call)
		name = call.Name
	}
	children := e.Children()
	for i, child := range children {
		isTest := (name == "when" || name == "if") && i%2 == 0 && i < len(children)-1
		t.checkExpr(child, isTest || condition && (name == "and" || name == "or" || name == "not"))
	}
}

// eachNode visits each node of a plan once, with those of its subqueries and of its SQL.
func eachNode(plan logical.Plan, visit func(logical.Plan)) {
	seen := map[logical.Plan]bool{}
	var walk func(logical.Plan)
	walk = func(p logical.Plan) {
		if seen[p] {
			return
		}
		seen[p] = true
		visit(p)
		for _, child := range slices.Concat(logical.Subplans(p), plansInSQL(p)) {
			walk(child)
		}
	}
	walk(plan)
}
