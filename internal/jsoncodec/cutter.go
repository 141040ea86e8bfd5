package jsoncodec

import "github.com/glintdf/glint/internal/textcodec"

// A Cutter finds the ends of records that may span lines or sit in top-level
// arrays, by matching brackets alone. It blanks the punctuation of those arrays,
// which leaves the layout [Documents].
type Cutter struct {
	Syntax Syntax
	state  arrayState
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
		case b == '/' && c.Syntax.Comments && commentSize(data[pos:], false) != 0:
			if size = commentSize(data[pos:], false); size < 0 || pos+size == len(data) {
				size = 0
			}
		case b == '[' && c.state == outsideArray:
			next, data[pos] = afterBracket, ' '
		case b == ']' && (c.state == afterBracket || c.state == afterElement):
			next, data[pos] = outsideArray, ' '
		case b == ',' && c.state == afterElement:
			next, data[pos] = afterComma, ' '
		case b == '/' && pos+1 == len(data):
			size = 0
		case b == ']' && c.state == afterComma:
			return 0, &textcodec.Fault{At: pos, Cause: "expected an object after the comma"}
		case c.state == afterElement:
			return 0, &textcodec.Fault{At: pos, Cause: "expected ',' or ']' after an element of the array"}
		default:
			if size = valueSize(data[pos:], c.Syntax); c.state != outsideArray {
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
	}
	return len(data), nil // the scanner says what a last, unfinished record lacks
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
			for i++; i < len(text) && text[i] != c; i++ {
				if text[i] == '\\' {
					i++
				}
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
