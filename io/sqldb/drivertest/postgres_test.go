package drivertest

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/internal/tabletest"
	"github.com/glintdf/glint/io/sqldb"
	"github.com/glintdf/glint/sqlerr"
)

func TestPostgresRoundTripAndPushedFilters(t *testing.T) {
	p, r := postgres(t), rand.New(rand.NewPCG(1, 2))
	const name = `odd"; DROP TABLE x; --`
	var schema columnar.Schema
	for _, typ := range vectortest.Scalars {
		hasNanos := typ.IsNanoTimestamp() || typ.Equal(columnar.Time(columnar.NanoPrecision))
		if sqldb.PostgreSQL.Writes[typ.Kind] != "" && typ.Kind != columnar.KindTinyInt && !hasNanos {
			schema = append(schema, columnar.Field{Name: `a "` + typ.String() + `" $1`, Type: typ})
		}
	}
	for range 3 {
		batch := vectortest.Batch(r, schema, 700)
		p.check(tabletest.Write(p.Sink(io.Overwrite, name), schema, batch))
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
			stays := predicate.Values != nil && (kind == columnar.KindFloat || kind == columnar.KindBinary || kind == columnar.KindTime || kind == columnar.KindString && predicate.Op != io.In)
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

func TestPostgresOtherTypesAndQueries(t *testing.T) {
	p := postgres(t)
	table, err := p.Query(t.Context(), `SELECT $1::int n, 1.5::numeric d, 1::numeric(50,1) wide, '{"a":1}'::json j, ARRAY[1,2] a,
		'00000000-0000-0000-0000-000000000001'::uuid u, '01:02:03'::time t, '2024-01-01 00:00+02'::timestamptz z -- note`+"\n;", 7)
	p.check(err)
	if got := table.Schema().String(); got != "n int, d decimal(38,18), wide string, j string, a string, u string, t time(6), z timestamp" {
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

func TestPostgresScanEndsEarly(t *testing.T) {
	p := postgres(t)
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
