package collation_test

import (
	"testing"

	"github.com/glintdf/glint/internal/collation"
)

func FuzzNamesHaveOneUsualSpelling(f *testing.F) {
	for _, name := range []string{"utf8_lcase_rtrim", "UNICODE_CS_AS", "de_aut_ai_ci", "zh_hant_twn", "UTF8_BINARY_CI", "_", ""} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		c, err := collation.Parse(name)
		if err != nil {
			return
		}
		if again, err := collation.Of(c.Type()); err != nil || again.String() != c.String() {
			t.Errorf("%q is spelled %v, which reads as %v, %v", name, c, again, err)
		}
	})
}
