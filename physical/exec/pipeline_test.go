package exec_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"testing"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/sqlerr"
)

func run(ctx context.Context, consume func(*exec.Task) error) error {
	settings := config.Defaults().MustWith("glint.threads", "7", "glint.batch.rows", "3")
	return exec.NewQuery(ctx, settings, new(memory.Pool)).Run(consume)
}

func TestTheEarliestFailureWins(t *testing.T) {
	for range 200 {
		err := run(t.Context(), func(task *exec.Task) error {
			return task.Parallel(50, func(_ *exec.Worker, morsel int) error {
				if runtime.Gosched(); morsel >= 20 {
					return fmt.Errorf("morsel %d", morsel)
				}
				return nil
			})
		})
		if err == nil || err.Error() != "morsel 20" {
			t.Fatalf("got %v, want the error of morsel 20", err)
		}
	}
}

func TestAPanicBecomesAnError(t *testing.T) {
	err := run(t.Context(), func(task *exec.Task) error {
		return task.Parallel(50, func(w *exec.Worker, morsel int) error {
			if morsel == 9 {
				panic("broken")
			}
			return w.AwaitTurn()
		})
	})
	if !errors.Is(err, sqlerr.Internal) {
		t.Fatalf("got %v, want an internal error", err)
	}
}

func TestCancellingStopsAnEndlessSource(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	err := run(ctx, func(task *exec.Task) error {
		return task.Claiming(0, func(*exec.Worker) (bool, error) { return true, nil }, func(*exec.Worker) error {
			cancel()
			return nil
		})
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v, want cancellation", err)
	}
}
