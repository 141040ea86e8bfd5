package sqldb

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

func TestStatementsQuoteNamesAndBindValues(t *testing.T) {
	schema := columnar.Schema{{Name: "a`\"b", Type: columnar.String}, {Name: "n", Type: columnar.BigInt}}
	text := columnar.TextScalar(columnar.String, "' OR 1=1")
	request := io.RequestAll(schema)
	request.Limit, request.Predicates = 5, func() []io.Predicate {
		return []io.Predicate{
			{Op: io.In, Values: text}, {Op: io.Less, Values: text}, {Op: io.In, Values: columnar.TextScalar(columnar.String, "\x00")},
			{Column: 1, Op: io.Greater, Values: columnar.IntScalar(columnar.BigInt, 3)}, {Column: 1, Op: io.IsNotNull},
		}
	}
	for dialect, want := range map[*Dialect]string{
		PostgreSQL: "SELECT t.\"a`\"\"b\", t.\"n\" FROM x t WHERE t.\"a`\"\"b\" IN ($2) AND t.\"n\" > ($3) AND t.\"n\" IS NOT NULL",
		MySQL:      "SELECT t.`a``\"b`, t.`n` FROM x t WHERE t.`a``\"b` IN (?) AND t.`n` > (?) AND t.`n` IS NOT NULL",
	} {
		source := &table{Database: Database{Dialect: dialect}, from: "x", args: []any{0}, schema: schema, columns: []column{{compares: true}, {compares: true}}}
		if q := source.queryFor(request); q.text() != want || fmt.Sprint(q.args) != "[0 ' OR 1=1 3]" {
			t.Errorf("got %s with %q", q.text(), q.args)
		}
	}
}

func TestSinksRefuseBeforeConnecting(t *testing.T) {
	db := Database{Dialect: Standard}
	for _, schema := range []columnar.Schema{nil, {{Name: "a\x00", Type: columnar.Int}}, {{Name: "a", Type: columnar.Array(columnar.Int)}}} {
		if _, err := db.Sink(io.Append, "t").Begin(t.Context(), schema); err == nil {
			t.Errorf("%v was accepted", schema)
		}
	}
}

func TestRangesAreAboutEqualAndInsideTheExtremes(t *testing.T) {
	for _, c := range []struct {
		least, greatest int64
		count           int
		want            []int64
	}{
		{0, 99, 4, []int64{25, 50, 75}}, {-1, 1, 8, []int64{0, 1}}, {5, 5, 8, nil}, {0, 99, 1, nil},
		{math.MinInt64, math.MaxInt64, 2, []int64{0}}, {math.MinInt64, math.MaxInt64, 1, nil},
	} {
		if got := divide(c.least, c.greatest, c.count); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
