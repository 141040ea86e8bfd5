package expr

import (
	"slices"
	"strings"
	"testing"
)

func FuzzParseName(f *testing.F) {
	f.Add("a", "b")
	f.Add("a.b", "`")
	f.Add("*", "")
	f.Add("`a`x", "``.")
	f.Fuzz(func(t *testing.T, table, column string) {
		if text := ParseName(table, nil).String(); !strings.Contains(table, "`") && text != table {
			t.Errorf("%q was read as %q", table, text)
		}
		quote := func(part string) string { return "`" + strings.ReplaceAll(part, "`", "``") + "`" }
		text := quote(table) + "." + quote(column)
		if name, ok := ParseName(text, nil).(*Name); !ok || !slices.Equal(name.Parts, []string{table, column}) {
			t.Errorf("%s was read as %v", text, name)
		}
	})
}
