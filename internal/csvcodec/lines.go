package csvcodec

import (
	"slices"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/sqlerr"
)

// A LineEncoder writes batches as the lines of a file. It serves one goroutine.
type LineEncoder struct {
	*Encoder
	schema columnar.Schema
	sheet  textcodec.Sheet
}

// NewLineEncoder returns an exact encoder whose rows end in lineEnd.
func NewLineEncoder(schema columnar.Schema, options Options, lineEnd string) *LineEncoder {
	e := &LineEncoder{NewEncoder(schema, options, true), schema, textcodec.Sheet{
		Suffix: lineEnd, Null: options.Null, Special: [2]byte{options.separatorMark(), options.Quote},
	}}
	for i := range schema {
		c := &e.columns[i]
		e.sheet.Columns = append(e.sheet.Columns, textcodec.SheetColumn{
			Prefix:  e.Separator[:min(i, 1)*len(e.Separator)],
			Printer: &c.Printer,
			Append:  func(dst []byte, row int) []byte { return e.appendValue(dst, c, row) },
		})
	}
	return e
}

// AppendLines appends a batch that has no selection.
func (e *LineEncoder) AppendLines(dst []byte, a *columnar.Arena, batch *columnar.Batch) ([]byte, error) {
	e.Bind(a, batch.Columns)
	if err := e.checkBinary(); err != nil {
		return dst, err
	}
	stringsAsTheyAre := !e.QuoteAll && !e.GuardFormulas && !e.TrimLeading && !e.TrimTrailing && len(e.Nulls) == 0 && e.Comment == 0
	for i := range e.columns {
		c := &e.columns[i]
		c.care = e.careFor(i)
		e.sheet.Columns[i].Given = batch.Columns[i]
		e.sheet.Columns[i].Usual = c.bare || c.v.Type.Kind == columnar.KindString && stringsAsTheyAre && c.care == careless
	}
	start, anchored := len(dst), e.anchoredRows(a, batch.Len)
	e.disguised = e.disguised[:0]
	dst = e.appendRows(dst, batch.Len, anchored, nil)
	if len(e.disguised) == 0 {
		return dst, nil
	}
	disguised := slices.Compact(slices.Sorted(slices.Values(e.disguised)))
	return e.appendRows(dst[:start], batch.Len, slices.Sorted(slices.Values(slices.Concat(anchored, disguised))), disguised), nil
}

// appendRows writes the special rows one by one, those among them that are quoted with all their values in quotes.
func (e *LineEncoder) appendRows(dst []byte, n int, special, quoted []int32) []byte {
	from, quoteAll := 0, e.QuoteAll
	for _, row := range special {
		dst = e.sheet.AppendRows(dst, from, int(row))
		if _, found := slices.BinarySearch(quoted, row); found {
			e.QuoteAll = true
		}
		dst = append(e.Append(dst, int(row)), e.sheet.Suffix...)
		from, e.QuoteAll = int(row)+1, quoteAll
	}
	return e.sheet.AppendRows(dst, from, n)
}

// NullRow returns the line of a row of nulls that a reader would take for a gap at the end of a file, and the line
// that stands for it there. Both are nil if there is no such line.
func (o *Options) NullRow(width int, lineEnd string) (usual, last []byte) {
	if o.Null != "" {
		return nil, nil
	}
	last = o.lastNullRow(width)
	return slices.Concat(last[len(`""`):], []byte(lineEnd)), last
}

// checkBinary refuses bytes that would make the file unreadable as text.
func (e *LineEncoder) checkBinary() error {
	for i := range e.columns {
		for v, row := e.columns[i].v, 0; v.Type.Kind == columnar.KindBinary && row < v.Len; row++ {
			if !v.IsNull(row) && !utf8.ValidString(v.Text(row)) {
				return sqlerr.New(unsupportedType, "CSV cannot hold the bytes of `%s` that are not UTF-8. Use a string, as base64 or hex gives.", e.schema[i].Name)
			}
		}
	}
	return nil
}

func (e *LineEncoder) anchoredRows(a *columnar.Arena, n int) []int32 {
	if !e.anchors() || slices.ContainsFunc(e.columns, func(c encodedColumn) bool { return c.v.Valid == nil }) {
		return nil
	}
	hasValue := columnar.Bitmap(columnar.Zeros[uint64](a, columnar.BitmapWords(n)))
	for _, c := range e.columns {
		for w := range hasValue {
			hasValue[w] |= c.v.Valid[w]
		}
	}
	return hasValue.Indices(a, n, false)
}
