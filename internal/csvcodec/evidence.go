package csvcodec

import (
	"bytes"
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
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

	asNumber   = asPointNumber | asCommaNumber
	asDate     = asDayFirst | asMonthFirst | asPattern
	anyReading = asBoolean | asNumber | asDate
)

// Evidence is what the values of a column say about its type. The zero value has seen none.
type Evidence struct {
	excluded readings
	// numbers sum up the values as read with a decimal point, and with a decimal comma.
	numbers           [2]numberTraits
	hasComma          bool
	hasTime, yearLast bool
	notation          notation // once settled
}

type numberTraits struct {
	numeral
	beyondInt, beyondBigInt bool
	beyondDouble            bool // a double would change the whole part
	long                    bool // a fraction with more digits than any double prints with
}

func (t *numberTraits) merge(u numberTraits) {
	t.whole, t.scale = max(t.whole, u.whole), max(t.scale, u.scale)
	t.fraction, t.exponent, t.grouped = t.fraction || u.fraction, t.exponent || u.exponent, t.grouped || u.grouped
	t.beyondInt, t.beyondBigInt = t.beyondInt || u.beyondInt, t.beyondBigInt || u.beyondBigInt
	t.beyondDouble, t.long = t.beyondDouble || u.beyondDouble, t.long || u.long
}

// Merge adds the evidence of other values.
func (e *Evidence) Merge(other Evidence) {
	e.excluded |= other.excluded
	e.numbers[0].merge(other.numbers[0])
	e.numbers[1].merge(other.numbers[1])
	e.hasComma, e.hasTime, e.yearLast = e.hasComma || other.hasComma, e.hasTime || other.hasTime, e.yearLast || other.yearLast
}

// Empty reports whether there has been no value.
func (e *Evidence) Empty() bool { return e.excluded == 0 }

func (e *Evidence) possible() readings { return anyReading &^ e.excluded }

// The most digits of an integer that always fits each type.
const (
	intDigits    = 9
	doubleDigits = 15
	bigIntDigits = 18
)

// printedDigits always tell two doubles apart.
const printedDigits = 17

// add takes in one value, which is part of a [textcodec.Text].
func (e *Evidence) add(text []byte, o *Options) {
	if len(text) == 0 {
		return
	}
	possible, fits := e.possible(), readings(0)
	if _, ok := textcodec.ParseBool(text); ok {
		fits = asBoolean
	}
	if possible&asDate != 0 {
		fits |= e.addDate(text, o)
	}
	if possible&asNumber != 0 {
		fits |= e.addNumber(text, o)
	}
	e.excluded |= anyReading &^ fits
}

func (e *Evidence) addNumber(text []byte, o *Options) (fits readings) {
	for i, point := range []byte(".,") {
		reading := asPointNumber << i
		if e.excluded&reading != 0 || o.DecimalSeparator != 0 && o.DecimalSeparator != point {
			continue
		}
		n, ok := readNumeral(text, point)
		traits := numberTraits{numeral: n}
		switch {
		case !ok:
			_, special := o.special(text)
			ok, traits = special || slices.Contains(nonFinite, string(text)), numberTraits{numeral: numeral{exponent: true}}
		case n.paddedWithZeros:
			ok = false
		case n.exponent:
			f, _ := textcodec.ParseFloat(text, 64)
			ok = !math.IsInf(f, 0)
		case n.fraction || n.grouped:
			traits.beyondInt, traits.beyondBigInt = n.whole > intDigits, n.whole > bigIntDigits
			digits := significantDigits(text)
			traits.beyondDouble, traits.long = n.whole > doubleDigits && (digits > doubleDigits || !n.fraction), digits > printedDigits
		default:
			traits = integerTraits(textcodec.ParseInt(text))
			traits.numeral = n
		}
		if ok {
			fits |= reading
			e.numbers[i].merge(traits)
		}
	}
	e.hasComma = e.hasComma || bytes.IndexByte(text, ',') >= 0
	return fits
}

func integerTraits(x int64, fits bool) numberTraits {
	return numberTraits{beyondInt: !fits || int64(int32(x)) != x, beyondBigInt: !fits, beyondDouble: !fits || x > 1<<53 || x < -1<<53}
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

func (e *Evidence) addDate(text []byte, o *Options) (fits readings) {
	for _, pattern := range []*temporal.Pattern{o.Date, o.Timestamp} {
		if pattern != nil {
			if _, ok := pattern.Parse(text); ok {
				e.hasTime = e.hasTime || pattern != o.Date
				return asPattern
			}
		}
	}
	for reading, order := range [...]textcodec.DateOrder{textcodec.DayFirst, textcodec.MonthFirst} {
		if t, usedOrder, ok := textcodec.ParseDateTime(text, order); ok {
			if e.hasTime = e.hasTime || t.HasTime; !usedOrder {
				return asDayFirst | asMonthFirst
			}
			fits, e.yearLast = fits|asDayFirst<<reading, true
		}
	}
	return fits
}

// SettleNumbers decides how one file writes numbers, so that its evidence can be
// merged with other files'. Where 1,234 or 1.234 leaves a column in doubt, the other
// columns decide, or else the separator.
func SettleNumbers(columns []Evidence, o *Options) {
	var points, commas bool
	for _, e := range columns {
		points = points || e.possible() == asPointNumber && e.numbers[0].fraction
		commas = commas || e.possible() == asCommaNumber && e.hasComma
	}
	// Between commas, "1,5" is as likely a list.
	commas = commas && o.Separator != "," || o.DecimalSeparator == ','
	for i := range columns {
		e := &columns[i]
		switch possible := e.possible(); {
		case possible&^asNumber != 0 || possible == 0:
			continue
		case possible == asCommaNumber && !commas:
			e.excluded = anyReading
			continue
		case possible == asCommaNumber, possible == asNumber && !points && (commas || e.hasComma && o.Separator == ";"):
			e.numbers[0], e.notation = e.numbers[1], decimalComma
		case possible == asNumber && e.hasComma && points == commas:
			e.excluded = anyReading
			continue
		case e.numbers[0].grouped:
			e.notation = groupedPoint
		}
		e.excluded = anyReading &^ asPointNumber
	}
}

// Type returns the type for settled evidence: the narrowest that changes no value.
func (e *Evidence) Type() *columnar.Type {
	switch possible := e.possible(); {
	case possible == asBoolean:
		return columnar.Boolean
	case possible == asPointNumber:
		return e.numbers[0].typ()
	case possible == 0 || possible&^asDate != 0 || e.yearLast && e.order() == textcodec.YearFirst:
		return columnar.String
	case e.hasTime:
		return columnar.Timestamp
	}
	return columnar.Date
}

func (t numberTraits) typ() *columnar.Type {
	switch integral := !t.fraction && !t.exponent; {
	case integral && !t.beyondInt:
		return columnar.Int
	case integral && !t.beyondBigInt:
		return columnar.BigInt
	case (t.beyondDouble || t.long) && !t.exponent && t.whole+t.scale <= columnar.MaxPrecision:
		return columnar.Decimal(t.whole+t.scale, t.scale)
	case !t.beyondDouble:
		return columnar.Double
	}
	return columnar.String
}

// order returns the order of dates that end in the year, if only one fits them all.
func (e *Evidence) order() textcodec.DateOrder {
	switch e.possible() {
	case asDayFirst:
		return textcodec.DayFirst
	case asMonthFirst:
		return textcodec.MonthFirst
	}
	return textcodec.YearFirst
}
