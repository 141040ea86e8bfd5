package sketch

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"

	"github.com/apache/datasketches-go/theta"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

const invalidTheta sqlerr.Condition = "THETA_INVALID_INPUT_SKETCH_BUFFER"

var (
	thetaSize = sizeParam{
		name: "lgNomEntries", least: 4, usual: 12, most: 26,
		outOfRange: "THETA_INVALID_LG_NOM_ENTRIES", notConstant: "THETA_LG_NOM_ENTRIES_MUST_BE_CONSTANT",
	}
	twoSketches = []function.Param{sketchParam("first"), sketchParam("second")}
)

const (
	ofTwoSketches = "(theta_sketch_agg(id), theta_sketch_agg(id + 2))) FROM range(5)"
	ofTwoGroups   = "(s)) FROM (SELECT theta_sketch_agg(id % 3) s FROM range(5) GROUP BY id < 3)"
)

var thetaFuncs = []*function.Func{
	{
		Name: "theta_sketch_agg", IsAggregate: true,
		Params: []function.Param{
			function.Only("col", "an int, bigint, float, double, string, binary or array of ints or bigints", isThetaValue, columnar.Int),
			thetaSize.param(),
		},
		Doc:     "A Theta sketch of the distinct values. It is exact up to 2^lgNomEntries of them: by default 2^12.",
		Example: function.Example{SQL: "theta_sketch_estimate(theta_sketch_agg(x)) FROM VALUES 7, 8, 8 AS t(x)", Want: "2"},
		Bind: func(s *function.Site) expr.Expr {
			lgK := thetaSize.read(s, 1)
			start := func() (*thetaUnion, error) { return newThetaUnion(lgK), nil }
			return aggregation[*thetaUnion]{invalid: invalidTheta, start: start, add: (*thetaUnion).add}.bind(s, lgK, countedForm(s, s.Args[0]))
		},
	},
	{
		Name: "theta_union_agg", IsAggregate: true, Params: []function.Param{sketchParam("sketch"), thetaSize.param()},
		Doc:     "A Theta sketch of the values that are in any of the sketches.",
		Example: function.Example{SQL: "theta_sketch_estimate(theta_union_agg" + ofTwoGroups, Want: "3"},
		Bind: func(s *function.Site) expr.Expr {
			lgK := thetaSize.read(s, 1)
			start := func() (*thetaUnion, error) { return newThetaUnion(lgK), nil }
			return aggregation[*thetaUnion]{invalid: invalidTheta, start: start}.bind(s, lgK, s.Args[0])
		},
	},
	{
		Name: "theta_intersection_agg", IsAggregate: true, Params: []function.Param{sketchParam("sketch")},
		Doc:     "A Theta sketch of the values that are in all of the sketches, of which there must be at least one.",
		Example: function.Example{SQL: "theta_sketch_estimate(theta_intersection_agg" + ofTwoGroups, Want: "2"},
		Bind: func(s *function.Site) expr.Expr {
			start := func() (*thetaIntersection, error) { return newThetaIntersection(), nil }
			return aggregation[*thetaIntersection]{invalid: invalidTheta, start: start}.bind(s, "", s.Args[0])
		},
	},
	{
		Name: "theta_union", Params: []function.Param{sketchParam("first"), sketchParam("second"), thetaSize.param()},
		Doc:     "A Theta sketch of the values that are in either of two.",
		Example: function.Example{SQL: "theta_sketch_estimate(theta_union" + ofTwoSketches, Want: "7"},
		Bind: func(s *function.Site) expr.Expr {
			lgK := thetaSize.read(s, 2)
			return s.Apply(columnar.Binary, bytesKernel(invalidTheta, func(c *kernel.Call, row int) ([]byte, error) {
				return combined(newThetaUnion(lgK), c, row)
			}), s.Args...)
		},
	},
	{
		Name: "theta_intersection", Params: twoSketches,
		Doc:     "A Theta sketch of the values that are in both of two.",
		Example: function.Example{SQL: "theta_sketch_estimate(theta_intersection" + ofTwoSketches, Want: "3"},
		Bind: function.Returns(columnar.Binary, bytesKernel(invalidTheta, func(c *kernel.Call, row int) ([]byte, error) {
			return combined(newThetaIntersection(), c, row)
		})),
	},
	{
		Name: "theta_difference", Params: twoSketches,
		Doc:     "A Theta sketch of the values that are in the first and not in the second.",
		Example: function.Example{SQL: "theta_sketch_estimate(theta_difference" + ofTwoSketches, Want: "2"},
		Bind: function.Returns(columnar.Binary, bytesKernel(invalidTheta, func(c *kernel.Call, row int) ([]byte, error) {
			first, firstErr := decodeTheta(bytesAt(c, 0, row))
			second, secondErr := decodeTheta(bytesAt(c, 1, row))
			if err := errors.Join(firstErr, secondErr); err != nil {
				return nil, err
			}
			return encodeTheta(theta.ANotB(first, second, theta.DefaultSeed, true))
		})),
	},
	{
		Name: "theta_sketch_estimate", Params: []function.Param{sketchParam("sketch")},
		Doc:     "About how many distinct values a Theta sketch stands for.",
		Example: function.Example{SQL: "theta_sketch_estimate(theta_sketch_agg(id % 5)) FROM range(100)", Want: "5"},
		Bind: function.Returns(columnar.BigInt, numberKernel(invalidTheta, func(c *kernel.Call, row int) (int64, error) {
			sketch, err := decodeTheta(bytesAt(c, 0, row))
			if err != nil {
				return 0, err
			}
			return int64(math.Round(sketch.Estimate())), nil
		})),
	},
}

func isThetaValue(t *columnar.Type) bool {
	if t.Kind == columnar.KindArray {
		return isKind(t.Elem, columnar.KindInt, columnar.KindBigInt)
	}
	return isKind(t, columnar.KindInt, columnar.KindBigInt, columnar.KindFloat, columnar.KindDouble, columnar.KindString, columnar.KindBinary)
}

// decodeTheta refuses entries of no bits, of which a few bytes could claim billions.
func decodeTheta(encoded []byte) (*theta.CompactSketch, error) {
	const versionAt, entryBitsAt = 1, 3
	if len(encoded) > entryBitsAt && encoded[versionAt] == theta.CompressedSerialVersion && encoded[entryBitsAt] == 0 {
		return nil, errBadHeader
	}
	return theta.Decode(encoded, theta.DefaultSeed)
}

func encodeTheta(sketch *theta.CompactSketch, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	encoder := theta.NewEncoder(&encoded, true)
	err = encoder.Encode(sketch)
	return encoded.Bytes(), err
}

// bytesPerHash allows for the empty slots of a hash table.
const bytesPerHash = 32

// A thetaUnion keeps values apart from sketches, as the library does. Each part is made when it is first needed.
type thetaUnion struct {
	lgK      uint8
	values   *theta.QuickSelectUpdateSketch
	sketches *theta.Union
	merged   int64 // hashes
}

func newThetaUnion(lgK int) *thetaUnion { return &thetaUnion{lgK: max(uint8(lgK), theta.MinLgK)} }

// growth makes tables start small, since most groups are.
const growth = theta.ResizeX2

func (u *thetaUnion) add(values *columnar.Vector, row int) (err error) {
	if u.values == nil {
		u.values, err = theta.NewQuickSelectUpdateSketch(theta.WithUpdateSketchLgK(u.lgK), theta.WithUpdateSketchResizeFactor(growth))
		if err != nil {
			return err
		}
	}
	// An update's error says only that it changed nothing: the value is known, or not in the sample.
	switch values.Type.Kind {
	case columnar.KindBigInt:
		_ = u.values.UpdateInt64(values.Int64(row))
	case columnar.KindDouble:
		_ = u.values.UpdateFloat64(columnar.At[float64](values, row))
	case columnar.KindArray:
		u.addBytes(elementBytes(values, row))
	default:
		u.addBytes(columnar.AsBytes(values.Text(row)))
	}
	return nil
}

// addBytes also serves strings, since the library's UpdateString hashes them otherwise than Java does.
func (u *thetaUnion) addBytes(value []byte) {
	if len(value) > 0 {
		_ = u.values.UpdateBytes(value) // as in add
	}
}

// elementBytes returns an array of integers as Java lays it out, with zero for a null.
func elementBytes(arrays *columnar.Vector, row int) (out []byte) {
	elements, from, to := arrays.List(row)
	for e := from; e < to; e++ {
		var value int64
		if !elements.IsNull(e) {
			value = elements.Int64(e)
		}
		out = binary.LittleEndian.AppendUint64(out, uint64(value))[:len(out)+elements.Type.Width()]
	}
	return out
}

func (u *thetaUnion) union() (_ *theta.Union, err error) {
	if u.sketches == nil {
		u.sketches, err = theta.NewUnion(theta.WithUnionLgK(u.lgK), theta.WithUnionResizeFactor(growth))
	}
	return u.sketches, err
}

func (u *thetaUnion) merge(encoded []byte) error {
	sketch, decodeErr := decodeTheta(encoded)
	union, unionErr := u.union()
	if err := errors.Join(decodeErr, unionErr); err != nil {
		return err
	}
	u.merged = min(u.merged+int64(sketch.NumRetained()), 1<<u.lgK)
	return union.Update(sketch)
}

func (u *thetaUnion) encode() ([]byte, error) {
	if u.sketches == nil && u.values != nil {
		u.values.Trim()
		return encodeTheta(u.values.CompactOrdered(), nil)
	}
	union, err := u.union()
	if err == nil && u.values != nil {
		err = union.Update(u.values)
	}
	if err != nil {
		return nil, err
	}
	return encodeTheta(union.OrderedResult())
}

func (u *thetaUnion) size() int64 {
	hashes := u.merged
	if u.values != nil {
		hashes += int64(u.values.NumRetained())
	}
	return bytesPerHash * hashes
}

type thetaIntersection struct {
	common *theta.Intersection
	hashes int64 // at most
}

func newThetaIntersection() *thetaIntersection {
	return &thetaIntersection{common: theta.NewIntersection(), hashes: math.MaxInt64}
}

func (x *thetaIntersection) merge(encoded []byte) error {
	sketch, err := decodeTheta(encoded)
	if err != nil {
		return err
	}
	x.hashes = min(x.hashes, int64(sketch.NumRetained()))
	return x.common.Update(sketch)
}

func (x *thetaIntersection) encode() ([]byte, error) { return encodeTheta(x.common.OrderedResult()) }
func (x *thetaIntersection) size() int64             { return bytesPerHash * x.hashes }
