package files

import (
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

// abandonedAfter covers the moment between making a stage and locking it.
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
	dir := filepath.Join(stages, rand.Text())
	for attempt := 0; ; attempt++ { // a write that is ending may remove the parent just now
		if err = s.root.MkdirAll(stages, 0o777); err == nil {
			err = s.root.Mkdir(dir, 0o700)
		}
		if err == nil {
			break
		}
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrExist) || attempt == 100 {
			return err
		}
	}
	s.data = filepath.Join(dir, "data")
	s.lock, _ = s.tryLock(dir) // where locks do not work, sweeping does not either
	return nil
}

// sweep removes abandoned stages and appends. Failing to is no reason to stop a write.
func (s *stage) sweep(stages string) {
	children, _ := fs.ReadDir(s.root.FS(), filepath.ToSlash(stages))
	for _, child := range children {
		name, remove := filepath.Join(stages, child.Name()), s.root.RemoveAll
		if strings.HasPrefix(child.Name(), partPrefix) {
			remove = s.takeBack
		} else if info, err := child.Info(); err != nil || time.Since(info.ModTime()) < abandonedAfter {
			continue
		}
		if lock, err := s.tryLock(name); err == nil {
			if _, err := s.root.Lstat(name); err == nil { // or its write has ended just before the lock was free
				_ = remove(name)
			}
			_ = lock.Close()
		}
	}
}

func (s *stage) remove() error {
	if s.removed {
		return nil
	}
	s.removed = true
	dir := filepath.Dir(s.data)
	err := s.root.RemoveAll(dir)
	_ = s.root.Remove(filepath.Dir(dir)) // stays while another write has a stage in it
	if s.lock != nil {
		err = errors.Join(err, s.lock.Close())
	}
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

// An output is a new file that need not stay open between writes, so that a
// write to many partitions uses few descriptors.
type output struct {
	root *os.Root
	path string
	file *os.File
}

func (o *output) fullPath() string { return filepath.Join(o.root.Name(), o.path) }

func (o *output) open() (err error) {
	if o.file == nil {
		o.file, err = o.root.OpenFile(o.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	}
	return err
}

func (o *output) Write(p []byte) (int, error) {
	if err := o.open(); err != nil {
		return 0, err
	}
	n, err := o.file.Write(p)
	if n >= 256<<10 {
		startWriteback(o.file)
	}
	return n, err
}

// rest closes the file until the next write.
func (o *output) rest() error {
	if o.file == nil {
		return nil
	}
	defer func() { o.file = nil }()
	return o.file.Close()
}

// sync waits until the file is on the disk, and closes it.
func (o *output) sync() error {
	if err := o.open(); err != nil {
		return err
	}
	return errors.Join(o.file.Sync(), o.rest())
}
