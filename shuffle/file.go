package shuffle

import (
	"context"
	"crypto/rand"
	"io"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/sqlerr"
)

// A File is a spill file. It is used concurrently, and ceases to exist when closed.
type File interface {
	io.ReaderAt
	io.WriterAt
	io.Closer
}

// A FileSystem creates spill files in a folder.
type FileSystem func(dir string) (File, error)

// Disk creates real files. They are private to the user and lose their name at once, so the operating
// system reclaims them however the process ends.
func Disk(dir string) (File, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	return createNameless(filepath.Join(dir, "glint-"+rand.Text()+".spill"))
}

type fileSystemKey struct{}

// WithFileSystem returns a context whose queries spill to fs rather than to Disk.
func WithFileSystem(ctx context.Context, fs FileSystem) context.Context {
	return context.WithValue(ctx, fileSystemKey{}, fs)
}

// An extent is a range of a data file that holds whole frames.
type extent struct{ start, end int64 }

func (e extent) size() int64 { return e.end - e.start }

// A dataFile is a spill file that many goroutines append to and read.
type dataFile struct {
	file File
	dir  string
	size atomic.Int64
}

func (s *Shuffle) createFile() (*dataFile, error) {
	create, ok := s.account.Scope().Context().Value(fileSystemKey{}).(FileSystem)
	if !ok {
		create = Disk
	}
	f := &dataFile{dir: config.SpillDir.Get(s.settings)}
	var err error
	if f.file, err = create(f.dir); err != nil {
		return nil, f.failed("create", err)
	}
	return f, nil
}

func (f *dataFile) append(frames []byte) (offset int64, err error) {
	offset = f.size.Add(int64(len(frames))) - int64(len(frames))
	_, err = f.file.WriteAt(frames, offset)
	return offset, f.failed("write", err)
}

// read appends an extent to a buffer from memory.Alloc.
func (f *dataFile) read(buffer []byte, e extent) ([]byte, error) {
	start, size := len(buffer), int(e.size())
	buffer = memory.Extend(buffer, size)[:start+size]
	_, err := f.file.ReadAt(buffer[start:], e.start)
	return buffer, f.failed("read", err)
}

func (f *dataFile) close() error { return f.failed("close", f.file.Close()) }

func (f *dataFile) failed(action string, cause error) error {
	if cause == nil {
		return nil
	}
	return sqlerr.New(sqlerr.SpillFailed, "Cannot %s a spill file in %s (set by %s): %w", action, f.dir, config.SpillDir.Key(), cause)
}
