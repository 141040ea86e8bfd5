// Package builtin lists the functions that every session has.
package builtin

import (
	"sync"

	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/aggregate"
	"github.com/glintdf/glint/expr/function/internal/arithmetic"
	"github.com/glintdf/glint/expr/function/internal/bitwise"
	"github.com/glintdf/glint/expr/function/internal/cast"
	"github.com/glintdf/glint/expr/function/internal/codec"
	"github.com/glintdf/glint/expr/function/internal/collated"
	"github.com/glintdf/glint/expr/function/internal/conditional"
	"github.com/glintdf/glint/expr/function/internal/datetime"
	"github.com/glintdf/glint/expr/function/internal/hashing"
	"github.com/glintdf/glint/expr/function/internal/maths"
	"github.com/glintdf/glint/expr/function/internal/misc"
	"github.com/glintdf/glint/expr/function/internal/nested"
	"github.com/glintdf/glint/expr/function/internal/numberformat"
	"github.com/glintdf/glint/expr/function/internal/pattern"
	"github.com/glintdf/glint/expr/function/internal/predicate"
	"github.com/glintdf/glint/expr/function/internal/sketch"
	"github.com/glintdf/glint/expr/function/internal/text"
	"github.com/glintdf/glint/expr/function/internal/url"
	"github.com/glintdf/glint/expr/function/internal/window"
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
	codec.XML,
	codec.Variant,
	collated.Family,
	aggregate.Family,
	sketch.Family,
	window.Family,
}

// Registry returns the registry of the built-in functions.
var Registry = sync.OnceValue(func() *function.Registry {
	var funcs []*function.Func
	for _, family := range Families {
		for _, f := range family.Funcs {
			funcs = append(funcs, collated.Adapt(f))
		}
	}
	return new(function.Registry).With(funcs...)
})
