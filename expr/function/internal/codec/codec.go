// Package codec declares the functions that read and write JSON, CSV and XML text, and those of variants.
package codec

import (
	"fmt"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/collation"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/io"
)

// The families of this package.
var (
	JSON = function.Family{Name: "json", Funcs: []*function.Func{
		fromJSON, toJSON, schemaOfJSON, getJSONObject, getJSONObjects, jsonTuple, jsonArrayLength, jsonObjectKeys,
	}}
	CSV = function.Family{Name: "csv", Funcs: []*function.Func{fromCSV, toCSV, schemaOfCSV}}
	XML = function.Family{Name: "xml", Funcs: append([]*function.Func{fromXML, toXML, schemaOfXML}, xpathFuncs...)}
)

var (
	optionsParam = function.Any("options").Optional()
	readParams   = []function.Param{function.String("str"), function.Any("schema"), optionsParam}
	writeParams  = []function.Param{function.Any("value"), optionsParam}
)

// readOptions passes read the options in argument i, a constant map that may be
// left out. It returns their text, to tell apart calls that differ only in them.
func readOptions(s *function.Site, i int, read func(*io.Options)) string {
	given := map[string]string{}
	if i < len(s.Args) {
		if !collation.Replace(s.Args[i].Type(), columnar.String).Equal(columnar.Map(columnar.String, columnar.String)) {
			s.Fail("INVALID_OPTIONS.NON_STRING_TYPE", "The options of %s must be a map of strings, not %s.", s.Func.Name, s.Args[i].Type())
		} else if m := s.Constant(s.Args[i]); !m.IsNull(0) {
			entries := m.Elements(nil)
			for e := range entries.Len {
				given[entries.Field(nil, 0).Text(e)] = entries.Field(nil, 1).Text(e)
			}
		}
	}
	options := io.NewOptions(given)
	if read(options); options.Err() != nil {
		s.Refuse(options.Err())
	}
	if len(given) == 0 {
		return ""
	}
	return fmt.Sprintf("%q", given)
}

// schemaOf parses an argument that names a type, and must be a constant.
func schemaOf(s *function.Site, arg expr.Expr) *columnar.Type {
	if !expr.IsFoldable(arg) || arg.Type().Kind != columnar.KindString || s.Constant(arg).IsNull(0) {
		return s.Fail("INVALID_SCHEMA.NON_STRING_LITERAL", "The schema of %s must be a constant string such as 'a INT, b STRING'.", s.Func.Name).Type()
	}
	t, err := ddl.ParseType(s.Constant(arg).Text(0))
	if err != nil {
		return s.Refuse(err).Type()
	}
	return t
}

// bindInference spells the type that is inferred from the first argument, a constant text.
func bindInference(s *function.Site, infer func(text string) (*columnar.Type, error)) expr.Expr {
	text := s.Constant(s.Args[0])
	if s.Failed() || text.IsNull(0) {
		return s.Mismatch("the text cannot be null")
	}
	t, err := infer(text.Text(0))
	if err != nil {
		return s.Refuse(err)
	}
	return expr.StringLiteral(spell(t, "STRUCT"))
}

func readTolerance(o *io.Options) textcodec.Tolerance {
	return textcodec.ReadTolerance(o, textcodec.Permissive, textcodec.FailFast)
}

type decoder interface {
	Decode(a *columnar.Arena, texts *columnar.Vector) (*columnar.Vector, error)
}

// bindDecoder applies a decoder, one for each worker, to the first argument.
func bindDecoder(s *function.Site, t *columnar.Type, options string, newDecoder func() decoder) expr.Expr {
	call := s.Apply(t, &kernel.Scalar{Nulls: kernel.SeeNulls, New: func() kernel.Func {
		d := newDecoder()
		return func(c *kernel.Call) (values *columnar.Vector) {
			values, c.Err = d.Decode(c.Arena, c.Arg(0))
			return values
		}
	}}, s.Args[0])
	call.Variant = options
	return call
}

// An encoder takes a batch of values, and returns what appends each row's text.
type encoder func(a *columnar.Arena, values *columnar.Vector) func(dst []byte, row int) []byte

// bindEncoder applies an encoder, one for each worker, to the first argument.
func bindEncoder(s *function.Site, options string, newEncoder func() encoder) expr.Expr {
	call := s.Apply(columnar.String, &kernel.Scalar{Infallible: true, New: func() kernel.Func {
		encode := newEncoder()
		return func(c *kernel.Call) *columnar.Vector {
			w, appendRow := texts.NewWriter(c, 64*c.Len), encode(c.Arena, c.Arg(0))
			for row := 0; row < c.Len && c.Err == nil; row++ {
				w.Bytes = appendRow(w.Bytes, row)
				w.End(row)
			}
			return w.Vector()
		}
	}}, s.Args[0])
	call.Variant = options
	return call
}
