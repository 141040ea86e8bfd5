package files

import (
	"bytes"
	"context"
	"errors"
	stdio "io"
	"io/fs"
	"os"
	"runtime"
	"sync"
)

// A stream keeps the bytes of a reader so that they can be read at any offset:
// in memory if they are few, else in a temporary file that has no name.
type stream struct {
	mu    sync.Mutex
	r     stdio.Reader
	done  bool
	head  bytes.Buffer
	spool *os.File
	size  int64
}

const largestInMemory = 16 << 20

// content carries on from where a cancelled or failed call stopped.
func (s *stream) content(ctx context.Context) (File, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for !s.done {
		if err := ctx.Err(); err != nil {
			return File{}, err
		}
		if err := s.copySome(); err != nil {
			return File{}, err
		}
	}
	if s.spool != nil {
		return File{ReaderAt: s, Size: s.size}, nil
	}
	return File{ReaderAt: bytes.NewReader(s.head.Bytes()), Size: int64(s.head.Len())}, nil
}

// ReadAt keeps the stream, and so its file, alive while it is being read.
func (s *stream) ReadAt(p []byte, offset int64) (int, error) {
	defer runtime.KeepAlive(s)
	return s.spool.ReadAt(p, offset)
}

func (s *stream) copySome() error {
	_, err := stdio.CopyN(&s.head, s.r, 256<<10)
	ended := errors.Is(err, stdio.EOF)
	if err != nil && !ended {
		return err
	}
	if s.spool == nil && s.head.Len() > largestInMemory {
		if s.spool, err = os.CreateTemp("", "glint-stream-"); err != nil {
			return err
		}
		// Windows removes a file only once it is closed.
		named := os.Remove(s.spool.Name()) != nil
		runtime.AddCleanup(s, func(f *os.File) {
			if _ = f.Close(); named {
				_ = os.Remove(f.Name())
			}
		}, s.spool)
	}
	if s.spool != nil {
		n, err := s.head.WriteTo(s.spool)
		if s.size += n; err != nil {
			return err
		}
		if ended {
			s.head = bytes.Buffer{}
		}
	}
	s.done = ended
	return nil
}

// A pipe is a file that can be read only once. It is open from its first read to its end.
type pipe struct {
	fsys fs.FS
	path string
	file fs.File
}

func (p *pipe) Read(data []byte) (n int, err error) {
	if p.file == nil {
		if p.file, err = p.fsys.Open(p.path); err != nil {
			return 0, err
		}
	}
	n, err = p.file.Read(data)
	if errors.Is(err, stdio.EOF) {
		_ = p.file.Close() // All of it has been read.
	}
	return n, err
}
