package columnar_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/vectortest"
)

// forVectors calls check with vectors of random types, forms and lengths.
func forVectors(t *testing.T, check func(r *rand.Rand, a *columnar.Arena, v *columnar.Vector) (got *columnar.Vector, want []string)) {
	t.Helper()
	for seed := range uint64(400) {
		r, a := rand.New(rand.NewPCG(seed, 0)), columnar.BorrowArena()
		v := vectortest.Vector(r, vectortest.Type(r, 2), 1+r.IntN(200))
		if got, want := check(r, a, v); !slices.Equal(vectortest.Texts(got), want) {
			t.Fatalf("seed %d, %s:\n got %q\nwant %q", seed, v.Type, vectortest.Texts(got), want)
		}
		a.Return()
	}
}

func randomRows(r *rand.Rand, v *columnar.Vector) (rows []int32, texts []string) {
	all := vectortest.Texts(v)
	for range r.IntN(150) {
		row := r.IntN(v.Len)
		rows, texts = append(rows, int32(row)), append(texts, all[row])
	}
	return rows, texts
}

func TestTake(t *testing.T) {
	forVectors(t, func(r *rand.Rand, a *columnar.Arena, v *columnar.Vector) (*columnar.Vector, []string) {
		rows, want := randomRows(r, v)
		return v.Take(a, rows).Flatten(a), want
	})
}

func TestConcatOfSlices(t *testing.T) {
	forVectors(t, func(r *rand.Rand, a *columnar.Arena, v *columnar.Vector) (*columnar.Vector, []string) {
		var parts []*columnar.Vector
		var want []string
		for range 1 + r.IntN(4) {
			from := r.IntN(v.Len)
			to := from + r.IntN(v.Len-from+1)
			parts, want = append(parts, v.Slice(a, from, to)), append(want, vectortest.Texts(v)[from:to]...)
			v = vectortest.Vector(r, v.Type, v.Len)
		}
		return columnar.Concat(a, v.Type, parts), want
	})
}

func TestInterleave(t *testing.T) {
	forVectors(t, func(r *rand.Rand, a *columnar.Arena, v *columnar.Vector) (*columnar.Vector, []string) {
		other := vectortest.Vector(r, v.Type, 1+r.IntN(50))
		want := slices.Repeat([]string{"NULL"}, v.Len+other.Len+r.IntN(3))
		var targets []int32
		for _, target := range r.Perm(len(want)) {
			targets = append(targets, int32(target))
		}
		for i, text := range append(vectortest.Texts(v), vectortest.Texts(other)...) {
			want[targets[i]] = text
		}
		rows := [][]int32{targets[:v.Len], targets[v.Len:][:other.Len]}
		return columnar.Interleave(a, v.Type, len(want), []*columnar.Vector{v, other}, rows), want
	})
}

func TestBuilder(t *testing.T) {
	forVectors(t, func(r *rand.Rand, _ *columnar.Arena, v *columnar.Vector) (*columnar.Vector, []string) {
		b, all := columnar.NewBuilder(v.Type), vectortest.Texts(v)
		var want []string
		for range 8 {
			switch row := r.IntN(v.Len); r.IntN(6) {
			case 0:
				b.Reset()
				want = nil
			case 1:
				b.AppendNull()
				want = append(want, "NULL")
			case 2:
				b.AppendRow(v, row)
				want = append(want, all[row])
			case 3:
				b.AppendRange(v, row, v.Len)
				want = append(want, all[row:]...)
			case 4:
				b.AppendVector(v)
				want = append(want, all...)
			default:
				rows, texts := randomRows(r, v)
				b.AppendRows(v, rows)
				want = append(want, texts...)
			}
		}
		return b.Finish(), want
	})
}

func TestEqualRowsAndHashAgreeWithCompare(t *testing.T) {
	for seed := range uint64(400) {
		r, a := rand.New(rand.NewPCG(seed, 1)), new(columnar.Arena)
		v := vectortest.Vector(r, vectortest.Type(r, 2), 1+r.IntN(12))
		rows := make([]int32, v.Len)
		for i := range rows {
			rows[i] = int32(r.IntN(v.Len))
		}
		left, right := []*columnar.Vector{v}, []*columnar.Vector{v.Take(a, rows).Clone()}
		leftHashes, rightHashes := columnar.Hash(a, left, v.Len), columnar.Hash(a, right, v.Len)
		for i, equal := range columnar.EqualRows(a, left, right, v.Len) {
			if want := columnar.Compare(v, i, right[0], i) == 0; equal != want || want && leftHashes[i] != rightHashes[i] {
				t.Fatalf("seed %d, %s, row %d: equal %v, want %v, hashes %x and %x", seed, v.Type, i, equal, want, leftHashes[i], rightHashes[i])
			}
		}
	}
}

func TestFloatsCompareAsInSpark(t *testing.T) {
	values := []float64{math.Inf(-1), -1, math.Copysign(0, -1), 0, 1, math.Inf(1), math.NaN(), math.Float64frombits(0xfff8000000000123)}
	ranks := []int{0, 1, 2, 2, 3, 4, 5, 5}
	v := columnar.Of(nil, columnar.Double, values)
	hashes := columnar.Hash(nil, []*columnar.Vector{v}, v.Len)
	for i := range values {
		for j := range values {
			want := cmp.Compare(ranks[i], ranks[j])
			if got := columnar.Compare(v, i, v, j); got != want || (hashes[i] == hashes[j]) != (want == 0) {
				t.Errorf("%v against %v: order %d, want %d; hashes %x and %x", values[i], values[j], got, want, hashes[i], hashes[j])
			}
		}
	}
}

func TestViewsHoldTheirText(t *testing.T) {
	const text = "abcdefghijklmnopqrstuvwxyz"
	buffers := [][]byte{nil, []byte(text)}
	for from := range len(text) {
		for to := from; to <= len(text); to++ {
			view, want := columnar.ViewOf(buffers[1], 1, from, to-from), text[from:to]
			if got := view.Text(buffers); got != want {
				t.Errorf("view of %q reads %q", want, got)
			}
			if len(want) <= columnar.MaxInline && view != columnar.InlineView(strings.Clone(want)) {
				t.Errorf("two views of %q differ", want)
			}
		}
	}
}
