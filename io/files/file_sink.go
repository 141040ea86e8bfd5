package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	stdio "io"
	"io/fs"
	"path/filepath"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
)

// A fileWrite is a transaction that makes one file.
type fileWrite struct {
	*sink
	writer Writer
	// reserved is the rows that the writer holds back.
	reserved memory.Pinned
	// publish makes the file visible, and cleanUp follows either ending.
	publish, cleanUp func() error
}

func (w *fileWrite) NewEncoder() io.Encoder { return fileEncoder{w.writer.NewEncoder(), w} }

func (w *fileWrite) Commit() error {
	err := w.writer.Close()
	if err == nil {
		err = w.publish()
	}
	if w.Mode == io.Ignore && errors.Is(err, fs.ErrExist) {
		err = nil
	}
	return w.failed(errors.Join(err, w.cleanUp()))
}

func (w *fileWrite) Abort() error { return w.failed(w.cleanUp()) }

type fileEncoder struct {
	io.Encoder
	write *fileWrite
}

func (e fileEncoder) Flush() error {
	w := e.write
	err := e.Encoder.Flush()
	if holding, ok := w.writer.(Holding); ok && err == nil {
		if holding.Held() > w.MostHeld {
			err = holding.Drain()
		}
		err = cmp.Or(err, w.reserved.Resize(holding.Held()))
	}
	return w.failed(err)
}

func (s *sink) beginStream(ctx context.Context, w stdio.Writer, schema columnar.Schema, cleanUp func() error) (io.Transaction, error) {
	if len(s.PartitionBy) > 0 {
		return nil, errors.Join(errors.New("partitions need a folder"), cleanUp())
	}
	writer, err := s.encoding.NewWriter(w, schema)
	if err != nil {
		return nil, errors.Join(err, cleanUp())
	}
	return &fileWrite{s, writer, memory.Pin(ctx), func() error { return nil }, cleanUp}, nil
}

func (s *sink) beginLocalFile(ctx context.Context, schema columnar.Schema, old fs.FileInfo) (io.Transaction, error) {
	stage, err := newStage(s.Path, s.Within, false)
	if err != nil {
		return nil, err
	}
	out := &output{root: stage.root, path: stage.data}
	w := &fileWrite{sink: s, reserved: memory.Pin(ctx), cleanUp: func() error { return errors.Join(out.Pause(), stage.remove()) }}
	w.publish = func() error {
		switch err := out.sync(); {
		case err != nil:
			return err
		case s.Mode == io.Append && old != nil:
			return replaceUnchanged(ctx, stage, old)
		case s.Mode == io.Overwrite:
			return stage.replace(stage.data, stage.target)
		default:
			return stage.create(stage.data, stage.target)
		}
	}
	return w.start(ctx, out, schema, &opener{fsys: stage.root.FS()}, filepath.ToSlash(stage.target), old)
}

func (s *sink) beginObject(ctx context.Context, schema columnar.Schema, old fs.FileInfo) (io.Transaction, error) {
	store, err := newStoreFolder(ctx, s.Target)
	if err != nil {
		return nil, err
	}
	condition := Condition{IfAbsent: old == nil && s.Mode != io.Overwrite}
	if s.Mode == io.Append && old != nil {
		condition.IfVersion = versionOf(old)
	}
	out := &output{root: store.spool.root, path: store.spool.data}
	w := &fileWrite{sink: s, reserved: memory.Pin(ctx), cleanUp: func() error { return errors.Join(out.Pause(), store.close()) }}
	w.publish = func() error {
		if err := cmp.Or(out.open(), out.Pause(), ctx.Err()); err != nil {
			return err
		}
		return store.upload.Publish("", out.fullPath(), condition)
	}
	return w.start(ctx, &pieces{upload: store.upload, out: out}, schema, &opener{fsys: Disk{}, stores: s.Stores}, s.Path, old)
}

// start makes the writer. That of an append begins with the rows of the old file, which an opener finds at a path.
func (w *fileWrite) start(ctx context.Context, out stdio.Writer, schema columnar.Schema, o *opener, path string, old fs.FileInfo) (_ io.Transaction, err error) {
	if old != nil && w.Mode == io.Append && old.Size() > 0 {
		w.writer, err = w.newAppender(ctx, out, schema, o, &entry{DataFile: Describe(path, old)})
	} else {
		w.writer, err = w.encoding.NewWriter(out, schema)
	}
	if err != nil {
		return nil, errors.Join(err, w.cleanUp())
	}
	return w, nil
}

func (w *fileWrite) newAppender(ctx context.Context, out stdio.Writer, schema columnar.Schema, o *opener, e *entry) (Writer, error) {
	appending, ok := w.encoding.(Appending)
	if !ok {
		return nil, errors.New("this format cannot append to a file; write to a folder instead")
	}
	old, err := o.open(ctx, e)
	if err != nil {
		return nil, err
	}
	writer, err := appending.NewAppender(ctx, out, schema, old.File)
	return writer, errors.Join(err, old.close())
}

// replaceUnchanged keeps one append from losing the rows of another.
func replaceUnchanged(ctx context.Context, stage *stage, old fs.FileInfo) error {
	lock, err := stage.awaitCommit(ctx, filepath.Dir(stage.dir()))
	if err != nil {
		return err
	}
	defer lock.release()
	if now, err := stage.root.Stat(stage.target); err != nil || versionOf(now) != versionOf(old) {
		return errors.New("it was changed during the append")
	}
	return stage.replace(stage.data, stage.target)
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
