package text

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
	"golang.org/x/text/transform"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
)

var upper = &function.Func{
	Name:    "upper",
	Aliases: []string{"ucase"},
	Params:  oneString,
	Doc:     "The string in upper case.",
	Example: function.Example{SQL: "upper('Straße')", Want: "STRASSE"},
	Bind:    function.Returns(columnar.String, recase('a', cases.Upper, raisable)),
}

var lower = &function.Func{
	Name:    "lower",
	Aliases: []string{"lcase"},
	Params:  oneString,
	Doc:     "The string in lower case.",
	Example: function.Example{SQL: "lower('ÉTÉ')", Want: "été"},
	Bind:    function.Returns(columnar.String, recase('A', cases.Lower, lowerable)),
}

// The classes of the characters that upper and lower may change.
var (
	raisable  = []*unicode.RangeTable{unicode.Ll, unicode.Lt, unicode.Other_Lowercase}
	lowerable = []*unicode.RangeTable{unicode.Lu, unicode.Lt, unicode.Other_Uppercase}
)

// recase flips the case of the 26 letters from first on, in all rows at once,
// and then redoes by Unicode's rules the rows that have other characters of the classes that change.
func recase(first byte, newCaser func(language.Tag, ...cases.Option) cases.Caser, changing []*unicode.RangeTable) *kernel.Scalar {
	filter := sync.OnceValue(func() texts.CharFilter { return texts.NewCharFilter(changing...) })
	return &kernel.Scalar{Nulls: kernel.MaskNulls, Infallible: true, New: func() kernel.Func {
		others, letters := &recaser{caser: newCaser(language.Und)}, alphabetFrom(first)
		return func(c *kernel.Call) *columnar.Vector {
			v := c.Arg(0)
			out, views := kernel.Result[columnar.View](c)
			if letters.flipShortASCII(views, columnar.Values[columnar.View](v)) {
				return out
			}
			layout := texts.NewLayout(c.Arena, v)
			if layout.Size > texts.MaxBytes {
				c.Err = texts.ErrTooLong
				return v
			}
			flipped := letters.flipRegions(c.Arena, layout)
			for i, view := range columnar.Values[columnar.View](v) {
				views[i] = columnar.ViewOf(flipped, 0, int(layout.Starts[i]), view.Len())
			}
			out.Buffers = [][]byte{flipped}
			rows := layout.Suspects(filter())
			w := texts.NewRewriter(c, out, layout.Size/c.Len*len(rows))
			for _, row := range rows {
				w.Bytes = others.append(w.Bytes, out.Text(int(row)))
				w.End(int(row))
			}
			return w.Vector()
		}
	}}
}

// An alphabet is 26 letters, as what to add to each byte of a word so that its
// high bit tells whether it is at least the first, and past the last.
type alphabet struct{ first, past uint64 }

func alphabetFrom(first byte) alphabet {
	const ones = 0x0101010101010101
	return alphabet{ones * uint64(0x80-first), ones * uint64(0x80-26-first)}
}

// flip changes the case of the bytes of w that are in the alphabet.
func (l alphabet) flip(w uint64) uint64 {
	low := w &^ texts.HighBits
	return w ^ ((low+l.first)&^((low+l.past)|w)&texts.HighBits)>>2
}

// flipShortASCII gives up at the first string that is long or not ASCII.
func (l alphabet) flipShortASCII(out, views []columnar.View) bool {
	for i, view := range views[:len(out)] {
		if view.Len() > columnar.MaxInline || (view.Head|view.Tail)&texts.HighBits != 0 {
			return false
		}
		out[i] = columnar.View{Head: l.flip(view.Head), Tail: l.flip(view.Tail)}
	}
	return true
}

func (l alphabet) flipRegions(a *columnar.Arena, layout *texts.Layout) []byte {
	words := columnar.Alloc[uint64](a, layout.Size/8)
	flipped, at := columnar.Of(a, columnar.BigInt, words).Data, 0
	for _, region := range layout.Regions {
		copy(flipped[at:], region)
		at += texts.Padded(region)
	}
	for i, w := range words {
		words[i] = l.flip(w)
	}
	return flipped
}

// A recaser finishes text whose ASCII letters have their case already. It
// remembers what became of each character, in pages of 256.
type recaser struct {
	caser cases.Caser
	known []*[256]string
}

// append copies the stretches between the characters that change.
func (r *recaser) append(dst []byte, s string) []byte {
	start, copied := len(dst), 0
	for at := texts.SkipASCII(s, 0); at < len(s); at = texts.SkipASCII(s, at) {
		char, size := utf8.DecodeRuneInString(s[at:])
		if size == 1 || char == 'Σ' { // not UTF-8, or the one letter whose neighbours matter
			return appendCased(dst[:start], r.caser, s)
		}
		if cased := r.recased(char); cased != unchanged {
			dst, copied = append(append(dst, s[copied:at]...), cased...), at+size
		}
		at += size
	}
	return append(dst, s[copied:]...)
}

// unchanged is what no character becomes.
const unchanged = "="

func (r *recaser) recased(char rune) string {
	if page := int(char >> 8); page < len(r.known) && r.known[page] != nil && r.known[page][char&255] != "" {
		return r.known[page][char&255]
	}
	return r.learn(char)
}

func (r *recaser) learn(char rune) string {
	if missing := int(char>>8) + 1 - len(r.known); missing > 0 {
		r.known = append(r.known, make([]*[256]string, missing)...)
	}
	if r.known[char>>8] == nil {
		r.known[char>>8] = new([256]string)
	}
	cased := r.caser.String(string(char))
	if cased == string(char) {
		cased = unchanged
	}
	r.known[char>>8][char&255] = cased
	return cased
}

func appendCased(dst []byte, caser cases.Caser, s string) []byte {
	source := columnar.AsBytes(s)
	if !utf8.ValidString(s) {
		source = texts.AppendValid(nil, s)
	}
	dst, _, _ = transform.Append(caser, dst, source) // a caser takes any text
	return dst
}

var initcap = &function.Func{
	Name:    "initcap",
	Params:  oneString,
	Doc:     "The string in lower case, but for a capital at its start and after each space.",
	Example: function.Example{SQL: "initcap('jean-luc PICARD')", Want: "Jean-luc Picard"},
	Bind: function.Returns(columnar.String, &kernel.Scalar{Infallible: true, New: func() kernel.Func {
		title, small := cases.Title(language.Und), cases.Lower(language.Und)
		var scratch []byte
		return func(c *kernel.Call) *columnar.Vector {
			return texts.Map(c, func(dst []byte, s string, _ int) []byte {
				if texts.Count(s) == len(s) {
					return appendCapitalizedASCII(dst, s)
				}
				for word := range strings.SplitAfterSeq(s, " ") {
					// The whole word is lowered, since a sigma's form depends on what precedes it.
					initial := word[:texts.Skip(word, 1)]
					skipped := len(appendCased(scratch[:0], small, initial))
					scratch = appendCased(scratch[:0], small, word)
					dst = append(appendCased(dst, title, initial), scratch[min(skipped, len(scratch)):]...)
				}
				return dst
			})
		}
	}}),
}

func appendCapitalizedASCII(dst []byte, s string) []byte {
	previous := byte(' ')
	for _, b := range columnar.AsBytes(s) {
		wrongCase := byte('A' + ('a'-'A')*columnar.Bit(previous == ' '))
		dst, previous = append(dst, b^byte(('a'-'A')*columnar.Bit(b-wrongCase < 26))), b
	}
	return dst
}
