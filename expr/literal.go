package expr

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/display"
)

// A Literal is a constant.
type Literal struct {
	leaf
	// Value is a frozen, flat vector of one row.
	Value *columnar.Vector
	// Derived marks the value of something that was not written as a literal, such as cast(2 AS INT).
	Derived bool
	// Nanos, unless nil, is the timestamp of nanoseconds that was written, where Value has only its microseconds.
	// A cast to such a timestamp starts from it.
	Nanos *columnar.Vector
}

// Null returns the null of a type.
func Null(t *columnar.Type) *Literal { return &Literal{Value: columnar.NullScalar(t)} }

// BoolLiteral returns true or false.
func BoolLiteral(b bool) *Literal { return &Literal{Value: columnar.Scalar(columnar.Boolean, b)} }

// IntLiteral returns a constant of a type with integer storage.
func IntLiteral(t *columnar.Type, n int64) *Literal { return &Literal{Value: columnar.IntScalar(t, n)} }

// DoubleLiteral returns a double.
func DoubleLiteral(x float64) *Literal { return &Literal{Value: columnar.Scalar(columnar.Double, x)} }

// StringLiteral returns a string.
func StringLiteral(s string) *Literal {
	return &Literal{Value: columnar.TextScalar(columnar.String, s)}
}

// Type implements Expr.
func (l *Literal) Type() *columnar.Type { return l.Value.Type }

// WithChildren implements Expr.
func (l *Literal) WithChildren([]Expr) Expr { return l }
func (l *Literal) String() string           { return literalText(l.Value) }

// IsNull reports whether the constant is null.
func (l *Literal) IsNull() bool { return l.Value.IsNull(0) }

func literalText(value *columnar.Vector) string { return display.Literal(value, 0, temporal.UTC) }
