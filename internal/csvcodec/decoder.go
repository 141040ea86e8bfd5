package csvcodec

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/sqlerr"
)

// A Column is one to decode.
type Column struct {
	columnar.Field
	// Index is its place in each record, or -1 if it is null throughout.
	Index int
	// Evidence is this file's, settled. It tells how numbers and dates are written.
	Evidence Evidence
}

// A Decoder reads records into columns, a batch at a time.
type Decoder struct {
	table
	wanted    []Column
	converter textcodec.Converter
}

// NewDecoder returns a decoder of the given columns.
func NewDecoder(layout Layout, columns []Column) *Decoder {
	var kept []int
	for _, column := range columns {
		if column.Index >= 0 {
			kept = append(kept, column.Index)
		}
	}
	return &Decoder{table: newTable(layout, kept), wanted: columns}
}

const unsupportedType sqlerr.Condition = "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE"

// CheckSchema refuses a schema that CSV cannot hold.
func CheckSchema(schema columnar.Schema) error {
	for _, field := range schema {
		if field.Type.IsNested() {
			return sqlerr.New(unsupportedType, "CSV cannot hold the column `%s` of type %v. Use a string, as to_json gives.", field.Name, field.Type)
		}
	}
	return nil
}

// Column returns column i of the batch, for the given rows or all if nil, with
// the faults of values that do not fit its type. It may be called once a batch.
func (d *Decoder) Column(a *columnar.Arena, i int, rows []int32) (*columnar.Vector, []textcodec.Fault) {
	column, n := &d.wanted[i], d.rows
	if column.Index < 0 {
		if rows != nil {
			n = len(rows)
		}
		return columnar.Nulls(a, column.Type, n), nil
	}
	cells := d.column(a, column.Index, rows)
	d.settle(column.Index, cells)
	d.converter.Formats, d.converter.Order, d.converter.Exact = d.layout.Formats, column.Evidence.order, !d.Lenient
	if column.Evidence.typed() && column.Evidence.possible()&^asEitherOrder == 0 {
		d.converter.Date, d.converter.Timestamp = nil, nil // the patterns are for other columns
	}
	var faults []textcodec.Fault
	if notation := d.notationOf(column); notation != plain {
		faults = d.toPlain(column, notation, cells)
	}
	v, rejected := d.converter.Convert(a, column.Type, &d.text, cells)
	if len(rejected) > 0 && d.trim(column.Type, cells, rejected) {
		v, rejected = d.converter.Convert(a, column.Type, &d.text, cells)
	}
	for _, row := range rejected {
		if !d.isNullMarker(cells[row]) && !d.setSpecial(v, int(row), cells[row]) {
			faults = append(faults, d.mismatch(column, int(row), cells[row]))
		}
	}
	return v, faults
}

func (d *Decoder) isNullMarker(cell textcodec.Cell) bool {
	return d.layout.IsNullMarker(cell.In(d.text.Bytes))
}

func (d *Decoder) mismatch(column *Column, row int, cell textcodec.Cell) textcodec.Fault {
	fault := textcodec.Fault{Row: row, At: cell.Start(), Cause: textcodec.NotA(column.Name, cell.In(d.text.Bytes), column.Type)}
	switch {
	case column.Type.IsDatetime():
		fault.Cause += "; see the options dateFormat and timestampFormat"
		fault.Kind = textcodec.Misread
	case column.Type.IsNumeric():
		fault.Cause += "; see the options nullValue and decimalSeparator"
		fault.Kind = textcodec.Misread
	}
	return fault
}

// notationOf returns how a column's numbers are written. A stated type settles what the file leaves in doubt.
func (d *Decoder) notationOf(column *Column) notation {
	switch notation := column.Evidence.notation; {
	case !column.Type.IsNumeric():
		return plain
	case d.layout.DecimalSeparator == ',':
		return decimalComma
	case notation != pointInDoubt || !d.layout.stated:
		return notation
	case column.Type.IsInteger():
		return decimalComma
	}
	return plain
}

// toPlain rewrites numbers as the converter takes them.
func (d *Decoder) toPlain(column *Column, from notation, cells []textcodec.Cell) (faults []textcodec.Fault) {
	for row, cell := range cells {
		cell = d.trimmed(cell)
		text := cell.In(d.text.Bytes)
		if from == pointInDoubt && bytes.IndexByte(text, '.') >= 0 {
			cause := fmt.Sprintf("in the value %q of `%s` the point is either a decimal point or marks thousands; "+
				"set the option decimalSeparator to . or to ,", text, column.Name)
			return []textcodec.Fault{{Row: row, At: cell.Start(), Cause: cause, Kind: textcodec.Ambiguous}}
		}
		text, ok := from.toPlain(text)
		if _, special := d.layout.special(text); !ok && !special && !d.isNullMarker(cell) {
			faults = append(faults, d.mismatch(column, row, cell))
			cell = 0
		}
		cells[row] = textcodec.Unquoted(cell.Start(), cell.Start()+min(len(text), cell.End()-cell.Start()))
	}
	return faults
}

// trim removes the blanks around values that were rejected, and reports whether it is worth trying again.
func (d *Decoder) trim(t *columnar.Type, cells []textcodec.Cell, rows []int32) (changed bool) {
	if d.Lenient && !t.IsFloating() {
		return false
	}
	for _, row := range rows {
		trimmed := d.trimmed(cells[row])
		changed, cells[row] = changed || trimmed != cells[row], trimmed
	}
	return changed
}

func (d *Decoder) trimmed(cell textcodec.Cell) textcodec.Cell {
	text := bytes.TrimLeft(cell.In(d.text.Bytes), " \t")
	start := cell.End() - len(text)
	return textcodec.Unquoted(start, start+len(bytes.TrimRight(text, " \t")))
}

// setSpecial sets a rejected row if the options name it as NaN or an infinity.
func (d *Decoder) setSpecial(v *columnar.Vector, row int, cell textcodec.Cell) bool {
	f, ok := d.layout.special(cell.In(d.text.Bytes))
	switch {
	case ok && v.Type.Kind == columnar.KindDouble:
		columnar.Values[float64](v)[row] = f
	case ok && v.Type.Kind == columnar.KindFloat:
		columnar.Values[float32](v)[row] = float32(f)
	default:
		return false
	}
	v.Valid.Set(row)
	return true
}

// A TextDecoder reads one record from each string, as from_csv does. It serves one goroutine.
type TextDecoder struct {
	decoder   *Decoder
	typ       *columnar.Type
	tolerance textcodec.Tolerance
}

// NewTextDecoder returns a decoder of structs of type t, whose fields must pass [CheckSchema].
func NewTextDecoder(t *columnar.Type, options Options, tolerance textcodec.Tolerance) *TextDecoder {
	layout, columns := Layout{Options: options}, make([]Column, len(t.Fields))
	for i, field := range t.Fields {
		if columns[i] = (Column{Field: field, Index: -1}); i != tolerance.CorruptIndex(t.Fields) {
			columns[i].Index = layout.Width
			layout.Width++
		}
		if field.Type.Kind == columnar.KindDecimal {
			columns[i].Evidence.notation = groupedPoint
		}
	}
	layout.Required = layout.Width
	return &TextDecoder{NewDecoder(layout, columns), t, tolerance}
}

// Decode returns a struct for each string, in the arena. A null gives null.
func (d *TextDecoder) Decode(a *columnar.Arena, texts *columnar.Vector) (*columnar.Vector, error) {
	return textcodec.DecodeStrings(a, texts, d.typ, d.decodeJoined)
}

func (d *TextDecoder) decodeJoined(a *columnar.Arena, texts *columnar.Vector, data []byte, records []textcodec.Cell) (*columnar.Vector, error) {
	t := d.decoder
	t.splitter.Reset(data)
	t.startBatch(len(records))
	for _, record := range records {
		t.pos = record.Start()
		t.add()
	}
	faults := slices.DeleteFunc(t.faults, func(f textcodec.Fault) bool { return texts.IsNull(f.Row) })
	fields := a.Vectors(len(d.typ.Fields))
	for i := range fields {
		var mismatches []textcodec.Fault
		fields[i], mismatches = t.Column(a, i, nil)
		faults = append(faults, mismatches...)
	}
	if len(faults) > 0 && d.tolerance.Mode == textcodec.FailFast {
		return nil, faults[0].Error(texts.Text(faults[0].Row))
	}
	if i := d.tolerance.CorruptIndex(d.typ.Fields); i >= 0 {
		fields[i] = textcodec.CorruptRecords(a, len(records), faults, texts.Text)
	}
	return columnar.NewStruct(a, d.typ, len(records), fields).Masked(a, texts.Valid), nil
}
