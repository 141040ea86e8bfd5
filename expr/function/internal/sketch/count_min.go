package sketch

import (
	"encoding/binary"
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/murmur"
	"github.com/glintdf/glint/sqlerr"
)

const mostCounters = 1 << 24

var countMinSketch = &function.Func{
	Name: "count_min_sketch", IsAggregate: true,
	Params: []function.Param{
		function.Only("column", "an integer, string or binary", func(t *columnar.Type) bool {
			return t.IsInteger() || isKind(t, columnar.KindString, columnar.KindBinary)
		}, columnar.Int),
		function.Only("epsilon", "a double", columnar.Double.Equal, columnar.Double),
		function.Only("confidence", "a double", columnar.Double.Equal, columnar.Double),
		function.Only("seed", "an int or bigint", func(t *columnar.Type) bool { return isKind(t, columnar.KindInt, columnar.KindBigInt) }, columnar.Int),
	},
	Doc: "A count-min sketch of how often each value occurs, as Spark's class CountMinSketch reads it. " +
		"With the given confidence, a count is too high by at most epsilon times the number of values.",
	Example: function.Example{SQL: "length(count_min_sketch(id, 0.01d, 0.9d, 7)) FROM range(100)", Want: "6452"},
	Bind: func(s *function.Site) expr.Expr {
		epsilon, confidence, seed := s.Constant(s.Args[1]), s.Constant(s.Args[2]), s.Constant(s.Args[3])
		if epsilon.IsNull(0) || confidence.IsNull(0) || seed.IsNull(0) {
			return s.Mismatch("its constants cannot be null")
		}
		width := math.Ceil(2 / columnar.At[float64](epsilon, 0))
		depth := math.Ceil(-math.Log1p(-columnar.At[float64](confidence, 0)) / math.Ln2)
		if fits := width >= 1 && depth >= 1 && width*depth <= mostCounters; !fits {
			return s.Mismatch("epsilon must be positive, the confidence between 0 and 1, and the sketch have at most %d counters", mostCounters)
		}
		shape := countMinShape{depth: int(depth), width: int(width), seed: int32(seed.Int64(0))}
		return aggregation[*countMin]{invalid: sqlerr.InvalidParameter, start: shape.start, add: (*countMin).add}.bind(s, shape, s.Args[0])
	},
}

type countMinShape struct {
	depth, width int
	seed         int32
}

// A countMin has rows of counters. A value is counted once in each row, at a place that the row's own hash picks.
type countMin struct {
	width       int
	total       int64
	multipliers []int64 // by row
	counters    []int64
}

func (shape countMinShape) start() (*countMin, error) {
	sketch := &countMin{width: shape.width, counters: make([]int64, shape.depth*shape.width)}
	random := newJavaRandom(int64(shape.seed))
	for len(sketch.multipliers) < shape.depth {
		if multiplier := random.bits(31); multiplier < math.MaxInt32 {
			sketch.multipliers = append(sketch.multipliers, multiplier)
		}
	}
	return sketch, nil
}

func (m *countMin) add(values *columnar.Vector, row int) error {
	m.total++
	if values.Type.IsInteger() {
		for i, multiplier := range m.multipliers {
			hash := multiplier * values.Int64(row)
			m.count(i, int32(hash+hash>>32)&math.MaxInt32)
		}
		return nil
	}
	first := murmur.Bytes(0, values.Text(row))
	step := murmur.Bytes(first, values.Text(row))
	for i := range m.multipliers {
		m.count(i, int32(first+uint64(i)*step))
	}
	return nil
}

func (m *countMin) count(row int, hash int32) {
	place := int(hash) % m.width
	m.counters[row*m.width+max(place, -place)]++
}

// merge is only given the sketches of the same call, which have the same shape.
func (m *countMin) merge(encoded []byte) error {
	const totalAt = 4
	m.total += int64(binary.BigEndian.Uint64(encoded[totalAt:]))
	counters := encoded[len(encoded)-8*len(m.counters):]
	for i := range m.counters {
		m.counters[i] += int64(binary.BigEndian.Uint64(counters[8*i:]))
	}
	return nil
}

func (m *countMin) encode() (encoded []byte, err error) {
	const version int32 = 1
	for _, field := range []any{version, m.total, int32(len(m.multipliers)), int32(m.width), m.multipliers, m.counters} {
		if encoded, err = binary.Append(encoded, binary.BigEndian, field); err != nil {
			return nil, err
		}
	}
	return encoded, nil
}

func (m *countMin) size() int64 { return 8 * int64(len(m.multipliers)+len(m.counters)) }
