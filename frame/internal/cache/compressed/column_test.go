package compressed_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame/internal/cache/compressed"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
)

func prose(r *rand.Rand, n int) *columnar.Vector {
	b, words := columnar.NewBuilder(columnar.String), strings.Fields("the quick größe 数据 a \x00 requests")
	for range n {
		var text strings.Builder
		for range r.IntN(40) {
			text.WriteString(words[r.IntN(len(words))])
		}
		if r.IntN(10) == 0 {
			b.AppendNull()
		} else {
			b.AppendText(text.String())
		}
	}
	return b.Finish()
}

// narrowIntegers returns values that lie close together, anywhere in the range of a type.
func narrowIntegers(r *rand.Rand, n int) *columnar.Vector {
	typ := []*columnar.Type{columnar.TinyInt, columnar.SmallInt, columnar.Int, columnar.BigInt}[r.IntN(4)]
	greatest := int64(math.MaxInt64) >> (64 - 8*typ.Width())
	span := int64(1) << r.IntN(min(34, 8*typ.Width()-1))
	least := []int64{-greatest - 1, -span / 2, 0, greatest - span + 1}[r.IntN(4)]
	b, nulls := columnar.NewBuilder(typ), r.IntN(2)
	for range n {
		if r.IntN(10) < nulls {
			b.AppendNull()
		} else {
			b.AppendVector(columnar.IntScalar(typ, least+r.Int64N(span)))
		}
	}
	return b.Finish()
}

// runs repeats each row of v many times.
func runs(r *rand.Rand, v *columnar.Vector) *columnar.Vector {
	var rows []int32
	for row := range int32(v.Len) {
		rows = append(rows, slices.Repeat([]int32{row}, 1+r.IntN(600))...)
	}
	return v.Take(nil, rows)
}

func someRows(r *rand.Rand, n int) compressed.Rows {
	rows := compressed.Rows{From: r.IntN(n)}
	rows.To = rows.From + r.IntN(n-rows.From+1)
	if gap := r.IntN(3) * r.IntN(9); gap > 0 {
		rows.Selection = []int32{}
		for row := r.IntN(gap); row < rows.To-rows.From; row += 1 + r.IntN(gap) {
			rows.Selection = append(rows.Selection, int32(row))
		}
	}
	return rows
}

func TestAnyRowsDecodeToWhatWasEncoded(t *testing.T) {
	used := map[compressed.Encoding]bool{}
	for seed := range uint64(1500) {
		r, a := rand.New(rand.NewPCG(seed, 0)), columnar.BorrowArena()
		v := vectortest.Vector(r, vectortest.Type(r, 2), 1+r.IntN(300))
		switch {
		case seed%20 == 0:
			v = prose(r, 400)
		case seed%20 == 1:
			v = runs(r, narrowIntegers(r, 5))
		case seed%3 == 0:
			v = narrowIntegers(r, v.Len)
		}
		hasRoom := r.IntN(2) == 0
		dictionary := compressed.NewDictionary(v.Type, func(int64) bool { return hasRoom })
		column, bytes := compressed.Encode(a, nil, v, dictionary)
		dictionary.Seal()
		used[column.Encoding] = true
		for range 4 {
			rows := someRows(r, v.Len)
			wanted := v.Slice(a, rows.From, rows.To)
			if rows.Selection != nil {
				wanted = wanted.Take(a, rows.Selection)
			}
			if got, want := vectortest.Texts(column.Decode(a, bytes, rows)), vectortest.Texts(wanted); !slices.Equal(got, want) {
				t.Fatalf("seed %d, %s, encoding %d:\n got %q\nwant %q", seed, v.Type, column.Encoding, got, want)
			}
		}
		a.Return()
	}
	if len(used) != int(compressed.Struct)+1 {
		t.Errorf("only these encodings were tried: %v", used)
	}
}

func TestPackedValuesAreSelectedAsIfDecoded(t *testing.T) {
	packed := 0
	for seed := range uint64(2000) {
		r := rand.New(rand.NewPCG(seed, 0))
		v := narrowIntegers(r, 1+r.IntN(300))
		bound := func() int64 {
			near := v.Int64(r.IntN(v.Len))
			return []int64{near, near, near + 1, near - 1, near + 1<<32, math.MinInt64, math.MaxInt64}[r.IntN(7)]
		}
		column, bytes := compressed.Encode(nil, nil, v, nil)
		rows, test := someRows(r, v.Len), io.Range{Lo: bound(), Hi: bound(), Outside: r.IntN(2) == 0}
		got, ok := column.Select(nil, bytes, rows.From, rows.To, test)
		var want []int32
		for row := rows.From; row < rows.To; row++ {
			if x := v.Int64(row); !v.IsNull(row) && (test.Lo <= x && x <= test.Hi) != test.Outside {
				want = append(want, int32(row-rows.From))
			}
		}
		if packed += columnar.Bit(ok); ok && !slices.Equal(got, want) {
			t.Fatalf("seed %d, %+v: got %v, want %v", seed, test, got, want)
		}
	}
	if packed < 1000 {
		t.Errorf("only %d columns were packed", packed)
	}
}

func TestALargeDictionaryIsKeptOnlyIfStringsRepeat(t *testing.T) {
	const rows = 300_000
	for values, kept := range map[int]bool{400_000: true, 1 << 40: false} {
		r, b, seen := rand.New(rand.NewPCG(1, 0)), columnar.NewBuilder(columnar.String), map[int]bool{}
		for range rows {
			x := r.IntN(values)
			b.AppendText(fmt.Sprint(x))
			seen[x] = true
		}
		dictionary := compressed.NewDictionary(columnar.String, func(int64) bool { return true })
		compressed.Encode(nil, nil, b.Finish(), dictionary)
		dictionary.Seal()
		if values := dictionary.Complete(); (values != nil) != kept || kept && values.Len != len(seen) {
			t.Errorf("with %d distinct strings in %d rows, the dictionary is complete: %t", len(seen), rows, values != nil)
		}
	}
}
