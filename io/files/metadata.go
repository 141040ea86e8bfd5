package files

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

// HasRowIndex implements io.FileBacked.
func (t *Table) HasRowIndex() bool { return HasRowIndex(t.format) }

// HasRowIndex reports whether a format's rows have an index. Text is read in pieces, whose readers do not know how many rows came before.
func HasRowIndex(format Format) bool {
	_, untyped := format.(Untyped)
	return !untyped
}

// field returns the column at a position, which may be a metadata column.
func (t *Table) field(position int) columnar.Field {
	if column, ok := io.MetadataAt(t.fields, position); ok {
		return column.Field()
	}
	return t.fields[position]
}

// metadataValue returns a file's value of any metadata column but RowIndex and RowKey, spelled as Spark spells it.
func (o *opener) metadataValue(e *entry, column io.MetadataColumn) *columnar.Vector {
	switch column {
	case io.FileKey:
		return columnar.TextScalar(columnar.String, e.Path)
	case io.FilePath:
		return columnar.TextScalar(columnar.String, o.uri("file:", e.Path))
	case io.FileURI:
		return columnar.TextScalar(columnar.String, o.uri("file://", e.Path))
	case io.FileName:
		return columnar.TextScalar(columnar.String, escapeURI(path.Base(e.Path)))
	case io.FileBlockStart:
		return columnar.IntScalar(columnar.BigInt, 0)
	case io.FileModificationTime:
		if e.ModTime.IsZero() {
			return columnar.NullScalar(columnar.Timestamp)
		}
		return columnar.IntScalar(columnar.Timestamp, e.ModTime.Truncate(time.Millisecond).UnixMicro())
	default:
		return columnar.IntScalar(columnar.BigInt, e.Size)
	}
}

// uri returns a file's URI. That of a local file starts with the given scheme.
func (o *opener) uri(localScheme, name string) string {
	if !o.isLocal() || IsURL(name) {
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
