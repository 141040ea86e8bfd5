package join

import (
	"slices"
	"unsafe"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/simd"
)

// uncachedBatches is the size of a build side, a million rows by default, past which
// fetching a value misses every cache.
const uncachedBatches = 256

// records lays the columns of a large build side out row by row, so that a match
// costs one miss of the cache, and not one for each column. A nil records has none.
type records struct {
	data    []byte
	width   int
	offsets []int // by column; -1 for one that is not here
}

// newRecords returns room for n rows of the columns that are neither keys nor
// nested, or nil if there are too few to gain by it.
func newRecords(types []*columnar.Type, keys []int, n int) *records {
	r, fields, widest := &records{offsets: slices.Repeat([]int{-1}, len(types))}, 0, 1
	for width := 16; width > 0; width /= 2 { // widest first, which aligns them all
		for c, t := range types {
			if t.Width() == width && !slices.Contains(keys, c) {
				r.offsets[c], r.width, fields, widest = r.width, r.width+width, fields+1, max(widest, width)
			}
		}
	}
	if fields < 3 {
		return nil
	}
	align := min(widest, 8)
	r.width = (r.width + align - 1) / align * align
	r.data = memory.Alloc[byte](n * r.width)
	return r
}

func (r *records) has(column int) bool { return r != nil && r.offsets[column] >= 0 }

// set copies a flat vector into a column, from the given row on.
func (r *records) set(column, row int, v *columnar.Vector) {
	fields := r.data[row*r.width+r.offsets[column]:]
	switch v.Type.Width() {
	case 1:
		spread(fields, r.width, columnar.Values[int8](v))
	case 2:
		spread(fields, r.width, columnar.Values[int16](v))
	case 4:
		spread(fields, r.width, columnar.Values[int32](v))
	case 8:
		spread(fields, r.width, columnar.Values[int64](v))
	default:
		spread(fields, r.width, columnar.Values[columnar.View](v))
	}
}

// get fills the vectors, by column, that are the records' and not nil.
func (r *records) get(vectors []*columnar.Vector, rows []int32) {
	if r == nil {
		return
	}
	const step = 256 // records that stay in the first-level cache while their fields are read
	for from := 0; from < len(rows); from += step {
		some := rows[from:min(from+step, len(rows))]
		simd.PrefetchRecords(r.data, r.width, some)
		for c, v := range vectors {
			if v == nil || !r.has(c) {
				continue
			}
			switch fields := r.data[r.offsets[c]:]; v.Type.Width() {
			case 1:
				collect(columnar.Values[int8](v)[from:], fields, r.width, some)
			case 2:
				collect(columnar.Values[int16](v)[from:], fields, r.width, some)
			case 4:
				collect(columnar.Values[int32](v)[from:], fields, r.width, some)
			case 8:
				collect(columnar.Values[int64](v)[from:], fields, r.width, some)
			default:
				collect(columnar.Values[columnar.View](v)[from:], fields, r.width, some)
			}
		}
	}
}

func spread[T columnar.Fixed](fields []byte, width int, values []T) {
	for i, value := range values {
		*(*T)(unsafe.Pointer(&fields[i*width])) = value
	}
}

func collect[T columnar.Fixed](out []T, fields []byte, width int, rows []int32) {
	out = out[:len(rows)]
	for i, row := range rows {
		out[i] = *(*T)(unsafe.Pointer(&fields[int(row)*width]))
	}
}
