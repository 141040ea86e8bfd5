package csvcodec

import (
	"fmt"
	"slices"

	"github.com/glintdf/glint/internal/textcodec"
)

// A Layout is how the records of one file are to be split.
type Layout struct {
	Options
	// Records have from Required to Width fields, and after those only empty ones.
	Width, Required int
	// QuotedEmptyIsNull suits files that quote every field, and so have no other way to write null.
	QuotedEmptyIsNull bool
}

// A table splits a batch of records into cells, for the fields that are kept.
type table struct {
	splitter
	layout  Layout
	columns [][]textcodec.Cell // the fields that are not kept, and any extra, share one
	kept    []int
	records []textcodec.Cell
	faults  []textcodec.Fault
	extra   []textcodec.Cell
}

func newTable(layout Layout, kept []int) table {
	t := table{splitter: newSplitter(layout.Dialect), layout: layout, columns: make([][]textcodec.Cell, layout.Width+1), kept: kept}
	t.escaped = make([]bool, layout.Width)
	return t
}

func (t *table) startBatch(rows int) {
	t.records, t.faults = t.records[:0], t.faults[:0]
	clear(t.escaped)
	if rows <= len(t.columns[0]) {
		return
	}
	rows += 8 // so that the columns do not compete for the same cache sets
	cells := make([]textcodec.Cell, rows*(len(t.kept)+1))
	for i := range t.columns {
		t.columns[i] = cells[:rows]
	}
	for i, field := range t.kept {
		t.columns[field] = cells[(i+1)*rows:][:rows]
	}
}

// Next splits up to limit records and returns their number, with the faults of those
// that are malformed. Fields that such a record lacks are null.
func (t *table) Next(limit int) (int, []textcodec.Fault) {
	limit = min(limit, textcodec.BatchCells/(len(t.kept)+1)+1, (len(t.text.Bytes)-t.pos)/max(t.layout.Required, 1)+1)
	t.startBatch(limit)
	for len(t.records) < limit && t.more(t.layout.Width) {
		t.add()
	}
	return len(t.records), t.faults
}

// add splits the record at pos into the next row.
func (t *table) add() {
	start, row := t.pos, len(t.records)
	if fields, ok := t.record(t.columns, row); !ok || fields != t.layout.Width {
		t.irregular(start, row, fields, ok)
	}
	t.records = append(t.records, textcodec.NewCell(textcodec.Plain, start, t.pos))
}

func (t *table) irregular(start, row, fields int, ok bool) {
	if !ok && t.notUTF8 >= 0 {
		fields = 0
	}
	for _, field := range t.kept {
		if field >= fields {
			t.columns[field][row] = 0
		}
	}
	if ok && (fields < t.layout.Required || fields > t.layout.Width && t.hasExtraValue(start)) {
		ok = t.fail(start, fmt.Sprintf("expected %d fields separated by %q, found %d; see the options sep and skipRows", t.layout.Width, t.Separator, fields))
	}
	if !ok {
		t.fault.Row = row
		t.faults = append(t.faults, t.fault)
	}
}

func (t *table) hasExtraValue(start int) bool {
	t.pos = start
	t.extra, _ = t.fields(t.extra[:0])
	return slices.ContainsFunc(t.extra[t.layout.Width:], func(c textcodec.Cell) bool { return c.End() > c.Start() })
}

// Record returns the range of a row's text, without its line end.
func (t *table) Record(row int) textcodec.Cell {
	text := t.records[row].In(t.text.Bytes)
	n := len(text)
	for n > 0 && (text[n-1] == '\n' || text[n-1] == '\r') {
		n--
	}
	return t.records[row].Cut(n)
}

// settle resolves the escapes in cells of a field, and makes those null that stand for null.
func (t *table) settle(field int, cells []textcodec.Cell) {
	if t.escaped[field] {
		for i, cell := range cells {
			if cell.Kind() == textcodec.Escaped {
				cells[i] = t.unescape(cell)
			}
		}
	}
	if null, evenQuoted := t.layout.Null, t.Lenient || t.layout.QuotedEmptyIsNull; null != "" || evenQuoted {
		for i, cell := range cells {
			if string(cell.In(t.text.Bytes)) == null && (evenQuoted || !t.quoted(cell)) {
				cells[i] = 0
			}
		}
	}
}
