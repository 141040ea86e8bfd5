package exec_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/stream"
	"github.com/glintdf/glint/physical/internal/union"
)

func numbers(from, to int) *stream.Values {
	values := (*columnar.Arena)(nil).Sequence(from, to)
	return &stream.Values{
		Leaf: exec.Leaf{Columns: []*columnar.Type{columnar.Int}},
		Rows: &columnar.Batch{Columns: []*columnar.Vector{columnar.Of(nil, columnar.Int, values)}, Len: len(values)},
	}
}

// blocking does some work on one worker, and then emits its input.
type blocking struct {
	exec.Unary
	work func(*exec.Worker) error
}

func (*blocking) String() string { return "Blocking" }

func (b *blocking) Run(t *exec.Task, sink exec.Sink) error {
	if err := t.Ahead().Parallel(1, func(w *exec.Worker, _ int) error { return b.work(w) }); err != nil {
		return err
	}
	return t.Relay(b.Input, sink)
}

func collect(task *exec.Task, node exec.Node, into *[]int32) error {
	return task.InOrder(node, func(w *exec.Worker, batch *columnar.Batch) error {
		runtime.Gosched()
		*into = append(*into, columnar.Values[int32](batch.Column(w.Arena, 0).Flatten(w.Arena))...)
		return nil
	})
}

func TestBranchesRunTogetherAndCountInOrder(t *testing.T) {
	first, second := errors.New("first"), errors.New("second")
	for name, c := range map[string]struct {
		times    [2]int // milliseconds
		failures [2]error
		limit    int64
		rows     []int32
		err      error
		took     int64
	}{
		"both":                  {times: [2]int{30, 20}, limit: 9, rows: []int32{0, 1}, took: 30},
		"the later fails first": {times: [2]int{30, 1}, failures: [2]error{first, second}, limit: 9, err: first, took: 30},
		"the later fails alone": {times: [2]int{30, 1}, failures: [2]error{nil, second}, limit: 9, rows: []int32{0}, err: second, took: 30},
		"its failure is unseen": {times: [2]int{30, 1}, failures: [2]error{nil, second}, limit: 1, rows: []int32{0}, took: 30},
		"its work is not due":   {times: [2]int{30, 9000}, limit: 1, rows: []int32{0}, took: 30},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(t *testing.T, m *machine) {
				both := &union.Node{}
				for i := range 2 {
					both.Inputs = append(both.Inputs, &blocking{exec.Unary{Input: numbers(i, i+1)}, func(w *exec.Worker) error {
						return errors.Join(m.work(w, time.Duration(c.times[i])*time.Millisecond), c.failures[i])
					}})
				}
				var rows []int32
				start := time.Now()
				err := m.run(t.Context(), func(task *exec.Task) error {
					return collect(task, &stream.Limit{Unary: exec.Unary{Input: both}, To: c.limit}, &rows)
				})
				took := time.Since(start).Milliseconds()
				if !errors.Is(err, c.err) || !slices.Equal(rows, c.rows) || took != c.took {
					t.Errorf("got %v and %v in %d ms", rows, err, took)
				}
			})
		})
	}
}

func TestNothingIsReadAheadWhileMemoryIsShort(t *testing.T) {
	for pinned, want := range map[int64]time.Duration{0: 10 * time.Millisecond, 500 << 20: 20 * time.Millisecond} {
		simulate(t, func(t *testing.T, m *machine) {
			slow := func(w *exec.Worker) error { return m.work(w, 10*time.Millisecond) }
			both := &union.Node{Inputs: []exec.Node{
				&blocking{exec.Unary{Input: numbers(0, 1)}, slow}, &consuming{exec.Unary{Input: numbers(0, 1)}, slow},
			}}
			start := time.Now()
			err := m.run(t.Context(), func(task *exec.Task) error {
				return errors.Join(task.Memory().Reserve(nil).Resize(pinned), collect(task, both, new([]int32)))
			})
			if took := time.Since(start); err != nil || took != want {
				t.Errorf("with %d bytes pinned it took %s; %v", pinned, took, err)
			}
		})
	}
}

// consuming does some work for each batch of its input, and emits nothing.
type consuming struct {
	exec.Unary
	work func(*exec.Worker) error
}

func (*consuming) String() string { return "Consuming" }

func (c *consuming) Run(t *exec.Task, _ exec.Sink) error {
	return t.Ahead().Input(c.Input, func(w *exec.Worker, _ *columnar.Batch) error { return c.work(w) })
}

func TestConcatOverlapsSourcesOfOneMorsel(t *testing.T) {
	simulate(t, func(t *testing.T, m *machine) {
		start := time.Now()
		err := m.run(t.Context(), func(task *exec.Task) error {
			sources := []exec.Node{numbers(0, 1), numbers(1, 2), numbers(2, 3), numbers(3, 4)}
			return task.Concat(sources, func(w *exec.Worker, _ *columnar.Batch) error { return m.work(w, 10*time.Millisecond) })
		})
		if took := time.Since(start); err != nil || took != 20*time.Millisecond {
			t.Errorf("four morsels of 10ms took %s on two workers; %v", took, err)
		}
	})
}

func TestWorkAfterALargeLimitIsParallel(t *testing.T) {
	const morsels = 32
	simulate(t, func(t *testing.T, m *machine) {
		start := time.Now()
		err := m.run(t.Context(), func(task *exec.Task) error {
			limit := &stream.Limit{Unary: exec.Unary{Input: numbers(0, 2*morsels*8*4096)}, To: morsels * 8 * 4096}
			return task.Input(limit, func(w *exec.Worker, batch *columnar.Batch) error {
				return m.work(w, time.Duration(batch.Len)*time.Millisecond/4096)
			})
		})
		if took, serial := time.Since(start), morsels*8*time.Millisecond; err != nil || took > serial*6/10 {
			t.Errorf("%s of work took %s on two workers; %v", serial, took, err)
		}
	})
}

// failing passes on the rows before a given value, and fails there.
type failing struct {
	exec.Unary
	at int32
}

func (*failing) String() string { return "Failing" }

func (f *failing) Run(t *exec.Task, sink exec.Sink) error {
	return t.Relay(f.Input, func(w *exec.Worker, batch *columnar.Batch) error {
		row := slices.Index(columnar.Values[int32](batch.Column(w.Arena, 0).Flatten(w.Arena)), f.at)
		if row < 0 {
			return sink(w, batch)
		}
		if err := sink(w, batch.Slice(w.Arena, 0, row)); err != nil {
			return err
		}
		return fmt.Errorf("value %d", f.at)
	})
}

// serial emits its input from InOrder.
type serial struct{ exec.Unary }

func (*serial) String() string { return "Serial" }

func (s *serial) Run(t *exec.Task, sink exec.Sink) error { return t.InOrder(s.Input, sink) }

// A model is a plan, with the rows and then the error that one thread would give.
type model struct {
	node exec.Node
	rows []int32
	err  error
}

func randomModel(r *rand.Rand, depth int) model {
	if depth == 0 || r.IntN(6) == 0 {
		from := r.IntN(1 << 20)
		source := numbers(from, from+r.IntN(200))
		return model{node: source, rows: columnar.Values[int32](source.Rows.Columns[0])}
	}
	m := randomModel(r, depth-1)
	input := exec.Unary{Input: m.node}
	switch r.IntN(8) {
	case 0:
		m.node = &blocking{input, (*exec.Worker).Err}
	case 1:
		m.node = &serial{input}
	case 2:
		if len(m.rows) > 0 {
			at := m.rows[r.IntN(len(m.rows))]
			m = model{&failing{input, at}, m.rows[:slices.Index(m.rows, at)], fmt.Errorf("value %d", at)}
		}
	case 3, 4:
		limit := &stream.Limit{Unary: input, From: r.Int64N(40), To: stream.NoEnd}
		if r.IntN(4) > 0 {
			limit.To = limit.From + 1 + r.Int64N(300)
		}
		n := int64(len(m.rows))
		if limit.To <= n {
			m.err = nil
		}
		m.node, m.rows = limit, m.rows[min(n, limit.From):min(n, limit.To)]
	default:
		all := &union.Node{Inputs: []exec.Node{m.node}}
		for range 1 + r.IntN(4) {
			next := randomModel(r, r.IntN(depth))
			all.Inputs = append(all.Inputs, next.node)
			if m.err == nil {
				m.rows, m.err = slices.Concat(m.rows, next.rows), next.err
			}
		}
		m.node = all
	}
	return m
}

func TestRowsAndErrorsAreThoseOfOneThread(t *testing.T) {
	for seed := range uint64(500) {
		want := randomModel(rand.New(rand.NewPCG(seed, 0)), 4)
		var rows []int32
		err := run(t.Context(), func(task *exec.Task) error { return collect(task, want.node, &rows) })
		if !slices.Equal(rows, want.rows) || fmt.Sprint(err) != fmt.Sprint(want.err) {
			t.Fatalf("seed %d: got %d rows and %v, want %d and %v, of\n%s", seed, len(rows), err, len(want.rows), want.err, exec.Format(want.node))
		}
	}
}
