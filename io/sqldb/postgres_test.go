package sqldb

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	mathrand "math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/internal/tabletest"
	"github.com/glintdf/glint/sqlerr"
)

// A postgres is a schema of its own in a real server.
type postgres struct {
	Database
	*testing.T
	schema string
}

func connect(t *testing.T) postgres {
	url := os.Getenv("GLINT_TEST_POSTGRES")
	if url == "" {
		t.Skip("GLINT_TEST_POSTGRES does not name a PostgreSQL server; `.ci/with-postgres go test ./io/sqldb` starts one")
	}
	db, err := sql.Open("pgx", url)
	p := postgres{Database{db, PostgreSQL}, t, "test_" + strings.ToLower(rand.Text())}
	p.check(err)
	p.exec("CREATE SCHEMA @")
	t.Cleanup(func() {
		if busy := db.Stats().InUse; busy > 0 {
			t.Errorf("%d connections were left in use", busy)
		}
		p.exec("DROP SCHEMA @ CASCADE")
		p.check(db.Close())
	})
	return p
}

func (p postgres) check(err error) {
	if p.Helper(); err != nil {
		p.Fatal(err)
	}
}

func (p postgres) exec(statement string) {
	p.Helper()
	_, err := p.DB.Exec(strings.ReplaceAll(statement, "@", p.schema))
	p.check(err)
}

func (p postgres) table(name string) io.Table {
	p.Helper()
	table, err := p.Table(p.Context(), p.schema, name)
	p.check(err)
	return table
}

func (p postgres) expect(table io.Table, request io.Request, want ...string) {
	p.Helper()
	got, err := tabletest.Read(table, request)
	p.check(err)
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		p.Fatalf("got %.999q, want %.999q", got, want)
	}
}

func numbers(values ...int64) *columnar.Batch {
	return &columnar.Batch{Columns: []*columnar.Vector{columnar.Of(nil, columnar.BigInt, values)}, Len: len(values)}
}

var oneNumber = columnar.Schema{{Name: "n", Type: columnar.BigInt}}

func TestRoundTripAndPushedFilters(t *testing.T) {
	p, r := connect(t), mathrand.New(mathrand.NewPCG(1, 2))
	const name = `odd"; DROP TABLE x; --`
	var schema columnar.Schema
	for _, typ := range vectortest.Scalars {
		if PostgreSQL.Writes[typ.Kind] != "" && typ.Kind != columnar.KindTinyInt {
			schema = append(schema, columnar.Field{Name: `a "` + typ.String() + `" $1`, Type: typ})
		}
	}
	for range 3 {
		batch := vectortest.Batch(r, schema, 700)
		p.check(tabletest.Write(p.Sink(io.Overwrite, p.schema, name), schema, batch))
		table, rows := p.table(name), vectortest.Rows(batch)
		if !table.Schema().Equal(schema) {
			t.Fatalf("got the columns %v", table.Schema())
		}
		p.expect(table, io.RequestAll(schema), slices.Clone(rows)...)

		for c, column := range batch.Columns {
			predicate := io.Predicate{Column: c, Op: io.Op(r.IntN(int(io.IsNull))), Values: column.Scalar(r.IntN(batch.Len))}
			if predicate.Values.IsNull(0) {
				predicate = io.Predicate{Column: c, Op: io.IsNull}
			}
			var want []string
			kind := column.Type.Kind
			stays := predicate.Values != nil && (kind == columnar.KindFloat || kind == columnar.KindBinary || kind == columnar.KindString && predicate.Op != io.In)
			for i, row := range rows {
				value, null := column.Scalar(i), column.IsNull(i)
				if stays || predicate.MayMatch(io.Zone{Min: value, Max: value, NoNulls: !null, AllNulls: null}) {
					want = append(want, row)
				}
			}
			request := io.RequestAll(schema)
			request.Predicates = func() []io.Predicate { return []io.Predicate{predicate} }
			p.expect(table, request, want...)
		}
	}
}

func TestOtherTypesAndQueries(t *testing.T) {
	p := connect(t)
	table, err := p.Query(t.Context(), `SELECT $1::int n, 1.5::numeric d, 1::numeric(50,1) wide, '{"a":1}'::json j, ARRAY[1,2] a,
		'00000000-0000-0000-0000-000000000001'::uuid u, '01:02:03'::time t, '2024-01-01 00:00+02'::timestamptz z -- note`+"\n;", 7)
	p.check(err)
	if got := table.Schema().String(); got != "n int, d decimal(38,18), wide string, j string, a string, u string, t string, z timestamp" {
		t.Errorf("got the columns %s", got)
	}
	request := io.RequestAll(table.Schema())
	request.Predicates = func() []io.Predicate {
		return []io.Predicate{{Values: columnar.IntScalar(columnar.Int, 7)}, {Column: 3, Values: columnar.TextScalar(columnar.String, `{"a":1}`)}}
	}
	p.expect(table, request, `7|1.500000000000000000|1.0|{"a":1}|{1,2}|00000000-0000-0000-0000-000000000001|01:02:03|2023-12-31 22:00:00`)

	table, err = p.Query(t.Context(), "SELECT 'infinity'::date d")
	p.check(err)
	if _, err := tabletest.Read(table, io.RequestAll(table.Schema())); err == nil || !strings.Contains(err.Error(), "not a valid date") {
		t.Errorf("an infinite date: got %v", err)
	}
	if _, err := p.Table(t.Context(), "missing"); !errors.Is(err, sqlerr.Condition("FAILED_JDBC")) {
		t.Errorf("a missing table: got %v", err)
	}
}

func TestModes(t *testing.T) {
	p := connect(t)
	write := func(mode io.Mode, batches ...*columnar.Batch) error {
		return tabletest.Write(p.Sink(mode, p.schema, "t"), oneNumber, batches...)
	}
	p.check(write(io.ErrorIfExists, numbers(1)))
	if err := write(io.ErrorIfExists, numbers(2)); !errors.Is(err, sqlerr.TableAlreadyExists) {
		t.Errorf("got %v", err)
	}
	p.check(write(io.Ignore, numbers(3)))
	p.check(write(io.Append, numbers(4)))
	p.exec("ALTER TABLE @.t ADD CHECK (n > 0)")
	if write(io.Overwrite, numbers(5), numbers(-1)) == nil {
		t.Error("a write that breaks a constraint succeeded")
	}
	p.expect(p.table("t"), io.RequestAll(oneNumber), "1", "4")
	request := io.RequestAll(nil)
	request.Limit = 1
	p.expect(p.table("t"), request, "")
}

func TestScanEndsEarly(t *testing.T) {
	p := connect(t)
	table, err := p.Query(t.Context(), "SELECT generate_series(1, 10000000000) n")
	p.check(err)
	for _, cancelled := range []bool{false, true} {
		ctx, cancel := context.WithCancel(t.Context())
		scan, err := table.Scan(ctx, io.RequestAll(oneNumber))
		p.check(err)
		reader := scan.NewReader()
		_, err = reader.Claim()
		p.check(err)
		for cancelled && err == nil {
			cancel()
			_, err = reader.Claim()
		}
		if cancelled && !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
		p.check(scan.Close())
		cancel()
	}
}
