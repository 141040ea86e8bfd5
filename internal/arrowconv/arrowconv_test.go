package arrowconv

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/vectortest"
)

func TestRoundTripOfAnySlice(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		schema := vectortest.Schema(r, 3, 3)
		batch := vectortest.Batch(r, schema, 100).Slice(nil, r.IntN(10), 90)
		record, err := ToRecord(nil, ToSchema(schema), batch)
		if err != nil {
			t.Fatal(err)
		}
		from := r.IntN(70)
		back, err := new(Importer).Batch(nil, schema, record.NewSlice(int64(from), int64(batch.Len)), 2, batch.Len-from)
		if err != nil || !slices.Equal(vectortest.Rows(back), vectortest.Rows(batch)[from+2:]) {
			t.Fatalf("%v: %v", schema, err)
		}
		if same, err := FromSchema(record.Schema()); err != nil || !same.Equal(schema) {
			t.Fatalf("%v came back as %v: %v", schema, same, err)
		}
	}
}

func TestRecordsWithoutAnArenaOwnTheirMemory(t *testing.T) {
	values := []int64{7}
	batch := &columnar.Batch{Columns: []*columnar.Vector{columnar.Of(nil, columnar.BigInt, values)}, Len: 1}
	record, err := ToRecord(nil, ToSchema(columnar.Schema{{Name: "n", Type: columnar.BigInt}}), batch)
	if values[0] = 0; err != nil || record.Column(0).(*array.Int64).Value(0) != 7 {
		t.Errorf("got %v and %v", record, err)
	}
}

func TestImportOfOtherTypes(t *testing.T) {
	ints, text := arrow.PrimitiveTypes.Int32, arrow.BinaryTypes.String
	for _, c := range []struct {
		typ        arrow.DataType
		json, want string
	}{
		{arrow.PrimitiveTypes.Uint8, `[255,null]`, "smallint 255 NULL"},
		{arrow.PrimitiveTypes.Uint32, `[4294967295]`, "bigint 4294967295"},
		{arrow.PrimitiveTypes.Uint64, `["18446744073709551615"]`, "decimal(20,0) 18446744073709551615"},
		{arrow.FixedWidthTypes.Float16, `[-1.5]`, "float -1.5"},
		{&arrow.Decimal256Type{Precision: 5, Scale: 1}, `["-2.5"]`, "decimal(5,1) -2.5"},
		{arrow.BinaryTypes.LargeString, `["longer than twelve",null,""]`, "string longer than twelve NULL "},
		{arrow.BinaryTypes.StringView, `["longer than twelve",null,"a"]`, "string longer than twelve NULL a"},
		{&arrow.FixedSizeBinaryType{ByteWidth: 2}, `["QUI="]`, "binary AB"},
		{arrow.FixedWidthTypes.Date64, `["1969-12-31"]`, "date 1969-12-31"},
		{&arrow.TimestampType{Unit: arrow.Nanosecond}, `["1969-12-31T23:59:59.999999999"]`, "timestamp_ntz(9) 1969-12-31 23:59:59.999999999"},
		{arrow.FixedWidthTypes.Timestamp_s, `["2024-01-01T00:00:01"]`, "timestamp 2024-01-01 00:00:01"},
		{arrow.FixedWidthTypes.Time32ms, `["01:02:03.004"]`, "time(3) 01:02:03.004"},
		{arrow.FixedWidthTypes.DayTimeInterval, `[{"days":2,"milliseconds":-1000}]`, "interval day to second 1 23:59:59.000000000"},
		{arrow.FixedWidthTypes.MonthDayNanoInterval, `[{"months":1,"days":2,"nanoseconds":3000}]`, "interval 1 months 2 days 0.000003 seconds"},
		{arrow.LargeListOf(ints), `[[1],null,[],[2,3]]`, "array<int> [1] NULL [] [2,3]"},
		{arrow.ListViewOf(ints), `[[1],null,[2,3]]`, "array<int> [1] NULL [2,3]"},
		{arrow.FixedSizeListOf(2, ints), `[[1,2],null,[3,4]]`, "array<int> [1,2] NULL [3,4]"},
		{&arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Uint16, ValueType: text}, `["a",null,"b","a"]`, "string a NULL b a"},
		{arrow.RunEndEncodedOf(ints, text), `["a","a",null,"b"]`, "string a a NULL b"},
	} {
		values, _, err := array.FromJSON(memory.DefaultAllocator, c.typ, strings.NewReader(c.json))
		if err != nil {
			t.Fatalf("%v: %v", c.typ, err)
		}
		typ, err := fromType(c.typ, nil)
		if err != nil {
			t.Fatal(err)
		}
		v, err := new(Importer).Vector(nil, typ, values.Data(), 0, values.Len())
		if err != nil {
			t.Fatalf("%v: %v", c.typ, err)
		}
		if got := typ.String() + " " + strings.Join(vectortest.Texts(v), " "); got != c.want {
			t.Errorf("%v: got %s, want %s", c.typ, got, c.want)
		}
	}
	if _, err := fromType(arrow.ListOf(&arrow.Decimal256Type{Precision: 5000}), nil); err == nil {
		t.Error("50 digits were accepted")
	}
}

func TestDamagedOffsetsAreRefused(t *testing.T) {
	for _, offsets := range [][]int32{{0, 9, 2}, {0, 1, 3}, {-1, 0, 1}, {0, 1}} {
		data := array.NewData(arrow.BinaryTypes.String, 2, []*memory.Buffer{nil, bufferOf(offsets), bufferOf([]byte("ab"))}, nil, 0, 0)
		if _, err := new(Importer).Vector(nil, columnar.String, data, 0, 2); err == nil {
			t.Errorf("%v were accepted", offsets)
		}
	}
}

func TestLengthIsNotBelievedWithoutData(t *testing.T) {
	const claimed = 1 << 27
	few := memory.NewBufferBytes(make([]byte, 8))
	values := array.NewData(arrow.PrimitiveTypes.Uint8, claimed, []*memory.Buffer{nil, few}, nil, 0, 0)
	for _, data := range []arrow.ArrayData{
		values,
		array.NewData(arrow.BinaryTypes.String, claimed, []*memory.Buffer{nil, few, few}, nil, 0, 0),
		array.NewData(arrow.FixedSizeListOf(1, values.DataType()), claimed, []*memory.Buffer{nil}, []arrow.ArrayData{values}, 0, 0),
	} {
		typ, _ := fromType(data.DataType(), nil)
		var a columnar.Arena
		if _, err := new(Importer).Vector(&a, typ, data, 0, claimed); err == nil || a.Size() > 1<<20 {
			t.Errorf("%v: got %v after allocating %d bytes", data.DataType(), err, a.Size())
		}
	}
}
