package exec

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/glintdf/glint/internal/tree"
)

// Metrics are what one node has done so far. Rows and Time are kept only for a
// Timed query.
type Metrics struct {
	Rows int64
	// Time is spent in the node itself, summed over workers.
	Time          time.Duration
	PeakMemory    int64
	ShuffledBytes int64
	SpilledBytes  int64
	Notes         []string
}

// Metrics returns a node's metrics. It may be called while the query runs.
func (q *Query) Metrics(node Node) Metrics {
	t := q.task(node)
	q.mu.Lock()
	defer q.mu.Unlock()
	m := Metrics{Rows: t.rows.Load(), Time: time.Duration(t.nanos.Load()), Notes: slices.Clone(t.notes)}
	if t.account != nil {
		m.PeakMemory, m.ShuffledBytes, m.SpilledBytes = t.account.Peak(), t.account.Shuffled(), t.account.Spilled()
	}
	return m
}

func (m Metrics) String() string {
	text := fmt.Sprintf("rows=%d time=%s memory=%d spilled=%d", m.Rows, m.Time.Round(time.Microsecond), m.PeakMemory, m.SpilledBytes)
	return strings.Join(append([]string{text}, m.Notes...), "; ")
}

// Format draws a plan, one node to a line.
func Format(root Node) string { return tree.Format(root, Node.String) }

// Format draws a plan with each node's metrics.
func (q *Query) Format(root Node) string {
	return tree.Format(root, func(n Node) string { return fmt.Sprintf("%s  (%s)", n, q.Metrics(n)) })
}

// progress counts the morsels of the current phase.
type progress struct{ phase, done, total atomic.Int64 }

func (p *progress) start(morsels int) {
	p.done.Store(0)
	p.total.Store(int64(morsels))
	p.phase.Add(1)
}

// Progress returns the number of the running phase, from 1, and how many of its
// morsels are done; total is 0 if unknown. It may be called while the query runs.
func (q *Query) Progress() (phase, done, total int64) {
	return q.progress.phase.Load(), q.progress.done.Load(), q.progress.total.Load()
}
