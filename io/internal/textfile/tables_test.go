package textfile_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/internal/formattest"
)

// A column is the model of one: its values as text, or nil for null.
type column struct {
	Name, Type string
	Values     []*string
}

type table []column

func (t table) String() string {
	text, _ := json.Marshal([]column(t))
	return string(text)
}

// Text that a reader might take for something else.
var (
	lookalikes = []string{
		"1", "0", "2", "2023", "2024", "007", "1.50", "-3", "+4", "1e5", "12.500", " 7", "9007199254740993", "+15550100001", "true", "FALSE", "NaN", "inf",
		"NA", "N/A", "NULL", "null", `\N`, "#N/A", "2024-01-31", "31/12/2024", "2024-01-31T10:00:00Z", "Total", "", " ",
	}
	awkward = []string{
		"a", "b", "name", "red", "user1", "user22", "a@example.org", "Åse", "日本", "a,b", "a;b", "x|y", "a\tb", "a\nb", "a\r\nb", "a,1\nb", "a\t1\n2\tb",
		`"`, `"a"`, `say "hi"`, `5" pipe`, "# note", "#", "sep=;", " lead", "trail ", "=1+1", "{}", "it's", ",", ";;", "a;b;c",
	}
	samples = map[string][]string{
		"bigint":         {"0", "1", "2", "3", "-7", "2023", "2024", "9007199254740993", "-9223372036854775808"},
		"double":         {"0.0", "1.0", "2.5", "12.125", "-0.001", "1.0E20", "1234.5"},
		"boolean":        {"true", "false"},
		"date":           {"2024-01-31", "1999-12-01"},
		"string":         slices.Concat(lookalikes, awkward),
		"decimal(18,17)": {"0.50000000000000000", "0.99999999999999999", "0.10000000000000003"},
		"decimal(30,2)":  {"1.50", "1234567890123456789012.25"},
		"timestamp(9)":   {"2024-01-31 10:00:00", "2024-01-31 10:00:00.000000001"},
		"timestamp":      {"2024-01-31 10:00:00", "1969-12-31 23:59:59.000001"},
	}
)

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }

func randomTable(r *rand.Rand, rows int, names, types, texts []string) table {
	var t table
	for len(t) == 0 || len(t) < 5 && r.IntN(3) > 0 {
		c := column{Name: pick(r, names), Type: pick(r, types)}
		if c.Name == "" || slices.ContainsFunc(t, func(other column) bool { return strings.EqualFold(other.Name, c.Name) }) {
			continue
		}
		values, nulls := samples[c.Type], pick(r, []int{0, 0, 30, 70})
		if c.Type == "string" {
			values = pick(r, [][]string{texts, texts, lookalikes, {c.Name, "b"}})
		}
		for range rows {
			value := new(pick(r, values))
			if r.IntN(100) < nulls {
				value = nil
			}
			c.Values = append(c.Values, value)
		}
		t = append(t, c)
	}
	return t
}

// batch returns the table's schema and rows.
func (t table) batch(tb *testing.T) (columnar.Schema, *columnar.Batch) {
	var schema columnar.Schema
	for _, c := range t {
		schema = append(schema, columnar.Field{Name: c.Name, Type: formattest.Schema(tb, "c "+c.Type)[0].Type})
	}
	var lines []byte
	for row := range t[0].Values {
		record := map[string]any{}
		for _, c := range t {
			if record[c.Name] = c.Values[row]; c.Type == "boolean" && c.Values[row] != nil {
				record[c.Name] = *c.Values[row] == "true"
			}
		}
		line, _ := json.Marshal(record)
		lines = append(append(lines, line...), '\n')
	}
	return schema, formattest.Rows(tb, schema, string(lines))
}

func modelOf(tb *testing.T, read io.Table) (table, error) {
	var t table
	for _, field := range read.Schema() {
		t = append(t, column{Name: field.Name, Type: field.Type.String()})
	}
	scan, err := read.Scan(tb.Context(), io.RequestAll(read.Schema()))
	if err != nil {
		return nil, err
	}
	return t, io.ForEachBatch(scan, len(t), func(a *columnar.Arena, batch *columnar.Batch) error {
		for i := range t {
			v := batch.Column(a, i)
			for row, text := range vectortest.Texts(v) {
				value := new(strings.Clone(text))
				if v.IsNull(row) {
					value = nil
				}
				t[i].Values = append(t[i].Values, value)
			}
		}
		return nil
	})
}

// sameValue reports whether two texts spell the same value of a type. Text does not say how wide a number's type is.
func sameValue(typ string, want, got *string) bool {
	if want == nil || got == nil {
		return want == got
	}
	switch {
	case *want == *got:
		return true
	case typ == "double":
		x, _ := strconv.ParseFloat(*want, 64)
		y, err := strconv.ParseFloat(*got, 64)
		return err == nil && x == y
	case typ == "bigint", strings.HasPrefix(typ, "decimal"):
		x, _ := new(big.Rat).SetString(*want)
		y, ok := new(big.Rat).SetString(*got)
		return ok && x.Cmp(y) == 0
	case strings.HasPrefix(typ, "timestamp"):
		x, _ := temporal.ParseDateTime([]byte(*want))
		y, ok := temporal.ParseDateTime([]byte(*got))
		return ok && x.Instant(temporal.UTC) == y.Instant(temporal.UTC) && x.Nanos == y.Nanos
	}
	return false
}

func (t table) compare(got table) error {
	if len(got) != len(t) {
		return fmt.Errorf("got %d columns", len(got))
	}
	for i, c := range t {
		same := func(want, got *string) bool { return sameValue(c.Type, want, got) }
		if got[i].Name != c.Name || !slices.EqualFunc(c.Values, got[i].Values, same) || c.Type == "string" && got[i].Type != c.Type {
			return fmt.Errorf("column %d differs", i)
		}
	}
	return nil
}
