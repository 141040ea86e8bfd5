package files

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"

	"github.com/glintdf/glint/sqlerr"
)

// overlappedWaits is how many calls that mostly wait, for a store or for the disk's sync, are under way at once.
const overlappedWaits = 16

// inParallel calls run for 0 to n-1, and returns the error of the first to fail.
func inParallel(ctx context.Context, n, threads int, run func(i int) error) error {
	var next atomic.Int64
	errs := make([]error, n)
	try := func(i int) (err error) {
		defer sqlerr.Recover(&err)
		if err := ctx.Err(); err != nil {
			return err
		}
		return run(i)
	}
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if errs[i] = try(i); errs[i] != nil {
				next.Store(int64(n))
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(n, threads) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	return cmp.Or(errs...)
}
