package files

import (
	"os"

	"golang.org/x/sys/unix"
)

// The ways to rename.
const (
	exclusively = unix.RENAME_NOREPLACE
	exchanging  = unix.RENAME_EXCHANGE
)

var renameAt = unix.Renameat2

// startWriteback has the disk work while the query does, rather than at the
// final sync. It is only advice.
func startWriteback(f *os.File) {
	_ = unix.SyncFileRange(int(f.Fd()), 0, 0, unix.SYNC_FILE_RANGE_WRITE)
}
