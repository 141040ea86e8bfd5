package memory

import (
	"context"
	"errors"
	"testing"

	"github.com/glintdf/glint/internal/config"
)

func TestOnlyAFewLargeQueriesRunAtOnce(t *testing.T) {
	var pool Pool
	settings := config.Defaults().MustWith(config.MemoryLimit.Key(), "256m")
	impatient, cancel := context.WithCancel(t.Context())
	cancel() // so that a query which would wait fails instead
	reserve := func(bytes int64) (*Scope, error) {
		scope := pool.NewScope(impatient, settings)
		t.Cleanup(func() { _ = scope.Close() })
		return scope, scope.Account("test").Reserve(nil).Resize(bytes)
	}
	var large []*Scope
	for range minAdmitted {
		scope, err := reserve(8 << 20)
		if err != nil {
			t.Fatal(err)
		}
		scope.ticket.active.Add(int64(1000 * idleAfter)) // however slowly the test runs
		large = append(large, scope)
	}
	if _, err := reserve(1 << 10); err != nil {
		t.Errorf("a small query had to wait: %v", err)
	}
	waiter, err := reserve(8 << 20)
	if !errors.Is(err, context.Canceled) {
		t.Errorf("one large query too many got %v", err)
	}
	large[0].ticket.active.Store(int64(-idleAfter))
	if err := waiter.admit(); err != nil {
		t.Errorf("an idle query kept its place: %v", err)
	}
}
