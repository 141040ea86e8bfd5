package files_test

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	stdio "io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/govalue"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/parquet"
	"github.com/glintdf/glint/io/internal/tabletest"
	"github.com/glintdf/glint/sqlerr"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func expectError(t *testing.T, err error, condition sqlerr.Condition, words ...string) {
	t.Helper()
	if !errors.Is(err, condition) || slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(err.Error(), w) }) {
		t.Errorf("got %v, want %v with %q", err, condition, words)
	}
}

// symlink skips the test where links cannot be made. Wine claims to make them and does not.
func symlink(t *testing.T, target, link string) {
	t.Helper()
	_ = os.Symlink(target, link)
	if _, err := os.Lstat(link); err != nil {
		t.Skip("cannot make links:", err)
	}
}

// writeRows writes Go structs as Parquet.
func writeRows[T any](target files.Target, rows ...T) error {
	builder := columnar.NewBuilder(must(govalue.Scalar(rows[0])).Type)
	for _, row := range rows {
		builder.AppendRow(must(govalue.Scalar(row)), 0)
	}
	v := builder.Finish()
	return tabletest.Write(files.NewSink(parquet.Encoding{}, target), v.Type.Fields, &columnar.Batch{Columns: v.Children, Len: v.Len})
}

func file[T any](rows ...T) *fstest.MapFile {
	var data bytes.Buffer
	must(0, writeRows(files.Target{Writer: &data}, rows...))
	return &fstest.MapFile{Data: data.Bytes()}
}

type number struct{ N int32 }

func numbered(paths ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for i, path := range paths {
		fsys[path] = file(number{int32(i)})
	}
	return fsys
}

func open(source *files.Source, options files.ReadOptions) (*files.Table, error) {
	options.Threads = 3
	return files.Open(context.Background(), parquet.Format{}, source, options)
}

// load returns a table's schema, and then its rows.
func load(source *files.Source, options files.ReadOptions) ([]string, error) {
	table, err := open(source, options)
	if err != nil {
		return nil, err
	}
	rows, err := tabletest.Read(table, io.RequestAll(table.Schema()))
	return append([]string{table.Schema().String()}, rows...), err
}

func rowsOf(source *files.Source) []string { return must(load(source, files.ReadOptions{}))[1:] }

func TestPathsFoldersAndGlobs(t *testing.T) {
	fsys := numbered("t/a.parquet", "t/b.parquet", "t/sub/c.parquet", "t/sub/deep/d.parquet", "u/[1].parquet", "u/_e.parquet")
	for _, junk := range []string{"t/_SUCCESS", "t/.a.parquet.crc", "t/_temporary/0/x.parquet", "t/f.parquet._COPYING_"} {
		fsys[junk] = &fstest.MapFile{Data: []byte("junk")}
	}
	for pattern, want := range map[string]string{
		"t": "0123", "t/": "0123", "t/*": "0123", "t/**": "0123", "t/b.parquet": "1", "t/*.parquet": "01", "t/**/*.parquet": "0123",
		"t/{b,a,b}.parquet": "01", "*/sub/?.parquet": "2", "u/[1].parquet": "4", "u/_e.parquet": "5", "u/_*": "5",
	} {
		if got := strings.Join(rowsOf(files.InFS(fsys, pattern)), ""); got != want {
			t.Errorf("%s: got files %s, want %s", pattern, got, want)
		}
	}
	expect(t, rowsOf(files.InFS(fsys, "u", "t/a.parquet")), "4", "0")
	expect(t, must(load(files.InFS(fsys, "t"), files.ReadOptions{Filter: "{a,d}.*"})), "N int", "0", "3")
	for _, missing := range []string{"nowhere", "t/*.csv", ""} {
		_, err := open(files.InFS(fsys, "t", missing), files.ReadOptions{})
		expectError(t, err, sqlerr.PathNotFound, missing)
	}
}

func TestFolderWithoutData(t *testing.T) {
	source := files.Paths(t.TempDir())
	_, err := open(source, files.ReadOptions{})
	expectError(t, err, "UNABLE_TO_INFER_SCHEMA")
	expect(t, must(load(source, files.ReadOptions{Schema: columnar.Schema{{Name: "a", Type: columnar.Int}}})), "a int")
}

func TestLinksAreFollowedOnce(t *testing.T) {
	dir := t.TempDir()
	check(t, os.CopyFS(dir, numbered("t/a.parquet", "elsewhere/b.parquet")))
	symlink(t, "../elsewhere", dir+"/t/link")
	symlink(t, ".", dir+"/t/loop")
	expect(t, rowsOf(files.Paths(filepath.Join(dir, "t"))), "0", "1")
}

func TestFilesThatCannotSeek(t *testing.T) {
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	check(t, errors.Join(w.AddFS(numbered("a.parquet", "b.parquet")), w.Close()))
	expect(t, rowsOf(files.InFS(must(zip.NewReader(bytes.NewReader(archive.Bytes()), int64(archive.Len()))), ".")), "0", "1")

	// Parquet is read from its end, so bytes before the footer make a long stream.
	data := file(number{7}).Data
	footer := len(data) - 8 - int(binary.LittleEndian.Uint32(data[len(data)-8:]))
	for _, padding := range []int{0, 17 << 20} {
		source := files.Reader(iotest.HalfReader(bytes.NewReader(slices.Concat(data[:footer], make([]byte, padding), data[footer:]))))
		expect(t, append(rowsOf(source), rowsOf(source)...), "7", "7")
	}
	_, err := open(files.Reader(iotest.ErrReader(errors.New("line dropped"))), files.ReadOptions{})
	expectError(t, err, sqlerr.FailedReadFile, "line dropped")
}

func TestSchemasMergeByName(t *testing.T) {
	type point struct{ X int8 }
	type widerPoint struct {
		Y string
		X int64
	}
	fsys := fstest.MapFS{
		"1.parquet": file(struct {
			V int32
			P []point
		}{1, []point{{2}}}),
		"2.parquet": file(struct {
			Extra bool
			P     []widerPoint
			V     float64 `glint:"v"`
		}{true, []widerPoint{{"y", 3}}, 2.5}),
	}
	expect(t, must(load(files.InFS(fsys, "."), files.ReadOptions{})),
		"V double, P array<struct<X:bigint,Y:string>>, Extra boolean", `1.0|[{"X":2,"Y":null}]|NULL`, `2.5|[{"X":3,"Y":"y"}]|true`)

	request := io.RequestAll(columnar.Schema{{Name: "P", Type: columnar.Array(columnar.Struct(columnar.Field{Name: "Y", Type: columnar.String}))}})
	request.Positions = []int{1}
	expect(t, must(tabletest.Read(must(open(files.InFS(fsys, "."), files.ReadOptions{})), request)), `[{"Y":null}]`, `[{"Y":"y"}]`)

	fsys["3.parquet"] = file(struct{ Extra string }{"no"})
	_, err := load(files.InFS(fsys, "."), files.ReadOptions{})
	expectError(t, err, "CANNOT_MERGE_SCHEMAS", "`Extra` is boolean in 2.parquet", "string in 3.parquet")
	table := must(open(files.InFS(fsys, "."), files.ReadOptions{}))
	expect(t, must(tabletest.Read(table, io.RequestAll(table.Schema()[:1]))), "1.0", "2.5", "NULL")
}

func TestStatedSchema(t *testing.T) {
	source := files.InFS(fstest.MapFS{"k=7/f.parquet": file(struct{ A, B int64 }{-5, 1<<53 + 1})}, ".")
	as := func(name string, typ *columnar.Type) ([]string, error) {
		return load(source, files.ReadOptions{Schema: columnar.Schema{{Name: "k", Type: columnar.Decimal(3, 1)}, {Name: name, Type: typ}}})
	}
	expect(t, must(as("a", columnar.Decimal(22, 2))), "a decimal(22,2), k decimal(3,1)", "-5.00|7.0")
	expect(t, must(as("absent", columnar.Date))[1:], "NULL|7.0")
	_, err := as("a", columnar.Int)
	expectError(t, err, sqlerr.FailedReadFile, "f.parquet", "`A` is bigint", "as int")
	_, err = as("b", columnar.Double)
	expectError(t, err, sqlerr.FailedReadFile, "9007199254740993")
}

func TestPartitionTypes(t *testing.T) {
	for values, want := range map[string]string{
		"1 -2 __HIVE_DEFAULT_PARTITION__": "int",
		"1 3000000000":                    "bigint",
		"1 12345678901234567891":          "decimal(38,0)",
		"1 2.50":                          "double",
		"2024-02-29":                      "date",
		"2024-02-29%2012%3A00%3A00.5":     "timestamp",
		"01001 2A001":                     "string",
		"01 02":                           "string",
		"1.1 1.10":                        "string",
		"0.12345678901234567891":          "string",
		"2023-02-29":                      "string",
		"1e3":                             "string",
	} {
		var paths []string
		for value := range strings.FieldsSeq(values) {
			paths = append(paths, "k="+value+"/f.parquet")
		}
		if got := must(open(files.InFS(numbered(paths...), "."), files.ReadOptions{})).Schema()[1].Type; got.String() != want {
			t.Errorf("%s: got %v, want %s", values, got, want)
		}
	}
}

func TestWherePartitionsStart(t *testing.T) {
	fsys := numbered("t/a=1/b=x/f.parquet", "t/a=2/b=y/f.parquet")
	expect(t, must(load(files.InFS(fsys, "t/a=2"), files.ReadOptions{})), "N int, b string", "1|y")
	expect(t, must(load(files.InFS(fsys, "t/*/b=y/f.parquet"), files.ReadOptions{BasePath: "t/"})), "N int, a int, b string", "1|2|y")
	expect(t, must(load(files.InFS(fsys, "t/*/b=y/f.parquet"), files.ReadOptions{})), "N int, a int, b string", "1|2|y")
	expect(t, must(load(files.InFS(fsys, "t/a=2/*/*.parquet"), files.ReadOptions{})), "N int, b string", "1|y")
	fsys["t/stray.parquet"] = file(number{2})
	_, err := open(files.InFS(fsys, "t"), files.ReadOptions{})
	expectError(t, err, "CONFLICTING_PARTITION_COLUMN_NAMES", "t/a=1/b=x/f.parquet", "t/stray.parquet")
	expect(t, must(load(files.InFS(fsys, "t"), files.ReadOptions{NoPartitions: true})), "N int", "0", "1", "2")
}

// countingFS counts the files that have been opened, and that are open.
type countingFS struct {
	fstest.MapFS
	opened, open, mostOpen int
}

type countedFile struct {
	fs.File
	stdio.ReaderAt
	fsys *countingFS
}

func (c *countingFS) Open(name string) (fs.File, error) {
	f := must(c.MapFS.Open(name))
	c.opened, c.open, c.mostOpen = c.opened+1, c.open+1, max(c.mostOpen, c.open+1)
	return countedFile{f, f.(stdio.ReaderAt), c}, nil
}

func (f countedFile) Close() error {
	f.fsys.open--
	return f.File.Close()
}

func TestScanOpensOnlyWhatItNeeds(t *testing.T) {
	var paths []string
	for i := range 100 {
		paths = append(paths, fmt.Sprintf("k=%d/f.parquet", i))
	}
	fsys := &countingFS{MapFS: numbered(paths...)}
	table := must(files.Open(t.Context(), parquet.Format{}, files.InFS(fsys, "."), files.ReadOptions{}))
	if got := must(table.Statistics(t.Context(), []int{1})); got.Rows != 100 || got.Columns[0].Max.Int64(0) != 99 {
		t.Errorf("got statistics %+v", got)
	}
	fsys.opened = 0
	request := io.RequestAll(append(table.Schema(), io.FilePath.Field()))
	request.Predicates = func() []io.Predicate {
		return []io.Predicate{
			{Column: 1, Op: io.GreaterOrEqual, Values: columnar.Scalar(columnar.Int, int32(90))},
			{Column: 0, Op: io.Less, Values: columnar.Scalar(columnar.Int, int32(92))},
		}
	}
	expect(t, must(tabletest.Read(table, request)), "90|90|k=90/f.parquet", "91|91|k=91/f.parquet")
	if fsys.opened != 10 || fsys.open != 0 || fsys.mostOpen > 2 {
		t.Errorf("opened %d files, %d at once, and left %d open", fsys.opened, fsys.mostOpen, fsys.open)
	}
}

func TestFileThatChangesIsNotMisread(t *testing.T) {
	fsys := numbered("a.parquet")
	table := must(open(files.InFS(fsys, "."), files.ReadOptions{}))
	fsys["a.parquet"] = file(number{1}, number{2})
	_, err := tabletest.Read(table, io.RequestAll(table.Schema()))
	expectError(t, err, sqlerr.FailedReadFile, "a.parquet", "has changed")
}

func TestAStatedSchemaSparesThePrunedFooters(t *testing.T) {
	fsys := &countingFS{MapFS: numbered("k=0/f.parquet", "k=1/f.parquet", "k=2/f.parquet")}
	table := must(open(files.InFS(fsys, "."), files.ReadOptions{Schema: columnar.Schema{{Name: "N", Type: columnar.Int}}}))
	request := io.RequestAll(table.Schema())
	request.Predicates = func() []io.Predicate {
		return []io.Predicate{{Column: 1, Op: io.In, Values: columnar.Scalar(columnar.Int, int32(1))}}
	}
	if expect(t, must(tabletest.Read(table, request)), "1|1"); fsys.opened != 1 {
		t.Errorf("opened %d files", fsys.opened)
	}
}
