package warehouse

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

// A snapshot is also the file system that finds its files after they are retired.
type snapshot struct {
	files.Disk
	warehouse  *Warehouse
	folder     string // with forward slashes
	record     *tableRecord
	schema     *table.Schema
	partitions []table.Partition
	lease      *flock.Flock
}

func (m *managedTable) Snapshot(ctx context.Context, at table.At) (table.Snapshot, error) {
	if err := files.NoHistory(at); err != nil {
		return nil, err
	}
	record, lease, err := m.readUnderLease(ctx)
	if err != nil {
		return nil, failed(err)
	}
	s, err := m.newSnapshot(record)
	if err == nil {
		err = m.checkSameColumns(s)
	}
	if err != nil {
		return nil, errors.Join(err, lease.Close())
	}
	s.lease = lease
	return s, nil
}

// readUnderLease reads the record again once it has the lease, which protects only the files that are listed while it is held.
func (m *managedTable) readUnderLease(ctx context.Context) (*tableRecord, *flock.Flock, error) {
	w := m.warehouse
	var lease *flock.Flock
	for held := ""; ; {
		record, err := w.readTable(m.table.Database, m.table.Name)
		if err == nil && !record.isManaged() {
			err = replacedMeanwhile(m.table)
		}
		if err == nil && record.lease() == held {
			return record, lease, nil
		}
		if lease != nil {
			err = errors.Join(err, lease.Close())
		}
		if err = cmp.Or(err, ctx.Err(), os.MkdirAll(w.meta(leasesFolder), 0o777)); err != nil {
			return nil, nil, err
		}
		held = record.lease()
		lease = newLock(w.meta(leasesFolder, held))
		if err := lease.RLock(); err != nil {
			return nil, nil, err
		}
	}
}

func (m *managedTable) newSnapshot(record *tableRecord) (*snapshot, error) {
	t, err := m.warehouse.describe(m.table.Database, m.table.Name, record)
	if err != nil {
		return nil, err
	}
	s := &snapshot{warehouse: m.warehouse, folder: filepath.ToSlash(t.Location), record: record, schema: &t.Schema}
	s.partitions, err = files.ParsePartitions(slices.Sorted(maps.Keys(record.Partitions)), t.Partitioning(), m.access.Zone(t.Options))
	return s, err
}

// checkSameColumns lets a query go on with a table's replacement, if that has the same columns.
func (m *managedTable) checkSameColumns(s *snapshot) error {
	same := func(a, b table.Column) bool {
		return a.Name == b.Name && a.Type.Equal(b.Type) && a.Length == b.Length && a.Padded == b.Padded && a.NotNull == b.NotNull
	}
	switch {
	case slices.EqualFunc(s.schema.Columns, m.table.Columns, same) && slices.Equal(s.schema.PartitionBy, m.table.PartitionBy):
		return nil
	case s.record.ID == m.table.ID:
		return sqlerr.New(sqlerr.ConcurrentWrite, "The columns of `%v` were altered while the statement ran. Try again.", m.table)
	default:
		return replacedMeanwhile(m.table)
	}
}

func (s *snapshot) Schema() *table.Schema { return s.schema }

func (s *snapshot) Partitions(context.Context) ([]table.Partition, error) { return s.partitions, nil }

func (s *snapshot) Files(_ context.Context, predicates []io.Predicate) iter.Seq2[table.DataFile, error] {
	return func(yield func(table.DataFile, error) bool) {
		candidates := slices.DeleteFunc(slices.Clone(s.partitions), func(p table.Partition) bool { return !p.MayMatch(s.schema, predicates) })
		ruledOut := s.ruledOutByBounds(candidates, predicates)
		for _, partition := range candidates {
			for _, name := range s.record.Partitions[partition.Name] {
				if name = path.Join(partition.Name, name); ruledOut[name] {
					continue
				}
				if file, err := s.describe(name, partition); !yield(file, err) || err != nil {
					return
				}
			}
		}
	}
}

func (s *snapshot) describe(name string, partition table.Partition) (table.DataFile, error) {
	name = s.folder + "/" + name
	info, err := s.Stat(name)
	if err != nil {
		return table.DataFile{}, sqlerr.New(sqlerr.FailedReadFile, "Cannot read %s: %w.", name, err)
	}
	file := files.Describe(name, info)
	file.Partition = partition
	return file, nil
}

// ruledOutByBounds returns the paths below the folder of files in which no row meets the predicates.
func (s *snapshot) ruledOutByBounds(candidates []table.Partition, predicates []io.Predicate) map[string]bool {
	const linesPerFooter = 10 // that cost about the same to read
	count := 0
	for _, partition := range candidates {
		count += len(s.record.Partitions[partition.Name])
	}
	aboutData := func(p io.Predicate) bool { return s.schema.PartitionIndex(p.Column) < 0 }
	if !slices.ContainsFunc(predicates, aboutData) || count*linesPerFooter < s.record.Partitions.count() {
		return nil
	}
	ruledOut := map[string]bool{}
	s.warehouse.eachStatistics(s.record.ID, func(statistics fileStatistics, _ []byte) {
		var file table.DataFile
		if statistics.describe(&file, s.schema); !file.MayMatch(s.schema, predicates) {
			ruledOut[statistics.File] = true
		}
	})
	return ruledOut
}

// filesNotIn returns the snapshot's files that another record lacks, with their bounds.
func (s *snapshot) filesNotIn(other *tableRecord) []table.DataFile {
	var missing []table.DataFile
	listed, places := other.paths(), map[string]int{}
	for _, partition := range s.partitions {
		for _, name := range s.record.Partitions[partition.Name] {
			if name = path.Join(partition.Name, name); !listed[name] {
				places[name] = len(missing)
				missing = append(missing, table.DataFile{Path: s.folder + "/" + name, Partition: partition})
			}
		}
	}
	if len(missing) > 0 {
		s.warehouse.eachStatistics(s.record.ID, func(statistics fileStatistics, _ []byte) {
			if i, wanted := places[statistics.File]; wanted {
				statistics.describe(&missing[i], s.schema)
			}
		})
	}
	return missing
}

func (s *snapshot) FS() fs.FS { return s }

func (s *snapshot) Open(name string) (fs.File, error) { return wherever(s, name, s.Disk.Open) }

func (s *snapshot) Stat(name string) (fs.FileInfo, error) { return wherever(s, name, s.Disk.Stat) }

// wherever calls use with a file's path and then, if it is missing, with those that it may have been retired to.
func wherever[T any](s *snapshot, name string, use func(string) (T, error)) (T, error) {
	result, err := use(name)
	if !errors.Is(err, fs.ErrNotExist) {
		return result, err
	}
	leases, _ := children(s.warehouse.meta(retiredFolder))
	for _, lease := range leases {
		if strings.HasPrefix(lease, s.record.ID+".") {
			if result, err := use(s.warehouse.retired(lease, filepath.ToSlash(name[len(s.folder)+1:]))); !errors.Is(err, fs.ErrNotExist) {
				return result, err
			}
		}
	}
	return result, err
}

func (s *snapshot) Close() error {
	err := s.lease.Close()
	if _, missing := os.Stat(s.warehouse.meta(retiredFolder, s.record.lease())); missing == nil {
		// If a writer has the lock, it sweeps.
		lock := newLock(s.warehouse.meta("lock"))
		if free, _ := lock.TryLock(); free {
			s.warehouse.sweep()
			err = errors.Join(err, lock.Close())
		}
	}
	return err
}
