package remote

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/remote/internal/translate"
)

// A query is the engine.Prepared of a remote session.
type query struct {
	*backend
	ctx      context.Context
	settings *config.Settings
	relation *pb.Relation
	schema   columnar.Schema
	// operators have the metrics of a query that has run.
	operators []*pb.ExecuteResponse_Operator
}

func (q *query) Schema() columnar.Schema { return q.schema }
func (q *query) Zone() *time.Location    { return config.TimeZone.Get(q.settings) }
func (q *query) Threads() int            { return config.Threads.Get(q.settings) }

func (q *query) Stream(ctx context.Context, visit func(context.Context, *columnar.Batch) error) error {
	return q.watched(ctx, func(ctx context.Context, observe func(*pb.ExecuteResponse)) error {
		return q.server.Rows(ctx, q.relation, q.schema, observe, func(batch *columnar.Batch) error { return visit(ctx, batch) })
	})
}

// watched calls run with an observer of its responses, which keeps the metrics and reports progress.
func (q *query) watched(ctx context.Context, run func(context.Context, func(*pb.ExecuteResponse)) error) error {
	start := time.Now()
	var progress engine.Progress
	err := q.local.WhileOpen(ctx, func(ctx context.Context) error {
		return run(ctx, func(response *pb.ExecuteResponse) {
			if response.Metrics != nil {
				q.operators = response.Metrics.Operators
			}
			if stages := response.Progress.GetStages(); len(stages) > 0 && q.local.Runtime.OnProgress != nil {
				progress = engine.Progress{Phase: len(stages), Elapsed: time.Since(start)}
				for _, stage := range stages {
					progress.Done, progress.Total = progress.Done+int(stage.Completed), progress.Total+int(stage.Tasks)
				}
				q.local.Runtime.OnProgress(progress)
			}
		})
	})
	if progress.Phase > 0 {
		progress.Elapsed, progress.Finished = time.Since(start), true
		q.local.Runtime.OnProgress(progress)
	}
	return err
}

// execute runs a plan without looking at its rows.
func (q *query) execute(plan *pb.Plan) error {
	return q.watched(q.ctx, func(ctx context.Context, observe func(*pb.ExecuteResponse)) error {
		return q.server.Execute(ctx, plan, func(response *pb.ExecuteResponse) error {
			observe(response)
			return nil
		})
	})
}

func (q *query) Collect() (batches []*columnar.Batch, err error) {
	err = q.Stream(q.ctx, func(_ context.Context, batch *columnar.Batch) error {
		batches = append(batches, batch.Clone())
		return nil
	})
	return batches, err
}

func (q *query) Discard() error {
	if q.relation.Local != nil { // such as a statement's result
		return nil
	}
	return q.execute(&pb.Plan{Command: translate.Discard(q.relation)})
}

func (q *query) Explain(mode statement.ExplainMode) (text string, err error) {
	if mode == statement.Analyze {
		err = q.execute(&pb.Plan{Root: q.relation})
		return formatMetrics(q.operators), err
	}
	request := &pb.AnalyzeRequest_Explain{Plan: &pb.Plan{Root: q.relation}, Mode: pb.AnalyzeRequest_Explain_EXTENDED}
	err = q.local.WhileOpen(q.ctx, func(ctx context.Context) error {
		response, err := q.server.Analyze(ctx, &pb.AnalyzeRequest{Explain: request})
		text = response.GetExplain().GetText()
		return err
	})
	return text, err
}

// formatMetrics draws operators, of which each comes after its parent, with their metrics that are not 0.
func formatMetrics(operators []*pb.ExecuteResponse_Operator) string {
	var out strings.Builder
	depths := map[int64]int{}
	for _, operator := range operators {
		depth := depths[operator.Parent]
		depths[operator.Id] = depth + 1
		out.WriteString(strings.Repeat("  ", depth) + operator.Name)
		for _, key := range slices.Sorted(maps.Keys(operator.Metrics)) {
			if value := operator.Metrics[key].GetValue(); value > 0 {
				fmt.Fprintf(&out, " %s=%d", key, value)
			}
		}
		out.WriteByte('\n')
	}
	return out.String()
}

func (q *query) Write(to engine.Destination) error {
	if to.Target.Writer != nil {
		sink, err := q.local.Runtime.Access(q.settings).Sink(to.Format, to.Target, to.Options)
		if err != nil {
			return err
		}
		return q.WriteSink(sink)
	}
	var command *pb.Command
	err := q.act(q.ctx, func(_ context.Context, t *translate.Translator) (err error) {
		command, err = t.Write(q.relation, q.schema, to)
		return err
	})
	if err != nil {
		return err
	}
	return q.execute(&pb.Plan{Command: command})
}

// runBytes is how much encoded data waits before it is handed to a sink in this process.
const runBytes = 32 << 20

// WriteSink fetches the rows, since a sink is the program's own.
func (q *query) WriteSink(sink io.Sink) error {
	transaction, err := sink.Begin(q.ctx, q.schema)
	if err != nil {
		return err
	}
	a, encoder := columnar.BorrowArena(), transaction.NewEncoder()
	defer a.Return()
	flush := func() error {
		if err := encoder.Seal(a); err != nil {
			return err
		}
		return encoder.Flush()
	}
	err = q.Stream(q.ctx, func(_ context.Context, batch *columnar.Batch) error {
		defer a.Reset()
		if err := encoder.Append(a, batch); err != nil || encoder.Size() < runBytes {
			return err
		}
		return flush()
	})
	if err == nil {
		err = flush()
	}
	if err != nil {
		return errors.Join(err, transaction.Abort())
	}
	return transaction.Commit()
}
