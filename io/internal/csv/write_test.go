package csv_test

import (
	stdcsv "encoding/csv"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/vectortest"
	. "github.com/glintdf/glint/io/internal/formattest"
)

func TestRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 200 {
		options := []Options{
			nil, {"compression": "gzip", "nullValue": "NULL", "quoteAll": "true"},
			{"sep": ";", "decimalSeparator": ",", "timeZone": "Asia/Kathmandu"}, {"sep": "-", "header": "false", "escape": `\`},
		}[i%4]
		RoundTrip(t, r, "csv", append(vectortest.Schema(r, r.IntN(6), 0), columnar.Field{Name: "n", Type: columnar.Int}), options, options)
	}
}

func TestAgreesWithStandardLibrary(t *testing.T) {
	schema := Schema(t, "a string, b string")
	text := rapid.StringOfN(rapid.RuneFrom([]rune("ab,;\"\n é\\#\t")), 1, 20, -1)
	rapid.Check(t, func(t *rapid.T) {
		records := rapid.SliceOfN(rapid.SliceOfN(text.Filter(func(s string) bool { return strings.TrimSpace(s) != "" }), 2, 2), 1, 9).Draw(t, "records")
		rows, want := columnar.NewBatchBuilder(schema.Types()), schema.String()
		for _, record := range records {
			rows.Columns[0].AppendText(record[0])
			rows.Columns[1].AppendText(record[1])
			rows.Len, want = rows.Len+1, want+"\n"+record[0]+"|"+record[1]
		}
		options := Options{"header": "false", "sep": ","}
		ours, err := Write("csv", options, schema, rows.Finish())
		if got, readErr := stdcsv.NewReader(strings.NewReader(ours)).ReadAll(); err != nil || !slices.EqualFunc(got, records, slices.Equal) {
			t.Fatalf("wrote %q: %v, %v", ours, err, readErr)
		}
		var theirs strings.Builder
		if err := stdcsv.NewWriter(&theirs).WriteAll(records); err != nil {
			t.Fatal(err)
		}
		InChunksOf(rapid.IntRange(1, 60).Draw(t, "chunk"), func() {
			if got, err := Read("csv", schema, options, theirs.String()); err != nil || got != want {
				t.Fatalf("read %q as %q: %v", theirs.String(), got, err)
			}
		})
	})
}

func TestWrittenText(t *testing.T) {
	schema := Schema(t, "`=s` string, n int")
	rows := Rows(t, schema, `{"=s":"=1+1","n":-1} {"=s":" a\"b "} {"=s":""} {} {"=s":"x;@y"}`)
	for want, options := range map[string]Options{
		"=s,n\n=1+1,-1\n\" a\"\"b \",\n\"\",\n,\"\"\nx;@y,\n":                         nil,
		"\ufeff'=s,n\r\n'=1+1,-1\r\n\" a\"\"b \",\r\n\"\",\r\n,\"\"\r\n\"x;@y\",\r\n": {"spreadsheet": "true"},
	} {
		if got, err := Write("csv", options, schema, rows); err != nil || got != want {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
	file, _ := Write("csv", nil, schema, rows)
	if got, err := Read("csv", nil, nil, file); err != nil || got != "=s string, n int\n=1+1|-1\n a\"b |NULL\n|NULL\nNULL|NULL\nx;@y|NULL" {
		t.Errorf("read back %q and %v", got, err)
	}
}

func TestNullRowsOfTextColumnsSurvive(t *testing.T) {
	for ddl, want := range map[string]string{"name string": "x\nNULL\n\nNULL", "name string, city string": "x|NULL\nNULL|NULL\n|NULL\nNULL|NULL"} {
		schema := Schema(t, ddl)
		rows := Rows(t, schema, `{"name":"x"} {} {"name":""} {}`)
		for name, options := range map[string]Options{"a.csv": nil, "a.csv.gz": {"compression": "gzip"}} {
			file, _ := Write("csv", options, schema, rows)
			if got, err := Read("csv", nil, nil, file); err != nil || got != ddl+"\n"+want {
				t.Errorf("read %q back as %q: %v", file, got, err)
			}
			longer, err := Append(t, name, file, schema, rows)
			if got, _ := Read("csv", nil, nil, longer); err != nil || got != ddl+"\n"+want+"\n"+want {
				t.Errorf("read %q back as %q: %v", longer, got, err)
			}
		}
	}
}

func TestNullNeverComesBackAsAnEmptyString(t *testing.T) {
	schema := Schema(t, "s string, a int, b int")
	file, _ := Write("csv", nil, schema, Rows(t, schema, `{"s":"x","b":1} {}`))
	if got, err := Read("csv", nil, nil, file); err != nil || got != "s string, a string, b int\nx|NULL|1\nNULL|NULL|NULL" {
		t.Errorf("read %q back as %q: %v", file, got, err)
	}
}

func TestWhatIsWrittenCanBeRead(t *testing.T) {
	schema := Schema(t, "s string, b binary")
	file, _ := Write("csv", nil, schema, Rows(t, schema, `{"s":"a\u0000","b":"AA=="}`))
	if got, err := Read("csv", nil, nil, file); err != nil || got != "s string, b string\na\x00|\x00" {
		t.Errorf("read %q back as %q: %v", file, got, err)
	}
	if _, err := Write("csv", nil, schema, Rows(t, schema, `{"b":"/w=="}`)); err == nil || !strings.Contains(err.Error(), "`b` that are not UTF-8") {
		t.Errorf("got %v", err)
	}
}

func TestAppend(t *testing.T) {
	schema := Schema(t, "a int, b int")
	row := Rows(t, schema, `{"a":3,"b":4}`)
	for old, want := range map[string]string{"a,b\n1,2": "a,b\n1,2\n3,4\n", "": "a,b\n3,4\n", "b,a\n": "", "a;b\n1;2\n": ""} {
		if got, err := Append(t, "a.csv", old, schema, row); want == "" && (err == nil || got != old) || want != "" && got != want {
			t.Errorf("after %q: got %q and %v", old, got, err)
		}
	}
}
