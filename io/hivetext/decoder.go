package hivetext

import (
	"bytes"
	"encoding/base64"
	"slices"
	"unicode/utf8"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/io"
)

// A decoder implements textfile.Decoder. As in Hive, fields that a line lacks are
// null, and those beyond the last column are passed over.
type decoder struct {
	dialect
	stored, wanted columnar.Schema
	positions      []int

	text      textcodec.Text
	at        int
	lines     []textcodec.Cell
	columns   [][]textcodec.Cell // up to the last that is wanted
	converter textcodec.Converter
}

func (d *decoder) Reset(data []byte) {
	d.text.Reset(data, 0, 0)
	if d.at = 0; d.columns == nil && len(d.positions) > 0 {
		d.columns = make([][]textcodec.Cell, slices.Max(d.positions)+1)
	}
}

func (d *decoder) Record(row int) textcodec.Cell { return d.lines[row] }

func (d *decoder) Next(limit int) (int, []textcodec.Fault) {
	text, from := d.text.Bytes, d.at
	limit = min(limit, max(textcodec.BatchCells/(len(d.columns)+1), 1))
	for d.lines = d.lines[:0]; len(d.lines) < limit && d.at < len(text); {
		start := d.at
		line, _, _ := bytes.Cut(text[start:], []byte{'\n'})
		d.at += len(line) + 1
		d.lines = append(d.lines, textcodec.NewCell(textcodec.Plain, start, start+len(bytes.TrimSuffix(line, []byte{'\r'}))))
	}
	for i := range d.columns {
		d.columns[i] = slices.Grow(d.columns[i][:0], len(d.lines))[:len(d.lines)]
	}
	d.split(d.lines, d.separators[0], d.columns)
	var faults []textcodec.Fault
	if len(d.lines) > 0 && !utf8.Valid(text[from:min(d.at, len(text))]) {
		for row, line := range d.lines {
			if !utf8.Valid(line.In(text)) {
				faults = append(faults, textcodec.Fault{Row: row, At: line.Start(), Cause: textcodec.NotUTF8})
			}
		}
	}
	return len(d.lines), faults
}

// cut returns the text of a cell before the first separator that is not escaped, and
// the text after it, which is null if there is none.
func (d *decoder) cut(cell textcodec.Cell, separator byte) (first, rest textcodec.Cell) {
	if cell == 0 {
		return 0, 0
	}
	text, i := cell.In(d.text.Bytes), 0
	for ; i < len(text) && text[i] != separator; i++ {
		if text[i] == d.escape && d.escape != 0 {
			i++
		}
	}
	if i >= len(text) {
		return cell, 0
	}
	return cell.Cut(i), textcodec.NewCell(textcodec.Plain, cell.Start()+i+1, cell.End())
}

// split fills in the first fields of each cell.
func (d *decoder) split(cells []textcodec.Cell, separator byte, fields [][]textcodec.Cell) {
	for row, rest := range cells {
		for _, field := range fields {
			field[row], rest = d.cut(rest, separator)
		}
	}
}

func (d *decoder) Column(a *columnar.Arena, i int, rows []int32) (*columnar.Vector, []textcodec.Fault) {
	field := d.stored[d.positions[i]]
	v, faults := d.decode(a, field.Name, field.Type, textcodec.Select(a, d.columns[d.positions[i]], rows), 1)
	return io.Prune(a, v, d.wanted[i].Type), faults
}

// decode converts cells, which it may change, whose parts have the separator of a level.
func (d *decoder) decode(a *columnar.Arena, name string, t *columnar.Type, cells []textcodec.Cell, level int) (v *columnar.Vector, faults []textcodec.Fault) {
	text := d.text.Bytes
	emptyIsNull := !t.IsNested() && t.Storage() != columnar.StoreView
	for row, cell := range cells {
		if value := cell.In(text); string(value) == d.null || len(value) == 0 && emptyIsNull {
			cells[row] = 0
		}
	}
	switch {
	case t.Kind == columnar.KindStruct:
		v, faults = d.decodeStructs(a, name, t, cells, level)
	case t.IsNested():
		v, faults = d.decodeLists(a, name, t, cells, level)
	default:
		return d.decodeScalars(a, name, t, cells)
	}
	v.Valid = textcodec.Validity(a, cells)
	return v, faults
}

func (d *decoder) decodeStructs(a *columnar.Arena, name string, t *columnar.Type, cells []textcodec.Cell, level int) (*columnar.Vector, []textcodec.Fault) {
	parts := make([][]textcodec.Cell, len(t.Fields))
	for i := range parts {
		parts[i] = make([]textcodec.Cell, len(cells))
	}
	d.split(cells, d.separators[level], parts)
	fields := a.Vectors(len(parts))
	var faults, more []textcodec.Fault
	for i, f := range t.Fields {
		fields[i], more = d.decode(a, name, f.Type, parts[i], level+1)
		faults = append(faults, more...)
	}
	return columnar.NewStruct(a, t, len(cells), fields), faults
}

func (d *decoder) decodeLists(a *columnar.Arena, name string, t *columnar.Type, cells []textcodec.Cell, level int) (*columnar.Vector, []textcodec.Fault) {
	offsets := columnar.Alloc[int32](a, len(cells)+1)
	offsets[0] = 0
	var items []textcodec.Cell
	for row, rest := range cells {
		for rest != 0 && cells[row].End() > cells[row].Start() {
			var item textcodec.Cell
			item, rest = d.cut(rest, d.separators[level])
			items = append(items, item)
		}
		offsets[row+1] = int32(len(items))
	}
	elements, faults := d.decode(a, name, t.Elem, items, level+1)
	for i, fault := range faults {
		after, _ := slices.BinarySearch(offsets, int32(fault.Row+1))
		faults[i].Row = after - 1
	}
	if t.Kind == columnar.KindMap {
		elements = firstOfEachKey(a, elements, offsets)
	}
	return columnar.NewList(a, t, offsets, elements), faults
}

// firstOfEachKey keeps, as Hive does, a map's first entry for each key that is not null. It adjusts the offsets.
func firstOfEachKey(a *columnar.Arena, entries *columnar.Vector, offsets []int32) *columnar.Vector {
	keys, kept := entries.Children[0], columnar.Alloc[int32](a, entries.Len)[:0]
	hashes, seen := columnar.Hash(a, entries.Children[:1], entries.Len), map[uint64]int{}
	for row, entry := 1, 0; row < len(offsets); row++ {
		for clear(seen); entry < int(offsets[row]); entry++ {
			if first, ok := seen[hashes[entry]]; !keys.IsNull(entry) && (!ok || columnar.Compare(keys, first, keys, entry) != 0) {
				seen[hashes[entry]], kept = entry, append(kept, int32(entry))
			}
		}
		offsets[row] = int32(len(kept))
	}
	return entries.Take(a, kept).Flatten(a)
}

func (d *decoder) decodeScalars(a *columnar.Arena, name string, t *columnar.Type, cells []textcodec.Cell) (*columnar.Vector, []textcodec.Fault) {
	text := d.text.Bytes
	if d.escape != 0 || t.Kind == columnar.KindBinary {
		for row, cell := range cells {
			if cell != 0 {
				cells[row] = cell.Cut(d.unwrap(cell.In(text), t))
			}
		}
	}
	d.converter.Zone = d.zone
	v, rejected := d.converter.Convert(a, t, &d.text, cells)
	var faults []textcodec.Fault
	for _, row := range rejected {
		faults = append(faults, textcodec.Fault{Row: int(row), At: cells[row].Start(), Cause: textcodec.NotA(name, cells[row].In(text), t)})
	}
	return v, faults
}

// unwrap undoes escapes and Base64 in place, and returns the new length.
func (d *decoder) unwrap(value []byte, t *columnar.Type) int {
	n := 0
	for i := 0; i < len(value); i, n = i+1, n+1 {
		if value[n] = value[i]; value[i] != d.escape || d.escape == 0 || i+1 == len(value) {
			continue
		}
		switch i++; value[i] {
		case 'n':
			value[n] = '\n'
		case 'r':
			value[n] = '\r'
		default:
			value[n] = value[i]
		}
	}
	if t.Kind == columnar.KindBinary {
		if raw, err := base64.StdEncoding.AppendDecode(nil, value[:n]); err == nil { // Hive takes other text as it is.
			return copy(value, raw)
		}
	}
	return n
}
