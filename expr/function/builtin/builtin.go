// Package builtin lists the functions that every session has.
package builtin

import (
	"sync"

	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/aggregate"
	"github.com/glintdf/glint/expr/function/arithmetic"
	"github.com/glintdf/glint/expr/function/bitwise"
	"github.com/glintdf/glint/expr/function/cast"
	"github.com/glintdf/glint/expr/function/codec"
	"github.com/glintdf/glint/expr/function/conditional"
	"github.com/glintdf/glint/expr/function/datetime"
	"github.com/glintdf/glint/expr/function/hashing"
	"github.com/glintdf/glint/expr/function/maths"
	"github.com/glintdf/glint/expr/function/misc"
	"github.com/glintdf/glint/expr/function/nested"
	"github.com/glintdf/glint/expr/function/numberformat"
	"github.com/glintdf/glint/expr/function/pattern"
	"github.com/glintdf/glint/expr/function/predicate"
	"github.com/glintdf/glint/expr/function/text"
	"github.com/glintdf/glint/expr/function/url"
	"github.com/glintdf/glint/expr/function/window"
)

// Families lists the built-in functions, in the order of the reference page.
var Families = []function.Family{
	arithmetic.Family,
	predicate.Family,
	conditional.Family,
	cast.Family,
	text.Family,
	pattern.Family,
	maths.Family,
	bitwise.Family,
	datetime.Family,
	numberformat.Family,
	misc.Family,
	nested.Structs,
	nested.Arrays,
	nested.Maps,
	nested.Lambdas,
	nested.Generators,
	hashing.Family,
	url.Family,
	codec.JSON,
	codec.CSV,
	aggregate.Family,
	window.Family,
}

// Registry returns the registry of the built-in functions.
var Registry = sync.OnceValue(func() *function.Registry {
	var funcs []*function.Func
	for _, family := range Families {
		funcs = append(funcs, family.Funcs...)
	}
	return new(function.Registry).With(funcs...)
})
