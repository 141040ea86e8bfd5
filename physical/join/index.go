package join

import (
	"math"
	"math/bits"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/keyfilter"
)

// indexBytesPerRow bounds what an index needs while it is built.
const indexBytesPerRow = 32

// An index finds the build rows that may match a key. Rows are sorted by bucket,
// so that those of one key lie together and no chain is followed.
//
// A key's bucket is its rank if the keys are dense, and else the top of its hash.
// Without keys, there is one bucket.
type index struct {
	nullSafe []bool
	dense    *keyfilter.Dense
	shift    uint
	// Bucket b is rows[starts[b]:starts[b+1]]. If dense keys are unique, it is
	// rows[b] and starts is nil.
	starts, rows []int32
	// tags holds the bottom of the hash of each of rows, if buckets go by hash.
	tags []uint32
}

func (x *index) size() int64 {
	size := memory.SizeOf(x.starts) + memory.SizeOf(x.rows) + memory.SizeOf(x.tags)
	if x.dense != nil {
		size += x.dense.Size()
	}
	return size
}

func (x *index) free() {
	memory.Free(x.starts)
	memory.Free(x.rows)
	memory.Free(x.tags)
	*x = index{}
}

// build indexes the flat keys of the build rows.
func (x *index) build(run crew, keys *columnar.Batch) error {
	n, buckets := keys.Len, 1
	switch {
	case x.dense != nil:
		buckets = x.dense.Len()
	case len(keys.Columns) > 0:
		// Small tables can afford to be sparse, which makes probes predictable.
		size := bits.Len(uint(max(n+n/2, min(8*n, 1<<15))))
		buckets, x.shift = 1<<size, uint(64-size)
		x.tags = memory.Alloc[uint32](n)
	}
	bucketOf, tagOf := memory.Alloc[int32](n), memory.Alloc[uint32](len(x.tags))
	defer memory.Free(bucketOf)
	defer memory.Free(tagOf)
	if err := run.chunks(n, func(w *exec.Worker, from, to int) {
		rows, found, tags := x.locate(w.Arena, keys.Slice(w.Arena, from, to))
		columnar.Fill(bucketOf[from:to], -1)
		for i, row := range rows {
			bucketOf[from+int(row)] = found[i]
		}
		for i, tag := range tags {
			tagOf[from+int(rows[i])] = tag
		}
	}); err != nil {
		return err
	}
	return x.sort(run, bucketOf, tagOf, buckets)
}

// sort is a counting sort of the rows by bucket.
func (x *index) sort(run crew, bucketOf []int32, tagOf []uint32, buckets int) error {
	rows := memory.Alloc[int32](len(bucketOf))
	if x.rows = rows; x.dense != nil && buckets == len(bucketOf) {
		return run.chunks(len(bucketOf), func(_ *exec.Worker, from, to int) {
			for row := from; row < to; row++ {
				rows[bucketOf[row]] = int32(row)
			}
		})
	}
	// ends[b] counts bucket b, then is its start, and after the rows are placed its end.
	x.starts = memory.Alloc[int32](buckets + 1)
	clear(x.starts)
	ends, tags := x.starts[1:], x.tags
	if err := run.byBucket(bucketOf, buckets, func(_ int, _, buckets []int32) {
		for _, b := range buckets {
			ends[b]++
		}
	}); err != nil {
		return err
	}
	var total int32
	for b, count := range ends {
		ends[b], total = total, total+count
	}
	return run.byBucket(bucketOf, buckets, func(from int, mine, buckets []int32) {
		for i, b := range buckets {
			at, row := ends[b], int32(from)+mine[i]
			if ends[b], rows[at] = at+1, row; tags != nil {
				tags[at] = tagOf[row]
			}
		}
	})
}

// locate returns the rows whose keys can match at all, with their buckets and tags.
func (x *index) locate(a *columnar.Arena, keys *columnar.Batch) (rows, buckets []int32, tags []uint32) {
	if x.dense != nil {
		key := keys.Columns[0].Flatten(a)
		if rows = x.dense.Select(a, key); len(rows) < key.Len {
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
	buckets, tags = columnar.Alloc[int32](a, len(rows)), columnar.Alloc[uint32](a, len(rows))
	for i, hash := range columnar.Hash(a, keys.Columns, len(rows)) {
		buckets[i], tags[i] = int32(hash>>x.shift), uint32(hash)
	}
	return rows, buckets, tags
}

// candidates are, for some probe rows, the parts of the index still to be tried.
type candidates struct {
	rows, from, to []int32
	tags           []uint32
	next           int // the first of rows that this round has not reached
}

func (x *index) candidates(a *columnar.Arena, rows, buckets []int32, tags []uint32) *candidates {
	c := &candidates{rows: rows, tags: tags, from: columnar.Gather(a, x.starts, buckets), to: columnar.Gather(a, x.starts[1:], buckets)}
	c.drop(a, nil)
	const cachedRows = 1 << 16
	if len(x.tags) > cachedRows { // have the cache misses overlap
		columnar.Gather(a, x.tags, c.from)
		columnar.Gather(a, x.rows, c.from)
	}
	return c
}

// drop starts a round without the rows that have nothing left, or are settled.
func (c *candidates) drop(a *columnar.Arena, settled []bool) {
	open := columnar.Alloc[bool](a, len(c.rows))
	for i := range open {
		open[i] = c.from[i] < c.to[i]
	}
	if settled != nil {
		for i, row := range c.rows {
			open[i] = open[i] && !settled[row]
		}
	}
	if kept := columnar.Where(a, open); len(kept) < len(open) {
		c.rows, c.from, c.to = columnar.Gather(a, c.rows, kept), columnar.Gather(a, c.from, kept), columnar.Gather(a, c.to, kept)
		if c.tags != nil {
			c.tags = columnar.Gather(a, c.tags, kept)
		}
	}
	c.next = 0
}

// everyCandidate is the quota of a round that leaves nothing.
const everyCandidate = math.MaxInt32

// pairs carries on a round that tries up to quota candidates of each row. It
// returns at most limit pairs of a probe row and a build row.
func (x *index) pairs(a *columnar.Arena, c *candidates, quota, limit int) (probe, build []int32) {
	probe, build = columnar.Alloc[int32](a, limit), columnar.Alloc[int32](a, limit)
	n, i := 0, c.next
	for ; i < len(c.rows) && n < limit; i++ {
		row, at := c.rows[i], int(c.from[i])
		end := at + min(int(c.to[i])-at, quota, limit-n)
		if x.tags == nil {
			for ; at < end; at, n = at+1, n+1 {
				probe[n], build[n] = row, x.rows[at]
			}
		} else {
			for tag := c.tags[i]; at < end; at++ {
				probe[n], build[n] = row, x.rows[at]
				n += columnar.Bit(x.tags[at] == tag)
			}
		}
		if c.from[i] = int32(at); quota == everyCandidate && at < int(c.to[i]) {
			break
		}
	}
	c.next = i
	return probe[:n], build[:n]
}
