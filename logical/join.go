package logical

import (
	"fmt"
	"slices"

	"github.com/glintdf/glint/expr"
)

// A JoinType says which rows a join emits.
type JoinType uint8

// The join types. The last two are what subqueries become.
const (
	InnerJoin JoinType = iota
	LeftJoin
	RightJoin
	FullJoin
	SemiJoin   // left rows with a match
	AntiJoin   // left rows without one
	MarkJoin   // every left row, and in Join.Mark whether it has a match
	SingleJoin // as LeftJoin, but a second match is an error
)

func (t JoinType) String() string {
	return [...]string{"inner", "left", "right", "full", "semi", "anti", "mark", "single"}[t]
}

// Unpadded reports for the left and the right side whether the join emits its columns, and never as the nulls that
// stand for a missing match.
func (t JoinType) Unpadded() [2]bool {
	return [2]bool{t != RightJoin && t != FullJoin, t == InnerJoin || t == RightJoin}
}

// NeedsMatch reports for the left and the right side whether a row without a match has no effect on the result.
func (t JoinType) NeedsMatch() [2]bool {
	return [2]bool{t == InnerJoin || t == SemiJoin || t == RightJoin, t != RightJoin && t != FullJoin}
}

// A JoinStrategy is an algorithm that a hint asks for.
type JoinStrategy uint8

// The strategies, in the order in which Spark lets conflicting hints win.
const (
	AnyStrategy JoinStrategy = iota
	Broadcast
	SortMerge
	ShuffledHash
	Cartesian
)

func (s JoinStrategy) String() string {
	return [...]string{"any", "broadcast", "merge", "shuffle_hash", "shuffle_replicate_nl"}[s]
}

// A Join pairs the rows of two plans.
type Join struct {
	Type        JoinType
	Left, Right Plan
	// Condition is nil to pair every row with every row.
	Condition expr.Expr
	// Mark is the last column of a MarkJoin. It is never null.
	Mark *expr.Attribute
	// Lateral lets Right refer to the columns of Left. The optimizer removes it.
	Lateral bool
	// LeftHint and RightHint are the hints given for each side.
	LeftHint, RightHint JoinStrategy
}

// Output implements Plan.
func (j *Join) Output() []*expr.Attribute { return outputOf(j) }

// Children implements Plan.
func (j *Join) Children() []Plan { return []Plan{j.Left, j.Right} }

// WithChildren implements Plan.
func (j *Join) WithChildren(c []Plan) Plan {
	return with(j, func(j *Join) { j.Left, j.Right = c[0], c[1] })
}

// MapExprs implements Plan.
func (j *Join) MapExprs(f func(expr.Expr) expr.Expr) Plan {
	return mapExprs(j, f, func(j *Join, m *mapper) { j.Condition = m.one(j.Condition) })
}

func (j *Join) String() string {
	text := "Join " + j.Type.String()
	if j.Lateral {
		text += " lateral"
	}
	if j.Mark != nil {
		text += " " + j.Mark.String()
	}
	if j.Condition != nil {
		text += " on " + j.Condition.String()
	}
	if j.LeftHint != AnyStrategy || j.RightHint != AnyStrategy {
		text += fmt.Sprintf(" hints (%s, %s)", j.LeftHint, j.RightHint)
	}
	return text
}

// SplitColumns returns the columns that expressions read from each side. They may read no others but the mark. Only the
// right side's columns are listed to find out, since a long chain of joins has most on the left.
func (j *Join) SplitColumns(list ...expr.Expr) (left, right expr.IDSet) {
	left, right = expr.References(list...), expr.IDSet{}
	if len(left) == 0 {
		return left, right
	}
	for _, column := range j.Right.Output() {
		if left[column.ID] {
			right[column.ID] = true
			delete(left, column.ID)
		}
	}
	if j.Mark != nil {
		delete(left, j.Mark.ID)
	}
	return left, right
}

// A JoinKey is an equality between an expression over each side of a join.
type JoinKey struct {
	Left, Right expr.Expr
	// NullSafe makes null match null.
	NullSafe bool
}

// Keys splits the condition into equalities between the sides and the rest,
// which may be nil.
func (j *Join) Keys() (keys []JoinKey, residual expr.Expr) {
	left, right := j.SplitColumns(j.Condition)
	var rest []expr.Expr
	for _, term := range expr.Conjuncts(j.Condition) {
		if key, ok := asJoinKey(term, left, right); ok {
			keys = append(keys, key)
		} else {
			rest = append(rest, term)
		}
	}
	return keys, expr.Conjunction(rest...)
}

func asJoinKey(term expr.Expr, left, right expr.IDSet) (JoinKey, bool) {
	call, ok := term.(*expr.Call)
	if !ok || call.Name != "=" && call.Name != "<=>" {
		return JoinKey{}, false
	}
	l, r, _, ok := acrossSides(call, left, right)
	return JoinKey{l, r, call.Name == "<=>"}, ok
}

// A JoinBound is an inequality, strict or not, between a value of each side.
type JoinBound struct {
	Left, Right  expr.Expr
	LeftIsLesser bool
}

// Bounds returns the first few inequalities between the sides that the condition requires. Their
// operands are computed for every row, as keys are. So it leaves out one that may fail on rows which
// an earlier term keeps from it, or that fails on ordinary values of rows that have no key in common.
func (j *Join) Bounds() (bounds []JoinBound) {
	const mostBounds = 2
	keys, rest := j.Keys()
	left, right := j.SplitColumns(rest)
	guarded := false
	for _, term := range expr.Conjuncts(rest) {
		call, ok := term.(*expr.Call)
		isSafe := !expr.CanFail(term) || !guarded && (len(keys) == 0 || !expr.NeedsGuard(term))
		if ok && isInequality(call) && isSafe {
			if l, r, swapped, ok := acrossSides(call, left, right); ok && l.Type().Equal(r.Type()) {
				bounds = append(bounds, JoinBound{l, r, (call.Name[0] == '<') != swapped})
				continue
			}
		}
		guarded = true
	}
	return bounds[:min(len(bounds), mostBounds)]
}

func isInequality(call *expr.Call) bool {
	return slices.Contains([]string{"<", "<=", ">", ">="}, call.Name)
}

// acrossSides returns the operands of a comparison by side, if each reads just one.
func acrossSides(call *expr.Call, left, right expr.IDSet) (l, r expr.Expr, swapped, ok bool) {
	if l, r = call.Args[0], call.Args[1]; !left.Covers(l) {
		l, r, swapped = r, l, true
	}
	return l, r, swapped, !expr.IsVolatile(call) && left.Covers(l) && right.Covers(r) && !left.Covers(r) && !right.Covers(l)
}
