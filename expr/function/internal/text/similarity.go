package text

import (
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

var levenshtein = &function.Func{
	Name:    "levenshtein",
	Params:  []function.Param{function.String("a"), function.String("b"), function.Int("threshold").Optional()},
	Doc:     "The fewest insertions, deletions and substitutions that turn a into b, or -1 if that is above threshold.",
	Example: function.Example{SQL: "levenshtein('kitten', 'sitting')", Want: "3"},
	Bind: func(s *function.Site) expr.Expr {
		return s.Apply(columnar.Int, &kernel.Scalar{Run: editDistances}, s.Args[0], s.Args[1], optional(s, 2, integer(math.MaxInt32)))
	},
}

// maxEditCells bounds the table of one comparison to about a second's work.
const maxEditCells = 1 << 30

func editDistances(c *kernel.Call) *columnar.Vector {
	as, bs, thresholds := c.Texts(0), c.Texts(1), kernel.Values[int32](c, 2)
	out, distances := kernel.Result[int32](c)
	var a, b []rune
	var costs []int
	for i := range distances {
		a, b = appendRunes(a[:0], as.At(i)), appendRunes(b[:0], bs.At(i))
		threshold := int(thresholds[i])
		if len(a)*min(len(b), 2*threshold+1) > maxEditCells {
			c.Fail(i, sqlerr.New("EXCEED_LIMIT_LENGTH", "Strings of %d and %d characters are too long for levenshtein without a lower threshold.", len(a), len(b)))
			break
		}
		costs = slices.Grow(costs[:0], len(b)+1)[:len(b)+1]
		distances[i] = int32(editDistance(a, b, threshold, costs))
	}
	return out
}

func appendRunes(dst []rune, s string) []rune {
	for _, r := range s {
		dst = append(dst, r)
	}
	return dst
}

// editDistance fills the usual table a row at a time, but only within threshold
// of its diagonal. Cells beyond that keep costs that are above threshold.
func editDistance(a, b []rune, threshold int, costs []int) int {
	if max(len(a)-len(b), len(b)-len(a)) > threshold {
		return -1
	}
	for j := range costs {
		costs[j] = j
	}
	for i, char := range a {
		from, to := max(i-threshold, 0), min(i+threshold+1, len(b))
		diagonal, previous := costs[from], i+1
		costs[from] = previous
		row := costs[from+1 : to+1]
		for j, other := range b[from:to] {
			previous = min(previous+1, row[j]+1, diagonal+columnar.Bit(char != other))
			diagonal, row[j] = row[j], previous
		}
	}
	if costs[len(b)] > threshold {
		return -1
	}
	return costs[len(b)]
}

var soundex = &function.Func{
	Name:    "soundex",
	Params:  oneString,
	Doc:     "The four-character Soundex code of an English name, or the string itself if it starts with no letter.",
	Example: function.Example{SQL: "soundex('Robert')", Want: "R163"},
	Bind:    function.Returns(columnar.String, texts.Mapper(appendSoundex)),
}

func appendSoundex(dst []byte, s string) []byte {
	const sounds = "0123012-02245501262301-202" // of A to Z; 0 parts two equal sounds, and - does not
	letter := func(b byte) byte { return b&^0x20 - 'A' }
	if s == "" || letter(s[0]) >= 26 {
		return append(dst, s...)
	}
	code, n, last := [4]byte{'A' + letter(s[0]), '0', '0', '0'}, 1, sounds[letter(s[0])]
	for i := 1; i < len(s) && n < len(code); i++ {
		sound := byte('0')
		if letter(s[i]) < 26 {
			sound = sounds[letter(s[i])]
		}
		if sound > '0' && sound != last {
			code[n] = sound
			n++
		}
		if sound != '-' {
			last = sound
		}
	}
	return append(dst, code[:]...)
}

var luhnCheck = &function.Func{
	Name:    "luhn_check",
	Params:  oneString,
	Doc:     "Whether the string is all digits and passes the Luhn check, as card numbers do.",
	Example: function.Example{SQL: "luhn_check('79927398713')", Want: "true"},
	Bind: function.Returns(columnar.Boolean, texts.Measure(func(s string) bool {
		sum := 0
		for i := range len(s) {
			digit := int(s[len(s)-1-i] - '0')
			if digit > 9 {
				return false
			}
			digit <<= i & 1
			sum += digit%10 + digit/10
		}
		return s != "" && sum%10 == 0
	})),
}
