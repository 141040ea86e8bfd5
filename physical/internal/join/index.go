package join

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/physical/internal/keyfilter"
)

// indexBytesPerRow bounds what an index needs while it is built.
const indexBytesPerRow = 40

// An index finds the build rows that may match a key. Rows are sorted by bucket,
// so that those of one key lie together and no chain is followed.
//
// A key's bucket is its rank if the keys are dense, and else the top of its hash.
// Without keys, there is one bucket.
type index struct {
	nullSafe []bool
	dense    *keyfilter.Dense
	shift    uint
	// Bucket b is starts[b] to starts[b+1] of entries, if buckets go by hash, and
	// otherwise of rows. If dense keys are unique, it is rows[b] and starts is nil.
	starts, rows []int32
	entries      []entry
	envelopes    envelopes
	// exact is set if the tags are the keys themselves, and not their hashes.
	exact bool
	// unique is set if no two entries have the same tag.
	unique bool
}

// An entry keeps a row beside its tag, in halves so that it takes 12 bytes.
type entry struct {
	low, high uint32
	row       int32
}

func (e *entry) tag() uint64 { return uint64(e.low) | uint64(e.high)<<32 }

func (x *index) size() int64 {
	size := memory.SizeOf(x.starts) + memory.SizeOf(x.rows) + memory.SizeOf(x.entries) + x.envelopes.size()
	if x.dense != nil {
		size += x.dense.Size()
	}
	return size
}

// isUnique reports whether a key has at most one candidate.
func (x *index) isUnique() bool { return x.unique || x.starts == nil }

func (x *index) free() {
	memory.Free(x.starts)
	memory.Free(x.rows)
	memory.Free(x.entries)
	*x = index{}
}

// locate returns the rows whose keys can match at all, with their buckets and tags.
func (x *index) locate(a *columnar.Arena, keys *columnar.Batch) (rows, buckets []int32, tags []uint64) {
	if x.dense != nil {
		key := keys.Columns[0].Flatten(a)
		rows = x.dense.Select(a, key)
		if len(rows) < key.Len {
			key = key.Take(a, rows)
		}
		return rows, x.dense.Ranks(a, key), nil
	}
	var valid columnar.Bitmap
	for i, key := range keys.Columns {
		if !x.nullSafe[i] {
			valid = valid.And(a, key.Validity(a), keys.Len)
		}
	}
	if valid == nil {
		rows = a.Sequence(0, keys.Len)
	} else {
		rows = valid.Indices(a, keys.Len, true)
		keys = keys.Select(a, rows).Dense(a)
	}
	if len(keys.Columns) == 0 {
		return rows, columnar.Zeros[int32](a, len(rows)), nil
	}
	buckets = columnar.Alloc[int32](a, len(rows))
	if x.exact {
		tags = packKeys(a, keys)
		for i, tag := range tags {
			buckets[i] = int32(columnar.HashWord(tag) >> x.shift)
		}
		return rows, buckets, tags
	}
	tags = columnar.Hash(a, keys.Columns, len(rows))
	for i, hash := range tags {
		buckets[i] = int32(hash >> x.shift)
	}
	return rows, buckets, tags
}

// fitsTag reports whether keys that are not null fit 64 bits together.
func (x *index) fitsTag(keys []*columnar.Vector) bool {
	width := 0
	for i, key := range keys {
		width += key.Type.Width()
		if x.nullSafe[i] || !key.Type.Storage().IsInteger() {
			return false
		}
	}
	return width <= 8
}

func packKeys(a *columnar.Arena, keys *columnar.Batch) []uint64 {
	if len(keys.Columns) == 1 {
		return columnar.Values[uint64](columnar.Of(a, columnar.BigInt, keys.Columns[0].Int64s(a)))
	}
	packed := columnar.Zeros[uint64](a, keys.Len)
	for _, key := range keys.Columns {
		// Adding a signed value to a multiple of its range loses nothing.
		bits := uint(8 * key.Type.Width())
		for i, value := range key.Int64s(a)[:len(packed)] {
			packed[i] = packed[i]<<(bits&63) + uint64(value)
		}
	}
	return packed
}
