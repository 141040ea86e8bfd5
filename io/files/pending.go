package files

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// An append to several partitions moves its files in one by one. They all have one name, and while an empty file of
// that name is in the target's hidden folder, readers pass over them. Removing that marker commits the append.

// hiddenFolder, inside a target, holds the stages and markers of the writes that add to it.
const hiddenFolder = ".glint"

// partPrefix starts the name of each file in a folder.
const partPrefix = "part-"

// whilePending hides the target's files of a name while it runs add. If that fails, it removes them.
func (s *stage) whilePending(name string, add func() error) error {
	unseen, markers := filepath.Join(filepath.Dir(s.data), name), filepath.Join(s.target, hiddenFolder)
	if err := errors.Join(s.root.WriteFile(unseen, nil, 0o666), s.root.MkdirAll(markers, 0o777)); err != nil {
		return err
	}
	defer s.root.Remove(markers)                    //nolint:errcheck // it stays while any write uses it
	if lock, err := s.tryLock(unseen); err == nil { // before it can be seen, so that an unlocked marker is abandoned
		defer lock.Close()
	}
	marker := filepath.Join(markers, name)
	err := errors.Join(s.create(unseen, marker), syncFolder(s.root.Open, s.target))
	if err == nil {
		err = add()
	}
	if err != nil {
		return errors.Join(err, s.takeBack(marker))
	}
	return errors.Join(s.root.Remove(marker), syncFolder(s.root.Open, markers))
}

// takeBack removes the files of an unfinished append, and then its marker.
func (s *stage) takeBack(marker string) error {
	err := fs.WalkDir(s.root.FS(), filepath.ToSlash(s.target), func(name string, child fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case child.Name() == hiddenFolder:
			return fs.SkipDir
		case child.Name() == filepath.Base(marker):
			return errors.Join(s.root.Remove(name), syncFolder(s.root.Open, path.Dir(name)))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return s.root.Remove(marker)
}

// withoutPending drops the files of unfinished appends, also if the listing began below their target.
func withoutPending(store fs.FS, entries []*entry) []*entry {
	markers := map[string][]fs.DirEntry{}
	return slices.DeleteFunc(entries, func(e *entry) bool {
		name := path.Base(e.path)
		for dir := path.Dir(e.path); strings.HasPrefix(name, partPrefix) && strings.Contains(path.Base(dir), "="); {
			dir = path.Dir(dir)
			if _, known := markers[dir]; !known {
				markers[dir], _ = fs.ReadDir(store, path.Join(dir, hiddenFolder)) // there seldom is one
			}
			if slices.ContainsFunc(markers[dir], func(marker fs.DirEntry) bool { return marker.Name() == name }) {
				return true
			}
		}
		return false
	})
}
