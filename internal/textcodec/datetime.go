package textcodec

import (
	"bytes"
	"strings"

	"github.com/glintdf/glint/columnar/temporal"
)

// A DateOrder is the order in which a date names its parts.
type DateOrder uint8

// The orders.
const (
	YearFirst DateOrder = iota
	DayFirst
	MonthFirst
)

var months = strings.Fields("january february march april may june july august september october november december")

// cutDatePart returns the digits that start text, or the number of the month that it names in English.
func cutDatePart(text []byte) (part, rest []byte, named bool) {
	n := 0
	for n < len(text) && text[n]-'0' < 10 {
		n++
	}
	if n > 0 {
		return text[:n], text[n:], false
	}
	for n < len(text) && text[n]|0x20-'a' < 26 {
		n++
	}
	for i, month := range months {
		if (n == 3 || n == len(month)) && strings.EqualFold(string(text[:n]), month[:n]) {
			return []byte("010203040506070809101112")[2*i : 2*i+2], text[n:], true
		}
	}
	return nil, text, false
}

// ParseDateTime reads a whole date with a four-digit year, and perhaps a time, also with AM
// or PM. The order counts only for numbers that end in the year, such as 01/02/2024,
// which it reports; those with points always start with the day.
func ParseDateTime(text []byte, order DateOrder) (t temporal.DateTime, usedOrder, ok bool) {
	separator := func(text []byte) (separator string, rest []byte) {
		for _, separator := range []string{"-", "/", ".", ", ", " "} {
			if rest, found := bytes.CutPrefix(text, []byte(separator)); found {
				return separator, rest
			}
		}
		return "", nil
	}
	first, rest, firstNamed := cutDatePart(text)
	before, rest := separator(rest)
	second, rest, secondNamed := cutDatePart(rest)
	after, rest := separator(rest)
	third, clock, thirdNamed := cutDatePart(rest)

	year, month, day := third, second, first
	switch {
	case thirdNamed || firstNamed && secondNamed || len(clock) > 0 && !bytes.Contains(clock, []byte(":")):
		return t, false, false
	case firstNamed:
		month, day = first, second
	case !secondNamed && (before != after || strings.HasSuffix(before, " ")):
		return t, false, false
	case len(first) == 4:
		year, day = first, third
	case secondNamed || before == ".":
	case order == YearFirst:
		return t, true, false
	case order == MonthFirst:
		month, day, usedOrder = first, second, true
	default:
		usedOrder = true
	}
	if len(year) != 4 {
		return t, false, false
	}
	var buffer [48]byte
	t, ok = parseClock(append(append(append(append(append(buffer[:0], year...), '-'), month...), '-'), day...), clock)
	return t, usedOrder, ok
}

// ZoneAbbreviation returns the abbreviation that ends a timestamp, such as BST, or nil if there is none or it stands for UTC.
// Many of them name different zones in different countries.
func ZoneAbbreviation(text []byte) []byte {
	rest := bytes.TrimRight(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ")
	name := text[len(rest):]
	if len(name) < len("UTC") || string(name) == "UTC" || string(name) == "GMT" || bytes.HasSuffix(rest, []byte("/")) {
		return nil
	}
	return name
}

// sharedAbbreviations are those that Java gives to one of the zones that use them: BST is Dhaka's, not London's.
var sharedAbbreviations = map[string]bool{"ACT": true, "ART": true, "AST": true, "BST": true, "CST": true, "ECT": true, "IST": true, "NST": true, "SST": true} //nolint:misspell // zones

// FractionDigits counts the digits of a timestamp's fraction of a second, up to the last that is not zero.
func FractionDigits(text []byte) int {
	_, clock, _ := bytes.Cut(text, []byte(":"))
	_, fraction, _ := bytes.Cut(clock, []byte("."))
	rest := bytes.TrimLeft(fraction, "0123456789")
	return len(bytes.TrimRight(fraction[:len(fraction)-len(rest)], "0"))
}

// parseClock reads an ISO date followed by a time on a clock of 12 or 24 hours.
func parseClock(date, clock []byte) (temporal.DateTime, bool) {
	const halfDay = 12 * temporal.MicrosPerHour
	suffix := clock[max(len(clock)-2, 0):]
	afternoon := bytes.EqualFold(suffix, []byte("PM"))
	if !afternoon && !bytes.EqualFold(suffix, []byte("AM")) {
		return temporal.ParseDateTime(append(date, clock...))
	}
	t, ok := temporal.ParseDateTime(append(date, clock[:len(clock)-2]...))
	timeOfDay := temporal.TimeOfDay(t.Local)
	t.Local += timeOfDay%halfDay - timeOfDay
	if afternoon {
		t.Local += halfDay
	}
	return t, ok && timeOfDay < halfDay+temporal.MicrosPerHour
}
