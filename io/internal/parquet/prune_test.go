package parquet

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	library "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
)

func bigint(op io.Op, value int64) io.Predicate {
	return io.Predicate{Op: op, Values: columnar.Scalar(columnar.BigInt, value)}
}

func text(op io.Op, value string) io.Predicate {
	return io.Predicate{Op: op, Values: columnar.TextScalar(columnar.String, value)}
}

func TestRowGroupsAndPagesAreSkipped(t *testing.T) {
	const page = 32 << 10
	data := write(t, Encoding{RowGroupRows: 3 * page}, numbers, sequence(0, 6*page))
	expect(t, read(t, data, bigint(io.In, 4*page+5)), vectortest.Rows(sequence(4*page, 5*page))...)
	expect(t, read(t, data, bigint(io.GreaterOrEqual, 3*page-1), bigint(io.Less, 4*page)), vectortest.Rows(sequence(2*page, 4*page))...)
	expect(t, read(t, data, io.Predicate{Op: io.IsNull}))
}

func TestBloomFilterSkips(t *testing.T) {
	type row struct {
		S string
		N int64
	}
	var file bytes.Buffer
	filters := library.BloomFilters(library.SplitBlockFilter(100, "S"), library.SplitBlockFilter(100, "N"))
	if err := library.Write(&file, []row{{"a", 1}, {"c", 3}}, filters); err != nil {
		t.Fatal(err)
	}
	second := func(p io.Predicate) io.Predicate { p.Column = 1; return p }
	expect(t, read(t, file.Bytes(), text(io.In, "c"), second(bigint(io.In, 3))), "a|1", "c|3")
	expect(t, read(t, file.Bytes(), text(io.In, "b")))
	expect(t, read(t, file.Bytes(), second(bigint(io.In, 2))))
}

func TestDoubtfulStatisticsSkipNothing(t *testing.T) {
	number, word := leaf("x", required, format.Int64), leaf("s", required, format.ByteArray, deprecated.UTF8)
	double, five := leaf("x", required, format.Double), columnar.Scalar(columnar.Double, 5.0)
	nullable := crafted{schema: elements{leaf("x", optional, format.Int64)}, rows: 1, chunks: []craftedChunk{
		{pages: []craftedPage{{entries: 1, body: levels(1, 0)}}, statistics: craftedStatistics{Min: plain(int64(1)), Max: plain(int64(1))}},
	}}
	undeclared := column(word, craftedStatistics{Min: []byte("aé"), Max: []byte("b")}, "aé", "ab", "b")
	undeclared.noOrders = true
	for name, test := range map[string]struct {
		file      crafted
		predicate io.Predicate
		want      string
	}{
		"NaN above the maximum": {
			column(double, craftedStatistics{Min: plain(1.0), Max: plain(1.0)}, 1.0, math.NaN()), io.Predicate{Op: io.Greater, Values: five}, "NaN",
		},
		"NaN as the minimum": {
			column(double, craftedStatistics{Min: plain(math.NaN()), Max: plain(math.NaN())}, 1.0), io.Predicate{Op: io.Less, Values: five}, "1.0",
		},
		"minimum above maximum":   {column(number, craftedStatistics{Min: plain(int64(9)), Max: plain(int64(1))}, int64(5)), bigint(io.In, 5), "5"},
		"bound of the wrong size": {column(number, craftedStatistics{Min: []byte{0}, Max: []byte{1}}, int64(257)), bigint(io.In, 257), "257"},
		"said to be truncated": {
			column(word, craftedStatistics{Min: []byte("a"), Max: []byte("a"), MaxExact: thrift.New(false)}, "b"), text(io.In, "b"), "b",
		},
		"silently truncated": {column(word, craftedStatistics{Min: []byte("a"), Max: []byte("ab")}, "abc"), text(io.Greater, "ab"), "abc"},
		"text in signed order": {
			column(word, craftedStatistics{LegacyMin: []byte("aé"), LegacyMax: []byte("b")}, "aé", "ab", "b"), text(io.In, "ab"), "ab",
		},
		"text in no declared order": {undeclared, text(io.In, "ab"), "ab"},
		"no count of nulls":         {nullable, io.Predicate{Op: io.IsNull}, "NULL"},
	} {
		if rows := read(t, test.file.bytes(), test.predicate); !slices.Contains(rows, test.want) {
			t.Errorf("%s: lost the row %s", name, test.want)
		}
	}
	sound := column(number, craftedStatistics{LegacyMin: plain(int64(1)), LegacyMax: plain(int64(2))}, int64(1), int64(2))
	expect(t, read(t, sound.bytes(), bigint(io.Greater, 2)))
}

func TestFooterHasWhatTheFormatRequires(t *testing.T) {
	schema := columnar.Schema{{Name: "x", Type: columnar.Double}, {Name: "t", Type: columnar.TimestampNTZ}, {Name: "s", Type: columnar.String}}
	data := write(t, Encoding{}, schema, &columnar.Batch{Len: 3, Columns: []*columnar.Vector{
		columnar.Of(nil, columnar.Double, []float64{math.NaN(), 1, math.NaN()}), columnar.Of(nil, columnar.TimestampNTZ, []int64{1, 2, 3}),
		columnar.TextScalar(columnar.String, "").Repeat(nil, 0, 3),
	}})
	footer := must(meta.ReadFooter(bytes.NewReader(data), int64(len(data))))
	chunks := footer.RowGroups[0].Chunks
	if s := chunks[0].Statistics; s.NaNs != 2 || s.Nulls != 0 || s.Max != nil {
		t.Errorf("doubles with NaN have %+v", s)
	}
	if converted := footer.Schema[2].ConvertedType; !converted.Valid || converted.V != deprecated.TimestampMicros {
		t.Error("a local timestamp lacks the older annotation")
	}
	if s := chunks[2].Statistics; s.Min == nil || s.Max == nil || s.Legacy {
		t.Errorf("empty strings have %+v", s)
	}
}

func meets(p io.Predicate, v *columnar.Vector, row int) bool {
	if v.IsNull(row) || p.Op >= io.IsNull {
		return v.IsNull(row) == (p.Op == io.IsNull)
	}
	order := columnar.Compare(v, row, p.Values, 0)
	return [...]bool{io.In: order == 0, io.Less: order < 0, io.LessOrEqual: order <= 0, io.Greater: order > 0, io.GreaterOrEqual: order >= 0}[p.Op]
}

func TestSkippingLosesNoMatch(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	skipped := 0
	for trial := range 400 {
		const rows = 40
		typ := vectortest.Scalars[trial%len(vectortest.Scalars)]
		v := vectortest.Vector(r, typ, rows)
		batch := &columnar.Batch{Columns: []*columnar.Vector{sequence(0, rows).Columns[0], v}, Len: rows}
		data := write(t, Encoding{RowGroupRows: 3}, columnar.Schema{numbers[0], {Name: "v", Type: typ}}, batch)
		for op := io.In; op <= io.IsNotNull; op++ {
			p := io.Predicate{Column: 1, Op: op, Values: v.Scalar(r.IntN(rows))}
			if op < io.IsNull && p.Values.IsNull(0) {
				continue
			}
			got := read(t, data, p)
			skipped += rows - len(got)
			for row, value := range vectortest.Texts(v) {
				if meets(p, v, row) && !slices.Contains(got, strconv.Itoa(row)+"|"+value) {
					t.Fatalf("%v: test %d against %v lost %s", typ, op, vectortest.Texts(p.Values), value)
				}
			}
		}
	}
	if skipped == 0 {
		t.Error("nothing was ever skipped")
	}
}
