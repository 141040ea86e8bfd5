package csvcodec

import (
	"bytes"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
)

// An Inferrer gathers the evidence of every record that it is shown.
type Inferrer struct {
	table
	Columns []Evidence
	// Records counts them all, and Malformed those that were passed over.
	Records, Malformed int64
	// FirstRemark is where the file has the first row that was set aside, or -1. See [Evidence.CheckRemarks].
	FirstRemark int64

	offset int64
	iso    textcodec.ISOReader
}

// NewInferrer returns an inferrer that has seen nothing.
func NewInferrer(layout Layout) *Inferrer {
	all := make([]int, layout.Width)
	for i := range all {
		all[i] = i
	}
	return &Inferrer{table: newTable(layout, all), Columns: make([]Evidence, layout.Width), FirstRemark: -1}
}

// Observe takes in the records of data, which it changes, and which lies at an offset of its file. It stops
// at a record that is ambiguous or, unless it is tolerant, malformed, and returns its fault.
func (in *Inferrer) Observe(data []byte, offset int64, tolerant bool) *textcodec.Fault {
	const rows = 256 // whose text and cells stay in the first-level cache
	in.offset = offset
	for in.Reset(data); ; {
		n, faults := in.Next(rows)
		for i, fault := range faults {
			if !tolerant || fault.Kind == textcodec.Ambiguous {
				return &faults[i]
			}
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
				in.observe(i, cells)
			}
		}
	}
}

// EndedInQuotes reports whether the last text stopped inside a quoted field.
func (in *Inferrer) EndedInQuotes() bool { return in.unclosed }

// observe takes in a column. Most values are like earlier ones, which a few word
// operations show; only the others are examined.
func (in *Inferrer) observe(field int, cells []textcodec.Cell) {
	e := &in.Columns[field]
	var locals []int64
	var forms []textcodec.ISOForm
	for i := 0; i < len(cells) && e.possible() != 0; i++ {
		switch possible := e.possible(); {
		case possible&^asNumber == 0:
			i += e.familiarNumbers(&in.text, cells[i:])
		case possible&^asEitherOrder == 0:
			if forms == nil {
				locals, forms = in.iso.Read(in.text.View(), cells)
			}
			i += e.familiarTimes(locals[i:], forms[i:])
		case possible == asBoolean:
			i += familiarBooleans(in.text.Bytes, cells[i:])
		}
		if i == len(cells) || cells[i].Kind() == textcodec.Null {
			continue
		}
		if field == 0 && in.setAside(i, cells[i]) {
			cells[i] = 0
			continue
		}
		e.add(cells[i].In(in.text.Bytes), &in.layout.Options)
	}
	for i := 0; i < len(cells) && in.layout.quoting == quotesSparingly && !e.has(hasBareValue); i++ {
		if hasText(cells[i]) {
			e.addQuoting(cells[i].In(in.text.Bytes), in.quoted(cells[i]), &in.Dialect)
		}
	}
}

// setAside reports whether a row, which starts with the cell, is a remark such as a total. That is no evidence
// about the first column, but is noted in case the column turns out to have a type that it does not fit.
func (in *Inferrer) setAside(row int, first textcodec.Cell) bool {
	if in.layout.footerGiven || in.layout.Width == 1 {
		return false
	}
	text, record := first.In(in.text.Bytes), in.Record(row)
	rest := in.text.Bytes[min(first.End(), record.End()):record.End()]
	alone := len(bytes.Trim(rest, " "+in.Separator+string(rune(in.Quote)))) == 0
	if !IsRemark(text, alone) || in.layout.readingsOf(text) != 0 {
		return false
	}
	if at := in.offset + int64(record.Start()); in.FirstRemark < 0 || at < in.FirstRemark {
		in.FirstRemark = at
	}
	return true
}

// FooterCause is the cause of the fault for a remark in a column of numbers, dates or booleans.
const FooterCause = "this row does not fit the first column, and looks like a footer; " +
	"set the option skipFooter to the number of such rows at the end, or to 0 if it is data"

// CheckRemarks settles the evidence of a first column that had remarks. It returns the cause of a fault if they cannot be its values.
func (e *Evidence) CheckRemarks() (cause string) {
	if e.typed() {
		return FooterCause + "; for comments, see the option comment"
	}
	e.excluded = anyReading
	return ""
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

func (e *Evidence) familiarTimes(locals []int64, forms []textcodec.ISOForm) int {
	for i, form := range forms {
		if form == textcodec.NotISO || form != textcodec.ISODate && !e.has(hasTime) || isFar(locals[i]) && !e.has(hasFarDate) {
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
		known.Scale = 0
	}
	limit := textcodec.IntDigits // of the digits that cannot take a value beyond any further type
	switch {
	case known.BeyondDouble && known.BeyondBigInt:
		limit = known.Whole
	case known.BeyondDouble:
		limit = textcodec.BigIntDigits
	case known.BeyondInt:
		limit = textcodec.DoubleDigits
	}
	limit = min(limit, known.Whole)
	for i, cell := range cells {
		start, end := cell.Start(), cell.End()
		if start == end {
			continue
		}
		start += columnar.Bit(t.At(start) == '-')
		pos := t.SkipDigits(start)
		whole := pos - start
		if uint(whole-1) >= uint(limit) && (whole > known.Whole || !coversInteger(known, cell.In(text.Bytes))) || t.At(start) == '0' && whole > 1 {
			return i
		}
		if pos == end {
			continue
		}
		if t.At(pos) != point || uint(end-pos-2) >= uint(known.Scale) || t.SkipDigits(pos+1) != end {
			return i
		}
		if end-start > textcodec.DoubleDigits+len(".") && !coversFraction(known, cell.In(text.Bytes), point) {
			return i
		}
	}
	return len(cells)
}

// coversInteger reports whether text is an integer that fits every type that the values so far do.
func coversInteger(known textcodec.Digits, text []byte) bool {
	x, ok := textcodec.ParseInt(text)
	with := known
	with.WeighInteger(x, ok)
	return ok && with == known
}

func coversFraction(known textcodec.Digits, text []byte, point byte) bool {
	if known.BeyondDouble {
		return true
	}
	with := known
	with.WeighFraction(text, point)
	return with == known
}
