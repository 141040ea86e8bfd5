package iceberg

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/table"
)

// An equalityGroup is the equality delete files of a partition that compare the same fields. Their keys go into one
// hash table, so a row takes one lookup however many commits have deleted.
type equalityGroup struct {
	snapshot *snapshot
	budget   *keyBudget
	ids      []int32
	files    []*entry
	// latest is the greatest of their sequence numbers.
	latest int64

	mu sync.Mutex // guards the rest
	// kept has all the keys once they are read, unless they are tooMany.
	kept    *keySet
	tooMany bool
}

// A keyBudget bounds the memory of one scan's keys.
type keyBudget struct {
	// left is for the sets that are kept. Keys that do not fit are read for each data file, a piece at a time.
	left       atomic.Int64
	pieceBytes int64
}

func newKeyBudget(memoryLimit int64, threads int) *keyBudget {
	const share = 8
	b := &keyBudget{pieceBytes: memoryLimit / share / int64(max(threads, 1))}
	b.left.Store(memoryLimit / share)
	return b
}

func (g *equalityGroup) add(e *entry) {
	g.files, g.latest = append(g.files, e), max(g.latest, e.sequence)
}

// markDeleted reads the keys of a data file, and adds the rows whose key a later commit has deleted.
func (g *equalityGroup) markDeleted(ctx context.Context, data *entry, deleted *roaring64.Bitmap) error {
	if g.latest <= data.sequence {
		return nil
	}
	keys, err := g.keyColumns()
	if err != nil {
		return damaged(g.snapshot.dataFile(g.files[0]).Path, err)
	}
	probe := func(set *keySet) error {
		first := uint64(0)
		return g.snapshot.eachBatch(ctx, g.snapshot.dataFile(data), keys.inData, func(a *columnar.Arena, batch *columnar.Batch) error {
			set.eachDeleted(a, keys.of(a, batch), data.sequence, func(row int) { deleted.Add(first + uint64(row)) })
			first += uint64(batch.Len)
			return nil
		})
	}
	switch set, err := g.keep(ctx, keys); {
	case err != nil:
		return err
	case set != nil:
		return probe(set)
	default:
		return g.eachPiece(ctx, keys, data.sequence, probe)
	}
}

var errTooMany = errors.New("too many keys")

// keep returns all the keys, or nil if the budget has no room for them.
func (g *equalityGroup) keep(ctx context.Context, keys *keyColumns) (*keySet, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.kept != nil || g.tooMany {
		return g.kept, nil
	}
	set, reserved := newKeySet(keys.types), int64(0)
	err := g.eachKeys(ctx, keys, math.MinInt64, func(a *columnar.Arena, batch *columnar.Batch, sequence int64) error {
		set.add(a, batch, sequence)
		growth := set.size() - reserved
		reserved += growth
		if g.budget.left.Add(-growth) < 0 {
			return errTooMany
		}
		return nil
	})
	if err == nil {
		g.kept = set
		return set, nil
	}
	g.budget.left.Add(reserved)
	if g.tooMany = errors.Is(err, errTooMany); g.tooMany {
		return nil, nil
	}
	return nil, err
}

// eachPiece visits the keys that were deleted after a sequence number, as many at a time as a piece holds.
func (g *equalityGroup) eachPiece(ctx context.Context, keys *keyColumns, after int64, visit func(*keySet) error) error {
	piece := newKeySet(keys.types)
	err := g.eachKeys(ctx, keys, after, func(a *columnar.Arena, batch *columnar.Batch, sequence int64) error {
		if piece.size() > g.budget.pieceBytes {
			if err := visit(piece); err != nil {
				return err
			}
			piece = newKeySet(keys.types)
		}
		piece.add(a, batch, sequence)
		return nil
	})
	if err != nil {
		return err
	}
	return visit(piece)
}

// eachKeys reads the delete files whose sequence number is above one.
func (g *equalityGroup) eachKeys(ctx context.Context, keys *keyColumns, after int64, visit func(_ *columnar.Arena, _ *columnar.Batch, sequence int64) error) error {
	for _, e := range g.files {
		if e.sequence <= after {
			continue
		}
		err := g.snapshot.eachDeleteBatch(ctx, e, keys.inDeletes, func(a *columnar.Arena, batch *columnar.Batch) error {
			return visit(a, keys.of(a, batch), e.sequence)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// keyColumns say how to read the fields that a group compares.
type keyColumns struct {
	// inData and inDeletes have the columns that hold them. The second refuses a file that lacks one.
	inData, inDeletes *table.Schema
	// paths lead to each field, through structs.
	paths [][]int
	types []*columnar.Type
}

func (g *equalityGroup) keyColumns() (_ *keyColumns, err error) {
	s, keys := g.snapshot, &keyColumns{}
	fields := project(s.metadata.fieldsWith(s.declared, g.ids...), g.ids)
	if fields == nil {
		return nil, fmt.Errorf("it compares the fields %v, which no schema of the table has", g.ids)
	}
	for _, id := range g.ids { // One may have been promoted since another was dropped.
		_, key := pathTo(fields, id)
		key.Type = s.metadata.fieldOf(s.declared, id).Type
	}
	if keys.inData, err = tableSchema(fields, s.mapper); err != nil {
		return nil, err
	}
	for _, id := range g.ids {
		path, _ := pathTo(fields, id)
		typ := keys.inData.Columns[path[0]].Type
		for _, place := range path[1:] {
			typ = typ.Fields[place].Type
		}
		keys.paths, keys.types = append(keys.paths, path), append(keys.types, typ)
	}
	keys.inDeletes = keys.inData.Clone()
	keys.inDeletes.Identify = func(file columnar.Schema) (columnar.Schema, error) {
		file, err := s.mapper.identify(file)
		if i := slices.IndexFunc(g.ids, func(id int32) bool { return !hasField(file, id) }); i >= 0 && err == nil {
			err = fmt.Errorf("it lacks the field %d, which it should compare", g.ids[i])
		}
		return file, err
	}
	return keys, nil
}

func hasField(fields columnar.Schema, id int32) bool {
	return slices.ContainsFunc(fields, func(f columnar.Field) bool { return f.ID == id || hasField(f.Type.Fields, id) })
}

// of returns the keys in a batch of the columns that hold them.
func (k *keyColumns) of(a *columnar.Arena, batch *columnar.Batch) *columnar.Batch {
	keys := a.Batch(len(k.paths), batch.Len)
	for i, path := range k.paths {
		keys.Columns[i] = batch.Columns[path[0]]
		for _, place := range path[1:] {
			keys.Columns[i] = keys.Columns[i].Field(a, place)
		}
	}
	return keys
}
