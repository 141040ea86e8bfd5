package files

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// A stage is a hidden folder, on the target's file system, in which a write
// makes its files. The write holds a lock on it, so one that is unlocked was left
// by a killed process.
type stage struct {
	// root is a folder that the write cannot leave, whatever links appear meanwhile. All paths are relative to it.
	root *os.Root
	// target is the final path, and data its stand-in.
	target, data string
	lock         *os.File
	removed      bool
}

// A stage has the file that its write has locked, and the file or folder that it makes.
const lockName, dataName = "lock", "data"

// abandonedAfter is the age at which a stage that has no lock yet is taken for that of a killed process.
const abandonedAfter = time.Minute

var errLocked = errors.New("another process is writing it")

// newStage makes a stage beside the target, or inside it. Within is as in Target.
func newStage(target, within string, inside bool) (s *stage, err error) {
	if within == "" {
		if target, within, err = locate(target, inside); err != nil {
			return nil, err
		}
	}
	s = &stage{}
	if s.target, err = filepath.Rel(within, target); err != nil {
		return nil, err
	}
	if s.root, err = os.OpenRoot(within); err != nil {
		return nil, err
	}
	const longestName = 200 // of the 255 bytes that file systems allow
	name := filepath.Base(s.target)
	stages := filepath.Join(filepath.Dir(s.target), "."+strings.ToValidUTF8(name[:min(len(name), longestName)], "")+".glint")
	if inside {
		stages = filepath.Join(s.target, hiddenFolder)
	}
	if err := s.makeIn(stages); err != nil {
		return nil, errors.Join(err, s.root.Close())
	}
	return s, nil
}

// locate returns a target's path with links resolved, and the nearest folder that exists around its stage.
func locate(path string, inside bool) (target, folder string, err error) {
	if target, err = filepath.Abs(path); err != nil {
		return "", "", err
	}
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		target = resolved
	}
	if folder = filepath.Dir(target); inside {
		folder = target
	}
	for ; ; folder = filepath.Dir(folder) {
		if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) || folder == filepath.Dir(folder) {
			return target, folder, err
		}
	}
}

// makeIn makes the stage's folder among those of other writes.
func (s *stage) makeIn(stages string) (err error) {
	if info, err := s.root.Lstat(stages); err == nil && !info.IsDir() { // A link would lead the write elsewhere.
		return errors.New(filepath.Join(s.root.Name(), stages) + " is not a folder")
	}
	s.sweep(stages)
	return whileFoldersVanish(func() error {
		s.data = filepath.Join(stages, rand.Text(), dataName)
		if err := s.root.MkdirAll(stages, 0o777); err != nil {
			return err
		}
		if err := s.root.Mkdir(s.dir(), 0o700); err != nil {
			return err
		}
		return s.takeLock()
	})
}

// whileFoldersVanish repeats a step that makes a folder and uses it, since a write that is ending removes empty ones.
func whileFoldersVanish(step func() error) (err error) {
	const attempts = 100
	for range attempts {
		if err = step(); !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrExist) {
			break
		}
	}
	return err
}

func (s *stage) dir() string { return filepath.Dir(s.data) }

// takeLock fails with fs.ErrNotExist if a sweep was quicker.
func (s *stage) takeLock() error {
	name := filepath.Join(s.dir(), lockName)
	lock, err := s.root.OpenFile(name, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	// Where locks do not work at all, sweeping does not either.
	if errors.Is(lockFile(lock), errLocked) || !s.isAt(lock, name) {
		return errors.Join(fs.ErrNotExist, lock.Close())
	}
	s.lock = lock
	return nil
}

// isAt reports whether an open file still has its name.
func (s *stage) isAt(f *os.File, name string) bool {
	open, openErr := f.Stat()
	named, namedErr := s.root.Stat(name)
	return openErr == nil && namedErr == nil && os.SameFile(open, named)
}

// tryLock takes a lock that ends when the result is closed or the process dies.
func (s *stage) tryLock(name string) (*os.File, error) {
	f, err := s.root.OpenFile(name, os.O_RDWR, 0) // NFS locks only what is open for writing.
	if err != nil {
		f, err = s.root.Open(name)
	}
	if err != nil {
		return nil, err
	}
	if err := lockFile(f); err != nil {
		return nil, errors.Join(err, f.Close())
	}
	return f, nil
}

// ignoresCase reports whether the file system takes names that differ only in letter case for one.
func (s *stage) ignoresCase() bool {
	_, err := s.root.Lstat(filepath.Join(s.dir(), strings.ToUpper(lockName)))
	return err == nil
}

// sweep removes abandoned stages, and settles abandoned hide lists. Failing to is no reason to stop a write.
func (s *stage) sweep(stages string) {
	children, _ := fs.ReadDir(s.root.FS(), filepath.ToSlash(stages))
	for _, child := range children {
		name := filepath.Join(stages, child.Name())
		locked, remove := name, s.settle
		if child.IsDir() {
			locked, remove = filepath.Join(name, lockName), s.removeStage
		}
		lock, err := s.tryLock(locked)
		if err == nil {
			if s.isAt(lock, locked) { // or its write has moved on just before the lock was free
				_ = remove(name)
			}
			_ = lock.Close()
		} else if info, infoErr := child.Info(); errors.Is(err, fs.ErrNotExist) && infoErr == nil && time.Since(info.ModTime()) > abandonedAfter {
			_ = s.root.RemoveAll(name)
		}
	}
}

// removeStage takes the lock file last, so that a sweep that is killed leaves the rest to the next.
func (s *stage) removeStage(dir string) error {
	return cmp.Or(s.root.RemoveAll(filepath.Join(dir, dataName)), s.root.RemoveAll(dir))
}

func (s *stage) remove() error {
	if s.removed {
		return nil
	}
	s.removed = true
	err := errors.Join(s.root.RemoveAll(s.data), s.lock.Close())
	// A sweep may now take what is left at the same time.
	_ = s.root.RemoveAll(s.dir())
	_ = s.root.Remove(filepath.Dir(s.dir())) // stays while another write has a stage in it
	return errors.Join(err, s.root.Close())
}

// SyncFolder makes a folder's names outlast a power cut, where the file system can.
func SyncFolder(dir string) error { return syncFolder(os.Open, dir) }

// create moves a file or folder to a path, and fails with fs.ErrExist if that is taken.
func (s *stage) create(from, to string) error {
	err := s.rename(from, to, exclusively)
	if errors.Is(err, errors.ErrUnsupported) {
		if _, err = s.root.Lstat(to); err == nil {
			return fs.ErrExist
		}
		err = s.root.Rename(from, to)
	}
	if err != nil {
		return err
	}
	return syncFolder(s.root.Open, filepath.Dir(to))
}

// replace moves a file or folder over another of its kind, whose permissions it
// takes. An old folder ends up at from.
func (s *stage) replace(from, to string) error {
	old, err := s.root.Stat(to)
	if err == nil {
		err = s.root.Chmod(from, old.Mode())
	}
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && !old.IsDir():
		err = s.root.Rename(from, to)
	case err == nil:
		if err = s.rename(from, to, exchanging); errors.Is(err, errors.ErrUnsupported) {
			err = s.exchangeInSteps(from, to)
		}
	}
	if err != nil {
		return err
	}
	return syncFolder(s.root.Open, filepath.Dir(to))
}

// exchangeInSteps keeps the old folder out of the stage until the new one is in
// place, so that no sweep can remove the only copy.
func (s *stage) exchangeInSteps(from, to string) error {
	aside := filepath.Join(filepath.Dir(to), "_"+filepath.Base(to)+".old-"+rand.Text())
	if err := s.root.Rename(to, aside); err != nil {
		return err
	}
	if err := s.root.Rename(from, to); err != nil {
		return errors.Join(err, s.root.Rename(aside, to))
	}
	return s.root.Rename(aside, from)
}
