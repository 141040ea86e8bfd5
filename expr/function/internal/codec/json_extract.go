package codec

import (
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/jsoncodec"
)

var getJSONObject = &function.Func{
	Name:    "get_json_object",
	Params:  []function.Param{function.String("json"), function.String("path")},
	Doc:     "The part of a JSON text at a path of $, .name, ['name'], [index] and [*]; null if there is none or either is malformed.",
	Example: function.Example{SQL: `get_json_object('{"a": [{"b": 1}, {"b": 2}]}', '$.a[*].b')`, Want: "[1,2]"},
	Bind: func(s *function.Site) expr.Expr {
		_, isConstant := s.Args[1].(*expr.Literal)
		return s.Apply(columnar.String, &kernel.Scalar{Nulls: kernel.SkipNulls, Infallible: true, New: func() kernel.Func {
			return (&extractor{parser: jsoncodec.NewParser(), watches: isConstant}).one
		}}, s.Args...)
	},
}

// getJSONObjects is several calls of get_json_object with constant paths, as the fields of a struct.
var getJSONObjects = &function.Func{
	Name:   "get_json_objects",
	Params: []function.Param{function.String("json"), function.String("path").Variadic()},
	Bind: func(s *function.Site) expr.Expr {
		fields := make(columnar.Schema, len(s.Args)-1)
		for i := range fields {
			if _, isConstant := s.Args[1+i].(*expr.Literal); !isConstant {
				return s.Mismatch("its paths must be constants")
			}
			fields[i] = columnar.Field{Name: "c" + strconv.Itoa(i), Type: columnar.String}
		}
		return s.Apply(columnar.Struct(fields...), &kernel.Scalar{Nulls: kernel.SkipNulls, Infallible: true, New: func() kernel.Func {
			return (&extractor{parser: jsoncodec.NewParser(), watches: true}).several
		}}, s.Args...)
	},
}

// An extractor takes the parts of JSON texts at some paths. It serves one goroutine.
type extractor struct {
	parser *jsoncodec.Parser
	// watches means that the paths never change, so that the parser can watch them.
	watches bool
	routes  []route
	scratch []byte
}

// A route is a path, and the watch on the names that it starts with, if there is one.
type route struct {
	steps, rest path
	valid       bool
	watch       *jsoncodec.Watch
}

// prepare parses the paths, which follow the text among a call's arguments.
func (x *extractor) prepare(c *kernel.Call, row int) {
	if x.watches && x.routes != nil {
		return
	}
	x.routes = slices.Grow(x.routes[:0], len(c.Args)-1)[:len(c.Args)-1]
	for i := range x.routes {
		r, text := &x.routes[i], c.Args[1+i].Text(row)
		if x.watches {
			text = strings.Clone(text) // it outlives the batch
		}
		r.steps, r.valid = parsePath(r.steps[:0], text)
		var keys []string
		for r.rest = r.steps; x.watches && len(r.rest) > 0 && r.rest[0].name != ""; r.rest = r.rest[1:] {
			keys = append(keys, r.rest[0].name)
		}
		if r.valid && keys != nil {
			r.watch = x.parser.Watch(keys)
		}
	}
}

// follow appends what the route leads to in the text that was just parsed, and reports whether there was anything.
func (r *route) follow(dst []byte, root jsoncodec.Value) ([]byte, bool) {
	from, steps := root, r.steps
	if r.watch != nil {
		switch value, found, sure := r.watch.Value(); {
		case found:
			from, steps = value, r.rest
		case sure:
			return dst, false
		}
	}
	out := extraction{text: dst, start: len(dst)}
	found := r.valid && out.follow(from, steps, bare)
	return out.text, found
}

func (x *extractor) one(c *kernel.Call) *columnar.Vector {
	return texts.Map(c, func(dst []byte, s string, row int) []byte {
		if row == 0 || !c.IsConstant(1) {
			x.prepare(c, row)
		}
		root, ok := x.parser.Parse(s)
		if ok {
			dst, ok = x.routes[0].follow(dst, root)
		}
		if !ok {
			c.SetNull(row)
		}
		return dst
	})
}

func (x *extractor) several(c *kernel.Call) *columnar.Vector {
	parts := newTextFields(c)
	in := c.Texts(0)
	for row := range c.Len {
		x.prepare(c, row)
		root, ok := x.parser.Parse(in.At(row))
		for i := 0; ok && i < len(x.routes); i++ {
			var found bool
			if x.scratch, found = x.routes[i].follow(x.scratch[:0], root); found {
				parts.set(i, row, x.scratch)
			}
		}
	}
	return parts.finish(c)
}

// textFields build the result of a call that is a struct of strings. Those that are not set are null.
type textFields struct {
	columns []*columnar.TextWriter
	valid   []columnar.Bitmap
}

func newTextFields(c *kernel.Call) (f textFields) {
	for range c.Type.Fields {
		f.columns = append(f.columns, columnar.NewTextWriter(c.Arena, columnar.String, c.Len))
		f.valid = append(f.valid, columnar.Zeros[uint64](c.Arena, columnar.BitmapWords(c.Len)))
	}
	return f
}

func (f textFields) set(field, row int, text []byte) {
	f.columns[field].SetBytes(row, text)
	f.valid[field].Set(row)
}

func (f textFields) finish(c *kernel.Call) *columnar.Vector {
	fields := c.Arena.Vectors(len(f.columns))
	for i, column := range f.columns {
		fields[i] = column.Vector().Masked(c.Arena, f.valid[i])
	}
	return columnar.NewStruct(c.Arena, c.Type, c.Len, fields)
}
