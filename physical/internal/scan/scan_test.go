package scan_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/glintdf/glint/frame"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newSession(t *testing.T, options ...frame.Option) *frame.Session {
	t.Helper()
	s, err := frame.NewSession(append(options, frame.SpillDir(t.TempDir()))...)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func TestAnOffsetSkipsExactlyItsRows(t *testing.T) {
	const rows = 200_000
	s := newSession(t, frame.Threads(5))
	for _, format := range []string{"parquet", "json"} {
		path := filepath.Join(t.TempDir(), "t")
		must(t, s.Range(0, rows).Write().Save(t.Context(), format, path))
		for _, offset := range []int64{1, 4096, 70_001, rows - 3, rows + 1} {
			df := s.SQL(fmt.Sprintf("SELECT * FROM %s.`%s` LIMIT 100000 OFFSET %d", format, path, offset))
			var got []int64
			must(t, df.Collect(t.Context(), &got))
			if want := max(0, min(100_000, rows-offset)); int64(len(got)) != want {
				t.Fatalf("%s after %d: %d rows, want %d", format, offset, len(got), want)
			}
			for i, id := range got {
				if id != offset+int64(i) {
					t.Fatalf("%s after %d: row %d is %d", format, offset, i, id)
				}
			}
			if plan, err := df.ExplainAnalyze(t.Context()); err != nil || !strings.Contains(plan, fmt.Sprint("offset=", offset)) {
				t.Errorf("the scan does not skip the rows:\n%s%v", plan, err)
			}
		}
	}
}

func TestPausedCursorsLetGoOfTheirPages(t *testing.T) {
	const rows, limit = 60_000, 16 << 20
	path := filepath.Join(t.TempDir(), "t")
	must(t, newSession(t).SQL(fmt.Sprintf("SELECT id, md5(string(id)) AS text FROM range(%d)", rows)).Write().Parquet(t.Context(), path))
	s := newSession(t, frame.MemoryLimit(limit), frame.Threads(1))
	var row struct {
		ID   int64
		Text string
	}
	var last *frame.Cursor
	for range 30 {
		cursor, err := s.ReadParquet(path).Cursor(t.Context(), &row)
		must(t, err)
		defer cursor.Close()
		cursor.Next()
		last = cursor
	}
	if memory := s.Memory(); memory.Reserved > limit {
		t.Errorf("paused cursors hold %+v", memory)
	}
	next := int64(1)
	for ; last.Next(); next++ {
		if row.ID != next {
			t.Fatalf("row %d is %d", next, row.ID)
		}
	}
	if last.Err() != nil || next != rows {
		t.Errorf("the cursor ended after %d rows with %v", next, last.Err())
	}
}
