package warehouse_test

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical/catalog/warehouse"
	"github.com/glintdf/glint/sqlerr"
)

func TestSnapshotOutlastsLaterCommits(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	s.gives("CREATE TABLE t PARTITIONED BY (p) AS SELECT id, id AS p FROM range(2)", "")
	w, err := warehouse.Open(dir)
	must(t, err)
	described, err := w.Table(t.Context(), "default", "t")
	must(t, err)
	files := w.Open(described, formats.Default(config.Defaults()))
	snapshot, err := files.Snapshot(t.Context(), table.At{})
	must(t, err)

	s.gives("INSERT OVERWRITE t PARTITION (p = 0) SELECT id + 5 FROM t WHERE p = 0; TABLE t", "5 0|1 1")
	stale, err := files.Begin(t.Context(), snapshot, table.Overwrite)
	must(t, err)
	if err := stale.Commit(t.Context(), table.Change{DependsOn: func(table.DataFile) bool { return true }}); !errors.Is(err, sqlerr.ConcurrentWrite) {
		t.Errorf("an overwrite from old rows gave %v", err)
	}
	must(t, stale.Close())
	s.gives("TRUNCATE TABLE t; DROP TABLE t", "")
	read := 0
	for file, err := range snapshot.Files(t.Context(), nil) {
		must(t, err)
		_, err := fs.ReadFile(snapshot.FS(), file.Path)
		must(t, err)
		read++
	}
	if read != 2 {
		t.Errorf("the snapshot has %d files", read)
	}
	if must(t, snapshot.Close()); dataFiles(t, dir) != 0 {
		t.Error("files outlast their last reader")
	}
}

const (
	childDir, childNumber = "GLINT_TEST_WAREHOUSE", "GLINT_TEST_WRITER"
	// Each commit has 12 rows in 4 partitions.
	rowsOfBatch = " SELECT %d, id %% 4 FROM range(12)"
)

// writeUntilKilled appends to one table and overwrites and updates another, and prints each batch once it is committed.
func writeUntilKilled(t *testing.T) {
	s := open(t, os.Getenv(childDir))
	writer, _ := strconv.Atoi(os.Getenv(childNumber))
	for batch := writer * 1_000_000; ; batch++ {
		s.gives(fmt.Sprintf("INSERT INTO log"+rowsOfBatch, batch), "")
		fmt.Println(batch)
		s.gives(fmt.Sprintf("INSERT OVERWRITE latest"+rowsOfBatch, batch), "")
		s.gives("UPDATE latest SET batch = batch + 1", "12")
	}
}

// runAndKill returns the batches that a new process acknowledged.
func runAndKill(t *testing.T, dir string, writer int, delay time.Duration) (acknowledged []string) {
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), childDir+"="+dir, childNumber+"="+strconv.Itoa(writer))
	out, err := child.StdoutPipe()
	if err = errors.Join(err, child.Start()); err != nil {
		t.Error(err)
		return nil
	}
	for lines := bufio.NewScanner(out); lines.Scan(); {
		if acknowledged = append(acknowledged, lines.Text()); len(acknowledged) == 1 {
			time.AfterFunc(delay, func() { _ = child.Process.Kill() })
		}
	}
	_ = child.Wait() // It was killed, or else has printed why it failed.
	return acknowledged
}

func TestKilledWritersLeaveWholeCommits(t *testing.T) {
	if os.Getenv(childDir) != "" {
		writeUntilKilled(t)
	}
	dir := t.TempDir()
	s := open(t, dir)
	s.gives("CREATE TABLE log (batch INT) PARTITIONED BY (p INT); CREATE TABLE latest (batch INT) PARTITIONED BY (p INT);"+
		fmt.Sprintf("INSERT INTO latest"+rowsOfBatch, 0), "")
	const processes, rounds = 3, 6
	acknowledged := make([][]string, processes)
	var writers sync.WaitGroup
	defer writers.Wait()
	for p := range processes {
		writers.Go(func() {
			random := rand.New(rand.NewPCG(1, uint64(p)))
			for round := range rounds {
				delay := time.Duration(random.IntN(60_000)) * time.Microsecond
				acknowledged[p] = append(acknowledged[p], runAndKill(t, dir, 1+p*rounds+round, delay)...)
			}
		})
	}
	done := make(chan struct{})
	go func() { writers.Wait(); close(done) }()
	for running := true; running; {
		select {
		case <-done:
			running = false
		default:
		}
		s.gives("SELECT batch FROM log GROUP BY batch HAVING count(*) != 12; SELECT count(*), count(DISTINCT batch) FROM latest", "12 1")
	}
	for _, batches := range acknowledged {
		if len(batches) < rounds {
			t.Fatalf("writers acknowledged only %q", batches)
		}
		s.gives("SELECT count(*) FROM log WHERE batch IN ("+strings.Join(batches, ", ")+")", strconv.Itoa(12*len(batches)))
	}

	// The next writer clears up, so that the folders hold exactly the committed files.
	s.gives("CREATE DATABASE next", "")
	committed, err := s.run("SELECT 4 + count(*) div 3 FROM log")
	must(t, err)
	if n := dataFiles(t, dir); strconv.Itoa(n) != committed {
		t.Errorf("there are %d files for %s that are committed", n, committed)
	}
	s.gives("SELECT count(*) FROM parquet.`"+filepath.Join(dir, "latest")+"`", "12")
}

func FuzzRecord(f *testing.F) {
	record, err := os.ReadFile("testdata/version1/.catalog/databases/shop/sales.json")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(string(record))
	f.Fuzz(func(t *testing.T, record string) {
		dir := t.TempDir()
		write(t, filepath.Join(dir, ".catalog/databases/default/t.json"), record)
		if _, err := open(t, dir).run("DESCRIBE EXTENDED t"); errors.Is(err, sqlerr.Internal) {
			t.Error(err)
		}
	})
}
