package warehouse_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// Each statement calls meanwhile() on its rows, whose first call runs the other statement to its commit.
func TestOnlyRealConflictsAreRetried(t *testing.T) {
	const update = "UPDATE t SET n = meanwhile(n) + 1 WHERE p = 0 AND id < 10"
	for _, test := range []struct {
		statement, other string
		attempts         int
		sum              string
	}{
		{update, "UPDATE t SET n = n + 10 WHERE p = 1", 1, "11"},
		{update, "INSERT INTO t VALUES (2, 10, 1)", 1, "11"},
		{update, "INSERT INTO t VALUES (50, 10, 0)", 1, "11"},
		{update, "UPDATE t SET n = n + 10 WHERE p = 0", 2, "11"},
		{update, "INSERT INTO t VALUES (2, 10, 0)", 3, "12"},
		{update, "ALTER TABLE t ADD COLUMN more INT", 2, "1"},
		{"INSERT INTO t SELECT 5, meanwhile(id) + 1, 0 FROM range(1)", "DELETE FROM t", 1, "1"},
		{"INSERT OVERWRITE t SELECT id, meanwhile(n) + 1, p FROM t WHERE p = 0", "UPDATE t SET n = 10", 2, "11"},
	} {
		dir := t.TempDir()
		other := open(t, dir)
		other.gives("CREATE TABLE t PARTITIONED BY (p) AS SELECT id, 0L n, id p FROM range(2)", "")
		s, err := frame.NewSession(frame.Warehouse(dir))
		must(t, err)
		calls := 0
		must(t, s.RegisterFunc("meanwhile", func(n int64) (_ int64, err error) {
			if calls++; calls == 1 {
				_, err = other.run(test.other)
			}
			return n, err
		}))
		must(t, errors.Join(s.Exec(t.Context(), test.statement), s.Close()))
		if other.gives("SELECT sum(n) FROM t", test.sum); calls != test.attempts {
			t.Errorf("with %s, the function saw %d rows and not %d", test.other, calls, test.attempts)
		}
	}
}

// The other commit comes while the query is analyzed, after the table has been looked up.
func TestAReplacementLosesNoCommitToWhatItReads(t *testing.T) {
	dir := t.TempDir()
	other := open(t, dir)
	other.gives("CREATE TABLE t AS SELECT 1L n", "")
	s, err := frame.NewSession(frame.Warehouse(dir))
	must(t, err)
	defer s.Close()
	must(t, s.Exec(t.Context(), "CACHE TABLE t"))
	inserting := sync.OnceFunc(func() { other.gives("INSERT INTO t VALUES (10)", "") })
	noRows := s.FromPlan(&logical.Read{Open: func(context.Context) (io.Table, error) {
		inserting()
		return memtable.New(columnar.Schema{{Name: "n", Type: columnar.BigInt}}), nil
	}})
	must(t, s.Table("t").Union(noRows).Write().Mode(frame.Overwrite).SaveAsTable(t.Context(), "t"))
	other.gives("SELECT sum(n) FROM t", "11")
}

func TestBoundsSpareOpeningFiles(t *testing.T) {
	s := open(t, t.TempDir())
	s.gives("CREATE TABLE t AS SELECT 1 id, 'a' v; INSERT INTO t VALUES (2, NULL); ALTER TABLE t RENAME COLUMN id TO k", "")
	path, err := s.run("SELECT _metadata.file_path FROM t WHERE k = 1")
	must(t, err)
	write(t, files.LocalPath(path), "no longer Parquet")
	s.gives("SELECT k FROM t WHERE k > 1; SELECT k FROM t WHERE v IS NULL; DELETE FROM t WHERE v = 'b'", "2|2|0")
	s.fails("SELECT v FROM t WHERE k = 1", sqlerr.FailedReadFile)
}

func TestDropAndTruncateOnAFullDisk(t *testing.T) {
	disk := os.Getenv("GLINT_TEST_SMALL_DISK")
	if disk == "" {
		t.Skip("GLINT_TEST_SMALL_DISK names no empty folder on a file system of a few megabytes, which the test would fill")
	}
	s := open(t, filepath.Join(disk, "warehouse"))
	s.gives("CREATE TABLE t PARTITIONED BY (p) AS SELECT id, id % 20 p FROM range(1000); CREATE TABLE u AS TABLE t", "")
	filler, err := os.Create(filepath.Join(disk, "filler"))
	must(t, err)
	defer filler.Close()
	for _, statement := range []string{"TRUNCATE TABLE t", "DROP TABLE u"} {
		for err = nil; err == nil; {
			_, err = filler.Write(make([]byte, 512))
		}
		s.fails("INSERT INTO t VALUES (1, 1)", sqlerr.WriteFailed)
		s.gives(statement, "")
	}
	s.gives("SHOW TABLES; TABLE t", "t")
}
