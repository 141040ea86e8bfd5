package frame

import (
	"cmp"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// A Direction says where [DataFrame.AsOfJoin] looks for a row's match.
type Direction uint8

// The directions. Of rows with the same value, looking back finds the last and looking ahead the first.
const (
	// Backward finds the latest row that is not later.
	Backward Direction = iota
	// Forward finds the earliest row that is not earlier.
	Forward
	// Nearest finds the closer of those two, or if they are as close the earlier.
	Nearest
)

// AsOf says how [DataFrame.AsOfJoin] matches rows.
type AsOf struct {
	// On names the column that orders the rows, usually a time.
	On string
	// By names the columns that must be equal.
	By []string
	// RightOn and RightBy are the right frame's names for those, if they differ.
	RightOn string
	RightBy []string

	Direction Direction
	// Tolerance, unless nil, is how far apart the two values may be: a number, or a time.Duration.
	Tolerance expr.ColumnOrValue
	// Strict leaves out the rows whose value is exactly the same.
	Strict bool
}

// AsOfJoin adds to each row the columns of the row of right that is closest to it in time, or nulls if
// there is none. Neither frame need be sorted. A column of On or By that has the same name in both appears once.
//
//	trades.AsOfJoin(quotes, frame.AsOf{On: "time", By: []string{"ticker"}, Tolerance: 2 * time.Second})
func (df *DataFrame) AsOfJoin(right *DataFrame, match AsOf) *DataFrame {
	s := df.step()
	if match.RightBy == nil {
		match.RightBy = match.By
	}
	switch {
	case match.On == "":
		s.refuse("AsOfJoin needs On, the name of the column that orders the rows.")
	case len(match.RightBy) != len(match.By):
		s.refuse("AsOfJoin needs as many names in RightBy as in By.")
	case match.Direction > Nearest:
		s.refuse("The direction of AsOfJoin must be Backward, Forward or Nearest.")
	}
	asOf := &logical.AsOf{
		Direction: logical.AsOfDirection(min(match.Direction, Nearest)), Strict: match.Strict,
		RightNames: append(s.joinNames(match.RightBy...), s.name(cmp.Or(match.RightOn, match.On))),
	}
	if match.Tolerance != nil {
		asOf.Tolerance = expr.Unaliased(s.value(match.Tolerance))
	}
	return s.frame(&logical.UnresolvedJoin{
		Type: logical.LeftJoin, Left: df.plan, Right: s.input(right), Origin: s.origin,
		Using: append(s.joinNames(match.By...), s.name(match.On)), AsOf: asOf,
	})
}
