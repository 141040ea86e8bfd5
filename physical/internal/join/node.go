// Package join pairs the rows of two inputs.
//
// One side is built into a table and the other probes it. Either side can be
// built for every join type. The strategies differ in how much of the build side
// one table holds, and each falls back on the next when memory runs short:
//
//	broadcast    all of it, shared by the workers
//	shuffled     one partition for each worker, split again if need be
//	blockwise    as much as fits, with the probe side read once for each block
//
// A nested loop is a table without keys, and a Cartesian product is that blockwise.
// If inequalities bound the matches, the rows of each key are sorted and searched.
// An OR of equalities gives the table an index for each, and goes blockwise if that does not fit.
// An as-of join searches them too, and merges sorted sides if its table does not fit.
// A sort-merge join needs no table, but for the rows of a key that spans batches.
package join

import (
	"slices"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/physical/eval"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/keyfilter"
)

// A Strategy is the algorithm that a node starts with.
type Strategy uint8

// The strategies. The first three need keys, the next two take none, and the last needs Alternatives.
const (
	BroadcastHash Strategy = iota
	ShuffledHash
	SortMerge
	BroadcastNestedLoop
	Cartesian
	DisjunctiveHash
)

func (s Strategy) String() string {
	return [...]string{
		"BroadcastHashJoin", "ShuffledHashJoin", "SortMergeJoin", "BroadcastNestedLoopJoin", "CartesianProduct", "DisjunctiveHashJoin",
	}[s]
}

// A Side is an input and the columns of it that are keys.
type Side struct {
	Input exec.Node
	Keys  []int
	// Bounds, paired with the other side's, follow from Residual.
	Bounds []Bound
}

// A Node joins two inputs. Its columns are numbered left, then right, then the mark.
type Node struct {
	Type        logical.JoinType
	Strategy    Strategy
	Left, Right Side
	// NullSafe says for each key whether null matches null.
	NullSafe []bool
	// Residual, unless nil, is a further condition on a pair.
	Residual *eval.Program
	// Alternatives take the place of the keys and Residual in a disjunctive join.
	Alternatives []Alternative
	// Output lists the columns to emit.
	Output    []int
	BuildLeft bool
	// AsOf is nil for an ordinary join.
	AsOf *AsOf
	// Filters has a slot for each key, or is empty.
	Filters []*keyfilter.Slot
	// ProbeRows estimates the rows that the filters will test.
	ProbeRows float64
	// Condition and Writer, the name of the shuffle's writer, serve String.
	Condition expr.Expr
	Writer    string

	// types are worked out once, or each join of a chain would ask all those beneath it.
	types     []*columnar.Type
	typesOnce sync.Once
}

// Children returns the left and right inputs.
func (n *Node) Children() []exec.Node { return []exec.Node{n.Left.Input, n.Right.Input} }

func (n *Node) allTypes() []*columnar.Type {
	return slices.Concat(n.Left.Input.Types(), n.Right.Input.Types(), []*columnar.Type{columnar.Boolean})
}

// Types returns the types of Output.
func (n *Node) Types() []*columnar.Type {
	n.typesOnce.Do(func() {
		all := n.allTypes()
		for _, column := range n.Output {
			n.types = append(n.types, all[column])
		}
	})
	return slices.Clip(n.types)
}

func (n *Node) String() string {
	if n.AsOf != nil {
		return n.AsOf.String()
	}
	text := n.Strategy.String() + " " + n.Type.String()
	if n.Condition != nil {
		text += " on " + n.Condition.String()
	}
	switch {
	case n.Strategy == SortMerge:
	case n.BuildLeft:
		text += " build=left"
	default:
		text += " build=right"
	}
	if n.Strategy == ShuffledHash || n.Strategy == SortMerge {
		text += " writer=" + n.Writer
	}
	return text
}

// Run joins the inputs. The probe side starts at once, so that its own build sides and aggregates run
// beside this one's. Its rows come when the join is ready for them.
func (n *Node) Run(t *exec.Task, sink exec.Sink) error {
	j := n.newJoiner(t, sink)
	if n.Strategy == SortMerge && n.BuildLeft {
		j = j.swapped()
	}
	inner := t
	for _, slot := range n.Filters {
		var promise *exec.Promise[*keyfilter.Filter]
		promise, inner = slot.Promise(inner)
		j.promisedFilters = append(j.promisedFilters, promise)
	}
	probe := inner.Start(j.probe.Input)
	defer probe.Close()
	switch n.Strategy {
	case ShuffledHash:
		return j.shuffled(j.build.Input, probe)
	case SortMerge:
		return j.sortMerge(j.build.Input, probe, j.merge)
	default:
		return j.broadcast(probe)
	}
}
