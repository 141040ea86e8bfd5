package xlsx

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/csvcodec"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/textcodec"
)

// evidence is what the cells of a column say about its type.
type evidence struct {
	kinds kindSet
	// typedIn are the kinds of value that cells hold as text, as when a number was pasted.
	typedIn kindSet
	digits  textcodec.Digits
}

type kindSet uint16

const (
	dateKinds     kindSet = 1<<date | 1<<dateTime
	durationKinds kindSet = 1<<timeOfDay | 1<<duration
	// nullKinds are null among numbers, dates or booleans. A null marker counts as a failure.
	nullKinds kindSet = 1<<failure | 1<<uncomputed
)

func (e *evidence) add(k kind, value []byte, o *csvcodec.Options) {
	isStored := k != text
	if k == text && o.IsNullMarker(bytes.TrimSpace(value)) {
		k = failure
	}
	if k == text && e.kinds&(1<<text) == 0 {
		if k = kindOfText(value); k != text {
			e.typedIn |= 1 << k
		}
	}
	if isStored || k == text || k == failure {
		e.kinds |= 1 << k
	}
	if k != number {
		return
	}
	if slices.ContainsFunc(value, func(c byte) bool { return c == '.' || c > '9' }) {
		e.digits.Exponent = true // Excel has only doubles, so no decimal is called for
		return
	}
	e.digits.Whole = max(e.digits.Whole, len(value))
	e.digits.WeighInteger(textcodec.ParseInt(slices.Grow(value, 8)))
}

// kindOfText returns the kind of a text that is a number or a date just as a cell's would be written here, and otherwise text.
func kindOfText(value []byte) kind {
	digits := bytes.TrimPrefix(value, []byte("-"))
	isPadded := len(digits) > 1 && digits[0] == '0' && digits[1] != '.'
	if isPlain(value) && !isPadded && len(digits) <= textcodec.DoubleDigits {
		return number
	}
	if t, _, ok := textcodec.ParseDateTime(value, textcodec.YearFirst); ok && !t.HasTime {
		return date
	}
	return text
}

func (e *evidence) merge(other evidence) {
	e.typedIn |= other.typedIn
	e.kinds |= other.kinds
	e.digits.Merge(other.digits)
}

// typed returns the column's type, and why it has it.
func (e *evidence) typed() (t *columnar.Type, reason string) {
	kinds := e.kinds &^ nullKinds
	if e.typedIn&^kinds != 0 { // with no such cell beside it, text is meant as text
		kinds |= 1 << text
	}
	switch {
	case kinds == 0:
		return columnar.String, "it has no values"
	case kinds == 1<<text:
		return columnar.String, "every cell has text"
	case kinds == 1<<number:
		return e.digits.Type(), "every cell has a number"
	case kinds == 1<<boolean:
		return columnar.Boolean, "every cell is true or false"
	case kinds == 1<<date:
		return columnar.Date, "every cell has a date"
	case kinds&^dateKinds == 0:
		return columnar.TimestampNTZ, "every cell has a date and a time"
	case kinds == 1<<timeOfDay:
		return columnar.Time(3), "every cell has a time of day"
	case kinds&^durationKinds == 0:
		return columnar.DayTime, "every cell has a length of time"
	}
	return columnar.String, "its cells are of different kinds"
}

// How much of a sheet decides where its table starts.
const sampledRows, sampledCells = 200, 200_000

// A survey passes over a sheet once, to find its table and the types of its columns.
type survey struct {
	*part
	reserved memory.Pinned
	// held are the rows that may yet prove to be titles, the header or the footer.
	held      []*row
	heldBytes int64
	// left and right are the columns that the sample reaches.
	left, right int
	started     bool

	byColumn []evidence
	remark   string // the first cell that may start a footer
}

func (p *part) survey(sheet *sheetReader, reserved memory.Pinned) error {
	s := &survey{part: p, reserved: reserved, left: wholeSheet.right}
	for {
		r, err := sheet.next()
		if err != nil {
			return err
		}
		if r == nil {
			return s.finish()
		}
		if err := s.take(r); err != nil {
			return err
		}
	}
}

func (s *survey) footerRows() int { return *cmp.Or(s.hints.SkipFooter, new(0)) }

func (s *survey) take(r *row) error {
	switch {
	case len(r.cells) == 0:
		if s.book.ours && s.hints.SkipFooter == nil {
			s.lastRow = r.number // a row of nulls
		}
		return nil
	case s.started && s.footerRows() == 0:
		s.observe(r)
		return nil
	}
	s.held = append(s.held, r.clone())
	s.heldBytes += s.held[len(s.held)-1].size()
	if err := s.reserved.Resize(s.heldBytes); err != nil {
		return err
	}
	if !s.started {
		s.left, s.right = min(s.left, r.cells[0].column), max(s.right, r.cells[len(r.cells)-1].column)
		if rows := len(s.held) - s.footerRows(); rows < sampledRows && rows*(s.right-s.left) < sampledCells {
			return nil
		}
	}
	return s.release()
}

// release takes in the held rows that are not the footer.
func (s *survey) release() error {
	rows := s.held[:max(len(s.held)-s.footerRows(), 0)]
	s.held = s.held[len(rows):]
	for _, r := range rows {
		s.heldBytes -= r.size()
	}
	if !s.started && len(rows) > 0 {
		if err := s.findHeader(rows); err != nil {
			return err
		}
		rows = rows[s.header.Titles+s.header.Rows:]
	}
	for _, r := range rows {
		s.observe(r)
	}
	return nil
}

// findHeader decides about the first rows as for a CSV file.
func (s *survey) findHeader(rows []*row) error {
	sample := make([]csvcodec.Row, len(rows))
	for i, r := range rows {
		sample[i] = csvcodec.Row{Fields: make([]csvcodec.Field, s.right-s.left+1), AfterGap: i > 0 && r.number > rows[i-1].number+1}
		for _, c := range r.cells {
			value := bytes.Clone(r.textOf(c))
			if c.kind == failure {
				value = []byte("#N/A")
			}
			isLiteral := (c.kind == text || c.kind == timeOfDay || c.kind == duration) && !s.options.IsNullMarker(value)
			sample[i].Fields[c.column-s.left] = csvcodec.Field{Text: value, Literal: isLiteral}
		}
	}
	hints := s.hints
	hints.Schema = s.given
	s.header, s.started = csvcodec.FindHeader(sample, &s.options, hints, &s.decisions), true
	if s.header.Doubt != "" {
		return fmt.Errorf("in row %d of the sheet %q, %s", rows[s.header.Titles+s.header.DoubtRow].number, s.book.sheetName, s.header.Doubt)
	}
	s.firstRow = rows[s.header.Titles].number
	if s.header.Rows > 0 {
		s.firstRow = rows[s.header.Titles+s.header.Rows-1].number + 1
	}
	return nil
}

func (s *survey) observe(r *row) {
	s.lastRow = max(s.lastRow, r.number)
	if last := r.cells[len(r.cells)-1].column; last >= len(s.byColumn) {
		s.byColumn = append(s.byColumn, make([]evidence, last+1-len(s.byColumn))...)
	}
	cells := r.cells
	if first := cells[0]; s.mayBeRemark(r, first) {
		s.remark, cells = cmp.Or(s.remark, cellName(first.column, r.number)), cells[1:]
	}
	for _, c := range cells {
		s.byColumn[c.column].add(c.kind, r.textOf(c), &s.options)
	}
}

func (s *survey) mayBeRemark(r *row, first cell) bool {
	return first.column == s.left && first.kind == text && s.hints.SkipFooter == nil && s.right > s.left && s.given == nil &&
		s.byColumn[s.left].kinds&(1<<text) == 0 && csvcodec.IsRemark(r.textOf(first), len(r.cells) == 1) && !s.options.IsNullMarker(r.textOf(first))
}

// finish makes the table of the columns that have a name or a value.
func (s *survey) finish() error {
	if err := s.release(); err != nil {
		return err
	}
	if s.remark != "" {
		if t, _ := s.byColumn[s.left].typed(); t.Kind != columnar.KindString {
			return fmt.Errorf("at %s of the sheet %q, %s", s.remark, s.book.sheetName, csvcodec.FooterCause)
		}
		s.byColumn[s.left].kinds |= 1 << text
	}
	s.byColumn = append(s.byColumn, make([]evidence, max(s.right+1-len(s.byColumn), 0))...)
	var names []string
	for column, e := range s.byColumn {
		var name string
		if place := column - s.left; place >= 0 && place < len(s.header.Names) {
			name = s.header.Names[place]
		}
		if !s.book.ours {
			name = strings.TrimSpace(name)
		}
		// Without a header, columns are known by their places, so an empty one in the table counts.
		if name != "" || e.kinds|e.typedIn != 0 || s.header.Names == nil && len(names) > 0 {
			names, s.columns, s.evidence = append(names, name), append(s.columns, column), append(s.evidence, e)
		}
	}
	if s.header.Names != nil {
		s.header.Names = names
	}
	return nil
}
