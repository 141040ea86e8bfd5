package csvcodec

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/sql/ddl"
)

func TestSkippingFamiliarValuesChangesNoEvidence(t *testing.T) {
	options := ReadOptions(io.NewOptions(nil), temporal.UTC, Dialect{Separator: ";"})
	rapid.Check(t, func(t *rapid.T) {
		pattern := rapid.SampledFrom([]string{
			`-?[1-9][0-9]{0,19}`, `[01]\.0{0,3}[0-9]{15,18}`, `-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,4})?`, `[1-9][0-9]{0,3}(,[0-9]{2,3})?`, `[0-9]{0,2}[.,]?[0-9]{0,3}`,
			`2024-0[12]-[0-3]1( 10:00:00)?|31/01/2024`,
		}).Draw(t, "pattern")
		values := rapid.SliceOfN(rapid.StringMatching(pattern), 1, 30).Draw(t, "values")
		in := NewInferrer(Layout{Options: options, Width: 1, Required: 1})
		in.Observe([]byte(strings.Join(values, "\n")), false)
		want := make([]Evidence, 1)
		for _, value := range values {
			want[0].add(slices.Grow([]byte(value), textcodec.Padding), &options)
		}
		SettleNumbers(in.Columns, &options)
		SettleNumbers(want, &options)
		if got := in.Columns[0]; !got.Type().Equal(want[0].Type()) || got.notation != want[0].notation {
			t.Fatalf("got %+v, want %+v", got, want[0])
		}
	})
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
