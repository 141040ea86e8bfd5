package temporal

// FirstGregorianDay is 15 October 1582, in days since 1970.
const FirstGregorianDay = -141_427

// RebaseJulian makes earlier dates or times read as a writer with the Julian calendar printed them. A day has perDay of their unit.
func RebaseJulian[T int32 | int64](values []T, perDay int64) {
	for i, x := range values {
		if int64(x) < FirstGregorianDay*perDay {
			values[i] += T(julianLag(FloorDiv(int64(x), perDay)) * perDay)
		}
	}
}

// julianLag returns the days from a day to the Gregorian date with its Julian name.
func julianLag(day int64) int64 {
	const julianMarchOfYear0 = -719_470
	year := FloorDiv(4*(day-julianMarchOfYear0)+3, 1461) // counted from March
	return 2 - FloorDiv(year, 100) + FloorDiv(year, 400)
}
