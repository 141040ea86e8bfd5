package files_test

import (
	"strings"
	"testing"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/parquet"
)

func TestAnUnlinkedSchemeNamesItsImport(t *testing.T) {
	for path, want := range map[string]string{"s3://b/k": "glint/io/s3", "s3a://b/k": "glint/io/s3", "https://h/k": "glint/io/web", "ftp://b/k": "no store serves ftp://"} {
		_, readErr := files.Open(t.Context(), parquet.Format{}, files.Paths(path), files.ReadOptions{})
		_, writeErr := files.NewSink(parquet.Encoding{}, files.Target{Path: path}).Begin(t.Context(), nil)
		for _, err := range []error{readErr, writeErr} {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", path, err, want)
			}
		}
	}
}
