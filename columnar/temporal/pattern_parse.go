package temporal

import "math"

// field names a part of a datetime that a pattern can set.
type field uint8

const (
	fieldEra field = iota
	fieldYear
	fieldQuarter
	fieldMonth
	fieldDay
	fieldDayOfYear
	fieldWeekday
	fieldAlignedDay
	fieldHalfOfDay
	fieldHourOfHalf
	fieldMinute
	fieldSecond
	fieldMicros
	fieldCount

	dateFields = 1<<fieldHalfOfDay - 1
)

// patternParser is copied whole to undo an optional section.
type patternParser struct {
	scanner
	values [fieldCount]int64
	seen   uint16
	result DateTime
}

// Parse reads text that must match the whole pattern. Missing fields are those of 1970-01-01 00:00:00.
func (p *Pattern) Parse(text []byte) (t DateTime, ok bool) {
	ok = p.ParseInto(&t, text)
	return t, ok
}

// ParseInto is Parse for a loop, which it spares a copy of the result.
func (p *Pattern) ParseInto(t *DateTime, text []byte) (ok bool) {
	*t = DateTime{}
	if p.layout != nil && p.layout.parse(t, text) {
		return true
	}
	*t, ok = p.parseItems(text)
	return ok
}

func (p *Pattern) parseItems(text []byte) (DateTime, bool) {
	parser := patternParser{scanner: scanner{text: text}}
	parser.values[fieldYear], parser.values[fieldMonth], parser.values[fieldDay] = 1970, 1, 1
	parser.parse(p.items)
	if !parser.done() {
		return DateTime{}, false
	}
	t, v := parser.result, &parser.values
	timeOfDay, validTime := Clock(v[fieldHalfOfDay]*12+v[fieldHourOfHalf], v[fieldMinute], v[fieldSecond])
	var inRange bool
	t.Local, inRange = LocalTime(parser.resolveDate(), timeOfDay+v[fieldMicros])
	t.Nanos = parser.nanos
	t.HasDate, t.HasTime = parser.seen&dateFields != 0, parser.seen&^dateFields != 0
	return t, validTime && inRange && !parser.failed
}

// ParseDate is Parse for text that holds a date.
func (p *Pattern) ParseDate(text []byte) (int32, bool) {
	t, ok := p.Parse(text)
	return DateOf(t.Local), ok
}

func (p *patternParser) has(f field) bool { return p.seen&(1<<f) != 0 }

// set records a field, which must agree with any earlier mention.
func (p *patternParser) set(f field, value int64) {
	p.require(!p.has(f) || p.values[f] == value)
	p.values[f], p.seen = value, p.seen|1<<f
}

func (p *patternParser) resolveDate() int32 {
	year := int(p.values[fieldYear])
	if p.has(fieldEra) && p.values[fieldEra] == 0 {
		year = 1 - year
	}
	if p.has(fieldDayOfYear) {
		sameYear, month, day := Civil(int32(Days(year, 1, int(p.values[fieldDayOfYear]))))
		p.require(sameYear == year)
		p.set(fieldMonth, int64(month))
		p.set(fieldDay, int64(day))
	}
	month, day := p.values[fieldMonth], p.values[fieldDay]
	date, ok := Date(year, int(month), int(day))
	p.require(ok && (!p.has(fieldQuarter) || p.values[fieldQuarter] == (month+2)/3) &&
		(!p.has(fieldWeekday) || p.values[fieldWeekday] == int64(Weekday(date))) &&
		(!p.has(fieldAlignedDay) || p.values[fieldAlignedDay] == (day-1)%7+1))
	return date
}

func (p *patternParser) parse(items []item) {
	for i := 0; i < len(items) && !p.failed; i++ {
		switch it := &items[i]; it.letter {
		case 0:
			p.require(p.skipText(it.literal))
		case '[':
			before := *p
			if p.parse(items[i+1:][:it.count]); p.failed {
				*p = before
			}
			i += it.count
		case 'y':
			p.set(fieldYear, p.year(it))
		case 'M', 'L':
			p.set(fieldMonth, p.numberOrName(it))
		case 'Q', 'q':
			p.set(fieldQuarter, p.numberOrName(it))
		case 'd':
			p.set(fieldDay, p.digits(it))
		case 'D':
			p.set(fieldDayOfYear, p.digits(it))
		case 'F':
			p.set(fieldAlignedDay, p.digits(it))
		case 'E':
			p.set(fieldWeekday, p.name(it))
		case 'G':
			p.set(fieldEra, p.name(it))
		case 'a':
			p.set(fieldHalfOfDay, p.name(it))
		case 'H', 'k', 'K', 'h':
			p.hour(it)
		case 'm':
			p.set(fieldMinute, p.digits(it))
		case 's':
			p.set(fieldSecond, p.digits(it))
		case 'S':
			micros, digits := p.fraction(it.count)
			p.require(digits > 0)
			p.set(fieldMicros, micros)
		case 'V', 'z':
			name := p.take(isZoneCharacter)
			if region, ok := abbreviations[string(name)]; ok && it.letter == 'z' {
				name = region
			}
			p.require(p.result.setZone(name))
		default:
			p.result.offset, p.result.HasZone = p.offset(it.offsetStyle()), true
		}
	}
}

// abbreviations are read as in Java: each stands for a region, whether or not that has summer time on the date.
var abbreviations = func() map[string][]byte {
	regions := map[string][]byte{}
	for region, names := range map[string][]string{
		"America/New_York": {"EST", "EDT"}, "America/Chicago": {"CST", "CDT"}, "America/Denver": {"MST", "MDT"},
		"America/Los_Angeles": {"PST", "PDT"}, "America/Anchorage": {"AKST", "AKDT"}, "America/Halifax": {"AST", "ADT"},
		"Europe/London": {"BST"}, "Europe/Lisbon": {"WEST"}, "Europe/Paris": {"CEST"}, "Europe/Bucharest": {"EEST"},
		"Europe/Moscow": {"MSK"}, "Asia/Hong_Kong": {"HKT"}, "Asia/Singapore": {"SGT"}, "Asia/Seoul": {"KST"},
		"Australia/Sydney": {"AEST", "AEDT"}, "Pacific/Auckland": {"NZST", "NZDT"},
	} {
		for _, name := range names {
			regions[name] = []byte(region)
		}
	}
	return regions
}()

func isZoneCharacter(c byte) bool {
	return isLetter(c) || isDigit(c) || c == '/' || c == '_' || c == '+' || c == '-' || c == ':'
}

// maxFieldDigits keeps every field within an int32.
const maxFieldDigits = 9

func (p *patternParser) digits(it *item) int64 {
	if it.count == 1 || it.letter == 'D' && it.count == 2 {
		return p.variableDigits(it)
	}
	return p.field(it.count, it.count)
}

func (p *patternParser) variableDigits(it *item) int64 {
	width := math.MaxInt
	if it.reserve > 0 {
		ahead := p.scanner
		width = max(len(ahead.take(isDigit))-it.reserve, it.count)
	}
	return p.field(it.count, min(width, maxFieldDigits))
}

func (p *patternParser) year(it *item) int64 {
	if it.count == 2 {
		return 2000 + p.field(2, 2)
	}
	sign, signed := p.sign()
	start := p.at
	year := p.variableDigits(it)
	// A plus marks exactly the years that are wider than a pattern of four or more letters.
	p.require(sign < 0 || signed == (it.count >= 4 && p.at-start > it.count))
	return sign * year
}

func (p *patternParser) hour(it *item) {
	hour, first, span := p.digits(it), int64(0), int64(24)
	if it.letter == 'h' || it.letter == 'k' {
		first = 1
	}
	if it.letter == 'h' || it.letter == 'K' {
		span = 12
	} else {
		p.set(fieldHalfOfDay, hour%24/12)
	}
	p.require(first <= hour && hour < first+span)
	p.set(fieldHourOfHalf, hour%12)
}

func (p *patternParser) numberOrName(it *item) int64 {
	if it.count <= 2 {
		return p.digits(it)
	}
	return p.name(it) + 1
}

func (p *patternParser) name(it *item) int64 {
	for i, name := range it.names() {
		if p.skipText(name) {
			return int64(i)
		}
	}
	p.failed = true
	return 0
}

func (s *scanner) offset(style offsetStyle) int64 {
	s.require(s.skipText(style.prefix))
	sign, signed := s.sign()
	if !signed {
		s.require(style.prefix != "" || style.zero != "" && s.skipText(style.zero))
		return 0
	}
	hourDigits := 2
	if style.shortHour {
		hourDigits = 1
	}
	hours := s.field(hourDigits, 2)
	minutes, hasMinutes := s.offsetPart(style)
	s.require(hasMinutes || style.optionalMinutes)
	var seconds int64
	if hasMinutes && style.seconds {
		seconds, _ = s.offsetPart(style)
	}
	offset, ok := offsetOf(hours, minutes, seconds)
	s.require(ok)
	return sign * offset
}

func (s *scanner) offsetPart(style offsetStyle) (int64, bool) {
	ahead := *s
	ahead.require(!style.colons || ahead.skip(':'))
	if n := ahead.field(2, 2); !ahead.failed {
		*s = ahead
		return n, true
	}
	return 0, false
}
