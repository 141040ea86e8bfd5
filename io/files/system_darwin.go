package files

import (
	"os"

	"golang.org/x/sys/unix"
)

// The ways to rename.
const (
	exclusively = unix.RENAME_EXCL
	exchanging  = unix.RENAME_SWAP
)

func renameAt(fromFolder int, from string, toFolder int, to string, way uint) error {
	return unix.RenameatxNp(fromFolder, from, toFolder, to, uint32(way))
}

func startWriteback(*os.File) {}
