package chart

import (
	"math"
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

// timeTicks puts a few ticks on whole days or, in a short span, on whole hours, minutes or seconds.
func timeTicks(from, to float64) (ticks []plot.Tick) {
	const most, day = 5, 24 * 60 * 60
	unit, layout := 1.0, time.DateTime
	for _, larger := range []float64{60, 60 * 60, day} {
		if to-from >= 2*larger {
			unit = larger
		}
	}
	if unit == day {
		layout = time.DateOnly
	}
	step := unit * math.Ceil((to-from)/most/unit)
	for at := math.Ceil(from/unit) * unit; at <= to && len(ticks) <= most; at += step {
		ticks = append(ticks, plot.Tick{Value: at, Label: time.Unix(int64(at), 0).UTC().Format(layout)})
	}
	return ticks
}
