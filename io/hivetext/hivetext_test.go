package hivetext

import (
	"bytes"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/tabletest"
)

var (
	schema, _ = ddl.ParseSchema("n int, s string, m map<string, array<int>>, r struct<a: boolean, b: binary>")
	options   = map[string]string{"field.delim": ",", "collection.delim": ";", "mapkey.delim": ":", "escape.delim": `\`}
)

func read(t *testing.T, text []byte, given map[string]string) (*columnar.Batch, error) {
	source := files.InFS(fstest.MapFS{"f": {Data: text}}, "f")
	table, err := files.Open(t.Context(), NewFormat(io.NewOptions(given), temporal.UTC), source, files.ReadOptions{Schema: schema})
	if err != nil {
		return nil, err
	}
	scan, err := table.Scan(t.Context(), io.RequestAll(schema))
	if err != nil {
		return nil, err
	}
	rows := columnar.NewBatchBuilder(schema.Types())
	err = io.ForEachBatch(scan, len(schema), func(_ *columnar.Arena, batch *columnar.Batch) error {
		rows.Append(batch)
		return nil
	})
	return rows.Finish(), err
}

func write(rows *columnar.Batch, given map[string]string) (string, error) {
	var out bytes.Buffer
	sink := files.NewSink(NewEncoding(io.NewOptions(given), temporal.UTC, ""), files.Target{Writer: &out})
	err := tabletest.Write(sink, schema, rows)
	return out.String(), err
}

const sample = "1,a\\,b\\nc,k:1\x042;l:,true;QUI=\n\\N,,,\\N\n"

func TestEscapesAndNesting(t *testing.T) {
	rows, err := read(t, []byte(sample), options)
	if err != nil {
		t.Fatal(err)
	}
	if s := rows.Columns[1]; rows.Len != 2 || s.Text(0) != "a,b\nc" || s.IsNull(1) || !rows.Columns[0].IsNull(1) ||
		rows.Columns[3].Children[1].Text(0) != "AB" || !rows.Columns[3].IsNull(1) {
		t.Errorf("read %q", vectortest.Rows(rows))
	}
	if text, err := write(rows, options); text != sample || err != nil {
		t.Errorf("wrote %q, %v", text, err)
	}
	if text, err := write(rows, nil); err == nil {
		t.Errorf("without an escape, a line break was written as %q", text)
	}
}

func TestArrayOfOneNullIsRefused(t *testing.T) {
	rows, err := read(t, []byte("1,a,k:\\N\x04\\N\n"), options)
	if err != nil {
		t.Fatal(err)
	}
	arrays := rows.Columns[2].Children[0].Children[1]
	arrays.Offsets[1] = 1
	if text, err := write(rows, options); err == nil {
		t.Errorf("it was written as %q, which is a null array", text)
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte(`,,\00;00`)) // two spellings of one key
	f.Add([]byte(sample))
	f.Add([]byte("\n7\r\n,x,k;k:1;\\N:2,,more"))
	f.Fuzz(func(t *testing.T, data []byte) {
		rows, err := read(t, data, options)
		if err != nil {
			return
		}
		text, err := write(rows, options)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := read(t, []byte(text), options); err != nil || !slices.Equal(vectortest.Rows(again), vectortest.Rows(rows)) {
			t.Errorf("%q was written as %q, which differs: %v", data, text, err)
		}
	})
}
