package variant

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/goccy/go-json/jsontext"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
)

// maxJSONDepth is Spark's limit on how deeply objects and arrays nest.
const maxJSONDepth = 1000

// The builder refuses a name that occurs twice, at less cost.
var jsonOptions = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// FromJSON returns the variant that a JSON text stands for. The bytes are valid until the builder is next used.
func (b *Builder) FromJSON(text []byte) ([]byte, error) {
	b.start()
	b.input = *bytes.NewBuffer(text)
	b.tokens.Reset(&b.input, jsonOptions...)
	if err := b.addJSON(); errors.Is(err, io.EOF) {
		return nil, io.ErrUnexpectedEOF
	} else if err != nil {
		return nil, err
	}
	if rest := text[b.tokens.InputOffset():]; len(bytes.TrimLeft(rest, " \t\r\n")) > 0 {
		return nil, errors.New("more text follows the value")
	}
	return b.finish()
}

func (b *Builder) addJSON() error {
	kind := b.tokens.PeekKind()
	if kind == '{' || kind == '[' {
		return b.addJSONItems(kind == '{')
	}
	raw, err := b.tokens.ReadValue()
	if err != nil {
		return err
	}
	switch kind {
	case '"':
		b.value.String(b.unquote(raw))
	case 'n':
		b.value.Null()
	case 't', 'f':
		b.value.Bool(kind == 't')
	default:
		b.addNumber(raw)
	}
	return nil
}

func (b *Builder) addJSONItems(isObject bool) error {
	if _, err := b.tokens.ReadToken(); err != nil {
		return err
	}
	if b.tokens.StackDepth() > maxJSONDepth {
		return fmt.Errorf("objects and arrays are nested more than %d deep", maxJSONDepth)
	}
	begin, end, closer := b.value.BeginArray, b.value.EndArray, jsontext.Kind(']')
	if isObject {
		begin, end, closer = b.value.BeginObject, b.value.EndObject, '}'
	}
	begin()
	for b.tokens.PeekKind() != closer {
		if isObject {
			name, err := b.tokens.ReadValue()
			if err != nil {
				return err
			}
			b.value.Field(b.unquote(name))
		}
		if err := b.addJSON(); err != nil {
			return err
		}
	}
	end()
	_, err := b.tokens.ReadToken()
	return err
}

// unquote returns the value of a checked string, which is valid until the next token is read.
func (b *Builder) unquote(quoted []byte) string {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return columnar.AsText(quoted[1 : len(quoted)-1])
	}
	b.unquoted, _ = jsontext.AppendUnquote(b.unquoted[:0], quoted) // its error only reports a replaced half of a surrogate pair
	return columnar.AsText(b.unquoted)
}

// addNumber keeps every digit of a number that a bigint or a decimal holds. One with an exponent is a double.
func (b *Builder) addNumber(text []byte) {
	if !bytes.ContainsAny(text, "eE") {
		_, fraction, hasPoint := bytes.Cut(text, []byte("."))
		if scale := len(fraction); scale <= columnar.MaxPrecision {
			switch x, err := decimal.Parse(text, columnar.MaxPrecision, scale); {
			case err != nil:
			case !hasPoint && x.IsInt64():
				b.addInteger(x.Int64())
				return
			default:
				b.addDecimal(x, scale)
				return
			}
		}
	}
	x, _ := strconv.ParseFloat(columnar.AsText(text), 64) // an infinity if it is too large
	b.value.Double(x)
}
