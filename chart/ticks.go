package chart

import (
	"math"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/plot"
)

// numberTicks steps by 1, 2 or 5 times a power of ten. The library's own ticks often label only two values.
func numberTicks(from, to float64) (ticks []plot.Tick) {
	const most = 8
	least := to/most - from/most
	exponent := math.Floor(math.Log10(least))
	step := math.Pow(10, exponent+1)
	for _, factor := range []float64{5, 2, 1} {
		if smaller := factor * math.Pow(10, exponent); smaller >= least {
			step = smaller
		}
	}
	for i := range most + 1 {
		if at := (math.Ceil(from/step) + float64(i)) * step; at <= to {
			ticks = append(ticks, plot.Tick{Value: at, Label: strconv.FormatFloat(at, 'g', 12, 64)})
		}
	}
	return ticks
}

// A timeStep is a distance between ticks, on the calendar or on the clock, and how to label them.
type timeStep struct {
	months int
	length time.Duration
	layout string
}

const day = 24 * time.Hour

// timeSteps rise, and each divides a larger unit, so that ticks fall on round times.
var timeSteps = func() (steps []timeStep) {
	add := func(unit timeStep, multiples ...int) {
		for _, n := range multiples {
			steps = append(steps, timeStep{n * unit.months, time.Duration(n) * unit.length, unit.layout})
		}
	}
	add(timeStep{length: time.Second, layout: time.DateTime}, 1, 2, 5, 15, 30)
	add(timeStep{length: time.Minute, layout: "2006-01-02 15:04"}, 1, 2, 5, 15, 30, 60, 120, 180, 360, 720)
	add(timeStep{length: day, layout: time.DateOnly}, 1, 2, 7, 14)
	add(timeStep{months: 1, layout: "2006-01"}, 1, 2, 3, 6)
	add(timeStep{months: 12, layout: "2006"}, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1_000, 2_000, 100_000)
	return steps
}()

func (s timeStep) seconds() float64 {
	const daysInMonth = 30.44
	return s.length.Seconds() + float64(s.months)*daysInMonth*day.Seconds()
}

// floor returns the last round time up to t. Weeks start on Monday, as Go's zero time does.
func (s timeStep) floor(t time.Time) time.Time {
	if s.months == 0 {
		return t.Truncate(s.length)
	}
	month := t.Year()*12 + int(t.Month()) - 1
	return time.Date(0, time.Month(month-month%s.months+1), 1, 0, 0, 0, 0, time.UTC)
}

// timeTicks labels a few round times among seconds since 1970: whole years, months, Mondays, days or hours.
func timeTicks(from, to float64) (ticks []plot.Tick) {
	const most = 6
	step := timeSteps[len(timeSteps)-1]
	if i := slices.IndexFunc(timeSteps, func(s timeStep) bool { return s.seconds()*most >= to-from }); i >= 0 {
		step = timeSteps[i]
	}
	for at := step.floor(time.Unix(int64(from), 0).UTC()); float64(at.Unix()) <= to; at = at.AddDate(0, step.months, 0).Add(step.length) {
		if seconds := float64(at.Unix()); seconds >= from {
			ticks = append(ticks, plot.Tick{Value: seconds, Label: at.Format(step.layout)})
		}
	}
	return ticks
}
