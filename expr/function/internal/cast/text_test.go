package cast

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
)

func TestInlineIntegersAgreeWithStrconv(t *testing.T) {
	const alphabet = "0123456789012345678901234567890123456789--+./: \x00\x8a\xff"
	r := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		text := make([]byte, r.IntN(columnar.MaxInline+1))
		for i := range text {
			text[i] = alphabet[r.IntN(len(alphabet))]
		}
		checkInlineInteger(t, string(text))
	}
}

func checkInlineInteger(t *testing.T, text string) {
	want, err := strconv.ParseInt(text, 10, 64)
	wantOK := err == nil && len(text) <= columnar.MaxInline && text[0] != '+'
	if got, ok := parseInlineInteger(columnar.ViewOf([]byte(text+"            "), 0, 0, len(text))); ok != wantOK || ok && got != want {
		t.Fatalf("%q reads as %d, %v", text, got, ok)
	}
}

func FuzzNumbersAgreeWithStrconv(f *testing.F) {
	for _, seed := range []string{" -9223372036854775808", "9223372036854775808", "1.5e3", "+", "1d", "-inf"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		checkInlineInteger(t, text)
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
