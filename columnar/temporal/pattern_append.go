package temporal

import "time"

// AppendDate appends a date, at midnight UTC.
func (p *Pattern) AppendDate(dst []byte, date int32) []byte {
	return p.append(dst, date, 0, 0, UTC)
}

// Append appends an instant as seen in a zone. A local time is an instant in UTC.
func (p *Pattern) Append(dst []byte, instant int64, zone *Zone) []byte {
	return p.AppendNanos(dst, instant, 0, zone)
}

// AppendNanos is Append for an instant and the nanoseconds after it.
func (p *Pattern) AppendNanos(dst []byte, instant, rest int64, zone *Zone) []byte {
	local := zone.Local(instant)
	return p.append(dst, DateOf(local), TimeOfDay(local)*NanosPerMicro+rest, instant, zone)
}

// AppendTime appends a time, on 1970-01-01 in UTC.
func (p *Pattern) AppendTime(dst []byte, nanos int64) []byte { return p.append(dst, 0, nanos, 0, UTC) }

func (p *Pattern) append(dst []byte, date int32, nanos, instant int64, zone *Zone) []byte {
	if p.layout != nil {
		if text, ok := p.layout.append(dst, date, nanos); ok {
			return text
		}
	}
	year, month, day := Civil(date)
	seconds := int(nanos / NanosPerSecond)
	hour := seconds / 3600
	for i := range p.items {
		switch it := &p.items[i]; it.letter {
		case 0, '[':
			dst = append(dst, it.literal...)
		case 'y':
			dst = p.appendYear(dst, year, it.count)
		case 'M', 'L':
			dst = it.appendNumberOrName(dst, month)
		case 'Q', 'q':
			dst = it.appendNumberOrName(dst, (month+2)/3)
		case 'd':
			dst = appendPadded(dst, day, it.count)
		case 'D':
			dst = appendPadded(dst, DayOfYear(date), it.count)
		case 'F':
			dst = appendPadded(dst, (day-1)%7+1, it.count)
		case 'E':
			dst = append(dst, it.names()[Weekday(date)]...)
		case 'G':
			dst = append(dst, it.names()[min(max(year, 0), 1)]...)
		case 'a':
			dst = append(dst, halvesOfDay[hour/12]...)
		case 'H':
			dst = appendPadded(dst, hour, it.count)
		case 'k':
			dst = appendPadded(dst, (hour+23)%24+1, it.count)
		case 'K':
			dst = appendPadded(dst, hour%12, it.count)
		case 'h':
			dst = appendPadded(dst, (hour+11)%12+1, it.count)
		case 'm':
			dst = appendPadded(dst, seconds/60%60, it.count)
		case 's':
			dst = appendPadded(dst, seconds%60, it.count)
		case 'S':
			dst = appendPadded(dst, int(nanos%NanosPerSecond/powersOfTen[9-it.count]), it.count)
		default:
			dst = it.appendZone(dst, instant, zone)
		}
	}
	return dst
}

func (p *Pattern) appendYear(dst []byte, year, count int) []byte {
	if p.hasEra && year <= 0 {
		year = 1 - year
	}
	if count == 2 {
		return appendTwo(dst, max(year, -year)%100)
	}
	return appendYear(dst, year, count)
}

func (it *item) appendNumberOrName(dst []byte, n int) []byte {
	if it.count <= 2 {
		return appendPadded(dst, n, it.count)
	}
	return append(dst, it.names()[n-1]...)
}

// offsetStyle says how an offset from UTC is written.
type offsetStyle struct {
	prefix          string
	zero            string // stands for no offset, unless empty
	colons          bool
	shortHour       bool
	optionalMinutes bool
	seconds         bool // written when not zero
}

func (it *item) offsetStyle() offsetStyle {
	switch {
	case it.letter == 'O' || it.letter == 'Z' && it.count == 4:
		short := it.count == 1
		return offsetStyle{prefix: "GMT", zero: "GMT", colons: true, shortHour: short, optionalMinutes: short, seconds: true}
	case it.letter == 'Z' && it.count < 4:
		return offsetStyle{}
	}
	style := offsetStyle{colons: it.count == 3 || it.count == 5, optionalMinutes: it.count == 1, seconds: it.count >= 4}
	if it.letter != 'x' {
		style.zero = "Z"
	}
	return style
}

func (it *item) appendZone(dst []byte, instant int64, zone *Zone) []byte {
	switch {
	case it.letter == 'z' && it.count < 4 && zone.rules != nil:
		abbreviation, _ := time.UnixMicro(instant).In(zone.rules).Zone()
		return append(dst, abbreviation...)
	case it.letter == 'z' && it.count == 4 && zone == UTC:
		return append(dst, "Coordinated Universal Time"...)
	case it.letter == 'z' || it.letter == 'V':
		return append(dst, zone.name...)
	}
	return it.offsetStyle().append(dst, int(zone.Offset(instant)/MicrosPerSecond))
}

func (style offsetStyle) append(dst []byte, seconds int) []byte {
	if seconds == 0 && style.zero != "" {
		return append(dst, style.zero...)
	}
	sign, hourWidth := byte('+'), 2
	if seconds < 0 {
		sign, seconds = '-', -seconds
	}
	if style.shortHour {
		hourWidth = 1
	}
	dst = appendPadded(append(append(dst, style.prefix...), sign), seconds/3600, hourWidth)
	withSeconds := style.seconds && seconds%60 != 0
	if minutes := seconds / 60 % 60; minutes != 0 || withSeconds || !style.optionalMinutes {
		dst = style.appendPart(dst, minutes)
	}
	if withSeconds {
		dst = style.appendPart(dst, seconds%60)
	}
	return dst
}

func (style offsetStyle) appendPart(dst []byte, n int) []byte {
	if style.colons {
		dst = append(dst, ':')
	}
	return appendTwo(dst, n)
}
