package csvcodec

import (
	"bytes"
	"math"
	"slices"

	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/textcodec"
)

// A readings is a set of ways to read text.
type readings uint8

const (
	asBoolean readings = 1 << iota
	asPointNumber
	asCommaNumber
	asDayFirst // dates that start with the year can be read in either order
	asMonthFirst
	asPattern // as the options dateFormat and timestampFormat say

	asNumber      = asPointNumber | asCommaNumber
	asEitherOrder = asDayFirst | asMonthFirst
	asDate        = asEitherOrder | asPattern
	anyReading    = asBoolean | asNumber | asDate
)

// Evidence is what the values of a column say about its type. Each value rules out the
// readings that it does not fit. The zero value has seen none.
type Evidence struct {
	excluded readings
	// numbers sum up the values as read with a decimal point, and with a decimal comma.
	numbers [2]textcodec.Digits
	signs   signs
	// These are known once the evidence is settled.
	notation notation
	order    textcodec.DateOrder
	whyText  string
}

// signs are things that some value of a column has shown.
type signs uint16

const (
	hasComma  signs = 1 << iota
	hasGroups       // when read with a decimal point
	hasTime
	hasNanoseconds
	hasFarDate // beyond the range of timestamp(9)
	hasYearLast
	hasNullMarker
	hasBareValue
	hasNeedlessQuotes
)

func (e *Evidence) note(sign signs, shown bool) {
	if shown {
		e.signs |= sign
	}
}

func (e *Evidence) has(sign signs) bool { return e.signs&sign != 0 }

// Merge adds the evidence of other values.
func (e *Evidence) Merge(other Evidence) {
	e.excluded |= other.excluded
	e.signs |= other.signs
	e.numbers[0].Merge(other.numbers[0])
	e.numbers[1].Merge(other.numbers[1])
}

// Empty reports whether there has been no value.
func (e *Evidence) Empty() bool { return e.excluded == 0 && !e.has(hasNullMarker) }

func (e *Evidence) possible() readings { return anyReading &^ e.excluded }

// typed reports whether there have been values, and all are numbers, dates or booleans.
func (e *Evidence) typed() bool { return e.excluded != 0 && e.possible() != 0 }

// add takes in one value, which is part of a [textcodec.Text].
func (e *Evidence) add(text []byte, o *Options) {
	text = trimBlanks(text)
	if len(text) == 0 {
		return
	}
	if o.IsNullMarker(text) {
		e.signs |= hasNullMarker
		return
	}
	var fits readings
	if _, ok := textcodec.ParseBool(text); ok {
		fits = asBoolean
	}
	if e.possible()&asDate != 0 {
		fits |= e.addDate(text, o)
	}
	if e.possible()&asNumber != 0 {
		fits |= e.addNumber(text, o)
	}
	e.excluded |= anyReading &^ fits
}

// trimBlanks keeps the text's spare capacity, which the parsers need.
func trimBlanks(text []byte) []byte { return bytes.TrimRight(bytes.TrimLeft(text, " \t"), " \t") }

// addQuoting takes in whether a value that is not empty was in quotes.
func (e *Evidence) addQuoting(text []byte, quoted bool, d *Dialect) {
	e.note(hasBareValue, !quoted)
	e.note(hasNeedlessQuotes, quoted && !bytes.Contains(text, []byte(d.Separator)))
}

// readingsOf returns the ways in which one value can be read: all for a blank or a null marker, and none for text.
func (o *Options) readingsOf(text []byte) readings {
	var e Evidence
	e.add(slices.Grow(text, 8), o)
	return e.possible()
}

// phoneDigits are the fewest that an international phone number has after its plus sign.
const phoneDigits = 7

func (e *Evidence) addNumber(text []byte, o *Options) (fits readings) {
	for i, point := range []byte(".,") {
		reading := asPointNumber << i
		if e.excluded&reading != 0 || o.DecimalSeparator != 0 && o.DecimalSeparator != point {
			continue
		}
		n, ok := readNumeral(text, point)
		digits := textcodec.Digits{Whole: n.whole, Scale: n.scale, Fraction: n.fraction, Exponent: n.exponent}
		switch {
		case !ok:
			_, named := o.special(text)
			ok = named || slices.Contains(nonFinite, string(text))
			digits = textcodec.Digits{Exponent: true}
		case n.paddedWithZeros, text[0] == '+' && !n.fraction && n.whole >= phoneDigits:
			ok = false
		case n.fraction || n.exponent:
			digits.WeighFraction(text, point)
		case n.grouped:
			digits.BeyondInt = n.whole > textcodec.IntDigits
			digits.BeyondBigInt = n.whole > textcodec.BigIntDigits
			digits.BeyondDouble = n.whole > textcodec.DoubleDigits
		default:
			digits.WeighInteger(textcodec.ParseInt(text))
		}
		if ok {
			fits |= reading
			e.numbers[i].Merge(digits)
			e.note(hasGroups, n.grouped && point == '.')
		}
	}
	e.note(hasComma, bytes.IndexByte(text, ',') >= 0)
	return fits
}

// special returns the number that the options give a name.
func (o *Options) special(text []byte) (float64, bool) {
	switch string(text) {
	case o.NaN:
		return math.NaN(), true
	case o.PositiveInf:
		return math.Inf(1), true
	case o.NegativeInf:
		return math.Inf(-1), true
	}
	return 0, false
}

// nanoDigits are the most digits of a second that any type keeps.
const nanoDigits = 9

func (e *Evidence) noteRange(t temporal.DateTime) {
	e.note(hasNanoseconds, t.Nanos != 0)
	e.note(hasFarDate, isFar(t.Local))
}

// isFar reports whether a local time may, in some zone, be beyond what nanoseconds can count.
func isFar(local int64) bool {
	const reach = math.MaxInt64/temporal.NanosPerMicro - temporal.MicrosPerDay
	return local > reach || local < -reach
}

func (e *Evidence) addDate(text []byte, o *Options) (fits readings) {
	for _, pattern := range []*temporal.Pattern{o.Date, o.Timestamp} {
		if pattern == nil {
			continue
		}
		if t, ok := pattern.Parse(text); ok {
			e.note(hasTime, pattern != o.Date)
			e.noteRange(t)
			return asPattern
		}
	}
	for i, order := range [...]textcodec.DateOrder{textcodec.DayFirst, textcodec.MonthFirst} {
		t, usedOrder, ok := textcodec.ParseDateTime(text, order)
		if !ok {
			continue
		}
		if textcodec.FractionDigits(text) > nanoDigits || t.HasZone && textcodec.ZoneAbbreviation(text) != nil {
			return 0
		}
		e.note(hasTime, t.HasTime)
		e.noteRange(t)
		if !usedOrder {
			return asEitherOrder
		}
		e.signs |= hasYearLast
		fits |= asDayFirst << i
	}
	return fits
}
