package formats

import (
	"strings"
	"testing"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io/files"
)

func TestAFormatThatIsNotLinkedNamesItsImport(t *testing.T) {
	for name, path := range map[string]string{"ORC": "folder", "": "a.snappy.orc"} {
		_, err := Default(config.Defaults()).Open(t.Context(), name, files.Paths(path), nil, nil)
		if err == nil || !strings.Contains(err.Error(), "glint/io/orc") {
			t.Errorf("%s: got %v", path, err)
		}
	}
}
