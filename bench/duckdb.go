package main

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"strings"

	_ "github.com/duckdb/duckdb-go/v2"
)

// largeResult is the row count from which keeping a result costs DuckDB more than profiling the query does.
const largeResult = 100_000

// duckDB runs queries in DuckDB. Their results never cross into Go.
type duckDB struct {
	db    *sql.DB
	suite *suite
}

func openDuckDB(ctx context.Context, s *suite, memoryMiB int) (*duckDB, error) {
	db, err := sql.Open("duckdb", "")
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	d := &duckDB{db: db, suite: s}
	setup := []string{
		fmt.Sprintf("SET threads = %d", s.Threads),
		fmt.Sprintf("SET temp_directory = '%s/duckdb-spill'", escape(s.Scratch)),
		// These two give DuckDB the meaning that Spark gives to the same text.
		"SET TimeZone = 'UTC'",
		"SET default_null_order = 'nulls_first_on_asc_last_on_desc'",
	}
	if memoryMiB > 0 {
		setup = append(setup, fmt.Sprintf("SET memory_limit = '%dMiB'", memoryMiB))
	}
	for name, file := range s.Tables {
		kind := "VIEW"
		if s.Storage == cached {
			kind = "TABLE"
		}
		setup = append(setup, fmt.Sprintf("CREATE %s %s AS FROM '%s'", kind, name, escape(file)))
	}
	if err := d.exec(ctx, setup...); err != nil {
		return nil, err
	}
	if s.Storage == cached {
		err = d.makeEnums(ctx)
	}
	return d, err
}

// makeEnums gives each categorical column one enum type across all tables, so that joins compare codes.
func (d *duckDB) makeEnums(ctx context.Context) error {
	for _, name := range d.suite.Categorical {
		var values, changes []string
		for table := range d.suite.Tables {
			columns, err := d.describe(ctx, table)
			if err != nil {
				return err
			}
			if slices.ContainsFunc(columns, func(c column) bool { return c.name == name }) {
				values = append(values, fmt.Sprintf("SELECT DISTINCT %s FROM %s", name, table))
				changes = append(changes, fmt.Sprintf("ALTER TABLE %s ALTER %s TYPE %[2]s_enum", table, name))
			}
		}
		create := fmt.Sprintf("CREATE TYPE %s_enum AS ENUM (%s ORDER BY 1)", name, strings.Join(values, " UNION "))
		if err := d.exec(ctx, slices.Insert(changes, 0, create)...); err != nil {
			return err
		}
	}
	return nil
}

func (d *duckDB) hasLargeResult(ctx context.Context, q query) (bool, error) {
	if q.Format != "" {
		return false, nil
	}
	rows, err := d.count(ctx, "("+q.forDuckDB()+")")
	return rows >= largeResult, err
}

func (d *duckDB) prepare(ctx context.Context, q query) (run, error) {
	statement := q.forDuckDB()
	if q.Format != "" {
		statement = fmt.Sprintf("COPY (%s) TO '%s' (FORMAT %s)", statement, escape(d.suite.output("duckdb", q)), q.Format)
	} else if q.LargeResult {
		statement = "EXPLAIN ANALYZE " + statement // computes every value and keeps none, as Glint's Run does
	}
	return timed(func() error { return d.exec(ctx, statement) }), nil
}

func (d *duckDB) explain(ctx context.Context, q query) (string, error) {
	var kind, plan string
	err := d.db.QueryRowContext(ctx, "EXPLAIN ANALYZE "+q.forDuckDB()).Scan(&kind, &plan)
	return plan, err
}

func (d *duckDB) Close() error { return d.db.Close() }

func (d *duckDB) exec(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := d.db.ExecContext(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

func (d *duckDB) count(ctx context.Context, relation string) (n int64, err error) {
	err = d.db.QueryRowContext(ctx, "SELECT count(*) FROM "+relation).Scan(&n)
	return n, err
}

type column struct{ name, typ string }

func (d *duckDB) describe(ctx context.Context, relation string) ([]column, error) {
	rows, err := d.db.QueryContext(ctx, "SELECT column_name, column_type FROM (DESCRIBE FROM "+relation+")")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var columns []column
	for rows.Next() {
		var c column
		if err := rows.Scan(&c.name, &c.typ); err != nil {
			return nil, err
		}
		columns = append(columns, c)
	}
	return columns, rows.Err()
}
