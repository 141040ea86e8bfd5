package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

// successMarker tells other programs that a folder is whole.
const successMarker = "_SUCCESS"

// A folderTransaction is a table.Transaction on a plain folder. The target's Mode says what becomes of the old files.
type folderTransaction struct {
	*Staging
	target Target
	schema *table.Schema
	keys   []table.Column
	// existed is whether the folder was there at the start.
	existed bool
}

func beginFolder(ctx context.Context, target Target, schema *table.Schema, existed bool) (_ *folderTransaction, err error) {
	t := &folderTransaction{target: target, schema: schema, keys: schema.Partitioning(), existed: existed}
	var partitions []table.Partition
	switch {
	case existed && t.keepsFolder():
		var old []table.DataFile
		if old, err = t.listOld(ctx); err == nil {
			for _, file := range old {
				partitions = append(partitions, file.Partition)
			}
			partitions = slices.CompactFunc(partitions, func(a, b table.Partition) bool { return a.Name == b.Name })
		}
	case existed:
		err = cmp.Or(checkReplaceable(target), checkNotLogged(ctx, target))
	}
	if err != nil {
		return nil, err
	}
	t.Staging, err = newStaging(ctx, target, partitions, existed && t.keepsFolder())
	return t, err
}

// keepsFolder reports whether a folder that exists stays, and gains and loses files.
func (t *folderTransaction) keepsFolder() bool {
	return t.target.Mode == io.Append || t.target.Mode == io.Overwrite && t.target.OnlyWrittenPartitions && len(t.keys) > 0
}

// listOld returns the folder's files. A partition whose name is no value of its type gets none, and so equals no other.
func (t *folderTransaction) listOld(ctx context.Context) ([]table.DataFile, error) {
	old, err := Paths(t.target.Path).List(ctx, t.target.Stores)
	if errors.Is(err, sqlerr.PathNotFound) {
		return nil, nil
	}
	var last table.Partition
	for i := 0; i < len(old) && err == nil; i++ {
		if name := old[i].Partition.Name; i == 0 || name != last.Name {
			last = table.Partition{Name: name}
			if names := PartitionColumns(name); !sameNames(names, table.NamesOf(t.keys)) {
				return nil, fmt.Errorf("it is partitioned by %q, and the new rows by %q", names, table.NamesOf(t.keys))
			}
			if parsed, err := ParsePartitions([]string{name}, t.keys, cmp.Or(t.target.Zone, temporal.UTC)); err == nil {
				last = parsed[0]
			}
		}
		old[i].Partition = last
	}
	return old, err
}

// checkReplaceable catches a path such as ".", "/" or a whole bucket, which is never meant.
func checkReplaceable(target Target) error {
	if IsURL(target.Path) {
		if _, name, err := locateObject(target); err != nil || strings.Contains(name, "/") {
			return err
		}
		return errors.New("overwriting it would empty the whole bucket")
	}
	folder, err := os.Stat(target.Path)
	if err != nil {
		return err
	}
	for _, locate := range []func() (string, error){os.Getwd, os.UserHomeDir} {
		dir, err := locate()
		for below := ""; err == nil && dir != below; below, dir = dir, filepath.Dir(dir) {
			if info, err := os.Stat(dir); err == nil && os.SameFile(info, folder) {
				return errors.New("overwriting it would delete the working or the home directory")
			}
		}
	}
	return nil
}

func (t *folderTransaction) Schema() *table.Schema { return t.schema }

func (t *folderTransaction) SetSchema(*table.Schema) error {
	return sqlerr.New(sqlerr.Unsupported+".TABLE_OPERATION", "The table is whatever files are in %s, so a write cannot change its columns.", t.target.Path)
}

func (t *folderTransaction) Commit(ctx context.Context, change table.Change) error {
	t.ctx = ctx
	err := t.Sync(change.Added)
	switch {
	case err != nil:
	case t.store != nil:
		err = t.commitInStore(change)
	case t.existed && t.keepsFolder():
		err = t.changeFiles(change)
	default:
		err = t.commitWholeFolder(change)
	}
	if t.target.Mode == io.Ignore && errors.Is(err, fs.ErrExist) {
		return nil
	}
	return t.target.failed(err)
}

// commitWholeFolder renames the stage to the target.
func (t *folderTransaction) commitWholeFolder(change table.Change) error {
	stage := t.stage
	if err := stage.root.WriteFile(filepath.Join(stage.data, successMarker), nil, 0o666); err != nil {
		return err
	}
	if err := stage.syncFolders(t.ctx, stage.data, t.names(change.Added)); err != nil {
		return err
	}
	if t.target.Mode == io.Overwrite && !t.keepsFolder() {
		return stage.replace(stage.data, stage.target)
	}
	err := stage.create(stage.data, stage.target)
	if t.keepsFolder() && errors.Is(err, fs.ErrExist) { // Another write has made the folder meanwhile.
		return t.changeFiles(change)
	}
	return err
}

// changeFiles adds files to a folder that stays, and removes those of the partitions that are cleared.
func (t *folderTransaction) changeFiles(change table.Change) error {
	removed := hideList{}
	if change.Clears != nil {
		if t.store == nil { // Otherwise two overwrites of a partition could both leave their rows.
			lock, err := t.stage.awaitCommit(t.ctx, filepath.Join(t.stage.target, hiddenFolder))
			if err != nil {
				return err
			}
			defer lock.release()
		}
		old, err := t.listOld(t.ctx)
		if err != nil {
			return err
		}
		prefix := t.prefix
		if t.store == nil {
			prefix = childPath(cleanPath(t.target.Path), "")
		}
		for _, file := range old {
			if file.Partition.Values != nil && change.Clears(file.Partition) {
				removed[strings.TrimPrefix(file.Path, prefix)] = identity(file)
			}
		}
	}
	return t.swap(change.Added, removed)
}

func (t *folderTransaction) swap(added []table.DataFile, removed hideList) error {
	to := t.destination()
	if local, ok := to.(*localFolder); ok {
		defer func() { local.listLock.release() }()
	}
	if len(removed) > 0 && t.store != nil {
		// Deleting what is not there yet shows, while nothing has changed, whether deleting is allowed.
		if err := to.removeList(); err != nil {
			return err
		}
	}
	return swapFiles(to, t.names(added), removed)
}

func (t *folderTransaction) commitInStore(change table.Change) (err error) {
	if t.keepsFolder() {
		err = t.changeFiles(change)
	} else {
		err = t.replaceObjects(change)
	}
	if err == nil {
		_ = t.store.put(successMarker, nil) // The data is whole, and failing now would invite writing it twice.
	}
	return err
}

// replaceObjects leaves in a store's folder only the new files.
func (t *folderTransaction) replaceObjects(change table.Change) error {
	objects, err := t.store.mount.List(t.ctx, t.store.name, true)
	if err != nil {
		return err
	}
	if len(objects) > 0 && t.target.Mode != io.Overwrite {
		return fs.ErrExist
	}
	removed := hideList{}
	var oldLists []string
	for _, object := range objects {
		name := strings.TrimPrefix(object.Name, t.store.name+"/")
		switch base := path.Base(name); {
		case name == successMarker:
		case strings.HasPrefix(base, oldHideListPrefix) || path.Base(path.Dir(name)) == hiddenFolder:
			oldLists = append(oldLists, name) // They must outlast the files that they hide.
		default:
			removed[name] = identity(Describe(name, objectInfo{object}))
		}
	}
	if err := t.swap(change.Added, removed); err != nil {
		return err
	}
	_ = t.store.remove(oldLists) // They hide nothing any more.
	return nil
}

// ClearingWritten returns the table.Change.Clears of an overwrite that replaces only the partitions that get files.
func ClearingWritten(added []table.DataFile) func(table.Partition) bool {
	written := map[string]bool{}
	for _, file := range added {
		written[file.Partition.Key()] = true
	}
	return func(partition table.Partition) bool { return written[partition.Key()] }
}
