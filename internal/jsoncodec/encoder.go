package jsoncodec

import (
	"encoding/base64"
	"slices"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
)

// An Encoder writes the rows of vectors of one type as JSON. It serves one goroutine.
type Encoder struct {
	kind        columnar.Kind
	printer     textcodec.Printer
	ignoreNulls bool
	children    []*Encoder // a struct's fields, an array's element, or a map's key and value
	label       []byte     // `,"name":` before a struct's field

	v       *columnar.Vector
	views   []columnar.View
	scratch []byte
}

// NewEncoder returns an encoder of type t. For exact, see [textcodec.Printer].
func NewEncoder(t *columnar.Type, options Options, exact bool) *Encoder {
	e := &Encoder{kind: t.Kind, printer: textcodec.Printer{Formats: options.Formats, Exact: exact}, ignoreNulls: options.IgnoreNullFields}
	fields := t.Fields
	switch t.Kind {
	case columnar.KindArray:
		fields = columnar.Schema{{Type: t.Elem}}
	case columnar.KindMap:
		fields = t.Elem.Fields
	default:
	}
	for _, field := range fields {
		child := NewEncoder(field.Type, options, exact)
		child.label = append(appendString([]byte{','}, []byte(field.Name)), ':')
		e.children = append(e.children, child)
	}
	return e
}

// Bind makes v the vector whose rows Append writes.
func (e *Encoder) Bind(a *columnar.Arena, v *columnar.Vector) {
	e.v = v.Flatten(a)
	e.printer.Bind(a, e.v)
	children := e.v.Children
	switch e.kind {
	case columnar.KindString, columnar.KindBinary:
		e.views = columnar.Values[columnar.View](e.v)
	case columnar.KindArray, columnar.KindMap:
		if children = []*columnar.Vector{e.v.Elements(a)}; e.kind == columnar.KindMap {
			children = children[0].Flatten(a).Children
		}
	default:
	}
	for i, child := range e.children {
		child.Bind(a, children[i])
	}
}

func (e *Encoder) isNull(row int) bool { return e.v.Valid != nil && !e.v.Valid.Get(row) }

func (e *Encoder) bytes(row int) []byte { return columnar.AsBytes(e.views[row].Text(e.v.Buffers)) }

// Append appends a row as JSON.
func (e *Encoder) Append(dst []byte, row int) []byte {
	if e.isNull(row) {
		return append(dst, "null"...)
	}
	switch e.kind {
	case columnar.KindString:
		return appendString(dst, e.bytes(row))
	case columnar.KindBinary:
		return append(base64.StdEncoding.AppendEncode(append(dst, '"'), e.bytes(row)), '"')
	case columnar.KindFloat, columnar.KindDouble:
		return quoteUnlessFinite(e.printer.Append(dst, row), len(dst))
	case columnar.KindBoolean, columnar.KindTinyInt, columnar.KindSmallInt, columnar.KindInt, columnar.KindBigInt, columnar.KindDecimal,
		columnar.KindVariant:
		return e.printer.Append(dst, row)
	case columnar.KindStruct:
		return e.appendStruct(dst, row)
	case columnar.KindArray, columnar.KindMap:
		return e.appendList(dst, row)
	default:
		e.scratch = e.printer.Append(e.scratch[:0], row)
		return appendString(dst, e.scratch)
	}
}

// enclose puts brackets around the items from start on, each of which follows a comma.
func enclose(dst []byte, start int, open, shut byte) []byte {
	if len(dst) == start {
		return append(dst, open, shut)
	}
	dst[start] = open
	return append(dst, shut)
}

// omitsNull reports whether a field is left out where it is null. In a file, the null of a variant would read back as a value.
func (e *Encoder) omitsNull(field *Encoder) bool {
	return e.ignoreNulls || e.printer.Exact && field.kind == columnar.KindVariant
}

func (e *Encoder) appendStruct(dst []byte, row int) []byte {
	start := len(dst)
	for _, field := range e.children {
		if !e.omitsNull(field) || !field.isNull(row) {
			dst = field.Append(append(dst, field.label...), row)
		}
	}
	return enclose(dst, start, '{', '}')
}

func (e *Encoder) appendList(dst []byte, row int) []byte {
	start, offsets, values := len(dst), e.v.Offsets, e.children[len(e.children)-1]
	for i := int(offsets[row] - offsets[0]); i < int(offsets[row+1]-offsets[0]); i++ {
		if dst = append(dst, ','); e.kind == columnar.KindMap {
			key := e.children[0]
			key.scratch = key.appendKey(key.scratch[:0], i)
			dst = append(appendString(dst, key.scratch), ':')
		}
		dst = values.Append(dst, i)
	}
	if e.kind == columnar.KindMap {
		return enclose(dst, start, '{', '}')
	}
	return enclose(dst, start, '[', ']')
}

// appendKey appends the text of a map's key, without quotes. Spark lists the parts of a struct or an array in brackets.
func (e *Encoder) appendKey(dst []byte, row int) []byte {
	start := len(dst)
	switch {
	case e.isNull(row):
		return append(dst, "null"...)
	case e.kind == columnar.KindStruct:
		for _, field := range e.children {
			dst = field.appendKey(append(dst, ','), row)
		}
	case e.kind == columnar.KindArray:
		for i := e.v.Offsets[row]; i < e.v.Offsets[row+1]; i++ {
			dst = e.children[0].appendKey(append(dst, ','), int(i-e.v.Offsets[0]))
		}
	default:
		return e.printer.Append(dst, row)
	}
	return enclose(dst, start, '[', ']')
}

// quoteUnlessFinite makes a string of the number from start on, if it is NaN or infinite.
func quoteUnlessFinite(dst []byte, start int) []byte {
	if dst[len(dst)-1] <= '9' {
		return dst
	}
	return append(slices.Insert(dst, start, '"'), '"')
}

var escapes = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// appendString appends text as a JSON string. Bytes that are not UTF-8 become U+FFFD.
func appendString(dst, text []byte) []byte {
	const hex = "0123456789ABCDEF"
	dst = append(dst, '"')
	for {
		plain := textcodec.UnmarkedPrefix(text, '"', '\\')
		if dst, text = append(dst, text[:plain]...), text[plain:]; len(text) == 0 {
			return append(dst, '"')
		}
		r, size := utf8.DecodeRune(text)
		switch c := text[0]; {
		case escapes[c] != 0:
			dst = append(dst, '\\', escapes[c])
		case c < ' ':
			dst = append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			dst = utf8.AppendRune(dst, r)
		}
		text = text[size:]
	}
}
