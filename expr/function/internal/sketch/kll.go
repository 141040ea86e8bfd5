package sketch

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"

	"github.com/apache/datasketches-go/common"
	"github.com/apache/datasketches-go/kll"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

const invalidKLL sqlerr.Condition = "KLL_INVALID_INPUT_SKETCH_BUFFER"

var kllSize = sizeParam{
	name: "k", least: 8, usual: 200, most: math.MaxUint16, outOfRange: sqlerr.DatatypeMismatch, notConstant: sqlerr.DatatypeMismatch,
}

// largestK is the most for which the library computes the sizes of levels without overflow.
const largestK = math.MaxInt16

type kllItem interface{ int64 | float32 | float64 }

// A kllFamily is the functions of the quantile sketches of one type of item.
type kllFamily[T kllItem] struct {
	item    *columnar.Type
	accepts function.Param
	serde   common.ItemSketchSerde[T]
	// class is the sketch's name in Java, which heads its description.
	class string
	// two is how the item 2 prints.
	two string
}

var (
	kllOfBigInts = kllFamily[int64]{
		item: columnar.BigInt, serde: common.ItemSketchLongSerDe{}, class: "KllLongsSketch", two: "2",
		accepts: function.Only("col", "an integer", (*columnar.Type).IsInteger, columnar.BigInt),
	}
	kllOfFloats = kllFamily[float32]{
		item: columnar.Float, serde: common.ItemSketchFloatSerDe{}, class: "KllFloatsSketch", two: "2.0",
		accepts: function.Only("col", "a float", columnar.Float.Equal, columnar.Float),
	}
	kllOfDoubles = kllFamily[float64]{
		item: columnar.Double, serde: common.ItemSketchDoubleSerDe{}, class: "KllDoublesSketch", two: "2.0",
		accepts: function.Only("col", "a float or double", func(t *columnar.Type) bool {
			return isKind(t, columnar.KindFloat, columnar.KindDouble)
		}, columnar.Double),
	}
)

func (f kllFamily[T]) funcs() []*function.Func {
	name := func(verb string) string { return "kll_sketch_" + verb + "_" + f.item.String() }
	built := fmt.Sprintf("%s(CAST(id AS %v))", name("agg"), f.item)
	example := func(want, format string, args ...any) function.Example {
		return function.Example{SQL: fmt.Sprintf(format, args...) + " FROM range(1, 5)", Want: want}
	}
	one := []function.Param{sketchParam("sketch")}
	return []*function.Func{
		{
			Name: name("agg"), IsAggregate: true, Params: []function.Param{f.accepts, kllSize.param()}, Bind: f.bindAggregate,
			Doc:     "A KLL sketch of how the values are distributed. It is exact up to k of them, by default 200, and then keeps a random sample.",
			Example: example("4", "%s(%s)", name("get_n"), built),
		},
		{
			Name: name("merge"), Params: twoSketches, Doc: "A KLL sketch of the values of two.",
			Example: example("8", "%s(%s(%s, %[3]s))", name("get_n"), name("merge"), built),
			Bind: function.Returns(columnar.Binary, bytesKernel(invalidKLL, func(c *kernel.Call, row int) ([]byte, error) {
				return combined(&kllSummary[T]{family: &f}, c, row)
			})),
		},
		{
			Name: name("get_n"), Params: one, Doc: "How many values a KLL sketch stands for.",
			Example: example("4", "%s(%s)", name("get_n"), built),
			Bind: function.Returns(columnar.BigInt, askKLL(f, func(sketch *kll.ItemsSketch[T], _ *kernel.Call, _ int) (int64, error) {
				return int64(sketch.GetN()), nil
			})),
		},
		{
			Name: name("get_quantile"), Params: []function.Param{sketchParam("sketch"), oneOrMany("rank", columnar.Double)},
			Doc:     "The value of a KLL sketch at a rank from 0 to 1, or one for each of an array of ranks.",
			Example: example(f.two, "%s(%s, 0.5)", name("get_quantile"), built),
			Bind:    forEachQuestion(f.item, askKLL(f, quantile[T])),
		},
		{
			Name: name("get_rank"), Params: []function.Param{sketchParam("sketch"), oneOrMany("value", f.item)},
			Doc:     "The share of a KLL sketch's values that are at most a value, or one for each of an array of values.",
			Example: example("0.75", "%s(%s, 3)", name("get_rank"), built),
			Bind: forEachQuestion(columnar.Double, askKLL(f, func(sketch *kll.ItemsSketch[T], c *kernel.Call, row int) (float64, error) {
				return sketch.GetRank(columnar.At[T](c.Args[1], row), true)
			})),
		},
		{
			Name: name("to_string"), Params: one, Doc: "A description of a KLL sketch, for people to read.",
			Example: example("true", "%s(%s) RLIKE 'N +: 4'", name("to_string"), built),
			Bind:    function.Returns(columnar.String, bytesKernel(invalidKLL, f.describe)),
		},
	}
}

// oneOrMany accepts what converts to a type, or an array of such.
func oneOrMany(name string, t *columnar.Type) function.Param {
	one := function.Typed(name, t)
	return function.Param{Name: name, Expects: one.Expects + " or an array of them", Coerce: func(from *columnar.Type) *columnar.Type {
		if from.Kind == columnar.KindArray && one.Coerce(from.Elem) != nil {
			return columnar.Array(t)
		}
		return one.Coerce(from)
	}}
}

// forEachQuestion binds a kernel of a sketch and a number, or of a sketch and each number in an array.
func forEachQuestion(result *columnar.Type, k *kernel.Scalar) func(*function.Site) expr.Expr {
	return func(s *function.Site) expr.Expr {
		sketch, questions := s.Args[0], s.Args[1]
		if questions.Type().Kind != columnar.KindArray {
			return s.Apply(result, k, sketch, questions)
		}
		question := expr.NewAttribute("question", questions.Type().Elem)
		answers := s.Call("transform", questions, &expr.Lambda{Params: []*expr.Attribute{question}, Body: s.Apply(result, k, sketch, question)})
		return s.Call("if", s.Call("isnull", sketch), expr.Null(answers.Type()), answers)
	}
}

func askKLL[T kllItem, Answer columnar.Fixed](f kllFamily[T], ask func(*kll.ItemsSketch[T], *kernel.Call, int) (Answer, error)) *kernel.Scalar {
	return numberKernel(invalidKLL, func(c *kernel.Call, row int) (Answer, error) {
		sketch, err := f.decode(bytesAt(c, 0, row))
		if err != nil {
			return *new(Answer), err
		}
		return ask(sketch, c, row)
	})
}

func quantile[T kllItem](sketch *kll.ItemsSketch[T], c *kernel.Call, row int) (T, error) {
	rank := columnar.At[float64](c.Args[1], row)
	if !(0 <= rank && rank <= 1) {
		return 0, sqlerr.New("KLL_SKETCH_INVALID_QUANTILE_RANGE", "The rank %v is not between 0 and 1.", rank)
	}
	return sketch.GetQuantile(rank, true)
}

func (f kllFamily[T]) describe(c *kernel.Call, row int) ([]byte, error) {
	sketch, err := f.decode(bytesAt(c, 0, row))
	if err != nil {
		return nil, err
	}
	text := fmt.Appendf(nil, "\n### Kll%s Summary:\n", f.class)
	line := func(label string, value any) { text = fmt.Appendf(text, "   %-23s: %v\n", label, value) }
	line("K", sketch.GetK())
	line("N", sketch.GetN())
	line("Estimation Mode", sketch.IsEstimationMode())
	line("Retained Items", sketch.GetNumRetained())
	if least, err := sketch.GetMinItem(); err == nil {
		line("Min Item", least)
	}
	if most, err := sketch.GetMaxItem(); err == nil {
		line("Max Item", most)
	}
	return text, nil
}

func (f kllFamily[T]) decode(encoded []byte) (*kll.ItemsSketch[T], error) {
	const kAt = 4
	if len(encoded) >= kAt+2 && binary.LittleEndian.Uint16(encoded[kAt:]) > largestK {
		return nil, fmt.Errorf("its k is above %d", largestK)
	}
	return kll.NewKllItemsSketchFromSlice(encoded, cmp.Less[T], boundedSerde[T]{f.serde})
}

// A boundedSerde refuses to allocate more items than there are bytes.
type boundedSerde[T kllItem] struct{ common.ItemSketchSerde[T] }

func (b boundedSerde[T]) DeserializeManyFromSlice(encoded []byte, offset, items int) ([]T, error) {
	if items > len(encoded) {
		return nil, errBadHeader
	}
	return b.ItemSketchSerde.DeserializeManyFromSlice(encoded, offset, items)
}

func (f kllFamily[T]) bindAggregate(s *function.Site) expr.Expr {
	const narrowestLevel = 8 // the only width that Spark writes
	k := min(kllSize.read(s, 1), largestK)
	return aggregation[*kllSummary[T]]{invalid: invalidKLL, add: (*kllSummary[T]).add, start: func() (*kllSummary[T], error) {
		sketch, err := kll.NewKllItemsSketch(uint16(k), narrowestLevel, cmp.Less[T], f.serde)
		return &kllSummary[T]{family: &f, sketch: sketch}, err
	}}.bind(s, k, s.Cast(s.Args[0], f.item))
}

// A kllSummary without a sketch starts as the first one that it merges.
type kllSummary[T kllItem] struct {
	family *kllFamily[T]
	sketch *kll.ItemsSketch[T]
}

func (k *kllSummary[T]) add(values *columnar.Vector, row int) error {
	if item := columnar.At[T](values, row); !math.IsNaN(float64(item)) {
		k.sketch.Update(item)
	}
	return nil
}

func (k *kllSummary[T]) merge(encoded []byte) error {
	other, err := k.family.decode(encoded)
	switch {
	case err != nil:
		return err
	case k.sketch == nil:
		k.sketch = other
	default:
		k.sketch.Merge(other)
	}
	return nil
}

func (k *kllSummary[T]) encode() ([]byte, error) { return k.sketch.ToSlice() }

// size counts 8 bytes an item. The levels start with room for k items, and grow to three times that.
func (k *kllSummary[T]) size() int64 {
	return 8 * int64(k.sketch.GetK()) * int64(1+2*columnar.Bit(k.sketch.IsEstimationMode()))
}
