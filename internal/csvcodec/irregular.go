package csvcodec

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/glintdf/glint/internal/textcodec"
)

// irregular completes a row whose record is malformed, or has another number of fields than the table.
func (t *table) irregular(start, row, fields int, ok bool) {
	if !ok && t.notUTF8 >= 0 {
		fields = 0
	}
	t.clearFrom(fields, row)
	switch {
	case !ok:
	case fields < t.layout.Required:
		ok = t.checkShort(start, fields)
	case fields > t.layout.Width && slices.ContainsFunc(t.resplit(start)[t.layout.Width:], hasText):
		ok = t.failWidth(start, fields, "if values hold the separator they need quotes; otherwise see the options sep, header and skipRows")
	}
	if !ok {
		t.addFault(row)
	}
}

func (t *table) clearFrom(field, row int) {
	for _, kept := range t.kept {
		if kept >= field {
			t.columns[kept][row] = 0
		}
	}
}

func (t *table) addFault(row int) {
	t.fault.Row = row
	t.faults = append(t.faults, t.fault)
}

func hasText(c textcodec.Cell) bool { return c.End() > c.Start() }

// resplit returns all the cells of the record that has just ended.
func (t *table) resplit(start int) []textcodec.Cell {
	t.pos = start
	t.extra, _ = t.fields(t.extra[:0])
	return t.extra
}

// checkShort reports whether a record has only left off its empty last fields.
func (t *table) checkShort(start, fields int) bool {
	text := t.text.Bytes
	if !t.layout.PadsShortRows {
		return t.failWidth(start, fields, "see the option sep")
	}
	if text[start] == '#' {
		return t.failWidth(start, fields, "if the line is a comment, set the option comment to #")
	}
	allFit, anyByType := true, false
	for i, cell := range t.resplit(start) {
		fits, byType := t.layout.fits(i, cell.In(text))
		allFit, anyByType = allFit && fits, anyByType || byType
	}
	const notData = "if the line is a footer or a title, set the option skipFooter or skipRows to the number of such lines"
	switch last := text[t.pos-1]; {
	case !allFit:
		return t.failWidth(start, fields, notData)
	case fields == 1 && !anyByType && !t.layout.padsLoneText:
		return t.failWidth(start, fields, notData+"; if the table has one column, see the option sep; to pad the line with nulls, set mode to PERMISSIVE")
	case last != '\n' && last != '\r':
		t.failWidth(start, fields, "the last line has no end, so the file may be cut off")
		t.fault.Kind = textcodec.Damaged
		return false
	}
	return true
}

func (t *table) failWidth(start, fields int, advice string) bool {
	return t.fail(start, fmt.Sprintf("expected %d fields separated by %q, found %d; %s", t.layout.Width, t.Separator, fields, advice))
}

// checkFull looks at a record of the right width for what would make it other than it seems.
func (t *table) checkFull(start, row int) {
	record := t.text.Bytes[start:t.pos]
	switch {
	case t.layout.repeatsHeader(record):
		t.fail(start, "this row is the header again; set the option skipRepeatedHeaders to true to pass over it, or to false if it is data")
	case t.layout.swallowsRows(record):
		t.fail(start, fmt.Sprintf("a quote here is closed only on a later line, and each line looks like a record; "+
			"set the option quote to '' if quotes are ordinary characters, or to %q if this is one value", t.Quote))
	case t.pos == len(t.text.Bytes) && bytes.Equal(record, t.lastNullRow(t.layout.Width)):
		t.clearFrom(0, row)
		return
	default:
		return
	}
	t.fault.Kind = textcodec.Ambiguous
	t.addFault(row)
}
