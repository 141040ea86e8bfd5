package files

import (
	"os"

	"golang.org/x/sys/unix"
)

func renameExclusive(from, to string) error {
	return renameError(from, to, unix.RenamexNp(from, to, unix.RENAME_EXCL))
}

func exchange(from, to string) error {
	return renameError(from, to, unix.RenamexNp(from, to, unix.RENAME_SWAP))
}

func startWriteback(*os.File) {}
