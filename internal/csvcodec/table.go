package csvcodec

import (
	"bytes"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
)

// A table splits a batch of records into cells, for the fields that are kept.
type table struct {
	splitter
	layout Layout
	rows   int // of the batch

	// If the text is regular, the batch is the grid's rows from first on, and cells are made when asked for.
	regular     bool
	grid        grid
	first, last int
	cells       []textcodec.Cell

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

// Reset starts on data, which holds whole records. It is changed in place, as is its spare capacity.
func (t *table) Reset(data []byte) {
	t.text.Pad(data)
	t.first, t.rows, t.unclosed = 0, 0, false
	if t.last, t.regular = t.grid.index(&t.splitter, &t.layout); !t.regular {
		t.start()
	}
}

func (t *table) startBatch(rows int) {
	t.rows, t.records, t.faults = 0, t.records[:0], t.faults[:0]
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
	if limit = min(limit, textcodec.BatchCells/(len(t.kept)+1)+1); t.regular {
		clear(t.escaped)
		t.first += t.rows
		t.rows = min(limit, t.last-t.first)
		return t.rows, nil
	}
	limit = min(limit, (len(t.text.Bytes)-t.pos)/max(t.layout.Required, 1)+1)
	t.startBatch(limit)
	for least := t.layout.leastFields(); t.rows < limit && t.more(least); {
		if t.layout.skipsHeaders && t.layout.repeatsHeader(t.text.Bytes[t.pos:]) {
			t.pos = t.afterLineEnd(t.endOfLine(t.pos + len(t.layout.headerLine)))
			continue
		}
		t.add()
	}
	return t.rows, t.faults
}

// add splits the record at pos into the next row.
func (t *table) add() {
	start, row := t.pos, t.rows
	if fields, ok := t.record(t.columns, row); !ok || fields != t.layout.Width {
		t.irregular(start, row, fields, ok)
	} else if !t.Lenient {
		t.checkFull(start, row)
	}
	t.records, t.rows = append(t.records, textcodec.NewCell(textcodec.Plain, start, t.pos)), row+1
}

// Record returns the range of a row's text, without its line end.
func (t *table) Record(row int) textcodec.Cell {
	var line textcodec.Cell
	if t.regular {
		line = t.grid.line(t.first + row)
	} else {
		line = t.records[row]
	}
	return line.Cut(len(bytes.TrimRight(line.In(t.text.Bytes), "\r\n")))
}

// column returns the cells of a field for the selected rows of the batch, or all if nil. They are valid until the next call.
func (t *table) column(a *columnar.Arena, field int, selected []int32) []textcodec.Cell {
	if !t.regular {
		return textcodec.Select(a, t.columns[field][:t.rows], selected)
	}
	n := t.rows
	if selected != nil {
		n = len(selected)
	}
	t.cells = slices.Grow(t.cells[:0], n)[:n]
	t.grid.cells(t.cells, &t.splitter, field, t.first, selected)
	return t.cells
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
	nulls, evenQuoted := t.layout.Nulls, t.Lenient || t.layout.quoting == quotesAll
	if evenQuoted && len(nulls) == 0 {
		nulls = []string{""}
	}
	for _, null := range nulls {
		for i, cell := range cells {
			if string(cell.In(t.text.Bytes)) == null && (evenQuoted || !t.quoted(cell)) {
				cells[i] = 0
			}
		}
	}
}
