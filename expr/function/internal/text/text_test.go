package text

import (
	"bytes"
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
	"unicode"
	"unicode/utf8"

	distance "github.com/agnivade/levenshtein"
	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
)

func TestHalfEvenAgreesWithStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		x, decimals := float64(r.IntN(200_000)-100_000)/math.Pow10(r.IntN(7)), r.IntN(5)
		var n numeral
		n.loadFloat(x, -1)
		format := numberFormat{minus: affixes{prefix: "-"}, leastWhole: 1, leastDecimals: decimals, mostDecimals: decimals}
		if got, want := string(format.append(nil, &n)), strconv.FormatFloat(x, 'f', decimals, 64); got != want {
			t.Fatalf("%v to %d decimals: got %s, want %s", x, decimals, got, want)
		}
	}
}

func TestBandedDistanceAgreesWithFullTable(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	random := func() (word []rune) {
		for range r.IntN(12) {
			word = append(word, []rune("abé")[r.IntN(3)])
		}
		return word
	}
	for range 20_000 {
		a, b, threshold := random(), random(), r.IntN(12)
		want := distance.ComputeDistance(string(a), string(b))
		if want > threshold {
			want = -1
		}
		if got := editDistance(a, b, threshold, make([]int, len(b)+1)); got != want {
			t.Fatalf("%q to %q within %d: got %d, want %d", string(a), string(b), threshold, got, want)
		}
	}
}

func TestCutViewsAgreesWithSlicing(t *testing.T) {
	const letters = "abcdefghijklmnop"
	for size := range len(letters) {
		v := columnar.TextScalar(columnar.String, letters[:size])
		for from := range len(letters) {
			for n := range len(letters) {
				var got [1]columnar.View
				want := letters[min(from, size):min(from+n, size)]
				if cut := cutViews(got[:], columnar.Values[columnar.View](v), int64(from+1), int64(n)); cut && got[0] != columnar.InlineView(want) {
					t.Fatalf("%d from %d of %d letters: got %q", n, from, size, got[0].Text(nil))
				} else if !cut && (size <= columnar.MaxInline || from+n <= 4) {
					t.Fatalf("%d from %d of %d letters lie in the view", n, from, size)
				}
			}
		}
	}
}

func FuzzFormats(f *testing.F) {
	f.Add("%2$(,010.2f %<.3g %1$#x %-5S%%", -1234.5)
	f.Add("'#'$#,##0.0#E00%;(#)", 0.00125)
	f.Fuzz(func(t *testing.T, format string, x float64) {
		values := []*columnar.Vector{columnar.Scalar(columnar.Int, int32(-7)), columnar.Scalar(columnar.Double, x)}
		var out []byte
		directives, _ := parseFormat(format, values)
		for i := range directives {
			out = (&printer{zone: temporal.UTC}).append(out, &directives[i], 0)
		}
		var pattern numberFormat
		var n numeral
		if n.loadFloat(x, -1); pattern.parse(format) {
			out = pattern.append(out, &n)
		}
		if utf8.ValidString(format) && !utf8.Valid(out) {
			t.Fatalf("%q gives %q", format, out)
		}
	})
}

func TestOnlyTheListedClassesChangeCase(t *testing.T) {
	for caser, classes := range map[*cases.Caser][]*unicode.RangeTable{new(cases.Upper(language.Und)): raisable, new(cases.Lower(language.Und)): lowerable} {
		var others []byte
		for char := range rune(unicode.MaxRune + 1) {
			if utf8.ValidRune(char) && !unicode.In(char, classes...) {
				others = utf8.AppendRune(others, char)
			}
		}
		if !bytes.Equal(caser.Bytes(others), others) {
			t.Error("a character of another class changes")
		}
	}
}
