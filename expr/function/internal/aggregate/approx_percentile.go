package aggregate

import (
	"fmt"
	"math"
	"slices"
	"unsafe"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
)

var approxPercentile = &function.Func{
	Name:    "approx_percentile",
	Aliases: []string{"percentile_approx"},
	Params:  []function.Param{loop.Quantity("col"), fractionParam, function.BigInt("accuracy").Optional()},
	Doc:     "A value whose rank is within 1/accuracy, by default 1/10000, of a fraction of the values; or one for each of an array of fractions.",
	Example: function.Example{SQL: "approx_percentile(x, 0.5) FROM VALUES 1, 2, 9 AS t(x)", Want: "2"},
	Bind: func(s *function.Site) expr.Expr {
		accuracy := int64(10000)
		if len(s.Args) > 2 {
			value := s.Constant(s.Args[2])
			if accuracy = value.Int64(0); value.IsNull(0) || accuracy < 1 || accuracy > math.MaxInt32 {
				return s.Mismatch("the accuracy must be a positive int")
			}
		}
		x, wanted := s.Args[0], fractionsOf(s, s.Args[1])
		wanted.elem = x.Type()
		result := wanted.resultType()
		x = loop.InDoubleOrInteger(s, x)
		wanted.elem = x.Type()
		// A decimal at the end of its range may not come back from a double.
		return s.Call("try_cast", s.Aggregate(wanted.resultType(), &kernel.Aggregate{
			State:   sketchState,
			New:     func() kernel.Accumulator { return &sketcher{fractions: wanted, epsilon: 1 / float64(accuracy)} },
			Growing: true,
		}, fmt.Sprint(&wanted, " accuracy=", accuracy), x), expr.Null(result))
	},
}

// A sketch is the summary of Greenwald and Khanna, "Space-efficient online
// computation of quantile summaries", with Spark's batching of insertions.
type sketch struct {
	samples []sample
	count   int64 // of the values that the samples stand for
	pending []float64
}

// A sample is a value whose rank is at least the sum of the gaps up to it, and at
// most slack more.
type sample struct {
	value      float64
	gap, slack int64
}

const pendingLimit = 50_000

func (k *sketch) size() int64 {
	return int64(cap(k.samples)*int(unsafe.Sizeof(sample{})) + 8*cap(k.pending))
}

// flushed returns the sketch with its pending values inserted.
func (k *sketch) flushed(epsilon float64) sketch {
	if len(k.pending) == 0 {
		return *k
	}
	sortDoubles(k.pending)
	out, old := sketch{samples: make([]sample, 0, len(k.samples)+len(k.pending)), count: k.count}, k.samples
	for i, x := range k.pending {
		for len(old) > 0 && columnar.CompareFloats(old[0].value, x) <= 0 {
			out.samples, old = append(out.samples, old[0]), old[1:]
		}
		out.count++
		atAnEnd := len(out.samples) == 0 || len(old) == 0 && i == len(k.pending)-1
		out.samples = append(out.samples, sample{x, 1, int64(2*epsilon*float64(out.count)) * int64(columnar.Bit(!atAnEnd))})
	}
	out.samples = append(out.samples, old...)
	out.compress(epsilon)
	return out
}

// sortDoubles puts NaN last, where Go puts it first.
func sortDoubles(values []float64) {
	for i, x := range values {
		values[i] = -x
	}
	slices.Sort(values)
	slices.Reverse(values)
	for i, x := range values {
		values[i] = -x
	}
}

// compress merges each sample into the next where the error allows. Both ends stay.
func (k *sketch) compress(epsilon float64) {
	kept := len(k.samples) - 1
	for i := kept - 1; i >= 0; i-- {
		if next := &k.samples[kept]; i > 0 && float64(k.samples[i].gap+next.gap+next.slack) < 2*epsilon*float64(k.count) {
			next.gap += k.samples[i].gap
		} else {
			kept--
			k.samples[kept] = k.samples[i]
		}
	}
	if kept > 0 {
		k.samples = slices.Clone(k.samples[kept:])
	}
}

// merged interleaves two sketches with nothing pending. A sample that falls
// between two of the other sketch takes on that one's uncertainty.
func (k *sketch) merged(other sketch, epsilon float64) sketch {
	if k.count == 0 {
		return other
	}
	out := sketch{samples: make([]sample, 0, len(k.samples)+len(other.samples)), count: k.count + other.count}
	i, j := 0, 0
	for i < len(k.samples) && j < len(other.samples) {
		next, passed, count := other.samples[j], i, k.count
		if columnar.CompareFloats(k.samples[i].value, next.value) < 0 {
			next, passed, count = k.samples[i], j, other.count
			i++
		} else {
			j++
		}
		next.slack += int64(2*epsilon*float64(count)) * int64(min(passed, 1))
		out.samples = append(out.samples, next)
	}
	out.samples = append(append(out.samples, k.samples[i:]...), other.samples[j:]...)
	out.compress(epsilon)
	return out
}

func (k *sketch) query(fraction, epsilon float64) float64 {
	if fraction <= epsilon {
		return k.samples[0].value
	}
	var tolerance, least int64
	for _, s := range k.samples {
		tolerance = max(tolerance, (s.gap+s.slack)/2)
	}
	rank := int64(math.Ceil(fraction * float64(k.count)))
	for _, s := range k.samples {
		if least += s.gap; fraction < 1-epsilon && least+s.slack-tolerance <= rank && rank <= least+tolerance {
			return s.value
		}
	}
	return k.samples[len(k.samples)-1].value
}

// sketchState lists the values, gaps and slacks of a group's samples.
var sketchState = []*columnar.Type{listOfDoubles, columnar.Array(columnar.BigInt), columnar.Array(columnar.BigInt)}

type sketcher struct {
	fractions
	epsilon  float64
	sketches []sketch
	held     int64 // by the sketches' slices
}

func (s *sketcher) Size() int64 { return s.held + int64(cap(s.sketches)*int(unsafe.Sizeof(sketch{}))) }

func (s *sketcher) Resize(n int) {
	if s.sketches = kernel.Resized(s.sketches, n); n == 0 {
		s.held = 0
	}
}

func (s *sketcher) replace(k *sketch, with sketch) {
	s.held += with.size() - k.size()
	*k = with
}

func (s *sketcher) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	for i, x := range asDoubles(a, args[0]) {
		k := &s.sketches[groups[i]]
		before := cap(k.pending)
		k.pending = append(k.pending, x)
		if s.held += 8 * int64(cap(k.pending)-before); len(k.pending) == pendingLimit {
			s.replace(k, k.flushed(s.epsilon))
		}
	}
	return nil
}

func (s *sketcher) Merge(a *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	lists := state[0].Flatten(a)
	values, gaps, slacks := asDoubles(a, lists.Elements(a)), state[1].Flatten(a).Elements(a).Int64s(a), state[2].Flatten(a).Elements(a).Int64s(a)
	e := 0
	for i, g := range groups {
		other := sketch{samples: make([]sample, lists.Offsets[i+1]-lists.Offsets[i])}
		for j := range other.samples {
			other.samples[j], other.count = sample{values[e], gaps[e], slacks[e]}, other.count+gaps[e]
			e++
		}
		if k := &s.sketches[g]; other.count > 0 {
			own := k.flushed(s.epsilon)
			s.replace(k, own.merged(other, s.epsilon))
		}
	}
	return nil
}

func (s *sketcher) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	var values []float64
	var gaps, slacks []int64
	offsets := columnar.Zeros[int32](a, to-from+1)
	for g := from; g < to; g++ {
		for _, sample := range s.sketches[g].flushed(s.epsilon).samples {
			values, gaps, slacks = append(values, sample.value), append(gaps, sample.gap), append(slacks, sample.slack)
		}
		offsets[g-from+1] = int32(len(values))
	}
	return []*columnar.Vector{
		columnar.NewList(a, sketchState[0], offsets, columnar.Of(a, columnar.Double, values)),
		columnar.NewList(a, sketchState[1], offsets, columnar.Of(a, columnar.BigInt, gaps)),
		columnar.NewList(a, sketchState[2], offsets, columnar.Of(a, columnar.BigInt, slacks)),
	}
}

func (s *sketcher) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	return s.results(a, to-from, func(out []float64, g int) bool {
		k := s.sketches[from+g].flushed(s.epsilon)
		for i := 0; i < len(out) && k.count > 0; i++ {
			out[i] = k.query(s.values[i], s.epsilon)
		}
		return k.count > 0
	}), nil
}
