package frame_test

import (
	"context"
	"errors"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/sqlerr"
)

const endless = 1 << 50

// expectNoLeak fails unless, when the test ends, the goroutines return to their present number.
func expectNoLeak(t *testing.T) {
	before := runtime.NumGoroutine()
	t.Cleanup(func() {
		for deadline := time.Now().Add(10 * time.Second); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				stacks := make([]byte, 1<<20)
				t.Fatalf("goroutines remain:\n%s", stacks[:runtime.Stack(stacks, true)])
			}
		}
	})
}

func TestCancellationEndsEveryOperator(t *testing.T) {
	spillDir := t.TempDir()
	s := newSession(t, frame.Threads(4), frame.SpillDir(spillDir), frame.Config("glint.spill.threshold", "256k"))
	var cancel context.CancelFunc
	must(t, s.RegisterVectorFunc("cancel_late", func(out, ids []int64) {
		if copy(out, ids); ids[0] > 100_000 {
			cancel()
		}
	}))
	big := s.Range(0, endless).Select("cancel_late(id) AS id")
	for name, df := range map[string]*frame.DataFrame{
		"scan":      big,
		"aggregate": big.GroupBy("id").Count(),
		"sort":      big.OrderBy(col("id").Desc()),
		"window":    big.Select(expr.Rank().Over(expr.PartitionBy(col("id").Mod(9)).OrderBy("id"))),
		"hash join": big.Join(big.Hint("shuffle_hash"), "id"),
		"merge":     big.Join(big.Hint("merge"), "id"),
		"product":   big.CrossJoin(s.Range(0, 3)),
		"shuffle":   big.Repartition(7, "id"),
	} {
		t.Run(name, func(t *testing.T) {
			expectNoLeak(t)
			var ctx context.Context
			ctx, cancel = context.WithCancel(t.Context())
			defer cancel()
			if err := df.Run(ctx); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v", err)
			}
			if left := entries(t, spillDir); len(left) > 0 {
				t.Errorf("spill files remain: %v", left)
			}
		})
	}
}

func TestLeavingAStreamEndsItsQuery(t *testing.T) {
	expectNoLeak(t)
	df := newSession(t, frame.Threads(4)).Range(0, endless)
	want := int64(0)
	for id, err := range frame.Rows[int64](t.Context(), df) {
		if err != nil || id != want {
			t.Fatalf("row %d is %d, %v", want, id, err)
		}
		if want++; want == 300_000 {
			break
		}
	}
	records, err := df.Records(t.Context())
	must(t, err)
	if !records.Next() {
		t.Errorf("no record: %v", records.Err())
	}
	records.Release()
}

func TestCloseEndsRunningQueriesAndRefusesNewOnes(t *testing.T) {
	expectNoLeak(t)
	s := newSession(t)
	cursor, err := s.Range(0, endless).Cursor(t.Context(), new(int64))
	must(t, err)
	defer cursor.Close()
	cursor.Next()
	must(t, s.Close())
	for cursor.Next() {
		continue
	}
	if err := s.Range(0, 1).Run(t.Context()); !errors.Is(err, sqlerr.SessionClosed) || !errors.Is(cursor.Err(), sqlerr.SessionClosed) {
		t.Errorf("got %v and %v", err, cursor.Err())
	}
}

func TestProgressIsDrawnThenErased(t *testing.T) {
	expectNoLeak(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var terminal strings.Builder
	bar := frame.ProgressBar(&terminal)
	s := newSession(t, frame.OnProgress(func(p frame.Progress) {
		if bar(p); p.Phase > 0 {
			cancel()
		}
	}))
	err := s.Range(0, endless).Run(ctx)
	if got := terminal.String(); !errors.Is(err, context.Canceled) || !strings.Contains(got, "\rphase 1 [") || !strings.HasSuffix(got, "   \r") {
		t.Errorf("got %q, %v", got, err)
	}
}
