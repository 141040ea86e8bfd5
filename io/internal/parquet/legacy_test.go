package parquet

import (
	"slices"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/format"
)

const (
	required = format.Required
	optional = format.Optional
	repeated = format.Repeated
)

type elements = []format.SchemaElement

// The cases are the backward-compatibility rules of the format's LogicalTypes.md.
func TestOlderListLayouts(t *testing.T) {
	list := group("a", optional, 1, deprecated.List)
	number := leaf("x", required, format.Int32)
	for _, test := range []struct {
		schema   elements
		typ, row string
	}{
		{elements{list, leaf("element", repeated, format.Int32)}, "array<int>", "[1,2]"},
		{elements{list, group("array", repeated, 1), number}, "array<struct<x:int>>", `[{"x":1},{"x":2}]`},
		{elements{list, group("a_tuple", repeated, 1), number}, "array<struct<x:int>>", `[{"x":1},{"x":2}]`},
		{elements{list, group("bag", repeated, 1), number}, "array<int>", "[1,2]"},
		{elements{group("a", optional, 1), leaf("x", repeated, format.Int32)}, "struct<x:array<int>>", `{"x":[1,2]}`},
	} {
		page := craftedPage{entries: 3, body: slices.Concat(levels(1, 0, 1, 0), levels(2, 2, 2, 0), plain(int32(1), int32(2)))}
		data := crafted{schema: test.schema, rows: 2, chunks: []craftedChunk{{pages: []craftedPage{page}}}}.bytes()
		expect(t, append(read(t, data), open(t, data).Schema()[0].Type.String()), test.row, "NULL", test.typ)
	}
}

func TestOlderMapLayout(t *testing.T) {
	shape := slices.Concat(levels(1, 0, 1), levels(1, 1, 1))
	expect(t, read(t, crafted{
		schema: elements{
			group("m", required, 1, deprecated.MapKeyValue), group("map", repeated, 2),
			leaf("str", required, format.ByteArray, deprecated.UTF8), leaf("num", required, format.Int32),
		},
		rows: 1,
		chunks: []craftedChunk{
			{pages: []craftedPage{{entries: 2, body: slices.Concat(shape, plain("a", "b"))}}},
			{pages: []craftedPage{{entries: 2, body: slices.Concat(shape, plain(int32(1), int32(2)))}}},
		},
	}.bytes()), `{"a":1,"b":2}`)
}

func TestRowSpanningPages(t *testing.T) {
	page := func(repetition int32, value string) craftedPage {
		return craftedPage{entries: 1, body: slices.Concat(levels(1, repetition), levels(1, 1), plain(value))}
	}
	expect(t, read(t, crafted{
		schema: elements{leaf("a", repeated, format.ByteArray, deprecated.UTF8)},
		rows:   2,
		chunks: []craftedChunk{{pages: []craftedPage{page(0, "the first of three"), page(1, "the second of three"), page(1, "c"), page(0, "d")}}},
	}.bytes()), `["the first of three","the second of three","c"]`, `["d"]`)
}

func TestBitPackedLevels(t *testing.T) {
	page := craftedPage{entries: 3, levels: format.BitPacked, body: append([]byte{0b101_00000}, plain(int32(7), int32(8))...)}
	file := crafted{schema: elements{leaf("n", optional, format.Int32)}, rows: 3, chunks: []craftedChunk{{pages: []craftedPage{page}}}}
	expect(t, read(t, file.bytes()), "7", "NULL", "8")
}

func TestInt96KeepsItsRange(t *testing.T) {
	type int96 struct {
		Nanos     time.Duration
		JulianDay int32
	}
	file := column(leaf("t", required, format.Int96), craftedStatistics{},
		int96{24*time.Hour - time.Microsecond, 5_373_484}, int96{0, 1_721_426}, int96{-time.Microsecond, 2_440_588})
	expect(t, read(t, file.bytes()), "9999-12-31 23:59:59.999999", "0001-01-01 00:00:00", "1969-12-31 23:59:59.999999")
}

// Java's hybrid calendar gives these days since 1970 for the dates below.
func TestJulianDatesOfSpark2(t *testing.T) {
	file := column(leaf("d", required, format.Int32, deprecated.Date), craftedStatistics{},
		int32(-719_164), int32(-354_280), int32(-141_428), int32(-141_427))
	file.properties = []format.KeyValue{{Key: "org.apache.spark.version", Value: "2.4.8"}}
	expect(t, read(t, file.bytes()), "0001-01-01", "1000-01-01", "1582-10-04", "1582-10-15")
}

func TestDecimalInByteArray(t *testing.T) {
	e := leaf("d", required, format.ByteArray, deprecated.Decimal)
	e.Scale.Set(2)
	for _, precision := range []int32{5, 30} {
		e.Precision.Set(precision)
		minusOne := string(slices.Repeat([]byte{0xff}, 20))
		expect(t, read(t, column(e, craftedStatistics{}, "\x01\x00", "\x80", minusOne).bytes()), "2.56", "-1.28", "-0.01")
	}
}
