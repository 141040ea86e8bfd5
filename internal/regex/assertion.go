package regex

import (
	"strings"
	"unicode/utf8"
)

type assertionKind uint8

const (
	textStart assertionKind = iota
	textEnd
	lineStart
	lineEnd
	lastLineEnd // the end of the text, or a line break that ends it
	wordEdge
	notWordEdge
)

// An assertion tests a position without moving on.
type assertion struct {
	kind  assertionKind
	chars *class // the line breaks, or the characters of words
}

func (a *assertion) holds(text string, at int) bool {
	before, after := text[:at], text[at:]
	switch a.kind {
	case textStart:
		return before == ""
	case textEnd:
		return after == ""
	case lineStart:
		return after != "" && (before == "" || a.ends(before) && !a.splitsBreak(before, after))
	case lineEnd:
		return after == "" || a.starts(after) && !a.splitsBreak(before, after)
	case lastLineEnd:
		_, width := utf8.DecodeRuneInString(after)
		return after == "" || (width == len(after) || after == "\r\n") && a.starts(after) && !a.splitsBreak(before, after)
	default:
		return (a.ends(before) != a.starts(after)) == (a.kind == wordEdge)
	}
}

func (a *assertion) starts(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return text != "" && a.chars.contains(r)
}

func (a *assertion) ends(text string) bool {
	r, _ := utf8.DecodeLastRuneInString(text)
	return text != "" && a.chars.contains(r)
}

// splitsBreak reports whether the position is inside a \r\n that counts as one break.
func (a *assertion) splitsBreak(before, after string) bool {
	return strings.HasSuffix(before, "\r") && strings.HasPrefix(after, "\n") && a.chars.contains('\r')
}
