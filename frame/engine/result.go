package engine

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/memtable"
)

// textTable returns string columns. A row's missing cells are null.
func textTable(names []string, rows ...[]string) *memtable.Table {
	schema, batch := textBatch(names, rows)
	return memtable.New(schema, batch)
}

func textBatch(names []string, rows [][]string) (columnar.Schema, *columnar.Batch) {
	schema := make(columnar.Schema, len(names))
	batch := &columnar.Batch{Len: len(rows)}
	for i, name := range names {
		cells := columnar.NewBuilder(columnar.String)
		for _, row := range rows {
			if i < len(row) {
				cells.AppendText(row[i])
			} else {
				cells.AppendNull()
			}
		}
		schema[i], batch.Columns = columnar.Field{Name: name, Type: columnar.String}, append(batch.Columns, cells.Finish())
	}
	return schema, batch
}

// listTable returns one string column.
func listTable(name string, cells ...string) *memtable.Table {
	return textTable([]string{name}, slices.Collect(slices.Chunk(cells, 1))...)
}
