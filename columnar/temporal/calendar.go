// Package temporal computes with dates, timestamps and intervals, and reads and writes them as Spark does.
//
// A date is a count of days since 1970-01-01 in the proleptic Gregorian calendar. A timestamp is a count of
// microseconds since then: an instant when counted in UTC, or a local time when read off a wall clock. A [Zone]
// converts between the two. A timestamp of nanoseconds is split into such a count and a rest by [SplitNanos].
// A time is a count of nanoseconds since midnight. Intervals are counts of months or of microseconds.
package temporal

// Lengths of time in microseconds.
const (
	MicrosPerMilli  = 1000
	MicrosPerSecond = 1000 * MicrosPerMilli
	MicrosPerMinute = 60 * MicrosPerSecond
	MicrosPerHour   = 60 * MicrosPerMinute
	MicrosPerDay    = 24 * MicrosPerHour
)

// The conversions count from 1 March of a year so early that all their numbers are positive.
const (
	daysPerEra = 146097 // in 400 years
	erasBack   = 1 << 24
	yearsBack  = erasBack * 400
	daysBack   = erasBack*daysPerEra + 719468
)

// FloorDiv divides by a positive number, rounding down.
func FloorDiv(x, divisor int64) int64 { return x/divisor + (x%divisor)>>63 }

// FloorMod returns what FloorDiv leaves, which is never negative.
func FloorMod(x, divisor int64) int64 { return x - FloorDiv(x, divisor)*divisor }

// DateOf returns the date on which a local time falls.
func DateOf(local int64) int32 { return int32(FloorDiv(local, MicrosPerDay)) }

// TimeOfDay returns the microseconds since midnight.
func TimeOfDay(local int64) int64 { return FloorMod(local, MicrosPerDay) }

// LocalTime joins a date and the microseconds since its midnight, and reports whether the result is in range.
func LocalTime(date int32, timeOfDay int64) (int64, bool) {
	local := int64(date)*MicrosPerDay + timeOfDay
	return local, FloorDiv(local, MicrosPerDay) == int64(date)+FloorDiv(timeOfDay, MicrosPerDay)
}

// Civil splits a date, by Neri and Schneider's algorithm.
func Civil(date int32) (year, month, day int) {
	quarterDays := 4*uint64(int64(date)+daysBack) + 3
	century, ofCentury := quarterDays/daysPerEra, uint32(quarterDays%daysPerEra)|3
	ofYear := ofCentury % 1461 / 4
	packed := 2141*ofYear + 197913
	nextYear := int(305-int32(ofYear)) >> 31 // all ones in January and February
	year = int(100*century+uint64(ofCentury/1461)-yearsBack) - nextYear
	return year, int(packed>>16) - 12&nextYear, int(packed&0xffff/2141) + 1
}

// YearOf returns the year of a date, fastest from 1901 to 2099, when every fourth year is a leap year.
func YearOf(date int32) int32 {
	const daysFrom1901, daysTo2100 = 25202, 72684
	if days := uint32(date + daysFrom1901); days < daysTo2100 {
		return int32(1901 + (4*days+3)/1461)
	}
	return anyYear(date)
}

func anyYear(date int32) int32 {
	year, _, _ := Civil(date)
	return int32(year)
}

// Days counts the days from 1970-01-01. The month must be from 1 to 12; the day may run past the month's end.
func Days(year, month, day int) int64 {
	if month <= 2 {
		year, month = year-1, month+12
	}
	y := uint64(int64(year) + yearsBack)
	century := y / 100
	return int64(1461*y/4-century+century/4) + int64((979*month-2919)/32+day-1) - daysBack
}

// Date returns the given date, and whether it exists and is in range.
func Date(year, month, day int) (int32, bool) {
	if month < 1 || month > 12 || day < 1 || day > 28 && day > DaysInMonth(year, month) {
		return 0, false
	}
	days := Days(year, month, day)
	return int32(days), int64(int32(days)) == days
}

// DaysInMonth returns the length of a month.
func DaysInMonth(year, month int) int {
	switch {
	case month != 2:
		return 30 + (month+month/8)&1
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	}
	return 28
}

// Weekday numbers the days of the week from 0 for Monday.
func Weekday(date int32) int { return int(FloorMod(int64(date)+3, 7)) }

// DayOfYear counts from 1 on 1 January.
func DayOfYear(date int32) int {
	year, _, _ := Civil(date)
	return int(int64(date)-Days(year, 1, 1)) + 1
}

// ISOWeek returns the ISO 8601 week and the year that it belongs to.
func ISOWeek(date int32) (year, week int) {
	thursday := date + 3 - int32(Weekday(date))
	year, _, _ = Civil(thursday)
	return year, int(int64(thursday)-Days(year, 1, 1))/7 + 1
}

// AddMonths moves a date, to the month's last day where the month is too short, and reports whether the result is in range.
func AddMonths(date, months int32) (int32, bool) {
	year, month, day := Civil(date)
	total := int64(year)*12 + int64(month-1) + int64(months)
	year, month = int(FloorDiv(total, 12)), int(FloorMod(total, 12))+1
	return Date(year, month, min(day, DaysInMonth(year, month)))
}
