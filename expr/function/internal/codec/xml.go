package codec

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/internal/xmlcodec"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/sqlerr"
)

var fromXML = &function.Func{
	Name:   "from_xml",
	Params: readParams,
	Doc: "The struct that an XML element stands for. The field `_id` is the attribute `id`, and `_VALUE` the element's own text. " +
		"What does not fit is null, unless the option mode is FAILFAST.",
	Example: function.Example{SQL: `from_xml('<r id="1"><tag>a</tag></r>', '_id INT, tag ARRAY<STRING>')`, Want: `{"_id":1,"tag":["a"]}`},
	Bind: func(s *function.Site) expr.Expr {
		t := schemaOf(s, s.Args[1])
		if t.Kind != columnar.KindStruct {
			return s.Mismatch("the schema must list fields, not be %s", t)
		}
		if !xmlcodec.CanRead(t) {
			return s.Mismatch("the schema cannot have a variant, an array directly in an array or a map, or keys that are not strings")
		}
		var options xmlcodec.Options
		var tolerance textcodec.Tolerance
		variant := readOptions(s, 2, func(o *io.Options) {
			options, tolerance = xmlcodec.ReadOptions(o, temporal.ZoneOf(s.Zone)), readTolerance(o)
		})
		return bindDecoder(s, t, variant, func() decoder { return xmlcodec.NewDecoder(t, options, tolerance) })
	},
}

func xmlOptions(s *function.Site) (options xmlcodec.Options, variant string) {
	variant = readOptions(s, 1, func(o *io.Options) { options = xmlcodec.ReadOptions(o, temporal.ZoneOf(s.Zone)) })
	return options, variant
}

var toXML = &function.Func{
	Name:    "to_xml",
	Params:  writeParams,
	Doc:     "A struct as an XML element, named by the option rowTag. Null fields are left out.",
	Example: function.Example{SQL: "to_xml(struct(1 AS _id, 'a' AS tag), map('indent', ''))", Want: `<ROW id="1"><tag>a</tag></ROW>`},
	Bind: func(s *function.Site) expr.Expr {
		t := s.Args[0].Type()
		if t.Kind != columnar.KindStruct || t.Contains(columnar.Variant.Equal) {
			return s.Mismatch("it takes a struct without variants, not %s", t)
		}
		options, variant := xmlOptions(s)
		binary := display.BinaryStyle(s.BinaryStyle)
		call := s.Apply(columnar.String, &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
			e, w := xmlcodec.NewEncoder(options, binary), texts.NewWriter(c, 64*c.Len)
			e.Bind(c.Arena, c.Arg(0))
			for row := 0; row < c.Len && c.Err == nil; row++ {
				var err error
				if w.Bytes, err = e.Append(w.Bytes, row); err != nil {
					c.Fail(row, sqlerr.New(sqlerr.InvalidParameter, "to_xml cannot write a value: %v.", err))
				}
				w.End(row)
			}
			return w.Vector()
		}}, s.Args[0])
		call.Variant = variant + s.BinaryStyle
		return call
	},
}

var schemaOfXML = &function.Func{
	Name:    "schema_of_xml",
	Params:  []function.Param{function.String("xml"), optionsParam},
	Doc:     "The type of a constant XML text, as from_xml takes it.",
	Example: function.Example{SQL: "schema_of_xml('<r><id>1</id><id>2</id></r>')", Want: "STRUCT<id: ARRAY<BIGINT>>"},
	Bind: func(s *function.Site) expr.Expr {
		options, _ := xmlOptions(s)
		return bindInference(s, func(text string) (*columnar.Type, error) { return xmlcodec.Infer(text, options) })
	},
}
