package csvcodec

import (
	"cmp"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
)

// Settle decides how one file writes the values of each column, from that file alone.
// Afterwards the evidence can be merged with other files', for the table's types.
func (l *Layout) Settle(columns []Evidence) {
	var points, commas bool // some column can be read only with that decimal separator
	for i := range columns {
		e := &columns[i]
		if l.quoting == quotesSparingly && e.has(hasNeedlessQuotes) && !e.has(hasBareValue) && e.possible() != 0 {
			e.keepAsText("every value is in quotes that it does not need, unlike the file's other values")
		}
		points = points || e.possible() == asPointNumber && e.numbers[0].Fraction
		commas = commas || e.possible() == asCommaNumber && e.has(hasComma)
	}
	// Between commas, "1,5" is as likely a list.
	commas = commas && l.Separator != "," || l.DecimalSeparator == ','
	for i := range columns {
		switch e := &columns[i]; {
		case !e.typed():
		case e.possible()&^asNumber == 0:
			e.settleNumbers(points, commas, l.Separator)
		case e.has(hasYearLast):
			e.settleDates()
		}
	}
}

func (e *Evidence) keepAsText(why string) { e.excluded, e.whyText = anyReading, why }

// settleNumbers chooses a notation. Where 1,234 or 1.234 leaves it open, the file's other columns decide, or else its separator.
func (e *Evidence) settleNumbers(points, commas bool, separator string) {
	const commaInDoubt = "a comma may or may not be a decimal comma; see the option decimalSeparator"
	either := e.possible() == asNumber
	switch {
	case e.possible() == asCommaNumber && !commas:
		e.keepAsText(commaInDoubt)
		return
	case e.possible() == asCommaNumber, either && !points && (commas || e.has(hasComma) && separator == ";"):
		e.numbers[0], e.notation = e.numbers[1], decimalComma
	case either && e.has(hasComma) && points == commas:
		e.keepAsText(commaInDoubt)
		return
	case either && e.numbers[0].Fraction && points == commas && separator == ";":
		e.notation = pointInDoubt
	case e.has(hasGroups):
		e.notation = groupedPoint
	}
	e.excluded = anyReading &^ asPointNumber
}

// settleDates chooses the order of dates that end in the year, if only one fits them all.
func (e *Evidence) settleDates() {
	switch e.possible() {
	case asDayFirst:
		e.order = textcodec.DayFirst
	case asMonthFirst:
		e.order = textcodec.MonthFirst
	default:
		e.keepAsText("the dates fit both day first and month first; see the options dateFormat and timestampFormat")
		return
	}
	e.excluded = anyReading &^ asEitherOrder
}

// Type returns the type for settled evidence: the narrowest that changes no value.
func (e *Evidence) Type() *columnar.Type {
	switch possible := e.possible(); {
	case possible == asBoolean:
		return columnar.Boolean
	case possible == asPointNumber:
		return e.numbers[0].Type()
	case possible == 0 || possible&^asDate != 0 || e.has(hasNanoseconds) && e.has(hasFarDate):
		return columnar.String
	case e.has(hasNanoseconds):
		return columnar.TimestampNanos
	case e.has(hasTime):
		return columnar.Timestamp
	}
	return columnar.Date
}

// Reason says why settled evidence gives its type.
func (e *Evidence) Reason() string {
	var reason string
	switch possible := e.possible(); {
	case e.excluded == 0:
		return "it has no values, or only null markers"
	case possible == 0:
		return cmp.Or(e.whyText, "its values are not all numbers, all dates or all booleans")
	case e.Type().Kind == columnar.KindString:
		return "every other type would drop digits"
	case possible == asBoolean:
		reason = "every value is true or false"
	case possible == asPointNumber:
		reason = "every value is a number" + notationReasons[e.notation]
	case possible == asPattern:
		reason = "every value fits the option dateFormat or timestampFormat"
	default:
		reason = "every value is a date or a time" + orderReasons[e.order]
	}
	if e.has(hasNullMarker) {
		reason += "; null markers are null"
	}
	return reason
}

var notationReasons = map[notation]string{
	groupedPoint: ", with digits in groups",
	decimalComma: ", with a decimal comma",
	pointInDoubt: ", but a point may be a decimal point or mark thousands; reading it needs the option decimalSeparator",
}

var orderReasons = map[textcodec.DateOrder]string{
	textcodec.DayFirst:   ", and only day first fits them all",
	textcodec.MonthFirst: ", and only month first fits them all",
}
