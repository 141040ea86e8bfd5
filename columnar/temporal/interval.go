package temporal

import (
	"math"
	"strconv"

	"github.com/glintdf/glint/columnar/decimal"
)

// Unit is a field of an interval. Year and Month make up year-month intervals, the others day-time intervals.
type Unit uint8

// The units, largest first.
const (
	Year Unit = iota
	Month
	Day
	Hour
	Minute
	Second
)

var units = [...]struct {
	name, keyword string
	size          int64
	separator     byte // before the field, unless it is the first
}{
	Year:   {"year", "YEAR", 12, 0},
	Month:  {"month", "MONTH", 1, '-'},
	Day:    {"day", "DAY", MicrosPerDay, 0},
	Hour:   {"hour", "HOUR", MicrosPerHour, ' '},
	Minute: {"minute", "MINUTE", MicrosPerMinute, ':'},
	Second: {"second", "SECOND", MicrosPerSecond, ':'},
}

// String returns the unit's name, in lower case.
func (u Unit) String() string { return units[u].name }

// Size returns the unit in months for Year and Month, and otherwise in microseconds.
func (u Unit) Size() int64 { return units[u].size }

// AppendInterval appends months or microseconds as CAST does: INTERVAL '1-2' YEAR TO MONTH.
func AppendInterval(dst []byte, value int64, start, end Unit) []byte {
	dst = appendFields(append(dst, "INTERVAL '"...), value, start, end)
	if end == Second {
		dst = appendFraction(dst, int(max(value%MicrosPerSecond, -(value%MicrosPerSecond))))
	}
	dst = append(append(dst, "' "...), units[start].keyword...)
	if end != start {
		dst = append(append(dst, " TO "...), units[end].keyword...)
	}
	return dst
}

// AppendHiveYearMonth appends months as spark-sql prints them: 1-2.
func AppendHiveYearMonth(dst []byte, months int32) []byte {
	return appendFields(dst, int64(months), Year, Month)
}

// AppendHiveDayTime appends microseconds as spark-sql prints them: 1 02:03:04.000000000.
func AppendHiveDayTime(dst []byte, micros int64) []byte {
	dst = append(appendFields(dst, micros, Day, Second), '.')
	return appendPadded(dst, 1000*int(max(micros%MicrosPerSecond, -(micros%MicrosPerSecond))), 9)
}

func appendFields(dst []byte, value int64, start, end Unit) []byte {
	rest := uint64(value)
	if value < 0 {
		dst, rest = append(dst, '-'), -rest
	}
	for unit := start; unit <= end; unit++ {
		if unit != start {
			dst = append(dst, units[unit].separator)
		}
		field := rest / uint64(unit.Size())
		if unit >= Hour && field < 10 {
			dst = append(dst, '0')
		}
		dst, rest = strconv.AppendUint(dst, field, 10), rest%uint64(unit.Size())
	}
	return dst
}

// ParseInterval reads the fields from start to end, bare (-1 02:03) or as AppendInterval writes them.
// The result is in months, and fits an int32, or in microseconds.
func ParseInterval(text []byte, start, end Unit) (int64, bool) {
	s := scanner{text: Trim(text)}
	sign, isLiteral := int64(1), s.skipText("INTERVAL")
	if isLiteral {
		s.require(s.skipBlanks())
		sign, _ = s.sign()
		s.require(s.skip('\''))
	}
	total := s.fields(start, end).Mul(decimal.FromInt64(sign))
	if isLiteral {
		s.require(s.skip('\'') && s.skipBlanks() && s.skipText(start.String()))
		s.require(start == end || s.skipBlanks() && s.skipText("TO") && s.skipBlanks() && s.skipText(end.String()))
	}
	value := total.Int64()
	return value, s.done() && total.IsInt64() && (start > Month || int64(int32(value)) == value)
}

func (s *scanner) fields(start, end Unit) decimal.Int128 {
	sign, _ := s.sign()
	total := decimal.Mul64(s.field(1, decimal.MaxInt64Precision), start.Size())
	for unit := start + 1; unit <= end; unit++ {
		s.require(s.skip(units[unit].separator))
		part := s.field(1, 2) * unit.Size()
		s.require(part < (unit - 1).Size())
		total = total.Add(decimal.FromInt64(part))
	}
	if end == Second && s.skip('.') {
		micros, digits := s.fraction(9)
		s.require(digits > 0)
		total = total.Add(decimal.FromInt64(micros))
	}
	return total.Mul(decimal.FromInt64(sign))
}

// A CalendarInterval mixes months, days and elapsed time, none of which converts to another.
type CalendarInterval struct {
	Months, Days int32
	Micros       int64
}

// Bits returns the interval as a vector stores it.
func (p CalendarInterval) Bits() decimal.Int128 {
	return decimal.Int128{Hi: int64(p.Months)<<32 | int64(uint32(p.Days)), Lo: uint64(p.Micros)}
}

// CalendarIntervalOf is the inverse of [CalendarInterval.Bits].
func CalendarIntervalOf(bits decimal.Int128) CalendarInterval {
	return CalendarInterval{Months: int32(bits.Hi >> 32), Days: int32(bits.Hi), Micros: int64(bits.Lo)}
}

// ParseCalendarInterval is ParsePeriod for a value of a vector.
func ParseCalendarInterval(text []byte) (decimal.Int128, bool) {
	p, ok := ParsePeriod(text)
	return p.Bits(), ok
}

// Period is a list of amounts with units, such as "1 year 2 weeks".
type Period struct {
	CalendarInterval
	// Start and End are the largest and the smallest unit named. Weeks count as Day, parts of a second as Second.
	Start, End Unit
}

var periodUnits = [...]struct {
	name string
	unit Unit
	size int64 // in months, days or microseconds
}{
	{"year", Year, 12}, {"month", Month, 1}, {"week", Day, 7}, {"day", Day, 1},
	{"hour", Hour, MicrosPerHour}, {"minute", Minute, MicrosPerMinute}, {"second", Second, MicrosPerSecond},
	{"millisecond", Second, MicrosPerMilli}, {"microsecond", Second, 1},
}

// ParsePeriod reads amounts with units, optionally after the word "interval". Only seconds may have a fraction.
func ParsePeriod(text []byte) (Period, bool) {
	s := scanner{text: Trim(text)}
	if s.skipText("interval") {
		s.require(s.skipBlanks())
	}
	p := Period{Start: Second, End: Year}
	var totals [3]decimal.Int128
	for !s.failed {
		unit, amount := s.periodTerm()
		p.Start, p.End = min(p.Start, unit), max(p.End, unit)
		total := &totals[min(max(unit, Month), Hour)-Month]
		*total = total.Add(amount)
		s.require(total.IsInt64() && (unit > Day || total.Abs().Lo <= math.MaxInt32))
		if !s.skipBlanks() {
			break
		}
	}
	p.Months, p.Days, p.Micros = int32(totals[0].Lo), int32(totals[1].Lo), totals[2].Int64()
	return p, s.done()
}

func (s *scanner) periodTerm() (Unit, decimal.Int128) {
	sign, _ := s.sign()
	s.skipBlanks()
	whole, digits := s.number(decimal.MaxInt64Precision)
	var micros int64
	hasFraction := s.skip('.')
	if hasFraction {
		var more int
		micros, more = s.fraction(9)
		digits += more
	}
	s.require(digits > 0 && s.skipBlanks())
	for _, u := range periodUnits {
		if s.skipText(u.name) {
			s.skipText("s")
			s.require(!hasFraction || u.size == MicrosPerSecond)
			return u.unit, decimal.Mul64(sign*whole, u.size).Add(decimal.FromInt64(sign * micros))
		}
	}
	s.failed = true
	return Second, decimal.Int128{}
}

// Append appends the amounts that are not zero: 1 years 2 days 0.5 seconds.
func (p CalendarInterval) Append(dst []byte) []byte {
	start, micros := len(dst), p.Micros%MicrosPerMinute
	amounts := [...]int64{
		Year: int64(p.Months / 12), Month: int64(p.Months % 12), Day: int64(p.Days),
		Hour: p.Micros / MicrosPerHour, Minute: p.Micros % MicrosPerHour / MicrosPerMinute,
	}
	for unit, name := range [...]string{" years ", " months ", " days ", " hours ", " minutes "} {
		if amounts[unit] != 0 {
			dst = append(strconv.AppendInt(dst, amounts[unit], 10), name...)
		}
	}
	if micros == 0 && len(dst) > start {
		return dst[:len(dst)-1]
	}
	if micros < 0 {
		dst, micros = append(dst, '-'), -micros
	}
	dst = appendFraction(strconv.AppendInt(dst, micros/MicrosPerSecond, 10), int(micros%MicrosPerSecond))
	return append(dst, " seconds"...)
}

// String returns what Append appends.
func (p CalendarInterval) String() string { return string(p.Append(nil)) }

// DayTime returns the days and microseconds together, and whether they fit an int64.
func (p CalendarInterval) DayTime() (int64, bool) { return LocalTime(p.Days, p.Micros) }
