package grouping

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/vectortest"
)

// numbering checks that rows get the same number exactly when they are equal.
type numbering struct {
	byKey map[string]int32
	taken map[int32]bool
}

func (n *numbering) check(t *testing.T, keys []string, numbers []int32) {
	t.Helper()
	if n.byKey == nil {
		n.byKey, n.taken = map[string]int32{}, map[int32]bool{}
	}
	for i, key := range keys {
		if want, seen := n.byKey[key]; seen && numbers[i] != want || !seen && n.taken[numbers[i]] {
			t.Fatalf("key %s got number %d; seen before: %v", key, numbers[i], seen)
		}
		n.byKey[key], n.taken[numbers[i]] = numbers[i], true
	}
}

// The keys drift and jump, so the direct map is laid out anew, abandoned for the
// hash table, and used with one dictionary after another.
func TestGroupsAsKeysChangeCharacter(t *testing.T) {
	for seed := range uint64(100) {
		r, a := rand.New(rand.NewPCG(seed, 0)), new(columnar.Arena)
		types := []*columnar.Type{columnar.BigInt, columnar.Boolean, columnar.String, columnar.String, columnar.String}
		from := r.IntN(len(types))
		types = types[from:][:1+r.IntN(len(types)-from)]
		g, lo, model := NewTable(types), int64(0), numbering{}
		dictionary, other := vectortest.Vector(r, columnar.String, 5).Clone(), vectortest.Vector(r, columnar.String, 5).Clone()
		for range 20 {
			n := 1 + r.IntN(300)
			lo += []int64{0, 3, -50, 700, 1 << 40}[min(r.IntN(5), r.IntN(5))]
			integers, codes := columnar.New(nil, columnar.BigInt, n), make([]int32, n)
			for i := range n {
				columnar.Values[int64](integers)[i], codes[i] = lo+r.Int64N(20), r.Int32N(5)
			}
			integers.SetNull(nil, r.IntN(n))
			if r.IntN(4) == 0 {
				dictionary = vectortest.Vector(r, columnar.String, 5).Clone()
			}
			columns := []*columnar.Vector{integers, vectortest.Vector(r, columnar.Boolean, n), columnar.NewDictionary(nil, dictionary, codes),
				columnar.NewDictionary(nil, other, codes), vectortest.Vector(r, columnar.String, 3).Repeat(nil, 0, n)}
			if r.IntN(5) == 0 {
				columns[3] = vectortest.Vector(r, columnar.String, n)
			}
			keys := &columnar.Batch{Columns: columns[from:][:len(types)], Len: n}
			model.check(t, vectortest.Rows(keys), g.Find(a, keys))
		}
		for number, key := range vectortest.Rows(g.Keys(a, 0, g.Len())) {
			if model.byKey[key] != int32(number) {
				t.Fatalf("seed %d: key %d is %s", seed, number, key)
			}
		}
		if g.Len() != len(model.byKey) {
			t.Fatalf("seed %d: %d groups, want %d", seed, g.Len(), len(model.byKey))
		}
	}
}

// A null may lie over the same bits as its neighbour, and must not be taken for a repeat of it.
func TestGroupsOfKeysThatComeInRuns(t *testing.T) {
	choices := []*columnar.Type{
		columnar.Boolean, columnar.SmallInt, columnar.Float, columnar.Double, columnar.String, columnar.Decimal(30, 2), columnar.Array(columnar.Int),
	}
	for seed := range uint64(200) {
		r, a := rand.New(rand.NewPCG(seed, 0)), new(columnar.Arena)
		types := []*columnar.Type{choices[r.IntN(len(choices))], choices[r.IntN(len(choices))]}[:1+r.IntN(2)]
		g := NewTable(types)
		for range 4 {
			keys := a.Batch(len(types), 1+r.IntN(300))
			for i, typ := range types {
				rows := make([]int32, keys.Len)
				for row := 1; row < len(rows); row++ {
					rows[row] = rows[row-1] + int32(columnar.Bit(r.IntN(12) == 0))
				}
				keys.Columns[i] = vectortest.Vector(r, typ, keys.Len).Take(nil, rows)
				if v := keys.Columns[i]; v.Form == columnar.Flat && !typ.IsNested() {
					v.SetNull(nil, r.IntN(keys.Len))
				}
			}
			want := g.hashes.find(a, g.keys, keys)
			got := g.repeats.find(a, keys, func(keys *columnar.Batch) []int32 { return g.hashes.find(a, g.keys, keys) })
			if !slices.Equal(got, want) {
				t.Fatalf("seed %d: got %v, want %v", seed, got, want)
			}
		}
	}
}

func TestGroupsWhoseHashesCollide(t *testing.T) {
	var colliding []int64
	for x, byTag := int64(0), map[uint64]int64{}; len(colliding) < 6; x++ {
		tag := columnar.HashWord(uint64(x)) & tagMask
		if other, ok := byTag[tag]; ok {
			colliding = append(colliding, x, other, x)
		}
		byTag[tag] = x
	}
	g, model := NewTable([]*columnar.Type{columnar.BigInt}), numbering{}
	keys := &columnar.Batch{Columns: []*columnar.Vector{columnar.Of(nil, columnar.BigInt, colliding)}, Len: len(colliding)}
	for range 2 {
		model.check(t, vectortest.Rows(keys), g.hashes.find(new(columnar.Arena), g.keys, keys))
	}
}

// The keys ascend for a while, and may then step back, become null, or differ in their second column alone.
func TestGroupsOfKeysThatAscend(t *testing.T) {
	ascended := 0
	for seed := range uint64(300) {
		r, a := rand.New(rand.NewPCG(seed, 0)), new(columnar.Arena)
		types := []*columnar.Type{columnar.BigInt, columnar.BigInt}[:1+r.IntN(2)]
		g, model, key, stride := NewTable(types), numbering{}, -r.Int64N(100), []int64{1, 1 << 40}[r.IntN(2)]
		for range 8 {
			n := 1 + r.IntN(40)
			first, second := columnar.New(nil, columnar.BigInt, n), columnar.New(nil, columnar.BigInt, n)
			for i := range n {
				key += int64(r.IntN(3)/2) - int64(3*columnar.Bit(r.IntN(500) == 0))
				columnar.Values[int64](first)[i] = key * stride
				columnar.Values[int64](second)[i] = key%5 + int64(columnar.Bit(r.IntN(500) == 0))
			}
			if r.IntN(30) == 0 {
				first.SetNull(nil, r.IntN(n))
			}
			keys := &columnar.Batch{Columns: []*columnar.Vector{first, second}[:len(types)], Len: n}
			model.check(t, vectortest.Rows(keys), g.Find(a, keys))
		}
		if g.IsAscending() {
			ascended++
			if stored := g.Keys(a, 0, g.Len()).Columns[0]; !isIncreasing(stored.Int64s(a)) || stored.Valid != nil {
				t.Fatalf("seed %d: the keys do not ascend", seed)
			}
		}
	}
	if ascended < 50 || ascended > 250 {
		t.Errorf("%d of 300 tables ascended to the end", ascended)
	}
}
