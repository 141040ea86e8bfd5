package ddl

import (
	"fmt"
	"strings"

	"github.com/glintdf/glint/columnar"
)

// Declare spells a type as SHOW CREATE TABLE does. ParseType reads it back.
func Declare(t *columnar.Type) string {
	switch t.Kind {
	case columnar.KindArray:
		return "ARRAY<" + Declare(t.Elem) + ">"
	case columnar.KindMap:
		return "MAP<" + Declare(t.Key()) + ", " + Declare(t.Value()) + ">"
	case columnar.KindStruct:
		fields := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = QuoteIfNeeded(f.Name) + ": " + Declare(f.Type)
		}
		return "STRUCT<" + strings.Join(fields, ", ") + ">"
	}
	if t.Collation != "" {
		return "STRING COLLATE " + t.Collation
	}
	return strings.ToUpper(t.String())
}

// QuoteIfNeeded returns a plain name as it is, and any other in backquotes.
func QuoteIfNeeded(name string) string {
	const letters, digits = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_", "0123456789"
	if name != "" && strings.Contains(letters, name[:1]) && strings.Trim(name, letters+digits) == "" {
		return name
	}
	return Quote(name)
}

var escapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`)

// QuoteText returns a string literal.
func QuoteText(text string) string { return "'" + escapes.Replace(text) + "'" }

// Tree draws a schema as Spark's printSchema does. Tools read a table's columns from that.
func Tree(schema columnar.Schema) string {
	var text strings.Builder
	text.WriteString("root\n")
	drawParts(&text, columnar.Struct(schema...), " |")
	return text.String()
}

func drawParts(text *strings.Builder, t *columnar.Type, indent string) {
	draw := func(name string, part *columnar.Type, note string) {
		fmt.Fprintf(text, "%s-- %s: %s%s\n", indent, name, nameInTree(part), note)
		drawParts(text, part, indent+"    |")
	}
	switch t.Kind {
	case columnar.KindArray:
		draw("element", t.Elem, " (containsNull = true)")
	case columnar.KindMap:
		draw("key", t.Key(), "")
		draw("value", t.Value(), " (valueContainsNull = true)")
	case columnar.KindStruct:
		for _, f := range t.Fields {
			draw(f.Name, f.Type, " (nullable = true)")
		}
	}
}

var namesInTree = map[columnar.Kind]string{
	columnar.KindTinyInt: "byte", columnar.KindSmallInt: "short", columnar.KindInt: "integer", columnar.KindBigInt: "long",
	columnar.KindArray: "array", columnar.KindMap: "map", columnar.KindStruct: "struct",
}

func nameInTree(t *columnar.Type) string {
	if name, ok := namesInTree[t.Kind]; ok {
		return name
	}
	return t.String()
}
