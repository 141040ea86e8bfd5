package frame_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/sqlerr"
)

func TestAllowedFolders(t *testing.T) {
	const refused sqlerr.Condition = "PATH_NOT_ALLOWED"
	shown, open, hidden := t.TempDir(), t.TempDir(), t.TempDir()
	for _, folder := range []string{shown, hidden} {
		must(t, os.WriteFile(filepath.Join(folder, "a.json"), []byte(`{"n":1}`), 0o600))
	}
	s, ctx := newSession(t, frame.AllowRead(shown), frame.AllowWrite(open), frame.Warehouse(t.TempDir())), t.Context()
	rows := s.ReadJSON(shown)
	must(t, rows.Write().JSON(ctx, filepath.Join(open, "out.json")))
	must(t, rows.Write().SaveAsTable(ctx, "t"))
	must(t, s.Table("t").Union(s.ReadJSON(open)).Run(ctx))
	for name, err := range map[string]error{
		"a read":              s.ReadJSON(hidden).Run(ctx),
		"a way out":           s.ReadJSON(shown + "/../" + filepath.Base(hidden)).Run(ctx),
		"a subquery":          s.Exec(ctx, "SELECT (SELECT max(n) FROM json.`"+hidden+"`)"),
		"a write":             rows.Write().JSON(ctx, filepath.Join(hidden, "out.json")),
		"a write to the read": rows.Write().JSON(ctx, filepath.Join(shown, "out.json")),
	} {
		if !errors.Is(err, refused) {
			t.Errorf("%s gave %v", name, err)
		}
	}
	if _, err := frame.NewSession(frame.AllowRead(filepath.Join(shown, "missing"))); !errors.Is(err, sqlerr.PathNotFound) {
		t.Errorf("a missing folder gave %v", err)
	}
}
