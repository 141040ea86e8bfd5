package files_test

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	stdio "io"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/parquet"
	"github.com/glintdf/glint/io/internal/tabletest"
	"github.com/glintdf/glint/sqlerr"
)

type keyed struct {
	N int32
	K string
}

// layouts are one file, a folder, and a partitioned folder.
func layouts(dir string) []files.Target {
	return []files.Target{
		{Path: filepath.Join(dir, "one.parquet")},
		{Path: filepath.Join(dir, "folder")},
		{Path: filepath.Join(dir, "parts"), PartitionBy: []string{"k"}},
	}
}

func in(mode io.Mode, target files.Target) files.Target {
	target.Mode = mode
	return target
}

// tree lists what is under a folder, with data files' names shortened.
func tree(dir string) (paths []string) {
	must(0, fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		path, _, _ = strings.Cut(path, "-")
		paths = append(paths, path)
		return err
	}))
	return paths[1:]
}

func TestModes(t *testing.T) {
	dir := t.TempDir()
	for _, target := range layouts(dir) {
		stored := files.Paths(target.Path)
		check(t, writeRows(target, keyed{1, "a"}, keyed{2, "b"}))
		expectError(t, writeRows(target, keyed{3, "a"}), sqlerr.PathAlreadyExists, target.Path)
		check(t, writeRows(in(io.Ignore, target), keyed{3, "a"}))
		expect(t, rowsOf(stored), "1|a", "2|b")
		check(t, writeRows(in(io.Append, target), keyed{3, "b"}, keyed{4, "c"}))
		expect(t, rowsOf(stored), "1|a", "2|b", "3|b", "4|c")
		check(t, writeRows(in(io.Overwrite, target), keyed{5, "b"}))
		expect(t, rowsOf(stored), "5|b")
	}
	expect(t, tree(dir), "folder", "folder/_SUCCESS", "folder/part", "one.parquet", "parts", "parts/K=b", "parts/K=b/part", "parts/_SUCCESS")
}

func TestOverwritingOnlyWrittenPartitions(t *testing.T) {
	target := in(io.Overwrite, layouts(t.TempDir())[2])
	target.OnlyWrittenPartitions = true
	check(t, writeRows(target, keyed{1, "a"}, keyed{2, "b"}))
	check(t, writeRows(target, keyed{3, "b"}, keyed{4, "c"}))
	expect(t, rowsOf(files.Paths(target.Path)), "1|a", "3|b", "4|c")
}

func TestOverwritingWhatIsBeingRead(t *testing.T) {
	for _, target := range layouts(t.TempDir()) {
		check(t, writeRows(target, keyed{1, "a"}, keyed{2, "b"}))
		table := must(open(files.Paths(target.Path), files.ReadOptions{}))
		write := must(files.NewSink(parquet.Encoding{}, in(io.Overwrite, target)).Begin(t.Context(), table.Schema()))
		encoder := write.NewEncoder()
		check(t, io.ForEachBatch(must(table.Scan(t.Context(), io.RequestAll(table.Schema()))), 2, func(a *columnar.Arena, b *columnar.Batch) error {
			return errors.Join(encoder.Append(a, b), encoder.Seal(a), encoder.Flush())
		}))
		check(t, write.Commit())
		expect(t, rowsOf(files.Paths(target.Path)), "1|a", "2|b")
	}
}

func TestEveryPartitionValueComesBack(t *testing.T) {
	type row struct {
		N int32
		K *string
	}
	rows, want := []row{{0, nil}}, []string{"0|NULL"}
	for _, value := range []string{
		"NULL", "", "a/b", "..", "../../x", ".", "a=b", "%41", "A", " ", "é", "\xff", "tab\t", "*", "x._COPYING_", "__HIVE_DEFAULT_PARTITION__",
	} {
		rows, want = append(rows, row{int32(len(rows)), &value}), append(want, fmt.Sprint(len(rows), "|", value))
	}
	dir := t.TempDir()
	target := layouts(dir)[2]
	check(t, writeRows(target, rows...))
	expect(t, slices.Sorted(slices.Values(rowsOf(files.Paths(target.Path)))), slices.Sorted(slices.Values(want))...)
	if got := len(tree(dir)); got != 2+2*len(rows) {
		t.Errorf("want a folder and a file for each value, got %q", tree(dir))
	}
	table := must(open(files.Paths(target.Path), files.ReadOptions{}))
	request := io.RequestAll(table.Schema())
	request.Predicates = func() []io.Predicate { return []io.Predicate{{Column: 1, Op: io.IsNull}} }
	expect(t, must(tabletest.Read(table, request)), "0|NULL")
}

func TestPartitioningByEveryType(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, typ := range vectortest.Scalars {
		schema := columnar.Schema{{Name: "v", Type: vectortest.Type(r, 2)}, {Name: "a", Type: columnar.Boolean}, {Name: "b", Type: typ}}
		target := files.Target{Path: filepath.Join(t.TempDir(), "t"), PartitionBy: []string{"a", "b"}}
		first, second := vectortest.Batch(r, schema, 4), vectortest.Batch(r, schema, 4)
		check(t, tabletest.Write(files.NewSink(parquet.Encoding{}, target), schema, first, second, first))
		want := slices.Concat([]string{schema.String()}, vectortest.Rows(first), vectortest.Rows(second), vectortest.Rows(first))
		got := must(load(files.Paths(target.Path), files.ReadOptions{Schema: schema}))
		expect(t, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))...)
	}
}

func TestWritesThatAreRefused(t *testing.T) {
	dir := t.TempDir()
	targets := layouts(dir)
	for _, target := range targets {
		check(t, writeRows(target, keyed{1, "a"}))
	}
	before := tree(dir)
	t.Chdir(targets[1].Path)
	for _, test := range []struct {
		target    files.Target
		condition sqlerr.Condition
		words     string
	}{
		{files.Target{Path: dir + "/new", PartitionBy: []string{"kk"}}, sqlerr.UnresolvedColumn, "`K`"},
		{files.Target{Path: dir + "/new", PartitionBy: []string{"k", "n"}}, "ALL_PARTITION_COLUMNS_NOT_ALLOWED", ""},
		{files.Target{Path: targets[2].Path, Mode: io.Append}, "TASK_WRITE_FAILED", "is partitioned by"},
		{files.Target{Path: targets[0].Path, Mode: io.Overwrite, Folder: true}, "TASK_WRITE_FAILED", "is a file"},
		{files.Target{Path: "..", Mode: io.Overwrite}, "TASK_WRITE_FAILED", "working"},
		{files.Target{Writer: stdio.Discard, PartitionBy: []string{"k"}}, "TASK_WRITE_FAILED", "need a folder"},
	} {
		expectError(t, writeRows(test.target, keyed{2, "b"}), test.condition, test.words)
	}
	expectError(t, writeRows(in(io.Append, targets[0]), number{2}), "TASK_WRITE_FAILED", "N int, K string")
	expect(t, tree(dir), before...)
}

func TestOnlyOneOfTwoWritesCreates(t *testing.T) {
	for _, target := range layouts(t.TempDir()) {
		schema, _ := generation(0, 0)
		slow := must(files.NewSink(parquet.Encoding{}, target).Begin(t.Context(), schema))
		check(t, writeRows(target, keyed{1, "a"}))
		expectError(t, slow.Commit(), sqlerr.PathAlreadyExists)
		expect(t, rowsOf(files.Paths(target.Path)), "1|a")
	}
}

func TestAppendNeverLosesAnother(t *testing.T) {
	target := in(io.Append, layouts(t.TempDir())[0])
	check(t, writeRows(target, keyed{1, "a"}))
	schema, _ := generation(0, 0)
	slow := must(files.NewSink(parquet.Encoding{}, target).Begin(t.Context(), schema))
	check(t, writeRows(target, keyed{2, "b"}))
	expectError(t, slow.Commit(), "TASK_WRITE_FAILED", "changed during the append")
	expect(t, rowsOf(files.Paths(target.Path)), "1|a", "2|b")
}

// leaveUnfinished makes the last append look as if its process had been killed before it moved in the file for K=b.
func leaveUnfinished(t *testing.T, target string) {
	last := slices.Max(must(filepath.Glob(filepath.Join(target, "K=b", "part-*"))))
	check(t, os.Mkdir(filepath.Join(target, ".glint"), 0o777))
	check(t, os.Rename(last, filepath.Join(target, ".glint", filepath.Base(last))))
}

func TestUnfinishedAppendIsNeitherReadNorKept(t *testing.T) {
	target := in(io.Append, layouts(t.TempDir())[2])
	check(t, writeRows(target, keyed{1, "a"}, keyed{2, "b"}))
	check(t, writeRows(target, keyed{3, "a"}, keyed{4, "b"}))
	leaveUnfinished(t, target.Path)
	expect(t, rowsOf(files.Paths(target.Path)), "1|a", "2|b")
	expect(t, rowsOf(files.Paths(target.Path+"/K=a")), "1")
	check(t, writeRows(target, keyed{3, "a"}, keyed{4, "b"}))
	expect(t, rowsOf(files.Paths(target.Path)), "1|a", "3|a", "2|b", "4|b")
	expect(t, tree(target.Path), "K=a", "K=a/part", "K=a/part", "K=b", "K=b/part", "K=b/part", "_SUCCESS")
}

func TestAppendThatFailsHalfwayIsTakenBack(t *testing.T) {
	target := in(io.Append, layouts(t.TempDir())[2])
	check(t, writeRows(target, keyed{1, "a"}))
	schema, batch := generation(2, 8)
	write := must(files.NewSink(parquet.Encoding{}, target).Begin(t.Context(), schema))
	encoder := write.NewEncoder()
	check(t, errors.Join(encoder.Append(nil, batch), encoder.Seal(nil), encoder.Flush()))
	check(t, os.WriteFile(filepath.Join(target.Path, "K=b"), nil, 0o600)) // a file where a folder must go
	if err := write.Commit(); err == nil {
		t.Error("the append succeeded")
	}
	expect(t, tree(target.Path), "K=a", "K=a/part", "K=b", "_SUCCESS")
}

func TestHeldRowsAreReserved(t *testing.T) {
	schema, batch := generation(1, 800)
	for _, target := range layouts(t.TempDir()) {
		scope := new(memory.Pool).NewScope(t.Context(), config.Defaults())
		account := scope.Account("The writer")
		write := must(files.NewSink(parquet.Encoding{}, target).Begin(memory.WithAccount(t.Context(), account), schema))
		encoder := write.NewEncoder()
		check(t, errors.Join(encoder.Append(nil, batch), encoder.Seal(nil), encoder.Flush(), write.Commit(), scope.Close()))
		if account.Peak() < 800*4 {
			t.Errorf("%s: only %d bytes were reserved", target.Path, account.Peak())
		}
	}
}

func TestHeldRowsAreBounded(t *testing.T) {
	schema, batch := generation(1, 8)
	for _, target := range layouts(t.TempDir()) {
		size := func(mostHeld int64) (bytes int64) {
			target.Mode, target.MostHeld = io.Overwrite, mostHeld
			check(t, tabletest.Write(files.NewSink(parquet.Encoding{}, target), schema, batch, batch, batch))
			expect(t, slices.Sorted(slices.Values(rowsOf(files.Paths(target.Path)))), slices.Sorted(slices.Values(slices.Repeat(vectortest.Rows(batch), 3)))...)
			check(t, filepath.Walk(target.Path, func(_ string, info fs.FileInfo, err error) error {
				bytes += info.Size()
				return err
			}))
			return bytes
		}
		if size(1) <= size(1<<20) {
			t.Errorf("%s: a tight bound did not make more row groups", target.Path)
		}
	}
}

// A failingEncoding fails one write to its files, counting from 1.
type failingEncoding struct {
	parquet.Encoding
	countdown *atomic.Int64
}

type failingWriter struct {
	stdio.Writer
	countdown *atomic.Int64
}

var errDiskFull = errors.New("disk full")

func (e failingEncoding) NewWriter(w stdio.Writer, schema columnar.Schema) (files.Writer, error) {
	return e.Encoding.NewWriter(failingWriter{w, e.countdown}, schema)
}

func (e failingEncoding) NewAppender(ctx context.Context, w stdio.Writer, schema columnar.Schema, old files.File) (files.Writer, error) {
	return e.Encoding.NewAppender(ctx, failingWriter{w, e.countdown}, schema, old)
}

func (w failingWriter) Write(p []byte) (int, error) {
	if w.countdown.Add(-1) == 0 {
		return 0, errDiskFull
	}
	return w.Writer.Write(p)
}

// generation returns rows that all have the same N, over four keys.
func generation(n int32, rows int) (columnar.Schema, *columnar.Batch) {
	keys := columnar.NewBuilder(columnar.String)
	for i := range rows {
		keys.AppendText(string(rune('a' + i*4/rows)))
	}
	return columnar.Schema{{Name: "N", Type: columnar.Int}, {Name: "K", Type: columnar.String}},
		&columnar.Batch{Columns: []*columnar.Vector{columnar.Scalar(columnar.Int, n).Repeat(nil, 0, rows), keys.Finish()}, Len: rows}
}

func TestEachFailedWriteLeavesTheOldData(t *testing.T) {
	schema, batch := generation(2, 8)
	for layout := range 3 {
		for _, mode := range []io.Mode{io.Overwrite, io.Append} {
			dir := t.TempDir()
			target := in(mode, layouts(dir)[layout])
			check(t, writeRows(target, keyed{1, "a"}))
			before := tree(dir)
			for failing := int64(1); ; failing++ {
				encoding := failingEncoding{parquet.Encoding{RowGroupRows: 2}, new(atomic.Int64)}
				encoding.countdown.Store(failing)
				err := tabletest.Write(files.NewSink(encoding, target), schema, batch, batch)
				if encoding.countdown.Load() > 0 {
					check(t, err)
					break
				}
				expectError(t, err, "TASK_WRITE_FAILED", target.Path, errDiskFull.Error())
				expect(t, rowsOf(files.Paths(target.Path)), "1|a")
				expect(t, tree(dir), before...)
			}
		}
	}
}

const (
	overwriterVariable = "GLINT_TEST_OVERWRITE_IN"
	generationRows     = 400
)

func overwrite(target files.Target, n int32) error {
	schema, batch := generation(n, generationRows)
	return tabletest.Write(files.NewSink(parquet.Encoding{RowGroupRows: 50}, in(io.Overwrite, target)), schema, batch)
}

func appended(dir string) files.Target {
	return files.Target{Path: dir + "-appended", PartitionBy: []string{"k"}, Mode: io.Append}
}

// TestMain lets the test binary be the process that is killed.
func TestMain(m *testing.M) {
	dir := os.Getenv(overwriterVariable)
	if dir == "" {
		os.Exit(m.Run())
	}
	fmt.Println("started")
	for _, target := range layouts(dir) {
		go func() {
			for {
				must(0, overwrite(target, rand.Int32()))
			}
		}()
	}
	go func() {
		schema, batch := generation(1, 4)
		for {
			must(0, tabletest.Write(files.NewSink(parquet.Encoding{}, appended(dir)), schema, batch))
		}
	}()
	must(stdio.ReadAll(os.Stdin)) // ends, at the latest, with the test
}

func TestKilledWriteLeavesOldOrNewData(t *testing.T) {
	if runtime.GOOS != "linux" && runtime.GOOS != "darwin" {
		t.Skip("folders are exchanged in one step only on Linux and macOS")
	}
	dir, r := t.TempDir(), rand.New(rand.NewPCG(1, 2))
	for _, target := range layouts(dir) {
		check(t, overwrite(target, 0))
	}
	check(t, overwrite(appended(dir), 0))
	before := tree(dir)
	for range 25 {
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), overwriterVariable+"="+dir)
		must(child.StdinPipe())
		output := bufio.NewReader(must(child.StdoutPipe()))
		check(t, child.Start())
		must(output.ReadString('\n'))
		time.Sleep(time.Duration(r.IntN(30_000)) * time.Microsecond)
		check(t, child.Process.Kill())
		if err := child.Wait(); child.ProcessState.Exited() {
			t.Fatal("the writer ended by itself:", err)
		}
		for _, target := range layouts(dir) {
			rows := rowsOf(files.Paths(target.Path))
			var n int32
			must(fmt.Sscanf(rows[0], "%d", &n))
			_, want := generation(n, generationRows)
			expect(t, rows, vectortest.Rows(want)...)
		}
		if rows := len(rowsOf(files.Paths(appended(dir).Path))); rows%4 != 0 {
			t.Fatalf("%d rows are not whole appends of four", rows)
		}
	}

	// A later write clears away what the killed ones left.
	for _, stage := range must(filepath.Glob(filepath.Join(dir, ".*.glint", "*"))) {
		check(t, os.Chtimes(stage, time.Time{}, time.Now().Add(-time.Hour)))
	}
	for _, target := range layouts(dir) {
		check(t, overwrite(target, 0))
	}
	expect(t, tree(dir), before...)
}

func TestOverwriteKeepsLinksAndPermissions(t *testing.T) {
	dir := t.TempDir()
	actual, link := filepath.Join(dir, "real.parquet"), filepath.Join(dir, "link.parquet")
	check(t, errors.Join(writeRows(files.Target{Path: actual}, number{1}), os.Chmod(actual, 0o600)))
	before := must(os.Stat(actual)).Mode()
	symlink(t, actual, link)
	check(t, writeRows(files.Target{Path: link, Mode: io.Overwrite}, number{2}))
	expect(t, rowsOf(files.Paths(actual)), "2")
	if after := must(os.Stat(actual)).Mode(); after != before {
		t.Errorf("the mode went from %v to %v", before, after)
	}
}
