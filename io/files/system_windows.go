package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows"
)

// OpenShared opens a file for reading so that it can be moved, replaced or deleted meanwhile, which os.Open forbids.
func OpenShared(name string) (*os.File, error) {
	dir, base := filepath.Split(name)
	if f, err := os.OpenInRoot(dir+".", base); err == nil || errors.Is(err, fs.ErrNotExist) {
		return f, err
	}
	return os.Open(name) // a device, or a link that leaves its folder
}

// lockFile locks a byte that no file has, since Windows keeps others from reading what is locked.
func lockFile(f *os.File) error {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	err := windows.LockFileEx(windows.Handle(f.Fd()), flags, 0, 1, 0, &windows.Overlapped{OffsetHigh: 1 << 30})
	if errors.Is(err, windows.ERROR_LOCK_VIOLATION) {
		return errLocked
	}
	return err
}
