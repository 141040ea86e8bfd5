//go:build !linux && !darwin

package files

import (
	"errors"
	"os"
)

func renameExclusive(_, _ string) error { return errors.ErrUnsupported }
func exchange(_, _ string) error        { return errors.ErrUnsupported }
func tryLock(string) (*os.File, error)  { return nil, errors.ErrUnsupported }
func syncFolder(string) error           { return nil }
func startWriteback(*os.File)           {}
