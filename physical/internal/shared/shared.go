// Package shared has the operators that compute rows once and read them again:
// common table expressions, recursive ones too.
package shared

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
	"github.com/glintdf/glint/sqlerr"
)

// Rows is how a Ref finds the rows that its Let or Recursion has stored.
type Rows = exec.Key[shuffle.Section]

// A Ref emits some columns of stored rows.
type Ref struct {
	exec.Leaf
	Source    *Rows
	Positions []int
	exec.Label
}

// Run emits the rows, once they are stored.
func (r *Ref) Run(t *exec.Task, sink exec.Sink) error {
	rows, err := r.Source.Await(t)
	if err != nil {
		return err
	}
	return emit(t, rows, func(w *exec.Worker, batch *columnar.Batch) error {
		return sink(w, batch.Pick(w.Arena, r.Positions))
	})
}

// emit pushes rows that will be read again.
func emit(t *exec.Task, rows shuffle.Section, sink exec.Sink) error {
	morsels := rows.Split(int64(t.MorselRows(rows.Rows)))
	return t.Parallel(len(morsels), func(w *exec.Worker, i int) error { return t.EmitSection(w, morsels[i], sink) })
}

// A Let stores the rows of Definition, for Body to read.
type Let struct {
	Definition, Body exec.Node
	Stored           *Rows
	exec.Label
}

// Children returns the definition and the body.
func (l *Let) Children() []exec.Node { return []exec.Node{l.Definition, l.Body} }

// Types returns the body's types.
func (l *Let) Types() []*columnar.Type { return l.Body.Types() }

// Run emits the rows of the body.
func (l *Let) Run(t *exec.Task, sink exec.Sink) (err error) {
	stored, inner := l.Stored.Promise(t)
	body := inner.Start(l.Body)
	defer body.Close()
	buffer, err := t.Buffer(l.Definition)
	defer exec.CloseInto(&err, buffer)
	defer body.Close() // again, so that it ends before the rows that it reads
	if err != nil {
		return err
	}
	stored.Keep(t, buffer.All())
	return t.Relay(body, sink)
}

// A Recursion emits Anchor, and then Step over the rows of the round before,
// until a round has none.
type Recursion struct {
	Anchor, Step exec.Node
	Stored       *Rows
	MaxRounds    int
	exec.Label
}

// Children returns the anchor and the step.
func (r *Recursion) Children() []exec.Node { return []exec.Node{r.Anchor, r.Step} }

// Types returns the types of both.
func (r *Recursion) Types() []*columnar.Type { return r.Anchor.Types() }

// Run emits round after round.
func (r *Recursion) Run(t *exec.Task, sink exec.Sink) (err error) {
	var last *shuffle.Shuffle
	defer func() { exec.CloseInto(&err, last) }()
	if last, err = t.Buffer(r.Anchor); err != nil {
		return err
	}
	for round := 1; last.All().Rows > 0; round++ {
		if round > r.MaxRounds {
			return sqlerr.New("RECURSION_LEVEL_LIMIT_EXCEEDED", "The recursion has not ended after %d rounds. Raise the limit with MAX RECURSION LEVEL.", r.MaxRounds)
		}
		if err := emit(t, last.All(), sink); err != nil {
			return err
		}
		next, err := r.Stored.Bind(t, last.All()).Buffer(r.Step)
		exec.CloseInto(&err, last)
		if last = next; err != nil {
			return err
		}
	}
	return nil
}
