package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

var sentences = &function.Func{
	Name:    "sentences",
	Params:  []function.Param{function.String("str"), function.String("language").Optional(), function.String("country").Optional()},
	Doc:     "The words of each sentence. The rules are the same for every language.",
	Example: function.Example{SQL: "sentences('Hi there! Well-met.')", Want: `[["Hi","there"],["Well-met"]]`},
	Bind: func(s *function.Site) expr.Expr {
		return s.Apply(columnar.Array(columnar.Array(columnar.String)), &kernel.Scalar{Infallible: true, Run: splitSentences}, s.Args[0])
	},
}

func splitSentences(c *kernel.Call) *columnar.Vector {
	in, out := c.Texts(0), columnar.NewBuilder(c.Type)
	sentence := out.Child(0)
	for i := range c.Len {
		for rest := in.At(i); rest != ""; {
			word, gap := cutWord(rest)
			if word != "" {
				sentence.Child(0).AppendText(word)
			}
			if rest = strings.TrimLeftFunc(gap, func(r rune) bool { return !inWord(r) }); endsSentence(gap[:len(gap)-len(rest)], rest) {
				sentence.EndRow()
			}
		}
		out.EndRow()
	}
	return out.Vector(c.Arena)
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// cutWord takes in punctuation that joins two letters, or two digits.
func cutWord(s string) (word, rest string) {
	var previous rune
	for i, r := range s {
		if !inWord(r) {
			next, _ := utf8.DecodeRuneInString(s[i+1:])
			joinsLetters := strings.ContainsRune(`-_.'"`, r) && unicode.IsLetter(previous) && unicode.IsLetter(next)
			joinsDigits := strings.ContainsRune(`.,'"`, r) && unicode.IsDigit(previous) && unicode.IsDigit(next)
			if !joinsLetters && !joinsDigits {
				return s[:i], s[i:]
			}
		}
		previous = r
	}
	return s, ""
}

// endsSentence takes a full stop before a small letter or a digit for an abbreviation's.
func endsSentence(gap, rest string) bool {
	next, _ := utf8.DecodeRuneInString(rest)
	_, afterStop, _ := strings.Cut(gap, ".")
	return rest == "" || strings.ContainsAny(gap, "!?。！？") ||
		strings.ContainsFunc(afterStop, unicode.IsSpace) && !unicode.IsLower(next) && !unicode.IsDigit(next)
}
