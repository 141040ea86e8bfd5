package textcodec

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
)

// padded returns text with digits beyond its end, which no parser may take in.
func padded(text string) []byte { return []byte(text + "9999999999")[:len(text)] }

// convertOne converts a text that lies between digits, quickly if it has the form for that.
func convertOne(t *columnar.Type, text string) (v *columnar.Vector, ok bool) {
	var whole Text
	whole.Pad([]byte("-9" + text + "9999999999999999999999"))
	c := Converter{Formats: Formats{Zone: temporal.UTC}}
	v, rejected := c.Convert(nil, t, &whole, []Cell{NewCell(Plain, 2, 2+len(text)), 0})
	return v, len(rejected) == 0 && v.IsNull(1)
}

func checkNumber(t rapid.TB, text string) {
	for bits, typ := range map[int]*columnar.Type{8: columnar.TinyInt, 64: columnar.BigInt} {
		want, err := strconv.ParseInt(text, 10, bits)
		if got, ok := convertOne(typ, text); ok != (err == nil) || ok && got.Int64(0) != want {
			t.Fatalf("%v %q: got %d, %t", typ, text, got.Int64(0), ok)
		}
	}
	wantFloat, err := strconv.ParseFloat(text, 64)
	v, ok := convertOne(columnar.Double, text)
	if got := columnar.At[float64](v, 0); ok && math.Float64bits(got) != math.Float64bits(wantFloat) || ok && err != nil && !math.IsInf(got, 0) {
		t.Fatalf("double %q: got %v", text, got)
	}
	for _, typ := range []*columnar.Type{columnar.Decimal(5, 2), columnar.Decimal(18, 17)} {
		want, err := decimal.Parse([]byte(text), typ.Precision, typ.Scale)
		if got, ok := convertOne(typ, text); ok != (err == nil) || ok && got.Int64(0) != want.Int64() {
			t.Fatalf("%v %q: got %d, %t", typ, text, got.Int64(0), ok)
		}
	}
}

// iso is shared, so that the months that it remembers are put to the test.
var iso ISOReader

func checkISO(t rapid.TB, text string) {
	var whole Text
	whole.Pad([]byte(text + "00:00:00"))
	locals, forms := iso.Read(whole.View(), []Cell{NewCell(Plain, 0, len(text))})
	want, valid := temporal.ParseDateTime([]byte(text))
	if form := forms[0]; form != NotISO && (!valid || locals[0] != want.Local || (form != ISODate) != want.HasTime || (form == ISOUTC) != want.HasZone) {
		t.Fatalf("%q: got %d in form %d, want %+v", text, locals[0], form, want)
	}
}

func TestFastParsersAgreeWithGeneralOnes(t *testing.T) {
	number := rapid.StringMatching(`[-+]?[0-9]{0,20}(\.[0-9]{0,10})?[e.:/]?[0-9]?|-?922337203685477580[6-9]|-?[0-9]{0,4}[.,/-]?[0-9]{0,5}`)
	time := rapid.StringMatching(`[0-9]{4}[-/][01][0-9]-[0-3][0-9:]([ Tx][0-2][0-9]:[0-6][0-9]:[0-6][0-9/](\.[0-9]{0,9})?Z?)?`)
	rapid.Check(t, func(t *rapid.T) {
		for range 20 {
			checkNumber(t, number.Draw(t, "number"))
			checkISO(t, time.Draw(t, "time"))
		}
	})
}

func TestStringsAreTheirViews(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var text Text
		text.Pad(append(rapid.SliceOfN(rapid.Byte(), 60, 60).Draw(t, "text"), make([]byte, 9000)...))
		cells := make([]Cell, rapid.IntRange(0, 100).Draw(t, "rows"))
		for i := range cells {
			start, size := rapid.IntRange(0, 60).Draw(t, "start"), rapid.OneOf(rapid.IntRange(0, 16), rapid.IntRange(8190, 8200)).Draw(t, "size")
			cells[i] = Unquoted(start, start+size)
		}
		v, _ := new(Converter).Convert(nil, columnar.String, &text, cells)
		for i, cell := range cells {
			want := columnar.ViewOf(text.Bytes, 0, cell.Start(), cell.End()-cell.Start())
			if got := columnar.Values[columnar.View](v)[i]; got != want || v.IsNull(i) != (want.Len() == 0) {
				t.Fatalf("row %d: got %x, want %x", i, got, want)
			}
		}
	})
}

func TestSheetSpellsAsThePrinterDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ints := rapid.SliceOfN(rapid.Int64Range(-4e17, 4e17), 1, 50).Draw(t, "values")
		scale := rapid.IntRange(0, 9).Draw(t, "scale")
		var doubles []float64
		var dates []int32
		for _, x := range ints {
			doubles, dates = append(doubles, float64(x)/math.Pow10(scale), -float64(x%1e9)/math.Pow10(scale)), append(dates, int32(x%4e6))
		}
		for _, v := range []*columnar.Vector{
			columnar.Of(nil, columnar.BigInt, ints), columnar.Of(nil, columnar.Decimal(18, scale), ints), columnar.Of(nil, columnar.Double, doubles),
			columnar.Of(nil, columnar.Date, dates), columnar.Of(nil, columnar.Timestamp, ints), columnar.Of(nil, columnar.TimestampNTZ, ints),
		} {
			p := &Printer{Formats: Formats{Zone: temporal.UTC}, Exact: true}
			p.Bind(nil, v)
			var want []byte
			for row := range v.Len {
				want = append(p.Append(want, row), ' ')
			}
			sheet := Sheet{Columns: []SheetColumn{{Printer: p, Append: p.Append, Usual: true}}, Suffix: " "}
			if got := sheet.AppendRows(nil, 0, v.Len); string(got) != string(want) {
				t.Fatalf("%v: got %s, want %s", v.Type, got, want)
			}
		}
	})
}

func TestSheetSpellsNarrowRangesAsOthers(t *testing.T) {
	values := make([]int32, 80_000)
	for i := range values {
		values[i] = int32(i*7919%300 - 100 + i/75_000*(i%3))
	}
	for typ, enclosure := range map[*columnar.Type]string{columnar.Int: "", columnar.Date: "'"} {
		p := &Printer{Exact: true}
		p.Bind(nil, columnar.Of(nil, typ, values))
		sheet := Sheet{Columns: []SheetColumn{{Printer: p, Append: p.Append, Usual: true}}, Suffix: " ", Enclosure: '\''}
		var got, want []byte
		for row := range values {
			want = append(p.Append(append(want, enclosure...), row), enclosure+" "...)
		}
		for from := 0; from < len(values); from += 4000 {
			got = sheet.AppendRows(got, from, from+4000)
		}
		if string(got) != string(want) || sheet.Columns[0].spelled == nil {
			t.Errorf("%v: the texts differ, or the range was not learnt", typ)
		}
	}
}

func TestSheetSpellsDictionariesAsOtherStrings(t *testing.T) {
	dictionaryOf := func(entries ...string) *columnar.Vector {
		b := columnar.NewBuilder(columnar.String)
		for _, entry := range entries {
			b.AppendText(entry)
		}
		b.AppendNull()
		return b.Finish()
	}
	usual, special := dictionaryOf("AIR", "DELIVER IN PERSON"), dictionaryOf("RAIL", "it's")
	p := new(Printer)
	escape := func(dst []byte, row int) []byte {
		return fmt.Appendf(dst, "'%s'", strings.ReplaceAll(p.v.Text(row), "'", "''"))
	}
	sheet := Sheet{Columns: []SheetColumn{{Printer: p, Append: escape, Usual: true}}, Suffix: " ", Null: "null", Enclosure: '\'', Special: [2]byte{'\'', '\''}}
	const fromUsual, fromSpecial = "'DELIVER IN PERSON' null 'AIR' 'AIR' ", "'it''s' null 'RAIL' 'RAIL' "
	codes := []int32{1, 2, 0, 0}
	for i, c := range []struct {
		v      *columnar.Vector
		want   string
		byCode bool
	}{
		{columnar.NewDictionary(nil, usual, codes), fromUsual, true},
		{columnar.NewDictionary(nil, special, codes), fromSpecial, false},
		{columnar.NewDictionary(nil, usual, codes), fromUsual, true},
		{special.Take(nil, codes), fromSpecial, false},
	} {
		p.Bind(nil, c.v.Flatten(nil))
		sheet.Columns[0].Given = c.v
		got := sheet.AppendRows(sheet.AppendRows(nil, 0, 1), 1, len(codes))
		if byCode := sheet.Columns[0].byCode != nil; string(got) != c.want || byCode != c.byCode {
			t.Errorf("batch %d: got %s, by code %t", i, got, byCode)
		}
	}
}

func TestUnmarkedPrefixAgreesWithMarks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := []byte(rapid.StringMatching(`[a-z !#+-]{0,90}[",\x00\x1f\x7fé]?[a-z"]{0,9}`).Draw(t, "text"))
		var text Text
		text.Reset(data, '"', ',')
		if got, want := UnmarkedPrefix(data, '"', ','), text.View().NextMark(0); got != want {
			t.Fatalf("got %d, want %d", got, want)
		}
	})
}

func FuzzValues(f *testing.F) {
	f.Add("-12345678.25")
	f.Add("2024-02-29T23:59:59.123456Z")
	f.Add("31/12/2024 1:05 PM")
	f.Fuzz(func(t *testing.T, text string) {
		checkNumber(t, text)
		checkISO(t, text)
		if got, _, ok := ParseDateTime(padded(text), DayFirst); ok && !got.HasDate {
			t.Fatalf("%q has no date", text)
		}
	})
}
