package files

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// A localFolder is the destination of a stage's files.
type localFolder struct {
	ctx context.Context
	*stage
	// listLock is held from before the hide list is written until it is removed.
	listLock *fileLock
}

func (d *localFolder) putInPlace(names []string) error {
	for _, name := range names {
		to := filepath.Join(d.target, name)
		err := whileFoldersVanish(func() error {
			if err := d.root.MkdirAll(filepath.Dir(to), 0o777); err != nil {
				return err
			}
			return d.root.Rename(filepath.Join(d.data, name), to)
		})
		if err != nil {
			return err
		}
	}
	return d.syncFolders(d.ctx, d.target, names)
}

// syncFolders syncs a folder, and those below it on the way to some files.
func (s *stage) syncFolders(ctx context.Context, top string, names []string) error {
	folders := map[string]bool{".": true}
	for _, name := range names {
		for dir := path.Dir(name); !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	all := slices.Collect(maps.Keys(folders))
	return inParallel(ctx, len(all), overlappedWaits, func(i int) error {
		return ignoringAbsence(syncFolder(s.root.Open, filepath.Join(top, all[i])))
	})
}

func ignoringAbsence(err error) error {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil
	}
	return err
}

func (d *localFolder) remove(names []string) error { return d.removeFiles(names) }

// removeFiles also removes their checksums, and the folders that this leaves empty.
func (s *stage) removeFiles(names []string) error {
	for _, name := range names {
		dir, base := path.Split(name)
		if err := ignoringAbsence(s.root.Remove(filepath.Join(s.target, name))); err != nil {
			return err
		}
		_ = s.root.Remove(filepath.Join(s.target, dir, "."+base+".crc")) // Only Hadoop writes one.
		for dir = path.Clean(dir); dir != "."; dir = path.Dir(dir) {
			folder := filepath.Join(s.target, dir)
			if info, err := s.root.Lstat(folder); err != nil || !info.IsDir() || s.root.Remove(folder) != nil {
				break
			}
		}
	}
	return s.syncFolders(context.Background(), s.target, names)
}

func (d *localFolder) listPath() string {
	return filepath.Join(d.target, hiddenFolder, filepath.Base(d.dir())+hideListSuffix)
}

func (d *localFolder) writeList(list hideList) error {
	draft := output{root: d.root, path: filepath.Join(d.dir(), "list")}
	_ = d.root.Remove(draft.path) // which a failed attempt has left
	_, err := draft.Write(list.bytes())
	if err = errors.Join(err, draft.sync()); err != nil {
		return err
	}
	if d.listLock == nil {
		if d.listLock, err = awaitLock(d.ctx, d.root, d.listPath()+lockSuffix); err != nil {
			return err
		}
	}
	if err := RetryWhileInUse(func() error { return d.root.Rename(draft.path, d.listPath()) }); err != nil {
		return err
	}
	return d.syncFolders(context.Background(), d.target, []string{path.Join(hiddenFolder, "list")})
}

func (d *localFolder) removeList() error {
	return ignoringAbsence(RetryWhileInUse(func() error { return d.root.Remove(d.listPath()) }))
}

// settle removes the files that an abandoned hide list names, and then the list.
func (s *stage) settle(listPath string) error {
	content, err := s.root.ReadFile(listPath)
	if err != nil {
		return err
	}
	target := filepath.ToSlash(s.target)
	list := parseHideList(content)
	var names []string
	err = fs.WalkDir(s.root.FS(), target, func(name string, child fs.DirEntry, err error) error {
		if err != nil || child.Name() == hiddenFolder {
			return cmp.Or(err, fs.SkipDir)
		}
		below := strings.TrimPrefix(name, childPath(target, ""))
		if _, listed := list[below]; !listed && child.Name() != filepath.Base(listPath) {
			return nil
		}
		info, err := s.root.Stat(name)
		if err == nil && list.hides(filepath.Base(listPath), below, Describe(name, info)) {
			names = append(names, below)
		}
		return err
	})
	if err == nil {
		err = s.removeFiles(names)
	}
	if err != nil {
		return err
	}
	return s.root.Remove(listPath)
}
