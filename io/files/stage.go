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
	// target is the final path, with links resolved, and data its stand-in.
	target, data string
	lock         *os.File
}

// abandonedAfter covers the moment between making a stage and locking it.
const abandonedAfter = time.Minute

var errLocked = errors.New("another process is writing it")

// newStage makes a stage beside the target, or inside it.
func newStage(target string, inside bool) (*stage, error) {
	target, err := filepath.Abs(target)
	if err != nil {
		return nil, err
	}
	if resolved, err := filepath.EvalSymlinks(target); err == nil {
		target = resolved
	}
	const longestName = 200 // of the 255 bytes that file systems allow
	name := filepath.Base(target)
	stages := filepath.Join(filepath.Dir(target), "."+strings.ToValidUTF8(name[:min(len(name), longestName)], "")+".glint")
	if inside {
		stages = filepath.Join(target, ".glint")
	}
	if info, err := os.Lstat(stages); err == nil && !info.IsDir() { // A link would lead the write elsewhere.
		return nil, errors.New(stages + " is not a folder")
	}
	sweep(stages)
	dir := filepath.Join(stages, rand.Text())
	for attempt := 0; ; attempt++ { // a write that is ending may remove the parent just now
		if err = os.MkdirAll(stages, 0o777); err == nil {
			err = os.Mkdir(dir, 0o700)
		}
		if err == nil {
			break
		}
		if !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, fs.ErrExist) || attempt == 100 {
			return nil, err
		}
	}
	lock, _ := tryLock(dir) // where locks do not work, sweeping does not either
	return &stage{target: target, data: filepath.Join(dir, "data"), lock: lock}, nil
}

// sweep removes abandoned stages. Failing to is no reason to stop a write.
func sweep(stages string) {
	children, _ := os.ReadDir(stages)
	for _, child := range children {
		if info, err := child.Info(); err != nil || time.Since(info.ModTime()) < abandonedAfter {
			continue
		}
		dir := filepath.Join(stages, child.Name())
		if lock, err := tryLock(dir); err == nil {
			_ = errors.Join(os.RemoveAll(dir), lock.Close())
		}
	}
}

func (s *stage) remove() error {
	dir := filepath.Dir(s.data)
	err := os.RemoveAll(dir)
	_ = os.Remove(filepath.Dir(dir)) // stays while another write has a stage in it
	if s.lock != nil {
		err = errors.Join(err, s.lock.Close())
		s.lock = nil
	}
	return err
}

// create moves a file or folder to a path, and fails with fs.ErrExist if that is taken.
func create(from, to string) error {
	err := renameExclusive(from, to)
	if errors.Is(err, errors.ErrUnsupported) {
		if _, err = os.Lstat(to); err == nil {
			return fs.ErrExist
		}
		err = os.Rename(from, to)
	}
	if err != nil {
		return err
	}
	return SyncFolder(filepath.Dir(to))
}

// replace moves a file or folder over another of its kind, whose permissions it
// takes. An old folder ends up at from.
func replace(from, to string) error {
	old, err := os.Stat(to)
	if err == nil {
		err = os.Chmod(from, old.Mode())
	}
	switch {
	case errors.Is(err, fs.ErrNotExist), err == nil && !old.IsDir():
		err = os.Rename(from, to)
	case err == nil:
		if err = exchange(from, to); errors.Is(err, errors.ErrUnsupported) {
			err = exchangeInSteps(from, to)
		}
	}
	if err != nil {
		return err
	}
	return SyncFolder(filepath.Dir(to))
}

// exchangeInSteps keeps the old folder out of the stage until the new one is in
// place, so that no sweep can remove the only copy.
func exchangeInSteps(from, to string) error {
	aside := filepath.Join(filepath.Dir(to), "_"+filepath.Base(to)+".old-"+rand.Text())
	if err := os.Rename(to, aside); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return errors.Join(err, os.Rename(aside, to))
	}
	return os.Rename(aside, from)
}

// An output is a new file that need not stay open between writes, so that a
// write to many partitions uses few descriptors.
type output struct {
	path string
	file *os.File
}

func (o *output) open() (err error) {
	if o.file == nil {
		o.file, err = os.OpenFile(o.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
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
