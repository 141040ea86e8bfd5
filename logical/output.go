package logical

import (
	"slices"

	"github.com/glintdf/glint/expr"
)

// appendOutput appends the output of p. Through nodes that add to their input's columns it fills one slice, where
// asking each for its Output would copy the columns again at every level.
func appendOutput(columns []*expr.Attribute, p Plan) []*expr.Attribute {
	switch n := p.(type) {
	case *Filter:
		return appendOutput(columns, n.Input)
	case *Generate:
		return append(appendOutput(columns, n.Input), n.Generated...)
	case *Window:
		return appendItems(appendOutput(columns, n.Input), n.Items)
	case *Project:
		return appendItems(columns, n.Items)
	case *Join:
		columns = appendOutput(columns, n.Left)
		switch n.Type {
		case SemiJoin, AntiJoin:
			return columns
		case MarkJoin:
			return append(columns, n.Mark)
		default:
			return appendOutput(columns, n.Right)
		}
	default:
		return append(columns, p.Output()...)
	}
}

func appendItems(columns []*expr.Attribute, items []expr.Expr) []*expr.Attribute {
	for _, item := range items {
		columns = append(columns, expr.Output(item))
	}
	return columns
}

// outputOf is appendOutput to a new slice, with no room that two callers could both append to.
func outputOf(p Plan) []*expr.Attribute {
	const usualWidth = 16
	return slices.Clip(appendOutput(make([]*expr.Attribute, 0, usualWidth), p))
}
