package remote_test

import (
	"flag"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/glintdf/glint/frame"
)

var queries = flag.String("queries", "", "a folder of queries such as TPC-H's, as NAME.sql, and of their tables, as NAME.parquet")

func (url spark) queriesAgree(t *testing.T) {
	if *queries == "" {
		t.Skip("-queries names no folder")
	}
	list := func(extension string) map[string]string {
		paths, err := filepath.Glob(filepath.Join(*queries, "*"+extension))
		if len(paths) == 0 {
			t.Fatalf("no %s files in %s: %v", extension, *queries, err)
		}
		byName := map[string]string{}
		for _, path := range paths {
			byName[strings.TrimSuffix(filepath.Base(path), extension)] = path
		}
		return byName
	}
	sessions := []*frame.Session{url.session(t), frame.Default()}
	for name, path := range list(".parquet") {
		for _, s := range sessions {
			must(t, s.ReadParquet(path).CreateOrReplaceTempView(t.Context(), name))
		}
	}
	for name, path := range list(".sql") {
		t.Run(name, func(t *testing.T) {
			text, err := os.ReadFile(path)
			must(t, err)
			if got, want := shown(t, sessions[0].SQL(string(text))), shown(t, sessions[1].SQL(string(text))); got != want {
				t.Errorf("Spark gave\n%s\nand the engine\n%s", got, want)
			}
		})
	}
}

// BenchmarkStream reads a result of over 1 GB, and reports all the memory that the process took from the system.
func BenchmarkStream(b *testing.B) {
	const rows, width = 10_000_000, 100
	// Spark's encoding of the rows sets the pace, and needs the compiler that shorter tests go without.
	url, _ := start(b, "--driver-java-options", "-XX:TieredStopAtLevel=4", "--driver-memory", "3g", "--conf", "spark.driver.maxResultSize=2g")
	df := url.session(b).SQL("SELECT id, lpad(string(id), ?, 'x') AS text FROM range(0, ?, 1, 100)", width, rows)
	b.SetBytes(rows * (8 + width))
	for b.Loop() {
		next := int64(0)
		for row, err := range frame.Rows[struct {
			ID   int64
			Text string
		}](b.Context(), df) {
			if err != nil || row.ID != next || len(row.Text) != width {
				b.Fatalf("row %d is %v, %v", next, row, err)
			}
			next++
		}
		if next != rows {
			b.Fatalf("%d rows", next)
		}
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.Sys)/1e6, "client-MB")
}
