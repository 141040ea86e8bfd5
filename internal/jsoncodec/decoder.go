package jsoncodec

import (
	"bytes"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
)

// A Decoder reads the records of files into columns, a batch at a time.
type Decoder struct {
	shredder
	schema  columnar.Schema
	regular bool
	wide    []*rowSpace // those with enough columns to cut a batch short
	records []textcodec.Cell
	faults  []textcodec.Fault
}

// NewDecoder returns a decoder of the fields in schema; it skips all others. If
// the text is known to be [Inferrer.Regular], it leaves each record after its last wanted field.
func NewDecoder(schema columnar.Schema, options Options, layout Layout, regular bool) *Decoder {
	record := columnar.Struct(schema...)
	if layout.Values {
		record = columnar.Void
		if i := schema.Index(options.ValueColumn); i >= 0 {
			record = schema[i].Type
		}
	}
	d := &Decoder{shredder: newShredder(record, options, layout), schema: schema, regular: regular}
	d.converter.Exact = true
	if layout.Values {
		d.root.name = options.ValueColumn
	}
	const manyColumns = 64
	for _, space := range d.spaces {
		if len(space.nodes) > manyColumns {
			d.wide = append(d.wide, space)
		}
	}
	if regular {
		d.root.repeats = false
		for _, member := range d.root.members {
			member.weight = 1
		}
	}
	return d
}

// Next scans up to limit records and returns their number, with the faults of
// those that are malformed. Their columns are null.
func (d *Decoder) Next(limit int) (int, []textcodec.Fault) {
	d.startBatch()
	d.records, d.faults = d.records[:0], d.faults[:0]
	for row := 0; row < limit && !d.full() && d.more(); row++ {
		start := d.pos
		if d.regular && !d.partialRecord() || !d.regular && !d.record() {
			d.faults = append(d.faults, d.faultIn(row))
			d.abandon(row)
		}
		d.records = append(d.records, textcodec.NewCell(textcodec.Plain, start, d.pos))
	}
	return len(d.records), d.faults
}

func (d *Decoder) full() bool {
	for _, space := range d.wide {
		if space.count*len(space.nodes) > textcodec.BatchCells {
			return true
		}
	}
	return false
}

func (d *Decoder) partialRecord() bool {
	if len(d.schema) > 0 {
		end := d.scan(d.pos, len(d.schema))
		if end == failed { // the file has changed since it was surveyed
			d.pos = d.recordEnd()
			return false
		}
		d.pos = end
	}
	d.spaces[0].advance()
	if rest := bytes.IndexByte(d.text.Bytes[d.pos:], '\n'); rest >= 0 {
		d.pos += rest
	} else {
		d.pos = len(d.text.Bytes)
	}
	return true
}

// Record returns the range of a row's text.
func (d *Decoder) Record(row int) textcodec.Cell { return d.records[row] }

// Column returns column i of the batch, for the given rows or all if nil, with
// the faults of values that do not fit its type. It may be called once a batch.
func (d *Decoder) Column(a *columnar.Arena, i int, rows []int32) (*columnar.Vector, []textcodec.Fault) {
	n, field := d.root, d.schema[i]
	switch {
	case !d.anyValue:
		n = n.members[i]
	case field.Name != n.name && rows != nil:
		return columnar.Nulls(a, field.Type, len(rows)), nil
	case field.Name != n.name:
		return columnar.Nulls(a, field.Type, len(d.records)), nil
	}
	v, mismatches := d.vector(a, n, field.Type, len(d.records), rows)
	return v, appendFaults(nil, mismatches)
}

func appendFaults(faults []textcodec.Fault, mismatches []mismatch) []textcodec.Fault {
	for _, m := range mismatches {
		faults = append(faults, m.Fault)
	}
	return faults
}

// A TextDecoder reads one value from each string, as from_json does. It serves one goroutine.
type TextDecoder struct {
	shredder
	typ       *columnar.Type
	tolerance textcodec.Tolerance
}

// NewTextDecoder returns a decoder of structs, arrays or maps of type t.
func NewTextDecoder(t *columnar.Type, options Options, tolerance textcodec.Tolerance) *TextDecoder {
	d := &TextDecoder{shredder: newShredder(t, options, Layout{Documents: true}), typ: t, tolerance: tolerance}
	d.asSpark = true
	return d
}

// Decode returns a value for each string, in the arena. A null or blank string gives null.
func (d *TextDecoder) Decode(a *columnar.Arena, texts *columnar.Vector) (*columnar.Vector, error) {
	return textcodec.DecodeStrings(a, texts, d.typ, d.decodeJoined)
}

func (d *TextDecoder) decodeJoined(a *columnar.Arena, texts *columnar.Vector, data []byte, records []textcodec.Cell) (*columnar.Vector, error) {
	d.reset(data)
	d.startBatch()
	var faults []textcodec.Fault
	present := a.AllValid(len(records))
	for row, record := range records {
		start := d.skipSpace(record.Start())
		if start >= record.End() {
			present.Clear(row)
			d.abandon(row)
			continue
		}
		end := d.scanText(start)
		if end > record.End() {
			end = d.fail(start, "the record is cut off")
		}
		if end == failed {
			faults = append(faults, d.faultIn(row))
			d.abandon(row)
		}
	}
	v, mismatches := d.vector(a, d.root, d.typ, len(records), nil)
	if faults = appendFaults(faults, mismatches); len(faults) > 0 && d.tolerance.Mode == textcodec.FailFast {
		return nil, faults[0].Error(texts.Text(faults[0].Row))
	}
	if d.typ.Kind == columnar.KindStruct {
		v.Valid = present // a malformed record is a struct of nulls
		if i := d.tolerance.CorruptIndex(d.typ.Fields); i >= 0 {
			v.Children[i] = textcodec.CorruptRecords(a, v.Len, faults, texts.Text)
		}
	}
	return v, nil
}

// scanText scans the value at pos. Where an array of structs is wanted, one object will do.
func (d *TextDecoder) scanText(pos int) int {
	root := d.root
	if d.typ.Kind != columnar.KindArray || d.typ.Elem.Kind != columnar.KindStruct || d.text.Bytes[pos] != '{' {
		return d.scan(pos, wholeRecord)
	}
	first := root.entries.count
	d.root, root.element.weight = root.element, wholeRecord
	end := d.scan(pos, wholeRecord)
	d.root, root.element.weight = root, 0
	root.cells[root.rows.count] = textcodec.NewCell(textcodec.Array, first, root.entries.count)
	root.rows.advance()
	return end
}
