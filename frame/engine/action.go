package engine

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/secret"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
)

// An Action is a data frame's plan, prepared by the session's backend as one activity. That
// ends with the method that runs the plan, or else with End.
type Action struct {
	Prepared
	ctx context.Context
	sql string
	// end is nil if the action is not tracked.
	end func(error) error
}

// StartAction prepares a plan for a program's call. The SQL is what the plan was made from, or "".
func (s *Session) StartAction(ctx context.Context, sql string, plan logical.Plan) (_ *Action, err error) {
	a := &Action{ctx: ctx, sql: sql}
	if s.isTracked() {
		a.ctx, a.end = s.track(ctx, sql, programsCall())
	}
	if a.Prepared, err = s.Backend.Prepare(a.ctx, plan); err != nil {
		return nil, a.End(err)
	}
	return a, nil
}

// ExecuteAction runs a statement for a program's call, as one activity.
func (s *Session) ExecuteAction(ctx context.Context, sql string, stmt logical.Statement) error {
	if !s.isTracked() {
		return secret.RedactError(sql, s.Backend.Execute(ctx, stmt))
	}
	ctx, end := s.track(ctx, sql, programsCall())
	return end(s.Backend.Execute(ctx, stmt))
}

// FailAction reports an action whose plan could not even be built, and returns its error.
func (s *Session) FailAction(ctx context.Context, sql string, err error) error {
	if !s.isTracked() {
		return secret.RedactError(sql, err)
	}
	_, end := s.track(ctx, sql, programsCall())
	return end(err)
}

// End ends the activity with an outcome, which it returns as Track's end does.
func (a *Action) End(err error) error {
	if a.end == nil {
		return secret.RedactError(a.sql, err)
	}
	return a.end(err)
}

// Stream implements Prepared.
func (a *Action) Stream(ctx context.Context, visit func(context.Context, *columnar.Batch) error) error {
	if a.end == nil {
		return a.End(a.Prepared.Stream(ctx, visit))
	}
	tracked, cancel := context.WithCancel(a.ctx)
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	err := a.Prepared.Stream(tracked, func(ctx context.Context, batch *columnar.Batch) error {
		a.noteDelivered(batch)
		return visit(ctx, batch)
	})
	if errors.Is(err, context.Canceled) && errors.Is(context.Cause(ctx), errCursorClosed) {
		err = nil // The reader has had all that it wanted.
	}
	if errors.Is(err, context.Canceled) && ctx.Err() != nil {
		err = ctx.Err() // which may be a deadline
	}
	return a.End(err)
}

// Collect implements Prepared.
func (a *Action) Collect() ([]*columnar.Batch, error) {
	batches, err := a.Prepared.Collect()
	if a.end != nil {
		a.noteDelivered(batches...)
	}
	return batches, a.End(err)
}

func (a *Action) noteDelivered(batches ...*columnar.Batch) {
	activity := activityOf(a.ctx)
	activity.mu.Lock()
	defer activity.mu.Unlock()
	for _, batch := range batches {
		activity.delivered += int64(batch.Len)
	}
}

// Discard implements Prepared.
func (a *Action) Discard() error { return a.End(a.Prepared.Discard()) }

// Explain implements Prepared.
func (a *Action) Explain(mode statement.ExplainMode) (string, error) {
	text, err := a.Prepared.Explain(mode)
	return text, a.End(err)
}

// Write implements Prepared.
func (a *Action) Write(to Destination) error { return a.End(a.Prepared.Write(to)) }

// WriteSink implements Prepared.
func (a *Action) WriteSink(sink io.Sink) error { return a.End(a.Prepared.WriteSink(sink)) }

// callLines has the result of lineOf for each address met, since finding one costs more than the rest of a hook.
var (
	callLinesMu sync.Mutex
	callLines   = map[uintptr]string{}
)

// programsCall returns the file and line at which the program called into Glint, or "".
func programsCall() string {
	const skipped = 4   // Callers, this function, the engine's method and the frame's
	var near [3]uintptr // Walking the stack is slow too, and most calls are shallow.
	if line := firstLine(near[:runtime.Callers(skipped, near[:])]); line != "" {
		return line
	}
	var far [24]uintptr
	return firstLine(far[:runtime.Callers(skipped+len(near), far[:])])
}

func firstLine(addresses []uintptr) string {
	callLinesMu.Lock()
	defer callLinesMu.Unlock()
	for _, address := range addresses {
		line, known := callLines[address]
		if !known {
			line = lineOf(address)
			callLines[address] = line
		}
		if line != "" {
			return line
		}
	}
	return ""
}

// lineOf returns "" for a call in Glint, or in a package that only stands between it and the program.
func lineOf(address uintptr) string {
	const own = "github.com/glintdf/glint/"
	call, _ := runtime.CallersFrames([]uintptr{address}).Next()
	for _, prefix := range []string{own + "frame.", own + "frame/sqldriver.", own + "chart.", "database/sql.", "reflect.", "runtime."} {
		if strings.HasPrefix(call.Function, prefix) {
			return ""
		}
	}
	return fmt.Sprintf("%s:%d", call.File, call.Line)
}
