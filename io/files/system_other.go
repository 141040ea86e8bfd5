//go:build !linux && !darwin

package files

import (
	"errors"
	"os"
)

// The ways to rename, of which this system has neither.
const exclusively, exchanging = 0, 1

func (*stage) rename(_, _ string, _ uint) error { return errors.ErrUnsupported }
func startWriteback(*os.File)                   {}

// syncFolder does nothing: this system has no way to sync a folder.
func syncFolder(func(string) (*os.File, error), string) error { return nil }
