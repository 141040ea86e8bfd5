package jsoncodec

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
)

// A LineEncoder writes batches as JSON Lines. It serves one goroutine.
type LineEncoder struct {
	record  *columnar.Type
	encoder *Encoder
	lineEnd string
	// sheet is nil if the rows do not all have the same keys.
	sheet *textcodec.Sheet
}

// NewLineEncoder returns an exact encoder of rows that are the fields of a struct.
func NewLineEncoder(record *columnar.Type, options Options, lineEnd string) *LineEncoder {
	e := &LineEncoder{record: record, encoder: NewEncoder(record, options, true), lineEnd: lineEnd}
	if len(record.Fields) == 0 || slices.ContainsFunc(e.encoder.children, e.encoder.omitsNull) {
		return e
	}
	e.sheet = &textcodec.Sheet{Suffix: "}" + lineEnd, Null: "null", Enclosure: '"', Special: [2]byte{'"', '\\'}}
	for _, field := range e.encoder.children {
		e.sheet.Columns = append(e.sheet.Columns, textcodec.SheetColumn{Prefix: string(field.label), Printer: &field.printer, Append: field.Append, Usual: true})
	}
	first := &e.sheet.Columns[0]
	first.Prefix = "{" + first.Prefix[len(","):]
	return e
}

// AppendLines appends a batch that has no selection.
func (e *LineEncoder) AppendLines(dst []byte, a *columnar.Arena, batch *columnar.Batch) []byte {
	if e.encoder.Bind(a, columnar.NewStruct(a, e.record, batch.Len, batch.Columns)); e.sheet != nil {
		for i, v := range batch.Columns {
			e.sheet.Columns[i].Given = v
		}
		return e.sheet.AppendRows(dst, 0, batch.Len)
	}
	for row := range batch.Len {
		dst = append(e.encoder.Append(dst, row), e.lineEnd...)
	}
	return dst
}
