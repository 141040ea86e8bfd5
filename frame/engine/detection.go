package engine

import (
	"context"
	"slices"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
)

// describeDetection lists what the readers of a query's files decided about each.
func (s *Session) describeDetection(ctx context.Context, stmt *statement.DescribeDetection) (*memtable.Table, error) {
	q, err := s.Analyze(ctx, stmt.Query)
	if err != nil {
		return nil, err
	}
	var rows [][]string
	for _, table := range detectingTables(nil, q.analyzed) {
		for _, d := range table.Decisions() {
			rows = append(rows, []string{d.File, d.Subject, d.Value, d.Reason})
		}
	}
	return textTable([]string{"file", "subject", "value", "reason"}, rows...), nil
}

// detectingTables appends those that a plan scans, each once.
func detectingTables(found []io.Detecting, plan logical.Plan) []io.Detecting {
	if scan, ok := plan.(*logical.Scan); ok {
		if table, ok := scan.Table.(io.Detecting); ok && !slices.Contains(found, table) {
			return append(found, table)
		}
	}
	for _, subplan := range logical.Subplans(plan) {
		found = detectingTables(found, subplan)
	}
	return found
}
