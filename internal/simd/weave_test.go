package simd

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestWeaveMatchesAppending(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := slices.Grow(rapid.SliceOfN(rapid.Byte(), 100, 100).Draw(t, "text"), WeaveSpare)
		span := rapid.Custom(func(t *rapid.T) Span {
			start := rapid.IntRange(0, len(text)).Draw(t, "start")
			return Span{start, rapid.IntRange(start, len(text)).Draw(t, "end")}
		})
		rows, columns := rapid.IntRange(0, 5).Draw(t, "rows"), rapid.IntRange(0, 4).Draw(t, "columns")
		prefixes, pieces := rapid.SliceOfN(span, columns+1, columns+1).Draw(t, "prefixes"), rapid.SliceOfN(span, rows*columns, rows*columns).Draw(t, "pieces")
		var want []byte
		add := func(s Span) { want = append(want, text[s.Start:s.End]...) }
		for row := range rows {
			for column := range columns {
				add(prefixes[column])
				add(pieces[column*rows+row])
			}
			add(prefixes[columns])
		}
		got, plain := make([]byte, len(want), len(want)+WeaveSpare), make([]byte, len(want), len(want)+WeaveSpare)
		Weave(got, text, prefixes, pieces, rows)
		weaveByCopying(plain, text, prefixes, pieces, rows)
		if !bytes.Equal(got, want) || !bytes.Equal(plain, want) {
			t.Fatalf("got %x and, without assembly, %x; want %x", got, plain, want)
		}
	})
}
