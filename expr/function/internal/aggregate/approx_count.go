package aggregate

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"slices"
	"unsafe"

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
			Growing: true,
		}, fmt.Sprint("precision=", precision), unlessNull(s, s.Args[0], s.Call("xxhash64", s.Args[0])))
	},
}

// A hyperLogLog has 2^precision registers for each group. A hash's first bits pick
// one, which keeps the longest run of zeros that followed them, plus one.
type hyperLogLog struct {
	precision int
	groups    []registerList
	pages     [][]uint8 // each with the registers of a few groups
	dense     int       // how many groups have theirs in pages
}

// A registerList holds a small group's registers that are not empty, each as its
// number and, in the lowest byte, its value.
type registerList struct {
	entries [15]uint32
	// count is the number of entries; or, once they have overflowed, the complement
	// of the group's place in the pages.
	count int32
}

const groupsPerPage = 8

func (h *hyperLogLog) Resize(n int) {
	if h.groups = kernel.Resized(h.groups, n); n == 0 {
		h.pages, h.dense = nil, 0
	}
}

func (h *hyperLogLog) Size() int64 {
	return int64(cap(h.groups)*int(unsafe.Sizeof(registerList{})) + len(h.pages)*groupsPerPage<<h.precision)
}

// registers returns all those of a group, moving them to the pages if need be.
func (h *hyperLogLog) registers(list *registerList) []uint8 {
	entries := list.entries[:max(list.count, 0)]
	if list.count >= 0 {
		if h.dense%groupsPerPage == 0 {
			h.pages = append(h.pages, make([]uint8, groupsPerPage<<h.precision))
		}
		list.count = ^int32(h.dense)
		h.dense++
	}
	place := uint(^list.count)
	registers := h.pages[place/groupsPerPage][place%groupsPerPage<<h.precision:][:1<<h.precision]
	for _, entry := range entries {
		registers[entry>>8] = uint8(entry)
	}
	return registers
}

// raise makes a register at least an entry's value.
func (h *hyperLogLog) raise(list *registerList, entry uint32) {
	for i := range list.count {
		if held := &list.entries[i]; *held>>8 == entry>>8 {
			*held = max(*held, entry)
			return
		}
	}
	// A list stays shorter than the registers, which tells the two apart in a state.
	if n := int(list.count); n >= 0 && n < len(list.entries) && 4*(n+1) < 1<<h.precision {
		list.entries[n] = entry
		list.count++
		return
	}
	register := &h.registers(list)[entry>>8]
	*register = max(*register, uint8(entry))
}

func (h *hyperLogLog) Update(a *columnar.Arena, groups []int32, args []*columnar.Vector) error {
	p := uint(h.precision) & 63
	for i, hash := range columnar.Values[uint64](args[0].Flatten(a))[:len(groups)] {
		h.raise(&h.groups[groups[i]], uint32(hash>>(64-p))<<8|uint32(bits.LeadingZeros64(hash<<p|1<<(p-1))+1))
	}
	return nil
}

func (h *hyperLogLog) Merge(_ *columnar.Arena, groups []int32, state []*columnar.Vector) error {
	for i, g := range groups {
		others := columnar.AsBytes(state[0].Text(i))
		if len(others) < 1<<h.precision {
			for entry := range slices.Chunk(others, 4) {
				h.raise(&h.groups[g], binary.LittleEndian.Uint32(entry))
			}
			continue
		}
		registers := h.registers(&h.groups[g])
		for r, other := range others {
			registers[r] = max(registers[r], other)
		}
	}
	return nil
}

func (h *hyperLogLog) State(a *columnar.Arena, from, to int) []*columnar.Vector {
	w := columnar.NewTextWriter(a, columnar.Binary, to-from)
	for i := range to - from {
		if list := &h.groups[from+i]; list.count < 0 {
			w.SetBytes(i, h.registers(list))
		} else {
			w.SetBytes(i, columnar.Of(a, columnar.Int, list.entries[:list.count]).Data)
		}
	}
	return []*columnar.Vector{w.Vector()}
}

func (h *hyperLogLog) Result(a *columnar.Arena, from, to int) (*columnar.Vector, error) {
	counts := columnar.Alloc[int64](a, to-from)
	for i := range counts {
		counts[i] = int64(math.Round(h.estimate(&h.groups[from+i])))
	}
	return columnar.Of(a, columnar.BigInt, counts), nil
}

// linearUpTo is the estimate, by precision, up to which counting the empty
// registers is best (Heule, Nunkesser and Hall, "HyperLogLog in practice").
var linearUpTo = [...]float64{leastPrecision: 10, 20, 40, 80, 220, 400, 900, 1800, 3100, 6500, 11500, 20000, 50000, 120000, 350000}

func (h *hyperLogLog) estimate(list *registerList) float64 {
	m := float64(int(1) << h.precision)
	empty := m - float64(list.count)
	if list.count < 0 {
		empty = float64(bytes.Count(h.registers(list), []byte{0}))
	}
	linear := m * math.Log(m/empty)
	if linear <= linearUpTo[h.precision] {
		return linear
	}
	var histogram [64]int
	for _, register := range h.registers(list) {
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
	switch raw := alpha * m * m / (sum + empty); {
	case raw >= 5*m:
		return raw
	case raw <= 2.5*m && empty > 0:
		return linear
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
