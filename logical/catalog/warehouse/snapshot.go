package warehouse

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/logical/catalog"
)

// A commit that removes files ends its table's epoch, and retires them to a folder
// named after that epoch's lease. They are deleted once no reader holds that lease
// or an earlier one.
const (
	leasesFolder  = "leases"
	retiredFolder = "retired"
)

// createLease spares readers the need to write in the warehouse.
func (w *Warehouse) createLease(lease string) error {
	if err := makeFolder(w.meta(leasesFolder)); err != nil {
		return err
	}
	return os.WriteFile(w.meta(leasesFolder, lease), nil, 0o666)
}

// retired returns where a file goes when an epoch ends, given its path below the table's folder.
func (w *Warehouse) retired(lease, path string) string {
	digest := sha256.Sum256([]byte(path))
	return w.meta(retiredFolder, lease, hex.EncodeToString(digest[:16]))
}

// sweep deletes what nobody needs any more, or leaves it to the next. It needs the lock.
func (w *Warehouse) sweep() {
	w.sweepStages()
	leases, _ := children(w.meta(retiredFolder))
	inUse := map[string]bool{}
	for _, lease := range leases {
		id, _, _ := strings.Cut(lease, ".")
		if inUse[id] {
			continue
		}
		lock := newLock(w.meta(leasesFolder, lease))
		if free, _ := lock.TryLock(); !free {
			inUse[id] = true
			continue
		}
		_ = errors.Join(lock.Close(), os.Remove(lock.Path()), os.RemoveAll(w.meta(retiredFolder, lease)))
	}
}

// Snapshot implements catalog.Store.
func (w *Warehouse) Snapshot(ctx context.Context, t *catalog.Table) (catalog.Snapshot, error) {
	s := &snapshot{warehouse: w, folder: w.Folder(t.Database, t.Name)}
	for {
		// A lease protects only a record that is read while it is held.
		record, err := w.readTable(t.Database, t.Name)
		if err == nil {
			err = checkSameColumns(t, record)
		}
		if err == nil && s.record.lease() == record.lease() {
			s.record = record
			return s, nil
		}
		if err = errors.Join(err, s.Close(), ctx.Err()); err != nil {
			return nil, failed(err)
		}
		s.record, s.lease = record, newLock(w.meta(leasesFolder, record.lease()))
		if err = os.MkdirAll(w.meta(leasesFolder), 0o777); err == nil {
			err = s.lease.RLock()
		}
		if err != nil {
			return nil, failed(err)
		}
	}
}

// checkSameColumns lets a query go on with a table's replacement, if that has the same columns.
func checkSameColumns(t *catalog.Table, now *tableRecord) error {
	if now.lease() == "" || now.PartitionColumns != t.PartitionColumns || !slices.Equal(now.Columns, newRecord(t).Columns) {
		return replacedMeanwhile(t)
	}
	return nil
}

// A snapshot is also the file system that finds its files after they are retired.
type snapshot struct {
	files.Disk
	warehouse *Warehouse
	folder    string
	record    *tableRecord
	lease     *flock.Flock
}

func (s *snapshot) Partitions() []string { return slices.Sorted(maps.Keys(s.record.Partitions)) }

func (s *snapshot) Locate(_ context.Context, partitions []string) (locations []io.Location, _ error) {
	for _, partition := range partitions {
		for _, name := range s.record.Partitions[partition] {
			locations = append(locations, io.Location{Path: filepath.Join(s.folder, partition, name), Partition: partition})
		}
	}
	return locations, nil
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
	if s.lease == nil {
		return nil
	}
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
