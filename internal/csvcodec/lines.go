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
	stringsAsTheyAre := !e.QuoteAll && !e.GuardFormulas && !e.TrimLeading && !e.TrimTrailing && e.Null == "" && e.Comment == 0
	for i, field := range schema {
		c := &e.columns[i]
		e.sheet.Columns = append(e.sheet.Columns, textcodec.SheetColumn{
			Prefix:  e.Separator[:min(i, 1)*len(e.Separator)],
			Printer: &c.Printer,
			Append:  func(dst []byte, row int) []byte { return e.appendValue(dst, c, row) },
			Usual:   c.bare || field.Type.Kind == columnar.KindString && stringsAsTheyAre,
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
	from := 0
	for _, row := range e.anchoredRows(a, batch.Len) {
		dst = append(e.Append(e.sheet.AppendRows(dst, from, int(row)), int(row)), e.sheet.Suffix...)
		from = int(row) + 1
	}
	return e.sheet.AppendRows(dst, from, batch.Len), nil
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
