package iceberg

import (
	"context"
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/deletionvector"
	"github.com/glintdf/glint/io/table"
)

// A deleteIndex finds the delete files of one scan that apply to each data file. Deletes of every kind become
// the indexes of deleted rows, which scans already know how to skip.
type deleteIndex struct {
	snapshot *snapshot
	// vectors and targeted are by the recorded path of the data file, and the next two by the partition's key.
	vectors    map[string][]*entry
	targeted   map[string][]*positionFile
	positions  map[string][]*positionFile
	equalities map[string][]*equalityGroup
	budget     *keyBudget
}

// everyPartition is the key of no partition.
const everyPartition = ""

func newDeleteIndex(s *snapshot) *deleteIndex {
	settings := s.access.Settings()
	return &deleteIndex{
		snapshot: s, vectors: map[string][]*entry{}, targeted: map[string][]*positionFile{}, positions: map[string][]*positionFile{},
		equalities: map[string][]*equalityGroup{}, budget: newKeyBudget(config.MemoryLimit.Get(settings), config.Threads.Get(settings)),
	}
}

func (x *deleteIndex) add(e *entry) {
	switch target, key := e.deletes.target, e.partition.key; {
	case e.content == deletionVector:
		x.vectors[target] = append(x.vectors[target], e)
	case e.content == positionDeletes && target != "":
		x.targeted[target] = append(x.targeted[target], &positionFile{entry: e})
	case e.content == positionDeletes:
		x.positions[key] = append(x.positions[key], &positionFile{entry: e})
	case e.deletes.global:
		x.addEquality(everyPartition, e)
	default:
		x.addEquality(key, e)
	}
}

func (x *deleteIndex) addEquality(key string, e *entry) {
	groups := x.equalities[key]
	i := slices.IndexFunc(groups, func(g *equalityGroup) bool { return slices.Equal(g.ids, e.deletes.keyIDs) })
	if i < 0 {
		i, x.equalities[key] = len(groups), append(groups, &equalityGroup{snapshot: x.snapshot, budget: x.budget, ids: e.deletes.keyIDs})
	}
	x.equalities[key][i].add(e)
}

// loaderFor returns a data file's table.DataFile.DeletedRows. All delete files must have been added.
func (x *deleteIndex) loaderFor(data *entry) func(context.Context) (table.RowSet, error) {
	path, key := data.recorded, data.partition.key
	if len(x.vectors[path])+len(x.targeted[path])+len(x.positions[key])+len(x.equalities[key])+len(x.equalities[everyPartition]) == 0 {
		return nil
	}
	return func(ctx context.Context) (table.RowSet, error) {
		deleted, err := x.deletedByPosition(ctx, data)
		if err != nil {
			return nil, err
		}
		for _, group := range slices.Concat(x.equalities[key], x.equalities[everyPartition]) {
			if err := group.markDeleted(ctx, data, deleted); err != nil {
				return nil, err
			}
		}
		if deleted.IsEmpty() {
			return nil, nil
		}
		return deleted, nil
	}
}

// deletedByPosition returns a bitmap of its own. A deletion vector has all that earlier delete files had.
func (x *deleteIndex) deletedByPosition(ctx context.Context, data *entry) (*roaring64.Bitmap, error) {
	isOlder := func(e *entry) bool { return e.sequence < data.sequence }
	switch vectors := slices.DeleteFunc(slices.Clone(x.vectors[data.recorded]), isOlder); {
	case len(vectors) > 1:
		return nil, damaged(x.snapshot.metadata.file.Path, fmt.Errorf("it has %d deletion vectors for %s", len(vectors), data.recorded))
	case len(vectors) == 1:
		return x.snapshot.readVector(ctx, vectors[0])
	}
	deleted := roaring64.New()
	for _, file := range slices.Concat(x.targeted[data.recorded], x.positions[data.partition.key]) {
		if isOlder(file.entry) {
			continue
		}
		if err := file.markDeleted(ctx, x.snapshot, data, deleted); err != nil {
			return nil, err
		}
	}
	return deleted, nil
}

func (s *snapshot) readVector(ctx context.Context, e *entry) (deleted *roaring64.Bitmap, _ error) {
	file := s.dataFile(e)
	err := s.access.Use(ctx, file, func(content files.File) error {
		data, err := deletionvector.Unframe(content, e.deletes.vector.Offset, e.deletes.vector.Size)
		if err == nil {
			deleted, err = deletionvector.Decode(data, e.rows)
		}
		return damaged(file.Path, err)
	})
	return deleted, err
}

// eachDeleteBatch reads a delete file. One that has lost rows is an error, since deleted rows would come back.
func (s *snapshot) eachDeleteBatch(ctx context.Context, e *entry, schema *table.Schema, visit func(*columnar.Arena, *columnar.Batch) error) error {
	file, rows := s.dataFile(e), int64(0)
	file.Constants = nil // Its partition says where it applies, and not what it holds.
	err := s.eachBatch(ctx, file, schema, func(a *columnar.Arena, batch *columnar.Batch) error {
		rows += int64(batch.Len)
		return visit(a, batch)
	})
	if err == nil && rows < e.rows {
		err = damaged(file.Path, fmt.Errorf("it has %d rows, and its manifest says %d", rows, e.rows))
	}
	return err
}
