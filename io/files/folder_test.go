package files_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/internal/parquet"
	"github.com/glintdf/glint/io/internal/tabletest"
	"github.com/glintdf/glint/sqlerr"
)

func dynamicOverwrite(dir string) files.Target {
	return files.Target{Path: dir, PartitionBy: []string{"k"}, Mode: io.Overwrite, OnlyWrittenPartitions: true}
}

func sorted(rows []string) []string { return slices.Sorted(slices.Values(rows)) }

func TestAHashSignIsPartOfThePath(t *testing.T) {
	dir := filepath.ToSlash(t.TempDir())
	check(t, writeRows(files.Target{Path: dir + "/report"}, number{1}))
	check(t, writeRows(files.Target{Path: "file:" + dir + "/report#2", Mode: io.Overwrite}, number{2}))
	expect(t, rowsOf(files.Paths(dir+"/report", "file:"+dir+"/report#2")), "1", "2")
}

func TestPartitionsAreMatchedByValue(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, numbered("K=%41cme/f.parquet", "K=Acme/f.parquet", "K=New%20York/f.parquet", "K=X/f.parquet")))
	check(t, writeRows(dynamicOverwrite(dir), keyed{7, "Acme"}, keyed{8, "New York"}, keyed{9, "x"}))
	expect(t, sorted(rowsOf(files.Paths(dir))), "3|X", "7|Acme", "8|New York", "9|x")
	if folders := must(filepath.Glob(filepath.Join(dir, "K=*"))); len(folders) != 4 {
		t.Errorf("want one folder for each value, got %q", folders)
	}
}

func TestReadersSeeADynamicOverwriteWholeOrNotAtAll(t *testing.T) {
	target := dynamicOverwrite(filepath.Join(t.TempDir(), "t"))
	check(t, overwrite(target, 0))
	var writers sync.WaitGroup
	for range 2 {
		writers.Go(func() {
			for n := range int32(10) {
				if err := overwrite(target, n); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for range 100 {
		listed, err := files.Paths(target.Path).List(t.Context(), nil)
		if err != nil || len(listed) != 4 || filepath.Base(listed[0].Path) != filepath.Base(listed[3].Path) {
			t.Errorf("a listing has %v, %v", listed, err)
			break
		}
	}
	writers.Wait()
}

func TestAHideListServesEveryWayOfReading(t *testing.T) {
	fsys := numbered("t/k=1/new.parquet", "t/k=1/old.parquet")
	fsys["t/.glint/x.hide"] = &fstest.MapFile{Data: []byte("k=1/new.parquet//\x00k=1/old.parquet//an earlier file of this name\x00")}
	for _, path := range []string{"t", "t/k=1", "t/*", "t/*/*.parquet", "t/k=1/*"} {
		expect(t, must(load(files.InFS(fsys, path), files.ReadOptions{NoPartitions: true})), "N int", "1")
	}
	delete(fsys, "t/.glint/x.hide")
	fsys["t/_glint-veil-X"] = &fstest.MapFile{Data: []byte("k=1/new.parquet")}
	expect(t, rowsOf(files.InFS(fsys, "t/*/*")), "1|1")
}

func TestTheNextWriteSettlesAnAbandonedHideList(t *testing.T) {
	dir := t.TempDir()
	fsys := numbered("K=a/kept.parquet", "K=b/unfinished.parquet")
	fsys[".glint/x.hide"] = &fstest.MapFile{Data: []byte("K=b/unfinished.parquet//\x00K=a/kept.parquet//another\x00../outside//\x00")}
	check(t, os.CopyFS(dir, fsys))
	check(t, writeRows(files.Target{Path: dir, PartitionBy: []string{"k"}, Mode: io.Append}, keyed{5, "a"}))
	expect(t, tree(dir), "K=a", "K=a/kept.parquet", "K=a/part")
}

func TestFoldersWithALogAreRefused(t *testing.T) {
	for log, format := range map[string]string{"_delta_log/0.json": "Delta", ".hoodie/hoodie.properties": "Hudi", "metadata/v1.metadata.json": "Iceberg"} {
		fsys, paths := numbered("t/k=1/f.parquet", "t/"+log), []string{".", "t", "t/k=1", "t/k=*/*.parquet"}
		if format == "Iceberg" {
			fsys, paths = numbered("t/data/k=1/f.parquet", "t/"+log), []string{"t", "t/data", "t/data/k=1"}
		}
		for _, path := range paths {
			_, err := open(files.InFS(fsys, path), files.ReadOptions{})
			expectError(t, err, "INCOMPATIBLE_TABLE_FORMAT", format)
		}
		expect(t, rowsOf(files.InFS(fsys, "t/"+log)), "1")
		dir := t.TempDir()
		check(t, os.CopyFS(dir, fsys))
		expectError(t, writeRows(files.Target{Path: dir + "/t", Mode: io.Overwrite}, keyed{5, "a"}), "INCOMPATIBLE_TABLE_FORMAT", format)
	}
}

func TestAStrayFileIsNamed(t *testing.T) {
	text := &fstest.MapFile{Data: []byte("n\n1\n")}
	fsys := fstest.MapFS{"d/a.csv": text, "d/b.CSV.1": text, "d/README.txt": text, "d/empty": {}}
	read := func(path string, options map[string]string) error {
		_, err := formats.Default(config.Defaults()).Open(t.Context(), "csv", files.InFS(fsys, path), nil, options)
		return err
	}
	expectError(t, read("d", nil), sqlerr.FailedReadFile, "README.txt", "pathGlobFilter")
	check(t, errors.Join(read("d", map[string]string{"pathGlobFilter": "*"}), read("d/*", nil)))
	delete(fsys, "d/README.txt")
	check(t, read("d", nil))
}

func TestAFileRewrittenDuringItsScanIsAnError(t *testing.T) {
	for _, count := range []int{1, 3} {
		dir := t.TempDir()
		check(t, os.CopyFS(dir, numbered([]string{"a.parquet", "b.parquet", "c.parquet"}[:count]...)))
		path := filepath.Join(dir, "a.parquet")
		check(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Hour)))
		table := must(open(files.Paths(dir), files.ReadOptions{}))
		err := io.ForEachBatch(must(table.Scan(t.Context(), io.RequestAll(table.Schema()))), 1, func(*columnar.Arena, *columnar.Batch) error {
			return os.WriteFile(path, file(number{9}).Data, 0o666)
		})
		expectError(t, err, sqlerr.FailedReadFile, "a.parquet", "has changed")
	}
}

func TestPartitionsThatAreSetAsideKeepTheirOrder(t *testing.T) {
	const partitions, runs = 40, 6
	scope := new(memory.Pool).NewScope(t.Context(), config.Defaults())
	defer scope.Close()
	schema := columnar.Schema{{Name: "n", Type: columnar.Int}, {Name: "k", Type: columnar.Int}}
	target := files.Target{Path: filepath.Join(t.TempDir(), "t"), PartitionBy: []string{"k"}, MostHeld: 1, Threads: 2}
	write := must(files.NewSink(parquet.Encoding{}, target).Begin(memory.WithAccount(t.Context(), scope.Account("The writer")), schema))
	encoders := []io.Encoder{write.NewEncoder(), write.NewEncoder(), write.NewEncoder()}
	keys := columnar.Of(nil, columnar.Int, new(columnar.Arena).Sequence(10, 10+partitions))
	var want []string
	for run := range runs {
		e := encoders[run*2%len(encoders)]
		batch := &columnar.Batch{Columns: []*columnar.Vector{columnar.Scalar(columnar.Int, int32(run)).Repeat(nil, 0, partitions), keys}, Len: partitions}
		check(t, errors.Join(e.Append(nil, batch), e.Seal(nil), e.Flush()))
	}
	for i := range partitions * runs {
		want = append(want, fmt.Sprint(i%runs, "|", 10+i/runs))
	}
	check(t, write.Commit())
	table := must(open(files.Paths(target.Path), files.ReadOptions{}))
	expect(t, must(tabletest.Read(table, io.RequestAll(table.Schema()))), want...)
}
