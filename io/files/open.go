package files

import (
	"context"
	"errors"
	stdio "io"
	"io/fs"
	"strconv"
	"strings"
	"sync"

	"github.com/glintdf/glint/internal/readcount"
	"github.com/glintdf/glint/internal/secret"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

// An entry is one file of a table.
type entry struct {
	table.DataFile
	// stream, unless nil, is the content of something that can be read only once.
	stream *stream
}

// Describe returns a file as a listing of its folder gives it.
func Describe(path string, info fs.FileInfo) table.DataFile {
	return table.DataFile{Path: path, Size: info.Size(), ModTime: info.ModTime(), Version: versionOf(info)}
}

// versionOf returns a text that changes when a file is written to.
func versionOf(info fs.FileInfo) string {
	if object, ok := info.(objectInfo); ok {
		return object.object.Version
	}
	return strconv.FormatInt(info.Size(), 36) + "." + strconv.FormatInt(info.ModTime().UnixNano(), 36)
}

var errChanged = errors.New("it has changed since the query began")

// An opener opens files by their paths or URLs. It is safe for concurrent use.
type opener struct {
	fsys   fs.FS
	stores Stores
	mounts sync.Map // of *mount, by scheme
}

// isLocal reports whether paths are the machine's, and so may be URLs too.
func (o *opener) isLocal() bool {
	_, local := o.fsys.(localFS)
	return local
}

// mountOf returns nil for a path of the file system.
func (o *opener) mountOf(path string) (*mount, error) {
	if !o.isLocal() || !IsURL(path) {
		return nil, nil
	}
	if err := o.fsys.(localFS).CheckURL(path); err != nil {
		return nil, err
	}
	scheme, _, _ := strings.Cut(path, "://")
	if known, ok := o.mounts.Load(scheme); ok {
		return known.(*mount), nil
	}
	m, err := mountOf(path, o.stores)
	if err != nil {
		return nil, unusablePath(err)
	}
	if web, ok := m.Store.(Web); ok {
		m.Store = web.Within(o.fsys.(localFS).CheckURL)
	}
	o.mounts.Store(scheme, m)
	return m, nil
}

// An openFile is a File until it is closed.
type openFile struct {
	File
	// close fails if the file was written to while it was open, since what was read may then be a mix of old and new.
	close func() error
}

func (o *opener) open(ctx context.Context, e *entry) (openFile, error) {
	file, err := o.openContent(ctx, e)
	file.ReaderAt = counted(file.ReaderAt, readcount.Of(ctx))
	return file, err
}

func (o *opener) openContent(ctx context.Context, e *entry) (openFile, error) {
	if e.stream != nil {
		return openStream(ctx, e.Path, e.stream)
	}
	m, err := o.mountOf(e.Path)
	if err != nil {
		return openFile{}, err
	}
	if m != nil {
		return m.open(ctx, e.DataFile)
	}
	f, err := o.fsys.Open(e.Path)
	if err != nil {
		return openFile{}, err
	}
	info, err := f.Stat()
	if err == nil && e.Version != "" && e.Version != versionOf(info) {
		err = errChanged
	}
	if err != nil {
		return openFile{}, errors.Join(err, f.Close())
	}
	content, seekable := f.(stdio.ReaderAt)
	if !seekable {
		defer f.Close()
		return openStream(ctx, e.Path, &stream{r: f})
	}
	closeUnchanged := func() error {
		now, err := f.Stat()
		if err == nil && versionOf(now) != versionOf(info) {
			err = errChanged
		}
		return errors.Join(err, f.Close())
	}
	return openFile{File{ReaderAt: content, Name: e.Path, Size: info.Size()}, closeUnchanged}, nil
}

func openStream(ctx context.Context, name string, s *stream) (openFile, error) {
	file, err := s.content(ctx)
	file.Name = secret.Redact(name)
	return openFile{file, func() error { return nil }}, err
}

// Use calls read with a file open. Its path is one of a file system, or if that is a Disk perhaps a URL.
func Use(ctx context.Context, fsys fs.FS, stores Stores, file table.DataFile, read func(File) error) error {
	return (&opener{fsys: fsys, stores: stores}).use(ctx, &entry{DataFile: file}, read)
}

// use calls read with the file open.
func (o *opener) use(ctx context.Context, e *entry, read func(File) error) (err error) {
	defer sqlerr.Recover(&err)
	file, err := o.open(ctx, e)
	if err != nil {
		return cannotRead(e.Path, err)
	}
	defer func() {
		if closeErr := file.close(); closeErr != nil { // A change explains any damage that was met.
			err = cannotRead(e.Path, closeErr)
		}
	}()
	return cannotRead(e.Path, read(file.File))
}

// cannotRead names the file in an error that does not yet have a condition.
func cannotRead(path string, err error) error {
	if err == nil || isExplained(err) {
		return err
	}
	return sqlerr.New(sqlerr.FailedReadFile, "Cannot read %s: %w.", secret.Redact(path), err)
}

func isExplained(err error) bool {
	_, named := errors.AsType[*sqlerr.Error](err)
	return named || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}
