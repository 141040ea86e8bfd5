//go:build !linux && !darwin

package files

import (
	"errors"
	"os"
)

func renameExclusive(_, _ string) error { return errors.ErrUnsupported }
func exchange(_, _ string) error        { return errors.ErrUnsupported }
func tryLock(string) (*os.File, error)  { return nil, errors.ErrUnsupported }
func startWriteback(*os.File)           {}

// SyncFolder does nothing: this system has no way to sync a folder.
func SyncFolder(string) error { return nil }
