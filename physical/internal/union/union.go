// Package union has the operator that emits several inputs as one.
//
// The inputs run together in two ways. One that blocks, such as an aggregate, does that work ahead and
// emits in its turn. Inputs that only stream from a source are joined into one line of morsels.
package union

import (
	"slices"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/physical/internal/scan"
	"github.com/glintdf/glint/physical/internal/stream"
)

// smallBatches is how many batches' worth of rows go through one input at a time. Small results thus
// reach every sink in the same order, also those that keep no order otherwise.
const smallBatches = 4

// A Node emits its inputs one after another.
type Node struct{ Inputs []exec.Node }

// Children returns the inputs.
func (n *Node) Children() []exec.Node { return n.Inputs }

// Types returns the types that every input has.
func (n *Node) Types() []*columnar.Type { return n.Inputs[0].Types() }

func (n *Node) String() string { return "Union" }

// Run runs each input.
func (n *Node) Run(t *exec.Task, sink exec.Sink) error {
	var rows atomic.Int64
	counting := func(w *exec.Worker, batch *columnar.Batch) error {
		rows.Add(int64(batch.Len))
		return sink(w, batch)
	}
	inputs := slices.Clone(n.Inputs)
	started := 1
	for next := 0; next < len(inputs); {
		for ; started < min(len(inputs), next+t.Threads); started++ {
			if !onlyStreams(inputs[started]) {
				branch := t.Start(inputs[started])
				defer branch.Close()
				inputs[started] = branch
			}
		}
		end := next
		if t.Threads > 1 && rows.Load() >= int64(smallBatches*t.BatchRows) {
			for end < len(inputs) && onlyStreams(inputs[end]) {
				end++
			}
		}
		var err error
		if end > next+1 {
			err = t.Concat(inputs[next:end], counting)
		} else {
			end = next + 1
			err = t.Relay(inputs[next], counting)
		}
		if err != nil {
			return err
		}
		next = end
		started = max(started, next)
	}
	return nil
}

// onlyStreams reports whether a node is known to run as a single pipeline.
func onlyStreams(node exec.Node) bool {
	switch node.(type) {
	case *scan.Node, *stream.Values:
		return true
	case *stream.Project, *stream.Filter, *stream.Generate:
		return onlyStreams(node.Children()[0])
	default:
		return false
	}
}
