package parquet

import (
	"bytes"
	"slices"
	"testing"

	parquetgo "github.com/parquet-go/parquet-go"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/files"
)

// numbered gives the fields, at every depth, the IDs after *last.
func numbered(fields columnar.Schema, last *int32) columnar.Schema {
	fields = slices.Clone(fields)
	for i, f := range fields {
		*last++
		fields[i].ID = *last
		fields[i].Type = f.Type.WithChildren(numbered(f.Type.Children(), last))
	}
	return fields
}

func fieldIDs(fields columnar.Schema) (ids []int32) {
	for _, f := range fields {
		ids = append(append(ids, f.ID), fieldIDs(f.Type.Children())...)
	}
	return ids
}

func TestFieldIDsAreWrittenAndRead(t *testing.T) {
	point := columnar.Struct(columnar.Field{Name: "x", Type: columnar.Int})
	columns := numbered(columnar.Schema{
		{Name: "id", Type: columnar.BigInt}, {Name: "path", Type: columnar.Array(point)}, {Name: "tags", Type: columnar.Map(columnar.String, point)},
	}, new(int32))
	want := []int32{1, 2, 3, 4, 5, 6, 7, 8}
	data := write(t, Encoding{}, columns)

	var written []int32
	for _, e := range must(parquetgo.OpenFile(bytes.NewReader(data), int64(len(data)))).Metadata().Schema {
		if e.FieldID != 0 {
			written = append(written, e.FieldID)
		}
	}
	if !slices.Equal(written, want) {
		t.Errorf("parquet-go finds the IDs %v, want %v", written, want)
	}
	part := must(Format{}.Inspect(t.Context(), files.File{ReaderAt: bytes.NewReader(data), Size: int64(len(data))}, nil, 1))
	if read := fieldIDs(part.Schema()); !slices.Equal(read, want) {
		t.Errorf("read the IDs %v, want %v", read, want)
	}
}
