package aggregate

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
)

// The precisions that HyperLogLog++ is defined for, in bits of a register's number.
const leastPrecision, mostPrecision = 4, 18

var approxCountDistinct = &function.Func{
	Name:    "approx_count_distinct",
	Params:  []function.Param{function.Orderable("col"), function.Double("relativeSD").Optional()},
	Doc:     "An estimate by HyperLogLog of the number of distinct values, with a relative standard deviation of by default 0.05.",
	Example: function.Example{SQL: "approx_count_distinct(x) FROM VALUES 1, 2, 2, NULL AS t(x)", Want: "2"},
	Bind: func(s *function.Site) expr.Expr {
		deviation := 0.05
		if len(s.Args) > 1 {
			deviation = columnar.At[float64](s.Constant(s.Args[1]), 0)
		}
		precision := math.Ceil(2 * math.Log2(1.106/deviation))
		if !(leastPrecision <= precision && precision <= mostPrecision) {
			return s.Fail("FAILED_FUNCTION_CALL", "The relative standard deviation of approx_count_distinct must be between 0.0022 and 0.39.")
		}
		return s.Aggregate(columnar.BigInt, &kernel.Aggregate{
			State:   []*columnar.Type{columnar.Binary},
			New:     func() kernel.Accumulator { return &hyperLogLog{precision: int(precision)} },
			Growing: true, // it does not grow, but is too large to keep for every group unchecked
		}, fmt.Sprint("precision=", precision), unlessNull(s, s.Args[0], s.Call("xxhash64", s.Args[0])))
	},
}

// A hyperLogLog has 2^precision registers for each group. A hash's first bits pick
// one, which keeps the longest run of zeros that followed them, plus one.
type hyperLogLog struct {
	precision int
	registers []uint8
}

func (h *hyperLogLog) Resize(n int)        { h.registers = kernel.Resized(h.registers, n<<h.precision) }
func (h *hyperLogLog) Size() int64         { return int64(cap(h.registers)) }
func (h *hyperLogLog) group(g int) []uint8 { return h.registers[g<<h.precision : (g+1)<<h.precision] }

func (h *hyperLogLog) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	registers, p := h.registers, uint(h.precision)&63
	for i, hash := range columnar.Values[uint64](args[0].Flatten(a))[:len(groups)] {
		register := &registers[int(groups[i])<<p|int(hash>>(64-p))]
		*register = max(*register, uint8(bits.LeadingZeros64(hash<<p|1<<(p-1))+1))
	}
	return nil
}

func (h *hyperLogLog) Merge(_ *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	for i, g := range groups {
		registers, others := h.group(int(g)), columnar.AsBytes(state[0].Text(i))
		if len(others) == len(registers) {
			for r, other := range others {
				registers[r] = max(registers[r], other)
			}
			continue
		}
		for ; len(others) > 0; others = others[4:] {
			r := binary.LittleEndian.Uint32(others) >> 8
			registers[r] = max(registers[r], others[0])
		}
	}
	return nil
}

func (h *hyperLogLog) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	w, scratch := columnar.NewTextWriter(a, columnar.Binary, to-from), columnar.Alloc[byte](a, 2<<h.precision)
	for g := from; g < to; g++ {
		w.SetBytes(g-from, shortest(scratch[:0], h.group(g)))
	}
	return []*columnar.Vector{w.Vector()}
}

// shortest returns the registers as they are, or if that is shorter the value and
// number of each that is not empty. Small groups then spill a few bytes each.
func shortest(sparse []byte, registers []uint8) []byte {
	for at := 0; at < len(registers); at += 8 {
		for word := binary.LittleEndian.Uint64(registers[at:]); word != 0; {
			i := bits.TrailingZeros64(word) / 8
			sparse, word = binary.LittleEndian.AppendUint32(sparse, uint32(at+i)<<8|uint32(registers[at+i])), word&^(0xff<<(8*i))
		}
		if len(sparse) >= len(registers) {
			return registers
		}
	}
	return sparse
}

func (h *hyperLogLog) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	counts := columnar.Alloc[int64](a, to-from)
	for i := range counts {
		counts[i] = int64(math.Round(h.estimate(h.group(from + i))))
	}
	return columnar.Of(a, columnar.BigInt, counts), nil
}

// linearUpTo is the estimate, by precision, up to which counting the empty
// registers is best (Heule, Nunkesser and Hall, "HyperLogLog in practice").
var linearUpTo = [...]float64{leastPrecision: 10, 20, 40, 80, 220, 400, 900, 1800, 3100, 6500, 11500, 20000, 50000, 120000, 350000}

func (h *hyperLogLog) estimate(registers []uint8) float64 {
	m, empty := float64(len(registers)), float64(bytes.Count(registers, []byte{0}))
	if linear := m * math.Log(m/empty); linear <= linearUpTo[h.precision] {
		return linear
	}
	var histogram [64]int
	for _, register := range registers {
		histogram[register&63]++
	}
	var sum float64
	for run := len(histogram) - 1; run > 0; run-- {
		sum = (sum + float64(histogram[run])) / 2
	}
	alpha := 0.7213 / (1 + 1.079/m)
	if h.precision < 7 {
		alpha = [...]float64{leastPrecision: 0.673, 0.697, 0.709}[h.precision]
	}
	if raw := alpha * m * m / (sum + empty); raw >= 5*m {
		return raw
	}
	// In between, the raw estimate is biased. Spark corrects it from tables; this is
	// the series of Ertl, "New cardinality estimation algorithms for HyperLogLog sketches".
	x := empty / m
	sigma := x
	for weight := 1.0; x > 0; weight *= 2 {
		x *= x
		sigma += x * weight
	}
	return alpha * m * m / (sum + m*sigma)
}
