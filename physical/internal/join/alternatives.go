package join

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/physical/exec"
)

// An Alternative is one set of keys on which a pair may agree. A disjunctive join indexes the same build rows once for
// each, and looks every probe row up in all the indexes.
type Alternative struct {
	LeftKeys, RightKeys []int
	NullSafe            []bool
	// Residual is the whole condition, but false for a pair that an earlier alternative finds.
	Residual *eval.Program
}

// on returns the hash join that finds one alternative's pairs.
func (n *Node) on(a Alternative) *Node {
	return &Node{
		Type: n.Type, Strategy: BroadcastHash, BuildLeft: n.BuildLeft, Output: n.Output, NullSafe: a.NullSafe, Residual: a.Residual,
		Left: Side{Input: n.Left.Input, Keys: a.LeftKeys}, Right: Side{Input: n.Right.Input, Keys: a.RightKeys},
	}
}

// indexAlternatives gives a table one more for each alternative, with the same rows and marks.
func (j *joiner) indexAlternatives(e exec.Executor, t *table, probeRows float64) error {
	for _, alternative := range j.alternatives {
		indexed, err := alternative.newTable(e, t.rows, probeRows)
		if err != nil {
			return err
		}
		indexed.matched = t.matched
		t.alternatives = append(t.alternatives, indexed)
	}
	return nil
}

func (j *joiner) matchAlternatives(w *exec.Worker, t *table, batch *columnar.Batch, matched []bool) error {
	for i, alternative := range j.alternatives {
		if err := alternative.match(w, t.alternatives[i], batch, matched); err != nil {
			return err
		}
	}
	return nil
}
