package translate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function/builtin"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/remote/internal/pb"
)

// group takes the node as GroupedData builds it, with the keys as the first items.
func (s scope) group(p *logical.Group) *pb.Relation {
	n := len(p.Keys)
	if p.Having != nil || len(p.Items) < n || !slices.Equal(mapped(p.Items[:n], expr.Unaliased), p.Keys) {
		return s.unknown()
	}
	group := &pb.Aggregate{Input: s.plan(p.Input), Keys: mapped(p.Items[:n], s.key), Aggregates: mapped(p.Items[n:], s.expression)}
	switch {
	case p.Sets == nil || n == 0:
		group.Type = pb.Aggregate_GROUP_BY
		return &pb.Relation{Aggregate: group}
	case slices.EqualFunc(p.Sets, logical.Rollup(n), slices.Equal):
		group.Type = pb.Aggregate_ROLLUP
	case slices.EqualFunc(p.Sets, logical.Cube(n), slices.Equal):
		group.Type = pb.Aggregate_CUBE
	default:
		return s.unknown()
	}
	if !s.online() || s.accepts(lacksTotal) {
		return &pb.Relation{Aggregate: group}
	}
	return s.withTotal(p, &pb.Relation{Aggregate: group})
}

func hasTotal(p *logical.Group) bool {
	return slices.ContainsFunc(p.Sets, func(set []int) bool { return len(set) == 0 })
}

// withTotal gives a rollup or a cube its grand total even if it has no input. A spare total over no rows joins the
// groups, and stays only if no other row has null for every key. So the input is still read once.
func (s scope) withTotal(p *logical.Group, groups *pb.Relation) *pb.Relation {
	fields, err := s.server.Fields(s.ctx, groups)
	s.check(err)
	names, places := mapped(fields, (*pb.DataType_Field).GetName), make([]string, len(fields))
	if len(fields) != len(p.Items) {
		return groups
	}
	for i := range places {
		places[i] = fmt.Sprint("c", i)
	}
	marked := func(rows *pb.Relation, spare string) *pb.Relation {
		return project(&pb.Relation{ToDf: &pb.Names{Input: rows, Names: places}}, "*", spare+" AS spare")
	}
	spare := &pb.Aggregate{Input: &pb.Relation{Limit: &pb.Count{Input: s.plan(p.Input)}}, Type: pb.Aggregate_GROUP_BY}
	for _, item := range p.Items {
		spare.Aggregates = append(spare.Aggregates, s.expression(s.inTotal(s.meaning(item), p.Keys)))
	}
	rows := &pb.Relation{SetOperation: &pb.SetOperation{
		Left: marked(groups, "false"), Right: marked(&pb.Relation{Aggregate: spare}, "true"), Type: pb.SetOperation_UNION, All: new(true),
	}}
	rows = project(rows, "*", "count(*) OVER (PARTITION BY "+strings.Join(places[:len(p.Keys)], ", ")+") AS alike")
	rows = &pb.Relation{Filter: &pb.Filter{Input: rows, Condition: fromSQL("NOT spare OR alike = 1")}}
	return &pb.Relation{ToDf: &pb.Names{Input: project(rows, places...), Names: names}}
}

// inTotal returns what an item is in the total over no rows, where first gives a null of each key's type.
func (s scope) inTotal(e expr.Expr, keys []expr.Expr) expr.Expr {
	if slices.ContainsFunc(keys, func(key expr.Expr) bool {
		return strings.EqualFold(expr.Unaliased(s.meaning(key)).String(), e.String())
	}) {
		return &expr.Invoke{Name: "first", Args: []expr.Expr{e}}
	}
	if call, ok := e.(*expr.Invoke); ok {
		switch f := builtin.Registry().Lookup(call.Name); {
		case strings.EqualFold(call.Name, "grouping"):
			return expr.IntLiteral(columnar.TinyInt, 1)
		case strings.EqualFold(call.Name, "grouping_id"):
			return expr.IntLiteral(columnar.BigInt, 1<<len(keys)-1)
		case f == nil || f.IsAggregate && call.Over == nil:
			return e
		}
	}
	if children := e.Children(); len(children) > 0 {
		return e.WithChildren(mapped(children, func(child expr.Expr) expr.Expr { return s.inTotal(child, keys) }))
	}
	return e
}

func (s scope) pivot(p *logical.Pivot) *pb.Relation {
	if p.ImplicitKeys {
		return s.unknown()
	}
	return &pb.Relation{Aggregate: &pb.Aggregate{
		Input: s.plan(p.Input), Type: pb.Aggregate_PIVOT, Keys: mapped(p.Keys, s.key), Aggregates: mapped(p.Aggregates, s.expression),
		Pivot: &pb.Aggregate_Pivot{Column: s.expression(p.Column), Values: mapped(p.Values, s.pivotValue)},
	}}
}

func (s scope) unpivot(p *logical.Unpivot) *pb.Relation {
	if p.ImplicitKept || p.ExcludeNulls || p.Labels != nil || len(p.ValueNames) != 1 {
		return s.unknown()
	}
	unpivot := &pb.Unpivot{Input: s.plan(p.Input), Kept: mapped(p.Kept, s.expression), LabelName: p.LabelName, ValueName: p.ValueNames[0]}
	if len(p.Groups) > 0 {
		unpivot.Values = &pb.Unpivot_Values{Columns: mapped(slices.Concat(p.Groups...), s.expression)}
	}
	return &pb.Relation{Unpivot: unpivot}
}
