package scan

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/physical/eval"
)

var ops = map[string]io.Op{
	"=": io.In, "in": io.In, "<": io.Less, "<=": io.LessOrEqual, ">": io.Greater, ">=": io.GreaterOrEqual,
	"isnull": io.IsNull, "isnotnull": io.IsNotNull,
}

// AsPredicate returns a conjunct in the form that tables skip rows by, if it has one.
func AsPredicate(term expr.Expr, columns []*expr.Attribute) (io.Predicate, bool) {
	var subject expr.Expr
	var p io.Predicate
	if test, ok := eval.AsComparison(term); ok {
		subject, p.Op, p.Values = test.Subject, ops[test.Op], test.Value
	} else if call, ok := term.(*expr.Call); ok && call.Variant == "" { // A program's own function has a variant.
		switch call.Name {
		case "isnull", "isnotnull":
			subject, p.Op = call.Args[0], ops[call.Name]
		case "in":
			if list, ok := call.Args[1].(*expr.Literal); ok && !list.IsNull() {
				subject, p.Values = call.Args[0], list.Value.Elements(nil).SortedValues()
			}
		}
	}
	p.Column = slices.IndexFunc(columns, func(c *expr.Attribute) bool { return expr.Equal(c, subject) })
	return p, p.Column >= 0 && !subject.Type().IsNested() && subject.Type().Kind != columnar.KindVoid
}

// AsRange returns a test of one of the columns in the form that tables take, or nil if it tests none.
func AsRange(r eval.Range, columns []*expr.Attribute) *io.Range {
	at := slices.IndexFunc(columns, func(c *expr.Attribute) bool { return r.Column != nil && c.ID == r.Column.ID })
	if at < 0 {
		return nil
	}
	return &io.Range{Column: at, Lo: r.Lo, Hi: r.Hi, Outside: r.Outside}
}
