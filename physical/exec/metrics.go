package exec

import (
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/tree"
)

// Metrics are what one node has done so far. Time is kept only for a Timed query.
type Metrics struct {
	Rows int64
	// Time is spent in the node itself, summed over workers. It includes the node's own reading and
	// writing, but no wait for a turn, a slot, memory or a client.
	Time          time.Duration
	PeakMemory    int64
	ShuffledBytes int64
	SpilledBytes  int64
	Notes         []string
	// Done of the Total morsels of the node's latest pipeline have ended. Total is 0 if unknown.
	Done, Total int64
	// Finished is set once the node has given its last row.
	Finished bool
}

// nodeStats sums up all the runs of one node. The query's lock guards the account and the notes.
type nodeStats struct {
	node        Node // nil for the consumer of the whole plan
	account     *memory.Account
	notes       []string
	rows, nanos atomic.Int64
	pipeline    atomic.Pointer[morselCount]
	finished    atomic.Bool
}

// A morselCount is a pipeline's progress.
type morselCount struct {
	done  atomic.Int64
	total int64
}

func (s *nodeStats) time() time.Duration {
	billed := time.Duration(s.nanos.Load())
	if s.account == nil {
		return billed
	}
	return max(0, billed-s.account.Waited())
}

func (q *Query) statsOf(node Node) *nodeStats {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.nodes[node] == nil {
		q.nodes[node] = &nodeStats{node: node}
	}
	return q.nodes[node]
}

func (s *nodeStats) accountName() string {
	if s.node == nil {
		return "The result"
	}
	return "The " + path.Base(reflect.Indirect(reflect.ValueOf(s.node)).Type().PkgPath()) + " operator"
}

// Note records a choice made while running, such as a change of strategy, for
// ExplainAnalyze to show.
func (t *Task) Note(text string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !slices.Contains(t.stats.notes, text) {
		t.stats.notes = append(t.stats.notes, text)
	}
}

// Metrics returns a node's metrics, or for nil those of the plan's consumer. It may be called while the query runs.
func (q *Query) Metrics(node Node) Metrics {
	s := q.statsOf(node)
	q.mu.Lock()
	defer q.mu.Unlock()
	m := Metrics{Rows: s.rows.Load(), Time: s.time(), Notes: slices.Clone(s.notes), Finished: s.finished.Load()}
	if morsels := s.pipeline.Load(); morsels != nil {
		m.Done, m.Total = morsels.done.Load(), morsels.total
	}
	if s.account != nil {
		m.PeakMemory, m.ShuffledBytes, m.SpilledBytes = s.account.Peak(), s.account.Shuffled(), s.account.Spilled()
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
