//go:build linux || darwin

package files_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"
	"time"

	parquetgo "github.com/parquet-go/parquet-go"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/csv"
	"github.com/glintdf/glint/io/internal/formattest"
	"github.com/glintdf/glint/io/internal/parquet"
)

type countingFormat struct {
	files.Untyped
	inspected int
}

func (f *countingFormat) Inspect(ctx context.Context, file files.File, given columnar.Schema, threads int) (files.Part, error) {
	f.inspected++
	return f.Untyped.Inspect(ctx, file, given, threads)
}

func TestARememberedFooterDoesNotOutliveItsFile(t *testing.T) {
	path, inferences := filepath.Join(t.TempDir(), "a.parquet"), new(files.Inferences)
	for _, value := range []int64{1, 2} { // The files have one size and one time of modification.
		type row struct{ X int64 }
		long := time.Unix(1e9, 1)
		if err := errors.Join(parquetgo.WriteFile(path, []row{{value}}), os.Chtimes(path, long, long)); err != nil {
			t.Fatal(err)
		}
		time.Sleep(50 * time.Millisecond)
		for range 2 {
			table, err := files.Open(t.Context(), parquet.Format{}, files.Paths(path), files.ReadOptions{Inferences: inferences})
			if err != nil {
				t.Fatal(err)
			}
			statistics, err := table.Statistics(t.Context(), []int{0})
			if err != nil || statistics.Columns[0].Max.Int64(0) != value {
				t.Fatalf("the file of %d has the statistics %v: %v", value, statistics, err)
			}
		}
	}
}

func TestAnUnchangedFileIsInferredOnce(t *testing.T) {
	folder, inferences := t.TempDir(), new(files.Inferences)
	write := func(name, content string) {
		path, long := filepath.Join(folder, name), time.Unix(1e9, 1)
		if err := errors.Join(os.WriteFile(path, []byte(content), 0o600), os.Chtimes(path, long, long)); err != nil {
			t.Fatal(err)
		}
		time.Sleep(50 * time.Millisecond) // a file is remembered only once the system's clock has moved on
	}
	open := func(name, reading string, inspections int) io.Table {
		t.Helper()
		format := &countingFormat{Untyped: csv.NewFormat(io.NewOptions(nil), temporal.UTC).(files.Untyped)}
		table, err := files.Open(t.Context(), format, files.Paths(filepath.Join(folder, name)), files.ReadOptions{Inferences: inferences, Reading: reading})
		if err != nil || format.inspected != inspections {
			t.Fatalf("%q: %d files were read, not %d: %v", name, format.inspected, inspections, err)
		}
		return table
	}
	expect := func(table io.Table, want string) {
		t.Helper()
		if got, err := formattest.Describe(table); err != nil || got != want {
			t.Errorf("got %q and %v, want %q", got, err, want)
		}
	}
	write("a.csv", "x\n2.5\n")
	write("b.csv", "y,x\nk,1\n")
	alone := open("b.csv", "csv", 1)
	expect(open("", "csv", 1), "x double, y string\n2.5|NULL\n1.0|k")
	expect(alone, "y string, x int\nk|1")
	expect(open("b.csv", "csv", 0), "y string, x int\nk|1")
	open("b.csv", "other options", 1)

	write("b.csv", "x,y\n1,k\n") // with the same size and time of modification
	expect(open("b.csv", "csv", 1), "x int, y string\n1|k")
}
