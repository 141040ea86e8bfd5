package files

import (
	"bytes"
	"context"
	"errors"
	stdio "io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/sqlerr"
)

// A Source says where a table's files are. Making one does no I/O.
type Source struct {
	store  fs.FS
	paths  []string
	stream *stream
	// located, unless nil, takes the place of paths.
	located []io.Location
	mount   *mount // instead of store, once URLs are connected
}

// Paths returns the files, folders and globs at the given local paths, or at
// the URLs of a registered Store.
func Paths(paths ...string) *Source { return OnDisk(Disk{}, paths...) }

// OnDisk is Paths through a file system that stands in for Disk.
func OnDisk(disk fs.FS, paths ...string) *Source {
	s := &Source{store: disk}
	for _, path := range paths {
		s.paths = append(s.paths, filepath.ToSlash(LocalPath(path)))
	}
	return s
}

// InFS returns the files, folders and globs at the given paths of a file system.
func InFS(fsys fs.FS, paths ...string) *Source { return &Source{store: fsys, paths: paths} }

// Reader returns the one file that is the rest of r. The first query reads it to
// its end, and later ones see the same bytes.
func Reader(r stdio.Reader) *Source {
	return &Source{paths: []string{"<reader>"}, stream: &stream{r: r}}
}

func (s *Source) String() string { return strings.Join(s.paths, ", ") }

// LocalPath turns a file: URI into a path, and returns any other text as it is.
func LocalPath(path string) string {
	if u, err := url.Parse(path); err == nil && u.Scheme == "file" && u.Host == "" && u.Path != "" {
		return filepath.FromSlash(u.Path)
	}
	return path
}

// Disk is the machine's files. Unlike os.DirFS, it takes any path. A file system
// that embeds it counts as local too.
type Disk struct{}

// Open implements fs.FS.
func (Disk) Open(name string) (fs.File, error) { return os.Open(name) }

// Stat implements fs.StatFS.
func (Disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// ReadDir implements fs.ReadDirFS.
func (Disk) ReadDir(name string) ([]fs.DirEntry, error) { return os.ReadDir(name) }

// An entry is one file of a table.
type entry struct {
	path string
	info fs.FileInfo
	// object stands for info in a Store.
	object Object
	// stream, unless nil, is the content of something that can be read only once.
	stream *stream
	// folders are the name=value folders between the table's root and the file.
	folders []string
	part    Part
}

// open returns the file's content, and what must be called when it is done with.
func (s *Source) open(ctx context.Context, e *entry) (File, func() error, error) {
	if e.stream != nil {
		file, err := e.stream.content(ctx)
		file.Name = e.path
		return file, func() error { return nil }, err
	}
	if s.mount != nil {
		return s.mount.open(ctx, e)
	}
	f, err := s.store.Open(e.path)
	if err != nil {
		return File{}, nil, err
	}
	info, err := f.Stat()
	if err != nil {
		return File{}, nil, errors.Join(err, f.Close())
	}
	if e.part == nil {
		e.info = info
	} else if changed(e.info, info) {
		return File{}, nil, errors.Join(errors.New("it has changed since its schema was read"), f.Close())
	}
	file := File{Name: e.path, Size: info.Size()}
	var seekable bool
	if file.ReaderAt, seekable = f.(stdio.ReaderAt); seekable && info.Mode().IsRegular() {
		return file, f.Close, nil
	}
	defer f.Close()
	copied := &stream{r: f}
	if !info.Mode().IsRegular() { // a pipe
		e.stream = copied
	}
	file, err = copied.content(ctx)
	file.Name = e.path
	return file, func() error { return nil }, err
}

// use calls read with the file open.
func (s *Source) use(ctx context.Context, e *entry, read func(File) error) (err error) {
	defer sqlerr.Recover(&err)
	file, release, err := s.open(ctx, e)
	if err != nil {
		return e.failed(err)
	}
	defer func() { err = errors.Join(err, release()) }()
	return e.failed(read(file))
}

// failed names the file in an error that does not yet have a condition.
func (e *entry) failed(err error) error {
	if err == nil || isExplained(err) {
		return err
	}
	return sqlerr.New(sqlerr.FailedReadFile, "Cannot read %s: %w.", e.path, err)
}

func isExplained(err error) bool {
	_, named := errors.AsType[*sqlerr.Error](err)
	return named || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

func changed(before, now fs.FileInfo) bool {
	return now.Size() != before.Size() || !now.ModTime().Equal(before.ModTime())
}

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
