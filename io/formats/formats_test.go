package formats

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/tabletest"
	"github.com/glintdf/glint/sqlerr"
)

func TestEachFormatReadsBackByItsExtension(t *testing.T) {
	schema := columnar.Schema{{Name: "s", Type: columnar.String}, {Name: "b", Type: columnar.Boolean}}
	row := &columnar.Batch{Columns: []*columnar.Vector{columnar.TextScalar(columnar.String, "a"), columnar.Scalar(columnar.Boolean, true)}, Len: 1}
	for _, name := range defaults.Names() {
		f, _ := defaults.Lookup(name)
		for _, extension := range f.Extensions {
			path := filepath.Join(t.TempDir(), "v1.2"+strings.ToUpper(extension))
			sink, err := Default(config.Defaults()).Sink(strings.ToUpper(name), files.Target{Path: path}, nil)
			if err == nil {
				err = tabletest.Write(sink, schema, row, row)
			}
			if err != nil {
				t.Fatal(name, err)
			}
			table, err := Default(config.Defaults()).Open(t.Context(), "", files.Paths(path), nil, nil)
			if err != nil {
				t.Fatal(name, err)
			}
			if rows, err := tabletest.Read(table, io.RequestAll(table.Schema())); !slices.Equal(rows, []string{"a|true", "a|true"}) {
				t.Errorf("%s: got %q, %v", extension, rows, err)
			}
		}
	}
}

func TestMistakesSuggestTheRightName(t *testing.T) {
	for _, test := range []struct {
		format, option, value string
		condition             sqlerr.Condition
		want                  string
	}{
		{"parqet", "compression", "zstd", "DATA_SOURCE_NOT_FOUND", "Did you mean `parquet`?"},
		{"parquet", "compress", "zstd", "INVALID_OPTIONS", "Did you mean `compression`?"},
		{"parquet", "COMPRESSION", "lzo", "INVALID_OPTIONS", "snappy"},
		{"parquet", "rowGroupRows", "0", "INVALID_OPTIONS", "from 1"},
		{"parquet", "timeZone", "Mars", "INVALID_OPTIONS", "a region"},
	} {
		_, err := Default(config.Defaults()).Sink(test.format, files.Target{Path: "unused"}, map[string]string{test.option: test.value})
		if !errors.Is(err, test.condition) || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%v: got %v", test, err)
		}
	}
}
