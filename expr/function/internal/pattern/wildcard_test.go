package pattern

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
)

var asRegexp = strings.NewReplacer(`\\`, `\\`, `\%`, "%", `\_`, "_", "%", ".*", "_", ".")

func checkWildcard(t *testing.T, pattern string, rows ...string) {
	t.Helper()
	w, err := compileWildcard(pattern, '\\')
	if err != nil {
		t.Fatal(err)
	}
	b := columnar.NewBuilder(columnar.String)
	for _, row := range rows {
		b.AppendText(row)
	}
	got, model := make([]bool, len(rows)), regexp.MustCompile("(?s)^"+asRegexp.Replace(pattern)+"$")
	w.matchAll(nil, got, b.Finish())
	for i, row := range rows {
		if got[i] != model.MatchString(row) {
			t.Fatalf("%q LIKE %q: got %v", row, pattern, got[i])
		}
	}
}

func TestWildcardAgreesWithRegexp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	random := func(longest int, parts ...string) (text string) {
		for range r.IntN(longest) {
			text += parts[r.IntN(len(parts))]
		}
		return text
	}
	for range 2000 {
		rows := make([]string, 20)
		for i := range rows {
			rows[i] = random(1+i*2, "a", "b", "ab", "é", "%", "\n")
		}
		checkWildcard(t, random(7, "%", "%", "%", "_", "a", "b", "ab", "é", `\%`), rows...)
	}
}

func FuzzWildcard(f *testing.F) {
	f.Add(`%a_\%%é`, "xab%yé")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		w, err := compileWildcard(pattern, '\\')
		if err != nil {
			return
		}
		if w.matches(text); utf8.ValidString(pattern+" "+text) && !strings.ContainsAny(pattern, `.+*?()|[]{}^$`) {
			checkWildcard(t, pattern, text)
		}
	})
}
