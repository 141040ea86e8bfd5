package sketch

import (
	"encoding/binary"
	"math"

	"github.com/apache/datasketches-go/hll"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

const invalidHLL sqlerr.Condition = "HLL_INVALID_INPUT_SKETCH_BUFFER"

var (
	hllSize = sizeParam{
		name: "lgConfigK", least: 4, usual: 12, most: 21, outOfRange: "HLL_INVALID_LG_K", notConstant: "HLL_K_MUST_BE_CONSTANT",
	}
	allowDifferentSizes = function.Boolean("allowDifferentLgConfigK").Optional()
)

var hllFuncs = []*function.Func{
	{
		Name: "hll_sketch_agg", IsAggregate: true,
		Params: []function.Param{
			function.Only("col", "an int, bigint, string or binary", func(t *columnar.Type) bool {
				return isKind(t, columnar.KindInt, columnar.KindBigInt, columnar.KindString, columnar.KindBinary)
			}, columnar.Int),
			hllSize.param(),
		},
		Doc:     "A HyperLogLog sketch of the distinct values, with 2^lgConfigK buckets: by default 2^12.",
		Example: function.Example{SQL: "hll_sketch_estimate(hll_sketch_agg(x)) FROM VALUES 7, 8, 8 AS t(x)", Want: "2"},
		Bind: func(s *function.Site) expr.Expr {
			lgK := hllSize.read(s, 1)
			return aggregation[*hllUnion]{invalid: invalidHLL, add: (*hllUnion).add, start: func() (*hllUnion, error) {
				union, err := hll.NewUnion(lgK)
				return &hllUnion{union: union}, err
			}}.bind(s, lgK, countedForm(s, s.Args[0]))
		},
	},
	{
		Name: "hll_union_agg", IsAggregate: true, Params: []function.Param{sketchParam("sketch"), allowDifferentSizes},
		Doc:     "The union of HyperLogLog sketches, which must be of one size unless the second argument is true.",
		Example: function.Example{SQL: "hll_sketch_estimate(hll_union_agg(s)) FROM (SELECT hll_sketch_agg(id) s FROM range(6) GROUP BY id % 2)", Want: "6"},
		Bind: func(s *function.Site) expr.Expr {
			anySize := len(s.Args) > 1 && columnar.At[bool](s.Constant(s.Args[1]), 0)
			start := func() (*hllUnion, error) { return &hllUnion{anySize: anySize}, nil }
			return aggregation[*hllUnion]{invalid: invalidHLL, start: start}.bind(s, anySize, s.Args[0])
		},
	},
	{
		Name: "hll_union", Params: []function.Param{sketchParam("first"), sketchParam("second"), allowDifferentSizes},
		Doc:     "The union of two HyperLogLog sketches, which must be of one size unless the third argument is true.",
		Example: function.Example{SQL: "hll_sketch_estimate(hll_union(hll_sketch_agg(id), hll_sketch_agg(id + 1))) FROM range(3)", Want: "4"},
		Bind: function.Returns(columnar.Binary, bytesKernel(invalidHLL, func(c *kernel.Call, row int) ([]byte, error) {
			return combined(&hllUnion{anySize: len(c.Args) > 2 && columnar.At[bool](c.Args[2], row)}, c, row)
		})),
	},
	{
		Name: "hll_sketch_estimate", Params: []function.Param{sketchParam("sketch")},
		Doc:     "About how many distinct values a HyperLogLog sketch stands for.",
		Example: function.Example{SQL: "hll_sketch_estimate(hll_sketch_agg(id % 5)) FROM range(100)", Want: "5"},
		Bind: function.Returns(columnar.BigInt, numberKernel(invalidHLL, func(c *kernel.Call, row int) (int64, error) {
			sketch, err := decodeHLL(bytesAt(c, 0, row))
			if err != nil {
				return 0, err
			}
			estimate, err := sketch.GetEstimate()
			return int64(math.Round(estimate)), err
		})),
	},
}

// Places in an encoded sketch, and its modes. A small one is a list or a set of coupons, which are hashes.
const (
	lgKAt, lgTableAt, flagsAt, modeAt, bucketsAt = 3, 4, 5, 7, 40
	setMode, bucketsMode, modeMask               = 1, 2, 3
)

// decodeHLL first checks the sizes in the header, which the library would allocate unseen.
func decodeHLL(encoded []byte) (hll.HllSketch, error) {
	if len(encoded) <= modeAt || int(max(encoded[lgKAt], encoded[lgTableAt])) > hllSize.most {
		return nil, errBadHeader
	}
	// By mode, where the entries of a hash table are counted: a set's coupons, or the buckets that have overflowed.
	countAt := [4]int{setMode: 8, bucketsMode: 36}[encoded[modeAt]&modeMask]
	if countAt > 0 && (len(encoded) < countAt+4 || int64(binary.LittleEndian.Uint32(encoded[countAt:])) > int64(len(encoded))) {
		return nil, errBadHeader
	}
	return hll.NewHllSketchFromSlice(encoded, true)
}

// An hllUnion without a union takes the size of the first sketch that it merges.
type hllUnion struct {
	union   hll.Union
	anySize bool
}

func (u *hllUnion) add(values *columnar.Vector, row int) error {
	if values.Type.Kind == columnar.KindBigInt {
		return u.union.UpdateInt64(values.Int64(row))
	}
	return u.union.UpdateString(values.Text(row))
}

func (u *hllUnion) merge(encoded []byte) error {
	sketch, err := decodeHLL(encoded)
	if err != nil {
		return err
	}
	lgK := sketch.GetLgConfigK()
	if u.union != nil && lgK != u.union.GetLgConfigK() && !u.anySize {
		return sqlerr.New("HLL_UNION_DIFFERENT_LG_K",
			"The sketches have the sizes %d and %d. Pass true for allowDifferentLgConfigK to merge them.", u.union.GetLgConfigK(), lgK)
	}
	if u.union == nil || lgK < u.union.GetLgConfigK() {
		if err := u.restart(lgK); err != nil {
			return err
		}
	}
	return u.take(sketch)
}

// take merges a sketch that is at least as large as the union.
func (u *hllUnion) take(sketch hll.HllSketch) error {
	sketch, err := sketch.CopyAs(hll.TgtHllTypeHll8)
	if err == nil && sketch.GetLgConfigK() > u.union.GetLgConfigK() {
		sketch, err = folded(sketch, u.union.GetLgConfigK())
	}
	if err != nil {
		return err
	}
	return u.union.UpdateSketch(sketch)
}

// folded reduces the buckets of a sketch, of a byte each, to 2^lgK. The library can merge only coupons into a smaller union.
func folded(sketch hll.HllSketch, lgK int) (hll.HllSketch, error) {
	const outOfOrder, needsRecount = 16, 32
	encoded, err := sketch.ToUpdatableSlice()
	if err != nil || encoded[modeAt]&modeMask != bucketsMode {
		return sketch, err
	}
	buckets := encoded[bucketsAt:]
	for i, value := range buckets {
		target := &buckets[i%(1<<lgK)]
		*target = max(*target, value)
	}
	encoded[lgKAt] = byte(lgK)
	encoded[flagsAt] |= outOfOrder | needsRecount
	return hll.NewHllSketchFromSlice(encoded[:bucketsAt+1<<lgK], true)
}

// restart moves what has been merged into a union of another size.
func (u *hllUnion) restart(lgK int) (err error) {
	var merged hll.HllSketch
	if u.union != nil {
		if merged, err = u.union.GetResult(hll.TgtHllTypeHll8); err != nil {
			return err
		}
	}
	if u.union, err = hll.NewUnion(lgK); err != nil || merged == nil {
		return err
	}
	return u.take(merged)
}

func (u *hllUnion) encode() ([]byte, error) {
	if u.union == nil {
		if err := u.restart(hllSize.usual); err != nil {
			return nil, err
		}
	}
	return u.union.ToUpdatableSlice()
}

// size doubles the bytes of the coupons, which the library holds in 64 bits each.
func (u *hllUnion) size() int64 { return 2 * int64(u.union.GetUpdatableSerializationBytes()) }
