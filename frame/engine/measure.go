package engine

import (
	"time"

	"github.com/glintdf/glint/physical/exec"
)

// A Run is one execution of a physical plan, for an activity.
type Run struct {
	// Root gives the rows, and Consumer describes what takes them: "Write parquet out/", say.
	Root     exec.Node
	Consumer string

	execution *exec.Query
	// expected has the estimated rows of each table that is read, and of the result under nil.
	expected map[exec.Node]float64
	started  time.Time
	lasted   time.Duration // 0 until it ends; guarded by the activity's lock
}

// follow lists a run until stop is called.
func (a *Activity) follow(run *Run) (stop func()) {
	a.mu.Lock()
	defer a.mu.Unlock()
	run.started = time.Now()
	if !a.hasResult {
		a.runs = append(a.runs, run)
	}
	return func() {
		a.mu.Lock()
		defer a.mu.Unlock()
		run.lasted = max(1, time.Since(run.started))
	}
}

// MainRun returns the run that has lasted longest so far, or nil.
func (a *Activity) MainRun() (main *Run) {
	a.mu.Lock()
	defer a.mu.Unlock()
	var longest time.Duration
	for _, run := range a.runs {
		lasted := run.lasted
		if lasted == 0 {
			lasted = time.Since(run.started)
		}
		if lasted >= longest {
			main, longest = run, lasted
		}
	}
	return main
}

// Metrics returns what a node has done so far, or for nil what the consumer has.
func (r *Run) Metrics(node exec.Node) exec.Metrics { return r.execution.Metrics(node) }

// Progress estimates the share of the run that is done, from 0 to 1. Reading each table, and
// giving the result, count by their expected rows.
func (r *Run) Progress() float64 {
	var done, total float64
	for node, rows := range r.expected {
		total += rows
		if node == nil {
			done += min(rows, float64(r.Metrics(r.Root).Rows))
			continue
		}
		m := r.Metrics(node)
		share := float64(m.Rows) / max(rows, 1) // too little if the scan filters
		if m.Total > 0 {
			share = max(share, float64(m.Done)/float64(m.Total))
		}
		if m.Finished {
			share = 1
		}
		done += rows * min(share, 1)
	}
	return done / max(total, 1)
}
