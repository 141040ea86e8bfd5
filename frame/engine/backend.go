package engine

import (
	"context"
	"sync"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sql"
	"github.com/glintdf/glint/sqlerr"
)

// A Backend runs a session's unresolved plans. A Session is the one that does so in this process; package remote has
// the one that sends them to Spark.
type Backend interface {
	expr.Parser
	// SQL returns the plan of a query, or of a statement's result. The statement runs when that is first prepared.
	SQL(text string, options sql.Options) (logical.Plan, error)
	// Prepare resolves a plan for one action, which runs under the same context. A backend other than a Session
	// also gets a logical.Command, for a call that changes rows. It runs that, and prepares its result.
	Prepare(ctx context.Context, plan logical.Plan) (Prepared, error)
	// Execute runs a statement that a data frame has built.
	Execute(ctx context.Context, stmt logical.Statement) error
	// CreateView names a plan. The views that it reads stay the ones that they are now.
	CreateView(ctx context.Context, name string, plan logical.Plan, replace bool) error
	// CachePlan has a plan's rows kept. They are listed under the Go call that asked, which may be nil.
	CachePlan(plan logical.Plan, call *sqlerr.Origin)
	UncachePlan(plan logical.Plan) error
	Close() error
}

// Prepared is a resolved plan, on which one action may run. Query documents the methods.
type Prepared interface {
	Schema() columnar.Schema
	Zone() *time.Location
	Threads() int
	Stream(ctx context.Context, visit func(context.Context, *columnar.Batch) error) error
	Collect() ([]*columnar.Batch, error)
	Discard() error
	Explain(mode statement.ExplainMode) (string, error)
	Write(to Destination) error
	WriteSink(sink io.Sink) error
}

// SQL implements Backend.
func (s *Session) SQL(text string, options sql.Options) (logical.Plan, error) {
	plan, err := s.ParseSQL(text, options)
	if command, ok := plan.(*logical.Command); ok {
		plan = s.ResultOf(command.Statement)
	}
	return plan, err
}

// ResultOf returns the plan of a statement's result, which runs the statement until it has once succeeded.
func (s *Session) ResultOf(stmt logical.Statement) logical.Plan {
	var mu sync.Mutex
	var result io.Table
	return &logical.Read{Format: stmt.String(), Open: func(ctx context.Context) (io.Table, error) {
		mu.Lock()
		defer mu.Unlock()
		if result == nil {
			table, err := s.RunStatement(ctx, stmt)
			if err != nil {
				return nil, err
			}
			result = table
		}
		return result, nil
	}}
}

// Prepare implements Backend.
func (s *Session) Prepare(ctx context.Context, plan logical.Plan) (Prepared, error) {
	return s.Analyze(ctx, plan)
}

// Execute implements Backend.
func (s *Session) Execute(ctx context.Context, stmt logical.Statement) error {
	_, err := s.RunStatement(ctx, stmt)
	return err
}

// CreateView implements Backend.
func (s *Session) CreateView(ctx context.Context, name string, plan logical.Plan, replace bool) error {
	if _, err := s.Analyze(ctx, plan); err != nil {
		return err
	}
	return s.Catalog.CreateView(s.Catalog.Pin(name, plan), replace)
}
