package logical

import (
	"fmt"
	"slices"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
)

// An AsOfDirection says on which side of a left row's value an as-of join looks.
type AsOfDirection uint8

// The directions. Of right rows with equal values, looking back finds the last and looking ahead the first.
const (
	Backward AsOfDirection = iota // the greatest value that is not after it
	Forward                       // the least value that is not before it
	Nearest                       // the closer of those two, or if they are as close the earlier
)

func (d AsOfDirection) String() string { return [...]string{"backward", "forward", "nearest"}[d] }

// AsOf makes an UnresolvedJoin an as-of join. Its Condition is equalities and one inequality,
// which decides the direction; or else the last of its Using columns is the one that orders rows.
// The fields apply only with Using.
type AsOf struct {
	Direction AsOfDirection
	// Strict leaves out the right rows whose value equals the left's.
	Strict bool
	// RightNames, unless nil, are the right side's names for the Using columns.
	RightNames []*expr.Name
	// Tolerance, unless nil, is how far apart the two values may be.
	Tolerance expr.Expr
}

// An AsOfJoin pairs each left row with at most one right row: among those with its keys, the
// one whose value of RightOrder is next to its LeftOrder. A null value matches nothing.
type AsOfJoin struct {
	// Type is InnerJoin or LeftJoin.
	Type                  JoinType
	Left, Right           Plan
	Keys                  []JoinKey
	LeftOrder, RightOrder expr.Expr
	Direction             AsOfDirection
	Strict                bool
	// Tolerance, unless nil, is a condition that the pair must meet. No other row is tried if it does not.
	Tolerance expr.Expr
}

// AsAsOf returns the as-of join that a join's condition describes, or nil unless that is equalities
// between the sides and exactly one inequality.
func (j *Join) AsAsOf() *AsOfJoin {
	keys, rest := j.Keys()
	call, ok := rest.(*expr.Call)
	if !ok || !isInequality(call) || len(tree.Collect[*expr.Subquery](j.Condition)) > 0 {
		return nil
	}
	left, right, swapped, ok := acrossSides(call, expr.IDs(j.Left.Output()), expr.IDs(j.Right.Output()))
	if !ok {
		return nil
	}
	join := &AsOfJoin{Type: j.Type, Left: j.Left, Right: j.Right, Keys: keys, LeftOrder: left, RightOrder: right}
	join.Strict = call.Name == "<" || call.Name == ">"
	if leftIsLesser := (call.Name[0] == '<') != swapped; leftIsLesser {
		join.Direction = Forward
	}
	return join
}

// Output implements Plan.
func (j *AsOfJoin) Output() []*expr.Attribute {
	return slices.Concat(j.Left.Output(), j.Right.Output())
}

// Children implements Plan.
func (j *AsOfJoin) Children() []Plan { return []Plan{j.Left, j.Right} }

// WithChildren implements Plan.
func (j *AsOfJoin) WithChildren(c []Plan) Plan {
	return with(j, func(j *AsOfJoin) { j.Left, j.Right = c[0], c[1] })
}

// MapExprs implements Plan.
func (j *AsOfJoin) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(j, f, func(j *AsOfJoin, m *mapper) {
		j.Keys = slices.Clone(j.Keys)
		for i, key := range j.Keys {
			j.Keys[i].Left, j.Keys[i].Right = m.one(key.Left), m.one(key.Right)
		}
		j.LeftOrder, j.RightOrder = m.one(j.LeftOrder), m.one(j.RightOrder)
		j.Tolerance = m.one(j.Tolerance)
	})
}

func (j *AsOfJoin) String() string {
	direction := j.Direction.String()
	if j.Strict {
		direction = "strictly " + direction
	}
	var text strings.Builder
	fmt.Fprintf(&text, "AsOfJoin %s %s from %s to %s", j.Type, direction, j.LeftOrder, j.RightOrder)
	for _, key := range j.Keys {
		operator := "="
		if key.NullSafe {
			operator = "<=>"
		}
		fmt.Fprintf(&text, " by (%s %s %s)", key.Left, operator, key.Right)
	}
	if j.Tolerance != nil {
		text.WriteString(" within " + j.Tolerance.String())
	}
	return text.String()
}
