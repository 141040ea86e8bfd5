package files

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	stdio "io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/fieldnames"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/sqlerr"
)

// A folderWrite is a transaction that makes one file in each partition's folder,
// or without partition columns one in the target itself.
type folderWrite struct {
	*sink
	ctx   context.Context
	stage *stage
	old   fs.FileInfo
	name  string // of every file
	// upload, unless nil, takes the files to a Store.
	upload Upload

	// keys are the partition columns' positions, and values the others'.
	schema, content columnar.Schema
	keys, values    []int

	mu    sync.Mutex // guards parts, which encoders add to as they seal
	parts map[string]*partFile
	held  int64 // by all the writers
}

// A partFile is the new file of one partition.
type partFile struct {
	folder string // below the target
	name   string // in an Upload
	out    output
	writer Writer
	held   int64
}

func (s *sink) newFolderWrite(ctx context.Context, schema columnar.Schema) (*folderWrite, error) {
	w := &folderWrite{sink: s, ctx: ctx, schema: schema, parts: map[string]*partFile{}}
	// Names sort by time, so that appended rows are read after the old ones.
	w.name = partPrefix + time.Now().UTC().Format("20060102-150405.000000") + "-" + rand.Text()[:8] + s.encoding.Extension()
	if err := w.splitColumns(); err != nil {
		return nil, err
	}
	_, err := s.encoding.NewWriter(stdio.Discard, w.content)
	return w, err
}

func (s *sink) beginFolder(ctx context.Context, schema columnar.Schema, old fs.FileInfo) (io.Transaction, error) {
	w, err := s.newFolderWrite(ctx, schema)
	if err != nil {
		return nil, err
	}
	if w.old = old; w.keepsOld() {
		err = w.checkLayout(Paths(s.Path))
	} else if old != nil {
		err = checkReplaceable(s.Path)
	}
	if err == nil {
		err = w.start(s.Path, s.Within)
	}
	if err != nil {
		return nil, err
	}
	return w, nil
}

// start makes the stage for a local path.
func (w *folderWrite) start(target, within string) (err error) {
	if w.stage, err = newStage(target, within, w.keepsOld()); err != nil {
		return err
	}
	if len(w.keys) == 0 {
		_, err = w.part(".")
	} else {
		err = w.stage.root.Mkdir(w.stage.data, 0o777)
	}
	if err != nil {
		return errors.Join(err, w.Abort())
	}
	return nil
}

// keepsOld reports whether the target folder stays, and gains files.
func (w *folderWrite) keepsOld() bool { return w.old != nil && w.addsToFolder() }

func (s *sink) addsToFolder() bool {
	return s.Mode == io.Append || s.OnlyWrittenPartitions && len(s.PartitionBy) > 0
}

func (w *folderWrite) splitColumns() error {
	for _, name := range w.PartitionBy {
		i := find(w.schema, name)
		switch {
		case i < 0:
			return sqlerr.New(sqlerr.UnresolvedColumn, "There is no column `%s` to partition by.%s", name, sqlerr.Suggest(name, fieldnames.Of(w.schema)))
		case slices.Contains(w.keys, i):
			return sqlerr.New(sqlerr.ColumnAlreadyExists, "The column `%s` is named twice as a partition column.", name)
		case w.schema[i].Type.IsNested() || name == "":
			return sqlerr.New("INVALID_PARTITION_COLUMN_DATA_TYPE", "Cannot partition by `%s`, of type %v.", name, w.schema[i].Type)
		}
		w.keys = append(w.keys, i)
	}
	for i, f := range w.schema {
		if !slices.Contains(w.keys, i) {
			w.values, w.content = append(w.values, i), append(w.content, f)
		}
	}
	if len(w.keys) > 0 && len(w.values) == 0 {
		return sqlerr.New("ALL_PARTITION_COLUMNS_NOT_ALLOWED", "Cannot use all columns for partition columns.")
	}
	return nil
}

// checkLayout refuses to add files that would make the folder unreadable.
func (w *folderWrite) checkLayout(target *Source) error {
	entries, err := target.list(w.ctx, ReadOptions{})
	if err == nil && len(entries) > 0 && !sameNames(entries[0].partitionNames(), w.PartitionBy) {
		return fmt.Errorf("it is partitioned by %q, and the new rows by %q", entries[0].partitionNames(), w.PartitionBy)
	}
	return err
}

// checkReplaceable catches a path such as "." or "/", which is never meant.
func checkReplaceable(path string) error {
	target, err := os.Stat(path)
	if err != nil {
		return err
	}
	for _, locate := range []func() (string, error){os.Getwd, os.UserHomeDir} {
		dir, err := locate()
		for below := ""; err == nil && dir != below; below, dir = dir, filepath.Dir(dir) {
			if info, err := os.Stat(dir); err == nil && os.SameFile(info, target) {
				return errors.New("overwriting it would delete the working or the home directory")
			}
		}
	}
	return nil
}

// part returns the file of a partition, starting it if need be.
func (w *folderWrite) part(folder string) (*partFile, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if p := w.parts[folder]; p != nil {
		return p, nil
	}
	dir := filepath.Join(w.stage.data, folder)
	if err := w.stage.root.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return nil, err
	}
	if err := w.stage.root.Mkdir(dir, 0o777); errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("the file system cannot tell the partition %s from another", folder)
	} else if err != nil {
		return nil, err
	}
	p := &partFile{folder: folder, out: output{root: w.stage.root, path: filepath.Join(dir, w.name)}}
	var out stdio.Writer = &p.out
	if w.upload != nil {
		p.name = filepath.ToSlash(filepath.Join(folder, w.name))
		out = &pieces{upload: w.upload, name: p.name, out: &p.out}
	}
	var err error
	p.writer, err = w.encoding.NewWriter(out, w.content)
	w.parts[folder] = p
	return p, errors.Join(err, p.out.rest())
}

func (w *folderWrite) NewEncoder() io.Encoder {
	if len(w.keys) == 0 {
		return w.encoderOf(w.parts["."].writer)
	}
	return newPartitioner(w)
}

// flushed follows each flush to a part, and bounds what all the writers hold back.
func (w *folderWrite) flushed(p *partFile) error {
	if holding, ok := p.writer.(Holding); ok {
		w.held += holding.Held() - p.held
		p.held = holding.Held()
	}
	if err := p.out.rest(); err != nil || w.held <= w.MostHeld {
		return cmp.Or(err, w.reserved.Resize(w.held))
	}
	parts := w.sortedParts()
	slices.SortStableFunc(parts, func(a, b *partFile) int { return cmp.Compare(b.held, a.held) })
	for ; w.held > w.MostHeld/2; parts = parts[1:] {
		largest := parts[0]
		if err := errors.Join(largest.writer.(Holding).Drain(), largest.out.rest()); err != nil {
			return err
		}
		w.held, largest.held = w.held-largest.held, 0
	}
	return w.reserved.Resize(w.held)
}

func (w *folderWrite) sortedParts() []*partFile {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.SortedFunc(maps.Values(w.parts), func(a, b *partFile) int { return strings.Compare(a.folder, b.folder) })
}

func (w *folderWrite) Commit() error { return errors.Join(w.failed(w.commit()), w.Abort()) }

func (w *folderWrite) commit() error {
	const overlappedSyncs = 16
	parts := w.sortedParts()
	err := inParallel(w.ctx, len(parts), overlappedSyncs, func(i int) (err error) {
		defer sqlerr.Recover(&err)
		return cmp.Or(parts[i].writer.Close(), parts[i].out.sync(), syncFolder(w.stage.root.Open, filepath.Dir(parts[i].out.path)))
	})
	switch {
	case err != nil:
		return err
	case w.keepsOld():
		return w.addToOld(parts)
	}
	if err := w.stage.root.WriteFile(filepath.Join(w.stage.data, "_SUCCESS"), nil, 0o666); err != nil {
		return err
	}
	if err = w.publish(w.stage, w.old); w.Mode == io.Append && errors.Is(err, fs.ErrExist) {
		return w.addToOld(parts) // another write has made the folder meanwhile
	}
	return err
}

// addToOld moves the files into a target that stays.
func (w *folderWrite) addToOld(parts []*partFile) error {
	switch {
	case w.Mode == io.Overwrite:
		return w.swapPartitions(parts)
	case len(parts) > 1:
		return w.stage.whilePending(w.name, func() error { return w.moveIn(parts) })
	default:
		return w.moveIn(parts)
	}
}

func (w *folderWrite) moveIn(parts []*partFile) error {
	for _, p := range parts {
		folder := filepath.Join(w.stage.target, p.folder)
		if err := w.stage.root.MkdirAll(folder, 0o777); err != nil {
			return err
		}
		if err := w.stage.create(p.out.path, filepath.Join(folder, w.name)); err != nil {
			return err
		}
	}
	return nil
}

// swapPartitions replaces each partition's folder. A failure takes back those that went before.
func (w *folderWrite) swapPartitions(parts []*partFile) error {
	folders := func(p *partFile) (from, to string) {
		return filepath.Dir(p.out.path), filepath.Join(w.stage.target, p.folder)
	}
	for i, p := range parts {
		from, to := folders(p)
		err := w.stage.root.MkdirAll(filepath.Dir(to), 0o777)
		if err == nil {
			err = w.stage.replace(from, to)
		}
		if err == nil {
			continue
		}
		for _, p := range parts[:i] {
			from, to := folders(p)
			if _, missing := w.stage.root.Stat(from); missing == nil { // the old partition
				err = errors.Join(err, w.stage.replace(from, to))
			} else {
				err = errors.Join(err, w.stage.root.Rename(to, from))
			}
		}
		return err
	}
	return nil
}

func (w *folderWrite) Abort() error {
	var err error
	for _, p := range w.sortedParts() {
		err = errors.Join(err, p.out.rest())
	}
	return w.failed(errors.Join(err, w.stage.remove()))
}
