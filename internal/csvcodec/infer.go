package csvcodec

import (
	"bytes"
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
)

// An Inferrer gathers the evidence of every record that it is shown.
type Inferrer struct {
	table
	Columns []Evidence
	// Records counts them all, and Malformed those that were passed over.
	Records, Malformed int64

	iso textcodec.ISOReader
}

// NewInferrer returns an inferrer that has seen nothing.
func NewInferrer(layout Layout) *Inferrer {
	all := make([]int, layout.Width)
	for i := range all {
		all[i] = i
	}
	return &Inferrer{table: newTable(layout, all), Columns: make([]Evidence, layout.Width)}
}

// Observe takes in the records of data, which it changes. Unless it is tolerant, it
// stops at a malformed record and returns its fault.
func (in *Inferrer) Observe(data []byte, tolerant bool) *textcodec.Fault {
	const rows = 256 // whose text and cells stay in the first-level cache
	for in.Reset(data); ; {
		n, faults := in.Next(rows)
		if len(faults) > 0 && !tolerant {
			return &faults[0]
		}
		if n == 0 {
			return nil
		}
		in.Records, in.Malformed = in.Records+int64(n), in.Malformed+int64(len(faults))
		for i := range in.Columns {
			if in.Columns[i].possible() != 0 {
				cells := in.column(nil, i, nil)
				for _, fault := range faults {
					cells[fault.Row] = 0
				}
				in.settle(i, cells)
				in.observe(&in.Columns[i], cells)
			}
		}
	}
}

// EndedInQuotes reports whether the last text stopped inside a quoted field.
func (in *Inferrer) EndedInQuotes() bool { return in.unclosed }

// SkippedEmptyRow returns where the last text has the first empty row that was passed over, if any.
func (in *Inferrer) SkippedEmptyRow() (pos int, ok bool) {
	return in.firstSkipped, in.firstSkipped >= 0
}

// observe takes in a column. Most values are like earlier ones, which a few word
// operations show; only the others are examined.
func (in *Inferrer) observe(e *Evidence, cells []textcodec.Cell) {
	var forms []textcodec.ISOForm
	for i := 0; i < len(cells) && e.possible() != 0; i++ {
		switch possible := e.possible(); {
		case possible&^asNumber == 0:
			i += e.familiarNumbers(&in.text, cells[i:])
		case possible&^(asDayFirst|asMonthFirst) == 0:
			if forms == nil {
				_, forms = in.iso.Read(in.text.View(), cells)
			}
			i += e.familiarTimes(forms[i:])
		case possible == asBoolean:
			i += familiarBooleans(in.text.Bytes, cells[i:])
		}
		if i < len(cells) && cells[i].Kind() != textcodec.Null {
			e.add(bytes.Trim(cells[i].In(in.text.Bytes), " \t"), &in.layout.Options)
		}
	}
}

// familiarBooleans and its kin return how many of the first values would add nothing to the evidence.
func familiarBooleans(text []byte, cells []textcodec.Cell) int {
	for i, cell := range cells {
		if _, ok := textcodec.ParseBool(cell.In(text)); !ok {
			return i
		}
	}
	return len(cells)
}

func (e *Evidence) familiarTimes(forms []textcodec.ISOForm) int {
	for i, form := range forms {
		if form == textcodec.NotISO || form != textcodec.ISODate && !e.hasTime {
			return i
		}
	}
	return len(forms)
}

func (e *Evidence) familiarNumbers(text *textcodec.Text, cells []textcodec.Cell) int {
	t, known, point := text.View(), e.numbers[0], byte('.')
	switch e.possible() {
	case asCommaNumber:
		known, point = e.numbers[1], ','
	case asNumber:
		known.scale = 0
	}
	limit := intDigits // of the digits that cannot take a value beyond any further type
	switch {
	case known.beyondDouble && known.beyondBigInt:
		limit = known.whole
	case known.beyondDouble:
		limit = bigIntDigits
	case known.beyondInt:
		limit = doubleDigits
	}
	limit, longest := min(limit, known.whole), printedDigits+len(".")
	if known.long {
		longest = math.MaxInt
	}
	for i, cell := range cells {
		start, end := cell.Start(), cell.End()
		if start == end {
			continue
		}
		start += columnar.Bit(t.At(start) == '-')
		pos := t.SkipDigits(start)
		whole := pos - start
		if uint(whole-1) >= uint(limit) && (whole > known.whole || !known.covers(cell.In(text.Bytes))) || t.At(start) == '0' && whole > 1 ||
			pos != end && (t.At(pos) != point || uint(end-pos-2) >= uint(known.scale) || end-start > longest || t.SkipDigits(pos+1) != end) {
			return i
		}
	}
	return len(cells)
}

// covers reports whether text is an integer that fits every type that the values so far do.
func (t *numberTraits) covers(text []byte) bool {
	x, ok := textcodec.ParseInt(text)
	u := integerTraits(x, ok)
	return ok && (t.beyondInt || !u.beyondInt) && (t.beyondDouble || !u.beyondDouble)
}
