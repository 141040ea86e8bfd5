package files

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/glintdf/glint/sqlerr"
)

// The folder of a Delta, Hudi or Iceberg table keeps files that its log has removed, and lacks the log's deletions.
// Read as plain files, it gives wrong rows.

// tableLogs has the format that each name of a log's folder belongs to.
var tableLogs = map[string]string{"_delta_log": "Delta Lake", ".hoodie": "Hudi"}

const icebergLog, icebergData = "metadata", "data"

func hasTableLog(dir, format string) error {
	return sqlerr.New("INCOMPATIBLE_TABLE_FORMAT", "%s is a table in the format %s. Its files include rows that its log has removed, "+
		"so they cannot be read or added to as plain files.", dir, format)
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
	return slices.ContainsFunc(l.peek(childPath(dir, icebergLog)), func(child fs.DirEntry) bool {
		return strings.Contains(child.Name(), ".metadata.json")
	})
}

// peek returns the children of a folder that seldom exists, and that the reader need not be allowed to see.
func (l *listing) peek(dir string) []fs.DirEntry {
	if tree, ok := l.fsys.(*objectTree); ok {
		return tree.peek(dir)
	}
	children, _ := fs.ReadDir(l.fsys, dir)
	return children
}
