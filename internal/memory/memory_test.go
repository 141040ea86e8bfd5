package memory_test

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/sqlerr"
)

// The tests count in MiB, so that the process's own heap is far below the limit and the governor withholds nothing.
const mib = 1 << 20

// open starts a query on a pool whose capacity is 700 MiB.
func open(ctx context.Context, t *testing.T, pool *memory.Pool) *memory.Account {
	t.Helper()
	scope := pool.NewScope(ctx, config.Defaults().MustWith(config.MemoryLimit.Key(), "800m"))
	t.Cleanup(func() { must(t, scope.Close()) })
	return scope.Account("Test")
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestLargestOtherSpillsFirstAndRequesterLast(t *testing.T) {
	var spilled []string
	account := open(t.Context(), t, new(memory.Pool))
	reserve := func(name string, bytes int64) (r *memory.Reservation) {
		r = account.ReserveShared(func() error {
			spilled = append(spilled, name)
			r.Shrink(r.Size())
			return nil
		})
		must(t, r.Resize(bytes))
		return r
	}
	reserve("small", 100*mib)
	reserve("large", 200*mib)
	requester := reserve("requester", 350*mib)
	must(t, requester.Resize(500*mib))
	if !slices.Equal(spilled, []string{"large"}) {
		t.Fatalf("spilled %v", spilled)
	}
	must(t, requester.Resize(750*mib))
	if !slices.Equal(spilled, []string{"large", "small", "requester"}) || account.Peak() != 850*mib {
		t.Fatalf("spilled %v; peak %d", spilled, account.Peak())
	}
}

func TestWorkersStateSpillsOnlyInItsOwnCall(t *testing.T) {
	account := open(t.Context(), t, new(memory.Pool))
	var worker *memory.Reservation
	worker = account.Reserve(func() error { return worker.Resize(0) })
	must(t, worker.Resize(600*mib), account.Reserve(nil).Resize(300*mib))
	if worker.Size() != 600*mib {
		t.Fatal("another's request ran the callback")
	}
	if must(t, worker.Resize(600*mib)); worker.Size() != 0 {
		t.Fatal("the worker did not spill when asked")
	}
}

func TestPinnedBytesCannotPassTheLimit(t *testing.T) {
	var pool memory.Pool
	account := open(t.Context(), t, &pool)
	r := account.Reserve(nil)
	if ok, err := r.TryResize(650 * mib); ok || err != nil {
		t.Errorf("TryResize gave %t, %v", ok, err)
	}
	if err := r.Resize(700*mib + 1); !errors.Is(err, sqlerr.OutOfMemory) || pool.Used() != 0 {
		t.Errorf("Resize gave %v and left %d bytes", err, pool.Used())
	}
	must(t, r.Resize(700*mib), account.Scope().Close(), r.Resize(5*mib))
	if pool.Used() != 0 {
		t.Errorf("%d bytes outlived the scope", pool.Used())
	}
}

func TestYoungerQueryWaitsButNotForever(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pool memory.Pool
		account := open(t.Context(), t, &pool)
		older := account.Reserve(nil)
		must(t, older.Resize(600*mib))
		go func() {
			for {
				select {
				case <-time.After(10 * time.Millisecond):
					account.Scope().RecordWork(time.Millisecond)
				case <-t.Context().Done():
					return
				}
			}
		}()

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		cancelled := open(ctx, t, &pool).Reserve(nil)
		if err := cancelled.Resize(600 * mib); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a cancelled wait gave %v", err)
		}
		cancelled.Release()

		younger, start := open(t.Context(), t, &pool).Reserve(nil), time.Now()
		time.AfterFunc(time.Second, func() { older.Shrink(300 * mib) })
		if must(t, younger.Resize(300*mib)); time.Since(start) < time.Second || pool.Used() != 600*mib {
			t.Errorf("waited %s, and %d bytes are reserved", time.Since(start), pool.Used())
		}
		must(t, younger.Resize(600*mib))
	})
}

func TestNobodyWaitsForAPausedQuery(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pool memory.Pool
		must(t, open(t.Context(), t, &pool).Reserve(nil).Resize(600*mib))
		time.Sleep(time.Second)
		start := time.Now()
		must(t, open(t.Context(), t, &pool).Reserve(nil).Resize(600*mib))
		if waited := time.Since(start); waited > 0 {
			t.Errorf("waited %s", waited)
		}
	})
}

func TestConcurrentQueriesLeaveNothing(t *testing.T) {
	var pool memory.Pool
	var queries errgroup.Group
	for range 8 {
		account := open(t.Context(), t, &pool)
		queries.Go(func() error {
			var table *memory.Reservation
			blocks := account.ReserveShared(func() error { return nil })
			table = account.Reserve(func() error { return errors.Join(blocks.Grow(1), table.Resize(0)) })
			for range 2000 {
				if err := table.Grow(50 * mib); err != nil {
					return err
				}
			}
			return account.Scope().Close()
		})
	}
	if must(t, queries.Wait()); pool.Used() != 0 {
		t.Errorf("%d bytes are left", pool.Used())
	}
}

func TestRecycledBuffersKeepTheirSize(t *testing.T) {
	for n := 0; n < 1<<20; n += 1 + n/7 {
		words := memory.Alloc[[3]uint32](n)
		if len(words) != n || memory.SizeOf(words) > max(64, int64(n)*15) {
			t.Fatalf("asked for %d, got %d in %d bytes", n, len(words), memory.SizeOf(words))
		}
		clear(words[:cap(words)])
		memory.Free(words)
	}
	if grown := memory.Extend(append(memory.Alloc[byte](0), "kept"...), 1000); string(grown) != "kept" || cap(grown) < 1004 {
		t.Errorf("extended to %q with room for %d", grown, cap(grown))
	}
}
