package parquet

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/internal/parquet/internal/decode"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
)

// A groupReader reads the columns of one row group within a worker's budget.
//
// A batch has as many rows as suit the group's average row. That is all, unless the
// group is large against the memory limit. Then batches also end with the pages of
// strings and lists, in case a few rows have most of the bytes. And a column whose page
// does not fit beside those of the others is decoded some way ahead, and its page dropped.
type groupReader struct {
	columns []*decode.Column
	file    decode.File
	group   *meta.RowGroup

	bytesPerRow float64
	isLarge     bool
	// pageBytes and ahead have an entry for each column, in a large group.
	pageBytes      []int64
	totalPageBytes int64
	ahead          []decodedRows
}

// decodedRows are a copy of a column's rows from one on. Values is nil for a column that keeps its pages.
type decodedRows struct {
	from   int64
	values *columnar.Vector
}

// open moves to the start of a row group. Shared is nil, or has the group's chunks.
func (g *groupReader) open(a *columnar.Arena, file decode.File, group *meta.RowGroup, shared *decode.SharedPages) {
	bytes := 1.0
	for _, column := range g.columns {
		column.Open(file, group, shared)
		bytes += column.DecodedBytes()
	}
	g.file, g.group = file, group
	g.bytesPerRow, g.isLarge = bytes/float64(group.Rows), bytes > float64(a.Budget().HeldBytes)
	g.pageBytes, g.totalPageBytes, g.ahead = nil, 0, nil
	if !g.isLarge {
		return
	}
	g.pageBytes, g.ahead = make([]int64, len(g.columns)), make([]decodedRows, len(g.columns))
	for _, column := range g.columns {
		column.Close()
		column.Open(file, group, nil) // shared pages last until every worker has left the group
	}
}

func (g *groupReader) rowsIn(bytes int64) int64 {
	return int64(max(1, min(float64(g.group.Rows), float64(bytes)/g.bytesPerRow)))
}

// nextBatch returns the first rows of a span that make a batch.
func (g *groupReader) nextBatch(a *columnar.Arena, rest span, mostRows int) (batch span, err error) {
	// A row counts both in its page and decoded, so it takes about half as much.
	rows := min(int64(mostRows), g.rowsIn(2*a.Budget().BatchBytes))
	batch = span{rest.from, min(rest.to, rest.from+rows)}
	for i := 0; i < len(g.ahead) && err == nil; i++ {
		// A column that has no page yet may prove not to have room for one.
		if g.ahead[i].values == nil && (g.pageBytes[i] > 0 || g.totalPageBytes <= a.Budget().HeldBytes) {
			batch.to, err = g.columns[i].Reach(a, batch.from, batch.to)
			g.countPages(i)
		}
	}
	return batch, err
}

func (g *groupReader) countPages(i int) {
	size := g.columns[i].Size()
	g.totalPageBytes += size - g.pageBytes[i]
	g.pageBytes[i] = size
}

// read returns a column's rows of a batch, or only those of a selection.
func (g *groupReader) read(a *columnar.Arena, i int, batch span, selection []int32) (*columnar.Vector, error) {
	if g.isLarge && (g.ahead[i].values != nil || g.totalPageBytes-g.pageBytes[i] > a.Budget().HeldBytes && g.isWide(a)) {
		return g.readAhead(a, i, batch, selection)
	}
	values, err := g.columns[i].Read(a, batch.from, int(batch.to-batch.from), selection)
	if g.isLarge {
		g.countPages(i)
	}
	return values, err
}

// isWide tells many columns from a few with very long values, of which no more could be decoded ahead.
func (g *groupReader) isWide(a *columnar.Arena) bool {
	const leastRowsAhead = 64
	return g.rowsIn(a.Budget().HeldBytes) >= leastRowsAhead
}

func (g *groupReader) readAhead(a *columnar.Arena, i int, batch span, selection []int32) (*columnar.Vector, error) {
	ahead := &g.ahead[i]
	if ahead.values == nil || batch.to > ahead.from+int64(ahead.values.Len) {
		column, mark := g.columns[i], a.Mark()
		rows := min(g.group.Rows-batch.from, max(batch.to-batch.from, g.rowsIn(2*a.Budget().HeldBytes)))
		values, err := column.Read(a, batch.from, int(rows), nil)
		if err != nil {
			return nil, err
		}
		*ahead = decodedRows{batch.from, values.Clone()}
		a.Release(mark)
		column.Close()
		column.Open(g.file, g.group, nil)
		g.countPages(i)
	}
	values := ahead.values.Slice(a, int(batch.from-ahead.from), int(batch.to-ahead.from))
	if selection != nil {
		values = values.Take(a, selection)
	}
	return values, nil
}

// size returns the bytes held.
func (g *groupReader) size() (size int64) {
	for _, column := range g.columns {
		size += column.Size()
	}
	for _, ahead := range g.ahead {
		if ahead.values != nil {
			size += ahead.values.Size()
		}
	}
	return size
}
