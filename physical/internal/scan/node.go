// Package scan reads tables. It filters as it reads: the columns of one condition
// are decoded first, and every later column only for the rows still standing.
package scan

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/keyfilter"
)

// A Conjunct is one term of the scan's condition, over the columns of Schema.
type Conjunct struct {
	Program *eval.Program
	// CanFail keeps it behind the conjuncts before it, which may be its guards.
	CanFail bool
	// Range, unless nil, says the same as the program.
	Range *io.Range
}

// A JoinFilter tests a column against the keys of a join further up.
type JoinFilter struct {
	Column int
	Slot   *keyfilter.Slot
	filter *keyfilter.Filter // set in a run's copy
}

// A Node emits the rows of a table that meet its conjuncts, in the table's order unless it has a Ranking.
type Node struct {
	exec.Leaf
	Table     io.Table
	Positions []int
	Schema    columnar.Schema
	// Output lists the columns of Schema to emit.
	Output    []int
	Conjuncts []Conjunct
	// Predicates follow from the conjuncts, and let the table skip rows.
	Predicates  []io.Predicate
	JoinFilters []JoinFilter
	Cutoffs     []Cutoff
	// Ranking, unless nil, lets the table start with the rows that rule out most others further up.
	Ranking *io.Ranking
	// Limit, if positive, is how many rows are wanted.
	Limit int64
	// Offset is how many of the first rows to skip, undecoded. A scan that has one has no conjunct or filter.
	Offset int64
	exec.Label
}

func (n *Node) String() string {
	parts := []string{n.Label()}
	for _, f := range n.JoinFilters {
		parts = append(parts, "keys("+n.Schema[f.Column].Name+")")
	}
	for _, c := range n.Cutoffs {
		parts = append(parts, "cutoff("+n.Schema[c.Column].Name+")")
	}
	if n.Offset > 0 {
		parts = append(parts, fmt.Sprint("offset=", n.Offset))
	}
	return strings.Join(parts, " ")
}

// EmitsEveryRow reports whether the scan tests nothing.
func (n *Node) EmitsEveryRow() bool { return len(n.Conjuncts)+len(n.JoinFilters)+len(n.Cutoffs) == 0 }

// Run reads the table.
func (n *Node) Run(t *exec.Task, sink exec.Sink) (err error) {
	if n, err = n.withRuntimeFilters(t); err != nil {
		return err
	}
	var malformed, toSkip atomic.Int64
	toSkip.Store(n.Offset)
	scan, err := n.Table.Scan(memory.WithAccount(t.Context, t.Memory()), io.Request{
		Positions: n.Positions, Schema: n.Schema, Predicates: n.predicates(), Limit: n.Limit, Ranking: n.Ranking,
		BatchRows: t.BatchRows, Threads: t.Threads, Malformed: func(n int) { malformed.Add(int64(n)) },
	})
	if err != nil {
		return err
	}
	readers := exec.NewLocals(t, func() *reader { return n.newReader(t, scan.NewReader(), &toSkip) })
	defer func() {
		for _, r := range readers.All() {
			r.reserved.Release()
		}
		if count := malformed.Load(); count > 0 {
			t.Note(fmt.Sprint("malformed=", count))
		}
		exec.CloseInto(&err, scan)
	}()
	return t.Claiming(scan.Morsels(),
		func(w *exec.Worker) (bool, error) { return readers.Get(w).source.Claim() },
		func(w *exec.Worker) error { return readers.Get(w).readMorsel(w, sink) })
}

// withRuntimeFilters returns a copy of the node for one run, once the joins above have made their filters.
func (n *Node) withRuntimeFilters(t *exec.Task) (*Node, error) {
	run := *n
	run.JoinFilters, run.Cutoffs = nil, nil
	var err error
	for _, f := range n.JoinFilters {
		if f.filter, err = f.Slot.Await(t); err != nil {
			return nil, err
		}
		if f.filter != nil {
			run.JoinFilters = append(run.JoinFilters, f)
		}
	}
	for _, c := range n.Cutoffs {
		if c.latest, err = c.Value.Await(t); err != nil {
			return nil, err
		}
		c.NullsFirst = c.NullsFirst && n.mayHaveNulls(c.Column)
		run.Cutoffs = append(run.Cutoffs, c)
	}
	return &run, nil
}

func (n *Node) mayHaveNulls(column int) bool {
	table, ok := n.Table.(io.Summarized)
	if !ok {
		return true
	}
	summary, known := table.Summary(n.Positions[column])
	return !known || summary.Nulls > 0
}

func (n *Node) predicates() func() []io.Predicate {
	fixed := slices.Clone(n.Predicates)
	for _, f := range n.JoinFilters {
		fixed = append(fixed, f.filter.Predicates(f.Column)...)
	}
	return func() []io.Predicate {
		all := slices.Clip(fixed)
		for _, c := range n.Cutoffs {
			all = c.appendPredicate(all)
		}
		return all
	}
}
