package expr

import (
	"math"
	"time"

	"github.com/glintdf/glint/sqlerr"
)

// A Window says which rows a function sees beside each row; see Column.Over. The zero Window is all rows.
//
//	expr.Sum("amount").Over(expr.PartitionBy("user").OrderBy("time").Rows(-6, 0))
type Window struct{ spec WindowSpec }

// Unbounded reaches the end of the partition in Window.Rows and Window.Range, and -Unbounded its start.
const Unbounded = math.MaxInt

// PartitionBy returns the window of the rows that have the same keys.
func PartitionBy(keys ...ColumnOrName) Window {
	origin := sqlerr.Caller(1)
	return Window{WindowSpec{PartitionBy: ToList(keys, func(key ColumnOrName) Expr { return Unaliased(ToColumn(key, origin)) })}}
}

// OrderBy returns the window of all rows, in order.
func OrderBy(keys ...ColumnOrName) Window {
	return Window{WindowSpec{OrderBy: sortKeys(keys, sqlerr.Caller(1))}}
}

// OrderBy orders each partition. Unless Rows or Range say otherwise, an aggregate then sees the rows up to the last
// one that ties with the current row.
func (w Window) OrderBy(keys ...ColumnOrName) Window {
	w.spec.OrderBy = sortKeys(keys, sqlerr.Caller(1))
	return w
}

// Rows limits the window by position: 0 is the current row, -1 the one before it, 1 the one after.
func (w Window) Rows(from, to int) Window {
	w.spec.Frame = &WindowFrame{Start: bound(from), End: bound(to)}
	return w
}

// Range limits the window by distance from the current row's sort key. The distances are ints, float64s or
// time.Durations, negative for earlier rows.
func (w Window) Range(from, to any) Window {
	w.spec.Frame = &WindowFrame{Range: true, Start: bound(from), End: bound(to)}
	return w
}

func bound(distance any) Bound {
	origin := sqlerr.Caller(2)
	switch d := distance.(type) {
	case int:
		return signedBound(d, origin)
	case int64:
		return signedBound(d, origin)
	case float64:
		return signedBound(d, origin)
	case time.Duration:
		return signedBound(d, origin)
	}
	return Bound{Kind: Following, Offset: invalid(origin, sqlerr.New(sqlerr.InvalidParameter, "A window's distance cannot be a %T.", distance))}
}

func signedBound[T int | int64 | float64 | time.Duration](distance T, origin *sqlerr.Origin) Bound {
	switch {
	case distance <= -Unbounded:
		return Bound{Kind: UnboundedPreceding}
	case distance >= Unbounded:
		return Bound{Kind: UnboundedFollowing}
	case distance < 0:
		return Bound{Kind: Preceding, Offset: ToValue(-distance, origin)}
	case distance > 0:
		return Bound{Kind: Following, Offset: ToValue(distance, origin)}
	}
	return Bound{Kind: CurrentRow}
}

func sortKeys(args []ColumnOrName, origin *sqlerr.Origin) []*SortKey {
	return nodes[*SortKey](ToList(args, func(key ColumnOrName) Expr { return ToSortKey(ToColumn(key, origin)) }))
}
