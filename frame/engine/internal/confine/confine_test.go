package confine

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestALinkThatAppearsAfterTheCheckLeadsNoWriteOut(t *testing.T) {
	for _, begun := range []bool{false, true} {
		allowed, hidden := t.TempDir(), t.TempDir()
		parent, kept := filepath.Join(allowed, "a"), filepath.Join(hidden, "out", "kept")
		check(t, errors.Join(os.Mkdir(parent, 0o700), os.MkdirAll(kept, 0o700)))
		folders, err := New(t.TempDir(), nil, []string{allowed})
		check(t, err)
		target, err := folders.Target(files.Target{Path: filepath.Join(parent, "out"), Mode: io.Overwrite})
		check(t, err)
		sink, err := formats.Default(config.Defaults()).Sink("json", target, nil)
		check(t, err)
		swap := func() { check(t, errors.Join(os.Rename(parent, parent+"-old"), os.Symlink(hidden, parent))) }
		if !begun {
			swap()
		}
		write, err := sink.Begin(t.Context(), columnar.Schema{{Name: "n", Type: columnar.Int}})
		if begun {
			check(t, err)
			swap()
		}
		if err == nil {
			err = write.Commit()
		}
		if _, keptErr := os.Stat(kept); err == nil || keptErr != nil {
			t.Errorf("the write gave %v, and the folder outside %v", err, keptErr)
		}
	}
}

func FuzzTarget(f *testing.F) {
	root, err := filepath.EvalSymlinks(f.TempDir())
	check(f, err)
	allowed := filepath.Join(root, "open")
	check(f, errors.Join(os.Mkdir(allowed, 0o700), os.Symlink(root, filepath.Join(allowed, "up"))))
	folders, err := New(filepath.Join(root, "warehouse"), nil, []string{allowed})
	check(f, err)
	for _, path := range []string{"a/b/", "../open2", "up/x", "up/open/x", "a/../../warehouse"} {
		f.Add(path)
	}
	f.Fuzz(func(t *testing.T, path string) {
		target, err := folders.Target(files.Target{Path: allowed + "/" + path, Mode: io.Overwrite})
		if err == nil && (!strings.HasPrefix(target.Path, allowed+string(filepath.Separator)) || target.Path != filepath.Clean(target.Path)) {
			t.Errorf("%q leads to %s", path, target.Path)
		}
	})
}
