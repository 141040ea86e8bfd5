package engine

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/glintdf/glint/internal/secret"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/physical/exec"
)

func (s *Session) explain(ctx context.Context, stmt *statement.Explain) (*memtable.Table, error) {
	q, err := s.Analyze(ctx, stmt.Query)
	if err != nil {
		return nil, err
	}
	text, err := q.Explain(stmt.Mode)
	return listTable("plan", text), err
}

// Explain draws the query's plans, without secrets. In the mode Analyze it runs the query first.
func (q *Query) Explain(mode statement.ExplainMode) (string, error) {
	plans, err := q.drawPlans(mode)
	var shown strings.Builder
	for line := range strings.Lines(plans) { // one by one, lest a stray quote hide the rest
		shown.WriteString(secret.Redact(strings.TrimSuffix(line, "\n")) + "\n")
	}
	return shown.String(), err
}

func (q *Query) drawPlans(mode statement.ExplainMode) (string, error) {
	if q.timed = mode == statement.Analyze; q.timed {
		if err := q.Discard(); err != nil {
			return "", err
		}
		return q.execution.Format(q.physical) + formatUsage(q.execution.Usage()), nil
	}
	defer q.stored.Close()
	if err := q.session.WhileOpen(q.ctx, q.plan); err != nil {
		return "", err
	}
	operators := "== Physical plan ==\n" + exec.Format(q.physical)
	if mode == statement.Physical {
		return operators, nil
	}
	return fmt.Sprintf("== Unresolved plan ==\n%s\n== Analyzed plan ==\n%s\n== Optimized plan ==\n%s\n%s",
		logical.Format(q.unresolved), logical.Format(q.analyzed), logical.Format(q.optimized), operators), nil
}

// formatUsage gives the whole query's line. Its time is that of the operators, and of taking their result.
func formatUsage(u exec.Usage) string {
	return fmt.Sprintf("Total  (time=%s memory=%d spilled=%d; waited %s for memory and %s for workers)\n",
		u.Running.Round(time.Microsecond), u.PeakMemory, u.SpilledBytes, u.WaitingForMemory.Round(time.Microsecond), u.WaitingForWorker.Round(time.Microsecond))
}
