package script

import (
	"context"
	"io"

	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/display"
	"github.com/glintdf/glint/internal/texttable"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
)

// Formats are the ways to print a result.
var Formats = []string{"table", "hive", "csv", "json", "arrow", "none"}

func (r *Runner) print(ctx context.Context, plan logical.Plan) error {
	if r.Format == "table" && r.MaxRows > 0 {
		plan = &logical.Limit{N: int64(r.MaxRows) + 1, Input: plan} // the extra row shows that there are more
	}
	q, err := r.Session.Analyze(ctx, plan)
	if err != nil {
		return err
	}
	switch zone := temporal.ZoneOf(q.Zone()); r.Format {
	case "none":
		return q.Discard()
	case "hive":
		return q.Print(hiveSink{r.Out, display.Hive.WithBinary(q.BinaryStyle()), zone})
	case "table":
		batches, err := q.Collect()
		if err == nil {
			table := texttable.Of(q.Schema(), batches, display.Show.WithBinary(q.BinaryStyle()), zone, r.MaxRows)
			_, err = io.WriteString(r.Out, table.Text(texttable.Limits{}))
		}
		return err
	case "arrow":
		return q.Write(engine.Destination{Format: r.Format, Options: map[string]string{"stream": "true"}, Target: files.Target{Writer: r.Out}})
	default:
		return q.Write(engine.Destination{Format: r.Format, Target: files.Target{Writer: r.Out}})
	}
}

// isProse reports whether a statement's result is lines of text, which a table would garble.
func isProse(s logical.Statement) bool {
	switch s.(type) {
	case *statement.Explain, *statement.DescribeFunction:
		return true
	default:
		return false
	}
}

// asInSparkSQL applies spark-sql's special layouts: only the names of tables, and
// padded descriptions.
func asInSparkSQL(s logical.Statement, result logical.Plan) logical.Plan {
	var items []expr.Expr
	switch s := s.(type) {
	case *statement.Show:
		if s.Listing == statement.Tables || s.Listing == statement.Views {
			items = append(items, &expr.Name{Parts: []string{result.Output()[1].Name}})
		}
	case *statement.Describe:
		for _, c := range result.Output() {
			text := &expr.Invoke{Name: "coalesce", Args: []expr.Expr{&expr.Name{Parts: []string{c.Name}}, expr.StringLiteral("")}}
			items = append(items, &expr.Invoke{Name: "format_string", Args: []expr.Expr{expr.StringLiteral("%-20s"), text}})
		}
		if s.NamesOnly {
			return result
		}
	}
	if items == nil {
		return result
	}
	return &logical.Project{Items: items, Input: result}
}
