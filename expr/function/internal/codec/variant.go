package codec

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/cast"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/variant"
	"github.com/glintdf/glint/sqlerr"
)

func only(name string, t *columnar.Type) function.Param {
	return function.Only(name, t.String(), func(given *columnar.Type) bool { return given.Kind == t.Kind }, t)
}

var (
	oneVariant = []function.Param{only("input", columnar.Variant)}
	jsonText   = []function.Param{only("json", columnar.String)}
	partParams = []function.Param{oneVariant[0], only("path", columnar.String), only("schema", columnar.String).Optional()}
)

// Variant holds the functions of the type variant.
var Variant = function.Family{Name: "variant", Funcs: []*function.Func{
	{
		Name: "parse_json", Params: jsonText,
		Doc:     "The variant that JSON text stands for.",
		Example: function.Example{SQL: `parse_json('{"b": 1.50, "a": [true]}')`, Want: `{"a":[true],"b":1.5}`},
		Bind:    function.Returns(columnar.Variant, &kernel.Scalar{New: newJSONParser}),
	},
	{
		Name: "try_parse_json", Params: jsonText,
		Doc:     "Like parse_json, but null for text that is not JSON.",
		Example: function.Example{SQL: `try_parse_json('{"a": ')`, Want: "NULL"},
		Bind:    function.Returns(columnar.Variant, &kernel.Scalar{New: newJSONParser, Try: true}),
	},
	{
		Name: "variant_get", Params: partParams,
		Doc:     "The part of a variant at a path of $, .name, ['name'] and [index], cast to a type if one is named; null if there is no such part.",
		Example: function.Example{SQL: `variant_get(parse_json('{"a": [1, "2"]}'), '$.a[1]', 'int')`, Want: "2"},
		Bind:    func(s *function.Site) expr.Expr { return bindPart(s, false) },
	},
	{
		Name: "try_variant_get", Params: partParams,
		Doc:     "Like variant_get, but null for a part that does not fit the type.",
		Example: function.Example{SQL: `try_variant_get(parse_json('{"a": "x"}'), '$.a', 'int')`, Want: "NULL"},
		Bind:    func(s *function.Site) expr.Expr { return bindPart(s, true) },
	},
	{Name: ":", Params: partParams[:2], Bind: func(s *function.Site) expr.Expr { return bindPart(s, false) }},
	{
		Name: "is_variant_null", Params: oneVariant,
		Doc:     "Whether a variant is JSON's null. It is false for SQL's null.",
		Example: function.Example{SQL: "is_variant_null(parse_json('null'))", Want: "true"},
		Bind: function.Returns(columnar.Boolean, &kernel.Scalar{Nulls: kernel.SeeNulls, Infallible: true, Run: func(c *kernel.Call) *columnar.Vector {
			result, out := kernel.Result[bool](c)
			for row := range out {
				out[row] = variant.At(c.Args[0], row).IsNull()
			}
			return result
		}}),
	},
	{
		Name: "to_variant_object", Params: []function.Param{function.Any("value")},
		Doc:     "A struct, array or map as a variant, in which structs and maps are objects.",
		Example: function.Example{SQL: "to_variant_object(named_struct('id', 1, 'tags', array('a')))", Want: `{"id":1,"tags":["a"]}`},
		Bind: func(s *function.Site) expr.Expr {
			t := s.Args[0].Type()
			if k := cast.ToVariant(t, true); k != nil && t.IsNested() {
				return s.Apply(columnar.Variant, k, s.Args...)
			}
			return s.Mismatch("it takes a struct, an array or a map with string keys, without intervals, and not %s", t)
		},
	},
	{
		Name: "schema_of_variant", Params: oneVariant,
		Doc:     "The type of a variant's value, in which an object is OBJECT<name: type>.",
		Example: function.Example{SQL: `schema_of_variant(parse_json('{"ids": [1]}'))`, Want: "OBJECT<ids: ARRAY<BIGINT>>"},
		Bind:    function.Returns(columnar.String, describing(spellSchema)),
	},
	{
		Name: "schema_of_variant_agg", Params: oneVariant, IsAggregate: true,
		Doc:     "The type that suits all the variants of a group. Where they conflict, it has VARIANT.",
		Example: function.Example{SQL: `schema_of_variant_agg(parse_json(j)) FROM VALUES '{"a": 1}', '{"b": "x"}' AS t(j)`, Want: "OBJECT<a: BIGINT, b: STRING>"},
		Bind: func(s *function.Site) expr.Expr {
			distinct := s.Call("collect_set", s.Call("variant_type", s.Args...))
			return s.Apply(columnar.String, &kernel.Scalar{Run: mergeSchemas}, distinct)
		},
	},
	{Name: "variant_type", Params: oneVariant, Bind: function.Returns(columnar.String, describing(ddl.Spell))},
	{
		Name: "variant_explode", Params: oneVariant,
		Doc:     "One row of pos, key and value for each field of an object or element of an array. An element's key is null.",
		Example: function.Example{SQL: `variant_explode(parse_json('{"a": 1, "b": "x"}'))`, Want: "0\ta\t1\n1\tb\t\"x\""},
		Bind:    func(s *function.Site) expr.Expr { return s.Call("inline", s.Call("variant_items", s.Args...)) },
	},
	{
		Name: "variant_explode_outer", Params: oneVariant,
		Doc:     "As variant_explode, with a row of nulls for a variant that has no fields or elements.",
		Example: function.Example{SQL: "variant_explode_outer(parse_json('[]'))", Want: "NULL\tNULL\tNULL"},
		Bind:    func(s *function.Site) expr.Expr { return s.Call("inline_outer", s.Call("variant_items", s.Args...)) },
	},
	{Name: "variant_items", Params: oneVariant, Bind: function.Returns(itemsType, &kernel.Scalar{Infallible: true, Run: listItems})},
}}

func newJSONParser() kernel.Func {
	builder := variant.NewBuilder()
	return func(c *kernel.Call) *columnar.Vector {
		out, texts := c.TextResult(), c.Texts(0)
		for row := range c.Len {
			encoded, err := builder.FromJSON(columnar.AsBytes(texts.At(row)))
			if err == nil {
				out.SetBytes(row, encoded)
				continue
			}
			loop.Fail(c, row, func(*kernel.Call, int) error {
				return sqlerr.New("MALFORMED_RECORD_IN_PARSING", "'%.100s' is not valid JSON: %v. Use try_parse_json to get NULL instead.", texts.At(row), err)
			})
		}
		return out.Vector()
	}
}

func bindPart(s *function.Site, try bool) expr.Expr {
	t := columnar.Variant
	if len(s.Args) > 2 {
		t = schemaOf(s, s.Args[2])
	}
	return cast.VariantPart(s, s.Args[0], s.Args[1], t, try)
}

func spellSchema(t *columnar.Type) string { return spell(t, "OBJECT") }

// describing makes the kernel that writes the schema of each variant.
func describing(write func(*columnar.Type) string) *kernel.Scalar {
	return &kernel.Scalar{Infallible: true, Run: func(c *kernel.Call) *columnar.Vector {
		out := c.TextResult()
		for row := range c.Len {
			out.Set(row, write(variant.At(c.Args[0], row).Schema()))
		}
		return out.Vector()
	}}
}

// mergeSchemas takes arrays of types, as variant_type writes them.
func mergeSchemas(c *kernel.Call) *columnar.Vector {
	out := c.TextResult()
	for row := range c.Len {
		var types []*columnar.Type
		for texts, i, end := c.Args[0].List(row); i < end; i++ {
			t, err := ddl.ParseType(texts.Text(i))
			if err != nil {
				c.Err = err
				return nil
			}
			types = append(types, t)
		}
		out.Set(row, spellSchema(variant.MergeSchemas(types)))
	}
	return out.Vector()
}

var itemsType = columnar.Array(columnar.Struct(
	columnar.Field{Name: "pos", Type: columnar.Int},
	columnar.Field{Name: "key", Type: columnar.String},
	columnar.Field{Name: "value", Type: columnar.Variant},
))

func listItems(c *kernel.Call) *columnar.Vector {
	lists := columnar.NewBuilder(itemsType)
	item := lists.Child(0)
	var encoded []byte
	for row := range c.Len {
		var items variant.Items
		v := variant.At(c.Args[0], row)
		if v.IsObject() || v.IsArray() {
			items = v.Items()
		}
		for i := range items.Len {
			columnar.Append(item.Child(0), int32(i))
			if v.IsObject() {
				item.Child(1).AppendText(items.Name(i))
			} else {
				item.Child(1).AppendNull()
			}
			encoded = items.Value(i).AppendEncoded(encoded[:0])
			item.Child(2).AppendText(columnar.AsText(encoded))
			item.EndRow()
		}
		lists.EndRow()
	}
	return lists.Vector(c.Arena)
}
