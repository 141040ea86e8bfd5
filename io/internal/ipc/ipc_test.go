package ipc_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"
	"github.com/apache/arrow/go/v15/arrow/array"
	"github.com/apache/arrow/go/v15/arrow/ipc"
	"github.com/apache/arrow/go/v15/arrow/memory"

	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	. "github.com/glintdf/glint/io/internal/formattest"
	ours "github.com/glintdf/glint/io/internal/ipc"
	"github.com/glintdf/glint/sqlerr"
)

func TestRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for i := range 90 {
		options := []Options{nil, {"stream": "true"}, {"compression": "lz4"}}[i%3]
		if i%30 == 0 {
			options = Options{"compression": "zstd", "stream": "true"}
		}
		RoundTrip(t, r, "arrow", vectortest.Schema(r, 1+r.IntN(5), 3), options, nil)
	}
}

// changingDictionaries is a stream whose batches each replace the dictionary.
func changingDictionaries(t testing.TB) string {
	var file bytes.Buffer
	schema := arrow.NewSchema([]arrow.Field{{Name: "d", Type: &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}, Nullable: true}}, nil)
	w := ipc.NewWriter(&file, ipc.WithSchema(schema))
	for _, rows := range []string{`[{"d":"a"},{"d":null}]`, `[{"d":"b"}]`, `[{"d":"c"},{"d":"b"}]`} {
		record, _, err := array.RecordFromJSON(memory.DefaultAllocator, schema, strings.NewReader(rows))
		if err := errors.Join(err, w.Write(record)); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestEachWorkerSeesTheDictionaryOfItsBatch(t *testing.T) {
	table, err := Open("arrow", nil, nil, changingDictionaries(t))
	if err != nil {
		t.Fatal(err)
	}
	scan, err := table.Scan(t.Context(), io.RequestAll(table.Schema()))
	if err != nil {
		t.Fatal(err)
	}
	defer scan.Close()
	readers := []io.Reader{scan.NewReader(), scan.NewReader()}
	for i, want := range []string{"a NULL", "b", "c b"} {
		reader := readers[i%2]
		_, claimErr := reader.Claim()
		if _, err := reader.Next(nil); err != nil || claimErr != nil {
			t.Fatal(err, claimErr)
		}
		if v, err := reader.Column(nil, 0, nil); err != nil || strings.Join(vectortest.Texts(v), " ") != want {
			t.Errorf("batch %d: got %v and %v, want %s", i, vectortest.Texts(v), err, want)
		}
	}
}

func sample(t testing.TB, options Options) string {
	schema := Schema(t, "n bigint, s array<string>, m map<string,decimal(5,1)>")
	file, err := Write("arrow", options, schema, Rows(t, schema, `{"n":1,"s":["longer than twelve",null],"m":{"k":1.5}} {}`))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestCutOffFilesAreRefused(t *testing.T) {
	for _, file := range []string{sample(t, nil), sample(t, Options{"stream": "true"})} {
		for _, size := range []int{0, 5, 100, len(file) - 20, len(file) - 1} {
			if _, err := Read("arrow", nil, nil, file[:size]); !errors.Is(err, sqlerr.FailedReadFile) {
				t.Errorf("%d of %d bytes: got %v", size, len(file), err)
			}
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	if _, err := Read("arrow", nil, nil, "FEA1\x00\x00\x00\x00FEA1"); err == nil || !strings.Contains(err.Error(), "Feather version 1") {
		t.Errorf("got %v", err)
	}
	if _, err := (ours.Encoding{Compression: "gzip"}).NewWriter(new(bytes.Buffer), nil); err == nil {
		t.Error("an unknown compression was accepted")
	}
}

func TestAppend(t *testing.T) {
	schema := Schema(t, "v string")
	file, err := Append(t, "a.arrow", string(streamOf(t, arrow.BinaryTypes.LargeString, `["a", null]`)), schema, Rows(t, schema, `{"v":"z"}`))
	if got, _ := Read("arrow", nil, nil, file); err != nil || got != "v string\na\nNULL\nz" {
		t.Errorf("got %q and %v", got, err)
	}
	for _, old := range []string{changingDictionaries(t), string(streamOf(t, arrow.PrimitiveTypes.Uint8, `[1]`))} {
		if _, err := Append(t, "a.arrow", old, schema, Rows(t, schema, `{"v":"z"}`)); err == nil || !strings.Contains(err.Error(), "append to a folder") {
			t.Errorf("got %v, want a refusal", err)
		}
	}
}

// streamOf is a stream of one column, from its values in JSON.
func streamOf(t testing.TB, typ arrow.DataType, values string) []byte {
	var file bytes.Buffer
	schema := arrow.NewSchema([]arrow.Field{{Name: "v", Type: typ, Nullable: true}}, nil)
	column, _, err := array.FromJSON(memory.DefaultAllocator, typ, strings.NewReader(values))
	if err != nil {
		t.Fatal(err)
	}
	w := ipc.NewWriter(&file, ipc.WithSchema(schema))
	if err := errors.Join(w.Write(array.NewRecord(schema, []arrow.Array{column}, -1)), w.Close()); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func FuzzRead(f *testing.F) {
	const texts, lists = `["longer than twelve", null, "a"]`, `[[1, 2], null, [3, null]]`
	small := arrow.PrimitiveTypes.Int8
	f.Add(streamOf(f, arrow.BinaryTypes.StringView, texts))
	f.Add(streamOf(f, arrow.RunEndEncodedOf(arrow.PrimitiveTypes.Int16, arrow.BinaryTypes.LargeString), texts))
	f.Add(streamOf(f, arrow.ListViewOf(small), lists))
	f.Add(streamOf(f, arrow.FixedSizeListOf(2, small), lists))
	f.Add(streamOf(f, &arrow.FixedSizeBinaryType{ByteWidth: 3}, `["YWJj", null]`))
	f.Add(streamOf(f, &arrow.Decimal256Type{Precision: 9, Scale: 1}, `["1.5", null]`))
	f.Add(streamOf(f, arrow.StructOf(arrow.Field{Name: "b", Type: arrow.FixedWidthTypes.Boolean}, arrow.Field{Name: "t", Type: arrow.FixedWidthTypes.Time32s}), `[{"b": true, "t": 5}, null]`))
	f.Add([]byte(sample(f, nil)))
	f.Add([]byte(sample(f, Options{"stream": "true", "compression": "lz4"})))
	f.Add([]byte(changingDictionaries(f)))
	f.Fuzz(func(t *testing.T, file []byte) {
		table, err := Open("arrow", nil, nil, string(file))
		if err == nil {
			if size, _ := table.(io.Described).Statistics(t.Context(), nil); size.Rows > 1<<16 {
				t.Skip("columns of nulls take no space, however long")
			}
			_, err = Describe(table)
		}
		if errors.Is(err, sqlerr.Internal) {
			t.Fatal(err)
		}
	})
}
