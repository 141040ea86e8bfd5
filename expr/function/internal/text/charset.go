package text

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/texts"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

const charsetNames = "UTF-8, US-ASCII, ISO-8859-1, UTF-16, UTF-16BE, UTF-16LE or UTF-32"

var encode = &function.Func{
	Name:    "encode",
	Params:  []function.Param{function.String("str"), function.String("charset")},
	Doc:     "The bytes of the string in a character set: " + charsetNames + ".",
	Example: function.Example{SQL: "hex(encode('é', 'UTF-16BE'))", Want: "00E9"},
	Bind:    function.Returns(columnar.Binary, transcoder((*charset).encode)),
}

var decode = &function.Func{
	Name:   "decode",
	Params: []function.Param{function.Any("value"), function.Any("charset").Variadic()},
	Doc: "The string that bytes stand for in a character set. With more arguments, decode(value, search, result, ...[, default]) " +
		"is the result after the first search that equals value, nulls included.",
	Example: function.Example{SQL: "decode(X'00E9', 'UTF-16BE')", Want: "é"},
	Bind: func(s *function.Site) expr.Expr {
		if len(s.Args) == 2 {
			return s.Apply(columnar.String, transcoder((*charset).decode), s.Cast(s.Args[0], columnar.Binary), s.Cast(s.Args[1], columnar.String))
		}
		branches := append([]expr.Expr{}, s.Args[1:]...)
		if len(branches)%2 == 0 {
			branches = append(branches, expr.Null(columnar.String))
		}
		for i := 0; i+1 < len(branches); i += 2 {
			branches[i] = s.Call("<=>", s.Args[0], branches[i])
		}
		return s.Call("when", branches...)
	},
}

// A charset converts one way and back. It reports whether the text was fit for that.
type charset struct {
	name             string
	encoder, decoder transform.Transformer
	onlyASCII        bool
}

func newCharset(name string) *charset {
	var writing, reading encoding.Encoding
	switch name = strings.ToUpper(name); name {
	case "UTF-8", "US-ASCII":
		writing = unicode.UTF8
	case "ISO-8859-1":
		writing = charmap.ISO8859_1
	case "UTF-16":
		writing = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case "UTF-16BE":
		writing = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case "UTF-16LE":
		writing = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case "UTF-32":
		writing, reading = utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM), utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	default:
		return nil
	}
	if reading == nil {
		reading = writing
	}
	return &charset{name, writing.NewEncoder(), reading.NewDecoder(), name == "US-ASCII"}
}

func (c *charset) run(t transform.Transformer, dst []byte, s string) ([]byte, bool) {
	if s == "" {
		return dst, true // with no byte order mark
	}
	dst, _, err := transform.Append(t, dst, columnar.AsBytes(s))
	return dst, err == nil && (!c.onlyASCII || utf8.RuneCountInString(s) == len(s) && utf8.ValidString(s))
}

func (c *charset) encode(dst []byte, s string) ([]byte, bool) { return c.run(c.encoder, dst, s) }

// decode tells a replacement character that the decoder made up from one that
// was in its input by looking for it there.
func (c *charset) decode(dst []byte, s string) ([]byte, bool) {
	out, ok := c.run(c.decoder, dst, s)
	replaced := bytes.Count(out[len(dst):], []byte("\uFFFD"))
	if c.name == "UTF-8" {
		return out, utf8.ValidString(s)
	}
	return out, ok && replaced <= strings.Count(s, "\xff\xfd")+strings.Count(s, "\xfd\xff")
}

func transcoder(convert func(c *charset, dst []byte, s string) ([]byte, bool)) *kernel.Scalar {
	return &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
		names := c.Texts(1)
		var current *charset
		return texts.Map(c, func(dst []byte, s string, row int) []byte {
			if name := names.At(row); row == 0 || name != names.At(row-1) {
				if current = newCharset(name); current == nil {
					c.Fail(row, sqlerr.New("INVALID_PARAMETER_VALUE.CHARSET", "%q is not one of the character sets %s.", name, charsetNames))
					return dst
				}
			}
			dst, ok := convert(current, dst, s)
			if !ok {
				c.Fail(row, sqlerr.New("MALFORMED_CHARACTER_CODING", "%.40q is not valid in %s.", s, current.name))
			}
			return dst
		})
	}}
}

var isValidUTF8 = &function.Func{
	Name:    "is_valid_utf8",
	Params:  oneString,
	Doc:     "Whether the string is well-formed UTF-8.",
	Example: function.Example{SQL: "is_valid_utf8(X'FF')", Want: "false"},
	Bind:    function.Returns(columnar.Boolean, texts.Measure(utf8.ValidString)),
}

var makeValidUTF8 = &function.Func{
	Name:    "make_valid_utf8",
	Params:  oneString,
	Doc:     "The string with U+FFFD in place of each sequence that is not well-formed UTF-8.",
	Example: function.Example{SQL: "hex(make_valid_utf8(X'61FF'))", Want: "61EFBFBD"},
	Bind:    function.Returns(columnar.String, texts.Mapper(texts.AppendValid)),
}

var validateUTF8 = &function.Func{
	Name:    "validate_utf8",
	Params:  oneString,
	Doc:     "The string itself, or an error if it is not well-formed UTF-8.",
	Example: function.Example{SQL: "validate_utf8('é')", Want: "é"},
	Bind: function.Returns(columnar.String, &kernel.Scalar{Run: func(c *kernel.Call) *columnar.Vector {
		in := c.Texts(0)
		for i := 0; i < c.Len && c.Err == nil; i++ {
			if !utf8.ValidString(in.At(i)) {
				c.Fail(i, sqlerr.New("INVALID_UTF8_STRING", "%.40q is not valid UTF-8. Use try_validate_utf8 to get null instead.", in.At(i)))
			}
		}
		return c.Args[0]
	}}),
}

var tryValidateUTF8 = &function.Func{
	Name:    "try_validate_utf8",
	Params:  oneString,
	Doc:     "The string itself, or null if it is not well-formed UTF-8.",
	Example: function.Example{SQL: "try_validate_utf8(X'FF')", Want: "NULL"},
	Bind:    func(s *function.Site) expr.Expr { return s.Call("when", s.Call("is_valid_utf8", s.Args[0]), s.Args[0]) },
}
