package collation

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/collate"
	"golang.org/x/text/unicode/norm"
)

// A Keyer makes the keys of one collation. It serves one goroutine.
type Keyer struct {
	Collation
	collator *collate.Collator // nil unless the collation is linguistic
	buffer   collate.Buffer
}

// NewKeyer returns a keyer.
func (c Collation) NewKeyer() *Keyer {
	k := &Keyer{Collation: c}
	switch {
	case !c.IsLinguistic:
	case c.IgnoresAccents:
		k.collator = collate.New(c.language, collate.Loose)
	case c.IgnoresCase:
		k.collator = collate.New(c.language, collate.IgnoreCase)
	default:
		k.collator = collate.New(c.language)
	}
	return k
}

// AppendKey appends bytes that compare as the text does under the collation.
func (k *Keyer) AppendKey(dst []byte, text string) []byte {
	text = k.Trim(text)
	if k.collator == nil {
		return k.appendFolded(dst, text)
	}
	if !utf8.ValidString(text) {
		text = string([]rune(text)) // each bad byte counts as U+FFFD, as in ICU
	}
	k.buffer.Reset()
	dst = append(dst, k.collator.KeyFromString(&k.buffer, text)...)
	if k.IgnoresAccents && !k.IgnoresCase {
		dst = appendCases(append(dst, 0, 0), text)
	}
	return dst
}

// appendCases appends whether each letter is a capital. The collator cannot tell case while it ignores accents.
func appendCases(dst []byte, text string) []byte {
	for _, r := range text {
		switch {
		case unicode.IsUpper(r):
			dst = append(dst, 2)
		case unicode.IsLetter(r):
			dst = append(dst, 1)
		}
	}
	return dst
}

// Trim removes the spaces at the end of a text, if the collation ignores them.
func (c Collation) Trim(text string) string {
	if c.TrimsEnds {
		return strings.TrimRight(text, " ")
	}
	return text
}

// appendFolded appends text without the differences that the collation ignores.
func (c Collation) appendFolded(dst []byte, text string) []byte {
	if !c.IsLinguistic && !c.IgnoresCase {
		return append(dst, text...)
	}
	if c.IsLinguistic {
		text = norm.NFD.String(c.lowerDotted(text))
	}
	for _, r := range text {
		switch {
		case c.IgnoresAccents && isAccent(r):
		case !c.IgnoresCase:
			dst = utf8.AppendRune(dst, r)
		case r == 'İ':
			dst = append(dst, "i\u0307"...)
		case r == 'ς':
			dst = append(dst, "σ"...)
		default:
			dst = utf8.AppendRune(dst, unicode.ToLower(r))
		}
	}
	return dst
}

// lowerDotted deals with the languages in which I and i are different letters.
func (c Collation) lowerDotted(text string) string {
	if base, _ := c.language.Base(); c.IgnoresCase && (base.String() == "tr" || base.String() == "az") {
		return strings.ToLowerSpecial(unicode.TurkishCase, text)
	}
	return text
}

func isAccent(r rune) bool { return unicode.Is(unicode.Mn, r) }
