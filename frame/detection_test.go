package frame_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/glintdf/glint/frame"
)

func TestDescribeDetection(t *testing.T) {
	path := filepath.ToSlash(filepath.Join(t.TempDir(), "in.csv"))
	if err := os.WriteFile(path, []byte("bird;mass\na;950\nb;NA\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, df := range map[string]*frame.DataFrame{
		"a frame": frame.ReadCSV(path).Filter("mass > 1").DescribeDetection(),
		"a table": frame.SQL("DESCRIBE DETECTION csv.`" + path + "`"),
		"a query": frame.SQL("DESCRIBE DETECTION SELECT (SELECT max(mass) FROM csv.`" + path + "`)"),
	} {
		var got []struct{ File, Subject, Value, Reason string }
		if err := df.Collect(t.Context(), &got); err != nil {
			t.Fatal(err)
		}
		want := struct{ File, Subject, Value, Reason string }{path, "column mass", "int", "every value is a number; null markers are null"}
		if !slices.Contains(got, want) || got[0].Subject != "sep" || got[0].Value != `";"` {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
