package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	stdio "io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/sqlerr"
)

// A Target says where a write goes.
type Target struct {
	// Path is one file if it has an extension, and otherwise a folder. Whatever is
	// already there keeps its kind, and a trailing slash always means a folder.
	Path string
	// Within, unless empty, is a folder around Path that the write cannot leave by any link. Both must be absolute.
	Within string
	// Writer, unless nil, takes the bytes of one file instead. It is not closed.
	Writer stdio.Writer
	// Folder makes Path a folder whatever its name.
	Folder bool
	// PartitionBy names the columns that become name=value folders.
	PartitionBy []string
	Mode        io.Mode
	// OnlyWrittenPartitions makes an overwrite keep the partitions that get no rows.
	OnlyWrittenPartitions bool
	// Zone is that of timestamps in folders' names; nil is UTC.
	Zone *temporal.Zone
	// MostHeld bounds the bytes of rows that wait to be written in larger groups.
	// The default is DefaultMostHeld.
	MostHeld int64
	// Stores, unless nil, finds the Store of a Path that is a URL. The pieces
	// of its files wait in SpoolDir, by default the system's temporary folder.
	Stores   Stores
	SpoolDir string
}

// DefaultMostHeld lets a few dozen partitions fill their row groups at once.
const DefaultMostHeld = 256 << 20

// NewSink returns a sink that writes files aside, and moves them into place when
// they are whole.
func NewSink(encoding Encoding, target Target) io.Sink {
	target.Path, target.MostHeld = LocalPath(target.Path), cmp.Or(target.MostHeld, DefaultMostHeld)
	return &sink{encoding: encoding, Target: target}
}

type sink struct {
	encoding Encoding
	Target
	// reserved is the rows that one transaction's writers hold back.
	reserved memory.Pinned
}

var errNotFolder = errors.New("it is a file, and a folder is needed")

func (s *sink) Begin(ctx context.Context, schema columnar.Schema) (io.Transaction, error) {
	if s = (&sink{s.encoding, s.Target, memory.Pin(ctx)}); s.Writer != nil {
		return s.beginStream(s.Writer, schema, func() error { return nil })
	}
	transaction, err := s.begin(ctx, schema)
	return transaction, s.failed(err)
}

func (s *sink) begin(ctx context.Context, schema columnar.Schema) (io.Transaction, error) {
	if s.Path == "" {
		return nil, errors.New("the path is empty")
	}
	names := map[string]bool{}
	for _, f := range schema {
		if names[f.Name] {
			return nil, sqlerr.New(sqlerr.ColumnAlreadyExists, "The column `%s` appears twice. Rename one before writing a file.", f.Name)
		}
		names[f.Name] = true
	}
	if IsURL(s.Path) {
		return s.beginInStore(ctx, schema)
	}
	old, err := os.Stat(s.Path)
	isFolder := s.Folder || len(s.PartitionBy) > 0 || os.IsPathSeparator(s.Path[len(s.Path)-1])
	switch {
	case errors.Is(err, fs.ErrNotExist):
		isFolder = isFolder || filepath.Ext(s.Path) == ""
	case err != nil:
		return nil, err
	case !old.IsDir() && !old.Mode().IsRegular() && s.Within != "":
		return nil, errors.New("it is a pipe or a device")
	case !old.IsDir() && !old.Mode().IsRegular():
		device, err := os.OpenFile(s.Path, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		return s.beginStream(device, schema, device.Close)
	case s.Mode == io.Ignore:
		return io.Discard.Begin(ctx, schema)
	case s.Mode == io.ErrorIfExists:
		return nil, fs.ErrExist
	case isFolder && !old.IsDir():
		return nil, errNotFolder
	default:
		isFolder = old.IsDir()
	}
	if isFolder {
		return s.beginFolder(ctx, schema, old)
	}
	return s.beginFile(ctx, schema, old)
}

// failed names the target in an error that does not yet have a condition.
func (s *sink) failed(err error) error {
	switch {
	case err == nil || isExplained(err):
		return err
	case errors.Is(err, fs.ErrExist):
		return sqlerr.New(sqlerr.PathAlreadyExists, "Path %s already exists. To replace it, write in the mode overwrite: Mode(frame.Overwrite).", s.Path)
	default:
		return sqlerr.New(sqlerr.WriteFailed, "Cannot write %s: %w.", cmp.Or(s.Path, "the output"), err)
	}
}

// A fileWrite is a transaction with one Writer.
type fileWrite struct {
	*sink
	writer Writer
	// publish makes the file visible, and cleanUp follows either ending.
	publish, cleanUp func() error
}

func (w *fileWrite) NewEncoder() io.Encoder { return w.encoderOf(w.writer) }

func (w *fileWrite) Commit() error {
	err := w.writer.Close()
	if err == nil {
		err = w.publish()
	}
	return w.failed(errors.Join(err, w.cleanUp()))
}

func (w *fileWrite) Abort() error { return w.failed(w.cleanUp()) }

// A fileEncoder is an encoder of a write's only file.
type fileEncoder struct {
	io.Encoder
	sink   *sink
	writer Writer
}

func (s *sink) encoderOf(w Writer) io.Encoder { return fileEncoder{w.NewEncoder(), s, w} }

func (e fileEncoder) Flush() error {
	err := e.Encoder.Flush()
	if holding, ok := e.writer.(Holding); ok && err == nil {
		if holding.Held() > e.sink.MostHeld {
			err = holding.Drain()
		}
		err = cmp.Or(err, e.sink.reserved.Resize(holding.Held()))
	}
	return e.sink.failed(err)
}

func (s *sink) beginStream(w stdio.Writer, schema columnar.Schema, cleanUp func() error) (io.Transaction, error) {
	if len(s.PartitionBy) > 0 {
		return nil, s.failed(errors.Join(errors.New("partitions need a folder"), cleanUp()))
	}
	writer, err := s.encoding.NewWriter(w, schema)
	if err != nil {
		return nil, s.failed(errors.Join(err, cleanUp()))
	}
	return &fileWrite{s, writer, func() error { return nil }, cleanUp}, nil
}

func (s *sink) beginFile(ctx context.Context, schema columnar.Schema, old fs.FileInfo) (io.Transaction, error) {
	stage, err := newStage(s.Path, s.Within, false)
	if err != nil {
		return nil, err
	}
	out := &output{root: stage.root, path: stage.data}
	w := &fileWrite{sink: s, cleanUp: func() error { return errors.Join(out.rest(), stage.remove()) }}
	w.publish = func() error {
		if err := out.sync(); err != nil {
			return err
		}
		if s.Mode == io.Append && old != nil {
			return replaceUnchanged(stage, old)
		}
		return s.publish(stage, old)
	}
	if old != nil && s.Mode == io.Append && old.Size() > 0 {
		w.writer, err = s.appender(ctx, out, schema, InFS(stage.root.FS()), &entry{path: filepath.ToSlash(stage.target)})
	} else {
		w.writer, err = s.encoding.NewWriter(out, schema)
	}
	if err != nil {
		return nil, errors.Join(err, w.cleanUp())
	}
	return w, nil
}

// publish moves what is staged to the target, where old was when the write began.
func (s *sink) publish(stage *stage, old fs.FileInfo) error {
	if old != nil || s.Mode == io.Overwrite {
		return stage.replace(stage.data, stage.target)
	}
	err := stage.create(stage.data, stage.target)
	if s.Mode == io.Ignore && errors.Is(err, fs.ErrExist) {
		return nil
	}
	return err
}

// replaceUnchanged keeps one append from losing the rows of another.
func replaceUnchanged(stage *stage, old fs.FileInfo) error {
	if lock, err := stage.tryLock(stage.target); err == nil {
		defer lock.Close()
	} else if errors.Is(err, errLocked) {
		return err
	}
	if now, err := stage.root.Stat(stage.target); err != nil || changed(old, now) {
		return errors.New("it was changed during the append")
	}
	return stage.replace(stage.data, stage.target)
}

func (s *sink) appender(ctx context.Context, out stdio.Writer, schema columnar.Schema, source *Source, e *entry) (writer Writer, err error) {
	appending, ok := s.encoding.(Appending)
	if !ok {
		return nil, errors.New("this format cannot append to a file; write to a folder instead")
	}
	old, release, err := source.open(ctx, e)
	if err != nil {
		return nil, err
	}
	writer, err = appending.NewAppender(ctx, out, schema, old)
	return writer, errors.Join(err, release())
}

// CopyRows serves the NewAppender of a format that reads back exactly what it
// wrote: it passes a part's rows, which must have the schema, through a Writer.
func CopyRows(ctx context.Context, to Writer, schema columnar.Schema, part Part, file File) error {
	const runBytes = 32 << 20
	if !part.Schema().Equal(schema) {
		return fmt.Errorf("it has the columns (%v), and the new rows have (%v)", part.Schema(), schema)
	}
	scan, err := part.Scan(ctx, file, io.RequestAll(schema))
	if err != nil {
		return err
	}
	encoder := to.NewEncoder()
	flush := func(a *columnar.Arena) error {
		if err := cmp.Or(ctx.Err(), encoder.Seal(a)); err != nil {
			return err
		}
		return encoder.Flush()
	}
	err = io.ForEachBatch(scan, len(schema), func(a *columnar.Arena, batch *columnar.Batch) error {
		if err := encoder.Append(a, batch); err != nil || encoder.Size() < runBytes {
			return err
		}
		return flush(a)
	})
	if err != nil {
		return err
	}
	a := columnar.BorrowArena()
	defer a.Return()
	return flush(a)
}
