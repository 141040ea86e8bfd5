package delta

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/goccy/go-json"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

// A transaction commits by creating the log's next file, which only one of several writers can do.
type transaction struct {
	*deltaTable
	// base is nil for a table that is being created.
	base      *snapshot
	operation table.Operation
	schema    *table.Schema
	// header has the commit's actions that are not about files.
	header []fullAction
	once   *appVersion // or nil

	stage  func() (*files.Staging, error)
	staged *files.Staging
}

func (t *deltaTable) Begin(ctx context.Context, base table.Snapshot, operation table.Operation) (table.Transaction, error) {
	tx := &transaction{deltaTable: t, operation: operation}
	if tx.base, _ = base.(*snapshot); tx.base != nil {
		if err := tx.base.checkWritable(operation); err != nil {
			return nil, err
		}
		tx.schema = tx.base.schema
	}
	tx.stage = sync.OnceValues(func() (*files.Staging, error) {
		target, err := t.target("", io.Append)
		if err == nil {
			// Delta-rs cannot remove a file whose folder has a space in its name, and then keeps both its rows and their updates.
			target.PartitionBy, target.URLSafeFolders = tx.schema.PartitionBy, true
			tx.staged, err = files.NewStaging(ctx, target, nil)
		}
		return tx.staged, err
	})
	return tx, nil
}

// target says how to write a name below the table's folder.
func (t *deltaTable) target(name string, mode io.Mode) (files.Target, error) {
	target := t.access.Target(strings.TrimSuffix(t.location+"/"+name, "/"), &table.Schema{})
	target.Mode = mode
	return files.Confine(t.access.Disk(), target)
}

func (t *deltaTable) writeLog(ctx context.Context, name string, mode io.Mode, content []byte) error {
	target, err := t.target(logFolder+"/"+name, mode)
	if err != nil {
		return err
	}
	return files.WriteFile(ctx, target, content)
}

func (tx *transaction) Schema() *table.Schema { return tx.schema }

func newUUID() string {
	var b [16]byte
	_, _ = rand.Read(b[:])
	b[6], b[8] = b[6]&0x0f|0x40, b[8]&0x3f|0x80
	return spellUUID(b[:])
}

func spellUUID(b []byte) string {
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}

func (tx *transaction) SetSchema(schema *table.Schema) error {
	old := metadata{ID: new(newUUID()), Format: &fileFormat{Provider: "parquet", Options: map[string]*string{}}, CreatedTime: new(time.Now().UnixMilli())}
	var staying *snapshot
	needed := protocolFor(schema)
	inForce := needed
	if tx.base != nil {
		old, inForce = *tx.base.metadata, tx.base.protocol
	}
	if !inForce.serves(needed) {
		return tx.cannotWrite("a schema that needs a higher protocol, as timestamp_ntz does")
	}
	inForce = inForce.raisedBy(schema.Properties)
	schema, err := inForce.withoutVersions(schema)
	if err != nil {
		return tx.cannotWrite(err.Error())
	}
	if tx.header = nil; tx.base == nil || inForce != tx.base.protocol {
		tx.header = append(tx.header, fullAction{Protocol: inForce})
	}
	if tx.operation != table.Replace {
		staying = tx.base
	}
	next, err := old.withSchema(schema, staying)
	if err != nil {
		return tx.cannotWrite(err.Error())
	}
	if tx.base == nil || !reflect.DeepEqual(next, tx.base.metadata) {
		tx.header = append(tx.header, fullAction{MetaData: next})
	}
	tx.schema, _, err = next.schema(inForce)
	return err
}

// Once implements table.Idempotent.
func (tx *transaction) Once(appID string, version int64) (done bool) {
	tx.once = &appVersion{AppID: appID, Version: version}
	return tx.base.hasApplied(tx.once)
}

func (s *snapshot) hasApplied(write *appVersion) bool {
	return s != nil && write != nil && s.apps[write.AppID] != nil && s.apps[write.AppID].Version >= write.Version
}

func (tx *transaction) Create(partition []*columnar.Vector, extension string) (table.Output, error) {
	for i, value := range partition {
		if value.Type.Kind == columnar.KindString && !value.IsNull(0) && (value.Text(0) == "" || !utf8.ValidString(value.Text(0))) {
			return nil, tx.cannotWrite("an empty or invalid string in the partition column `" + tx.schema.PartitionBy[i] + "`, which its log cannot hold")
		}
	}
	staging, err := tx.stage()
	if err != nil {
		return nil, err
	}
	return staging.Create(partition, extension)
}

func (tx *transaction) Close() error {
	if tx.staged == nil {
		return nil
	}
	return tx.staged.Close()
}

func (tx *transaction) Commit(ctx context.Context, change table.Change) error {
	if tx.operation == table.Alter && change.Clears != nil {
		return tx.cannotWrite("DROP PARTITION; use DELETE")
	}
	change.Added = slices.DeleteFunc(slices.Clone(change.Added), func(file table.DataFile) bool { return file.Rows == 0 })
	if len(change.Added) > 0 {
		if err := tx.staged.PutInPlace(change.Added); err != nil {
			return files.CannotWrite(tx.location, err)
		}
	}
	for latest := tx.base; ; {
		actions, err := tx.actions(ctx, latest, &change)
		if err != nil {
			return err
		}
		if err := tx.commitAfter(ctx, latest, actions); !errors.Is(err, sqlerr.PathAlreadyExists) {
			return err
		}
		if latest, err = tx.catchUp(ctx, &change); err != nil {
			return err
		}
	}
}

// commitAfter writes the version that follows a snapshot, which is nil for the first.
func (t *deltaTable) commitAfter(ctx context.Context, latest *snapshot, actions []fullAction) error {
	var content bytes.Buffer
	for lines, i := json.NewEncoder(&content), 0; i < len(actions); i++ {
		if err := lines.Encode(&actions[i]); err != nil {
			return err
		}
	}
	if latest == nil {
		return t.writeLog(ctx, versionName(0, ".json"), io.ErrorIfExists, content.Bytes())
	}
	version := latest.version + 1
	err := t.writeLog(ctx, versionName(version, ".json"), io.ErrorIfExists, content.Bytes())
	if err == nil && latest.checkpointIsDue(version) {
		_ = t.writeCheckpoint(ctx, version) // The commit stands, and readers can do without.
	}
	return err
}

// catchUp returns the latest snapshot, unless the commits since the base have made the change wrong.
func (tx *transaction) catchUp(ctx context.Context, change *table.Change) (*snapshot, error) {
	if tx.base == nil {
		return nil, table.Conflict("created the table")
	}
	latest, err := tx.snapshot(ctx, table.At{})
	switch {
	case err != nil:
		return nil, err
	case !reflect.DeepEqual(latest.metadata, tx.base.metadata) || !reflect.DeepEqual(latest.protocol, tx.base.protocol):
		return nil, table.Conflict("changed the table's definition")
	case latest.hasApplied(tx.once):
		return nil, table.Conflict("made the same write")
	case change.DependsOn == nil && len(change.Removed) == 0:
		return latest, nil
	}
	added, addedErr := latest.filesNotIn(ctx, tx.base)
	removed, removedErr := tx.base.filesNotIn(ctx, latest)
	return latest, cmp.Or(addedErr, removedErr, change.CheckAgainst(added, removed))
}

// filesNotIn returns the snapshot's files that another lacks or has with other deleted rows, with their bounds.
func (s *snapshot) filesNotIn(ctx context.Context, other *snapshot) (missing []table.DataFile, _ error) {
	partitions := newPartitionTable(s.schema, s.access.Zone(nil))
	err := s.eachNotIn(ctx, other, func(add *addFile, path string) (err error) {
		file := described(add.Stats, s.schema)
		file.Path = path
		file.Partition, err = partitions.of(add.PartitionValues)
		missing = append(missing, file)
		return err
	})
	return missing, err
}

func (s *snapshot) eachNotIn(ctx context.Context, other *snapshot, visit func(add *addFile, path string) error) error {
	has := map[fileKey]bool{}
	err := other.eachLive(ctx, func(add *addFile, path string) error {
		has[fileKey{path, add.DeletionVector.id()}] = true
		return nil
	})
	if err != nil {
		return err
	}
	return s.eachLive(ctx, func(add *addFile, path string) error {
		if has[fileKey{path, add.DeletionVector.id()}] {
			return nil
		}
		return visit(add, path)
	})
}

func newCommitInfo(operation table.Operation) fullAction {
	return fullAction{CommitInfo: &commitInfo{
		Timestamp: time.Now().UnixMilli(), Operation: new(string(operation)), OperationParameters: json.RawMessage("{}"), EngineInfo: "Glint",
	}}
}

func removalOf(add *addFile, dataChange bool) fullAction {
	return fullAction{Remove: &removeFile{
		Path: add.Path, DeletionTimestamp: new(time.Now().UnixMilli()), DataChange: &dataChange,
		ExtendedFileMetadata: new(true), PartitionValues: add.PartitionValues, Size: new(add.Size), DeletionVector: add.DeletionVector,
	}}
}

// actions returns what the commit says, if it follows a snapshot.
func (tx *transaction) actions(ctx context.Context, latest *snapshot, change *table.Change) ([]fullAction, error) {
	actions, dataChange := append([]fullAction{newCommitInfo(tx.operation)}, tx.header...), tx.operation != table.Optimize
	if latest == nil {
		actions[0] = newCommitInfo("CREATE TABLE")
	}
	if tx.once != nil {
		actions = append(actions, fullAction{Txn: tx.once})
	}
	for _, file := range change.Added {
		uri := (&url.URL{Path: path.Join(file.Partition.Name, path.Base(file.Path))}).EscapedPath()
		actions = append(actions, fullAction{Add: &addFile{
			Path: uri, PartitionValues: partitionTexts(tx.schema, file.Partition), Size: file.Size, ModificationTime: file.ModTime.UnixMilli(),
			DataChange: &dataChange, Stats: statisticsText(file, tx.schema),
		}})
	}
	if latest == nil || change.Clears == nil && len(change.Removed) == 0 {
		return actions, nil
	}
	removed, partitions := map[string]bool{}, newPartitionTable(latest.schema, tx.access.Zone(nil))
	for _, file := range change.Removed {
		removed[file.Path] = true
	}
	err := latest.eachLive(ctx, func(add *addFile, path string) error {
		partition, err := partitions.of(add.PartitionValues)
		if err == nil && (removed[path] || change.Clears != nil && change.Clears(partition)) {
			actions = append(actions, removalOf(add, dataChange))
		}
		return err
	})
	return actions, err
}
