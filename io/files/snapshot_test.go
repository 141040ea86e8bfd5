package files_test

import (
	"bytes"
	"context"
	"io/fs"
	"iter"
	"testing"
	"testing/fstest"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/parquet"
	"github.com/glintdf/glint/io/internal/tabletest"
	"github.com/glintdf/glint/io/table"
)

// A listedSnapshot is the least that a table format supplies.
type listedSnapshot struct {
	table.Snapshot
	schema table.Schema
	fsys   fs.FS
	files  []table.DataFile
}

func (s *listedSnapshot) Schema() *table.Schema { return &s.schema }
func (s *listedSnapshot) FS() fs.FS             { return s.fsys }

func (s *listedSnapshot) Files(context.Context, []io.Predicate) iter.Seq2[table.DataFile, error] {
	return func(yield func(table.DataFile, error) bool) {
		for _, file := range s.files {
			if !yield(file, nil) {
				return
			}
		}
	}
}

// multiples are the rows whose index a number divides.
type multiples uint64

func (m multiples) Contains(row uint64) bool { return row%uint64(m) == 0 }
func (m multiples) Rank(row uint64) uint64   { return row/uint64(m) + 1 }

func TestASnapshotsIDsBoundsAndDeletedRows(t *testing.T) {
	var data bytes.Buffer
	stored := columnar.Schema{{Name: "b", Type: columnar.Int, ID: 1}, {Name: "a", Type: columnar.Int, ID: 2}}
	arena := new(columnar.Arena)
	check(t, tabletest.Write(files.NewSink(parquet.Encoding{}, files.Target{Writer: &data}), stored, &columnar.Batch{
		Columns: []*columnar.Vector{columnar.Of(nil, columnar.Int, arena.Sequence(10, 15)), columnar.Of(nil, columnar.Int, arena.Sequence(20, 25))}, Len: 5,
	}))
	fsys := &countingFS{MapFS: fstest.MapFS{"f": {Data: data.Bytes()}}}
	one := columnar.Scalar(columnar.Int, int32(1))
	snapshot := &listedSnapshot{
		schema: table.Schema{Columns: []table.Column{{Name: "a", Type: columnar.Int, Stored: columnar.Field{Name: "a", Type: columnar.Int, ID: 1}}}},
		fsys:   fsys,
		files: []table.DataFile{
			{Path: "never opened", Bounds: func(int) table.ColumnBounds { return table.ColumnBounds{Min: one, Max: one} }},
			{Path: "f", DeletedRows: func(context.Context) (table.RowSet, error) { return multiples(3), nil }},
		},
	}
	rows := files.OpenSnapshot(parquet.Format{}, snapshot, nil, nil)
	request := io.RequestAll(append(rows.Schema(), io.RowIndex.Field()))
	request.Positions[1], request.BatchRows = io.RowIndex.Position(rows.Schema()), 2
	request.Predicates = func() []io.Predicate { return []io.Predicate{{Op: io.Greater, Values: one}} }
	expect(t, must(tabletest.Read(rows, request)), "11|1", "12|2", "14|4")
}
