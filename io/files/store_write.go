package files

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/sqlerr"
)

// A storeWrite is a transaction in a Store. Its files are written in a local
// folder, and leave it a piece at a time.
type storeWrite struct {
	*sink
	ctx    context.Context
	source *Source // of the target
	old    *Object
	upload Upload
	spool  string
	// Only one of file and folder is set.
	file   *partFile
	folder *folderWrite
}

func (s *sink) beginInStore(ctx context.Context, schema columnar.Schema) (io.Transaction, error) {
	m, err := mountOf(s.Path, s.Stores)
	if err != nil {
		return nil, unusablePath(err)
	}
	name, err := m.name(s.Path)
	if err != nil {
		return nil, unusablePath(err)
	}
	w := &storeWrite{sink: s, ctx: ctx, source: &Source{mount: m, paths: []string{s.Path}}}
	isFolder := s.Folder || len(s.PartitionBy) > 0 || strings.HasSuffix(s.Path, "/")
	switch old, err := m.Stat(ctx, name); {
	case errors.Is(err, fs.ErrNotExist):
		isFolder = isFolder || path.Ext(name) == "" || !strings.Contains(name, "/")
	case err != nil:
		return nil, err
	case s.Mode == io.Ignore:
		return io.Discard.Begin(ctx, schema)
	case s.Mode == io.ErrorIfExists:
		return nil, fs.ErrExist
	case isFolder && !old.Folder:
		return nil, errNotFolder
	case !strings.Contains(name, "/") && !s.addsToFolder():
		return nil, errors.New("overwriting it would empty the whole bucket")
	default:
		isFolder, w.old = old.Folder, &old
	}
	if w.upload, err = m.NewUpload(ctx, name); err != nil {
		return nil, err
	}
	if w.spool, err = os.MkdirTemp(s.SpoolDir, "glint-upload-"); err == nil && isFolder {
		err = w.startFolder(schema)
	} else if err == nil {
		err = w.startFile(schema)
	}
	if err != nil {
		return nil, errors.Join(err, w.Abort())
	}
	return w, nil
}

func (w *storeWrite) startFile(schema columnar.Schema) (err error) {
	root, err := os.OpenRoot(w.spool)
	if err != nil {
		return err
	}
	w.file = &partFile{out: output{root: root, path: "data"}}
	out := &pieces{upload: w.upload, out: &w.file.out}
	if w.old != nil && w.Mode == io.Append && w.old.Size > 0 {
		w.file.writer, err = w.appender(w.ctx, out, schema, w.source, &entry{path: w.Path, object: *w.old})
	} else {
		w.file.writer, err = w.encoding.NewWriter(out, schema)
	}
	return err
}

func (w *storeWrite) startFolder(schema columnar.Schema) error {
	folder, err := w.newFolderWrite(w.ctx, schema)
	if err == nil && w.old != nil && w.addsToFolder() {
		err = folder.checkLayout(w.source)
	}
	if err != nil {
		return err
	}
	folder.upload = w.upload
	if err = folder.start(filepath.Join(w.spool, "data"), ""); err == nil {
		w.folder = folder
	}
	return err
}

func (w *storeWrite) NewEncoder() io.Encoder {
	if w.folder != nil {
		return w.folder.NewEncoder()
	}
	return w.encoderOf(w.file.writer)
}

func (w *storeWrite) Commit() error { return errors.Join(w.failed(w.commit()), w.Abort()) }

func (w *storeWrite) commit() error {
	change := Change{LastPieces: map[string]string{}, IfAbsent: w.old == nil && w.Mode != io.Overwrite}
	parts, folders := []*partFile{w.file}, map[string]bool{}
	if w.folder != nil {
		parts = w.folder.sortedParts()
	}
	for _, p := range parts {
		change.LastPieces[p.name], folders[path.Dir(p.name)] = p.out.fullPath(), true
	}
	switch {
	case w.Mode == io.Append && w.folder != nil:
		change.IfAbsent = false
	case w.Mode == io.Append && w.old != nil:
		change.IfVersion = w.old.Version
	case w.Mode == io.Overwrite && w.folder != nil:
		change.Replaces = func(name string) bool { return !w.addsToFolder() || folders[path.Dir(name)] }
	}
	const overlappedCloses = 16
	err := inParallel(w.ctx, len(parts), overlappedCloses, func(i int) (err error) {
		defer sqlerr.Recover(&err)
		return errors.Join(parts[i].writer.Close(), parts[i].out.open(), parts[i].out.rest())
	})
	if err == nil {
		err = w.upload.Commit(change)
	}
	if w.Mode == io.Ignore && errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

func (w *storeWrite) Abort() error {
	err := w.upload.Abort()
	if w.folder != nil {
		err = errors.Join(err, w.folder.Abort())
	} else if w.file != nil {
		err = errors.Join(err, w.file.out.rest(), w.file.out.root.Close())
	}
	return w.failed(errors.Join(err, os.RemoveAll(w.spool)))
}

// pieces writes an object to a local file, and sends that off whenever it is full.
type pieces struct {
	upload Upload
	name   string
	out    *output
	sent   int
	size   int64 // of the local file
}

func (p *pieces) Write(data []byte) (written int, err error) {
	for written < len(data) && err == nil {
		if room := p.upload.PieceSize(p.sent) - p.size; room == 0 {
			err = p.send()
		} else if err = p.out.open(); err == nil {
			var n int
			n, err = p.out.file.Write(data[written:][:min(room, int64(len(data)-written))])
			written, p.size = written+n, p.size+int64(n)
		}
	}
	return written, err
}

func (p *pieces) send() error {
	full := p.out.fullPath() + "." + strconv.Itoa(p.sent)
	if err := errors.Join(p.out.rest(), os.Rename(p.out.fullPath(), full)); err != nil {
		return err
	}
	p.sent, p.size = p.sent+1, 0
	return p.upload.Send(p.name, full)
}
