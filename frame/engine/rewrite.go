package engine

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// targetFileBytes is the size up to which files are merged when they are rewritten. It is Delta's and Spark's
// usual size: large enough to scan well, and small enough to rewrite for the sake of one row.
const targetFileBytes = 128 << 20

// A bin is files of one partition that become one.
type bin []table.DataFile

// inBins packs files, in their order, into bins for each partition.
func inBins(files []table.DataFile) (partitions [][]bin) {
	places := map[string]int{}
	var filled []int64 // each partition's last bin
	for _, file := range files {
		key := file.Partition.Key()
		i, known := places[key]
		if !known {
			i = len(partitions)
			places[key], partitions, filled = i, append(partitions, nil), append(filled, 0)
		}
		if !known || filled[i]+file.Size > targetFileBytes {
			partitions[i], filled[i] = append(partitions[i], nil), 0
		}
		last := len(partitions[i]) - 1
		partitions[i][last] = append(partitions[i][last], file)
		filled[i] += file.Size
	}
	return partitions
}

// rewrite copies the rows of each bin to a new file. A query writes one file in each partition, so each takes one bin of each.
func (w *tableWrite) rewrite(partitions [][]bin) error {
	for round := 0; ; round++ {
		var files []table.DataFile
		for _, bins := range partitions {
			if round < len(bins) {
				files = append(files, bins[round]...)
			}
		}
		if files == nil {
			return nil
		}
		rows, err := w.access.Rows(&someFiles{w.snapshot, w.transaction.Schema(), files})
		if err != nil {
			return err
		}
		q, err := w.session.Analyze(w.ctx, &logical.Read{Format: w.table.String(), Open: func(context.Context) (io.Table, error) { return rows, nil }})
		if err != nil {
			return err
		}
		if err := q.write(&dataSink{write: w}); err != nil {
			return err
		}
	}
}

// rewriteOutdated rewrites the files that a new schema leaves behind, unless the change already removes them.
func (w *tableWrite) rewriteOutdated() error {
	retyping, ok := w.transaction.(table.Retyping)
	if !ok || !w.evolving {
		return nil
	}
	outdated, err := retyping.OutdatedFiles(w.ctx)
	if err != nil || len(outdated) == 0 {
		return err
	}
	removed := map[string]bool{}
	for _, file := range w.change.Removed {
		removed[file.Path] = true
	}
	outdated = slices.DeleteFunc(outdated, func(file table.DataFile) bool {
		return removed[file.Path] || w.change.Clears != nil && w.change.Clears(file.Partition)
	})
	w.readsAll = true // A file that another commit adds would be outdated too.
	w.change.Removed = append(w.change.Removed, outdated...)
	return w.rewrite(inBins(outdated))
}

// someFiles is a snapshot with only some of its files, under a schema that may have evolved.
type someFiles struct {
	table.Snapshot
	schema *table.Schema
	files  []table.DataFile
}

func (s *someFiles) Schema() *table.Schema { return s.schema }

func (s *someFiles) Files(context.Context, []io.Predicate) iter.Seq2[table.DataFile, error] {
	return func(yield func(table.DataFile, error) bool) {
		for _, file := range s.files {
			file.Bounds = nil // They go by the positions in the snapshot's own schema.
			if !yield(file, nil) {
				return
			}
		}
	}
}

func (s *Session) optimize(ctx context.Context, stmt *statement.Optimize) (*memtable.Table, error) {
	var change *table.Change
	err := s.changeTable(ctx, stmt.Table, table.Optimize, func(w *tableWrite) error {
		change = &w.change
		small, err := w.smallFiles(stmt.Condition)
		if err != nil {
			return err
		}
		partitions := inBins(small)
		for i := range partitions {
			partitions[i] = slices.DeleteFunc(partitions[i], func(files bin) bool { return len(files) == 1 && files[0].DeletedRows == nil })
			w.change.Removed = append(w.change.Removed, slices.Concat(partitions[i]...)...)
		}
		if len(w.change.Removed) == 0 {
			return errNoChange
		}
		return w.rewrite(partitions)
	})
	if err != nil {
		return nil, err
	}
	return countsTable([]string{"num_files_removed", "num_files_added"}, int64(len(change.Removed)), int64(len(change.Added))), nil
}

// smallFiles returns those that are worth merging, in the partitions that meet a condition, or in all if that is nil.
func (w *tableWrite) smallFiles(condition expr.Expr) (small []table.DataFile, _ error) {
	picked, err := w.partitionsWhere(condition)
	if err != nil {
		return nil, err
	}
	for file, err := range w.snapshot.Files(w.ctx, nil) {
		if err != nil {
			return nil, err
		}
		if file.Size < targetFileBytes/2 && (condition == nil || picked[file.Partition.Key()]) {
			small = append(small, file)
		}
	}
	return small, nil
}

// partitionsWhere returns the keys of the partitions that meet a condition, unless that is nil.
func (w *tableWrite) partitionsWhere(condition expr.Expr) (map[string]bool, error) {
	if condition == nil {
		return nil, nil
	}
	keys := table.FieldsOf(w.table.Partitioning())
	if len(keys) == 0 {
		return nil, sqlerr.New("INVALID_PARTITION_OPERATION.PARTITION_SCHEMA_IS_EMPTY", "The table `%v` is not partitioned.", w.table)
	}
	partitions, err := w.snapshot.Partitions(w.ctx)
	if err != nil {
		return nil, err
	}
	rows := columnar.NewBatchBuilder(keys.Types())
	for _, partition := range partitions {
		rows.Append(&columnar.Batch{Columns: partition.Values, Len: 1})
	}
	all := &logical.Alias{Name: w.table.Name, Input: &logical.Values{Columns: expr.NewAttributes(keys), Rows: rows.Finish()}}
	q, err := w.session.Analyze(w.ctx, &logical.Filter{Condition: condition, Input: all})
	if errors.Is(err, sqlerr.UnresolvedColumn) {
		return nil, sqlerr.New("INVALID_PARTITION_OPERATION", "The condition can name only the partition columns %q: %w", w.table.PartitionBy, err)
	} else if err != nil {
		return nil, err
	}
	picked := map[string]bool{}
	return picked, q.ForEachBatch(func(batch *columnar.Batch) error {
		for row := range batch.Len {
			var partition table.Partition
			for _, column := range batch.Columns {
				partition.Values = append(partition.Values, column.Scalar(row))
			}
			picked[partition.Key()] = true
		}
		return nil
	})
}
