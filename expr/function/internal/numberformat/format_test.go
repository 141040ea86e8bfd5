package numberformat

import (
	"bytes"
	"testing"

	"github.com/glintdf/glint/columnar/decimal"
)

// FuzzFormat checks that a number read in a format fits it, and is written with its own digits.
func FuzzFormat(f *testing.F) {
	f.Add("$1,234.5-", "$9,999.99S")
	f.Add("<007>", "000PR")
	f.Fuzz(func(t *testing.T, text, written string) {
		format, err := compile(written)
		if err != nil {
			return
		}
		x, ok := format.parse([]byte(text))
		if !ok {
			return
		}
		got := format.write(nil, x, format.scale)
		digits := bytes.Map(func(r rune) rune {
			if r < '0' || r > '9' {
				return -1
			}
			return r
		}, got)
		if back, _ := decimal.Parse(append([]byte{'0'}, digits...), format.whole+format.scale, 0); back != x.Abs() {
			t.Errorf("%q in %s is %s, but is written as %q", text, written, x.Text(format.scale), got)
		}
	})
}
