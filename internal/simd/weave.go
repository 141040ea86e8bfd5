package simd

// A Span is a range of a text.
type Span struct{ Start, End int }

// WeaveSpare is how many bytes past a span Weave may read, and past its result overwrite.
const WeaveSpare = 32

// Weave fills dst, which must be exactly as long as that, with rows made of spans of text. A row has each
// column's prefix and piece, and then the last of prefixes. The pieces are listed column after column.
func Weave(dst, text []byte, prefixes, pieces []Span, rows int) {
	pieces = pieces[:rows*(len(prefixes)-1)]
	if !weaveBlocks(dst[:len(dst)+WeaveSpare], text[:len(text)+WeaveSpare], prefixes, pieces, rows) {
		weaveByCopying(dst, text, prefixes, pieces, rows)
	}
}

func weaveByCopying(dst, text []byte, prefixes, pieces []Span, rows int) {
	const short = 16 // bytes, which are one move
	pos := 0
	put := func(s Span) {
		if s.End-s.Start <= short {
			*(*[short]byte)(dst[pos : pos+short]) = [short]byte(text[s.Start : s.Start+short])
		} else {
			copy(dst[pos:], text[s.Start:s.End])
		}
		pos += s.End - s.Start
	}
	for row := range rows {
		for column, prefix := range prefixes {
			if put(prefix); column < len(prefixes)-1 {
				put(pieces[column*rows+row])
			}
		}
	}
}
