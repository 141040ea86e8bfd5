// Analyzerrule adds a rule to the analyzer, which hides a column's values from every query of the session.
package main

import (
	"context"
	"log"
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/logical"
)

// hideEmails puts a projection over each scan that has an email column. It takes over the column's ID, by which the
// rest of the plan knows it, and the scan gets a new one. Rules run until they change nothing, so the scan's column
// gets a new name too.
func hideEmails(plan logical.Plan) logical.Plan {
	return logical.TransformUp(plan, func(p logical.Plan) logical.Plan {
		scan, ok := p.(*logical.Scan)
		if !ok {
			return p.MapExprs(hideInSubqueries)
		}
		i := slices.IndexFunc(scan.Columns, func(c *expr.Attribute) bool { return c.Name == "email" })
		if i < 0 {
			return p
		}
		email, items, renewed := scan.Columns[i], expr.List(scan.Columns), *scan
		items[i] = &expr.Alias{Input: expr.Null(email.DataType), Name: email.Name, ID: email.ID}
		renewed.Columns = slices.Clone(scan.Columns)
		renewed.Columns[i] = expr.NewAttribute("hidden", email.DataType)
		return &logical.Project{Items: items, Input: &renewed}
	})
}

// hideInSubqueries reaches the plans inside an expression, which are not children of the node that has it.
func hideInSubqueries(e expr.Expr) expr.Expr {
	return expr.TransformUp(e, func(e expr.Expr) expr.Expr {
		subquery, ok := e.(*expr.Subquery)
		if !ok {
			return e
		}
		hidden := *subquery
		if hidden.Plan = hideEmails(subquery.Plan.(logical.Plan)); hidden.Plan == subquery.Plan {
			return e
		}
		return &hidden
	})
}

func main() {
	ctx := context.Background()
	session, err := frame.NewSession(frame.AnalyzerRule(logical.NewRule("hideEmails", hideEmails)))
	if err != nil {
		log.Fatal(err)
	}
	users := session.FromColumns("name", []string{"Amara"}, "email", []string{"amara@example.com"})
	if err := users.CreateTempView(ctx, "users"); err != nil {
		log.Fatal(err)
	}
	if err := session.SQL("SELECT *, (SELECT max(email) FROM users) AS peek FROM users").Show(ctx); err != nil {
		log.Fatal(err)
	}
}
