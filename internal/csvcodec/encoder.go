package csvcodec

import (
	"bytes"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/textcodec"
)

// An Encoder writes rows as CSV records. It serves one goroutine.
type Encoder struct {
	Options
	exact   bool
	columns []encodedColumn
	// anchor is the column that is written as "" in a row of nulls, which would otherwise look
	// like a spreadsheet's gap. It is -1 until some column has shown, by a value, that it is not of strings.
	anchor int
	// allText means that no column is of numbers, dates or booleans, to show a reader where the header is.
	allText bool
	// disguised are the rows that a reader might take for several, unless all their values are in quotes.
	disguised       []int32
	scratch, padded []byte
}

type encodedColumn struct {
	textcodec.Printer
	v     *columnar.Vector
	views []columnar.View
	// bare means that no value needs quotes.
	bare bool

	name  string
	index int
	care  care // for the batch
}

// NewEncoder returns an encoder of rows with the given columns. If exact is false the
// text is that of Spark's to_csv; otherwise it reads back as the same values.
func NewEncoder(schema columnar.Schema, options Options, exact bool) *Encoder {
	e := &Encoder{Options: options, exact: exact, columns: make([]encodedColumn, len(schema)), anchor: -1, allText: true}
	usual := !options.QuoteAll && options.Null == "" && options.DecimalSeparator != ',' && strings.Trim(options.Separator, ",;|\t") == "" &&
		options.Date == nil && options.Timestamp == nil && options.TimestampNTZ == nil
	for i, field := range schema {
		e.columns[i] = encodedColumn{
			Printer: textcodec.Printer{Formats: options.Formats, Exact: exact},
			bare:    usual && isSpelledBare(field.Type),
			name:    field.Name,
			index:   i,
		}
		e.allText = e.allText && !isSpelledBare(field.Type)
	}
	return e
}

func isSpelledBare(t *columnar.Type) bool {
	return t.IsNumeric() || t.IsDatetime() || t.Kind == columnar.KindBoolean
}

// AppendHeader appends the names, without a line end.
func (e *Encoder) AppendHeader(dst []byte, schema columnar.Schema) []byte {
	for i, field := range schema {
		if i > 0 {
			dst = append(dst, e.Separator...)
		}
		name := []byte(field.Name)
		dst = e.appendText(dst, field.Name, !e.isSafeName(name) || e.allText && !e.isOrdinaryName(name))
	}
	return dst
}

// Bind sets the columns whose rows Append writes.
func (e *Encoder) Bind(a *columnar.Arena, columns []*columnar.Vector) {
	for i := range e.columns {
		c := &e.columns[i]
		c.v, c.views = columns[i].Flatten(a), nil
		if c.Bind(a, c.v); c.v.Type.Kind == columnar.KindString || c.v.Type.Kind == columnar.KindBinary && e.exact {
			c.views = columnar.Values[columnar.View](c.v)
		}
		if e.anchor < 0 && isSpelledBare(c.v.Type) && c.v.Len > 0 && (c.v.Valid == nil || c.v.Valid.Count(c.v.Len) > 0) {
			e.anchor = i
		}
	}
}

// Append appends a row, without a line end.
func (e *Encoder) Append(dst []byte, row int) []byte {
	anchored := e.anchors()
	for i := 0; anchored && i < len(e.columns); i++ {
		anchored = e.columns[i].v.IsNull(row)
	}
	for i := range e.columns {
		if i > 0 {
			dst = append(dst, e.Separator...)
		}
		if dst = e.appendValue(dst, &e.columns[i], row); anchored && i == e.anchor {
			dst = append(dst, e.Quote, e.Quote)
		}
	}
	return dst
}

func (e *Encoder) anchors() bool { return e.exact && e.anchor >= 0 && e.Null == "" && e.Quote != 0 }

func (e *Encoder) appendValue(dst []byte, c *encodedColumn, row int) []byte {
	switch {
	case c.v.Valid != nil && !c.v.Valid.Get(row):
		return append(dst, e.Null...)
	case c.bare && !e.QuoteAll:
		return c.Append(dst, row)
	case c.views != nil:
		text := c.views[row].Text(c.v.Buffers)
		if e.exact && e.looksLikeRows(text, c.index) {
			e.disguised = append(e.disguised, int32(row))
		}
		return e.appendText(dst, text, e.isMistakable(c, text))
	}
	e.scratch = e.appendOther(e.scratch[:0], c, row)
	return e.appendField(dst, columnar.AsText(e.scratch), false)
}

func (e *Encoder) appendOther(dst []byte, c *encodedColumn, row int) []byte {
	switch t := c.v.Type; {
	case t.IsNested() || t.Kind == columnar.KindBinary:
		return e.appendPretty(dst, c.v, row)
	case t.IsNumeric() && e.DecimalSeparator == ',':
		dst = c.Append(dst, row)
		if i := bytes.IndexByte(dst, '.'); i >= 0 {
			dst[i] = ','
		}
		return dst
	}
	return c.Append(dst, row)
}

// appendPretty writes a nested value as Spark's to_csv does.
func (e *Encoder) appendPretty(dst []byte, v *columnar.Vector, row int) []byte {
	v, row = v.Locate(row)
	item := func(before string, v *columnar.Vector, row int) {
		if v.IsNull(row) && e.Null == "" {
			dst = append(dst, strings.TrimSuffix(before, " ")...)
		} else {
			dst = e.appendPretty(append(dst, before...), v, row)
		}
	}
	comma := func(i int) string { return ", "[:2*min(i, 1)] }
	switch {
	case v.IsNull(row):
		return append(dst, e.Null...)
	case v.Type.Kind == columnar.KindStruct:
		dst = append(dst, '{')
		for i, field := range v.Children {
			item(comma(i), field, row)
		}
		return append(dst, '}')
	case v.Type.Kind == columnar.KindArray:
		dst = append(dst, '[')
		for elements, from, to := v.List(row); from < to; from++ {
			item(comma(from-int(v.Offsets[row])), elements, from)
		}
		return append(dst, ']')
	case v.Type.Kind == columnar.KindMap:
		dst = append(dst, '{')
		for entries, from, to := v.List(row); from < to; from++ {
			entry, i := entries.Locate(from)
			item(comma(from-int(v.Offsets[row])), entry.Children[0], i)
			item(" -> ", entry.Children[1], i)
		}
		return append(dst, '}')
	}
	return display.Show.WithBinary(e.BinaryStyle).Append(dst, v, row, e.Zone)
}

// appendText appends a string as one field, in quotes if that is asked for or needed.
func (e *Encoder) appendText(dst []byte, text string, quoted bool) []byte {
	if e.TrimLeading {
		text = strings.TrimLeft(text, " \t\r\n")
	}
	if e.TrimTrailing {
		text = strings.TrimRight(text, " \t\r\n")
	}
	if text == "" {
		return append(dst, e.Empty...)
	}
	if e.GuardFormulas && looksLikeFormula(text) {
		e.scratch = append(append(e.scratch[:0], '\''), text...)
		text = columnar.AsText(e.scratch)
	}
	return e.appendField(dst, text, quoted)
}

func looksLikeFormula(text string) bool {
	first := strings.TrimLeft(text, " ")
	return first != "" && strings.IndexByte("=+-@\t\r\n", first[0]) >= 0
}

func (e *Encoder) appendField(dst []byte, text string, quoted bool) []byte {
	if e.Quote == 0 || !quoted && !e.needsQuotes(text) {
		return append(dst, text...)
	}
	if dst = append(dst, e.Quote); e.Escape == 0 && strings.IndexByte(text, e.Quote) < 0 {
		return append(append(dst, text...), e.Quote)
	}
	for i := range len(text) {
		switch c := text[i]; {
		case e.Escape != 0 && (c == e.Quote || c == e.Escape):
			dst = append(dst, e.Escape, c)
		case c == e.Quote:
			dst = append(dst, c, c)
		default:
			dst = append(dst, c)
		}
	}
	return append(dst, e.Quote)
}

func (e *Encoder) needsQuotes(text string) bool {
	// A spreadsheet may split at another separator, and find a formula after it.
	if e.QuoteAll || e.GuardFormulas && strings.ContainsAny(text, ",;\t") || text == "" {
		return true
	}
	if first := text[0]; first == e.Comment || e.exact && (first <= ' ' || strings.HasPrefix(text, byteOrderMark) || slices.Contains(e.Nulls, text)) {
		return true
	}
	for rest := columnar.AsBytes(text); ; rest = rest[1:] {
		if rest = rest[textcodec.UnmarkedPrefix(rest, e.separatorMark(), e.Quote):]; len(rest) == 0 {
			return false
		}
		if c := rest[0]; c == e.Separator[0] || c == e.Quote || c == '\n' || c == '\r' || c == 0 && e.exact {
			return true
		}
	}
}
