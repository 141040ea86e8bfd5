package main

import (
	"context"
	"database/sql"
	_ "embed"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A dataset is a folder of files that DuckDB writes on first use.
type dataset struct {
	folder string // below the data folder
	script string // names its files relative to the folder
	// python, if set, runs rewrite.py on the files.
	python string
}

//go:embed rewrite.py
var rewriteScript string

func workloadData() dataset {
	return dataset{folder: "workloads", script: readWorkload("data")}
}

// tpcData returns the tables of "tpch" or "tpcds" at a scale factor.
func tpcData(benchmark string, scale float64) dataset {
	generator := map[string]string{"tpch": "dbgen", "tpcds": "dsdgen"}[benchmark]
	return dataset{
		folder: fmt.Sprintf("%s%g", benchmark, scale),
		script: fmt.Sprintf("CALL %s(sf = %g); EXPORT DATABASE '.' (FORMAT parquet)", generator, scale),
	}
}

// generate writes the dataset unless it exists. Its folder appears only when it is complete.
func (d dataset) generate(ctx context.Context, dataDir string) error {
	target := filepath.Join(dataDir, d.folder)
	if _, err := os.Stat(target); err == nil {
		return nil
	}
	fmt.Fprintln(os.Stderr, "generating", target)
	if err := os.MkdirAll(dataDir, 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(dataDir, ".generating")
	if err != nil {
		return err
	}
	defer removeAll(staging)

	// The larger scales would take all of a small machine's memory.
	db, err := sql.Open("duckdb", "?"+url.Values{"memory_limit": {"6GB"}, "temp_directory": {staging + ".spill"}}.Encode())
	if err != nil {
		return err
	}
	defer db.Close()
	script := strings.NewReplacer(
		" TO '", " TO '"+escape(staging)+"/",
		"DATABASE '", "DATABASE '"+escape(staging)+"/",
	).Replace(d.script)
	if _, err := db.ExecContext(ctx, script); err != nil {
		return err
	}
	if d.python != "" {
		if out, err := exec.CommandContext(ctx, d.python, "-c", rewriteScript, staging).CombinedOutput(); err != nil {
			return fmt.Errorf("%s needs pyarrow and pyspark: %w\n%s", d.python, err, out)
		}
	}
	return os.Rename(staging, target)
}

// escape makes text safe between the single quotes of DuckDB's SQL.
func escape(text string) string { return strings.ReplaceAll(text, "'", "''") }

func removeAll(path string) {
	if err := os.RemoveAll(path); err != nil {
		fmt.Fprintln(os.Stderr, err)
	}
}
