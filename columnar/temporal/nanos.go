package temporal

import (
	"bytes"
	"math"
)

// Lengths of time in nanoseconds.
const (
	NanosPerMicro  = 1000
	NanosPerSecond = NanosPerMicro * MicrosPerSecond
	NanosPerDay    = NanosPerMicro * MicrosPerDay
)

// SplitNanos returns the whole microseconds, rounded down, and the 0 to 999 nanoseconds after them.
func SplitNanos(nanos int64) (micros, rest int64) {
	micros = FloorDiv(nanos, NanosPerMicro)
	return micros, nanos - micros*NanosPerMicro
}

// JoinNanos is the inverse of SplitNanos, and reports whether the result is in range.
func JoinNanos(micros, rest int64) (int64, bool) {
	nanos := micros*NanosPerMicro + rest
	return nanos, FloorDiv(nanos, NanosPerMicro) == micros
}

// AppendTimestampNanos is AppendTimestamp for a local time and the nanoseconds after it.
func AppendTimestampNanos(dst []byte, local, rest int64) []byte {
	dst = append(AppendDate(dst, DateOf(local)), ' ')
	return AppendTime(dst, TimeOfDay(local)*NanosPerMicro+rest)
}

// AppendTime appends a time as HH:mm:ss, and as much of a fraction as it needs.
func AppendTime(dst []byte, nanos int64) []byte {
	dst = appendClock(dst, int(nanos/NanosPerSecond))
	if fraction := nanos % NanosPerSecond; fraction != 0 {
		dst = bytes.TrimRight(appendPadded(append(dst, '.'), int(fraction), 9), "0")
	}
	return dst
}

// TruncateTime keeps so many digits after the second.
func TruncateTime(nanos int64, precision int) int64 { return nanos - nanos%powersOfTen[9-precision] }

// ParseTime reads a time as CAST does: [T]h:m[:s[.fraction]], which AM or PM may follow.
func ParseTime(text []byte) (int64, bool) {
	s := scanner{text: Trim(text)}
	marked := s.skip('T')
	hour := s.field(1, 2)
	var minute, second, micros int64
	if s.skip(':') {
		minute = s.field(1, 2)
		if s.skip(':') {
			second = s.field(1, 2)
			if s.skip('.') {
				micros, _ = s.fraction(math.MaxInt)
			}
		}
	} else {
		s.require(marked)
	}
	s.skipBlanks()
	for half, name := range halvesOfDay {
		if s.skipText(name) {
			s.require(1 <= hour && hour <= 12)
			hour = hour%12 + 12*int64(half)
			break
		}
	}
	clock, ok := Clock(hour, minute, second)
	return (clock+micros)*NanosPerMicro + int64(s.nanos), ok && s.done()
}

// Time returns the nanoseconds since midnight that the text showed.
func (t DateTime) Time() int64 { return TimeOfDay(t.Local)*NanosPerMicro + int64(t.Nanos) }

// ParseTimestampNanos is ParseTimestamp for nanoseconds. With a nil zone it is ParseTimestampNTZ.
func ParseTimestampNanos(text []byte, zone *Zone) (int64, bool) {
	t, ok := ParseDateTime(text)
	micros := t.Local
	if zone == nil {
		ok = ok && t.HasDate
	} else {
		dated := t.orToday(zone)
		micros = dated.Instant(zone)
	}
	nanos, inRange := JoinNanos(micros, int64(t.Nanos))
	return nanos, ok && inRange
}
