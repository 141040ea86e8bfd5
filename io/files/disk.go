package files

import (
	"errors"
	"io/fs"
	"os"
	"runtime"
	"syscall"
	"time"
)

// Disk is the machine's files. Unlike os.DirFS, it takes any path. A file system
// that embeds it counts as local too.
type Disk struct{}

// Open implements fs.FS. The file can be moved or deleted while it is open, also on Windows.
func (Disk) Open(name string) (fs.File, error) {
	f, err := OpenShared(name)
	if err != nil {
		return nil, err
	}
	return f, nil
}

// Stat implements fs.StatFS.
func (Disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// ReadDir implements fs.ReadDirFS.
func (Disk) ReadDir(name string) (children []fs.DirEntry, err error) {
	err = RetryWhileInUse(func() (err error) {
		children, err = os.ReadDir(name)
		return err
	})
	return children, err
}

// CheckURL lets paths name the objects of a Store. A file system that embeds Disk can refuse them instead.
func (Disk) CheckURL(string) error { return nil }

// Target lets a write go anywhere. A file system that embeds Disk can refuse it, or bind it to a folder.
func (Disk) Target(target Target) (Target, error) { return target, nil }

// A localFS is Disk, or embeds it.
type localFS interface {
	CheckURL(url string) error
	Target(target Target) (Target, error)
}

// RetryWhileInUse repeats an operation on a file for a while on Windows, where it can fail because another
// program has the file open.
func RetryWhileInUse(operation func() error) error {
	const patience, pause = 2 * time.Second, 10 * time.Millisecond
	const sharingViolation = syscall.Errno(32)
	for start := time.Now(); ; time.Sleep(pause) {
		err := operation()
		inUse := runtime.GOOS == "windows" && (errors.Is(err, fs.ErrPermission) || errors.Is(err, sharingViolation))
		if !inUse || time.Since(start) > patience {
			return err
		}
	}
}
