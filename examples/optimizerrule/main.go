// Optimizerrule adds a rule to the optimizer, which knows something about one of the program's own functions.
package main

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/logical"
)

func slug(title string) string { return strings.Join(strings.Fields(strings.ToLower(title)), "-") }

// slugOnce drops a call that can change nothing. Like every rule, it returns the same node when it has nothing to do.
//
//	slug(slug(x))  =>  slug(x)
func slugOnce(plan logical.Plan) logical.Plan {
	isSlug := func(e expr.Expr) bool {
		call, ok := e.(*expr.Call)
		return ok && call.Name == "slug"
	}
	return logical.TransformDown(plan, func(p logical.Plan) logical.Plan {
		return p.MapExprs(func(root expr.Expr) expr.Expr {
			return expr.TransformUp(root, func(e expr.Expr) expr.Expr {
				if isSlug(e) && isSlug(e.Children()[0]) {
					return e.Children()[0]
				}
				return e
			})
		})
	})
}

func main() {
	session, err := frame.NewSession(
		frame.OptimizerRule(logical.NewRule("slugOnce", slugOnce)),
		frame.TraceRules(func(_, rule string, before, after logical.Plan) {
			if rule == "slugOnce" {
				fmt.Println("calls:", strings.Count(logical.Format(before), "slug"), "=>", strings.Count(logical.Format(after), "slug"))
			}
		}))
	if err != nil {
		log.Fatal(err)
	}
	if err := session.RegisterFunc("slug", slug); err != nil {
		log.Fatal(err)
	}
	titles := session.FromColumns("title", []string{"Hello  Wide World"})
	if err := titles.Select("slug(slug(title)) AS path").Show(context.Background()); err != nil {
		log.Fatal(err)
	}
}
