package shuffle

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/rowkey"
)

// A Sample collects the keys of some rows, to divide into ranges.
type Sample struct {
	// MostBytes, unless 0, makes the sample sparser when its keys would take more.
	MostBytes int64

	order    []rowkey.Order
	keys     *columnar.BatchBuilder
	skip     int // rows until the next stride starts
	halvings int
}

// NewSample returns an empty sample of rows with the given types.
func NewSample(types []*columnar.Type, order []rowkey.Order) *Sample {
	keyTypes := make([]*columnar.Type, len(order))
	for i, term := range order {
		keyTypes[i] = types[term.Column]
	}
	return &Sample{order: order, keys: columnar.NewBatchBuilder(keyTypes)}
}

// Add takes one row from every stride.
func (s *Sample) Add(batch *columnar.Batch, stride int) {
	rows := []int32{}
	stride <<= s.halvings
	for ; s.skip < batch.Len; s.skip += stride {
		// A varying offset keeps the stride from falling in step with a pattern in the data.
		offset := columnar.HashWord(uint64(s.keys.Len+len(rows))) % uint64(min(stride, batch.Len-s.skip))
		rows = append(rows, int32(s.skip+int(offset)))
	}
	s.skip -= batch.Len
	rows = batch.Select(nil, rows).Selection
	for i, term := range s.order {
		s.keys.Columns[i].AppendRows(batch.Columns[term.Column], rows)
	}
	s.keys.Len += len(rows)
	const leastKeys = 4
	if s.MostBytes > 0 && s.Size() > s.MostBytes && s.Len() >= 2*leastKeys {
		s.halve()
	}
}

// halve drops every second key, and will take half as many from now on.
func (s *Sample) halve() {
	kept := make([]int32, s.Len()/2)
	for i := range kept {
		kept[i] = int32(2 * i)
	}
	s.keys.Append(s.keys.Finish().Select(nil, kept))
	s.halvings++
}

// Len returns the rows taken.
func (s *Sample) Len() int { return s.keys.Len }

// Size returns the bytes held.
func (s *Sample) Size() int64 { return s.keys.Size() }
