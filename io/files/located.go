package files

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
)

// Located returns the files at locations whose partitions a catalog knows. Their
// paths are not globs, and their folders' names mean nothing.
func Located(fsys fs.FS, locations []io.Location) *Source {
	return &Source{store: fsys, located: append([]io.Location{}, locations...)}
}

func (l *listing) listLocated(locations []io.Location) ([]*entry, error) {
	l.options.NoPartitions = true
	tree, inStore := l.store.(*objectTree)
	for _, location := range locations {
		name := filepath.ToSlash(location.Path)
		info, err := fs.Stat(l.store, name)
		switch {
		case errors.Is(err, fs.ErrNotExist) && location.MayBeMissing:
			continue
		case err != nil:
		case info.IsDir() && inStore:
			err = l.addObjects(tree, name, Folders(location.Partition))
		case info.IsDir():
			err = l.addFolder(name, Folders(location.Partition), []fs.FileInfo{info})
		default:
			err = l.addFile(name, Folders(location.Partition))
		}
		if err != nil {
			return nil, (&entry{path: name}).failed(err)
		}
	}
	return l.entries, nil
}

// List returns the source's files, each with the partition that its folders name.
func (s *Source) List(ctx context.Context, stores Stores) ([]io.Location, error) {
	s, err := s.connect(stores)
	if err != nil {
		return nil, err
	}
	entries, err := s.list(ctx, ReadOptions{})
	locations := make([]io.Location, len(entries))
	for i, e := range entries {
		locations[i] = io.Location{Path: e.path, Partition: strings.Join(e.folders, "/")}
	}
	return locations, err
}

// Folders splits the name of a partition into its name=value folders.
func Folders(partition string) []string {
	return strings.FieldsFunc(partition, func(r rune) bool { return r == '/' })
}

// PartitionColumns returns the names of the columns that a partition's name has.
func PartitionColumns(partition string) []string {
	return (&entry{folders: Folders(partition)}).partitionNames()
}

// PartitionValues reads the names of partitions, and returns a vector for each of
// the columns, which must be those that the names have.
func PartitionValues(partitions []string, columns columnar.Schema, zone *temporal.Zone) ([]*columnar.Vector, error) {
	entries := make([]*entry, len(partitions))
	for i, partition := range partitions {
		entries[i] = &entry{path: partition, folders: Folders(partition)}
	}
	parsed, err := partitionColumns(entries, columns, zone)
	values := make([]*columnar.Vector, len(parsed))
	for i, column := range parsed {
		values[i] = column.values
	}
	return values, err
}
