package pattern

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/sqlerr"
)

// A wildcard is a compiled LIKE pattern: the pieces between its percent signs.
type wildcard struct{ pieces []piece }

// A piece matches a fixed number of characters. It has at least one step.
type piece []step

// A step matches text, and then skips a character for each underscore.
type step struct {
	text string
	skip int
}

func compileWildcard(pattern string, escape rune) (*wildcard, error) {
	w, current := &wildcard{}, piece{{}}
	var text []byte
	endText := func() {
		if last := &current[len(current)-1]; len(text) > 0 && last.skip > 0 {
			current = append(current, step{text: string(text)})
		} else {
			last.text += string(text)
		}
		text = text[:0]
	}
	for rest := pattern; rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		switch r {
		case escape:
			rest = rest[size:]
			if r, size = utf8.DecodeRuneInString(rest); r != '%' && r != '_' && r != escape {
				return nil, sqlerr.New("INVALID_FORMAT", "In the pattern %q, the escape character %c must precede %%, _ or itself.", pattern, escape)
			}
			text = append(text, rest[:size]...)
		case '%':
			endText()
			w.pieces, current = append(w.pieces, current), piece{{}}
		case '_':
			endText()
			current[len(current)-1].skip++
		default:
			text = append(text, rest[:size]...)
		}
		rest = rest[size:]
	}
	endText()
	w.pieces = append(w.pieces, current)
	return w, nil
}

// cutPrefix returns what follows the piece, if s starts with it.
func (p piece) cutPrefix(s string) (rest string, ok bool) {
	for _, step := range p {
		if s, ok = strings.CutPrefix(s, step.text); !ok {
			return "", false
		}
		for range step.skip {
			if s == "" {
				return "", false
			}
			s = s[texts.Width(s):]
		}
	}
	return s, true
}

// cutSuffix returns what precedes the piece, if s ends with it.
func (p piece) cutSuffix(s string) (rest string, ok bool) {
	for _, step := range slices.Backward(p) {
		for range step.skip {
			_, size := utf8.DecodeLastRuneInString(s)
			if s = s[:len(s)-size]; size == 0 {
				return "", false
			}
		}
		if s, ok = strings.CutSuffix(s, step.text); !ok {
			return "", false
		}
	}
	return s, true
}

// cutFirst returns what follows the piece's first occurrence in s.
func (p piece) cutFirst(s string) (rest string, ok bool) {
	for {
		i := strings.Index(s, p[0].text)
		if i < 0 {
			return "", false
		}
		if rest, ok = p.cutPrefix(s[i:]); ok || i == len(s) {
			return rest, ok
		}
		s = s[i+texts.Width(s[i:]):]
	}
}

// matches never backtracks: the first place where a piece fits leaves the most
// room for the others.
func (w *wildcard) matches(s string) bool {
	s, ok := w.pieces[0].cutPrefix(s)
	last := len(w.pieces) - 1
	if !ok || last == 0 {
		return ok && s == ""
	}
	s, ok = w.pieces[last].cutSuffix(s)
	for i := 1; ok && i < last; i++ {
		s, ok = w.pieces[i].cutFirst(s)
	}
	return ok
}

// candidates returns rows of a flat vector, among them all that match.
func (w *wildcard) candidates(a *columnar.Arena, v *columnar.Vector) []int32 {
	if prefix := w.pieces[0][0].text; prefix != "" {
		return startingLike(a, v, prefix)
	}
	var needles []string
	for _, piece := range w.pieces[:len(w.pieces)-1] {
		for _, step := range piece {
			if step.text != "" {
				needles = append(needles, step.text)
			}
		}
	}
	if len(needles) == 0 {
		return a.Sequence(0, v.Len)
	}
	slices.SortStableFunc(needles, func(x, y string) int { return cmp.Compare(len(y), len(x)) })
	layout := texts.NewLayout(a, v)
	rows := layout.Search(needles[0]).Rows(nil)
	const searchesPerMatch = 16 // rows that can be searched for the price of matching one
	for _, needle := range needles[1:min(len(needles), 3)] {
		if len(rows)*searchesPerMatch > v.Len {
			rows = layout.Search(needle).Rows(rows)
		}
	}
	return rows
}

// startingLike returns the rows whose views hold the start of prefix.
func startingLike(a *columnar.Arena, v *columnar.Vector, prefix string) []int32 {
	prefix = prefix[:min(len(prefix), 4)]
	want, mask := columnar.InlineView(prefix).Head>>32, uint64(1)<<(8*len(prefix))-1
	rows, kept := columnar.Alloc[int32](a, v.Len), 0
	for i, view := range columnar.Values[columnar.View](v) {
		rows[kept] = int32(i)
		kept += columnar.Bit(view.Head>>32&mask == want)
	}
	return rows[:kept]
}

// matchAll sets out[i] to whether row i of a flat vector matches.
func (w *wildcard) matchAll(a *columnar.Arena, out []bool, v *columnar.Vector) {
	clear(out)
	views := columnar.Values[columnar.View](v)
	switch text, pieces := w.loneText(); {
	case text != "" && pieces == 2:
		for row := range out {
			s := views[row].Text(v.Buffers)
			out[row] = s != "" && s[len(s)-1] == text[len(text)-1] && strings.HasSuffix(s, text)
		}
	case text != "" && pieces == 3:
		marks := texts.NewLayout(a, v).Search(text)
		for _, row := range marks.Rows(nil) {
			out[row] = marks.Index(int(row), views[row].Text(v.Buffers), 0) >= 0
		}
	default:
		for _, row := range w.candidates(a, v) {
			out[row] = w.matches(views[row].Text(v.Buffers))
		}
	}
}

// loneText returns the text of a pattern that is %text or %text%, and its number of pieces.
func (w *wildcard) loneText() (text string, pieces int) {
	for i, p := range w.pieces {
		if len(p) > 1 || p[0].skip > 0 || (p[0].text != "") != (i == 1) {
			return "", 0
		}
		text += p[0].text
	}
	return text, len(w.pieces)
}
