package codec

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/csvcodec"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/io"
)

var fromCSV = &function.Func{
	Name:    "from_csv",
	Params:  readParams,
	Doc:     "The struct that a CSV record stands for. A field that does not fit is null, unless the option mode is FAILFAST.",
	Example: function.Example{SQL: "from_csv('1;a', 'id INT, tag STRING', map('sep', ';'))", Want: `{"id":1,"tag":"a"}`},
	Bind: func(s *function.Site) expr.Expr {
		t := schemaOf(s, s.Args[1])
		if t.Kind != columnar.KindStruct {
			return s.Fail("INVALID_SCHEMA.NON_STRUCT_TYPE", "The schema of from_csv must list fields, not be %s.", t)
		}
		if err := csvcodec.CheckSchema(t.Fields); err != nil {
			return s.Refuse(err)
		}
		var options csvcodec.Options
		var tolerance textcodec.Tolerance
		variant := readOptions(s, 2, func(o *io.Options) {
			options, tolerance = csvcodec.ReadOptions(o, temporal.ZoneOf(s.Zone), csvcodec.FromCSV), readTolerance(o)
		})
		return bindDecoder(s, t, variant, func() decoder { return csvcodec.NewTextDecoder(t, options, tolerance) })
	},
}

var toCSV = &function.Func{
	Name:    "to_csv",
	Params:  writeParams,
	Doc:     "A struct as a CSV record.",
	Example: function.Example{SQL: "to_csv(struct(1, 'a,b'))", Want: `1,"a,b"`},
	Bind: func(s *function.Site) expr.Expr {
		t := s.Args[0].Type()
		if t.Kind != columnar.KindStruct {
			return s.Mismatch("it takes a struct, not %s", t)
		}
		var options csvcodec.Options
		variant := readOptions(s, 1, func(o *io.Options) { options = csvcodec.ReadOptions(o, temporal.ZoneOf(s.Zone), csvcodec.ToCSV) })
		options.BinaryStyle = display.BinaryStyle(s.BinaryStyle)
		return bindEncoder(s, variant+s.BinaryStyle, func() encoder {
			e := csvcodec.NewEncoder(t.Fields, options, false)
			return func(a *columnar.Arena, values *columnar.Vector) func([]byte, int) []byte {
				e.Bind(a, values.Children)
				return e.Append
			}
		})
	},
}

var schemaOfCSV = &function.Func{
	Name:    "schema_of_csv",
	Params:  []function.Param{function.String("csv"), optionsParam},
	Doc:     "The type of a constant CSV record, as from_csv takes it.",
	Example: function.Example{SQL: "schema_of_csv('7,tea')", Want: "STRUCT<_c0: INT, _c1: STRING>"},
	Bind: func(s *function.Site) expr.Expr {
		var options csvcodec.Options
		readOptions(s, 1, func(o *io.Options) { options = csvcodec.ReadOptions(o, temporal.ZoneOf(s.Zone), csvcodec.FromCSV) })
		return bindInference(s, func(text string) (*columnar.Type, error) { return csvcodec.InferText(text, options), nil })
	},
}
