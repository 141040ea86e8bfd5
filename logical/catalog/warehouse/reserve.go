package warehouse

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"runtime"
	"syscall"
)

// Even a commit that only removes files has to write first. So the warehouse keeps a file that it can give up
// when the disk is full.
const (
	reserveFile  = "reserve"
	leastReserve = 256 << 10
)

// keepReserve makes the reserve at least so large, if it can. It needs the lock.
func (w *Warehouse) keepReserve(bytes int) {
	bytes = max(bytes, leastReserve)
	if info, err := os.Stat(w.meta(reserveFile)); err == nil && info.Size() >= int64(bytes) {
		return
	}
	filler := make([]byte, 2*bytes-leastReserve)
	_, _ = rand.Read(filler) // so that no file system compresses it
	_ = os.WriteFile(w.meta(reserveFile), filler, 0o666)
}

// freeingSpace is exclusively for a change that removes files, and so must work on a full disk.
func (w *Warehouse) freeingSpace(ctx context.Context, change func() error) error {
	return w.exclusively(ctx, func() error {
		err := change()
		if !isFull(err) || os.Remove(w.meta(reserveFile)) != nil {
			return err
		}
		if err := w.settle(); err != nil {
			return err
		}
		return change()
	})
}

func isFull(err error) bool {
	const windowsDiskFull = syscall.Errno(112)
	return errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || runtime.GOOS == "windows" && errors.Is(err, windowsDiskFull)
}
