// Package tablescan reads the tables of a catalog. It opens only the files of the
// partitions that a scan's predicates leave.
package tablescan

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/logical/catalog"
)

// A Table is an io.Table whose scans all see one snapshot, from the first until Release.
type Table struct {
	*state
}

type state struct {
	table  *catalog.Table
	access *formats.Access
	take   func(context.Context) (catalog.Snapshot, error)

	mu         sync.Mutex
	snapshot   catalog.Snapshot
	partitions []string
	// keys has a row for each partition.
	keys []*columnar.Vector
	// opened has the files of each choice of partitions.
	opened map[string]*files.Table
}

// New returns the rows of a table, without any I/O.
func New(table *catalog.Table, access *formats.Access, take func(context.Context) (catalog.Snapshot, error)) *Table {
	if table.Discovered {
		take = func(ctx context.Context) (catalog.Snapshot, error) {
			return Discover(ctx, access, table.Location)
		}
	}
	return &Table{state: &state{table: table, access: access, take: take}}
}

// Schema implements io.Table.
func (t *Table) Schema() columnar.Schema { return catalog.SchemaOf(t.table.Columns) }

// HasRowIndex implements io.FileBacked.
func (t *Table) HasRowIndex() bool { return t.table.Format == "parquet" }

// Release ends the snapshot.
func (s *state) Release() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	snapshot := s.snapshot
	if s.snapshot, s.opened = nil, nil; snapshot == nil {
		return nil
	}
	return snapshot.Close()
}

// Partitions returns the names of the table's partitions.
func (s *state) Partitions(ctx context.Context) ([]string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.load(ctx)
	return s.partitions, err
}

func (s *state) load(ctx context.Context) (err error) {
	if s.opened != nil {
		return nil
	}
	if s.snapshot == nil {
		if s.snapshot, err = s.take(ctx); err != nil {
			return err
		}
	}
	s.partitions = s.snapshot.Partitions()
	if s.keys, err = partitionValues(s.table, s.partitions, s.access.Zone(s.table.Options)); err == nil {
		s.opened = map[string]*files.Table{}
	}
	return err
}

// open returns the rows of those partitions that pick accepts, by number.
func (t *Table) open(ctx context.Context, pick func(partition int) bool) (io.Table, error) {
	var picked []string
	for i, name := range t.partitions {
		if pick(i) {
			picked = append(picked, name)
		}
	}
	key := strings.Join(picked, "\x00")
	if t.opened[key] == nil {
		locations, err := t.snapshot.Locate(ctx, picked)
		if err != nil {
			return nil, err
		}
		options, _, err := t.access.SplitOptions(t.table.Format, t.table.Options)
		if err != nil {
			return nil, err
		}
		source := files.Located(cmp.Or(t.snapshot.FS(), t.access.Disk()), locations)
		rows, err := t.access.Open(ctx, t.table.Format, source, catalog.SchemaOf(t.table.Columns), options)
		if err != nil {
			return nil, err
		}
		t.opened[key] = rows.(*files.Table)
	}
	return t.opened[key], nil
}

// Scan implements io.Table.
func (t *Table) Scan(ctx context.Context, request io.Request) (io.Scan, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.load(ctx); err != nil {
		return nil, err
	}
	predicates := request.Predicates()
	rows, err := t.open(ctx, func(partition int) bool {
		return request.Numbered || !slices.ContainsFunc(predicates, func(p io.Predicate) bool {
			keys := t.keysAt(request.Positions[p.Column])
			return keys != nil && !p.MayMatch(zoneOf(keys, partition))
		})
	})
	if err != nil {
		return nil, err
	}
	return rows.Scan(ctx, request)
}

// keysAt returns each partition's value of a column, or nil if that is no partition column.
func (s *state) keysAt(position int) *columnar.Vector {
	if i := position - len(s.table.Data()); 0 <= i && i < len(s.keys) {
		return s.keys[i]
	}
	return nil
}

func zoneOf(keys *columnar.Vector, row int) io.Zone {
	if keys.IsNull(row) {
		return io.Zone{AllNulls: true}
	}
	value := keys.Scalar(row)
	return io.Zone{Min: value, Max: value, NoNulls: true}
}

// Statistics implements io.Described, from an even sample of the partitions.
func (t *Table) Statistics(ctx context.Context, positions []int) (io.Statistics, error) {
	const sampled = 8
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.load(ctx); err != nil {
		return io.Statistics{}, err
	}
	all := len(t.partitions)
	step := max((all+sampled-1)/sampled, 1)
	rows, err := t.open(ctx, func(partition int) bool { return partition%step == 0 })
	if err != nil {
		return io.Statistics{}, err
	}
	whole, err := rows.(io.Described).Statistics(ctx, positions)
	if err != nil || step == 1 {
		return whole, err
	}
	scale := func(n int64) int64 { return n * int64(all) / int64((all+step-1)/step) }
	for i, position := range positions {
		column := &whole.Columns[i]
		if column.Nulls = scale(column.Nulls); column.Distinct > whole.Rows/2 {
			column.Distinct = scale(column.Distinct)
		}
		if keys := t.keysAt(position); keys != nil {
			*column = describeKeys(keys, scale(whole.Rows))
		}
	}
	whole.Rows = scale(whole.Rows)
	return whole, nil
}

// describeKeys takes the partitions to be equally large.
func describeKeys(keys *columnar.Vector, rows int64) io.ColumnStatistics {
	var present []int
	for i := range keys.Len {
		if !keys.IsNull(i) {
			present = append(present, i)
		}
	}
	column := io.ColumnStatistics{Nulls: rows / int64(keys.Len) * int64(keys.Len-len(present))}
	slices.SortFunc(present, func(i, j int) int { return columnar.Compare(keys, i, keys, j) })
	present = slices.CompactFunc(present, func(i, j int) bool { return columnar.Compare(keys, i, keys, j) == 0 })
	if column.Distinct = int64(len(present)); len(present) > 0 {
		column.Min, column.Max = keys.Scalar(present[0]), keys.Scalar(present[len(present)-1])
	}
	return column
}
