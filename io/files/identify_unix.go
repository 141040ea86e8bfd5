//go:build linux || darwin

package files

import (
	"fmt"
	"io/fs"
	"syscall"
	"time"
)

// identify returns what tells a file from all others, and when the system last saw it change. Both are zero if they are unknown.
func identify(info fs.FileInfo) (id string, changed time.Time) {
	stat, ok := info.Sys().(*syscall.Stat_t)
	if !ok {
		return "", time.Time{}
	}
	return fmt.Sprint(stat.Dev, stat.Ino, stat.Size), changeTime(stat)
}
