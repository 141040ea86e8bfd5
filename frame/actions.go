package frame

import (
	"context"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// analyze starts every action.
func (df *DataFrame) analyze(ctx context.Context) (*engine.Action, error) {
	if df.err != nil {
		return nil, df.session.engine.FailAction(ctx, df.text, df.err)
	}
	return df.session.engine.StartAction(ctx, df.text, df.plan)
}

// misuse returns the error of an action that was called wrongly. The action itself must call it, as for step.
func misuse(format string, args ...any) error {
	return sqlerr.At(sqlerr.Caller(2), sqlerr.New(sqlerr.InvalidParameter, format, args...))
}

// Schema returns the names and types of the columns. It opens the frame's files but computes no rows.
func (df *DataFrame) Schema(ctx context.Context) (columnar.Schema, error) {
	q, err := df.analyze(ctx)
	if err != nil {
		return nil, err
	}
	return q.Schema(), q.End(nil)
}

// Columns returns the names of the columns, as Schema finds them.
func (df *DataFrame) Columns(ctx context.Context) ([]string, error) {
	schema, err := df.Schema(ctx)
	return schema.Names(), err
}

// Count returns the number of rows.
func (df *DataFrame) Count(ctx context.Context) (int64, error) {
	var counts []int64
	if err := df.Agg(countRows()).Collect(ctx, &counts); err != nil {
		return 0, err
	}
	return counts[0], nil
}

// Run computes every value of every row and keeps none. It serves to find a query's errors, or its time.
func (df *DataFrame) Run(ctx context.Context) error {
	q, err := df.analyze(ctx)
	if err != nil {
		return err
	}
	return q.Discard()
}

// Explain returns the plan at each stage: as written, analyzed, optimized and physical.
func (df *DataFrame) Explain(ctx context.Context) (string, error) {
	return df.explain(ctx, statement.Extended)
}

// ExplainAnalyze runs the query, and returns its physical plan with each operator's rows, time, peak memory and
// spilled bytes.
func (df *DataFrame) ExplainAnalyze(ctx context.Context) (string, error) {
	return df.explain(ctx, statement.Analyze)
}

func (df *DataFrame) explain(ctx context.Context, mode statement.ExplainMode) (string, error) {
	q, err := df.analyze(ctx)
	if err != nil {
		return "", err
	}
	return q.Explain(mode)
}

// CreateTempView lets the session's SQL, and Table, read the frame under a name that is not yet taken.
func (df *DataFrame) CreateTempView(ctx context.Context, name string) error {
	return df.createView(ctx, name, false)
}

// CreateOrReplaceTempView is CreateTempView, replacing any view of that name.
func (df *DataFrame) CreateOrReplaceTempView(ctx context.Context, name string) error {
	return df.createView(ctx, name, true)
}

func (df *DataFrame) createView(ctx context.Context, name string, replace bool) error {
	if df.err != nil {
		return df.err
	}
	return df.session.backend.CreateView(ctx, name, df.plan, replace)
}
