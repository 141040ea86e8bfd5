package nested

import (
	"strconv"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

var anyValues = []function.Param{function.Any("value").Optional().Variadic()}

var makeStruct = &function.Func{
	Name:    "struct",
	Params:  anyValues,
	Doc:     "A struct of the values. Its fields are named after their columns or aliases, or else col1, col2 and so on.",
	Example: function.Example{SQL: "struct(1 AS id, 'a')", Want: `{"id":1,"col2":"a"}`},
	Bind: func(s *function.Site) expr.Expr {
		var pairs []expr.Expr
		for i, arg := range s.Args {
			pairs = append(pairs, expr.StringLiteral(nameOf(arg, "col"+strconv.Itoa(i+1))), expr.Unaliased(arg))
		}
		return s.Call("named_struct", pairs...)
	},
}

// nameOf returns the name of the column or field that e reads or defines.
func nameOf(e expr.Expr, otherwise string) string {
	switch e := e.(type) {
	case *expr.Attribute:
		return e.Name
	case *expr.Alias:
		return e.Name
	case *expr.GetField:
		return e.Field().Name
	case *expr.Call:
		if e.Name == "array_field" {
			return fieldAt(e.Args).Name
		}
	}
	return otherwise
}

var namedStruct = &function.Func{
	Name:    "named_struct",
	Params:  []function.Param{function.Any("name").Optional(), function.Any("value").Optional().Variadic()},
	Doc:     "A struct of the values, each after its field's name.",
	Example: function.Example{SQL: "named_struct('id', 1, 'tag', 'a')", Want: `{"id":1,"tag":"a"}`},
	Bind: func(s *function.Site) expr.Expr {
		var fields columnar.Schema
		var values []expr.Expr
		for i := 0; i < len(s.Args) && needPairs(s); i += 2 {
			name, value := s.Constant(s.Args[i]), s.Args[i+1]
			if name.Type.Kind != columnar.KindString || name.IsNull(0) {
				return s.Mismatch("the name %s must be a string", s.Args[i])
			}
			fields, values = append(fields, columnar.Field{Name: name.Text(0), Type: value.Type()}), append(values, value)
		}
		return s.Apply(columnar.Struct(fields...), constructor(func(c *kernel.Call) *columnar.Vector {
			return columnar.NewStruct(c.Arena, c.Type, c.Len, c.Args)
		}), values...)
	},
}

func constructor(run kernel.Func) *kernel.Scalar {
	return &kernel.Scalar{Run: run, Nulls: kernel.SeeNulls, Infallible: true}
}

var makeArray = &function.Func{
	Name:    "array",
	Params:  anyValues,
	Doc:     "An array of the values, converted to their common type.",
	Example: function.Example{SQL: "array(1, NULL, 2.5)", Want: "[1.0,null,2.5]"},
	Bind: func(s *function.Site) expr.Expr {
		if len(s.Args) == 0 {
			return empty(columnar.Array(columnar.Void))
		}
		values := s.Unify(s.Args...)
		return s.Apply(columnar.Array(values[0].Type()), constructor(interleave), values...)
	},
}

// empty returns the array or map with no elements.
func empty(t *columnar.Type) expr.Expr {
	b := columnar.NewBuilder(t)
	b.EndRow()
	return &expr.Literal{Value: b.Finish()}
}

func interleave(c *kernel.Call) *columnar.Vector {
	return picked(c, columnar.Concat(c.Arena, c.Type.Elem, c.Args), func(picks []int32, row int) []int32 {
		for arg := range c.Args {
			picks = append(picks, int32(arg*c.Len+row))
		}
		return picks
	})
}

var arrayRepeat = &function.Func{
	Name:    "array_repeat",
	Params:  []function.Param{function.Any("value"), index("n", columnar.Int)},
	Doc:     "An array of the value n times over.",
	Example: function.Example{SQL: "array_repeat('a', 3)", Want: `["a","a","a"]`},
	Bind: func(s *function.Site) expr.Expr {
		return s.Apply(columnar.Array(s.Args[0].Type()), &kernel.Scalar{Nulls: kernel.SeeNulls, Run: repeatElements}, s.Args...)
	},
}

func repeatElements(c *kernel.Call) *columnar.Vector {
	values, counts := c.Arg(0), kernel.Values[int32](c, 1)
	c.Valid = c.Args[1].Validity(c.Arena)
	repeated, leaves := lists{offsets: columnar.Zeros[int32](c.Arena, c.Len+1)}, 0
	for row, n := range counts {
		n = max(n, 0) * int32(columnar.Bit(!c.Args[1].IsNull(row)))
		if leaves += int(n) * weight(values, row); leaves > maxElements {
			c.Err = errTooManyElements
			return nil
		}
		repeated.offsets[row+1] = repeated.offsets[row] + n
	}
	return repeated.with(c, columnar.NewDictionary(c.Arena, values, repeated.owners(c.Arena)))
}

// weight counts a value and the values inside it.
func weight(v *columnar.Vector, row int) int {
	v, row = v.Locate(row)
	sum := 1
	if v.Type.Kind == columnar.KindStruct {
		for _, field := range v.Children {
			sum += weight(field, row)
		}
	} else if v.Type.IsNested() {
		for elements, e, to := v.List(row); e < to; e++ {
			sum += weight(elements, e)
		}
	}
	return sum
}

var arraysZip = &function.Func{
	Name:    "arrays_zip",
	Params:  []function.Param{function.Array("array").Optional().Variadic()},
	Doc:     "An array of structs whose n-th holds the n-th element of each array, or null where an array is shorter.",
	Example: function.Example{SQL: "arrays_zip(array(1, 2), array('a'))", Want: `[{"0":1,"1":"a"},{"0":2,"1":null}]`},
	Bind: func(s *function.Site) expr.Expr {
		fields, arrays := make(columnar.Schema, len(s.Args)), make([]expr.Expr, len(s.Args))
		for i, arg := range s.Args {
			fields[i], arrays[i] = columnar.Field{Name: nameOf(arg, strconv.Itoa(i)), Type: arg.Type().Elem}, expr.Unaliased(arg)
		}
		t := columnar.Array(columnar.Struct(fields...))
		if len(arrays) == 0 {
			return empty(t)
		}
		return s.Apply(t, total(func(c *kernel.Call) *columnar.Vector {
			offsets, elements := zipped(c)
			return columnar.NewList(c.Arena, t, offsets, columnar.NewStruct(c.Arena, t.Elem, elements[0].Len, elements))
		}), arrays...)
	},
}
