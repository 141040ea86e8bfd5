package analyzer

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

const timeWindow = "window"

// withTimeWindow turns calls of window(time, length) into a column generated
// beneath the select list, where the other clauses can name it.
func (s scope) withTimeWindow(input *relation, list []expr.Expr, group *logical.Group) (*relation, []expr.Expr, *logical.Group) {
	var generated *relation
	var spelling string
	visited := 0
	replace := func(e expr.Expr) expr.Expr {
		if visited++; visited > maxSteps { // nothing has measured the list yet
			s.tooLarge()
		}
		call, ok := e.(*expr.Invoke)
		if !ok || !strings.EqualFold(call.Name, timeWindow) {
			return e
		}
		if generated == nil {
			generated, spelling = s.generate(input, &logical.LateralView{Call: call, Input: input.plan}), call.String()
		} else if !strings.EqualFold(call.String(), spelling) {
			s.fail("MULTIPLE_TIME_WINDOWS", "A select list and its grouping can have only one time window.")
		}
		return generated.columns[len(input.columns)].attr
	}
	replaceAll := func(list []expr.Expr) []expr.Expr {
		list = slices.Clone(list)
		for i, e := range list {
			list[i] = expr.TransformUp(e, replace)
		}
		return list
	}
	if list = replaceAll(list); group != nil {
		regrouped := *group
		regrouped.Keys = replaceAll(group.Keys)
		group = &regrouped
	}
	switch {
	case generated == nil:
		return input, list, group
	case group == nil: // a star must not list the column
		return input.over(generated.plan), list, nil
	}
	return generated, list, group
}
