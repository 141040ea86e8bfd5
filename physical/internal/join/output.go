package join

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/keyfilter"
	"github.com/glintdf/glint/sqlerr"
)

// An unpaired says which rows of one side a join emits without a partner.
type unpaired uint8

const (
	noRows unpaired = iota
	matchedRows
	unmatchedRows
	markedRows // all of them, with the mark
)

func (s unpaired) tracksMatches() bool { return s != noRows }

// A side is an input in its role.
type side struct {
	*Side
	emits unpaired
	// once forbids a row a second match.
	once bool
	// first is the number of its first column in Node.Output.
	first int
}

// A joiner is one run of a node, with the sides in their roles. Every strategy
// finds pairs of rows in its own way, and leaves the rest to the joiner.
type joiner struct {
	*Node
	task         *exec.Task
	sink         exec.Sink
	build, probe side
	emitsPairs   bool
	types        []*columnar.Type
	residuals    *exec.Locals[eval.Evaluator]
	alternatives []*joiner
	// promisedFilters has one for each of Filters.
	promisedFilters []*exec.Promise[*keyfilter.Filter]
}

func (n *Node) newJoiner(t *exec.Task, sink exec.Sink) *joiner {
	j := &joiner{Node: n, task: t, sink: sink, types: n.allTypes(), emitsPairs: true}
	j.residuals = exec.NewLocals(t, n.Residual.NewEvaluator)
	for _, a := range n.Alternatives {
		j.alternatives = append(j.alternatives, n.on(a).newJoiner(t, sink))
	}
	left, right := side{Side: &n.Left}, side{Side: &n.Right, first: len(n.Left.Input.Types())}
	switch n.Type {
	case logical.InnerJoin:
	case logical.LeftJoin:
		left.emits = unmatchedRows
	case logical.SingleJoin:
		left.emits, left.once = unmatchedRows, true
	case logical.RightJoin:
		right.emits = unmatchedRows
	case logical.FullJoin:
		left.emits, right.emits = unmatchedRows, unmatchedRows
	case logical.SemiJoin:
		left.emits, j.emitsPairs = matchedRows, false
	case logical.AntiJoin:
		left.emits, j.emitsPairs = unmatchedRows, false
	case logical.MarkJoin:
		left.emits, j.emitsPairs = markedRows, false
	}
	if j.probe, j.build = left, right; n.BuildLeft {
		return j.swapped()
	}
	return j
}

func (j *joiner) swapped() *joiner {
	swapped := *j
	swapped.build, swapped.probe = j.probe, j.build
	return &swapped
}

func (s *side) column(number int, rows *columnar.Batch) (int, bool) {
	return number - s.first, s.first <= number && number < s.first+len(rows.Columns)
}

// paired returns the given columns of pairs of rows.
func (j *joiner) paired(a *columnar.Arena, columns []int, probe *columnar.Batch, build *store, buildRows []int32) []*columnar.Vector {
	wanted := make([]int, 0, 16)
	for _, number := range columns {
		if c, ok := j.build.column(number, build.Batch); ok {
			wanted = append(wanted, c)
		}
	}
	out, fetched := a.Vectors(len(columns)), build.fetch(a, wanted, buildRows)
	for i, number := range columns {
		if c, ok := j.probe.column(number, probe); ok {
			out[i] = probe.SharedColumn(a, c)
		} else {
			out[i] = fetched[number-j.build.first]
		}
	}
	return out
}

// passing returns which pairs of rows meet the residual condition.
func (j *joiner) passing(w *exec.Worker, probe *columnar.Batch, probeRows []int32, build *store, buildRows []int32) ([]int32, error) {
	a, reads, n := w.Arena, j.Residual.Reads, len(buildRows)
	both := a.Batch(len(j.types), n)
	if len(j.build.Keys)+len(j.build.Bounds) == 0 && probeRows[0] == probeRows[n-1] {
		// A nested loop sets one row against a run of others, and need gather nothing.
		one, run := probe.Select(a, probeRows[:1]), build.slice(a, int(buildRows[0]), int(buildRows[0])+n)
		for _, number := range reads {
			if c, ok := j.probe.column(number, probe); ok {
				both.Columns[number] = one.Column(a, c).Repeat(a, 0, n)
			} else {
				both.Columns[number] = run.Columns[number-j.build.first]
			}
		}
		return j.residuals.Get(w).Select(a, both)
	}
	for i, v := range j.paired(a, reads, pick(a, probe, probeRows), build, buildRows) {
		both.Columns[reads[i]] = v
	}
	return j.residuals.Get(w).Select(a, both)
}

// emitPairs pushes pairs of rows. The probe batch has one row for each pair.
func (j *joiner) emitPairs(w *exec.Worker, probe *columnar.Batch, build *store, buildRows []int32) error {
	return j.sink(w, &columnar.Batch{Columns: j.paired(w.Arena, j.Output, probe, build, buildRows), Len: len(buildRows)})
}

// emitUnpaired pushes those rows of one side that it emits without a partner, once
// it is known which have matched.
func (j *joiner) emitUnpaired(w *exec.Worker, s *side, rows *columnar.Batch, matched []bool) error {
	a := w.Arena
	mark := columnar.Of(a, columnar.Boolean, matched)
	if s.emits == markedRows {
		rows = rows.Dense(a)
	} else {
		rows = pick(a, rows, mark.RowsEqualTo(a, s.emits == matchedRows))
	}
	out := a.Batch(len(j.Output), rows.Len)
	if !j.emitsPairs {
		out.Selection = rows.Selection
	}
	for i, number := range j.Output {
		switch c, ok := s.column(number, rows); {
		case ok && j.emitsPairs:
			out.Columns[i] = rows.Column(a, c)
		case ok:
			out.Columns[i] = rows.Columns[c]
		case s.emits == markedRows:
			out.Columns[i] = mark
		default:
			out.Columns[i] = columnar.Nulls(a, j.types[number], rows.Len)
		}
	}
	return j.sink(w, out)
}

// pick is Batch.Select for ascending rows, which are often every row once.
func pick(a *columnar.Arena, batch *columnar.Batch, rows []int32) *columnar.Batch {
	if len(rows) != batch.Len {
		return batch.Select(a, rows)
	}
	for i, row := range rows {
		if int(row) != i {
			return batch.Select(a, rows)
		}
	}
	return batch
}

func tooManyRows() error {
	return sqlerr.New("SCALAR_SUBQUERY_TOO_MANY_ROWS", "A subquery that is used as a value returned more than one row.")
}
