package join

import (
	"math/bits"
	"slices"
	"sort"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/rowkey"
	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/exec"
)

// AsOf makes a Node pair each left row with at most one right row. The join is inner or left, its right
// input is Numbered and is built, and each side's one Bound is the column that orders its rows. The
// Residual is tested on the row that is found.
type AsOf struct {
	Direction logical.AsOfDirection
	Strict    bool
	exec.Label
}

// Numbered drops the rows in which a column is null, and appends to the others their place in the
// input. That settles which of several rows with the same value an as-of join finds, on any number of threads.
type Numbered struct {
	exec.Unary
	Column int
}

// Types implements exec.Node.
func (n *Numbered) Types() []*columnar.Type {
	return append(slices.Clip(n.Input.Types()), columnar.BigInt)
}

func (n *Numbered) String() string { return "Numbered" }

// Run implements exec.Node.
func (n *Numbered) Run(t *exec.Task, sink exec.Sink) error {
	var next int64
	return t.InOrder(n.Input, func(w *exec.Worker, batch *columnar.Batch) error {
		a := w.Arena
		if valid := batch.Column(a, n.Column).Validity(a); valid != nil {
			batch = batch.Select(a, valid.Indices(a, batch.Len, true))
		}
		numbers := columnar.Alloc[int64](a, batch.Len)
		for i := range numbers {
			numbers[i] = next + int64(i)
		}
		next += int64(len(numbers))
		columns := append(slices.Clip(batch.Dense(a).Columns), columnar.Of(a, columnar.BigInt, numbers))
		return sink(w, &columnar.Batch{Columns: columns, Len: batch.Len})
	})
}

// numberOrder orders build rows by the column that Numbered has added.
func (j *joiner) numberOrder() rowkey.Order {
	return rowkey.Order{Column: len(j.build.Input.Types()) - 1}
}

const noRow = -1

// An asOfLookup is the probe rows of one batch that have a value and a bucket with rows.
type asOfLookup struct {
	*candidates
	arena *columnar.Arena
	table *table
	keys  *columnar.Batch
	// values has one for each of the candidates' rows, and buildValues for each build row.
	values, buildValues *columnar.Vector
}

// probeAsOf joins a batch with a table that holds the neighbours of each of its rows.
func (j *joiner) probeAsOf(w *exec.Worker, t *table, batch *columnar.Batch) error {
	a := w.Arena
	l := asOfLookup{arena: a, table: t, keys: batch.Pick(a, j.probe.Keys).Dense(a), buildValues: t.rows.Columns[j.build.Bounds[0].Column]}
	values := batch.Column(a, j.probe.Bounds[0].Column)
	rows, buckets, tags := t.index.locate(a, l.keys)
	l.candidates = t.index.candidates(a, rows, buckets, tags)
	if valid := values.Validity(a); valid != nil {
		isNull := columnar.Filled(a, batch.Len, false)
		for _, row := range valid.Indices(a, batch.Len, false) {
			isNull[row] = true
		}
		l.drop(a, isNull)
	}
	l.values = values.Take(a, l.rows).Flatten(a)

	buildRows := l.find(j.AsOf)
	found := columnar.Alloc[bool](a, len(buildRows))
	for i, row := range buildRows {
		found[i] = row != noRow
	}
	probeRows, buildRows := keepPairs(a, l.rows, buildRows, columnar.Where(a, found))
	if j.Residual != nil && len(probeRows) > 0 {
		passing, err := j.passing(w, batch, probeRows, t.rows, buildRows)
		if err != nil {
			return err
		}
		probeRows, buildRows = keepPairs(a, probeRows, buildRows, passing)
	}
	switch {
	case j.probe.emits == noRows || len(probeRows) == batch.Len:
		return j.emitPairs(w, pick(a, batch, probeRows), t.rows, buildRows)
	case len(probeRows) == 0:
		return j.emitUnpaired(w, &j.probe, batch, columnar.Zeros[bool](a, batch.Len))
	default:
		return j.emitPadded(w, batch, probeRows, t.rows, buildRows)
	}
}

// emitPadded pushes every row of a batch, in order, with its build row or with nulls.
func (j *joiner) emitPadded(w *exec.Worker, batch *columnar.Batch, probeRows []int32, build *store, buildRows []int32) error {
	a := w.Arena
	partners, matched := columnar.Zeros[int32](a, batch.Len), columnar.Bitmap(columnar.Zeros[uint64](a, columnar.BitmapWords(batch.Len)))
	for i, row := range probeRows {
		partners[row] = buildRows[i]
		matched.Set(int(row))
	}
	return j.task.Emit(w, batch.Len, j.sink, func(from, to int) (*columnar.Batch, error) {
		columns := j.paired(a, j.Output, batch.Slice(a, from, to), build, partners[from:to])
		for i, number := range j.Output {
			if number >= j.build.first {
				columns[i] = columns[i].Masked(a, matched.Slice(a, from, to))
			}
		}
		return &columnar.Batch{Columns: columns, Len: to - from}, nil
	})
}

// find returns the build row of each probe row, or noRow.
func (l *asOfLookup) find(asOf *AsOf) []int32 {
	switch asOf.Direction {
	case logical.Backward:
		return l.neighbours(l.search(!asOf.Strict), -1)
	case logical.Forward:
		return l.neighbours(l.search(asOf.Strict), +1)
	default:
		pastEqual := l.search(true)
		beforeValue := pastEqual
		if asOf.Strict {
			beforeValue = l.search(false)
		}
		return l.nearer(l.neighbours(beforeValue, -1), l.neighbours(pastEqual, +1))
	}
}

// search is searchWords for values of any type.
func (l *asOfLookup) search(pastEqual bool) []int32 {
	a, x := l.arena, &l.table.index
	if t := l.values.Type; !t.IsNested() && t.Width() <= 8 { // its summaries are exact
		words := Bound{}.summaries(a, &columnar.Batch{Columns: []*columnar.Vector{l.values}, Len: l.values.Len})
		return searchWords(a, x.envelopes[0], words, l.from, l.to, pastEqual)
	}
	positions := columnar.Alloc[int32](a, len(l.rows))
	for i, from := range l.from {
		positions[i] = from + int32(sort.Search(int(l.to[i]-from), func(n int) bool {
			return columnar.Compare(l.buildValues, int(x.rowAt(from+int32(n))), l.values, i) >= columnar.Bit(pastEqual)
		}))
	}
	return positions
}

// neighbours returns the first build row with the same keys before each position, or with a step of 1 from it on.
func (l *asOfLookup) neighbours(positions []int32, step int32) []int32 {
	a, x := l.arena, &l.table.index
	found, next := columnar.Alloc[int32](a, len(positions)), columnar.Alloc[int32](a, len(positions))
	for i, position := range positions {
		next[i] = position + min(step, 0)
	}
	if x.entries == nil {
		simd.Prefetch(x.rows, next)
	}
	// Other keys may share a bucket, and on rare occasions a tag.
	for open := a.Sequence(0, len(positions)); len(open) > 0; open = l.withOtherKeys(open, found) {
		for _, i := range open {
			at, from, to := next[i], l.from[i], l.to[i]
			for x.entries != nil && from <= at && at < to && x.entries[at].tag() != l.tags[i] {
				at += step
			}
			found[i], next[i] = noRow, at+step
			if from <= at && at < to {
				found[i] = x.rowAt(at)
			}
		}
	}
	return found
}

// withOtherKeys returns those of some lookups that have found a row whose keys differ although its tag agrees.
func (l *asOfLookup) withOtherKeys(lookups, found []int32) []int32 {
	a, t := l.arena, l.table
	if t.index.entries == nil || t.index.exact {
		return nil
	}
	lookups = slices.DeleteFunc(lookups, func(i int32) bool { return found[i] == noRow })
	keys := pick(a, l.keys, columnar.Gather(a, l.rows, lookups)).Dense(a)
	equal := columnar.EqualRows(a, keys.Columns, columnar.TakeAll(a, t.keys, columnar.Gather(a, found, lookups)), len(lookups))
	return columnar.Gather(a, lookups, columnar.Of(a, columnar.Boolean, equal).RowsEqualTo(a, false))
}

// nearer returns the row ahead where that is closer than the one behind, or is the only one.
func (l *asOfLookup) nearer(behind, ahead []int32) []int32 {
	a := l.arena
	both := columnar.Alloc[int32](a, len(behind))[:0]
	for i, row := range behind {
		if row == noRow {
			behind[i] = ahead[i]
		} else if ahead[i] != noRow {
			both = append(both, int32(i))
		}
	}
	before, after := l.buildValues.Take(a, columnar.Gather(a, behind, both)), l.buildValues.Take(a, columnar.Gather(a, ahead, both))
	for n, closer := range isAfterCloser(a, before, l.values.Take(a, both), after) {
		if closer {
			behind[both[n]] = ahead[both[n]]
		}
	}
	return behind
}

// isAfterCloser compares distances among flat vectors in which before <= value <= after.
func isAfterCloser(a *columnar.Arena, before, value, after *columnar.Vector) []bool {
	closer := columnar.Alloc[bool](a, value.Len)
	switch value.Type.Storage() {
	case columnar.StoreFloat32:
		compareFloatDistances(closer, columnar.Values[float32](before), columnar.Values[float32](value), columnar.Values[float32](after))
	case columnar.StoreFloat64:
		compareFloatDistances(closer, columnar.Values[float64](before), columnar.Values[float64](value), columnar.Values[float64](after))
	case columnar.StoreInt128:
		lows, highs := columnar.Values[decimal.Int128](before), columnar.Values[decimal.Int128](after)
		for i, x := range columnar.Values[decimal.Int128](value) {
			ahead, behind := wideDistance(x, highs[i]), wideDistance(lows[i], x)
			closer[i] = slices.Compare(ahead[:], behind[:]) < 0
		}
	default:
		lows, highs := before.Int64s(a), after.Int64s(a)
		for i, x := range value.Int64s(a) {
			closer[i] = uint64(highs[i]-x) < uint64(x-lows[i]) // unsigned, since a distance may pass the greatest value
		}
	}
	return closer
}

func compareFloatDistances[T columnar.Floating](closer []bool, before, values, after []T) {
	for i, x := range values {
		closer[i] = float64(after[i])-float64(x) < float64(x)-float64(before[i])
	}
}

// wideDistance returns to - from as unsigned words, the high one first.
func wideDistance(from, to decimal.Int128) [2]uint64 {
	low, borrow := bits.Sub64(to.Lo, from.Lo, 0)
	high, _ := bits.Sub64(uint64(to.Hi), uint64(from.Hi), borrow)
	return [2]uint64{high, low}
}
