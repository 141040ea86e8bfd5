package texts

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
)

func randomText(r *rand.Rand, longest int) string {
	var text strings.Builder
	for range r.IntN(longest + 1) {
		text.WriteString([]string{"a", "b", "ab", "c", "é", "🙂"}[r.IntN(4+2*columnar.Bit(r.IntN(8) == 0))])
	}
	return text.String()
}

// randomVector has rows in order, or scattered over its buffers.
func randomVector(r *rand.Rand) *columnar.Vector {
	b, longest := columnar.NewBuilder(columnar.String), []int{0, 6, 20, 150}[r.IntN(4)]
	for range 1 + r.IntN(200) {
		b.AppendText(randomText(r, longest))
	}
	v := b.Finish()
	if r.IntN(2) == 0 {
		return v
	}
	rows := make([]int32, r.IntN(30))
	for i := range rows {
		rows[i] = r.Int32N(int32(v.Len))
	}
	return v.Take(nil, rows)
}

func TestSearchAgreesWithIndex(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		v, needle := randomVector(r), randomText(r, 5)+"a"
		layout := NewLayout(nil, v)
		marks := layout.Search(needle)
		rows, wide := marks.Rows(nil), layout.markNonASCII().Rows(nil)
		for i := range v.Len {
			text := v.Text(i)
			want := strings.Index(text, needle)
			if got := marks.Index(i, text, 0); got != want || want >= 0 && !slices.Contains(rows, int32(i)) {
				t.Fatalf("%q in %q: got %d, want %d among rows %v", needle, text, got, want, rows)
			}
			if slices.Contains(wide, int32(i)) != (utf8.RuneCountInString(text) < len(text)) {
				t.Fatalf("%q is misjudged as to ASCII", text)
			}
		}
	}
}

func TestShortenAgreesWithWalkingAnyBytes(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 500 {
		b, rarity := columnar.NewBuilder(columnar.String), 2+r.IntN(20)
		for range 1 + r.IntN(50) {
			text := randomText(r, r.IntN(150)) + "数é" + randomText(r, r.IntN(9))
			if cut := r.IntN(len(text)); r.IntN(rarity) == 0 {
				b.AppendText(text[:cut] + []string{"", "\x80", "\xe1", "\xf5"}[r.IntN(4)])
				text = text[cut:]
			}
			b.AppendText(text)
		}
		v := b.Finish()
		got, want := make([]int32, v.Len), make([]int32, v.Len)
		for i := range got {
			got[i] = int32(len(v.Text(i)))
			for rest := v.Text(i); rest != ""; rest = rest[Width(rest):] {
				want[i]++
			}
		}
		if NewLayout(nil, v).Shorten(got, v.Buffers); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestPartsAgreeWithRunes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		in := NewSlicer(randomVector(r))
		for i := range in.Views {
			text, n := in.Text(i), r.IntN(30)
			runes := []rune(text)
			part := in.Vector(nil, columnar.String, []columnar.View{in.Part(i, Skip(text, n), len(text))})
			if want := string(runes[min(n, len(runes)):]); part.Text(0) != want || Count(text) != len(runes) {
				t.Fatalf("%q has %d characters, and %q after %d", text, Count(text), part.Text(0), n)
			}
		}
	}
}

func TestCountGoesByFirstBytes(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 20_000 {
		text := []byte(randomText(r, 4) + "é検🙂" + randomText(r, 8))
		for range r.IntN(3) {
			text[r.IntN(len(text))] = byte(r.IntN(256))
		}
		s, want := string(text[r.IntN(len(text)):][:r.IntN(2)]), 0
		if r.IntN(8) > 0 {
			s = string(text[:r.IntN(len(text)+1)])
		}
		for rest := s; rest != ""; rest = rest[Width(rest):] {
			want++
		}
		if got := Count(s); got != want {
			t.Fatalf("%q has %d characters, not %d", s, want, got)
		}
	}
}

func TestSuspectsAreAllRowsWithBadBytesOrCharactersOfTheClass(t *testing.T) {
	pieces := []string{"a", "plain text ", "é", "検", "ж", "😀", "É", "Ⓐ", "𐐀", "\x80", "\xc0", "\xe6\xa4", "\xed\xa0\x80", "\xe0\x80\x80", "\xf4\x90\x80\x80", "\xff"}
	r, filter, spared := rand.New(rand.NewPCG(1, 2)), NewCharFilter(unicode.Lu, unicode.Other_Uppercase), 0
	for range 3000 {
		var text []byte
		for range r.IntN(200) {
			text = append(text, pieces[r.IntN([]int{6, len(pieces)}[columnar.Bit(r.IntN(20) == 0)])]...)
		}
		views := make([]columnar.View, 1+r.IntN(20))
		for i := range views { // which may cut characters anywhere
			from := r.IntN(len(text) + 1)
			views[i] = columnar.ViewOf(text, 0, from, r.IntN(min(90, len(text)-from)+1))
		}
		v := columnar.Of(nil, columnar.String, views)
		v.Buffers = [][]byte{text}
		suspects := NewLayout(new(columnar.Arena), v).Suspects(filter)
		for row := range views {
			s, isSuspect := v.Text(row), slices.Contains(suspects, int32(row))
			if !isSuspect && (!utf8.ValidString(s) || strings.ContainsAny(s, "ÉⒶ𐐀")) {
				t.Fatalf("%q is not suspected", s)
			}
			spared += columnar.Bit(!isSuspect && strings.Contains(s, "検"))
		}
	}
	if spared == 0 {
		t.Error("every row beyond ASCII is suspected")
	}
}
