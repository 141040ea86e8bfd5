package iceberg

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

const mainBranch = "main"

const noSuchSnapshot sqlerr.Condition = "ICEBERG_SNAPSHOT_NOT_FOUND"

// History implements table.Versioned. A version is the id of a snapshot, on any branch.
func (t *icebergTable) History(ctx context.Context) (history []table.Commit, _ error) {
	m, err := t.currentMetadata(ctx)
	if err != nil {
		return nil, err
	}
	for _, r := range slices.Backward(m.Snapshots) {
		history = append(history, table.Commit{Version: int64(r.ID), Time: time.UnixMilli(r.Millis), Operation: r.summary().Operation, Parameters: string(r.Summary)})
	}
	slices.SortStableFunc(history, func(a, b table.Commit) int { return b.Time.Compare(a.Time) })
	return history, nil
}

// pick returns the snapshot at a point, which is nil for a table without one, and the id of the schema to read it with.
// As in Spark, a branch has the table's current schema, and anything else the one that the snapshot was written with.
func (m *metadata) pick(at table.At) (_ *snapshotRecord, schemaID int, _ error) {
	if at.IsNow() || at.Ref == mainBranch {
		return m.head(m.CurrentSnapshot)
	}
	ref, isRef := m.Refs[at.Ref]
	id := (*snapshotID)(at.Version)
	switch {
	case isRef && ref.Type == "branch":
		return m.head(&ref.Snapshot)
	case isRef:
		id = &ref.Snapshot
	case at.Ref != "":
		names := slices.Sorted(maps.Keys(m.Refs))
		return nil, 0, sqlerr.New(noSuchSnapshot, "The table %s has no branch or tag `%s`.%s", m.Location, at.Ref, sqlerr.Suggest(at.Ref, names))
	case id == nil:
		if id = m.currentAt(at.Time); id == nil {
			return nil, 0, sqlerr.New(noSuchSnapshot, "The table %s has no snapshot from %v or before.", m.Location, at.Time.UTC())
		}
	}
	record := m.snapshotOf(*id)
	if record == nil {
		return nil, 0, sqlerr.New(noSuchSnapshot, "The table %s has no snapshot %d. DESCRIBE HISTORY lists those that have not expired.", m.Location, *id)
	}
	return record, *cmp.Or(record.Schema, m.CurrentSchema), nil
}

// head is pick for a branch.
func (m *metadata) head(id *snapshotID) (_ *snapshotRecord, schemaID int, _ error) {
	if id == nil {
		return nil, *m.CurrentSchema, nil
	}
	record := m.snapshotOf(*id)
	if record == nil {
		return nil, 0, fmt.Errorf("it lacks the snapshot %d", *id)
	}
	return record, *m.CurrentSchema, nil
}

// currentAt goes by the log, since after a rollback the current snapshot is not the newest.
func (m *metadata) currentAt(moment time.Time) *snapshotID {
	for _, change := range slices.Backward(m.Log) {
		if change.Millis <= moment.UnixMilli() {
			return &change.Snapshot
		}
	}
	return nil
}
