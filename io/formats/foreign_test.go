package formats_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/io/internal/formattest"
)

func fixture(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// The values are those that testdata/generate.py gave pyarrow.
func TestOtherWritersTypes(t *testing.T) {
	for _, c := range []struct{ files, schema, want, error string }{
		{files: "units.parquet units.arrow", want: "ns timestamp(9), local timestamp_ntz(9), ms timestamp, clock time(3), fine time(9), " +
			"seconds interval day to second, laps map<string,interval day to second>, big decimal(38,18), d32 decimal(5,2), d64 array<decimal(15,1)>\n" +
			"1969-12-31 23:59:59.999999999|1970-01-01 00:00:01.000000001|1970-01-01 00:00:01.5|12:34:56.5|00:00:00.000000001|" +
			`0 00:01:30.000000000|{"a":0 00:00:00.000002000}|-10.250000000000000000|-1.25|[123456789012.5]` + "\n" + strings.Repeat("NULL|", 9) + "NULL"},
		{files: "units.parquet units.arrow", schema: "ns bigint, ms bigint, seconds bigint, laps map<string,bigint>",
			want: "-1|1500|90|{\"a\":2000}\nNULL|NULL|NULL|NULL"},
		{files: "units.parquet units.arrow", schema: "NS timestamp, ms timestamp(9), clock interval hour to second, fine time(6), big decimal(4,2)",
			want: "1969-12-31 23:59:59.999999|1970-01-01 00:00:01.5|0 12:34:56.500000000|00:00:00|-10.25\nNULL|NULL|NULL|NULL|NULL"},
		{files: "inexact.parquet inexact.arrow", error: "state the column as bigint"},
		{files: "inexact.parquet inexact.arrow", schema: "big decimal(38,18)", error: "0.333"},
		{files: "inexact.parquet inexact.arrow", schema: "took interval day to second, big string", want: "0 00:00:00.000001000|0." + strings.Repeat("3", 38)},
		{files: "inexact.parquet inexact.arrow", schema: "big double", want: "0.3333333333333333"},
		{files: "inexact.parquet inexact.arrow union.arrow", schema: "id bigint", want: "id bigint\n7"},
		{files: "union.arrow", error: "column `u`"},
		{files: "reordered.parquet", want: "id bigint, wait interval day, months bigint\n42|1 00:00:00.000000000|3"},
	} {
		for name := range strings.FieldsSeq(c.files) {
			got, err := formattest.Read(filepath.Ext(name)[1:], formattest.Schema(t, c.schema), nil, fixture(t, name))
			if c.error != "" && (err == nil || !strings.Contains(err.Error(), c.error)) {
				t.Errorf("%s as (%s): got %q and %v, want an error with %q", name, c.schema, got, err, c.error)
			}
			if c.error == "" && (err != nil || !strings.HasSuffix(got, c.want)) {
				t.Errorf("%s as (%s): got %v and\n%s\nwant\n%s", name, c.schema, err, got, c.want)
			}
		}
	}
}

func TestFilesOfTwoUnitsMerge(t *testing.T) {
	const row = `{"at":"2024-02-29T13:45:00.123456789Z","day":"2024-02-29","clock":"13:45:00.123456789"}`
	var files []string
	for _, columns := range []string{"at timestamp, day date, clock time(3)", "at timestamp(9), day timestamp_ntz(9), clock time(9)"} {
		schema := formattest.Schema(t, columns)
		file, err := formattest.Write("parquet", nil, schema, formattest.Rows(t, schema, row))
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	const want = "at timestamp(9), day timestamp_ntz(9), clock time(9)\n" +
		"2024-02-29 13:45:00.123456|2024-02-29 00:00:00|13:45:00.123\n2024-02-29 13:45:00.123456789|2024-02-29 00:00:00|13:45:00.123456789"
	if got, err := formattest.Read("parquet", nil, nil, files...); err != nil || got != want {
		t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
	}
}

// description returns what a file says about its columns, as another library reads it.
func description(t *testing.T, name, file string) any {
	t.Helper()
	if filepath.Ext(name) == ".arrow" {
		reader, err := ipc.NewFileReader(bytes.NewReader([]byte(file)))
		if err != nil {
			t.Fatal(err)
		}
		return reader.Schema().String()
	}
	opened, err := parquet.OpenFile(strings.NewReader(file), int64(len(file)))
	if err != nil {
		t.Fatal(err)
	}
	footer := opened.Metadata()
	return format.FileMetaData{
		Schema: footer.Schema, KeyValueMetadata: footer.KeyValueMetadata,
		CreatedBy: footer.RowGroups[0].Columns[0].MetaData.Codec.String(),
	}
}

func TestAppendingLosesNothingOfTheOldFile(t *testing.T) {
	schema := formattest.Schema(t, "id bigint, at timestamp(9), ms timestamp_ntz, price decimal(5,2), tags array<string>")
	for _, name := range []string{"noted.parquet", "noted.arrow"} {
		old := fixture(t, name)
		appended := func(row string) (string, error) {
			return formattest.Append(t, name, old, schema, formattest.Rows(t, schema, row))
		}
		file, err := appended(`{"id":2,"at":"1970-01-01T00:00:00.000000002Z","ms":"1970-01-01T00:00:02.001","price":999.99}`)
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got, want := description(t, name, file), description(t, name, old); !reflect.DeepEqual(got, want) {
			t.Errorf("%s is now described as\n%+v\nand was\n%+v", name, got, want)
		}
		const want = "\n1|1970-01-01 00:00:00.000001001|1970-01-01 00:00:01.5|-1.25|[\"a\"]\n2|1970-01-01 00:00:00.000000002|1970-01-01 00:00:02.001|999.99|NULL"
		if got, err := formattest.Read(filepath.Ext(name)[1:], nil, nil, file); err != nil || got != schema.String()+want {
			t.Errorf("%s: got %v and\n%s", name, err, got)
		}
		for row, cause := range map[string]string{
			`{"id":null}`:                                "cannot hold a null",
			`{"id":2,"tags":[null]}`:                     "cannot hold a null",
			`{"id":2,"ms":"1970-01-01T00:00:02.000001"}`: "whole milliseconds",
		} {
			if _, err := appended(row); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%s with %s: got %v, want an error with %q", name, row, err, cause)
			}
		}
	}
	for _, name := range []string{"units.parquet", "units.arrow"} {
		if _, err := formattest.Append(t, name, fixture(t, name), schema, formattest.Rows(t, schema, `{}`)); err == nil || !strings.Contains(err.Error(), "append to a folder") {
			t.Errorf("%s: got %v, want a refusal", name, err)
		}
	}
}
