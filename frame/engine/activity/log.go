// Package activity records the running and the recent queries of some sessions, for
// the monitoring page to show.
package activity

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"
)

// Bounds on what a log holds, however long it runs.
const (
	keptRecords = 200 // besides the running ones
	longestText = 32 << 10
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

// A Log is safe for concurrent use. The zero value is empty.
type Log struct {
	mu      sync.Mutex
	records []*Record // oldest first
	lastID  int64
	counts  map[State]int
}

// A Record follows one statement or action.
type Record struct {
	log *Log
	// These are guarded by the log's lock.
	query Query
	run   *run
}

// A Query is a record at one moment.
type Query struct {
	ID      int64         `json:"id"`
	Text    string        `json:"text"`
	User    string        `json:"user"`
	State   State         `json:"state"`
	Error   string        `json:"error"`
	Started time.Time     `json:"started"`
	Elapsed time.Duration `json:"elapsed"`
	// Done of Total pieces of work have ended in the running Phase. Total is 0 if unknown.
	Phase int64 `json:"phase"`
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
	// Plan is that of the statement's latest run, with each operator before its inputs.
	Plan []Operator `json:"plan,omitempty"`
}

// Begin records that a query has started.
func (l *Log) Begin(user, text string) *Record {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.counts == nil {
		l.counts = map[State]int{}
	}
	l.lastID++
	l.counts[Running]++
	r := &Record{log: l, query: Query{
		ID: l.lastID, Text: shorten(strings.TrimSpace(text), longestText), User: user, State: Running, Started: time.Now(),
	}}
	l.records = append(l.records, r)
	return r
}

// End records the query's outcome, and forgets the oldest query that has ended.
func (r *Record) End(err error) {
	l := r.log
	l.mu.Lock()
	defer l.mu.Unlock()
	switch r.query.Elapsed = time.Since(r.query.Started); {
	case err == nil:
		r.query.State = Finished
	case errors.Is(err, context.Canceled):
		r.query.State = Cancelled
	default:
		r.query.State, r.query.Error = Failed, shorten(err.Error(), longestText)
	}
	l.counts[Running]--
	l.counts[r.query.State]++
	if len(l.records)-l.counts[Running] > keptRecords {
		oldest := slices.IndexFunc(l.records, func(other *Record) bool { return other != r && other.query.State != Running })
		l.records = slices.Delete(l.records, oldest, oldest+1)
	}
}

func (r *Record) now() Query {
	q := r.query
	if q.State == Running {
		q.Elapsed = time.Since(q.Started)
	}
	if r.run != nil {
		q.Phase, q.Done, q.Total = r.run.execution.Progress()
	}
	return q
}

// Count returns how many queries have ever been left in a state.
func (l *Log) Count(state State) int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.counts[state]
}

// Summaries returns the queries, newest first, without plans, errors or long texts.
func (l *Log) Summaries() []Query {
	const longestSummary = 300
	l.mu.Lock()
	defer l.mu.Unlock()
	queries := make([]Query, 0, len(l.records))
	for _, r := range slices.Backward(l.records) {
		q := r.now()
		q.Text, q.Error, q.Plan = shorten(q.Text, longestSummary), "", nil
		queries = append(queries, q)
	}
	return queries
}

// Find returns all that is known of a query, or nil once it is forgotten.
func (l *Log) Find(id int64) *Query {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range l.records {
		if r.query.ID == id {
			q := r.now()
			if r.run != nil {
				q.Plan = r.run.measure()
			}
			return &q
		}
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
