package iceberg

import (
	"context"
	"errors"
	"io/fs"
	"iter"
	"slices"
	"sync"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

// A snapshot is a table at one moment. It keeps the list of its manifests, and reads those that a scan needs.
type snapshot struct {
	*icebergTable
	metadata *metadata
	// record is nil if nothing was ever written.
	record   *snapshotRecord
	declared *schema
	mapper   mapper
	schema   *table.Schema

	mu         sync.Mutex // guards the rest until listed is set
	listed     bool
	manifests  []*manifest
	relocation relocation
}

func (t *icebergTable) Snapshot(ctx context.Context, at table.At) (table.Snapshot, error) {
	m, err := t.currentMetadata(ctx)
	if err != nil {
		return nil, err
	}
	s, err := t.snapshotIn(m, at)
	if name, ok := errors.AsType[unknownType](err); ok {
		return nil, unsupported(m.file.Path, name.Error())
	}
	if err != nil {
		return nil, damaged(m.file.Path, err)
	}
	return s, nil
}

func (t *icebergTable) snapshotIn(m *metadata, at table.At) (*snapshot, error) {
	record, schemaID, err := m.pick(at)
	if err != nil {
		return nil, err
	}
	s := &snapshot{icebergTable: t, metadata: m, record: record, mapper: m.mapper()}
	if s.declared, err = m.schemaOf(schemaID); err != nil {
		return nil, err
	}
	if s.schema, err = tableSchema(s.declared.Fields, s.mapper); err != nil {
		return nil, err
	}
	s.schema.Comment, s.schema.Properties = m.Properties["comment"], m.Properties
	m.bindSpecs(s.declared)
	return s, nil
}

func (s *snapshot) Schema() *table.Schema { return s.schema }
func (s *snapshot) FS() fs.FS             { return nil }
func (s *snapshot) Close() error          { return nil }

// Partitions returns none. Iceberg's are hidden: they follow from columns, and are no columns themselves.
func (s *snapshot) Partitions(context.Context) ([]table.Partition, error) { return nil, nil }

func (s *snapshot) load(ctx context.Context) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.listed {
		s.manifests, err = s.listManifests(ctx)
		s.listed = err == nil
	}
	return err
}

func (s *snapshot) Files(ctx context.Context, predicates []io.Predicate) iter.Seq2[table.DataFile, error] {
	return func(yield func(table.DataFile, error) bool) {
		deletes := newDeleteIndex(s)
		for e, err := range s.entries(ctx, predicates) {
			if err != nil {
				yield(table.DataFile{}, err)
				return
			}
			if e.content != dataRows {
				deletes.add(e)
				continue
			}
			file := s.dataFile(e)
			file.DeletedRows = deletes.loaderFor(e)
			if !yield(file, nil) {
				return
			}
		}
	}
}

// entries lists the files that may matter to the rows which meet the predicates: first the delete files, and then the data files.
func (s *snapshot) entries(ctx context.Context, predicates []io.Predicate) iter.Seq2[*entry, error] {
	const manifestsAtOnce = 8 // In a store, reading one is mostly waiting.
	return func(yield func(*entry, error) bool) {
		if err := s.load(ctx); err != nil {
			yield(nil, err)
			return
		}
		manifests, filters := s.matchingManifests(predicates)
		for some := range slices.Chunk(manifests, manifestsAtOnce) {
			entries, errs := make([][]entry, len(some)), make([]error, len(some))
			var readers sync.WaitGroup
			for i, m := range some {
				readers.Go(func() {
					defer sqlerr.Recover(&errs[i])
					entries[i], errs[i] = s.readManifest(ctx, m, filters[m.spec], predicates)
				})
			}
			readers.Wait()
			for i := range some {
				if errs[i] != nil {
					yield(nil, errs[i])
					return
				}
				for j := range entries[i] {
					if !yield(&entries[i][j], nil) {
						return
					}
				}
			}
		}
	}
}

// matchingManifests returns those whose partitions may have such rows, and the filter of each spec. Lists have
// the newest manifest first, so rows come in the order of their writing if it is reversed.
func (s *snapshot) matchingManifests(predicates []io.Predicate) ([]*manifest, map[*partitionSpec]partitionFilter) {
	var deletes, data []*manifest
	filters := map[*partitionSpec]partitionFilter{}
	for _, m := range slices.Backward(s.manifests) {
		if _, known := filters[m.spec]; !known {
			filters[m.spec] = m.spec.filter(s.declared.Fields, predicates)
		}
		switch {
		case !filters[m.spec].mayMatch(m.zoneOf):
		case m.hasDeletes:
			deletes = append(deletes, m)
		default:
			data = append(data, m)
		}
	}
	return append(deletes, data...), filters
}
