package csvcodec

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
)

func TestSkippingFamiliarValuesChangesNoEvidence(t *testing.T) {
	options := ReadOptions(io.NewOptions(nil), temporal.UTC, Dialect{Separator: ";"})
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.SampledFrom([]string{
			`-?[1-9][0-9]{0,19}`, `-?[12][0-9]{9}`, `-?9[0-3][0-9]{14}`, `-?9[0-3][0-9]{17,19}(\.[0-9]{1,2})?`, `[01]\.0{0,3}[0-9]{15,18}`, `-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,4})?`, `[1-9][0-9]{0,3}(,[0-9]{2,3})?`, `[0-9]{0,2}[.,]?[0-9]{0,3}`,
			`2024-0[12]-[0-3]1( 10:00:00)?|31/01/2024`,
		}).Draw(t, "pattern")
		values := rapid.SliceOfN(rapid.StringMatching(pattern), 1, 30).Draw(t, "values")
		in := NewInferrer(Layout{Options: options, Width: 1, Required: 1})
		in.Observe([]byte(strings.Join(values, "\n")), 0, false)
		want := make([]Evidence, 1)
		for _, value := range values {
			want[0].add(slices.Grow([]byte(value), textcodec.Padding), &options)
		}
		in.layout.Settle(in.Columns)
		in.layout.Settle(want)
		if got := in.Columns[0]; !got.Type().Equal(want[0].Type()) || got.notation != want[0].notation {
			t.Fatalf("got %+v, want %+v", got, want[0])
		}
	})
}

// records returns what a table makes of its text: for each record the cells and the line, or else the fault.
func records(table *table) (lines []string) {
	for n, faults := table.Next(3); n > 0; n, faults = table.Next(3) {
		for _, fault := range faults {
			lines = append(lines, fault.Cause)
		}
		for row := range n {
			lines = append(lines, string(table.Record(row).In(table.text.Bytes)))
		}
		for field := range table.layout.Width {
			cells := table.column(nil, field, nil)
			table.settle(field, cells)
			for _, cell := range cells {
				lines = append(lines, fmt.Sprintf("%q %t", cell.In(table.text.Bytes), cell.Kind() == textcodec.Null))
			}
		}
	}
	return lines
}

func TestGridAgreesWithSplitter(t *testing.T) {
	field := rapid.StringMatching(`[a-c é€#]{0,40}|"([a-c,é\n\r]|""){0,70}"|`)
	regular := 0
	rapid.Check(t, func(t *rapid.T) {
		layout := Layout{Width: rapid.IntRange(1, 3).Draw(t, "width"), Required: 1}
		layout.Dialect = Dialect{Separator: ",", Quote: '"', Comment: '#', SkipEmptyRows: rapid.Bool().Draw(t, "skip")}
		var text string
		lineEnd := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "line end")
		for _, record := range rapid.SliceOfN(rapid.SliceOfN(field, layout.Width, layout.Width), 1, 7).Draw(t, "records") {
			text += strings.Join(record, ",") + lineEnd
		}
		at := rapid.IntRange(0, len(text)).Draw(t, "at")
		damaged := text[:at] + rapid.SampledFrom([]string{`"`, ",", "\n", "\r", " ", "\x00", "\xc3", "#"}).Draw(t, "damage") + text[at:]
		for _, text := range []string{text, damaged} {
			fast, general := NewInferrer(layout).table, NewInferrer(layout).table
			fast.Reset([]byte(text))
			general.splitter.Reset([]byte(text))
			regular += columnar.Bit(fast.regular)
			if got, want := records(&fast), records(&general); !slices.Equal(got, want) {
				t.Fatalf("%q: got %q, want %q", text, got, want)
			}
		}
	})
	if regular < 20 {
		t.Errorf("only %d texts were regular", regular)
	}
}

// The expected values are those of Spark's from_csv.
func TestTextDecoder(t *testing.T) {
	for _, c := range []struct{ typ, texts, want string }{
		{"a INT, b STRING, c DATE", `1,"x,y",2024-2-29|z,,|2|| 1 , a ,,4`,
			`{"a":1,"b":"x,y","c":2024-02-29}|{"a":null,"b":null,"c":null}|{"a":2,"b":null,"c":null}|{"a":null,"b":null,"c":null}|{"a":null,"b":" a ","c":null}`},
		{"a STRING, b STRING", `"x\"y","p""q"|"",c"d|"a"b,"e`, `{"a":"x"y","b":""p""q""}|{"a":null,"b":"c"d"}|{"a":""a"b","b":"e"}`},
		{"h DOUBLE, i DECIMAL(10,2)", ` 1.5 ,"1,000.5"`, `{"h":1.5,"i":1000.50}`},
	} {
		typ, err := ddl.ParseType(c.typ)
		if err != nil {
			t.Fatal(err)
		}
		texts := columnar.NewBuilder(columnar.String)
		for text := range strings.SplitSeq(c.texts, "|") {
			texts.AppendText(text)
		}
		texts.AppendNull()
		decoder := NewTextDecoder(typ, ReadOptions(io.NewOptions(nil), temporal.UTC, FromCSV), textcodec.Tolerance{Mode: textcodec.Permissive})
		if v, err := decoder.Decode(nil, texts.Finish()); err != nil || strings.Join(vectortest.Texts(v), "|") != c.want+"|NULL" {
			t.Errorf("%s: got %s and %v", c.typ, vectortest.Texts(v), err)
		}
	}
}

func TestLinesAgreeWithRows(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 300 {
		given := []map[string]string{nil, {"sep": "§"}, {"nullValue": "a"}, {"sep": "\t", "escape": `\`, "timeZone": "Europe/London"}}[i%4]
		schema := vectortest.Schema(r, 1+r.IntN(4), 0)
		batch := vectortest.Batch(r, schema, r.IntN(400))
		e := NewLineEncoder(schema, ReadOptions(io.NewOptions(given), temporal.UTC, Dialect{Separator: ","}), "\n")
		got, err := e.AppendLines(nil, nil, batch)
		var want []byte
		for row := range batch.Len {
			want = append(e.Append(want, row), '\n')
		}
		if err != nil || string(got) != string(want) {
			t.Fatalf("%v with %v: got\n%s\nwant\n%s", schema, given, got, want)
		}
	}
}
