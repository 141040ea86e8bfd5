package files

import (
	"context"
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
	lock         *fileLock
	removed      bool
}

// A stage has the file that its write has locked, and the file or folder that it makes.
const lockName, dataName = "lock", "data"

// abandonedAfter is the age at which a stage that has no lock yet is taken for that of a killed process.
const abandonedAfter = time.Minute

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
		if s.lock, err = tryLock(s.root, filepath.Join(s.dir(), lockName), os.O_CREATE); s.lock != nil {
			return nil
		}
		if errors.Is(err, errLocked) { // A sweep was quicker.
			return fs.ErrNotExist
		}
		return err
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

// awaitCommit keeps the writes whose stages are in a folder from changing the target at the same time.
func (s *stage) awaitCommit(ctx context.Context, stages string) (*fileLock, error) {
	return awaitLock(ctx, s.root, filepath.Join(stages, "commit"+lockSuffix))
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
		switch {
		case child.IsDir():
			s.sweepStage(name, child)
		case strings.HasSuffix(name, hideListSuffix):
			s.ifUnlocked(name+lockSuffix, os.O_CREATE, func() { _ = s.settle(name) })
		case strings.HasSuffix(name, lockSuffix):
			s.ifUnlocked(name, 0, func() {})
		default:
			s.ifUnlocked(name, 0, func() { _ = s.settle(name) })
		}
	}
}

// ifUnlocked clears up after a lock's holder, and removes the lock, if that holder is gone.
func (s *stage) ifUnlocked(name string, flags int, clearUp func()) {
	lock, err := tryLock(s.root, name, flags)
	if err == nil {
		clearUp()
		lock.release()
	} else if lock != nil {
		_ = lock.file.Close()
	}
}

// sweepStage removes the lock last, so that a sweep that is killed leaves the rest to the next.
func (s *stage) sweepStage(dir string, child fs.DirEntry) {
	lock, flags := filepath.Join(dir, lockName), 0
	if info, err := child.Info(); err == nil && time.Since(info.ModTime()) > abandonedAfter {
		flags = os.O_CREATE
	}
	s.ifUnlocked(lock, flags, func() { _ = s.empty(dir) })
}

// empty removes all that is in a stage but its lock.
func (s *stage) empty(dir string) error {
	children, err := fs.ReadDir(s.root.FS(), filepath.ToSlash(dir))
	for _, child := range children {
		if child.Name() != lockName {
			err = errors.Join(err, s.root.RemoveAll(filepath.Join(dir, child.Name())))
		}
	}
	return ignoringAbsence(err)
}

func (s *stage) remove() error {
	if s.removed {
		return nil
	}
	s.removed = true
	err := s.empty(s.dir())
	s.lock.release()
	_ = s.root.Remove(filepath.Dir(s.dir())) // stays while another write has a stage in it
	return errors.Join(err, s.root.Close())
}

// SyncFolder makes a folder's names outlast a power cut, where the file system can.
func SyncFolder(dir string) error { return syncFolder(os.Open, dir) }

// create moves a file or folder to a path, and fails with fs.ErrExist if that is taken.
func (s *stage) create(from, to string) error {
	err := s.rename(from, to, exclusively)
	if errors.Is(err, errors.ErrUnsupported) {
		err = s.createInSteps(from, to)
	}
	if err != nil {
		return err
	}
	return syncFolder(s.root.Open, filepath.Dir(to))
}

// createInSteps links a file, which is as exclusive. For a folder, or without links, it can only look first.
func (s *stage) createInSteps(from, to string) error {
	if err := s.root.Link(from, to); err == nil || errors.Is(err, fs.ErrExist) {
		return err
	}
	if _, err := s.root.Lstat(to); err == nil {
		return fs.ErrExist
	}
	return s.root.Rename(from, to)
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
