package engine

import (
	"context"
	"errors"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// A partitionSpec is a PARTITION clause: one row for each partition column, or nil to allow any value.
type partitionSpec []*columnar.Vector

func (s *Session) partitionSpec(ctx context.Context, t *catalog.Table, clause []statement.PartitionValue) (partitionSpec, error) {
	keys := t.Partitioning()
	spec := make(partitionSpec, len(keys))
	for _, item := range clause {
		i := table.Find(keys, item.Column)
		if i < 0 {
			return nil, sqlerr.New("PARTITIONS_NOT_FOUND", "`%s` is not a partition column of `%v`.%s", item.Column, t, sqlerr.Suggest(item.Column, t.PartitionBy))
		}
		if item.Value == nil {
			continue
		}
		var err error
		if spec[i], err = s.storedValue(ctx, t, keys[i], &expr.Cast{Input: item.Value, To: keys[i].Type}); err != nil {
			return nil, err
		}
	}
	return spec, nil
}

// storedValue returns a constant as a column would store it.
func (s *Session) storedValue(ctx context.Context, t *catalog.Table, column table.Column, value expr.Expr) (*columnar.Vector, error) {
	input := &logical.Project{Items: []expr.Expr{value}, Input: logical.OneRow()}
	q, err := s.Analyze(ctx, &analyzer.Assignment{Table: t, Columns: []table.Column{column}, Input: input})
	if err != nil {
		return nil, err
	}
	row, err := q.collectSubquery(ctx, q.analyzed)
	if err != nil {
		return nil, err
	}
	return row.Columns[0], nil
}

func (spec partitionSpec) matches(partition table.Partition) bool {
	return slices.EqualFunc(spec, partition.Values, func(wanted, value *columnar.Vector) bool {
		return wanted == nil || columnar.Compare(wanted, 0, value, 0) == 0
	})
}

// namesIn returns the sorted names of a snapshot's partitions that the spec picks.
func (spec partitionSpec) namesIn(ctx context.Context, snapshot table.Snapshot) (names []string, _ error) {
	partitions, err := snapshot.Partitions(ctx)
	for _, partition := range partitions {
		if spec.matches(partition) {
			names = append(names, partition.Name)
		}
	}
	slices.Sort(names)
	return names, err
}

// partitionNames returns those that a PARTITION clause picks.
func (s *Session) partitionNames(ctx context.Context, name *logical.Relation, clause []statement.PartitionValue) (_ []string, err error) {
	t, files, err := s.openTable(ctx, name)
	if err != nil {
		return nil, err
	}
	snapshot, err := files.Snapshot(ctx, table.At{})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, snapshot.Close()) }()
	if t.ID == pathID {
		t.Schema = *snapshot.Schema()
	}
	spec, err := s.partitionSpec(ctx, t, clause)
	if err != nil {
		return nil, err
	}
	if len(t.PartitionBy) == 0 {
		return nil, sqlerr.New("INVALID_PARTITION_OPERATION.PARTITION_SCHEMA_IS_EMPTY", "The table `%v` is not partitioned.", t)
	}
	return spec.namesIn(ctx, snapshot)
}

// checkExists fails unless the table has a partition that a spec picks.
func (w *tableWrite) checkExists(spec partitionSpec) error {
	found, err := spec.namesIn(w.ctx, w.snapshot)
	if err == nil && len(found) == 0 {
		return sqlerr.New("PARTITIONS_NOT_FOUND", "The table `%v` has no such partition.", w.table)
	}
	return err
}

func (s *Session) truncate(ctx context.Context, stmt *statement.Truncate) error {
	return s.changeTable(ctx, stmt.Table, table.Truncate, func(w *tableWrite) error {
		spec, err := s.partitionSpec(ctx, w.table, stmt.Partition)
		if err != nil {
			return err
		}
		if w.change.Clears = spec.matches; stmt.Partition == nil || slices.Contains(spec, nil) {
			return nil
		}
		return w.checkExists(spec)
	})
}
