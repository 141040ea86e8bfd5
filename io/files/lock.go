package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// A fileLock is a file that exists to be locked. The lock ends with its process, so a file that is not locked was
// left by one that was killed. Data is never locked itself, since Windows may not replace a file that is open.
type fileLock struct {
	root *os.Root
	name string
	file *os.File
}

const lockSuffix = ".lock"

var errLocked = errors.New("another process is writing it")

// tryLock locks a file, which it creates if flags has os.O_CREATE. It fails with fs.ErrNotExist if the file is
// removed meanwhile. Where locks do not work at all, it returns that error with a lock that protects nothing.
func tryLock(root *os.Root, name string, flags int) (*fileLock, error) {
	lock := &fileLock{root: root, name: name}
	err := RetryWhileInUse(func() (err error) {
		lock.file, err = root.OpenFile(name, os.O_RDWR|flags, 0o666) // NFS locks only what is open for writing.
		return err
	})
	if err != nil {
		return nil, err
	}
	if err = lockFile(lock.file); errors.Is(err, errLocked) {
		return nil, errors.Join(err, lock.file.Close())
	}
	open, openErr := lock.file.Stat()
	named, namedErr := root.Stat(name)
	if openErr != nil || namedErr != nil || !os.SameFile(open, named) {
		return nil, errors.Join(fs.ErrNotExist, lock.file.Close())
	}
	return lock, err
}

// awaitLock creates a lock, and its folder, once no other write or sweep holds it.
func awaitLock(ctx context.Context, root *os.Root, name string) (*fileLock, error) {
	const pause = 5 * time.Millisecond
	for {
		var lock *fileLock
		err := whileFoldersVanish(func() (err error) {
			if err = root.MkdirAll(filepath.Dir(name), 0o777); err == nil {
				lock, err = tryLock(root, name, os.O_CREATE)
			}
			return err
		})
		if lock != nil {
			return lock, nil
		}
		if !errors.Is(err, errLocked) {
			return nil, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
	}
}

// release removes the file, and its folder if that is then empty. It may be called on nil.
func (l *fileLock) release() {
	if l != nil {
		_ = l.root.Remove(l.name)
		_ = l.file.Close()
		_ = l.root.Remove(filepath.Dir(l.name))
	}
}
