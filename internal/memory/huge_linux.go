package memory

import "golang.org/x/sys/unix"

// preferHugePages asks for large pages under one buffer. It is only a hint.
func preferHugePages(buffer []byte) { _ = unix.Madvise(buffer, unix.MADV_HUGEPAGE) }
