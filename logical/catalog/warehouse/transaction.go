package warehouse

import (
	"context"
	"maps"
	"os"
	"path"
	"reflect"
	"slices"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// Open implements catalog.Store.
func (w *Warehouse) Open(t *catalog.Table, access *formats.Access) table.Table {
	if t.External {
		return &externalTable{access.Folder(t.Location, &t.Schema), w, t}
	}
	return &managedTable{w, t, access}
}

// A managedTable has the files that its record lists.
type managedTable struct {
	warehouse *Warehouse
	table     *catalog.Table
	access    *formats.Access
}

func (m *managedTable) Begin(ctx context.Context, base table.Snapshot, operation table.Operation) (table.Transaction, error) {
	s := base.(*snapshot)
	return &transaction{draft: m.newDraft(ctx, s.record, s.schema, s.partitions), base: s, operation: operation}, nil
}

// A draft is the definition and the new files of a managed table's next commit.
type draft struct {
	*managedTable
	// next is the next record, but for its files.
	next   tableRecord
	schema *table.Schema
	// stage returns the same Staging each time. A commit without new files makes none, and so needs no room for it.
	stage  func() (*files.Staging, error)
	staged *files.Staging
}

func (m *managedTable) newDraft(ctx context.Context, record *tableRecord, schema *table.Schema, partitions []table.Partition) *draft {
	d := &draft{managedTable: m, next: *record, schema: schema}
	d.stage = sync.OnceValues(func() (_ *files.Staging, err error) {
		target := m.access.Target(m.warehouse.Folder(m.table.Database, m.table.Name), schema)
		target.StageDir = m.warehouse.meta()
		if err = makeFolder(target.StageDir); err == nil {
			d.staged, err = files.NewStaging(ctx, target, partitions)
		}
		return d.staged, err
	})
	return d
}

func (d *draft) Schema() *table.Schema { return d.schema }

func (d *draft) SetSchema(schema *table.Schema) error {
	schema = schema.Clone()
	numberer := fieldNumberer{d.next.lastFieldID(d.schema), d.next.NamesTaken || freesAName(d.schema.Columns, schema.Columns)}
	numberer.completeAll(schema.Columns)
	sameFields := slices.EqualFunc(d.schema.Columns, schema.Columns, func(a, b table.Column) bool {
		return a.Name == b.Name && a.Type.Equal(b.Type) && a.Stored.ID == b.Stored.ID
	})
	if !sameFields {
		d.next.LastFieldID, d.next.NamesTaken = numberer.last, numberer.namesTaken
	}
	d.schema = schema
	return d.next.define(schema)
}

func (d *draft) Create(partition []*columnar.Vector, extension string) (table.Output, error) {
	staging, err := d.stage()
	if err != nil {
		return nil, err
	}
	return staging.Create(partition, extension)
}

func (d *draft) Close() error {
	if d.staged == nil {
		return nil
	}
	return failed(d.staged.Close())
}

// sync is the slow part of a commit, and needs no lock.
func (d *draft) sync(added []table.DataFile) error {
	if d.staged == nil {
		return nil
	}
	return failed(d.staged.Sync(added))
}

// relativePath returns a file's path below its table's folder.
func relativePath(file table.DataFile) string {
	return path.Join(file.Partition.Name, path.Base(file.Path))
}

// commit lists the new files after those that the next record has, and makes that the table's. It needs the lock.
func (d *draft) commit(old *tableRecord, added []table.DataFile) error {
	next, staged := d.next, map[string]string{}
	next.Partitions = maps.Clone(next.Partitions)
	for _, file := range added {
		names := next.Partitions[file.Partition.Name]
		next.Partitions[file.Partition.Name] = append(slices.Clip(names), path.Base(file.Path))
		staged[relativePath(file)] = d.staged.LocalPath(file)
	}
	if err := d.warehouse.addStatistics(next.ID, added, d.schema); err != nil {
		return err
	}
	return d.warehouse.commit(d.table.Database, d.table.Name, old, &next, func(name, to string) error { return os.Rename(staged[name], to) })
}

// A transaction changes a managed table.
type transaction struct {
	*draft
	base      *snapshot
	operation table.Operation
}

func (t *transaction) Commit(ctx context.Context, change table.Change) error {
	if err := t.sync(change.Added); err != nil {
		return err
	}
	locked := t.warehouse.exclusively
	if len(change.Added) == 0 {
		locked = t.warehouse.freeingSpace
	}
	return locked(ctx, func() error {
		now, err := t.warehouse.readTable(t.table.Database, t.table.Name)
		if err != nil {
			return err
		}
		partitions, err := t.check(now, &change)
		if err != nil {
			return err
		}
		t.next.Commit, t.next.Epoch = now.Commit+1, now.Epoch
		t.next.Partitions = t.remaining(now, partitions, &change)
		if len(t.next.Partitions.paths()) < len(now.paths()) {
			t.next.Epoch++
		}
		return t.commit(now, change.Added)
	})
}

// check fails if the commits since the base snapshot have made a change wrong. It returns the table's partitions as they are now.
func (t *transaction) check(now *tableRecord, change *table.Change) ([]table.Partition, error) {
	base := t.base.record
	switch {
	case now == nil || now.ID != base.ID:
		return nil, replacedMeanwhile(t.table)
	case now.Commit == base.Commit:
		return t.base.partitions, nil
	case !now.definesSameAs(base):
		return nil, table.Conflict("changed the table's definition")
	}
	latest, err := t.newSnapshot(now)
	if err != nil {
		return nil, err
	}
	return latest.partitions, change.CheckAgainst(latest.filesNotIn(base), t.base.filesNotIn(now))
}

// remaining returns the files of a record that a change leaves.
func (t *transaction) remaining(now *tableRecord, all []table.Partition, change *table.Change) partitions {
	removed := map[string]bool{}
	for _, file := range change.Removed {
		removed[relativePath(file)] = true
	}
	remaining := partitions{}
	for _, partition := range all {
		before := now.Partitions[partition.Name]
		cleared := change.Clears != nil && change.Clears(partition)
		after := slices.DeleteFunc(slices.Clone(before), func(name string) bool { return cleared || removed[path.Join(partition.Name, name)] })
		// As in Spark, a partition that is truncated stays listed.
		if emptied := len(after) == 0 && (cleared || len(before) > 0); !emptied || t.operation == table.Truncate {
			remaining[partition.Name] = after
		}
	}
	return remaining
}

func (r *tableRecord) definesSameAs(other *tableRecord) bool {
	return reflect.DeepEqual(r.Columns, other.Columns) && r.Comment == other.Comment && maps.Equal(r.Properties, other.Properties)
}

func replacedMeanwhile(t *catalog.Table) error {
	return sqlerr.New(sqlerr.TableNotFound, "The table `%v` was dropped or replaced while the statement ran.", t)
}
