//go:build linux || darwin

package files

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// rename fails with errors.ErrUnsupported on a file system, such as NFS, that has only the plain way.
func (s *stage) rename(from, to string, way uint) error {
	source, err := s.root.Open(filepath.Dir(from))
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := s.root.Open(filepath.Dir(to))
	if err != nil {
		return err
	}
	defer target.Close()
	switch err := renameAt(int(source.Fd()), filepath.Base(from), int(target.Fd()), filepath.Base(to), way); {
	case err == nil:
		return nil
	case errors.Is(err, unix.EINVAL):
		return errors.ErrUnsupported
	default:
		return &os.LinkError{Op: "rename", Old: from, New: to, Err: err}
	}
}

func lockFile(f *os.File) error {
	err := unix.Flock(int(f.Fd()), unix.LOCK_EX|unix.LOCK_NB)
	if errors.Is(err, unix.EWOULDBLOCK) {
		return errLocked
	}
	return err
}

func syncFolder(open func(string) (*os.File, error), dir string) error {
	f, err := open(dir)
	if err != nil {
		return err
	}
	defer f.Close()
	if err := f.Sync(); !errors.Is(err, unix.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	return nil
}
