package activity

import (
	"slices"
	"time"

	"github.com/glintdf/glint/physical/exec"
)

// Bounds on the plan that a record keeps.
const (
	mostOperators = 300
	longestLabel  = 400
)

// An Operator is one node of a plan, and what it has done so far.
type Operator struct {
	Label string `json:"label"`
	// Parent is the position of the operator that reads this one, or -1.
	Parent int `json:"parent"`
	// Omitted counts the inputs that did not fit in the record.
	Omitted int `json:"omitted"`

	Rows     int64         `json:"rows"`
	Time     time.Duration `json:"time"`
	Memory   int64         `json:"memory"`
	Shuffled int64         `json:"shuffled"`
	Spilled  int64         `json:"spilled"`
	Notes    []string      `json:"notes,omitempty"`
}

// A run is a plan that is being executed.
type run struct {
	execution *exec.Query
	nodes     []exec.Node
	operators []Operator // one for each node, unmeasured
}

// Follow shows a plan's metrics as they change, until stop is called. The record
// then keeps the last ones, and lets go of the plan.
func (r *Record) Follow(root exec.Node, execution *exec.Query) (stop func()) {
	current := &run{execution: execution}
	current.add(root, -1)
	r.log.mu.Lock()
	defer r.log.mu.Unlock()
	r.run = current
	return func() {
		plan := current.measure()
		r.log.mu.Lock()
		defer r.log.mu.Unlock()
		r.run, r.query.Plan = nil, plan
	}
}

func (r *run) add(node exec.Node, parent int) {
	position := len(r.nodes)
	if position == mostOperators {
		r.operators[parent].Omitted++
		return
	}
	r.nodes = append(r.nodes, node)
	r.operators = append(r.operators, Operator{Label: shorten(node.String(), longestLabel), Parent: parent})
	for _, child := range node.Children() {
		r.add(child, position)
	}
}

func (r *run) measure() []Operator {
	operators := slices.Clone(r.operators)
	for i, node := range r.nodes {
		m, o := r.execution.Metrics(node), &operators[i]
		o.Rows, o.Time, o.Memory, o.Shuffled, o.Spilled, o.Notes = m.Rows, m.Time, m.PeakMemory, m.ShuffledBytes, m.SpilledBytes, m.Notes
	}
	return operators
}
