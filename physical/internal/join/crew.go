package join

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/physical/exec"
)

// A crew is the workers that do one join: all of them, or the one that has
// taken a partition.
type crew struct {
	task  *exec.Task
	alone *exec.Worker
}

const stepRows = 4096

// each runs n morsels.
func (c crew) each(n int, run func(w *exec.Worker, i int) error) error {
	if c.alone == nil {
		return c.task.Parallel(n, run)
	}
	for i := range n {
		mark := c.alone.Arena.Mark()
		if err := c.alone.Err(); err != nil {
			return err
		}
		if err := run(c.alone, i); err != nil {
			return err
		}
		c.alone.Arena.Release(mark)
	}
	return nil
}

// morsels shares out rows 0 to n-1.
func (c crew) morsels(n int, run func(w *exec.Worker, from, to int) error) error {
	size := max(stepRows, c.task.MorselRows(int64(n)))
	return c.each((n+size-1)/size, func(w *exec.Worker, i int) error { return run(w, i*size, min(n, (i+1)*size)) })
}

// chunks is morsels for work that cannot fail, in steps that fit the cache.
func (c crew) chunks(n int, run func(w *exec.Worker, from, to int)) error {
	return c.morsels(n, func(w *exec.Worker, from, to int) error {
		return steps(w, from, to, func(from, to int) { run(w, from, to) })
	})
}

func steps(w *exec.Worker, from, to int, run func(from, to int)) error {
	for mark := w.Arena.Mark(); from < to && w.Err() == nil; from += stepRows {
		run(from, min(to, from+stepRows))
		w.Arena.Release(mark)
	}
	return w.Err()
}

// byBucket gives each worker a range of buckets, and shows it the rows that fall
// there, numbered from the start of a step, with their buckets. No two workers
// then write to one bucket, and finding the rows costs far less than atomics do.
func (c crew) byBucket(bucketOf []int32, buckets int, visit func(start int, rows, buckets []int32)) error {
	shares := 1
	if c.alone == nil {
		shares = min(c.task.Threads, buckets, 1+len(bucketOf)/(8*stepRows))
	}
	return c.each(shares, func(w *exec.Worker, share int) error {
		lo, hi := int32(buckets*share/shares), int32(buckets*(share+1)/shares-1)
		return steps(w, 0, len(bucketOf), func(from, to int) {
			mine := columnar.Alloc[bool](w.Arena, to-from)
			simd.Between32(mine, bucketOf[from:to], lo, hi)
			rows := columnar.Where(w.Arena, mine)
			visit(from, rows, columnar.Gather(w.Arena, bucketOf[from:to], rows))
		})
	})
}
