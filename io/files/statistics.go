package files

import (
	"context"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/table"
)

const (
	// sampledFiles and sampledPartitions bound the time that describing a table takes.
	sampledFiles      = 64
	sampledPartitions = 8
	// guessedRowBytes sizes the files of formats that cannot describe themselves.
	guessedRowBytes = 100
)

// A sample is some of a table's files, spread evenly over it.
type sample struct {
	entries []*entry
	// scale is how many files each one stands for.
	scale float64
	// partitions are all the table's, if the files come from only some.
	partitions []table.Partition
}

// evenly returns at most n of the items, the first and the last among them.
func evenly[T any](items []T, n int) []T {
	picked := make([]T, min(len(items), n))
	for i := range picked {
		picked[i] = items[i*(len(items)-1)/max(len(picked)-1, 1)]
	}
	return picked
}

func (t *Table) takeSample(ctx context.Context) (*sample, error) {
	s := &sample{scale: 1}
	choices := [][]io.Predicate{nil}
	if t.snapshot != nil && len(t.schema.PartitionBy) > 0 {
		partitions, err := t.snapshot.Partitions(ctx)
		if err != nil {
			return nil, err
		}
		if len(partitions) > sampledPartitions {
			s.partitions, s.scale, choices = partitions, float64(len(partitions))/sampledPartitions, nil
			for _, partition := range evenly(partitions, sampledPartitions) {
				choices = append(choices, t.picking(partition))
			}
		}
	}
	var all []*entry
	for _, predicates := range choices {
		matches, err := t.matching(ctx, predicates, false)
		if err != nil {
			return nil, err
		}
		for _, e := range matches {
			all = append(all, e.entry)
		}
	}
	s.entries = evenly(all, sampledFiles)
	s.scale *= float64(len(all)) / float64(max(len(s.entries), 1))
	return s, nil
}

// picking returns the predicates that only a partition's rows meet.
func (t *Table) picking(partition table.Partition) (predicates []io.Predicate) {
	for position := range t.schema.Columns {
		switch i := t.schema.PartitionIndex(position); {
		case i < 0:
		case partition.Values[i].IsNull(0):
			predicates = append(predicates, io.Predicate{Column: position, Op: io.IsNull})
		default:
			predicates = append(predicates, io.Predicate{Column: position, Op: io.In, Values: partition.Values[i]})
		}
	}
	return predicates
}

// Statistics implements io.Described, from a sample of the files.
func (t *Table) Statistics(ctx context.Context, positions []int) (io.Statistics, error) {
	s := t.sample.Load()
	if s == nil {
		var err error
		if s, err = t.takeSample(ctx); err != nil {
			return io.Statistics{}, err
		}
		t.sample.Store(s)
	}
	if len(s.entries) == 0 {
		return io.CombineStatistics(nil, len(positions)), nil
	}
	described := make([]io.Statistics, len(s.entries))
	err := inParallel(ctx, len(described), atOnce(s.entries[0], 1), func(i int) error {
		return t.use(ctx, s.entries[i], func(file File) (err error) {
			described[i], err = t.describe(ctx, s.entries[i], file, positions)
			return err
		})
	})
	if err != nil {
		return io.Statistics{}, err
	}
	whole := io.CombineStatistics(described, len(positions))
	scaled := func(n int64) int64 { return int64(float64(n) * s.scale) }
	for i, position := range positions {
		column := &whole.Columns[i]
		column.Nulls = scaled(column.Nulls)
		if column.Distinct > whole.Rows/2 {
			column.Distinct = scaled(column.Distinct)
		}
		if s.partitions != nil && position < len(t.fields) && t.schema.PartitionIndex(position) >= 0 {
			*column = describeKey(s.partitions, t.schema.PartitionIndex(position), scaled(whole.Rows))
		}
	}
	whole.Rows = scaled(whole.Rows)
	return whole, nil
}

// describeKey describes a partition column. It takes the partitions to be equally large.
func describeKey(partitions []table.Partition, key int, rows int64) io.ColumnStatistics {
	var values []*columnar.Vector
	for _, partition := range partitions {
		if value := partition.Values[key]; !value.IsNull(0) {
			values = append(values, value)
		}
	}
	column := io.ColumnStatistics{Nulls: rows / int64(len(partitions)) * int64(len(partitions)-len(values))}
	compare := func(v, w *columnar.Vector) int { return columnar.Compare(v, 0, w, 0) }
	slices.SortFunc(values, compare)
	values = slices.CompactFunc(values, func(v, w *columnar.Vector) bool { return compare(v, w) == 0 })
	if len(values) > 0 {
		column.Distinct, column.Min, column.Max = int64(len(values)), values[0], values[len(values)-1]
	}
	return column
}

func (t *Table) describe(ctx context.Context, e *entry, file File, positions []int) (io.Statistics, error) {
	part, err := t.partOf(ctx, e, file)
	if err != nil {
		return io.Statistics{}, err
	}
	wanted := make(columnar.Schema, len(positions))
	for i, position := range positions {
		wanted[i] = t.field(position)
	}
	b, err := t.bind(numberedEntry{entry: e}, part, positions, wanted)
	if err != nil {
		return io.Statistics{}, err
	}
	var own io.Statistics
	if described, ok := part.(Described); ok {
		if own, err = described.Statistics(file, b.positions); err != nil {
			return io.Statistics{}, err
		}
	}
	if own.Rows == 0 && own.Columns == nil {
		own.Rows = file.Size/guessedRowBytes + 1
	}
	columns := make([]io.ColumnStatistics, len(positions))
	for i, column := range b.columns {
		switch value := column.constant; {
		case value != nil && value.IsNull(0):
			columns[i].Nulls = own.Rows
		case value != nil:
			columns[i] = io.ColumnStatistics{Min: value, Max: value, Distinct: 1}
		case column.adapter != nil && column.index < len(own.Columns):
			columns[i] = own.Columns[column.index]
			if !column.same {
				columns[i].Min, columns[i].Max = nil, nil
			}
		}
	}
	return io.Statistics{Rows: own.Rows, Columns: columns}, nil
}

// Summary implements io.Summarized, if every file's part is at hand and does.
func (t *Table) Summary(position int) (whole io.Summary, known bool) {
	if t.snapshot != nil || t.conflicts[position] != nil {
		return whole, false
	}
	for _, e := range t.entries {
		part := t.parts.get(e.Path)
		summarized, ok := part.(io.Summarized)
		if !ok {
			return whole, false
		}
		b, err := t.bind(numberedEntry{entry: e}, part, []int{position}, columnar.Schema{t.field(position)})
		if err != nil || b.columns[0].adapter == nil || !b.columns[0].same {
			return whole, false
		}
		own, ok := summarized.Summary(b.positions[0])
		if !ok {
			return whole, false
		}
		whole = whole.Add(own)
	}
	return whole, true
}
