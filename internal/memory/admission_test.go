package memory

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/glintdf/glint/internal/config"
)

func TestOnlyAFewLargeQueriesRunAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var pool Pool
		settings := config.Defaults().MustWith(config.MemoryLimit.Key(), "256m", config.Threads.Key(), "2")
		impatient, cancel := context.WithTimeout(t.Context(), 2*briefWait)
		defer cancel()
		reserve := func(worked time.Duration, bytes int64) (*Reservation, error) {
			scope := pool.NewScope(impatient, settings)
			t.Cleanup(func() { _ = scope.Close() })
			scope.RecordWork(worked)
			var r *Reservation
			r = scope.Account("test").Reserve(func() error { return r.Resize(0) })
			return r, r.Resize(bytes)
		}
		for range minAdmitted {
			if _, err := reserve(time.Second, 8<<20); err != nil {
				t.Fatal(err)
			}
		}
		if _, err := reserve(time.Second, 1<<10); err != nil {
			t.Errorf("a query that holds little had to wait: %v", err)
		}
		if _, err := reserve(10*time.Millisecond, 8<<20); err != nil {
			t.Errorf("a short query had to wait: %v", err)
		}
		if _, err := reserve(time.Second, 8<<20); err != nil {
			t.Errorf("a modest query had to wait: %v", err)
		}
		waiter, err := reserve(time.Second, 30<<20)
		if !errors.Is(err, context.DeadlineExceeded) || waiter.Size() > 0 {
			t.Errorf("one large query too many got %v, and kept %d bytes", err, waiter.Size())
		}
		time.Sleep(idleAfter)
		if err := waiter.Resize(30 << 20); err != nil {
			t.Errorf("an idle query kept its place: %v", err)
		}
	})
}
