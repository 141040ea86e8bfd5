package translate

import (
	"strings"

	"github.com/glintdf/glint/columnar"
)

// quote spells the parts of a dotted name.
func quote(parts ...string) string {
	return strings.Join(mapped(parts, func(part string) string { return "`" + strings.ReplaceAll(part, "`", "``") + "`" }), ".")
}

func quoteEach(names []string) string {
	return strings.Join(mapped(names, func(name string) string { return quote(name) }), ", ")
}

func typeSQL(t *columnar.Type) string {
	switch t.Kind {
	case columnar.KindArray:
		return "array<" + typeSQL(t.Elem) + " >"
	case columnar.KindMap:
		return "map<" + typeSQL(t.Key()) + ", " + typeSQL(t.Value()) + " >"
	case columnar.KindStruct:
		return "struct< " + schemaSQL(t.Fields) + " >"
	}
	return t.String()
}

func schemaSQL(schema columnar.Schema) string {
	return strings.Join(mapped(schema, func(f columnar.Field) string { return quote(f.Name) + " " + typeSQL(f.Type) }), ", ")
}
