package files

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/sqlerr"
)

// ReadOptions say how files become a table. The zero value is usable.
type ReadOptions struct {
	// Schema, unless nil, is used instead of the files' own. It may type partition
	// columns too.
	Schema columnar.Schema
	// BasePath is where partition folders start, if not at the paths themselves.
	BasePath string
	// Filter is a glob that files' names must match.
	Filter string
	// NoPartitions makes name=value folders ordinary ones.
	NoPartitions bool
	// Zone is that of timestamps in folders' names.
	Zone    *temporal.Zone
	Threads int
	// Stores, unless nil, finds the Store of paths that are URLs.
	Stores Stores
}

// A Table is the rows of a list of files, as they were when it was opened.
type Table struct {
	source  *Source
	entries []*entry
	untyped bool
	// content is the columns that are looked for in files.
	content columnar.Schema
	schema  columnar.Schema
	// origins say where each column of the schema comes from.
	origins []origin
}

// An origin is a position in a table's content, unless perFile has the column's
// value for each file.
type origin struct {
	position int
	perFile  *columnar.Vector
}

// Open lists a source's files and reads their schemas.
func Open(ctx context.Context, format Format, source *Source, options ReadOptions) (*Table, error) {
	source, err := source.connect(options.Stores)
	if err != nil {
		return nil, err
	}
	entries, err := source.list(ctx, options)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 && options.Schema == nil {
		return nil, sqlerr.New(sqlerr.CannotInferSchema, "There are no data files in %v to take a schema from.", source)
	}
	partitions, err := partitionColumns(entries, options.Schema, cmp.Or(options.Zone, temporal.UTC))
	if err != nil {
		return nil, err
	}
	t := &Table{source: source, entries: entries}
	t.content = slices.DeleteFunc(slices.Clone(options.Schema), func(f columnar.Field) bool {
		return slices.ContainsFunc(partitions, func(p partitionColumn) bool { return strings.EqualFold(p.name, f.Name) })
	})
	if err := t.inspect(ctx, format, max(options.Threads, 1)); err != nil {
		return nil, err
	}
	t.schema = slices.Clone(t.content)
	for i := range t.content {
		t.origins = append(t.origins, origin{position: i})
	}
	for _, p := range partitions {
		if i := find(t.schema, p.name); i >= 0 { // as in Spark, the folder's value wins
			t.schema[i].Type, t.origins[i].perFile = p.values.Type, p.values
		} else {
			t.addColumn(p.name, p.values)
		}
	}
	return t, nil
}

func (t *Table) addColumn(name string, perFile *columnar.Vector) {
	t.schema = append(slices.Clip(t.schema), columnar.Field{Name: name, Type: perFile.Type})
	t.origins = append(slices.Clip(t.origins), origin{perFile: perFile})
}

// inspect gives each entry its part, and the table its content if none was given.
func (t *Table) inspect(ctx context.Context, format Format, threads int) error {
	parts := make([]Part, len(t.entries))
	untyped, isUntyped := format.(Untyped)
	atOnce := threads
	if !isUntyped {
		atOnce = t.source.atOnce(threads)
	}
	err := inParallel(ctx, len(t.entries), atOnce, func(i int) error {
		return t.source.use(ctx, t.entries[i], func(file File) (err error) {
			parts[i], err = format.Inspect(ctx, file, t.content, max(threads/len(parts), min(threads, int(file.Size>>24)), 1))
			t.entries[i].part = parts[i]
			return err
		})
	})
	switch t.untyped = isUntyped; {
	case err != nil || t.content != nil:
	case isUntyped:
		t.content, err = untyped.Merge(parts)
	default:
		t.content, err = mergeSchemas(t.entries)
	}
	return err
}

// inParallel calls run for 0 to n-1, and returns the error of the first to fail.
func inParallel(ctx context.Context, n, threads int, run func(i int) error) error {
	var next atomic.Int64
	errs := make([]error, n)
	work := func() error {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if errs[i] = ctx.Err(); errs[i] == nil {
				errs[i] = run(i)
			}
			if errs[i] != nil {
				next.Store(int64(n))
			}
		}
		return nil
	}
	var helpers errgroup.Group
	for range min(n, threads) - 1 {
		helpers.Go(work)
	}
	return cmp.Or(work(), helpers.Wait(), cmp.Or(errs...))
}

// Schema returns the files' columns, then the partition columns.
func (t *Table) Schema() columnar.Schema { return t.schema }

func (t *Table) String() string { return t.source.String() }
