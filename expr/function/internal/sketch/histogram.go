package sketch

import (
	"encoding/binary"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/loop"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

var histogramNumeric = &function.Func{
	Name: "histogram_numeric", IsAggregate: true,
	Params:  []function.Param{loop.Quantity("col"), function.Int("nBins")},
	Doc:     "A histogram of at most nBins bins of any width, as structs of a bin's center x and its count y. It depends on the order of the rows.",
	Example: function.Example{SQL: "histogram_numeric(x, 2) FROM VALUES 1, 3, 10 AS t(x)", Want: `[{"x":2,"y":2.0},{"x":10,"y":1.0}]`},
	Bind: func(s *function.Site) expr.Expr {
		given := s.Constant(s.Args[1])
		limit := int(given.Int64(0))
		if given.IsNull(0) || limit < 2 {
			return s.Mismatch("there must be at least 2 bins")
		}
		start := func() (*histogram, error) { return &histogram{limit: limit, ties: newJavaRandom(tieSeed)}, nil }
		x := loop.InDoubleOrInteger(s, s.Args[0])
		encoded := aggregation[*histogram]{invalid: sqlerr.InvalidParameter, start: start, add: (*histogram).add, ordered: true}.bind(s, limit, x)
		bins := s.Apply(binsOf(x.Type()), &kernel.Scalar{Infallible: true, Run: listBins}, encoded)
		return s.Call("try_cast", bins, expr.Null(binsOf(s.Args[0].Type())))
	},
}

func binsOf(center *columnar.Type) *columnar.Type {
	return columnar.Array(columnar.Struct(columnar.Field{Name: "x", Type: center}, columnar.Field{Name: "y", Type: columnar.Double}))
}

// listBins decodes histograms. An empty one is null.
func listBins(c *kernel.Call) *columnar.Vector {
	var centers, counts []float64
	offsets := columnar.Zeros[int32](c.Arena, c.Len+1)
	for row := range c.Len {
		bins, err := decodeBins(bytesAt(c, 0, row))
		if err != nil || len(bins) == 0 {
			c.SetNull(row)
		}
		for _, b := range bins {
			centers, counts = append(centers, b.Center), append(counts, b.Count)
		}
		offsets[row+1] = int32(len(centers))
	}
	fields := []*columnar.Vector{loop.FromDoubles(c.Arena, c.Type.Elem.Fields[0].Type, centers), columnar.Of(c.Arena, columnar.Double, counts)}
	return columnar.NewList(c.Arena, c.Type, offsets, columnar.NewStruct(c.Arena, c.Type.Elem, len(centers), fields))
}

// A histogram is that of Ben-Haim and Tom-Tov, "A streaming parallel decision tree algorithm": each new value is a bin,
// and the nearest two are joined whenever there are too many.
type histogram struct {
	limit int
	bins  []bin // by their centers
	// ties chooses among pairs that are equally near, as Spark does.
	ties javaRandom
}

const tieSeed = 31183

type bin struct{ Center, Count float64 }

const binBytes = 16

func compareBins(a, b bin) int { return columnar.CompareFloats(a.Center, b.Center) }

func (h *histogram) add(values *columnar.Vector, row int) error {
	added := bin{Count: 1}
	if values.Type.Kind == columnar.KindDouble {
		added.Center = columnar.At[float64](values, row)
	} else {
		added.Center = float64(values.Int64(row))
	}
	if i, found := slices.BinarySearchFunc(h.bins, added, compareBins); found {
		h.bins[i].Count++
	} else {
		h.bins = slices.Insert(h.bins, i, added)
	}
	h.trim()
	return nil
}

func (h *histogram) trim() {
	for len(h.bins) > h.limit {
		i := h.nearestPair()
		left, right := h.bins[i], h.bins[i+1]
		count := left.Count + right.Count
		center := float64(left.Center*(left.Count/count)) + float64(right.Center/count*right.Count) // never fused
		h.bins = slices.Replace(h.bins, i, i+2, bin{center, count})
	}
}

func (h *histogram) nearestPair() (nearest int) {
	least, equals := h.bins[1].Center-h.bins[0].Center, 1.0
	for i := 1; i < len(h.bins)-1; i++ {
		switch gap := h.bins[i+1].Center - h.bins[i].Center; {
		case gap < least:
			nearest, least, equals = i, gap, 1
		case gap == least:
			equals++
			if h.ties.fraction() <= 1/equals {
				nearest = i
			}
		}
	}
	return nearest
}

// merge joins the bins that have the same center, so that a histogram of few distinct values is exact however its rows were divided.
func (h *histogram) merge(encoded []byte) error {
	others, err := decodeBins(encoded)
	all := slices.Concat(h.bins, others)
	slices.SortFunc(all, compareBins)
	h.bins = h.bins[:0]
	for i, b := range all {
		if i > 0 && compareBins(all[i-1], b) == 0 {
			h.bins[len(h.bins)-1].Count += b.Count
		} else {
			h.bins = append(h.bins, b)
		}
	}
	h.trim()
	return err
}

func (h *histogram) encode() ([]byte, error) { return binary.Append(nil, binary.LittleEndian, h.bins) }

func decodeBins(encoded []byte) ([]bin, error) {
	bins := make([]bin, len(encoded)/binBytes)
	_, err := binary.Decode(encoded, binary.LittleEndian, bins)
	return bins, err
}

func (h *histogram) size() int64 { return binBytes * int64(cap(h.bins)) }
