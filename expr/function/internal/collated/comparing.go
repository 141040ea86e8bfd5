package collated

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/sqlerr"
)

// comparing has the functions that compare whole values. Those that are built on them, such as nullif, need no entry.
var comparing = func() map[string]binder {
	binders := map[string]binder{}
	add := func(list string, b binder) {
		for _, name := range names(list) {
			binders[name] = b
		}
	}
	add("= < > <= >= <=> in", onKeys(false, false))
	add("array_contains array_position", onKeys(true, false))
	add("arrays_overlap", onKeys(true, true))
	add("count approx_count_distinct", onOwnKeys)
	add("array_distinct array_union array_intersect array_except array_remove", bindSetOperation)
	add("sort_array array_min array_max array_sort", bindOrdering)
	add("greatest least", bindExtreme)
	add("min max min_by max_by", bindExtremeAggregate)
	add("collect_set collect_list listagg mode", bindCollecting)
	add("map_subscript element_at try_element_at map_contains_key", bindLookup)
	add("map map_from_arrays map_from_entries map_concat transform_keys", withUniqueKeys)
	add("map_zip_with", func(s *function.Site, declared declaredBind) expr.Expr {
		if hasCollatedKeys(s.Args[0]) || hasCollatedKeys(s.Args[1]) {
			return s.Fail(sqlerr.Unsupported, "map_zip_with cannot match keys that have a collation. Cast them to plain strings.")
		}
		return declared(s.Args...)
	})
	return binders
}()

// unify casts the arguments so that the values compared have one type, and reports whether that has a collation.
// The first argument, and the others, may each be an array of those values.
func unify(s *function.Site, firstIsArray, restAreArrays bool) ([]expr.Expr, bool) {
	isArray := func(i int) bool { return i == 0 && firstIsArray || i > 0 && restAreArrays }
	types := expr.Types(s.Args)
	for i := range types {
		if isArray(i) {
			types[i] = types[i].Elem
		}
		types[i] = coerce.WithNamesOf(types[0], types[i])
	}
	common := coerce.Common(types...)
	if firstIsArray {
		common = coerce.WithoutParsing(types...)
	}
	if common == nil || !common.IsCollated() {
		return s.Args, false
	}
	unified := make([]expr.Expr, len(types))
	for i, arg := range s.Args {
		if isArray(i) {
			unified[i] = s.Cast(arg, columnar.Array(common))
		} else {
			unified[i] = s.Cast(arg, common)
		}
	}
	return unified, true
}

func keysOf(s *function.Site, args []expr.Expr) []expr.Expr {
	keys := make([]expr.Expr, len(args))
	for i, arg := range args {
		keys[i] = key(s, arg)
	}
	return keys
}

// onKeys serves a function whose result says only how its arguments compare.
func onKeys(firstIsArray, restAreArrays bool) binder {
	return func(s *function.Site, declared declaredBind) expr.Expr {
		args, collated := unify(s, firstIsArray, restAreArrays)
		if !collated {
			return declared(args...)
		}
		return declared(keysOf(s, args)...)
	}
}

func onOwnKeys(s *function.Site, declared declaredBind) expr.Expr {
	if s.Func.Name == "count" && !s.Invocation.Distinct {
		return declared(s.Args...)
	}
	return declared(keysOf(s, s.Args)...)
}

// bindSetOperation works on the keys, and then gives each its first string.
func bindSetOperation(s *function.Site, declared declaredBind) expr.Expr {
	args, collated := unify(s, true, s.Func.Name != "array_remove")
	if !collated {
		return declared(args...)
	}
	source := args[0]
	if s.Func.Name == "array_union" {
		source = s.Call("concat", args...)
	}
	return originals(s, source, declared(keysOf(s, args)...))
}

func integer(n int64) expr.Expr { return expr.IntLiteral(columnar.Int, n) }

// bindOrdering orders pairs of each element's key and the element.
func bindOrdering(s *function.Site, declared declaredBind) expr.Expr {
	name, whole := s.Func.Name, s.Args[0]
	if name == "array_sort" && len(s.Args) > 1 {
		return declared(s.Args...) // its lambda does the comparing
	}
	array := whole
	if name != "sort_array" {
		array = s.Call("array_compact", whole)
	}
	pairs := s.Call("arrays_zip", key(s, array), plain(s, array))
	ordered := declared(append([]expr.Expr{pairs}, s.Args[1:]...)...)
	switch {
	case s.Failed():
		return ordered
	case name == "array_min" || name == "array_max":
		return retype(s, &expr.GetField{Input: ordered, Index: 1}, whole.Type().Elem)
	}
	sorted := retype(s, s.Call("array_field", ordered, integer(1)), whole.Type())
	if name == "sort_array" {
		return sorted
	}
	nulls := s.Call("array_repeat", expr.Null(whole.Type().Elem), s.Call("-", s.Call("array_size", whole), s.Call("array_size", array)))
	return s.Call("concat", sorted, nulls)
}

func bindExtreme(s *function.Site, declared declaredBind) expr.Expr {
	args, collated := unify(s, false, false)
	switch {
	case !collated:
		return declared(args...)
	case s.Func.Name == "least":
		return s.Call("array_min", s.Call("array", args...))
	default:
		return s.Call("array_max", s.Call("array", args...))
	}
}

func bindExtremeAggregate(s *function.Site, declared declaredBind) expr.Expr {
	if len(s.Args) == 1 {
		return s.Call(s.Func.Name+"_by", s.Args[0], s.Args[0])
	}
	return declared(s.Args[0], key(s, s.Args[1]))
}

// bindCollecting serves the aggregates that drop repeated values, or put them in an order.
func bindCollecting(s *function.Site, declared declaredBind) expr.Expr {
	name, call := s.Func.Name, *s.Invocation
	if len(s.Args) == 0 {
		return s.Fail(sqlerr.Unsupported, "mode cannot take strings with a collation from WITHIN GROUP. Pass them as its argument.")
	}
	value := s.Args[0]
	all := func() expr.Expr {
		return retype(s, s.Call("collect_list", plain(s, value)), columnar.Array(value.Type()))
	}
	switch {
	case name == "mode":
		commonest := declared(append([]expr.Expr{key(s, value)}, s.Args[1:]...)...)
		return s.Call("get", originals(s, all(), s.Call("array", commonest)), integer(0))
	case name == "collect_set", name == "collect_list" && call.Distinct:
		return s.Call("array_distinct", all())
	case name == "listagg" && call.Distinct:
		return joinDistinct(s, s.Call("array_distinct", all()))
	}
	call.WithinGroup = nil
	for _, order := range s.Invocation.WithinGroup {
		call.WithinGroup = append(call.WithinGroup, order.WithChildren([]expr.Expr{key(s, order.Input)}).(*expr.SortKey))
	}
	s.Invocation = &call
	return declared(s.Args...)
}

func joinDistinct(s *function.Site, list expr.Expr) expr.Expr {
	for _, order := range s.WithinGroup() {
		if !expr.Equal(order.Input, s.Invocation.Args[0]) {
			return s.Fail("INVALID_WITHIN_GROUP_EXPRESSION.MISMATCH_WITH_DISTINCT_INPUT", "%s is DISTINCT, so it can be ordered only by its argument.", s.Invocation)
		}
		list = s.Call("sort_array", list, expr.BoolLiteral(!order.Descending))
	}
	var separator expr.Expr = expr.StringLiteral("")
	if len(s.Args) > 1 {
		separator = s.Call("coalesce", plain(s, s.Args[1]), separator)
	}
	list = plain(s, list)
	return s.Call("when", s.Call(">", s.Call("array_size", list), integer(0)), s.Call("array_join", list, separator))
}

func hasCollatedKeys(e expr.Expr) bool {
	return e.Type().Kind == columnar.KindMap && e.Type().Key().IsCollated()
}

// keyedMap returns a map whose keys are the collation keys of another's. Like any new map, it fails on a key that repeats.
func keyedMap(s *function.Site, m expr.Expr) expr.Expr {
	return s.Call("map_from_arrays", key(s, s.Call("map_keys", m)), s.Call("map_values", m))
}

func bindLookup(s *function.Site, declared declaredBind) expr.Expr {
	m, wanted := s.Args[0], s.Args[1]
	if m.Type().Kind != columnar.KindMap {
		return declared(s.Args...)
	}
	common := coerce.WithoutParsing(m.Type().Key(), wanted.Type())
	if common == nil || !common.IsCollated() {
		return declared(s.Args...)
	}
	return declared(keyedMap(s, s.Cast(m, columnar.Map(common, m.Type().Value()))), key(s, s.Cast(wanted, common)))
}

func withUniqueKeys(s *function.Site, declared declaredBind) expr.Expr {
	m := declared(s.Args...)
	if s.Failed() || !hasCollatedKeys(m) {
		return m
	}
	return s.Call("when", s.Call("isnotnull", keyedMap(s, m)), m)
}
