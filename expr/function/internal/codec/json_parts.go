package codec

import (
	"strconv"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/jsoncodec"
)

// parsing returns the kernel of a function that looks into JSON text with no schema.
func parsing(nulls kernel.NullPolicy, run func(c *kernel.Call, p *jsoncodec.Parser) *columnar.Vector) *kernel.Scalar {
	return &kernel.Scalar{Nulls: nulls, Infallible: true, New: func() kernel.Func {
		p := jsoncodec.NewParser()
		return func(c *kernel.Call) *columnar.Vector { return run(c, p) }
	}}
}

var oneJSON = []function.Param{function.String("json")}

var jsonTuple = &function.Func{
	Name:    "json_tuple",
	Params:  []function.Param{function.Any("json"), function.Any("key").Variadic()},
	Doc:     "One row with the value of each key of a JSON object, as text.",
	Example: function.Example{SQL: `json_tuple('{"a": 1, "b": "x"}', 'b', 'c')`, Want: "x\tNULL"},
	Bind: func(s *function.Site) expr.Expr {
		var fields columnar.Schema
		for i, arg := range s.Args {
			if arg.Type().Kind != columnar.KindString {
				return s.Mismatch("%s must be a string, but is %s", arg, arg.Type())
			}
			fields = append(fields, columnar.Field{Name: "c" + strconv.Itoa(i), Type: columnar.String})
		}
		members := s.Apply(columnar.Struct(fields[:len(fields)-1]...), parsing(kernel.SeeNulls, pickMembers), s.Args...)
		return s.Call("inline", s.Call("array", members))
	},
}

func pickMembers(c *kernel.Call, p *jsoncodec.Parser) *columnar.Vector {
	keys := c.Args[1:]
	members := newTextFields(c)
	var text []byte
	for row := range c.Len {
		root, ok := p.Parse(c.Args[0].Text(row))
		if !ok || !root.IsObject() || c.Args[0].IsNull(row) {
			continue
		}
		for name, value := range root.Members() {
			for k, key := range keys {
				if key.Text(row) == string(name) && !key.IsNull(row) && !value.IsNull() {
					text = value.AppendText(text[:0])
					members.set(k, row, text)
				}
			}
		}
	}
	return members.finish(c)
}

var jsonArrayLength = &function.Func{
	Name:    "json_array_length",
	Params:  oneJSON,
	Doc:     "The number of elements of a JSON array, or null for any other text.",
	Example: function.Example{SQL: "json_array_length('[1, [2, 3]]')", Want: "2"},
	Bind: function.Returns(columnar.Int, parsing(kernel.SkipNulls, func(c *kernel.Call, p *jsoncodec.Parser) *columnar.Vector {
		in, lengths := c.Texts(0), columnar.Zeros[int32](c.Arena, c.Len)
		for row := range lengths {
			root, ok := p.Parse(in.At(row))
			if !ok || !root.IsArray() {
				c.SetNull(row)
				continue
			}
			for range root.Elements() {
				lengths[row]++
			}
		}
		return columnar.Of(c.Arena, c.Type, lengths)
	})),
}

var jsonObjectKeys = &function.Func{
	Name:    "json_object_keys",
	Params:  oneJSON,
	Doc:     "The keys of a JSON object, or null for any other text.",
	Example: function.Example{SQL: `json_object_keys('{"a": 1, "b": {"c": 2}}')`, Want: `["a","b"]`},
	Bind: function.Returns(columnar.Array(columnar.String), parsing(kernel.SkipNulls, func(c *kernel.Call, p *jsoncodec.Parser) *columnar.Vector {
		in, out := c.Texts(0), columnar.NewBuilder(c.Type)
		for row := range c.Len {
			root, ok := p.Parse(in.At(row))
			if !ok || !root.IsObject() {
				out.AppendNull()
				continue
			}
			for name := range root.Members() {
				out.Child(0).AppendText(columnar.AsText(name))
			}
			out.EndRow()
		}
		return out.Vector(c.Arena)
	})),
}
