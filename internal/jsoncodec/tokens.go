package jsoncodec

import (
	"bytes"
	"fmt"
	"slices"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
)

// The first four bytes of the keywords, as little-endian words.
const (
	nullWord  = 'n' | 'u'<<8 | 'l'<<16 | 'l'<<24
	trueWord  = 't' | 'r'<<8 | 'u'<<16 | 'e'<<24
	falseWord = 'f' | 'a'<<8 | 'l'<<16 | 's'<<24
)

// nonNumbers are the spellings that Spark takes for doubles, longest first.
var nonNumbers = []string{"+Infinity", "-Infinity", "Infinity", "+INF", "-INF", "NaN"}

func (s *scanner) fail(pos int, cause string) int {
	s.faultAt, s.fault, s.faultKind = pos, cause, textcodec.Damaged
	return failed
}

// failWithout is fail for text that an option would read.
func (s *scanner) failWithout(pos int, cause string) int {
	s.fail(pos, cause)
	s.faultKind = textcodec.Misread
	return failed
}

func isNonNumber(text []byte) bool { return slices.Contains(nonNumbers, columnar.AsText(text)) }

func (s *scanner) expected(pos int, what string) int {
	rest := s.text.Bytes[pos:]
	if len(rest) > 2 && rest[0] == 0 && rest[2] == 0 && rest[1] != 0 && pos < 2 {
		return s.failWithout(pos, "there is a zero byte; if the file is UTF-16, say so with the option encoding")
	}
	if len(rest) == 0 || rest[0] == 0 || s.oneLine && (rest[0] == '\n' || bytes.HasPrefix(rest, []byte("\r\n"))) {
		return s.fail(pos, "the record is cut off: expected "+what)
	}
	if !s.syntax.Comments && commentSize(rest, s.oneLine) > 0 {
		return s.failWithout(pos, "expected "+what+", found a comment; see the option allowComments")
	}
	found, _ := utf8.DecodeRune(rest)
	return s.fail(pos, fmt.Sprintf("expected %s, found %q", what, found))
}

// skipSpace passes white space, and comments if they are allowed.
func (s *scanner) skipSpace(pos int) int {
	if s.text.View().At(pos) > '/' {
		return pos
	}
	return s.skipSpaceRun(pos)
}

func (s *scanner) skipSpaceRun(pos int) int {
	for {
		pos = s.skipBlanks(pos)
		if !s.syntax.Comments {
			return pos
		}
		size := commentSize(s.text.Bytes[pos:], s.oneLine)
		if size <= 0 {
			return pos
		}
		pos += size
	}
}

func (s *scanner) skipBlanks(pos int) int {
	for t := s.text.View(); ; pos++ {
		if c := t.At(pos); c != ' ' && c != '\t' && c != '\r' && (c != '\n' || s.oneLine) {
			return pos
		}
	}
}

// commentSize returns the length of the comment that starts text: 0 if there
// is none, and -1 if it is not closed. A line comment leaves its line break.
func commentSize(text []byte, oneLine bool) int {
	if len(text) < 2 || text[0] != '/' || text[1] != '/' && text[1] != '*' {
		return 0
	}
	for i := 2; i < len(text); i++ {
		switch {
		case text[i] == '\n' && text[1] == '/':
			return i
		case text[i] == '\n' && oneLine:
			return -1
		case text[1] == '*' && i > 2 && text[i-1] == '*' && text[i] == '/':
			return i + 1
		}
	}
	if text[1] == '/' {
		return len(text)
	}
	return -1
}

// restOfString checks a string from pos on, and returns the position of its closing quote.
func (s *scanner) restOfString(pos int, quote byte) (int, textcodec.Kind) {
	t, kind := s.text.View(), textcodec.Plain
	for {
		if quote == '"' {
			pos = t.NextMark(pos)
		}
		switch c := t.At(pos); {
		case c == quote:
			return pos, kind
		case c == '\\':
			if kind, pos = textcodec.Escaped, s.escape(pos); pos == failed {
				return failed, kind
			}
		case c >= utf8.RuneSelf:
			var valid bool
			if pos, valid = s.text.SkipRunes(pos); !valid {
				return s.failWithout(pos, textcodec.NotUTF8), kind
			}
		case pos >= len(s.text.Bytes) || c == '\n' && s.oneLine:
			return s.expected(pos, "the end of the string"), kind
		case c < ' ' && !s.syntax.ControlCharacters:
			return s.failWithout(pos, fmt.Sprintf("a string holds the control character %q, which must be escaped; see the option allowUnquotedControlChars", c)), kind
		default:
			pos++
		}
	}
}

// escape returns the position after the escape whose backslash is at pos.
func (s *scanner) escape(pos int) int {
	switch c := s.text.View().At(pos + 1); {
	case c == 'u':
		if _, ok := hexRune(s.text.Bytes[pos:]); !ok {
			return s.fail(pos, `expected four hexadecimal digits after \u`)
		}
		return pos + len(`\u0000`)
	case unescapes[c] != 0, c == '\'' && s.syntax.SingleQuotes:
		return pos + 2
	case s.syntax.AnyEscape:
		return pos + 1
	}
	return s.expected(pos+1, "an escape character after the backslash")
}

var unescapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// hexRune decodes the \u escape that starts text.
func hexRune(text []byte) (r rune, ok bool) {
	if len(text) < len(`\u0000`) || text[0] != '\\' || text[1] != 'u' {
		return 0, false
	}
	for _, c := range text[2:6] {
		switch {
		case c-'0' < 10:
			r = r<<4 | rune(c-'0')
		case c|0x20-'a' < 6:
			r = r<<4 | rune(c|0x20-'a'+10)
		default:
			return 0, false
		}
	}
	return r, true
}

// appendUnescaped appends the value of a checked string. Half a surrogate pair becomes U+FFFD.
func appendUnescaped(dst, text []byte) []byte {
	if bytes.IndexByte(text, '\\') < 0 {
		return append(dst, text...)
	}
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case c != '\\':
		case text[i+1] == 'u':
			r, _ := hexRune(text[i:])
			i += 5
			if low, ok := hexRune(text[i+1:]); ok && utf16.DecodeRune(r, low) != unicode.ReplacementChar {
				r = utf16.DecodeRune(r, low)
				i += 6
			}
			dst = utf8.AppendRune(dst, r)
			continue
		default:
			i++
			if c = text[i]; unescapes[c] != 0 {
				c = unescapes[c]
			}
		}
		dst = append(dst, c)
	}
	return dst
}

// key reads the key at pos, and returns it and the position after it.
func (s *scanner) key(pos int) (textcodec.Cell, int) {
	t := s.text.View()
	if quote := t.At(pos); quote == '"' || quote == '\'' && s.syntax.SingleQuotes {
		end, kind := s.restOfString(pos+1, quote)
		if end == failed {
			return 0, failed
		}
		return textcodec.NewCell(kind, pos+1, end), end + 1
	}
	if s.syntax.UnquotedNames {
		rest := bytes.TrimLeftFunc(s.text.Bytes[pos:], func(r rune) bool {
			return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsDigit(r)
		})
		if end := len(s.text.Bytes) - len(rest); end > pos {
			return textcodec.NewCell(textcodec.Plain, pos, end), end
		}
	}
	return 0, s.expected(pos, "a field name in double quotes")
}

// otherScalar reads any value but an object or an array. It returns its range and the position after it.
func (s *scanner) otherScalar(n *node, pos int) (start, end, after int, kind textcodec.Kind) {
	t := s.text.View()
	switch c, word := t.At(pos), uint32(t.Word(pos)); {
	case word == trueWord:
		end, kind = pos+len("true"), textcodec.Boolean
	case word == falseWord && t.At(pos+4) == 'e':
		end, kind = pos+len("false"), textcodec.Boolean
	case word == nullWord:
		end, kind = pos+len("null"), textcodec.Null
	case c == '"' || c == '\'' && s.syntax.SingleQuotes:
		n.hasText = true
		if end, kind = s.restOfString(pos+1, c); end != failed {
			return pos + 1, end, end + 1, kind
		}
	default:
		end, kind = s.number(n, pos)
	}
	return pos, end, end, kind
}

// number returns the end of the number at start, and notes its digits in n if inference needs them.
func (s *scanner) number(n *node, start int) (int, textcodec.Kind) {
	t, first := s.text.View(), start
	if t.At(first) == '-' {
		first++
	}
	pos, kind := t.SkipDigits(first), textcodec.Integer
	if pos == first {
		n.digits.Exponent = true
		return s.nonNumber(start), textcodec.Fraction
	}
	if t.At(first) == '0' && pos > first+1 && !s.syntax.LeadingZeros {
		return s.failWithout(first, "a number starts with a zero; see the option allowNumericLeadingZeros"), kind
	}
	digits := textcodec.Digits{Whole: pos - first}
	if point := pos; t.At(point) == '.' {
		if kind, pos = textcodec.Fraction, s.digits(point+1); pos == failed {
			return failed, kind
		}
		digits.Scale = pos - point - 1
	}
	if digits.Exponent = t.At(pos)|0x20 == 'e'; digits.Exponent {
		if pos++; t.At(pos) == '+' || t.At(pos) == '-' {
			pos++
		}
		if kind, pos = textcodec.Fraction, s.digits(pos); pos == failed {
			return failed, kind
		}
	}
	if !s.learnsAll {
		return pos, kind
	}
	n.digits.Merge(digits)
	switch text := s.text.Bytes[start:pos]; {
	case len(text) <= s.shortNumber && !digits.Exponent:
	case kind == textcodec.Integer:
		n.digits.WeighInteger(textcodec.ParseInt(text))
	default:
		n.digits.WeighFraction(text, '.')
	}
	return pos, kind
}

func (s *scanner) digits(pos int) int {
	if end := s.text.View().SkipDigits(pos); end > pos {
		return end
	}
	return s.expected(pos, "a digit")
}

func (s *scanner) nonNumber(pos int) int {
	for _, word := range nonNumbers {
		if s.syntax.NonNumericNumbers && bytes.HasPrefix(s.text.Bytes[pos:], []byte(word)) {
			return pos + len(word)
		}
	}
	return s.expected(pos, "a value")
}
