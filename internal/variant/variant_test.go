package variant_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/uuid"
	encoding "github.com/parquet-go/parquet-go/variant"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/variant"
)

// encode has parquet-go write a value.
func encode(value encoding.Value) (metadata, data string) {
	var names encoding.MetadataBuilder
	data = string(encoding.Encode(&names, value))
	return string(names.AppendTo(nil)), data
}

func asJSON(v variant.Value) string { return string(display.AppendVariant(nil, v, temporal.UTC)) }

var long = strings.Repeat("x", 70_000)

var encoded = map[string]encoding.Value{
	`[null,true,-1,-300,70000,-9223372036854775808]`: encoding.MakeArray([]encoding.Value{
		encoding.Null(), encoding.Bool(true), encoding.Int8(-1), encoding.Int16(-300), encoding.Int32(70000), encoding.Int64(-1 << 63),
	}),
	`[0.1,-2.5,-1.2,100,18446744073709551.616]`: encoding.MakeArray([]encoding.Value{
		encoding.Float(0.1), encoding.Double(-2.5), encoding.Decimal4(-120, 2), encoding.Decimal8(1000, 1), encoding.Decimal16([16]byte{8: 1}, 3),
	}),
	`["1969-12-31","00:00:01.5","1970-01-01 00:00:00.000001+00:00","1969-12-31 23:59:59.999999999"]`: encoding.MakeArray([]encoding.Value{
		encoding.Date(-1), encoding.Time(1_500_000), encoding.Timestamp(1), encoding.TimestampNTZNanos(-1),
	}),
	`{"bytes":"QUI=","id":"01000000-0000-0000-0000-000000000000","long":"` + long + `"}`: encoding.MakeObject([]encoding.Field{
		{Name: "long", Value: encoding.String(long)}, {Name: "id", Value: encoding.UUID(uuid.UUID{1})}, {Name: "bytes", Value: encoding.Binary([]byte("AB"))},
	}),
}

func TestReadsWhatParquetGoWrites(t *testing.T) {
	for want, value := range encoded {
		v, err := variant.Join(encode(value))
		if err != nil || asJSON(v) != want {
			t.Errorf("got %.200s and %v, want %.200s", asJSON(v), err, want)
		}
	}
}

func TestFindsEachFieldOfALargeObject(t *testing.T) {
	var fields []encoding.Field
	for i := range 300 {
		fields = append(fields, encoding.Field{Name: strings.Repeat("é", i), Value: encoding.Int16(int16(i))})
	}
	v, err := variant.Join(encode(encoding.MakeObject(fields)))
	if err != nil {
		t.Fatal(err)
	}
	for i, field := range fields {
		if got := v.Field(field.Name); got.IsMissing() || got.Int64() != int64(i) {
			t.Fatalf("field %d is %s", i, asJSON(got))
		}
	}
	if !v.Field("e").IsMissing() {
		t.Error("found a field that is not there")
	}
}

func TestRefusesWhatIsTooDeepOrOverlaps(t *testing.T) {
	if _, err := variant.NewBuilder().FromJSON([]byte(strings.Repeat("[", 1001) + strings.Repeat("]", 1001))); err == nil {
		t.Error("accepted 1,001 levels")
	}
	const noNames, arrayOfTwoAtOneOffset = "\x01\x00\x00", "\x03\x02\x00\x00\x01\x00"
	if _, err := variant.Join(noNames, arrayOfTwoAtOneOffset); err == nil {
		t.Error("accepted elements that share their bytes")
	}
}

func bytesOf(values ...string) *columnar.Vector {
	b := columnar.NewBuilder(columnar.Binary)
	for _, value := range values {
		if value == "" {
			b.AppendNull()
		} else {
			b.AppendText(value)
		}
	}
	return b.Finish()
}

// group returns a struct of names and vectors.
func group(fields map[string]*columnar.Vector) *columnar.Vector {
	var schema columnar.Schema
	var children []*columnar.Vector
	for name, v := range fields {
		schema, children = append(schema, columnar.Field{Name: name, Type: v.Type}), append(children, v)
	}
	return columnar.NewStruct(nil, columnar.Struct(schema...), children[0].Len, children)
}

func TestRebuildsShreddedValues(t *testing.T) {
	type fields = map[string]*columnar.Vector
	names, other := encode(encoding.MakeObject([]encoding.Field{{Name: "other", Value: encoding.Bool(true)}}))
	_, text := encode(encoding.String("x"))
	validRows := func(bits uint64) columnar.Bitmap { return columnar.Bitmap{bits} }
	id := group(fields{"value": bytesOf("", text, "", ""), "typed_value": columnar.Of(nil, columnar.Int, []int32{7, 0, 0, 0}).Masked(nil, validRows(0b0001))})
	element := group(fields{"typed_value": columnar.Of(nil, columnar.Date, []int32{0, 0}).Masked(nil, validRows(0b01))})
	days := group(fields{"typed_value": columnar.NewList(nil, columnar.Array(element.Type), []int32{0, 2, 2, 2, 2}, element).Masked(nil, validRows(0b0011))})
	rows := group(fields{
		"metadata": bytesOf(names, names, names, names), "value": bytesOf(other, "", "", text),
		"typed_value": group(fields{"id": id, "days": days}).Masked(nil, validRows(0b0111)),
	})
	v, err := variant.FromGroup(nil, rows, rows.Type)
	if err != nil {
		t.Fatal(err)
	}
	for row, want := range []string{`{"days":["1970-01-01",null],"id":7,"other":true}`, `{"days":[],"id":"x"}`, `{}`, `"x"`} {
		if got := asJSON(variant.At(v, row)); got != want {
			t.Errorf("row %d is %s, want %s", row, got, want)
		}
	}
	both := group(fields{"metadata": bytesOf(names), "value": bytesOf(text), "typed_value": columnar.Of(nil, columnar.Int, []int32{7})})
	if _, err := variant.FromGroup(nil, both, both.Type); err == nil {
		t.Error("accepted a row with two values")
	}
}

// FuzzJoin holds that whatever passes the check can be printed, described and copied.
func FuzzJoin(f *testing.F) {
	for text, value := range encoded {
		if len(text) < len(long) {
			metadata, data := encode(value)
			f.Add(metadata, data)
		}
	}
	f.Add("\x01\x01\x00\x01a", "\x02\x01\x00\x00\x02\x0c\x07")
	f.Fuzz(func(t *testing.T, metadata, data string) {
		v, err := variant.Join(metadata, data)
		if err != nil {
			return
		}
		v.Schema()
		v.Field("a")
		stored := columnar.TextScalar(columnar.Variant, string(v.AppendEncoded(nil)))
		if got := asJSON(variant.At(stored, 0)); got != asJSON(v) {
			t.Errorf("%s is stored as %s", asJSON(v), got)
		}
	})
}

// FuzzJSON holds that a variant's own JSON can be read again.
func FuzzJSON(f *testing.F) {
	for _, text := range []string{`{"b":[1,2.50,1e400],"a":"\u00e9\n"}`, `-0`, `[[],{}]`, `{"a":1,"a":2}`, `1 2`} {
		f.Add(text)
	}
	builder := variant.NewBuilder()
	parse := func(text string) (string, error) {
		encoded, err := builder.FromJSON([]byte(text))
		if err != nil {
			return "", err
		}
		return asJSON(variant.At(columnar.TextScalar(columnar.Variant, string(encoded)), 0)), nil
	}
	f.Fuzz(func(t *testing.T, text string) {
		variant.ParsePath(text)
		printed, err := parse(text)
		if err != nil || !utf8.ValidString(text) {
			return
		}
		if _, err := parse(printed); err != nil {
			t.Errorf("%s is printed as %s: %v", text, printed, err)
		}
	})
}
