package main

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/frame"
)

//go:embed workloads/*.sql
var workloads embed.FS

// storage says how the engines hold a suite's tables.
type storage string

const (
	inFiles  storage = "files"    // registered once, scanned by each run
	cached   storage = "cached"   // loaded into memory before the timing
	reopened storage = "reopened" // opened, and their schemas inferred, by each run
)

// A suite is a list of queries over the same tables. The Polars worker receives it as JSON.
type suite struct {
	Name        string            // without -fluent or -cached
	Tables      map[string]string // name to file
	Storage     storage
	Categorical []string // columns that the peers may cache as enums
	MemoryMiB   int      // if set, the engines' limit
	Apart       bool     // each query runs in a process of its own, whose peak memory is measured
	First       bool     // each run is the first of its process
	Threads     int
	Scratch     string // for spills and written files
	Queries     []query

	format string // if set, Glint reads copies of the tables in it
}

type query struct {
	Name   string
	SQL    string
	Format string // if set, the result is written to a file in this format

	// LargeResult is set if DuckDB is to discard the rows.
	LargeResult bool

	duckDBSQL string      // set where the dialects differ
	fluent    fluentQuery // if set, Glint runs this in place of the SQL
}

func (q query) forDuckDB() string { return cmp.Or(q.duckDBSQL, q.SQL) }

// A fluentQuery builds a frame from the suite's tables.
type fluentQuery func(table tables) *frame.DataFrame

type tables func(name string) *frame.DataFrame

var suiteNames = []string{
	"tpch", "tpch-fluent", "tpcds", "groupby", "join", "text", "text-fluent", "operators", "spill", "spill-fluent", "write",
	"irregular", "holdout", "assorted", "ordered", "clicks", "films", "pipeline", "billing", "fleet", "mixed",
}

// loadSuite returns the named suite, generating its files if they are missing.
func loadSuite(ctx context.Context, name string, o options) (*suite, error) {
	name, inMemory := strings.CutSuffix(name, "-cached")
	if !slices.Contains(suiteNames, name) {
		return nil, fmt.Errorf("unknown suite %q; choose from %s", name, strings.Join(suiteNames, ", "))
	}
	base, fluent := strings.CutSuffix(name, "-fluent")
	load := loadWorkload
	if base == "tpch" || base == "tpcds" {
		load = loadTPC
	}
	s, err := load(ctx, base, o)
	if err != nil {
		return nil, err
	}
	for i, q := range s.Queries {
		if fluent {
			s.Queries[i].fluent = fluentQueries[base][q.Name]
		}
	}
	s.Queries = slices.DeleteFunc(s.Queries, func(q query) bool {
		return fluent && q.fluent == nil || o.queries != "" && name != "mixed" && !slices.Contains(strings.Split(o.queries, ","), q.Name)
	})
	if len(s.Queries) == 0 {
		return nil, fmt.Errorf("suite %s has no query named %s", name, o.queries)
	}
	switch {
	case o.first:
		s.Storage, s.First = reopened, true
	case inMemory:
		s.Storage = cached
	case o.uncached && s.Storage == cached:
		s.Storage = inFiles
	}
	s.Name, s.Threads, s.Scratch, s.Apart = base, o.threads, o.scratch, (o.memory || s.MemoryMiB > 0) && o.cpuProfile == ""
	s.format = o.format
	if s.format != "" && o.worker == "" {
		return s, s.convert(ctx, o.python)
	}
	return s, nil
}

// loadTPC takes the tables and the query texts of TPC-H or TPC-DS from DuckDB.
func loadTPC(ctx context.Context, benchmark string, o options) (*suite, error) {
	data := tpcData(benchmark, o.scale)
	if err := data.generate(ctx, o.data); err != nil {
		return nil, err
	}
	files, err := filepath.Glob(filepath.Join(o.data, data.folder, "*.parquet"))
	if err != nil {
		return nil, err
	}
	s := &suite{Storage: inFiles, Tables: map[string]string{}}
	for _, file := range files {
		s.Tables[strings.TrimSuffix(filepath.Base(file), ".parquet")] = file
	}

	db, err := sql.Open("duckdb", "")
	if err != nil {
		return nil, err
	}
	defer db.Close()
	rows, err := db.QueryContext(ctx, "SELECT 'q' || query_nr, query FROM "+benchmark+"_queries()")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var q query
		if err := rows.Scan(&q.Name, &q.SQL); err != nil {
			return nil, err
		}
		q.SQL = strings.TrimRight(q.SQL, "; \n")
		s.Queries = append(s.Queries, q)
	}
	return s, rows.Err()
}

var (
	directive  = regexp.MustCompile(`(?m)^-- (files|cached|reopened|categorical|memory): (.*)$`)
	namedQuery = regexp.MustCompile(`(?m)^-- (\w+)(?: > (\w+))?\n([^;]+);(?:\n-- in DuckDB\n([^;]+);)?`)
)

// loadWorkload parses a file of workloads/: "-- key: values" lines, then queries that each follow "-- name",
// or "-- name > format" if the result is to be written. A query may be followed by "-- in DuckDB" and its text in that dialect.
func loadWorkload(ctx context.Context, name string, o options) (*suite, error) {
	text := readWorkload(name)
	s := &suite{Tables: map[string]string{}}
	for _, m := range directive.FindAllStringSubmatch(text, -1) {
		var err error
		switch key, values := m[1], strings.Fields(m[2]); key {
		case "categorical":
			s.Categorical = values
		case "memory":
			s.MemoryMiB, err = strconv.Atoi(values[0])
		default:
			s.Storage = storage(key)
			err = s.addTables(ctx, values, o)
		}
		if err != nil {
			return nil, err
		}
	}
	for _, m := range namedQuery.FindAllStringSubmatch(text, -1) {
		s.Queries = append(s.Queries, query{Name: m[1], Format: m[2], SQL: m[3], duckDBSQL: m[4]})
	}
	return s, nil
}

// addTables takes bindings such as g=g.parquet and orders=tpch5/orders.parquet.
func (s *suite) addTables(ctx context.Context, bindings []string, o options) error {
	for _, binding := range bindings {
		name, file, _ := strings.Cut(binding, "=")
		data := workloadData()
		if scale, ok := strings.CutPrefix(path.Dir(file), "tpch"); ok {
			factor, err := strconv.ParseFloat(scale, 64)
			if err != nil {
				return err
			}
			data = tpcData("tpch", factor)
		} else if folder := path.Dir(file); folder != "." {
			data = dataset{folder: folder, script: readWorkload("macros") + readWorkload(folder+"_data"), python: o.python}
		}
		if err := data.generate(ctx, o.data); err != nil {
			return err
		}
		s.Tables[name] = filepath.Join(o.data, data.folder, path.Base(file))
	}
	return nil
}

func readWorkload(name string) string {
	text, err := workloads.ReadFile("workloads/" + name + ".sql")
	if err != nil {
		panic(err) // The files are embedded.
	}
	return string(text)
}

// output is the file to which an engine writes the result of q.
func (s *suite) output(engine string, q query) string {
	return filepath.Join(s.Scratch, engine+"."+q.Format)
}
