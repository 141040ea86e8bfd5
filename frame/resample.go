package frame

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// Resample groups the rows by keys and by the period that a date or timestamp falls in:
//
//	readings.Resample("time", "1 day", "station").Agg(expr.Avg("celsius").As("mean"))
//
// The result has the keys, the start of each period under the column's name, and the aggregates, in the order of keys and
// time. It has a row for every period between a key's first and its last. Where there was no input, counts are 0 and
// other aggregates null.
//
// A period is a time.Duration, or a number and a unit from second to year, such as "15 minutes". Periods follow the
// clock of the session's time zone: a day starts at midnight, whether it has 23 hours or 25, and a week on Monday. Those that
// divide an hour always have their true length, so the hour that comes twice in autumn is two periods.
func (df *DataFrame) Resample(column string, period any, keys ...expr.ColumnOrName) *GroupedData {
	s := df.step()
	length, err := parsePeriod(period)
	s.check(err)
	g := s.group(df, keys, nil)
	g.resampling = &resampling{time: s.name(column), period: length}
	return g
}

type resampling struct {
	time   *expr.Name
	period period
}

// A period is so many months, or so long on the clock.
type period struct {
	months int64
	length time.Duration
}

const day = 24 * time.Hour

var periodUnits = map[string]period{
	"millisecond": {length: time.Millisecond}, "second": {length: time.Second}, "minute": {length: time.Minute}, "hour": {length: time.Hour},
	"day": {length: day}, "week": {length: 7 * day}, "month": {months: 1}, "quarter": {months: 3}, "year": {months: 12},
}

func parsePeriod(given any) (period, error) {
	switch given := given.(type) {
	case time.Duration:
		if given > 0 && given%time.Microsecond == 0 {
			return period{length: given}, nil
		}
	case string:
		number, name, _ := strings.Cut(strings.TrimSpace(given), " ")
		unit, isUnit := periodUnits[strings.TrimSuffix(strings.ToLower(strings.TrimSpace(name)), "s")]
		n, err := strconv.ParseInt(number, 10, 32)
		p := period{months: n * unit.months, length: time.Duration(n) * unit.length}
		if isUnit && err == nil && n > 0 && p.length/time.Duration(n) == unit.length {
			return p, nil
		}
	}
	return period{}, sqlerr.New(sqlerr.InvalidParameter, "A period is a positive time.Duration, or text such as \"15 minutes\" or \"1 month\", not %#v.", given)
}

// A timeAxis places periods on a line of integers, a step apart.
type timeAxis struct {
	step int64
	// position is where the period of a row starts, and start turns a position back into a time.
	position expr.Column
	start    func(position expr.Column) expr.Column
}

func (r *resampling) axis(t *columnar.Type) (timeAxis, error) {
	if !t.IsDatetime() || t.Kind == columnar.KindDate && r.period.length%day != 0 {
		return timeAxis{}, sqlerr.New(sqlerr.DatatypeMismatch, "Resample needs timestamps, or dates and whole days, but `%s` is of type %s.", r.time, t)
	}
	value := expr.Wrap(r.time)
	if months := r.period.months; months > 0 {
		month := expr.Year(value).Mul(12).Add(expr.Month(value)).Sub(1)
		return timeAxis{months, month.Sub(expr.Pmod(month, months)), func(month expr.Column) expr.Column {
			return expr.MakeDate(expr.IntDiv(month, 12), month.Mod(12).Add(1), 1).Cast(t)
		}}, nil
	}

	step := r.period.length.Microseconds()
	clock := clockMicros(value)
	if t.IsInstant() && time.Hour%r.period.length == 0 {
		position := expr.UnixMicros(value).Sub(expr.Pmod(clock, step))
		return timeAxis{step, position, func(instant expr.Column) expr.Column { return expr.TimestampMicros(instant) }}, nil
	}
	var origin time.Duration
	if r.period.length%(7*day) == 0 {
		origin = 4 * day // 1970 began on a Thursday
	}
	position := clock.Sub(expr.Pmod(clock.Sub(origin.Microseconds()), step))
	return timeAxis{step, position, func(clock expr.Column) expr.Column { return fromClockMicros(clock).Cast(t) }}, nil
}

var clockEpoch = expr.Lit("1970-01-01").Cast(columnar.TimestampNTZ)

// clockMicros counts the microseconds from 1970 to a date or a timestamp, as a clock in the session's zone shows it.
func clockMicros(value expr.Column) expr.Column {
	return expr.IntDiv(value.Cast(columnar.TimestampNTZ).Sub(clockEpoch), time.Microsecond)
}

func fromClockMicros(micros expr.Column) expr.Column {
	return clockEpoch.Add(expr.Lit(time.Microsecond).Mul(micros))
}

// resample aggregates the periods that have rows. Each result then also stands for the empty periods up to the next.
func (s *step) resample(call logical.MacroCall, r *resampling, keys, aggregates []expr.Expr) (logical.Plan, error) {
	t, err := call.TypeOf(r.time)
	if err != nil {
		return nil, err
	}
	axis, err := r.axis(t)
	if err != nil {
		return nil, err
	}
	position := axis.position.As(scratchName()).Expr()
	grouped := groupNode(call.Input, append(slices.Clip(keys), position), nil, aggregates)
	fill := func(call logical.MacroCall) (logical.Plan, error) {
		return s.fillPeriods(call, axis, r.time.String(), len(keys), aggregates), nil
	}
	return &logical.Macro{Name: "Resample", Expand: fill, Input: grouped, Origin: s.origin}, nil
}

// fillPeriods takes rows of keys, a position and aggregates.
func (s *step) fillPeriods(call logical.MacroCall, axis timeAxis, timeName string, keyCount int, aggregates []expr.Expr) logical.Plan {
	plan, columns := s.byPosition(call)
	keys, own, results := columns[:keyCount], columns[keyCount], columns[keyCount+1:]

	nextName, positionName := scratchName(), scratchName()
	next, position := expr.Wrap(s.exactly(nextName)), expr.Wrap(s.exactly(positionName))
	plan = withColumn(plan, nextName, expr.Lead(own).Over(expr.PartitionBy(keys).OrderBy(own)).Expr())
	covered := expr.Sequence(own, expr.Coalesce(next.Sub(1), own), axis.step)
	plan = withColumn(plan, positionName, expr.ExplodeOuter(covered).Expr())

	var items []expr.Expr
	var order []*expr.SortKey
	for i, key := range keys {
		items = append(items, key.As(call.Schema[i].Name).Expr())
		order = append(order, expr.Ascending(key.Expr()))
	}
	items = append(items, axis.start(position).As(timeName).Expr())
	order = append(order, expr.Ascending(position.Expr()))
	for i, result := range results {
		value := expr.When(position.EqNullSafe(own), result)
		if isCount(aggregates[i]) {
			value = value.Otherwise(0)
		}
		items = append(items, value.As(call.Schema[keyCount+1+i].Name).Expr())
	}
	return &logical.Project{Items: items, Input: &logical.Sort{Keys: order, Input: plan}}
}

func isCount(aggregate expr.Expr) bool {
	call, ok := expr.Unaliased(aggregate).(*expr.Invoke)
	return ok && slices.Contains([]string{"count", "count_if", "approx_count_distinct"}, strings.ToLower(call.Name))
}
