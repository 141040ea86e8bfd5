package logical

import (
	"slices"

	"github.com/glintdf/glint/expr"
)

// A Passage says which conditions on a node's output can be tested on one of its inputs instead, with the same result.
// Filter pushdown and runtime filters both follow it.
type Passage struct {
	// Columns are the columns that such a condition may read.
	Columns expr.IDSet
	// Sources spell those that the node defines in terms of the input.
	Sources map[expr.ID]expr.Expr
}

// PassageInto returns the passage from p to its child with the given index, or nil if no condition passes.
func PassageInto(p Plan, input int) *Passage {
	if AnyExpr(p, expr.IsVolatile) {
		return nil
	}
	switch n := p.(type) {
	case *Filter, *Sort, *Repartition, *Generate:
		return unchanged(p.Children()[0].Output())
	case *Project:
		return defined(n.Items)
	case *Aggregate:
		if len(n.Keys) > 0 {
			return defined(n.Keys)
		}
	case *Window:
		return wholePartitions(n)
	case *Expand:
		return commonToProjections(n)
	case *Union:
		return paired(n.Columns, n.Inputs[input].Output())
	case *Let:
		if isBody := input == 1; isBody {
			return unchanged(n.Output())
		}
	case *AsOfJoin:
		if isLeft := input == 0; isLeft { // without a right row, another would be found
			return unchanged(n.Left.Output())
		}
	case *Join:
		if n.Type.Unpadded()[input] {
			return unchanged(p.Children()[input].Output())
		}
	}
	return nil
}

// Source returns the column of the input that a column of the output is a copy of, if a condition on it passes.
func (p *Passage) Source(column expr.ID) (source expr.ID, ok bool) {
	if p == nil || !p.Columns[column] {
		return 0, false
	}
	switch definition := p.Sources[column].(type) {
	case nil:
		return column, true
	case *expr.Attribute:
		return definition.ID, true
	default:
		return 0, false
	}
}

func unchanged(columns []*expr.Attribute) *Passage { return &Passage{Columns: expr.IDs(columns)} }

func defined(items []expr.Expr) *Passage {
	passage := &Passage{make(expr.IDSet, len(items)), map[expr.ID]expr.Expr{}}
	for _, item := range items {
		switch item := item.(type) {
		case *expr.Attribute:
			passage.Columns[item.ID] = true
		case *expr.Alias:
			passage.Columns[item.ID] = true
			passage.Sources[item.ID] = item.Input
		}
	}
	return passage
}

func paired(columns, sources []*expr.Attribute) *Passage {
	passage := &Passage{expr.IDs(columns), make(map[expr.ID]expr.Expr, len(columns))}
	for i, column := range columns {
		passage.Sources[column.ID] = sources[i]
	}
	return passage
}

// wholePartitions passes conditions on a window's keys: dropping one partition changes nothing in the others.
func wholePartitions(w *Window) *Passage {
	passage := &Passage{Columns: expr.IDSet{}}
	for _, key := range expr.Unaliased(w.Items[0]).(*expr.Windowed).Over.PartitionBy {
		if column, ok := key.(*expr.Attribute); ok {
			passage.Columns[column.ID] = true
		}
	}
	return passage
}

func commonToProjections(e *Expand) *Passage {
	passage := &Passage{expr.IDSet{}, map[expr.ID]expr.Expr{}}
	for i, source := range e.Projections[0] {
		differs := func(projection []expr.Expr) bool { return !expr.Equal(projection[i], source) }
		if !slices.ContainsFunc(e.Projections, differs) {
			passage.Columns[e.Columns[i].ID] = true
			passage.Sources[e.Columns[i].ID] = source
		}
	}
	return passage
}
