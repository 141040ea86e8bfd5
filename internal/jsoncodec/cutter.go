package jsoncodec

import (
	"bytes"

	"github.com/glintdf/glint/internal/textcodec"
)

// A Cutter finds the ends of records that may span lines or sit in top-level
// arrays, by matching brackets alone. It blanks the punctuation of those arrays, and
// any wrapper around them, which leaves one record after another.
type Cutter struct {
	syntax  Syntax
	state   arrayState
	wrapper wrapper
}

// NewCutter returns a cutter for the start of a file. Unless it is nil, recordPath has the keys that lead to the records.
func NewCutter(syntax Syntax, recordPath []string) *Cutter {
	return &Cutter{syntax: syntax, wrapper: wrapper{path: recordPath}}
}

type arrayState uint8

const (
	outsideArray arrayState = iota
	afterBracket
	afterElement
	afterComma
)

// Cut returns the length of the whole records at the start of data, whose rest
// must start the next call's. If last is set no more follows, and it takes all.
func (c *Cutter) Cut(data []byte, last bool) (int, *textcodec.Fault) {
	pos := 0
	for pos < len(data) {
		next, size := c.state, 1
		switch b := data[pos]; {
		case b == ' ' || b == '\n' || b == '\r' || b == '\t':
		case b == '/' && c.syntax.Comments && commentSize(data[pos:], false) != 0:
			if size = commentSize(data[pos:], false); size < 0 || pos+size == len(data) {
				size = 0
			}
		case c.state == outsideArray && c.wrapper.path != nil && (b != '/' || pos+1 < len(data)):
			var opensArray bool
			var cause string
			if size, opensArray, cause = c.wrapper.step(data[pos:], c.syntax); cause != "" {
				return 0, &textcodec.Fault{At: pos, Cause: cause}
			}
			if opensArray {
				next = afterBracket
			}
			blank(data[pos : pos+size])
		case b == '[' && c.state == outsideArray:
			next, data[pos] = afterBracket, ' '
		case b == ']' && (c.state == afterBracket || c.state == afterElement):
			next, data[pos] = outsideArray, '\n'
		case b == ',' && c.state == afterElement:
			next, data[pos] = afterComma, '\n'
		case b == '/' && pos+1 == len(data):
			size = 0
		case b == ']' && c.state == afterComma:
			return 0, &textcodec.Fault{At: pos, Cause: "expected an object or another value after the comma"}
		case c.state == afterElement:
			return 0, &textcodec.Fault{At: pos, Cause: "expected ',' or ']' after an element of the array"}
		default:
			if size = valueSize(data[pos:], c.syntax); c.state != outsideArray {
				next = afterElement
			}
		}
		if size == 0 {
			break
		}
		c.state, pos = next, pos+size
	}
	switch {
	case !last:
		return pos, nil
	case pos == len(data) && c.state != outsideArray:
		return 0, &textcodec.Fault{At: pos, Cause: "the file is cut off: expected ']' at the end of the array"}
	case c.state == outsideArray && c.wrapper.depth > 0:
		return 0, &textcodec.Fault{At: pos, Cause: "the file is cut off: expected '}' at the end of the object"}
	case c.state != outsideArray && !bytes.ContainsAny(data[pos:pos+1], `{["'`): // what is left of a number would pass for one
		return 0, &textcodec.Fault{At: pos, Cause: "the file is cut off inside an element of the array"}
	}
	return len(data), nil // the scanner says what a last, unfinished record lacks
}

func blank(text []byte) {
	for i := range text {
		text[i] = ' '
	}
}

// stringEnd returns the position of the quote that closes the one at start, or one past the text's last byte or further.
func stringEnd(text []byte, start int) int {
	i := start + 1
	for ; i < len(text) && text[i] != text[start]; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i
}

var structural = [256]bool{'{': true, '}': true, '[': true, ']': true, '"': true, '\'': true, '/': true}

// valueSize returns the length of the value that starts text, or 0 if it may go on beyond.
func valueSize(text []byte, syntax Syntax) int {
	depth := 0
	for i := 0; i < len(text); i++ {
		c := text[i]
		if depth == 0 && i > 0 && (c == ',' || c == '\n' || c == '{' || c == ']') {
			return i
		}
		if !structural[c] {
			continue
		}
		switch {
		case c == '{' || c == '[':
			depth++
		case c == '}' || c == ']':
			if depth--; depth <= 0 {
				return i + 1
			}
		case c == '"' || c == '\'' && syntax.SingleQuotes:
			if i = stringEnd(text, i); depth == 0 && i < len(text) {
				return i + 1
			}
		case c == '/' && syntax.Comments:
			size := commentSize(text[i:], false)
			if size < 0 {
				return 0
			}
			i += max(size-1, 0)
		}
	}
	return 0
}
