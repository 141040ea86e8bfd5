package textcodec

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
)

// padded returns text with digits beyond its end, which no parser may take in.
func padded(text string) []byte { return []byte(text + "9999999999")[:len(text)] }

func checkNumber(t rapid.TB, text string) {
	want, err := strconv.ParseInt(text, 10, 64)
	if got, ok := ParseInt(padded(text)); ok != (err == nil) || ok && got != want {
		t.Fatalf("integer %q: got %d, %t", text, got, ok)
	}
	wantFloat, err := strconv.ParseFloat(text, 64)
	if got, ok := ParseFloat(padded(text), 64); ok && math.Float64bits(got) != math.Float64bits(wantFloat) || ok && err != nil && !math.IsInf(got, 0) {
		t.Fatalf("double %q: got %v", text, got)
	}
	wantDecimal, err := decimal.Parse([]byte(text), 9, 2)
	if got, ok := (&Converter{typ: columnar.Decimal(9, 2)}).narrowDecimal(padded(text)); ok != (err == nil) || ok && got != wantDecimal.Int64() {
		t.Fatalf("decimal %q: got %d, %t", text, got, ok)
	}
}

func checkISO(t rapid.TB, text string) {
	want, valid := temporal.ParseDateTime([]byte(text))
	if got, hasTime, utc, ok := ParseISO(padded(text)); ok && (!valid || got != want.Local || hasTime != want.HasTime || utc != want.HasZone) {
		t.Fatalf("%q: got %d, want %+v", text, got, want)
	}
}

func TestFastParsersAgreeWithGeneralOnes(t *testing.T) {
	number := rapid.StringMatching(`[-+]?[0-9]{0,20}(\.[0-9]{0,10})?[e.:/]?[0-9]?`)
	time := rapid.StringMatching(`[0-9]{4}[-/][01][0-9]-[0-3][0-9:]([ Tx][0-2][0-9]:[0-6][0-9]:[0-6][0-9/](\.[0-9]{0,9})?Z?)?`)
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			checkNumber(t, number.Draw(t, "number"))
			checkISO(t, time.Draw(t, "time"))
		}
	})
}

func TestUnmarkedPrefixAgreesWithMarks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := []byte(rapid.StringMatching(`[a-z !#+-]{0,90}[",\x00\x1f\x7fé]?[a-z"]{0,9}`).Draw(t, "text"))
		var text Text
		text.Reset(data, '"', ',')
		if got, want := UnmarkedPrefix(data, '"', ','), text.View().NextMark(0); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}

func FuzzValues(f *testing.F) {
	f.Add("-12345678.25")
	f.Add("2024-02-29T23:59:59.123456Z")
	f.Add("31/12/2024 1:05 PM")
	f.Fuzz(func(t *testing.T, text string) {
		checkNumber(t, text)
		checkISO(t, text)
		if got, _, ok := ParseDateTime(padded(text), DayFirst); ok && !got.HasDate {
			t.Fatalf("%q has no date", text)
		}
	})
}
