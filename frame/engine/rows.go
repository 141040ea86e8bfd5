package engine

import (
	"context"
	"slices"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/table"
)

// tableRows is the io.Table of a stored table. Its scans all see one snapshot, from the first until release.
type tableRows struct {
	schema *table.Schema
	access *formats.Access
	open   func() (table.Table, error)

	mu       sync.Mutex // guards the rest
	snapshot table.Snapshot
	// borrowed means that the snapshot is that of a statement, which closes it.
	borrowed bool
	files    *files.Table
	// reads has the predicates of each scan, whose columns are positions in the schema.
	reads [][]io.Predicate
}

func (r *tableRows) Schema() columnar.Schema { return table.FieldsOf(r.schema.Columns) }

func (r *tableRows) HasRowIndex() bool { return r.access.HasRowIndex(r.schema) }

func (r *tableRows) FetchesRows() bool { return r.access.FetchesRows(r.schema) }

func (r *tableRows) load(ctx context.Context) (_ *files.Table, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.snapshot == nil {
		t, err := r.open()
		if err != nil {
			return nil, err
		}
		if r.snapshot, err = t.Snapshot(ctx, table.At{}); err != nil {
			return nil, err
		}
	}
	if r.files == nil {
		r.files, err = r.access.Rows(r.snapshot)
	}
	return r.files, err
}

func (r *tableRows) Scan(ctx context.Context, request io.Request) (io.Scan, error) {
	rows, err := r.load(ctx)
	if err != nil {
		return nil, err
	}
	r.mu.Lock()
	r.reads = append(r.reads, rows.OwnPredicates(request))
	r.mu.Unlock()
	return rows.Scan(ctx, request)
}

func (r *tableRows) Statistics(ctx context.Context, positions []int) (io.Statistics, error) {
	rows, err := r.load(ctx)
	if err != nil {
		return io.Statistics{}, err
	}
	return rows.Statistics(ctx, positions)
}

// wouldRead reports whether any scan so far would have wanted rows of a file.
func (r *tableRows) wouldRead(file table.DataFile) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.ContainsFunc(r.reads, func(predicates []io.Predicate) bool { return file.MayMatch(r.schema, predicates) })
}

// onlyRead returns predicates that every row met which a scan has given.
func (r *tableRows) onlyRead() []io.Predicate {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.reads) != 1 {
		return nil
	}
	return r.reads[0]
}

// borrow has later scans see a snapshot that the caller closes.
func (r *tableRows) borrow(snapshot table.Snapshot) error {
	if !r.Schema().Equal(table.FieldsOf(snapshot.Schema().Columns)) {
		return table.Conflict("changed the table's columns")
	}
	err := r.release()
	r.snapshot, r.borrowed = snapshot, true
	return err
}

// release ends the snapshot, so that a later run sees the table as it is then.
func (r *tableRows) release() error {
	r.mu.Lock()
	defer r.mu.Unlock()
	snapshot := r.snapshot
	if r.borrowed || snapshot == nil {
		return nil
	}
	r.snapshot, r.files = nil, nil
	return snapshot.Close()
}
