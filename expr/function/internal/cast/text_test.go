package cast

import (
	"math"
	"strconv"
	"testing"

	"github.com/glintdf/glint/columnar/temporal"
)

func FuzzNumbersAgreeWithStrconv(f *testing.F) {
	for _, seed := range []string{" -9223372036854775808", "9223372036854775808", "1.5e3", "+", "1d", "-inf"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		trimmed := string(temporal.Trim([]byte(text)))
		want, err := strconv.ParseInt(trimmed, 10, 64)
		if got, ok := parseInteger([]byte(text)); ok != (err == nil) || ok && got != want {
			t.Errorf("%q reads as %d, %v", text, got, ok)
		}
		wantFloat, err := strconv.ParseFloat(trimmed, 64)
		if got, ok := parseFloat([]byte(text), 64); ok && err == nil && got != wantFloat && !math.IsNaN(wantFloat) {
			t.Errorf("%q reads as %v", text, got)
		}
	})
}
