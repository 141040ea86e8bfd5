package files

import (
	"cmp"
	"context"
	"io/fs"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/table"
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
	// Extensions are those of the format. Without a Filter, a folder in which only some text files have one is refused.
	Extensions []string
	// NoPartitions makes name=value folders ordinary ones.
	NoPartitions bool
	// Zone is that of timestamps in folders' names.
	Zone    *temporal.Zone
	Threads int
	// Stores, unless nil, finds the Store of paths that are URLs.
	Stores Stores
	// Inferences, unless nil, keep the parts that are Reusable. Reading tells the format and its options from all others there.
	Inferences *Inferences
	Reading    string
}

// A Table is the rows of a list of files, as they were when it was opened. It is an io.Table.
type Table struct {
	opener
	name   string
	format Format
	schema *table.Schema
	fields columnar.Schema
	// content is the columns that are looked for in files, and places has each of the schema's place there, or -1.
	content columnar.Schema
	places  []int
	// given is content if a user or a catalog stated it, and otherwise nil.
	given columnar.Schema
	// conflicts has the error for reading each column on whose type the files disagree.
	conflicts map[int]error

	// The files are those of the snapshot or, if that is nil, the entries.
	snapshot    table.Snapshot
	entries     []*entry
	fileNumbers fileNumbers
	parts       partCache
	sample      atomic.Pointer[sample]

	inferences *Inferences // or nil
	reading    string
}

// Open lists a source's files. It reads the schema of every file, unless one is stated and the format is not Untyped.
func Open(ctx context.Context, format Format, source *Source, options ReadOptions) (*Table, error) {
	if _, untyped := format.(Untyped); !untyped {
		options.Extensions = nil // Such a format knows its own files by their content.
	}
	entries, err := source.list(ctx, options)
	if err != nil {
		return nil, err
	}
	if len(entries) == 0 && options.Schema == nil {
		return nil, sqlerr.New(sqlerr.CannotInferSchema, "There are no data files in %v to take a schema from.", source)
	}
	keys, err := typedPartitionColumns(entries, options)
	if err != nil {
		return nil, err
	}
	t := &Table{opener: opener{fsys: source.fsys, stores: options.Stores}, name: source.String(), format: format, entries: entries}
	t.given = slices.DeleteFunc(slices.Clone(options.Schema), func(f columnar.Field) bool { return table.Find(keys, f.Name) >= 0 })
	t.content = t.given
	if t.given == nil {
		t.inferences, t.reading = options.Inferences, options.Reading
	}
	if untyped, ok := format.(Untyped); ok {
		err = t.inspectText(ctx, untyped, max(options.Threads, 1))
	} else if t.given == nil {
		err = t.mergeSchemas(ctx, max(options.Threads, 1))
	}
	if err != nil {
		return nil, err
	}
	t.schema = &table.Schema{Columns: table.ColumnsOf(t.content)}
	for i := range t.content {
		t.places = append(t.places, i)
	}
	for _, key := range keys {
		t.addPartitionColumn(key)
	}
	t.fields = table.FieldsOf(t.schema.Columns)
	return t, nil
}

// typedPartitionColumns returns the columns that the entries' folders name, and gives the entries their values.
func typedPartitionColumns(entries []*entry, options ReadOptions) ([]table.Column, error) {
	names, err := commonPartitionColumns(entries)
	if err != nil || len(names) == 0 {
		return nil, err
	}
	keys := make([]table.Column, len(names))
	for i, name := range names {
		keys[i].Name = name
		if stated := find(options.Schema, name); stated >= 0 {
			keys[i].Type = options.Schema[stated].Type
		}
	}
	partitions, err := parsePartitionsOf(entries, keys, cmp.Or(options.Zone, temporal.UTC))
	if err != nil {
		return nil, err
	}
	for i := range keys {
		keys[i].Type = partitions[0].Values[i].Type
	}
	return keys, nil
}

// addPartitionColumn lets the folders' values win over a column of the same name in the files, as Spark does.
func (t *Table) addPartitionColumn(key table.Column) {
	position := find(table.FieldsOf(t.schema.Columns), key.Name)
	if position < 0 {
		position = len(t.schema.Columns)
		t.schema.Columns = append(t.schema.Columns, key)
		t.places = append(t.places, -1)
	}
	column := &t.schema.Columns[position]
	column.Type = key.Type
	t.schema.PartitionBy = append(t.schema.PartitionBy, column.Name)
	delete(t.conflicts, position)
}

// OpenSnapshot returns the rows of a snapshot, without any I/O. Unless it has a file system of its own, its paths are read through disk.
func OpenSnapshot(format Format, snapshot table.Snapshot, disk fs.FS, stores Stores) *Table {
	schema := snapshot.Schema()
	t := &Table{opener: opener{fsys: cmp.Or(snapshot.FS(), disk), stores: stores}, format: format, snapshot: snapshot, schema: schema}
	t.fields = table.FieldsOf(schema.Columns)
	for position := range schema.Columns {
		place := -1
		if schema.PartitionIndex(position) < 0 {
			place = len(t.content)
			t.content = append(t.content, schema.Columns[position].StoredField())
		}
		t.places = append(t.places, place)
	}
	t.given = t.content
	return t
}

// Schema returns the table's columns. For files at paths, those are the files' own and then the partition columns.
func (t *Table) Schema() columnar.Schema { return t.fields }

func (t *Table) String() string { return t.name }

// OwnPredicates returns those of a request's predicates that are about the table's own columns, by their positions.
func (t *Table) OwnPredicates(request io.Request) []io.Predicate {
	var own []io.Predicate
	for _, p := range request.Predicates() {
		if p.Column = request.Positions[p.Column]; p.Column < len(t.fields) {
			own = append(own, p)
		}
	}
	return own
}

// A numberedEntry knows its place among the files that were listed.
type numberedEntry struct {
	*entry
	ordinal int
	// firstKey is the io.RowKey of its first row, if the scan has that column, and rows is as in io.Request.
	firstKey int64
	rows     []int64
}

// matching returns the files that may have rows that meet the predicates. If numbered, their ordinals count all the others too.
func (t *Table) matching(ctx context.Context, predicates []io.Predicate, numbered bool) (matches []numberedEntry, _ error) {
	if t.snapshot == nil {
		for i, e := range t.entries {
			if e.MayMatch(t.schema, predicates) {
				matches = append(matches, numberedEntry{entry: e, ordinal: i})
			}
		}
		return matches, nil
	}
	pruning := predicates
	if numbered {
		pruning = nil
	}
	ordinal := 0
	for file, err := range t.snapshot.Files(ctx, pruning) {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if file.MayMatch(t.schema, predicates) {
			file.Bounds = nil // which may hold much memory
			matches = append(matches, numberedEntry{entry: &entry{DataFile: file}, ordinal: ordinal})
		}
		ordinal++
	}
	return matches, nil
}

// atOnce returns how many files' footers to read at a time. In a Store that is mostly waiting.
func atOnce(first *entry, threads int) int {
	if strings.Contains(first.Path, "://") {
		return max(threads, overlappedWaits)
	}
	return threads
}
