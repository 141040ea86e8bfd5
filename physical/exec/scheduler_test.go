package exec_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/waiting"
	"github.com/glintdf/glint/physical/exec"
)

// These tests run on synctest's clock, on which a sleep stands for work and nothing else takes time.
const batchTime = 100 * time.Microsecond

// A machine has two slots, and notes how many workers ever worked at once.
type machine struct {
	scheduler exec.Scheduler
	pool      memory.Pool

	mu            sync.Mutex
	working, most int
}

func simulate(t *testing.T, test func(t *testing.T, m *machine)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		test(t, &machine{scheduler: exec.Scheduler{Slots: 2}})
		time.Sleep(time.Second) // for the scheduler's last timer
	})
}

func (m *machine) run(ctx context.Context, consume func(*exec.Task) error) error {
	q := exec.NewQuery(ctx, config.Defaults().MustWith("glint.threads", "2", "glint.memory.limit", "1g"), &m.pool)
	q.Scheduler = &m.scheduler
	return q.Run(consume)
}

func (m *machine) count(change int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.working += change
	m.most = max(m.most, m.working)
}

// work keeps a worker busy, a batch at a time.
func (m *machine) work(w *exec.Worker, d time.Duration) error {
	for range d / batchTime {
		if err := w.Err(); err != nil {
			return err
		}
		m.count(1)
		time.Sleep(batchTime)
		m.count(-1)
	}
	return nil
}

// query runs two morsels of the given length, and returns how long that took.
func (m *machine) query(t *testing.T, morsel time.Duration) time.Duration {
	start := time.Now()
	if err := m.run(t.Context(), func(task *exec.Task) error {
		return task.Parallel(2, func(w *exec.Worker, _ int) error { return m.work(w, morsel) })
	}); err != nil {
		t.Error(err)
	}
	return time.Since(start)
}

func TestAShortQueryOvertakesLongOnes(t *testing.T) {
	simulate(t, func(t *testing.T, m *machine) {
		var long sync.WaitGroup
		for range 4 {
			long.Go(func() {
				if took := m.query(t, 500*time.Millisecond); took < 1900*time.Millisecond {
					t.Errorf("one of four equal queries took %s, so it had more than its share", took)
				}
			})
		}
		time.Sleep(time.Second)
		if took := m.query(t, 10*time.Millisecond); took > 20*time.Millisecond {
			t.Errorf("a query of 10ms took %s", took)
		}
		long.Wait()
		if m.most != 2 {
			t.Errorf("%d workers ran at once on 2 slots", m.most)
		}
	})
}

func TestShortQueriesDoNotStarveALongOne(t *testing.T) {
	simulate(t, func(t *testing.T, m *machine) {
		var finished atomic.Bool
		var clients sync.WaitGroup
		for range 2 {
			clients.Go(func() {
				for start := time.Now(); !finished.Load() && time.Since(start) < 20*time.Second; {
					m.query(t, 5*time.Millisecond)
				}
			})
		}
		if took := m.query(t, 100*time.Millisecond); took > 10*time.Second {
			t.Errorf("a query of 100ms took %s", took)
		}
		finished.Store(true)
		clients.Wait()
	})
}

func TestAWaitingPipelineHoldsNoSlot(t *testing.T) {
	simulate(t, func(t *testing.T, m *machine) {
		resume := make(chan struct{})
		var paused errgroup.Group
		for range 30 {
			paused.Go(func() error {
				return m.run(t.Context(), func(task *exec.Task) error {
					return task.Parallel(9, func(w *exec.Worker, _ int) error {
						err := w.AwaitTurn()
						defer waiting.Begin(task.Context)()
						<-resume
						return err
					})
				})
			})
		}
		synctest.Wait()
		if took := m.query(t, 10*time.Millisecond); took != 10*time.Millisecond {
			t.Errorf("a query of 10ms took %s", took)
		}
		close(resume)
		if err := paused.Wait(); err != nil {
			t.Error(err)
		}
	})
}

func TestWorkersThatRunQueriesDoNotDeadlock(t *testing.T) {
	simulate(t, func(t *testing.T, m *machine) {
		var inner atomic.Int32
		err := m.run(t.Context(), func(task *exec.Task) error {
			return task.Parallel(4, func(*exec.Worker, int) error {
				m.query(t, time.Millisecond)
				inner.Add(1)
				return nil
			})
		})
		if err != nil || inner.Load() != 4 {
			t.Errorf("%d inner queries ran; %v", inner.Load(), err)
		}
	})
}

func TestCancellingEndsAQueryThatWaitsForASlot(t *testing.T) {
	simulate(t, func(t *testing.T, m *machine) {
		var others sync.WaitGroup
		defer others.Wait()
		for range 4 {
			others.Go(func() { m.query(t, 500*time.Millisecond) })
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		err := m.run(ctx, func(task *exec.Task) error {
			return task.Parallel(2, func(w *exec.Worker, _ int) error { return m.work(w, time.Hour) })
		})
		if took := time.Since(start); !errors.Is(err, context.DeadlineExceeded) || took > 1050*time.Millisecond {
			t.Errorf("got %v after %s", err, took)
		}
	})
}

func TestWorkersThatNeedMuchMemoryAreFewer(t *testing.T) {
	settings := config.Defaults().MustWith("glint.threads", "32", "glint.memory.limit", "48m")
	simulate(t, func(t *testing.T, m *machine) {
		err := exec.NewQuery(t.Context(), settings, &m.pool).Run(func(task *exec.Task) error {
			pages := exec.NewLocals(task, func() *memory.Reservation { return task.Memory().Reserve(nil) })
			return task.Parallel(64, func(w *exec.Worker, _ int) error {
				return errors.Join(pages.Get(w).Resize(5<<20), m.work(w, 5*time.Millisecond))
			})
		})
		if err != nil || m.most < 2 {
			t.Errorf("got %v with %d workers", err, m.most)
		}
	})
}
