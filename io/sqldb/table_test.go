package sqldb

import (
	"fmt"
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
		source := &table{Database: Database{Dialect: dialect}, from: "x", args: []any{0}, schema: schema, compares: []bool{true, true}}
		if got, args := source.statement(request); got != want || fmt.Sprint(args) != "[0 ' OR 1=1 3]" {
			t.Errorf("got %s with %q", got, args)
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
