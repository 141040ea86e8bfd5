// Package nested declares the functions on structs, arrays and maps, those that
// take lambdas, and the generators.
//
// Most kernels here never touch an element. They work out which elements each
// row of the result has, and then gather them in one step, whatever their type.
package nested

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/sqlerr"
)

// The families of this package.
var (
	Structs = function.Family{Name: "struct", Funcs: []*function.Func{makeStruct, namedStruct}}
	Arrays  = function.Family{Name: "array", Funcs: []*function.Func{
		makeArray, arrayRepeat, sequence, arraysZip,
		size, arraySize, elementAt, tryElementAt, get, arraySubscript, arrayField,
		arrayContains, arrayPosition, arrayRemove, arrayMin, arrayMax, arrayJoin,
		arrayConcat, arrayAppend, arrayPrepend, arrayInsert, arrayCompact, slice, flatten,
		arrayDistinct, arrayUnion, arrayIntersect, arrayExcept, arraysOverlap,
		sortArray, arrayReverse, shuffle,
	}}
	Maps = function.Family{Name: "map", Funcs: []*function.Func{
		makeMap, mapFromArrays, mapFromEntries, mapConcat, mapKeys, mapValues, mapEntries, mapContainsKey, mapSubscript,
	}}
	Lambdas = function.Family{Name: "lambda", Funcs: []*function.Func{
		transform, filter, exists, forall, zipWith, reduce, arraySort, mapFilter, transformKeys, transformValues, mapZipWith,
	}}
	Generators = function.Family{Name: "generator", Funcs: []*function.Func{
		explode, explodeOuter, posexplode, posexplodeOuter, inline, inlineOuter, stack,
	}}
)

var oneArray = []function.Param{function.Array("array")}

// index accepts the integers that widen to t.
func index(name string, t *columnar.Type) function.Param {
	return function.Param{Name: name, Expects: t.String(), Coerce: func(from *columnar.Type) *columnar.Type {
		if from.Kind == columnar.KindVoid || from.IsInteger() && from.Width() <= t.Width() {
			return t
		}
		return nil
	}}
}

func integer(n int) expr.Expr { return expr.IntLiteral(columnar.Int, int64(n)) }

// total is the kernel of a function that cannot fail.
func total(run kernel.Func) *kernel.Scalar { return &kernel.Scalar{Run: run, Infallible: true} }

// keepsType is the Bind of a function whose result has its first argument's type.
func keepsType(k *kernel.Scalar) func(*function.Site) expr.Expr {
	return func(s *function.Site) expr.Expr { return s.Apply(s.Args[0].Type(), k, s.Args...) }
}

// commonElement returns the type that holds the values of both types. Unlike an
// operator, a function on collections does not read a string as another type.
func commonElement(s *function.Site, a, b *columnar.Type) *columnar.Type {
	common := coerce.WithoutParsing(a, b)
	if common == nil {
		s.Mismatch("%s and %s have no common type", a, b)
		return a
	}
	return common
}

// withElement converts an array and a value to one type of element.
func withElement(s *function.Site, array, value expr.Expr) (expr.Expr, expr.Expr) {
	t := commonElement(s, array.Type().Elem, value.Type())
	return s.Cast(array, columnar.Array(t)), s.Cast(value, t)
}

// orderable refuses a type whose values cannot be compared.
func orderable(s *function.Site, t *columnar.Type) *columnar.Type {
	if !t.IsOrderable() {
		s.Mismatch("values of type %s cannot be compared", t)
	}
	return t
}

func needPairs(s *function.Site) bool {
	if len(s.Args)%2 != 0 {
		s.Fail(sqlerr.WrongNumArgs, "%s needs an even number of arguments, not %d.", s.Func.Name, len(s.Args))
	}
	return !s.Failed()
}
