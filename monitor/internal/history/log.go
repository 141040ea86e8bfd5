// Package history keeps the running and the recent queries of some sessions, and the
// totals of all, for the monitoring page. It learns of them through the engine's hook.
package history

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/glintdf/glint/frame/engine"
)

// Bounds on what a log holds, however long it runs.
const (
	keptPerState = 200 // so that successes never push out the failures
	longestText  = 32 << 10
)

// A State is how a query stands.
type State string

// The states.
const (
	Running   State = "running"
	Finished  State = "finished"
	Failed    State = "failed"
	Cancelled State = "cancelled"
)

// Outcomes are the states in which a query ends.
var Outcomes = []State{Finished, Failed, Cancelled}

// A Log is safe for concurrent use. The zero value is empty.
type Log struct {
	mu      sync.Mutex
	running []*engine.Activity // in the order that they started
	ended   map[State][]*Query // in the order that they ended
	totals  Totals
}

// A Query is a statement or an action at one moment.
type Query struct {
	ID     int64  `json:"id"`
	Text   string `json:"text"`
	Caller string `json:"caller"`
	User   string `json:"user"`
	State  State  `json:"state"`
	// Status is what a running query is doing, and Progress the share of it that is done.
	Status   engine.Status `json:"status,omitempty"`
	Progress float64       `json:"progress"`
	// Error also says why a query was cancelled.
	Error   string        `json:"error,omitempty"`
	Started time.Time     `json:"started"`
	Elapsed time.Duration `json:"elapsed"`
	Cost    *Cost         `json:"cost,omitempty"`
	// Plan is that of the query's longest run, with each operator before its inputs.
	Plan []Operator `json:"plan,omitempty"`
}

// Cost is the figures of engine.Stats.
type Cost struct {
	Rows             int64         `json:"rows"`
	Read             int64         `json:"read"`
	Running          time.Duration `json:"running"`
	WaitingForClient time.Duration `json:"waitingForClient"`
	WaitingForMemory time.Duration `json:"waitingForMemory"`
	WaitingForWorker time.Duration `json:"waitingForWorker"`
	Memory           int64         `json:"memory"`
	Spilled          int64         `json:"spilled"`
}

// Begin records that a query has started. It is an engine.Hook.
func (l *Log) Begin(_ context.Context, a *engine.Activity) (end func(engine.Stats)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.running = append(l.running, a)
	return func(stats engine.Stats) { l.end(a, stats) }
}

// end keeps what the page shows of a query, and lets go of its plan.
func (l *Log) end(a *engine.Activity, stats engine.Stats) {
	q := describe(a, stats, Finished)
	q.Plan = measure(a)
	if stats.Err != nil {
		q.State, q.Error = Failed, shorten(stats.Err.Error(), longestText)
	}
	if errors.Is(stats.Err, context.Canceled) {
		q.State = Cancelled
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.running = slices.DeleteFunc(l.running, func(other *engine.Activity) bool { return other == a })
	if l.ended == nil {
		l.ended = map[State][]*Query{}
	}
	kept := l.ended[q.State]
	if len(kept) == keptPerState {
		kept = slices.Delete(kept, 0, 1)
	}
	l.ended[q.State] = append(kept, q)
	l.totals.add(q)
}

func describe(a *engine.Activity, stats engine.Stats, state State) *Query {
	return &Query{
		ID: a.ID, Text: shorten(strings.TrimSpace(a.SQL), longestText), Caller: a.Caller, User: a.User,
		State: state, Started: a.Started, Elapsed: stats.Elapsed,
		Cost: &Cost{
			Rows: stats.Rows, Read: stats.BytesRead, Running: stats.Running, Memory: stats.PeakMemory, Spilled: stats.SpilledBytes,
			WaitingForClient: stats.WaitingForClient, WaitingForMemory: stats.WaitingForMemory, WaitingForWorker: stats.WaitingForWorker,
		},
	}
}

func describeRunning(a *engine.Activity) *Query {
	q := describe(a, a.Stats(), Running)
	q.Status = a.Status()
	if run := a.MainRun(); run != nil {
		q.Progress = run.Progress()
	}
	return q
}

// Summaries returns the queries in a state, or in any for "", without their plans, costs, errors or
// long texts. Those that run come first, newest first, and then the others, the last to end first.
func (l *Log) Summaries(state State) []Query {
	const longestSummary = 300
	var running []*engine.Activity
	var listed []*Query
	l.mu.Lock()
	if state == "" || state == Running {
		running = slices.Clone(l.running)
	}
	for outcome, queries := range l.ended {
		if state == "" || state == outcome {
			listed = append(listed, queries...)
		}
	}
	l.mu.Unlock()

	slices.SortFunc(listed, func(a, b *Query) int { return a.Started.Add(a.Elapsed).Compare(b.Started.Add(b.Elapsed)) })
	for _, a := range running {
		listed = append(listed, describeRunning(a))
	}
	summaries := make([]Query, 0, len(listed))
	for _, q := range slices.Backward(listed) {
		summary := *q
		summary.Text = shorten(q.Text, longestSummary)
		summary.Error, summary.Cost, summary.Plan = "", nil, nil
		summaries = append(summaries, summary)
	}
	return summaries
}

// Find returns all that is known of a query, or nil once it is forgotten.
func (l *Log) Find(id int64) *Query {
	if a := l.Running(id); a != nil {
		q := describeRunning(a)
		q.Plan = measure(a)
		return q
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, queries := range l.ended {
		if i := slices.IndexFunc(queries, func(q *Query) bool { return q.ID == id }); i >= 0 {
			return queries[i]
		}
	}
	return nil
}

// Running returns a query's activity, or nil if it is not running.
func (l *Log) Running(id int64) *engine.Activity {
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.IndexFunc(l.running, func(a *engine.Activity) bool { return a.ID == id }); i >= 0 {
		return l.running[i]
	}
	return nil
}

// shorten returns a copy, so that a record never keeps a long script alive.
func shorten(text string, longest int) string {
	if len(text) <= longest {
		return strings.Clone(text)
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}
