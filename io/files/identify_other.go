//go:build !linux && !darwin

package files

import (
	"io/fs"
	"time"
)

// identify returns nothing: this system does not say when a file last changed.
func identify(fs.FileInfo) (id string, changed time.Time) { return "", time.Time{} }
