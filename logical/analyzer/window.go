package analyzer

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

func (r *resolver) windowSpec(spec *expr.WindowSpec) *expr.WindowSpec {
	resolved := &expr.WindowSpec{PartitionBy: r.values(spec.PartitionBy), OrderBy: r.sortKeys(spec.OrderBy)}
	for i, key := range resolved.PartitionBy {
		resolved.PartitionBy[i] = r.comparableForm(r.groupable(key))
	}
	for _, key := range resolved.OrderBy {
		key.Input = r.comparableForm(key.Input)
	}
	if resolved.Frame = defaultFrame(spec); spec.Frame != nil {
		*resolved.Frame = *spec.Frame
		r.frame(resolved.Frame, resolved.OrderBy)
	}
	return resolved
}

// defaultFrame is the whole partition, or with an order the rows up to the last peer.
func defaultFrame(spec *expr.WindowSpec) *expr.WindowFrame {
	if len(spec.OrderBy) > 0 {
		return &expr.WindowFrame{Range: true, End: expr.Bound{Kind: expr.CurrentRow}}
	}
	return &expr.WindowFrame{End: expr.Bound{Kind: expr.UnboundedFollowing}}
}

func (r *resolver) badFrame(subcondition sqlerr.Condition, why string) {
	r.fail(sqlerr.DatatypeMismatch+"."+subcondition, "The window's frame is invalid: %s.", why)
}

// checkFrame refuses a frame for a function that has its own.
func (r *resolver) checkFrame(call *expr.Windowed) {
	function, ok := call.Func.(*expr.WindowFunc)
	if !ok || function.Name == "nth_value" {
		return
	}
	own := expr.WindowFrame{Range: function.Name == "cume_dist", End: expr.Bound{Kind: expr.CurrentRow}}
	if *call.Over.Frame != own || function.Name == "lag" || function.Name == "lead" {
		r.fail("INVALID_WINDOW_FRAME", "The window of %s cannot have this frame.", function.Name)
	}
}

// frame resolves the offsets of a frame in place. It may widen the sort key.
func (r *resolver) frame(frame *expr.WindowFrame, order []*expr.SortKey) {
	offsets := keep([]*expr.Bound{&frame.Start, &frame.End}, func(b *expr.Bound) bool { return b.Offset != nil })
	for _, bound := range offsets {
		r.offset(bound)
	}
	start, end := frame.Start, frame.End
	if start.Kind == expr.UnboundedFollowing || end.Kind == expr.UnboundedPreceding || len(offsets) == 2 && r.startsAfterEnd(start, end) {
		r.badFrame("SPECIFIED_WINDOW_FRAME_WRONG_COMPARISON", "it starts after it ends")
	}
	switch unbounded := start.Kind == expr.UnboundedPreceding && end.Kind == expr.UnboundedFollowing; {
	case !frame.Range:
		for _, bound := range offsets {
			if !bound.Offset.Type().IsInteger() {
				r.badFrame("SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", "a number of rows must be an integer")
			}
			bound.Offset = expr.IntLiteral(columnar.BigInt, r.constant(bound.Offset).Int64(0))
		}
	case len(order) == 0 && !unbounded:
		r.badFrame("RANGE_FRAME_WITHOUT_ORDER", "RANGE needs ORDER BY")
	case len(offsets) > 0 && len(order) > 1:
		r.badFrame("RANGE_FRAME_MULTI_ORDER", "RANGE with a distance needs exactly one sort key")
	case len(offsets) > 0:
		r.rangeBounds(order[0], offsets)
	}
}

// offset makes a bound's offset a constant that is not negative.
func (r *resolver) offset(bound *expr.Bound) {
	value := r.constant(r.value(bound.Offset))
	if value == nil || value.IsNull(0) {
		r.badFrame("SPECIFIED_WINDOW_FRAME_WITHOUT_FOLDABLE", "a distance must be a constant that is not null")
	}
	bound.Offset = &expr.Literal{Value: value}
	if !value.Type.IsNumeric() && !value.Type.IsInterval() {
		r.badFrame("SPECIFIED_WINDOW_FRAME_UNACCEPTED_TYPE", "a distance must be a number or an interval")
	}
	if opposite := r.call("negative", bound.Offset); r.holds("<", bound.Offset, opposite) {
		bound.Kind, bound.Offset = expr.Preceding+expr.Following-bound.Kind, &expr.Literal{Value: r.constant(opposite)}
	}
}

func (a *analyzer) holds(operator string, x, y expr.Expr) bool {
	return columnar.At[bool](a.constant(a.call(operator, x, y)), 0)
}

func (a *analyzer) startsAfterEnd(start, end expr.Bound) bool {
	signed := func(b expr.Bound) expr.Expr {
		if b.Kind == expr.Preceding {
			return a.call("negative", b.Offset)
		}
		return b.Offset
	}
	return a.holds(">", signed(start), signed(end))
}

// rangeBounds turns distances into the sort key's value at each bound. The key is
// widened to their type, so that no bound overflows it.
func (r *resolver) rangeBounds(key *expr.SortKey, bounds []*expr.Bound) {
	t := key.Input.Type()
	if t.IsInteger() {
		key.Input = r.cast(key.Input, columnar.BigInt)
	}
	common := key.Input.Type()
	for _, bound := range bounds {
		switch distance := bound.Offset.Type(); {
		case t.IsNumeric() && distance.IsNumeric() && t.Kind != columnar.KindDecimal:
			bound.Offset = r.cast(bound.Offset, key.Input.Type())
		case t.IsNumeric() && distance.IsNumeric(), t.IsDatetime() && distance.IsInterval(),
			t.IsInterval() && distance.Kind == t.Kind, t.Kind == columnar.KindDate && distance.IsInteger():
		default:
			r.badFrame("RANGE_FRAME_INVALID_TYPE", "a distance of type "+distance.String()+" does not suit a sort key of type "+t.String())
		}
		if t.Kind == columnar.KindDate && bound.Offset.Type().IsInteger() {
			bound.Offset = r.cast(bound.Offset, columnar.Int)
		}
		operator := "+"
		if (bound.Kind == expr.Preceding) != key.Descending {
			operator = "-"
		}
		bound.Offset = r.call(operator, key.Input, bound.Offset)
		common = coerce.Common(common, bound.Offset.Type())
	}
	key.Input = r.cast(key.Input, common)
	for _, bound := range bounds {
		bound.Offset = r.cast(bound.Offset, common)
	}
}

// extractWindows moves window functions into Window nodes on top of p, one for
// each way of partitioning and ordering. Those that p already ends in take functions too.
func extractWindows(p logical.Plan, list []expr.Expr) (logical.Plan, []expr.Expr) {
	var calls, orderings expr.Index
	var results []*expr.Attribute
	_, isOnWindow := p.(*logical.Window)
	extract := func(e expr.Expr) expr.Expr {
		call, ok := e.(*expr.Windowed)
		if !ok {
			return e
		}
		if i := calls.Add(call); i < len(results) {
			return results[i]
		}
		alias := expr.NewAlias(call, "window")
		var node *logical.Window
		// A select list of many different windows need not search the nodes that it has made.
		known := len(orderings.Items)
		if orderings.Add(orderingOf(call.Over)) < known || isOnWindow {
			node = windowFor(p, call)
		}
		if node == nil {
			node = &logical.Window{Input: p}
			p = node
		}
		node.Items = append(node.Items, alias)
		results = append(results, expr.Output(alias))
		return results[len(results)-1]
	}
	list, _ = tree.Map(list, func(e expr.Expr) expr.Expr { return expr.TransformUp(e, extract) })
	return p, list
}

// orderingOf returns an expression that is equal for windows with the same partitions and order. It is not for evaluating.
func orderingOf(spec *expr.WindowSpec) expr.Expr {
	return &expr.Junction{Terms: slices.Concat(spec.PartitionBy, expr.List(spec.OrderBy))}
}

// windowFor finds a node that call can join: one with its partitions and order,
// above any whose results it reads.
func windowFor(top logical.Plan, call *expr.Windowed) *logical.Window {
	reads := tree.Collect[*expr.Attribute](expr.Expr(call))
	isRead := func(item expr.Expr) bool {
		id := item.(*expr.Alias).ID
		return slices.ContainsFunc(reads, func(column *expr.Attribute) bool { return column.ID == id })
	}
	sameKey := func(a, b *expr.SortKey) bool { return expr.Equal(a, b) }
	for node, ok := top.(*logical.Window); ok && !slices.ContainsFunc(node.Items, isRead); node, ok = node.Input.(*logical.Window) {
		spec := expr.Unaliased(node.Items[0]).(*expr.Windowed).Over
		if slices.EqualFunc(spec.PartitionBy, call.Over.PartitionBy, expr.Equal) && slices.EqualFunc(spec.OrderBy, call.Over.OrderBy, sameKey) {
			return node
		}
	}
	return nil
}
