package lex

import (
	"strconv"
	"strings"
	"unicode/utf16"
)

// Name returns the name that a word, or a token in backquotes or double quotes,
// stands for.
func (t Token) Name() string {
	if t.name != nil {
		return *t.name
	}
	if t.Kind == Word {
		return t.Text
	}
	quote := t.Text[:1]
	return strings.ReplaceAll(t.Text[1:len(t.Text)-1], quote+quote, quote)
}

// Value returns the text that a String stands for, or the digits of a Binary.
func (t Token) Value() string {
	quote := t.Text[len(t.Text)-1]
	if t.Text[0] != quote {
		return t.Text[2 : len(t.Text)-1]
	}
	var value strings.Builder
	for body := t.Text[1 : len(t.Text)-1]; body != ""; {
		n := 1
		switch body[0] {
		case '\\':
			n += unescape(&value, body[1:])
		case quote:
			n = 2
			fallthrough
		default:
			value.WriteByte(body[0])
		}
		body = body[n:]
	}
	return value.String()
}

// escapes keeps the backslash before % and _, for LIKE to see.
var escapes = map[byte]string{'0': "\x00", 'b': "\b", 'n': "\n", 'r': "\r", 't': "\t", 'Z': "\x1a", '%': `\%`, '_': `\_`}

// unescape writes what the text after a backslash stands for, and returns how
// much of it that took.
func unescape(value *strings.Builder, text string) int {
	if r, ok := codePoint(text, "u", 4, 16); ok {
		if low, ok := codePoint(text[5:], `\u`, 4, 16); ok && utf16.IsSurrogate(r) {
			value.WriteRune(utf16.DecodeRune(r, low))
			return 11
		}
		value.WriteRune(r)
		return 5
	}
	if r, ok := codePoint(text, "U", 8, 16); ok {
		value.WriteRune(r)
		return 9
	}
	if r, ok := codePoint(text, "", 3, 8); ok && r < 0x80 {
		value.WriteRune(r)
		return 3
	}
	if escaped, ok := escapes[text[0]]; ok {
		value.WriteString(escaped)
	} else {
		value.WriteByte(text[0])
	}
	return 1
}

func codePoint(text, prefix string, digits, base int) (rune, bool) {
	text, ok := strings.CutPrefix(text, prefix)
	if !ok || len(text) < digits {
		return 0, false
	}
	n, err := strconv.ParseUint(text[:digits], base, 31)
	return rune(n), err == nil
}
