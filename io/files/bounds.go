package files

import (
	"slices"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/table"
)

// boundedColumns is how many of a table's first columns have their bounds kept, as in Delta.
const boundedColumns = 32

// A boundsCollector keeps the bounds of many files column by column, which takes a tenth of the memory of scalars.
type boundsCollector struct {
	// positions are those of the columns in the table's schema.
	positions []int

	mu          sync.Mutex // guards the rest
	files       int
	least, most *columnar.BatchBuilder
	nulls       [][]int64 // negative where unknown
}

func newBoundsCollector(content columnar.Schema, positions []int) *boundsCollector {
	n := min(len(content), boundedColumns)
	types := content[:n].Types()
	return &boundsCollector{
		positions: positions[:n], least: columnar.NewBatchBuilder(types), most: columnar.NewBatchBuilder(types), nulls: make([][]int64, n),
	}
}

// collect copies a file's bounds, and returns its table.DataFile.Bounds.
func (c *boundsCollector) collect(file Bounding) func(int) table.ColumnBounds {
	appendOrNull := func(to *columnar.Builder, value *columnar.Vector) {
		if value == nil {
			to.AppendNull()
		} else {
			to.AppendRow(value, 0)
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	row := c.files
	c.files++
	for i := range c.positions {
		bounds := file.Bounds(i)
		appendOrNull(c.least.Columns[i], bounds.Min)
		appendOrNull(c.most.Columns[i], bounds.Max)
		if !bounds.HasNullCount {
			bounds.Nulls = -1
		}
		c.nulls[i] = append(c.nulls[i], bounds.Nulls)
	}
	return func(position int) table.ColumnBounds { return c.boundsOf(row, position) }
}

func (c *boundsCollector) boundsOf(row, position int) table.ColumnBounds {
	i := slices.Index(c.positions, position)
	if i < 0 {
		return table.ColumnBounds{}
	}
	scalarOrNil := func(from *columnar.Builder) *columnar.Vector {
		if values := from.Vector(nil); !values.IsNull(row) {
			return values.Scalar(row)
		}
		return nil
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	nulls := c.nulls[i][row]
	return table.ColumnBounds{Min: scalarOrNil(c.least.Columns[i]), Max: scalarOrNil(c.most.Columns[i]), Nulls: max(nulls, 0), HasNullCount: nulls >= 0}
}
