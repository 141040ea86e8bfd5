package files

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

// HasRowIndex implements io.FileBacked. Text is read in pieces, whose readers do not know how many rows came before.
func (t *Table) HasRowIndex() bool { return !t.untyped }

// field returns the column at a position, which may be a metadata column.
func (t *Table) field(position int) columnar.Field {
	if column, ok := io.MetadataAt(t.schema, position); ok {
		return column.Field()
	}
	return t.schema[position]
}

// metadataValue returns a file's value of any metadata column but RowIndex, spelled as Spark spells it.
func (s *Source) metadataValue(e *entry, column io.MetadataColumn) *columnar.Vector {
	switch column {
	case io.FilePath:
		return columnar.TextScalar(columnar.String, s.uri("file:", e.path))
	case io.FileURI:
		return columnar.TextScalar(columnar.String, s.uri("file://", e.path))
	case io.FileName:
		return columnar.TextScalar(columnar.String, escapeURI(path.Base(e.path)))
	case io.FileBlockStart:
		return columnar.IntScalar(columnar.BigInt, 0)
	case io.FileModificationTime:
		if e.info == nil {
			return columnar.NullScalar(columnar.Timestamp)
		}
		return columnar.IntScalar(columnar.Timestamp, e.info.ModTime().UnixMilli()*1000)
	default:
		if e.info == nil {
			return columnar.IntScalar(columnar.BigInt, e.object.Size)
		}
		return columnar.IntScalar(columnar.BigInt, e.info.Size())
	}
}

// uri returns a file's URI. That of a local file starts with the given scheme.
func (s *Source) uri(localScheme, name string) string {
	if _, local := s.store.(localFS); !local {
		return escapeURI(name)
	}
	if absolute, err := filepath.Abs(name); err == nil {
		name = "/" + strings.TrimPrefix(filepath.ToSlash(absolute), "/")
	}
	return localScheme + escapeURI(name)
}

// escapeURI percent-encodes a path as Java does, which leaves the letters of other alphabets alone.
func escapeURI(name string) string {
	var out strings.Builder
	for _, r := range name {
		if !unicode.IsSpace(r) && !unicode.IsControl(r) && !strings.ContainsRune("\"#%<>?[\\]^`{|}", r) {
			out.WriteRune(r)
			continue
		}
		for _, b := range []byte(string(r)) {
			fmt.Fprintf(&out, "%%%02X", b)
		}
	}
	return out.String()
}
