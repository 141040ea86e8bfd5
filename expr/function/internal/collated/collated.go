// Package collated makes the functions heed the collations of their strings. A call without a collated string is
// bound as it is declared, and pays nothing.
//
// Where strings of several collations meet in a call, one that COLLATE names wins over a column's, and that over a constant's.
package collated

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/internal/collation"
)

var aString = function.Only("str", "string", isString, columnar.String)

func isString(t *columnar.Type) bool { return t.Kind == columnar.KindString }

// Family holds the functions that are about collations.
var Family = function.Family{Name: "collation", Funcs: []*function.Func{
	{
		Name: "collate", Params: []function.Param{aString, function.String("collation")}, Bind: bindCollate,
		Doc:     "A string that compares by another collation, also written `str COLLATE name`.",
		Example: function.Example{SQL: "collate('Tea', 'UTF8_LCASE') = 'TEA'", Want: "true"},
	},
	{
		Name: "collation", Params: []function.Param{aString},
		Doc:     "The name of a string's collation.",
		Example: function.Example{SQL: "collation('a' COLLATE de_ci)", Want: "SYSTEM.BUILTIN.de_CI"},
		Bind: func(s *function.Site) expr.Expr {
			return expr.StringLiteral("SYSTEM.BUILTIN." + collation.NameOf(s.Args[0].Type()))
		},
	},
	{Name: "collation_key", Params: []function.Param{function.Any("value")}, Bind: func(s *function.Site) expr.Expr { return key(s, s.Args[0]) }},
}}

func bindCollate(s *function.Site) expr.Expr {
	name := s.Constant(s.Args[1])
	if name.IsNull(0) {
		return s.Mismatch("the collation cannot be null")
	}
	c, err := collation.Parse(name.Text(0))
	if err != nil {
		return s.Refuse(err)
	}
	return s.Apply(c.Type(), loop.Relabel(), s.Args[0])
}

// A binder binds a call that has a collated string. Declared binds it as if the strings compared by their bytes.
type binder func(s *function.Site, declared declaredBind) expr.Expr

type declaredBind func(args ...expr.Expr) expr.Expr

func names(list string) []string { return strings.Fields(list) }

// unrelated are the functions whose strings do not meet, so that each keeps its collation.
var unrelated = names(`cast try_cast collate collation collation_key typeof struct named_struct arrays_zip stack map map_from_arrays
	count min_by max_by hash xxhash64 json_tuple variant_get try_variant_get : from_json from_csv`)

// plainResults are the functions whose result does not take the collation of their strings.
var plainResults = names(`base64 hex md5 sha1 sha2 soundex decode conv format_number date_format from_unixtime to_char to_json to_csv
	schema_of_json`)

// Adapt returns a function that also heeds collations.
func Adapt(f *function.Func) *function.Func {
	adapted, takesOrder := *f, f.Name == "listagg" || f.Name == "mode"
	adapted.Bind = func(s *function.Site) expr.Expr {
		if s.HeedsCollations && (hasCollated(s.Args) || takesOrder && hasCollated(expr.List(s.Invocation.WithinGroup))) {
			return bind(s, f)
		}
		return f.Bind(s)
	}
	return &adapted
}

func hasCollated(list []expr.Expr) bool {
	return slices.ContainsFunc(list, func(e expr.Expr) bool {
		_, isLambda := e.(*expr.Lambda) // which has no type yet
		return !isLambda && e.Type().IsCollated()
	})
}

func bind(s *function.Site, f *function.Func) expr.Expr {
	declared := func(args ...expr.Expr) expr.Expr {
		site := *s
		site.Args = args
		return f.Bind(&site)
	}
	var winner *columnar.Type
	if !slices.Contains(unrelated, f.Name) && !slices.ContainsFunc(s.Args, hasSeveralStrings) {
		arguments := s.Args
		if f.Name == "format_string" {
			arguments = arguments[:1]
		}
		winner = resolve(s, arguments)
		for i, arg := range s.Args {
			s.Args[i] = relabel(s, arg, winner)
		}
	}
	var bound expr.Expr
	switch special := binderOf(f.Name); {
	case s.Failed():
		return expr.Null(columnar.Void)
	case special != nil:
		bound = special(s, declared)
	default:
		bound = declared(s.Args...)
	}
	if _, makesRows := bound.(*expr.Generator); makesRows || winner == nil || s.Failed() || slices.Contains(plainResults, f.Name) {
		return bound
	}
	return relabel(s, bound, winner)
}

func binderOf(name string) binder {
	if b := comparing[name]; b != nil {
		return b
	}
	return searching[name]
}

// hasSeveralStrings reports whether the strings in a value may differ in their collations.
func hasSeveralStrings(e expr.Expr) bool {
	_, isLambda := e.(*expr.Lambda)
	return isLambda || e.Type().Contains(func(t *columnar.Type) bool { return t.Kind == columnar.KindStruct })
}

// relabel gives the strings in a value another string type, and no say in which collation wins.
func relabel(s *function.Site, e expr.Expr, stringType *columnar.Type) expr.Expr {
	return retype(s, e, collation.Replace(e.Type(), stringType))
}

func retype(s *function.Site, e expr.Expr, t *columnar.Type) expr.Expr {
	if t.Equal(e.Type()) {
		return e
	}
	if literal, ok := e.(*expr.Literal); ok {
		return &expr.Literal{Value: literal.Value.As(nil, t).Clone()}
	}
	call := s.Apply(t, loop.Relabel(), e)
	call.Name = "with_collation"
	return call
}

func plain(s *function.Site, e expr.Expr) expr.Expr { return relabel(s, e, columnar.String) }

// A strength says how firmly a string has its collation.
type strength int

const (
	byDefault strength = iota // a constant
	implicit                  // a column or a cast
	explicit                  // COLLATE
)

func strengthOf(e expr.Expr) strength {
	own := byDefault
	switch e := e.(type) {
	case *expr.Attribute, *expr.Subquery:
		return implicit
	case *expr.Call:
		isCast := e.Name == "cast" || e.Name == "try_cast"
		switch {
		case e.Name == "collate":
			return explicit
		case isCast && e.DataType.IsCollated():
			return implicit
		case isCast && e.Args[0].Type().Contains(isString):
			return min(strengthOf(e.Args[0]), implicit)
		}
	case *expr.Windowed:
		return strengthOf(e.Func)
	}
	for _, child := range e.Children() {
		if child.Type().Contains(isString) {
			own = max(own, strengthOf(child))
		}
	}
	return own
}

// stringIn returns the string type of a string, or of arrays of them, or nil.
func stringIn(t *columnar.Type) *columnar.Type {
	for t.Kind == columnar.KindArray {
		t = t.Elem
	}
	if !isString(t) {
		return nil
	}
	return t
}

// resolve returns the string type whose collation wins among the arguments.
func resolve(s *function.Site, args []expr.Expr) *columnar.Type {
	winner, strongest := columnar.String, byDefault
	for _, arg := range args {
		t := stringIn(arg.Type())
		if t == nil {
			continue
		}
		switch own := strengthOf(arg); {
		case own > strongest, own == byDefault && strongest == byDefault && t.IsCollated():
			winner, strongest = t, own
		case own < strongest || own == byDefault || t.Equal(winner):
		case own == explicit:
			s.Fail("COLLATION_MISMATCH.EXPLICIT", "%s has both COLLATE %s and COLLATE %s.", s.Invocation, collation.NameOf(winner), collation.NameOf(t))
		default:
			winner = columnar.CollatedString(collation.Indeterminate)
		}
	}
	return winner
}
