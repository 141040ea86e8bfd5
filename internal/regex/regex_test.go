package regex

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func mustCompile(tb testing.TB, pattern string) *Matcher {
	tb.Helper()
	r, err := Compile(pattern)
	if err != nil {
		tb.Fatalf("%q: %v", pattern, err)
	}
	return r.NewMatcher()
}

// allMatches lists the bounds of every group of every match.
func allMatches(m *Matcher, text string, remembering bool) (matches [][]int) {
	if m.Reset(text); remembering {
		m.remember()
	}
	for m.Next() {
		matches = append(matches, slices.Clone(m.positions[:2*(m.groups+1)]))
	}
	return matches
}

func pick(r *rand.Rand, choices ...string) string { return choices[r.IntN(len(choices))] }

// randomPattern keeps to the syntax that Go shares. Go also agrees on its meaning,
// unless emptyLoops lets it repeat what may be empty.
func randomPattern(r *rand.Rand, depth int, emptyLoops bool) string {
	var text strings.Builder
	for range 1 + r.IntN(3) {
		atom := pick(r, "a", "b", "é", "(?:ab)", ".", "[ab]", "[^a]", `\w`, `\W`, "[b-é]", "(?i:A)")
		if depth > 0 && r.IntN(2) == 0 {
			atom = pick(r, "(", "(?:") + randomPattern(r, depth-1, emptyLoops)
			if r.IntN(2) == 0 {
				atom += "|" + randomPattern(r, depth-1, emptyLoops)
			}
			atom += ")"
		}
		if emptyLoops || !regexp.MustCompile(atom).MatchString("") {
			atom += pick(r, "", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{0,2}?", "{2,}")
		}
		if text.WriteString(atom); emptyLoops || depth == 2 {
			text.WriteString(pick(r, "", "", "", "", "", "", `\z`, "^"))
		}
	}
	return text.String()
}

func randomText(r *rand.Rand) (text string) {
	for range r.IntN(10) {
		text += pick(r, "a", "a", "b", "b", "é", " ", "A")
	}
	return text
}

func TestAgreesWithGo(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		pattern := randomPattern(r, 2, false)
		m, model := mustCompile(t, pattern), regexp.MustCompile(pattern)
		for range 8 {
			text := randomText(r)
			var got [][]int
			end := -1
			for _, match := range allMatches(m, text, false) {
				if match[1] > end { // Go drops an empty match that follows another
					got = append(got, match)
				}
				end = match[1]
				if !strings.Contains(text[match[0]:end], m.Required()) {
					t.Fatalf("%q on %q: a match lacks %q", pattern, text, m.Required())
				}
			}
			if want := model.FindAllStringSubmatchIndex(text, -1); !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("%q on %q: got %v, want %v", pattern, text, got, want)
			}
		}
	}
}

func TestSearchingOnlyTheTailChangesNoMatch(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		pattern := randomPattern(r, 1, true) + pick(r, "$", `\Z`, `\z`)
		m, model := mustCompile(t, pattern), mustCompile(t, pattern)
		model.tail = nil
		for range 8 {
			text := randomText(r) + pick(r, "", "", "\n", "\r\n", "\u2028", "\n\n")
			if got, want := allMatches(m, text, false), allMatches(model, text, false); !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("%q on %q: got %v, want %v", pattern, text, got, want)
			}
		}
	}
}

func TestRememberingChangesNoMatch(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		pattern := randomPattern(r, 2, true)
		m := mustCompile(t, pattern)
		for range 8 {
			text := randomText(r)
			if got, want := allMatches(m, text, true), allMatches(m, text, false); !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("%q on %q: got %v, want %v", pattern, text, got, want)
			}
		}
	}
}

func TestStepsAreLinear(t *testing.T) {
	text := strings.Repeat("a", 20_000)
	for _, pattern := range []string{`(a+)+b`, `(a*)*b`, `(a|aa)*b`, `a.*a.*a.*b`, `a*b|a`, `(a?){30}a{30}b`, `.a++b`, `(?:a+?)+?b`} {
		m := mustCompile(t, pattern)
		m.Reset(text)
		budget := m.budget
		for m.Next() {
		}
		if steps := budget - m.budget; m.Err() != nil || steps > 10*budget {
			t.Errorf("%q took %d steps (%v)", pattern, steps, m.Err())
		}
	}
}

// A lookahead that always holds takes a pattern off the linear path, and must change no match.
func TestGeneralPatternsAgreeWithLinearOnes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	for range 2000 {
		pattern, text := randomPattern(r, 3, false), randomText(r)
		want := allMatches(mustCompile(t, pattern), text, false)
		for _, general := range []string{"(?=)(?:" + pattern + ")", "(?>" + pattern + ")", "(?:" + pattern + ")(?<!\\x00)"} {
			if got := allMatches(mustCompile(t, general), text, false); !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("%q on %q: got %v, want %v", general, text, got, want)
			}
		}
	}
}

func TestEndlessBacktrackingIsStopped(t *testing.T) {
	interrupt := errors.New("interrupted")
	for want, interrupted := range map[error]func() error{ErrUnsupported: nil, interrupt: func() error { return interrupt }} {
		m := mustCompile(t, `^(?!(a|a)+\1b)`)
		m.Interrupted = interrupted
		m.Reset(strings.Repeat("a", 100))
		m.extraSteps = maxExtraSteps - 3*stepsPerCheck
		if m.Next() || !errors.Is(m.Err(), want) {
			t.Errorf("got %v, want %v", m.Err(), want)
		}
	}
}

func TestRefusals(t *testing.T) {
	deep := strings.Repeat("(", 1000) + strings.Repeat(")", 1000)
	for _, pattern := range []string{`\X`, deep, `((){9999}){9999}`, `((ab){999}){999}`} {
		if _, err := Compile(pattern); !errors.Is(err, ErrUnsupported) {
			t.Errorf("%.20q: got %v", pattern, err)
		}
	}
	for _, pattern := range []string{`(`, `)`, `a{`, `a{2,1}`, `*a`, `a**`, `[a`, `[z-a]`, `\y`, `\`, `\x4`, `(?<1>a)`, `(?z)`, `\k<n>`, `(a)\k1`, `[\1]`, `[\G]`, `(?=a`} {
		if _, err := Compile(pattern); err == nil || errors.Is(err, ErrUnsupported) {
			t.Errorf("%q: got %v", pattern, err)
		}
	}
}

func FuzzMatch(f *testing.F) {
	f.Add(`(?i)(?<n>[a-c&&[^b]]+|\Q.\E)*?\p{L}{1,2}$`, "Ac.é\n", `${n}\$$1`)
	f.Add(`(?<![a-c]{1,2})(?>(a|b\1)+)(?=\G|c)(?i)\1`, "abaAc", `$1`)
	f.Fuzz(func(t *testing.T, pattern, text, replacement string) {
		r, err := Compile(pattern)
		if err != nil {
			return
		}
		m := r.NewMatcher()
		if got, want := allMatches(m, text, r.IsLinear()), allMatches(m, text, false); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("got %v, want %v", got, want)
		}
		m.Reset(text)
		if template, err := r.ParseTemplate(replacement); err == nil && m.Next() {
			m.Expand(nil, template)
		}
	})
}

func BenchmarkMatch(b *testing.B) {
	const text = "https://shop.example/item/12345?ref=c4ca4238"
	for i, pattern := range []string{`^https://[^/]+/([a-z]+)/`, `(\d+)\?`, `.*(list|help|item)/`} {
		b.Run(fmt.Sprint("own", i), func(b *testing.B) {
			m := mustCompile(b, pattern)
			for b.Loop() {
				m.Reset(text)
				m.Next()
			}
		})
		b.Run(fmt.Sprint("go", i), func(b *testing.B) {
			model := regexp.MustCompile(pattern)
			for b.Loop() {
				model.FindStringSubmatchIndex(text)
			}
		})
	}
}
