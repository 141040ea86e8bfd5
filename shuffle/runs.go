package shuffle

import (
	"errors"
	"fmt"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
)

// Runs keeps batches of any types, each readable as soon as it is put, under numbers that
// count from 1. Like a shuffle's rows they stay in memory until the pool wants it back.
// It implements kernel.RunStore.
type Runs struct {
	account *memory.Account
	holders int

	mu       sync.Mutex
	runs     []run
	shuffles map[string]*runShuffle // by the types of their columns
}

// A run is rows, or two other runs.
type run struct {
	rows          Section
	first, second int64
}

// A runShuffle has a task, and so a file, for each goroutine that puts at the same time.
type runShuffle struct {
	*Shuffle
	idle []*task
}

// NewRuns returns an empty store, for so many accumulators on each worker.
func NewRuns(account *memory.Account, holders int) *Runs {
	return &Runs{account: account, holders: max(1, holders)}
}

// Budget returns the bytes that each accumulator may hold. It leaves as much again for
// the copy that is made to move or finish a group, and half for the operator's other state.
func (r *Runs) Budget() int64 { return r.account.Scope().WorkerBudget() / int64(4*r.holders) }

// FinishBudget returns the bytes that finishing one large group may take. Few are finished at a time.
func (r *Runs) FinishBudget() int64 { return r.account.Scope().PartitionBudget() / 4 }

// Put keeps a copy of the rows.
func (r *Runs) Put(rows *columnar.Batch) (int64, error) {
	s, t := r.borrowTask(rows)
	a := columnar.BorrowArena()
	defer a.Return()
	first := len(t.pieces)
	err := rows.Cut(a, func(part *columnar.Batch) error {
		t.packBatch(a, part, 0, 0)
		return t.settle()
	})
	section := Section{shuffle: s.Shuffle}
	section.add(t.pieces[first:]...)

	r.mu.Lock()
	defer r.mu.Unlock()
	s.idle = append(s.idle, t)
	r.runs = append(r.runs, run{rows: section})
	return int64(len(r.runs)), err
}

func (r *Runs) borrowTask(rows *columnar.Batch) (*runShuffle, *task) {
	types := make([]*columnar.Type, len(rows.Columns))
	for i, column := range rows.Columns {
		types[i] = column.Type
	}
	key := fmt.Sprint(types)

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.shuffles == nil {
		r.shuffles = map[string]*runShuffle{}
	}
	s := r.shuffles[key]
	if s == nil {
		s = &runShuffle{Shuffle: New(r.account, Options{Types: types, Partitions: 1})}
		r.shuffles[key] = s
	}
	if len(s.idle) == 0 {
		return s, s.newTask()
	}
	last := len(s.idle) - 1
	t := s.idle[last]
	s.idle = s.idle[:last]
	return s, t
}

// Join returns the run that has the rows of both. Either may be 0, which is no rows.
func (r *Runs) Join(first, second int64) int64 {
	if first == 0 || second == 0 {
		return first + second
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.runs = append(r.runs, run{first: first, second: second})
	return int64(len(r.runs))
}

// section returns all the rows of a run.
func (r *Runs) section(number int64) (all Section) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for pending := []int64{number}; len(pending) > 0; {
		last := len(pending) - 1
		next := r.runs[pending[last]-1]
		pending = pending[:last]
		if next.first != 0 {
			pending = append(pending, next.second, next.first)
			continue
		}
		all.shuffle = next.rows.shuffle
		all.add(next.rows.pieces...)
	}
	return all
}

// Each is Section.Each for a run.
func (r *Runs) Each(number int64, use func(*columnar.Batch) error) error {
	if number == 0 {
		return nil
	}
	return r.section(number).Each(func(batch *columnar.Batch) error {
		if err := r.account.Scope().Context().Err(); err != nil {
			return err
		}
		return use(batch)
	})
}

// Release frees a run, and all those that it was joined from.
func (r *Runs) Release(number int64) {
	if number != 0 {
		r.section(number).Release()
	}
}

// Close frees every run.
func (r *Runs) Close() (err error) {
	for _, s := range r.shuffles {
		err = errors.Join(err, s.Close())
	}
	return err
}
