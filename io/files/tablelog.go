package files

import (
	"context"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

// The folder of a Delta, Hudi or Iceberg table keeps files that its log has removed, and lacks the log's deletions.
// Read as plain files, it gives wrong rows.

// tableLogs has the format that each name of a log's folder belongs to.
var tableLogs = map[string]string{"_delta_log": "Delta Lake", ".hoodie": "Hudi"}

const icebergLog, icebergData = "metadata", "data"

func hasTableLog(dir, format string) error {
	return sqlerr.New("INCOMPATIBLE_TABLE_FORMAT", "%s is a table in the format %s. Its files include rows that its log has removed, "+
		"so they cannot be read or written as plain files.", dir, format)
}

// checkNotLogged keeps an overwrite with plain files from destroying a table and its history.
func checkNotLogged(ctx context.Context, target Target) error {
	filesIn := func(folder string) []table.DataFile {
		found, _ := Located(Disk{}, []Location{{Path: childPath(strings.TrimSuffix(filepath.ToSlash(target.Path), "/"), folder)}}).List(ctx, target.Stores)
		return found // The write meets any failure again.
	}
	for name, format := range tableLogs {
		if len(filesIn(name)) > 0 {
			return hasTableLog(target.Path, format)
		}
	}
	if slices.ContainsFunc(filesIn(icebergLog), func(file table.DataFile) bool { return isIcebergMetadata(file.Path) }) {
		return hasTableLog(target.Path, "Iceberg")
	}
	return nil
}

// checkNoTableLog examines a folder whose children are known.
func (l *listing) checkNoTableLog(dir string, children []fs.DirEntry) error {
	for _, child := range children {
		if format, ok := tableLogs[child.Name()]; ok {
			return hasTableLog(dir, format)
		}
		if child.Name() == icebergLog && l.isIceberg(dir) {
			return hasTableLog(dir, "Iceberg")
		}
	}
	return nil
}

// checkNoTableLogAbove examines a folder without listing it, since it may be large or closed to the reader.
func (l *listing) checkNoTableLogAbove(dir string) error {
	for name, format := range tableLogs {
		if len(l.peek(childPath(dir, name))) > 0 {
			return hasTableLog(dir, format)
		}
	}
	return nil
}

func (l *listing) checkNotIcebergData(dir string) error {
	if path.Base(dir) == icebergData && l.isIceberg(parentOf(dir)) {
		return hasTableLog(parentOf(dir), "Iceberg")
	}
	return nil
}

func (l *listing) isIceberg(dir string) bool {
	return slices.ContainsFunc(l.peek(childPath(dir, icebergLog)), func(child fs.DirEntry) bool { return isIcebergMetadata(child.Name()) })
}

func isIcebergMetadata(name string) bool { return strings.Contains(path.Base(name), ".metadata.json") }

// peek returns the children of a folder that seldom exists, and that the reader need not be allowed to see.
func (l *listing) peek(dir string) []fs.DirEntry {
	if tree, ok := l.fsys.(*objectTree); ok {
		return tree.peek(dir)
	}
	children, _ := fs.ReadDir(l.fsys, dir)
	return children
}
