// Package exec runs physical plans as parallel, push-based pipelines.
//
// A node that streams, such as a filter, wraps the sink it is given and runs its
// input. A node that blocks, such as a sort, runs its input into a sink of its
// own and then becomes a source. A source cuts its rows into morsels and starts a
// pipeline, whose workers take the morsels in order and push them, a batch at a
// time, through the chain of sinks:
//
//	scan morsel ─> filter ─> join probe ─> aggregate's table for this worker
//
// A [Scheduler] decides which workers run, among the pipelines of all its queries.
// Pipelines that do not depend on each other run together: a node with several
// inputs starts the later ones with [Task.Start], and a node that blocks does its
// work on [Task.Ahead]. A node that does neither is still correct.
package exec

import (
	"errors"

	"github.com/glintdf/glint/columnar"
)

// A Node is an operator of a physical plan. It holds no state of a run: Run keeps
// that in its own variables, or shares it with nodes below through a [Key].
type Node interface {
	Children() []Node
	// Types returns the types of the columns that the node emits.
	Types() []*columnar.Type
	// Run pushes every row into sink, from inside Task.Parallel or Task.Claiming.
	// It returns the errors of sink and of its inputs unchanged.
	Run(t *Task, sink Sink) error
	// String describes the node, without its children, on one line.
	String() string
}

// A Sink consumes a batch, which is valid only during the call. All workers call
// it at once. It never sees an empty batch, and what it allocates in the worker's
// arena is released when it returns.
type Sink func(w *Worker, batch *columnar.Batch) error

// A Label gives a node its String, which few queries ever ask for.
type Label func() string

func (l Label) String() string { return l() }

// Leaf is the columns of a node that has no input.
type Leaf struct{ Columns []*columnar.Type }

// Children returns nil.
func (l *Leaf) Children() []Node { return nil }

// Types returns the columns' types.
func (l *Leaf) Types() []*columnar.Type { return l.Columns }

// Unary is the input of a node that has one.
type Unary struct{ Input Node }

// Children returns the input.
func (u *Unary) Children() []Node { return []Node{u.Input} }

// Types returns the input's types.
func (u *Unary) Types() []*columnar.Type { return u.Input.Types() }

// Locals holds one state for each worker, made when the worker first asks.
type Locals[T any] struct {
	states []*T
	create func() *T
}

// NewLocals returns no states yet.
func NewLocals[T any](t *Task, create func() *T) *Locals[T] {
	return &Locals[T]{make([]*T, t.Threads), create}
}

// Get returns the worker's state.
func (l *Locals[T]) Get(w *Worker) *T {
	if l.states[w.Index] == nil {
		l.states[w.Index] = l.create()
	}
	return l.states[w.Index]
}

// All returns the states that were made.
func (l *Locals[T]) All() []*T {
	var made []*T
	for _, state := range l.states {
		if state != nil {
			made = append(made, state)
		}
	}
	return made
}

// CloseInto closes c, usually deferred, and adds any failure to *err. It leaves
// *err as it is otherwise, so that a Stop stays recognisable.
func CloseInto(err *error, c interface{ Close() error }) {
	if closeErr := c.Close(); closeErr != nil {
		*err = errors.Join(*err, closeErr)
	}
}
