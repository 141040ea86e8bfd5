package warehouse

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/logical/catalog"
)

// newLock returns a lock that ends with its process. The umask decides who may share it.
func newLock(path string) *flock.Flock { return flock.New(path, flock.SetPermissions(0o666)) }

// exclusively calls change while no other writer does, once the last one's work is settled.
func (w *Warehouse) exclusively(ctx context.Context, change func() error) error {
	if err := makeFolder(w.meta()); err != nil {
		return failed(err)
	}
	lock, taken := newLock(w.meta("lock")), make(chan error)
	go func() { // The system's queue is fairer than polling, but cannot be left.
		select {
		case taken <- lock.Lock():
		case <-ctx.Done():
			_ = lock.Close()
		}
	}()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-taken:
		if err != nil {
			return failed(err)
		}
	}
	defer lock.Close()
	marker, err := readRecord[header](w.meta(markerFile))
	if marker == nil && err == nil {
		err = writeRecord(w.meta(markerFile), header{baseVersion})
	}
	if err == nil {
		err = w.settle()
	}
	if err != nil {
		return failed(err)
	}
	defer w.sweep()
	return failed(change())
}

// A pending record names the files that a commit moves, so that whoever comes next
// can finish or undo its work. The table's record tells which.
type pending struct {
	header
	Database string   `json:"database"`
	Table    string   `json:"table"`
	Lease    string   `json:"lease"`
	Added    []string `json:"added"`
	Removed  []string `json:"removed"`
}

func without(paths, others map[string]bool) (rest []string) {
	for path := range paths {
		if !others[path] {
			rest = append(rest, path)
		}
	}
	return rest
}

// commit replaces a table's record. Either may be nil. Bring puts each new file, given its name below
// the table's folder, at its path.
func (w *Warehouse) commit(database, table string, old, record *tableRecord, bring func(name, to string) error) error {
	before, after := old.paths(), record.paths()
	plan := pending{header{baseVersion}, database, table, old.lease(), without(after, before), without(before, after)}
	if err := writeRecord(w.meta(pendingFile), plan); err != nil {
		return err
	}
	err := w.moveIn(plan, bring)
	if err == nil && record.lease() != "" && record.lease() != old.lease() {
		err = w.createLease(record.lease())
	}
	switch path := w.tableRecord(database, table); {
	case err != nil:
	case record != nil:
		err = writeRecord(path, record)
	default:
		err = errors.Join(os.Remove(path), files.SyncFolder(filepath.Dir(path)))
	}
	_ = w.settle() // The outcome stands. The next writer tries again, and reports a failure.
	if err == nil {
		w.tidy(old, record, len(plan.Removed) > 0)
	}
	return err
}

// tidy follows a commit. What it cannot do costs only room.
func (w *Warehouse) tidy(old, record *tableRecord, removedFiles bool) {
	const bytesPerFile = 300 // in a record, in a pending one, and in a folder of retired files
	switch {
	case old != nil && (record == nil || record.ID != old.ID):
		_ = w.trimStatistics(old.ID, nil)
	case removedFiles:
		_ = w.trimStatistics(old.ID, record.paths())
	case record != nil:
		w.keepReserve(bytesPerFile * record.Partitions.count())
	}
}

func (w *Warehouse) moveIn(plan pending, bring func(name, to string) error) error {
	folders := map[string]bool{}
	for _, path := range plan.Added {
		to := filepath.Join(w.Folder(plan.Database, plan.Table), path)
		if err := makeFolder(filepath.Dir(to)); err != nil {
			return err
		}
		if err := bring(path, to); err != nil {
			return err
		}
		folders[filepath.Dir(to)] = true
	}
	for folder := range folders {
		if err := files.SyncFolder(folder); err != nil {
			return err
		}
	}
	return nil
}

// settle leaves in the folder of the last commit's table only the files that its record lists.
func (w *Warehouse) settle() error {
	plan, err := readRecord[pending](w.meta(pendingFile))
	if plan == nil {
		return err
	}
	if !catalog.IsValidName(plan.Database) || !catalog.IsValidName(plan.Table) || !areLocal(plan.Added) || !areLocal(plan.Removed) ||
		plan.Lease != "" && !filepath.IsLocal(plan.Lease) {
		return damaged(w.meta(pendingFile), errors.New("it names a file outside the table's folder"))
	}
	record, err := w.readTable(plan.Database, plan.Table)
	if err != nil {
		return err
	}
	folder, listed := w.Folder(plan.Database, plan.Table), record.paths()
	evict := func(paths []string, remove func(path, full string) error) {
		for _, path := range paths {
			if full := filepath.Join(folder, path); !listed[path] {
				if failure := remove(path, full); !errors.Is(failure, fs.ErrNotExist) {
					err = errors.Join(err, failure)
				}
				removeEmpty(filepath.Dir(full), filepath.Dir(folder))
			}
		}
	}
	evict(plan.Added, func(_, full string) error { return os.Remove(full) })
	if plan.Lease != "" && plan.Lease != record.lease() {
		if err := os.MkdirAll(w.meta(retiredFolder, plan.Lease), 0o777); err != nil {
			return err
		}
		evict(plan.Removed, func(path, full string) error {
			return files.RetryWhileInUse(func() error { return os.Rename(full, w.retired(plan.Lease, path)) })
		})
	}
	if err != nil {
		return err
	}
	return os.Remove(w.meta(pendingFile))
}

// removeEmpty removes a folder and its parents below another, as far as they are empty.
func removeEmpty(dir, below string) {
	for len(dir) > len(below) {
		// Remove would also take a link, whatever lies behind it.
		if info, err := os.Lstat(dir); err == nil && (!info.IsDir() || os.Remove(dir) != nil) {
			return
		}
		dir = filepath.Dir(dir)
	}
}
