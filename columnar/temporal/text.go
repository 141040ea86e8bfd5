package temporal

import (
	"math"
	"strconv"
	"time"
)

// DateTime is a parsed timestamp, before a zone gives it meaning.
type DateTime struct {
	Local   int64 // what the text shows; on 1970-01-01 if it has no date
	Nanos   int16 // after the microsecond: 0 to 999
	HasDate bool
	HasTime bool
	HasZone bool

	region *Zone // of the text's zone, if that is not an offset
	offset int64
}

// Instant places the time in the zone that the text named, or else in the given one.
func (t *DateTime) Instant(zone *Zone) int64 {
	switch {
	case !t.HasZone:
		return zone.Instant(t.Local)
	case t.region != nil:
		return t.region.Instant(t.Local)
	}
	return t.Local - t.offset
}

func (t *DateTime) setZone(name []byte) bool {
	if t.offset, t.HasZone = parseOffsetID(name); !t.HasZone {
		t.region, t.HasZone = loadRegion(name)
	}
	return t.HasZone
}

// ParseDate reads a date as CAST does: [±]yyyy[-m[-d]], where anything may follow the day after a space or a T.
func ParseDate(text []byte) (int32, bool) {
	s := scanner{text: Trim(text)}
	date, hasDay := s.date(7)
	return date, s.done() || !s.failed && hasDay && (s.skip(' ') || s.skip('T'))
}

func (s *scanner) date(maxYearDigits int) (date int32, hasDay bool) {
	sign, _ := s.sign()
	year, month, day := sign*s.field(4, maxYearDigits), int64(1), int64(1)
	if s.skip('-') {
		month = s.field(1, 2)
		if hasDay = s.skip('-'); hasDay {
			day = s.field(1, 2)
		}
	}
	date, ok := Date(int(year), int(month), int(day))
	s.require(ok)
	return date, hasDay
}

// ParseDateTime reads a timestamp as CAST does: a date, a time h[:m[:s[.fraction][zone]]], or both with a space or a T between.
func ParseDateTime(text []byte) (t DateTime, ok bool) {
	s := scanner{text: Trim(text)}
	var date int32
	if s.skip('T') || len(s.text) > 2 && (s.text[1] == ':' || s.text[2] == ':') {
		t.HasTime = true
	} else {
		var hasDay bool
		date, hasDay = s.date(6)
		t.HasDate, t.HasTime = true, hasDay && (s.skip(' ') || s.skip('T'))
	}
	var timeOfDay int64
	if t.HasTime {
		timeOfDay = s.timeAndZone(&t)
	}
	t.Local, ok = LocalTime(date, timeOfDay)
	return t, ok && s.done()
}

func (s *scanner) timeAndZone(t *DateTime) int64 {
	var minute, second, micros int64
	hour := s.field(1, 2)
	if s.skip(':') {
		minute = s.field(1, 2)
		if s.skip(':') {
			second = s.field(1, 2)
			if s.skip('.') {
				micros, _ = s.fraction(math.MaxInt)
				t.Nanos = s.nanos
			}
			if !s.failed && !s.done() {
				s.require(t.setZone(Trim(s.rest())))
				s.at = len(s.text)
			}
		}
	}
	timeOfDay, ok := Clock(hour, minute, second)
	s.require(ok)
	return timeOfDay + micros
}

// ParseTimestamp reads an instant as CAST does. A time without a date falls on the current day.
func ParseTimestamp(text []byte, zone *Zone) (int64, bool) {
	t, ok := ParseDateTime(text)
	if ok && !t.HasDate {
		t = t.orToday(zone)
	}
	return t.Instant(zone), ok
}

// orToday puts a time that has no date on the current day of its own zone, or else of the given one.
func (t DateTime) orToday(zone *Zone) DateTime {
	if t.HasDate {
		return t
	}
	now := time.Now().UnixMicro()
	localNow := now + t.offset
	if t.region != nil {
		localNow = t.region.Local(now)
	} else if !t.HasZone {
		localNow = zone.Local(now)
	}
	t.Local += localNow - TimeOfDay(localNow)
	return t
}

// ParseTimestampNTZ reads a local time as CAST does, ignoring any zone.
func ParseTimestampNTZ(text []byte) (int64, bool) {
	t, ok := ParseDateTime(text)
	return t.Local, ok && t.HasDate
}

// AppendDate appends yyyy-MM-dd, with a sign before years outside 0 to 9999.
func AppendDate(dst []byte, date int32) []byte {
	year, month, day := Civil(date)
	if uint(year) <= 9999 {
		dst = appendTwo(appendTwo(dst, year/100), year%100)
	} else {
		dst = appendYear(dst, year, 4)
	}
	return appendTwo(append(appendTwo(append(dst, '-'), month), '-'), day)
}

// AppendTimestamp appends a local time as yyyy-MM-dd HH:mm:ss, and as much of a fraction as it needs.
func AppendTimestamp(dst []byte, local int64) []byte {
	micros := TimeOfDay(local)
	dst = appendClock(append(AppendDate(dst, DateOf(local)), ' '), int(micros/MicrosPerSecond))
	return appendFraction(dst, int(micros%MicrosPerSecond))
}

func appendClock(dst []byte, seconds int) []byte {
	dst = append(appendTwo(dst, seconds/3600), ':')
	return appendTwo(append(appendTwo(dst, seconds/60%60), ':'), seconds%60)
}

// appendFraction appends a point and the microseconds without trailing zeros, or nothing for zero.
func appendFraction(dst []byte, micros int) []byte {
	if micros == 0 {
		return dst
	}
	dst = appendTwo(appendTwo(appendTwo(append(dst, '.'), micros/10000), micros/100%100), micros%100)
	for dst[len(dst)-1] == '0' {
		dst = dst[:len(dst)-1]
	}
	return dst
}

func appendYear(dst []byte, year, width int) []byte {
	if year < 0 {
		return appendPadded(append(dst, '-'), -year, width)
	}
	if width >= 4 && int64(year) >= powersOfTen[width] {
		dst = append(dst, '+')
	}
	return appendPadded(dst, year, width)
}

func appendTwo(dst []byte, n int) []byte {
	return append(dst, '0'+byte(n)/10, '0'+byte(n)%10)
}

func appendPadded(dst []byte, n, width int) []byte {
	if width == 2 && n < 100 {
		return appendTwo(dst, n)
	}
	for ; width > 1 && int64(n) < powersOfTen[width-1]; width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, int64(n), 10)
}
