package codec

import (
	"strings"
	"unicode"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/internal/jsoncodec"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/io"
)

var fromJSON = &function.Func{
	Name:    "from_json",
	Params:  readParams,
	Doc:     "The struct, array, map or variant that JSON text stands for. What does not fit is null, unless the option mode is FAILFAST.",
	Example: function.Example{SQL: `from_json('{"id": 1, "tags": ["a"]}', 'id INT, tags ARRAY<STRING>')`, Want: `{"id":1,"tags":["a"]}`},
	Bind: func(s *function.Site) expr.Expr {
		t := schemaOf(s, s.Args[1])
		hasOtherKeys := func(t *columnar.Type) bool { return t.Kind == columnar.KindMap && t.Key().Kind != columnar.KindString }
		if !isDocument(t) || t.Contains(hasOtherKeys) {
			return s.Mismatch("the schema must be a struct, an array, a variant or a map with string keys, not %s", t)
		}
		var options jsoncodec.Options
		var tolerance textcodec.Tolerance
		variant := readOptions(s, 2, func(o *io.Options) {
			options, tolerance = jsoncodec.ReadOptions(o, temporal.ZoneOf(s.Zone)), readTolerance(o)
		})
		if t.Kind == columnar.KindVariant && tolerance.Mode == textcodec.FailFast {
			return s.Call("parse_json", s.Args[0])
		} else if t.Kind == columnar.KindVariant {
			return s.Call("try_parse_json", s.Args[0])
		}
		return bindDecoder(s, t, variant, func() decoder { return jsoncodec.NewTextDecoder(t, options, tolerance) })
	},
}

func isDocument(t *columnar.Type) bool { return t.IsNested() || t.Kind == columnar.KindVariant }

func jsonOptions(s *function.Site) (options jsoncodec.Options, variant string) {
	variant = readOptions(s, 1, func(o *io.Options) { options = jsoncodec.ReadOptions(o, temporal.ZoneOf(s.Zone)) })
	return options, variant
}

var toJSON = &function.Func{
	Name:    "to_json",
	Params:  writeParams,
	Doc:     "A struct, array, map or variant as JSON text. Null fields are left out, unless the option ignoreNullFields is false.",
	Example: function.Example{SQL: "to_json(struct(1 AS id, array('a') AS tags))", Want: `{"id":1,"tags":["a"]}`},
	Bind: func(s *function.Site) expr.Expr {
		t := s.Args[0].Type()
		if !isDocument(t) {
			return s.Mismatch("it takes a struct, array, map or variant, not %s", t)
		}
		options, variant := jsonOptions(s)
		return bindEncoder(s, variant, func() encoder {
			e := jsoncodec.NewEncoder(t, options, false)
			return func(a *columnar.Arena, values *columnar.Vector) func([]byte, int) []byte {
				e.Bind(a, values)
				return e.Append
			}
		})
	},
}

var schemaOfJSON = &function.Func{
	Name:    "schema_of_json",
	Params:  []function.Param{function.String("json"), optionsParam},
	Doc:     "The type of a constant JSON text, as from_json takes it.",
	Example: function.Example{SQL: `schema_of_json('{"ids": [1]}')`, Want: "STRUCT<ids: ARRAY<BIGINT>>"},
	Bind: func(s *function.Site) expr.Expr {
		options, _ := jsonOptions(s)
		return bindInference(s, func(text string) (*columnar.Type, error) { return jsoncodec.InferText(text, options) })
	},
}

// spell writes an inferred type as SQL, with the given word for a struct.
func spell(t *columnar.Type, record string) string {
	switch t.Kind {
	case columnar.KindArray:
		return "ARRAY<" + spell(t.Elem, record) + ">"
	case columnar.KindStruct:
		fields := make([]string, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = quoteIfNeeded(field.Name) + ": " + spell(field.Type, record)
		}
		return record + "<" + strings.Join(fields, ", ") + ">"
	default:
		return strings.ToUpper(t.String())
	}
}

func quoteIfNeeded(name string) string {
	special := func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	if name == "" || unicode.IsDigit(rune(name[0])) || strings.ContainsFunc(name, special) {
		return "`" + strings.ReplaceAll(name, "`", "``") + "`"
	}
	return name
}
