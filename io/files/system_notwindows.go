//go:build !windows

package files

import "os"

// OpenShared opens a file for reading so that it can be moved, replaced or deleted meanwhile.
func OpenShared(name string) (*os.File, error) { return os.Open(name) }
