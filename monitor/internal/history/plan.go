package history

import (
	"time"

	"github.com/glintdf/glint/frame/engine"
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

// measure returns the operators of an activity's main run, starting with what consumes its rows.
func measure(a *engine.Activity) (operators []Operator) {
	run := a.MainRun()
	if run == nil {
		return nil
	}
	add := func(label string, m exec.Metrics, parent int) {
		operators = append(operators, Operator{
			Label: shorten(a.Redact(label), longestLabel), Parent: parent, Notes: m.Notes,
			Rows: m.Rows, Time: m.Time, Memory: m.PeakMemory, Shuffled: m.ShuffledBytes, Spilled: m.SpilledBytes,
		})
	}
	var visit func(node exec.Node, parent int)
	visit = func(node exec.Node, parent int) {
		position := len(operators)
		if position == mostOperators {
			operators[parent].Omitted++
			return
		}
		add(node.String(), run.Metrics(node), parent)
		for _, child := range node.Children() {
			visit(child, position)
		}
	}
	add(run.Consumer, run.Metrics(nil), -1)
	visit(run.Root, 0)
	operators[0].Rows = operators[1].Rows
	return operators
}
