package exec

import (
	"context"
	"fmt"
	"path"
	"runtime"
	"slices"
	"sync"
	"time"
)

// A Step is a stretch of work on one goroutine that waits for nothing.
type Step struct {
	// Name tells the node, and its function that started the pipeline. A step that is not a morsel of
	// that pipeline has "after" before it.
	Name string
	CPU  time.Duration
	// After lists the steps, all earlier in the trace, that must end before it can begin.
	After []int
}

// Trace calls run, and returns all the steps of that call and of the queries that it runs with the given
// context, on its own goroutine. The steps can be replayed on any number of workers.
//
// Each goroutine is locked to a thread, and threadCPU must return the time that the calling thread has used.
func Trace(ctx context.Context, threadCPU func() time.Duration, run func(context.Context) error) ([]Step, error) {
	root := &strand{trace: &trace{threadCPU: threadCPU}, name: "planning"}
	defer root.attach()()
	err := run(context.WithValue(ctx, strandKey{}, root))
	root.cut()
	return root.trace.steps, err
}

type trace struct {
	threadCPU func() time.Duration
	mu        sync.Mutex
	steps     []Step
}

// A step is a position in a trace, counted from 1. The zero value stands for none.
type step int

// A strand is one goroutine's current step. A nil strand records nothing.
type strand struct {
	trace *trace
	name  string
	began time.Duration
	after []step
}

type strandKey struct{}

func strandOf(ctx context.Context) *strand {
	s, _ := ctx.Value(strandKey{}).(*strand)
	return s
}

// fork returns a strand for another goroutine, which must attach it.
func (s *strand) fork() *strand {
	if s == nil {
		return nil
	}
	return &strand{trace: s.trace}
}

func (s *strand) attach() (detach func()) {
	if s == nil {
		return func() {}
	}
	runtime.LockOSThread()
	s.began = s.trace.threadCPU()
	return runtime.UnlockOSThread
}

// cut ends the current step and returns it. The next one follows it.
func (s *strand) cut() step {
	if s == nil {
		return 0
	}
	now := s.trace.threadCPU()
	recorded := Step{Name: s.name, CPU: now - s.began}
	for _, earlier := range s.after {
		if earlier != 0 {
			recorded.After = append(recorded.After, int(earlier)-1)
		}
	}
	s.trace.mu.Lock()
	defer s.trace.mu.Unlock()
	s.trace.steps = append(s.trace.steps, recorded)
	last := step(len(s.trace.steps))
	s.began, s.after = now, append(s.after[:0], last)
	return last
}

// follow starts a step that also comes after others.
func (s *strand) follow(others ...step) {
	if s != nil {
		s.cut()
		s.after = append(s.after, others...)
	}
}

// resume starts a step that comes after others only, since any worker could have taken it. The time
// since the last cut went on handing work over, and is dropped.
func (s *strand) resume(name string, others ...step) {
	if s != nil {
		s.name, s.after = name, append(s.after[:0], others...)
		s.began = s.trace.threadCPU()
	}
}

// pipelineName names a pipeline that is being started, if the query is traced.
func (t *Task) pipelineName() string {
	if t.strand == nil {
		return ""
	}
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(1, callers[:])])
	self, _ := frames.Next()
	for {
		caller, more := frames.Next()
		if path.Dir(caller.File) != path.Dir(self.File) || !more {
			return fmt.Sprintf("%s of %.50v", path.Base(caller.Function), t.stats.node)
		}
	}
}

// letOthersClaim spreads a traced pipeline's morsels over all its workers, as enough processors would.
func (s *strand) letOthersClaim() {
	if s != nil {
		runtime.Gosched()
		s.began = s.trace.threadCPU()
	}
}

type endedMorsel struct {
	position int64
	last     step
}

// traceTurn makes the rest of a worker's morsel follow the earlier morsels.
func (w *Worker) traceTurn() {
	if w.strand == nil {
		return
	}
	o := w.pipeline.order
	o.mu.Lock()
	defer o.mu.Unlock()
	var earlier []step
	o.ended = slices.DeleteFunc(o.ended, func(m endedMorsel) bool {
		if m.position < w.position {
			earlier = append(earlier, m.last)
		}
		return m.position < w.position
	})
	w.strand.follow(earlier...)
}
