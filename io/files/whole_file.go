package files

import (
	"context"
	"errors"
	stdio "io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/table"
)

// These serve the formats of whole tables, whose logs are files too.

// Confine returns a target as a disk lets it be written, or refuses it. The disk is a Disk, or stands in for one.
func Confine(disk fs.FS, target Target) (Target, error) {
	local, ok := disk.(localFS)
	if !ok {
		return target, errors.New("its file system cannot be written")
	}
	return local.Target(target)
}

// WriteFile makes the file at a target in one step. In the mode ErrorIfExists, only one of several writers succeeds,
// and the others get sqlerr.PathAlreadyExists.
func WriteFile(ctx context.Context, target Target, content []byte) error {
	target.Folder, target.PartitionBy = false, nil
	s := &sink{verbatim(content), target}
	begin := s.beginLocalFile
	if IsURL(target.Path) {
		begin = s.beginObject
	}
	write, err := begin(ctx, nil, nil)
	if err != nil {
		return target.failed(err)
	}
	return write.Commit()
}

// verbatim is the Encoding of a file whose content is known.
type verbatim []byte

func (verbatim) Extension() string { return "" }

func (v verbatim) NewWriter(w stdio.Writer, _ columnar.Schema) (Writer, error) {
	_, err := w.Write(v)
	return v, err
}

func (verbatim) NewEncoder() io.Encoder { return nil }
func (verbatim) Close() error           { return nil }

// RemoveWhere deletes those files under a target that pick accepts, and returns how many. It passes over hidden
// names, links, and folders other than partitions', which may hold another table.
// Pick is given paths below the target, and sees every file before any is deleted.
func RemoveWhere(ctx context.Context, target Target, pick func(table.DataFile) bool) (int, error) {
	var names []string
	consider := func(name string, info fs.FileInfo) {
		parts := strings.Split(name, "/")
		isElsewhere := slices.ContainsFunc(parts[:len(parts)-1], func(folder string) bool { return !isPartitionFolder(folder) })
		if !isElsewhere && !slices.ContainsFunc(parts, hidden) && pick(Describe(name, info)) {
			names = append(names, name)
		}
	}
	if IsURL(target.Path) {
		m, folder, err := locateObject(target)
		if err != nil {
			return 0, err
		}
		objects, err := m.List(ctx, folder, true)
		if err != nil {
			return 0, err
		}
		for _, object := range objects {
			consider(strings.TrimPrefix(object.Name, folder+"/"), objectInfo{object})
		}
		return len(names), (&storeFolder{ctx: ctx, mount: m, name: folder}).remove(names)
	}
	root, err := os.OpenRoot(target.Path)
	if err != nil {
		return 0, err
	}
	defer root.Close()
	err = fs.WalkDir(root.FS(), ".", func(name string, child fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return ignoringAbsence(err)
		case child.IsDir() && name != "." && (hidden(child.Name()) || !isPartitionFolder(child.Name())):
			return fs.SkipDir
		case child.Type().IsRegular():
			if info, err := root.Stat(filepath.FromSlash(name)); err == nil {
				consider(name, info)
			}
		}
		return ctx.Err()
	})
	if err != nil {
		return 0, err
	}
	return len(names), (&stage{root: root, target: "."}).removeFiles(names)
}
