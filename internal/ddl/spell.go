package ddl

import (
	"strings"

	"github.com/glintdf/glint/columnar"
)

// Spell returns text that ParseType reads as t, if SQL can declare that type. Unlike t.String, it quotes the names of fields.
func Spell(t *columnar.Type) string {
	switch t.Kind {
	case columnar.KindArray:
		return "array<" + Spell(t.Elem) + ">"
	case columnar.KindMap:
		return "map<" + Spell(t.Key()) + "," + Spell(t.Value()) + ">"
	case columnar.KindStruct:
		fields := make([]string, len(t.Fields))
		for i, f := range t.Fields {
			fields[i] = Quote(f.Name) + ":" + Spell(f.Type)
		}
		return "struct<" + strings.Join(fields, ",") + ">"
	default:
		return t.String()
	}
}

// Quote returns a name in backquotes.
func Quote(name string) string { return "`" + strings.ReplaceAll(name, "`", "``") + "`" }
