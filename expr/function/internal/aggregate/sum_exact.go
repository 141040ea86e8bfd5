package aggregate

import (
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/sqlerr"
)

// exactSum adds integers, decimals or intervals. It adds in 64 bits, and moves
// into a group's excess whatever would not fit. Its state is the sum and whether
// that has overflowed.
type exactSum struct {
	result *columnar.Type
	try    bool
	sums   []int64
	excess []excess // empty until a group needs one
	// reach bounds the magnitude of every sum. While it is small, no addition is checked.
	reach float64
	presence
}

type excess struct {
	sum        decimal.Int128
	overflowed bool
}

func (s *exactSum) Size() int64 { return int64(9*cap(s.sums) + 24*cap(s.excess)) }

func (s *exactSum) Resize(n int) {
	s.sums = kernel.Resized(s.sums, n)
	if len(s.excess) > 0 {
		s.excess = kernel.Resized(s.excess, n)
	}
	if s.resize(n); n == 0 {
		s.reach = 0
	}
}

func (s *exactSum) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	s.mark(groups)
	switch v := args[0].Flatten(a); v.Type.Storage() {
	case columnar.StoreInt16:
		s.reach += float64(v.Len) * (1 << 15)
		addIntegers(s, groups, columnar.Values[int16](v))
	case columnar.StoreInt32:
		s.reach += float64(v.Len) * (1 << 31)
		addIntegers(s, groups, columnar.Values[int32](v))
	case columnar.StoreInt128:
		s.reach = math.Inf(1)
		s.addWide(groups, columnar.Values[decimal.Int128](v))
	default:
		values := v.Int64s(a)
		lo, hi := simd.MinMax64(values)
		s.reach += float64(v.Len) * max(-float64(lo), float64(hi))
		addIntegers(s, groups, values)
	}
	return nil
}

func addIntegers[T simd.Integer](s *exactSum, groups []int32, values []T) {
	if s.reach < 1<<62 {
		addUnchecked(s.sums, groups, values)
		return
	}
	for done := 0; ; done++ {
		if done += addWhileFits(s.sums, groups[done:], values[done:]); done == len(groups) {
			return
		}
		g := groups[done]
		s.addExcess(g, decimal.FromInt64(s.sums[g]))
		s.sums[g] = int64(values[done])
	}
}

const fewGroups = 128

// lanes are four sets of totals that rows take in turn. With few groups, one set
// would make each addition wait for the one before.
type lanes[Sum int64 | float64] [4][fewGroups]Sum

func (l *lanes[Sum]) addTo(totals []Sum) {
	for g := range totals {
		totals[g] += l[0][g] + l[1][g] + l[2][g] + l[3][g]
	}
}

// addInLanes takes the rows of up to fewGroups, four at a time, and returns those that are left.
func addInLanes[Sum int64 | float64, T columnar.Number](sums []Sum, groups []int32, values []T) ([]int32, []T) {
	var partial lanes[Sum]
	for ; len(groups) >= 4 && len(values) >= 4; groups, values = groups[4:], values[4:] {
		partial[0][groups[0]&(fewGroups-1)] += Sum(values[0])
		partial[1][groups[1]&(fewGroups-1)] += Sum(values[1])
		partial[2][groups[2]&(fewGroups-1)] += Sum(values[2])
		partial[3][groups[3]&(fewGroups-1)] += Sum(values[3])
	}
	partial.addTo(sums)
	return groups, values
}

func addUnchecked[T simd.Integer](sums []int64, groups []int32, values []T) {
	values = values[:len(groups)]
	if len(sums) == 1 {
		sums[0] += simd.Sum(values)
		return
	}
	if len(sums) <= fewGroups && len(groups) > 4*fewGroups {
		groups, values = addInLanes(sums, groups, values)
	}
	for i, g := range groups {
		sums[g] += int64(values[i])
	}
}

// addWhileFits returns how many values it added before one would overflow.
func addWhileFits[T simd.Integer](sums []int64, groups []int32, values []T) int {
	values = values[:len(groups)]
	for i, g := range groups {
		old, x := sums[g], int64(values[i])
		next := old + x
		if (next^old)&(next^x) < 0 {
			return i
		}
		sums[g] = next
	}
	return len(values)
}

func (s *exactSum) addWide(groups []int32, values []decimal.Int128) {
	if len(s.excess) > 0 {
		for i, g := range groups {
			s.excess[g].add(values[i])
		}
		return
	}
	for i, g := range groups {
		old, x := s.sums[g], values[i].Int64()
		if next := old + x; values[i].IsInt64() && (next^old)&(next^x) >= 0 {
			s.sums[g] = next
		} else {
			s.addExcess(g, values[i])
		}
	}
}

func (s *exactSum) excessOf(g int32) *excess {
	s.excess = kernel.Resized(s.excess, len(s.sums))
	return &s.excess[g]
}

func (s *exactSum) addExcess(g int32, x decimal.Int128) { s.excessOf(g).add(x) }

func (e *excess) add(x decimal.Int128) {
	sum, ok := e.sum.AddChecked(x)
	*e = excess{sum, e.overflowed || !ok}
}

func (s *exactSum) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	for _, row := range state[1].TrueRows(a) {
		s.excessOf(groups[row]).overflowed = true
	}
	return mergeByUpdate(a, s, groups, state[0])
}

// Cumulate leaves reach as it is, since that bounds the sum of all groups together.
func (s *exactSum) Cumulate(continues []bool) {
	for g, continued := range continues {
		if !continued || !s.seen[g-1] {
			continue
		}
		s.seen[g] = true
		before, own := s.sums[g-1], s.sums[g]
		if next := before + own; (next^before)&(next^own) >= 0 {
			s.sums[g] = next
		} else {
			s.addExcess(int32(g), decimal.FromInt64(before))
		}
		if len(s.excess) > 0 {
			earlier := s.excess[g-1]
			s.addExcess(int32(g), earlier.sum)
			s.excess[g].overflowed = s.excess[g].overflowed || earlier.overflowed
		}
	}
}

func (s *exactSum) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	sums, overflowed := columnar.New(a, s.result, to-from), columnar.Zeros[bool](a, to-from)
	totals := columnar.Alloc[decimal.Int128](a, to-from)
	for i, x := range s.sums[from:to] {
		totals[i] = decimal.FromInt64(x)
	}
	if len(s.excess) > 0 {
		for i, e := range s.excess[from:to] {
			total, ok := totals[i].AddChecked(e.sum)
			totals[i], overflowed[i] = total, e.overflowed || !ok
		}
	}
	switch s.result.Storage() {
	case columnar.StoreInt32:
		truncate(columnar.Values[int32](sums), overflowed, totals)
	case columnar.StoreInt64:
		truncate(columnar.Values[int64](sums), overflowed, totals)
	default:
		sums = columnar.Of(a, s.result, totals)
	}
	return []*columnar.Vector{s.mask(a, sums, from), columnar.Of(a, columnar.Boolean, overflowed)}
}

func truncate[T simd.Integer](out []T, overflowed []bool, totals []decimal.Int128) {
	for i, total := range totals {
		if out[i] = T(total.Int64()); decimal.FromInt64(int64(out[i])) != total {
			overflowed[i] = true
		}
	}
}

func (s *exactSum) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	state := s.State(a, from, to)
	sums, overflowed := state[0], columnar.Values[bool](state[1])
	// Without an excess, no sum has more than 19 digits.
	if t := s.result; t.Kind == columnar.KindDecimal && (len(s.excess) > 0 || t.Precision < 19) {
		wide := sums.Widen(a, columnar.Decimal(columnar.MaxPrecision, t.Scale))
		for i, total := range columnar.Values[decimal.Int128](wide) {
			overflowed[i] = overflowed[i] || !total.Fits(t.Precision)
		}
	}
	if !s.try && slices.Contains(overflowed, true) {
		return nil, sqlerr.New(sqlerr.ArithmeticOverflow, "A sum overflows %s. Use try_sum to get null instead.", s.result)
	}
	for _, row := range columnar.Where(a, overflowed) {
		sums.SetNull(a, int(row))
	}
	return sums, nil
}
