package expr

import (
	"strings"

	"github.com/glintdf/glint/columnar"
)

// The nodes in this file evaluate a child only for the rows that earlier
// children have left undecided, so an earlier child can guard a later one.

// A Junction is the AND or the OR of two or more booleans, in three-valued logic.
type Junction struct {
	Or    bool
	Terms []Expr
}

// Type implements Expr.
func (j *Junction) Type() *columnar.Type { return columnar.Boolean }

// Children implements Expr.
func (j *Junction) Children() []Expr { return j.Terms }

// WithChildren implements Expr.
func (j *Junction) WithChildren(c []Expr) Expr { return &Junction{j.Or, c} }

func (j *Junction) String() string {
	if j.Or {
		return callText("or", j.Terms)
	}
	return callText("and", j.Terms)
}

// Conjuncts returns the terms that e is the AND of; for nil, none.
func Conjuncts(e Expr) []Expr { return appendTerms(nil, false, e) }

// Disjuncts returns the terms that e is the OR of; for nil, none.
func Disjuncts(e Expr) []Expr { return appendTerms(nil, true, e) }

// Conjunction returns the AND of the resolved terms that are not nil, or nil.
func Conjunction(terms ...Expr) Expr { return junctionOf(false, terms) }

// Disjunction returns the OR of the resolved terms that are not nil, or nil.
func Disjunction(terms ...Expr) Expr { return junctionOf(true, terms) }

func junctionOf(or bool, terms []Expr) Expr {
	switch flat := appendTerms(nil, or, terms...); len(flat) {
	case 0:
		return nil
	case 1:
		return flat[0]
	default:
		return &Junction{or, flat}
	}
}

func appendTerms(flat []Expr, or bool, terms ...Expr) []Expr {
	for _, term := range terms {
		if j, ok := term.(*Junction); ok && j.Or == or {
			flat = appendTerms(flat, or, j.Terms...)
		} else if term != nil {
			flat = append(flat, term)
		}
	}
	return flat
}

// A Case is the result of the first branch whose condition is true.
type Case struct {
	// Args are condition, result, condition, result, and last the default. The
	// results have one type.
	Args []Expr
}

// Default returns the result when no condition is true.
func (c *Case) Default() Expr { return c.Args[len(c.Args)-1] }

// Type implements Expr.
func (c *Case) Type() *columnar.Type { return c.Default().Type() }

// Children implements Expr.
func (c *Case) Children() []Expr { return c.Args }

// WithChildren implements Expr.
func (c *Case) WithChildren(args []Expr) Expr { return &Case{args} }

func (c *Case) String() string {
	var text strings.Builder
	text.WriteString("CASE")
	for i := 0; i+1 < len(c.Args); i += 2 {
		text.WriteString(" WHEN " + c.Args[i].String() + " THEN " + c.Args[i+1].String())
	}
	if len(c.Args)%2 == 1 {
		text.WriteString(" ELSE " + c.Default().String())
	}
	return text.String() + " END"
}

// A FirstNonNull is coalesce: the first of its arguments, which have one type,
// that is not null.
type FirstNonNull struct{ Args []Expr }

// Type implements Expr.
func (f *FirstNonNull) Type() *columnar.Type { return f.Args[0].Type() }

// Children implements Expr.
func (f *FirstNonNull) Children() []Expr { return f.Args }

// WithChildren implements Expr.
func (f *FirstNonNull) WithChildren(args []Expr) Expr { return &FirstNonNull{args} }
func (f *FirstNonNull) String() string                { return callText("coalesce", f.Args) }
