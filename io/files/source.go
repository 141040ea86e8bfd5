package files

import (
	"context"
	stdio "io"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/glintdf/glint/io/table"
)

// A Source says where a table's files are. Making one does no I/O.
type Source struct {
	fsys   fs.FS
	paths  []string
	stream *stream
	// located, unless nil, takes the place of paths.
	located []Location
}

// A Location is a file or a folder that a catalog says holds rows of a partition. If it does not exist, it holds none.
type Location struct {
	// Path is no glob, and the names of its folders mean nothing.
	Path      string
	Partition table.Partition
}

// Paths returns the files, folders and globs at the given local paths, or at
// the URLs of a registered Store.
func Paths(paths ...string) *Source { return OnDisk(Disk{}, paths...) }

// OnDisk is Paths through a file system that stands in for Disk.
func OnDisk(disk fs.FS, paths ...string) *Source {
	s := &Source{fsys: disk}
	for _, path := range paths {
		s.paths = append(s.paths, filepath.ToSlash(LocalPath(path)))
	}
	return s
}

// InFS returns the files, folders and globs at the given paths of a file system.
func InFS(fsys fs.FS, paths ...string) *Source { return &Source{fsys: fsys, paths: paths} }

// Reader returns the one file that is the rest of r. The first query reads it to
// its end, and later ones see the same bytes.
func Reader(r stdio.Reader) *Source {
	return &Source{paths: []string{"<reader>"}, stream: &stream{r: r}}
}

// Located returns the files at locations whose partitions a catalog knows.
func Located(disk fs.FS, locations []Location) *Source {
	return &Source{fsys: disk, located: append([]Location{}, locations...)}
}

func (s *Source) String() string { return strings.Join(s.paths, ", ") }

// OnlyPath returns the source's path and the file system that it is in, if it has exactly one.
func (s *Source) OnlyPath() (_ fs.FS, path string, ok bool) {
	if len(s.paths) != 1 || s.stream != nil {
		return nil, "", false
	}
	return s.fsys, s.paths[0], true
}

// List returns the source's files. Unless they are Located, their partitions have names but no values.
func (s *Source) List(ctx context.Context, stores Stores) ([]table.DataFile, error) {
	entries, err := s.list(ctx, ReadOptions{Stores: stores})
	listed := make([]table.DataFile, len(entries))
	for i, e := range entries {
		listed[i] = e.DataFile
	}
	return listed, err
}
