package files

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
)

func TestValuesThatAFileSystemWouldConfuse(t *testing.T) {
	l := newLayout([]string{"k"}, nil, temporal.UTC)
	l.caseless = t.TempDir()
	if err := os.Mkdir(filepath.Join(l.caseless, "k=A"), 0o777); err != nil {
		t.Fatal(err)
	}
	for _, test := range [][2]string{{"a", "k=%61"}, {"A", "k=A"}, {"b", "k=b"}, {"B", "k=%42"}, {"\u00e9", "k=\u00e9"}, {"e\u0301", "k=%65%CC%81"}} {
		if got := l.partitionOf([]*columnar.Vector{columnar.TextScalar(columnar.String, test[0])}).Name; got != test[1] {
			t.Errorf("%q is in %s, want %s", test[0], got, test[1])
		}
	}
}
