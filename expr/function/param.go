package function

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/coerce"
)

// A Param declares one parameter, and what its argument is converted to.
type Param struct {
	Name string
	// Expects describes the acceptable types, for error messages.
	Expects string
	// Coerce returns the type that an argument is cast to, or nil to refuse it.
	// A nil Coerce takes the argument as it is.
	Coerce    func(from *columnar.Type) *columnar.Type
	Omissible bool
	// Default, unless nil, stands for an argument that is left out before one that is given by name.
	Default  expr.Expr
	Repeated bool
	IsLambda bool
}

// Optional lets the argument be left out.
func (p Param) Optional() Param {
	p.Omissible = true
	return p
}

// OptionalAs is Optional, and says what leaving the argument out means.
func (p Param) OptionalAs(value expr.Expr) Param {
	p.Omissible, p.Default = true, value
	return p
}

// Variadic lets the last parameter take further arguments.
func (p Param) Variadic() Param {
	p.Repeated = true
	return p
}

// Any accepts every type.
func Any(name string) Param { return Param{Name: name} }

// Lambda accepts a lambda, which Bind must resolve with Site.Lambda.
func Lambda(name string) Param { return Param{Name: name, Expects: "a lambda", IsLambda: true} }

// Typed accepts the kinds of the given types as they are, and converts any other
// argument to the first of them that it implicitly can. A timestamp of nanoseconds that
// is not among them counts as one of microseconds.
func Typed(name string, types ...*columnar.Type) Param {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = t.String()
	}
	return Param{Name: name, Expects: strings.Join(names, " or "), Coerce: func(from *columnar.Type) *columnar.Type {
		for _, given := range [...]*columnar.Type{from, from.InMicros()} {
			if !given.IsNested() && slices.ContainsFunc(types, func(t *columnar.Type) bool { return t.Kind == given.Kind }) {
				return given
			}
		}
		if i := slices.IndexFunc(types, func(t *columnar.Type) bool { return coerce.Implicit(from, t) }); i >= 0 {
			return types[i]
		}
		return nil
	}}
}

// Matching accepts the types that satisfy test as they are. It converts a null
// to fallback, and a string too unless fallback is nested.
func Matching(name, expects string, test func(*columnar.Type) bool, fallback *columnar.Type) Param {
	return Param{Name: name, Expects: expects, Coerce: func(from *columnar.Type) *columnar.Type {
		switch {
		case test(from):
			return from
		case test(from.InMicros()):
			return from.InMicros()
		case from.Kind == columnar.KindVoid, from.Kind == columnar.KindString && !fallback.IsNested():
			return fallback
		default:
			return nil
		}
	}}
}

// String accepts what converts to a string.
func String(name string) Param { return Typed(name, columnar.String) }

// Int accepts what converts to an int.
func Int(name string) Param { return Typed(name, columnar.Int) }

// BigInt accepts what converts to a bigint.
func BigInt(name string) Param { return Typed(name, columnar.BigInt) }

// Double accepts what converts to a double.
func Double(name string) Param { return Typed(name, columnar.Double) }

// Boolean accepts what converts to a boolean.
func Boolean(name string) Param { return Typed(name, columnar.Boolean) }

// Numeric accepts any number, and reads a string as a double.
func Numeric(name string) Param {
	return Matching(name, "a number", (*columnar.Type).IsNumeric, columnar.Double)
}

// Orderable accepts every type whose values have an order.
func Orderable(name string) Param {
	return Matching(name, "an orderable type", (*columnar.Type).IsOrderable, columnar.Void)
}

// Array accepts any array.
func Array(name string) Param {
	isArray := func(t *columnar.Type) bool { return t.Kind == columnar.KindArray }
	return Matching(name, "an array", isArray, columnar.Array(columnar.Void))
}

// Map accepts any map.
func Map(name string) Param {
	isMap := func(t *columnar.Type) bool { return t.Kind == columnar.KindMap }
	return Matching(name, "a map", isMap, columnar.Map(columnar.Void, columnar.Void))
}

// Only accepts the types that satisfy test as they are, and converts nothing but
// a null, to fallback.
func Only(name, expects string, test func(*columnar.Type) bool, fallback *columnar.Type) Param {
	return Param{Name: name, Expects: expects, Coerce: func(from *columnar.Type) *columnar.Type {
		switch {
		case from.Kind == columnar.KindVoid:
			return fallback
		case test(from):
			return from
		case test(from.InMicros()):
			return from.InMicros()
		default:
			return nil
		}
	}}
}
