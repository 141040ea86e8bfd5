package main

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/glintdf/glint/expr/function/builtin"
	"github.com/glintdf/glint/frame"
)

// The sweeps time every function and every type, to find the slow ones that no suite touches.
const sweptRows = 1_000_000

func newSweepSession(b *testing.B) *frame.Session {
	b.Helper()
	session, err := frame.NewSession(frame.Threads(1))
	if err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = session.Close() })
	return session
}

// hold makes a query's rows the view t, as plain vectors in which no value is known to repeat.
func hold(b *testing.B, session *frame.Session, query string) error {
	b.Helper()
	reader, err := session.SQL(query).Records(b.Context())
	if err != nil {
		return err
	}
	defer reader.Release()
	var records []arrow.Record
	for reader.Next() {
		reader.Record().Retain()
		records = append(records, reader.Record())
	}
	if err := reader.Err(); err != nil {
		return err
	}
	return session.FromRecords(records...).CreateOrReplaceTempView(b.Context(), "t")
}

func timeRows(b *testing.B, run func() error) {
	b.Helper()
	for b.Loop() {
		if err := run(); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/sweptRows, "ns/row")
}

// arguments returns the spans of a call's arguments, given the position of its opening parenthesis.
func arguments(call string, open int) (spans [][2]int) {
	depth, quoted, from := 0, false, open+1
	for i := open; i < len(call); i++ {
		switch c := call[i]; {
		case c == '\'':
			quoted = !quoted
		case quoted:
		case c == '(':
			depth++
		case c == ',' && depth == 1:
			spans, from = append(spans, [2]int{from, i}), i+1
		case c == ')':
			if depth--; depth == 0 {
				return append(spans, [2]int{from, i})
			}
		}
	}
	return nil
}

// BenchmarkFunctions runs each function's example with a column for the first argument that may be one.
func BenchmarkFunctions(b *testing.B) {
	session := newSweepSession(b)
	for _, family := range builtin.Families {
		for _, f := range family.Funcs {
			if f.Doc == "" {
				continue
			}
			b.Run(f.Name, func(b *testing.B) {
				call, table := exampleOnColumns(b, session, f.Name, f.Example.SQL)
				if err := hold(b, session, fmt.Sprintf("%s LIMIT %d", table, sweptRows)); err != nil {
					b.Skip(err)
				}
				timeRows(b, func() error { return session.SQL("SELECT " + call + " FROM t").Run(b.Context()) })
			})
		}
	}
}

// plainSpellings replace the examples whose arguments are not separated by commas.
var plainSpellings = map[string]string{
	"trim": "trim('  padded text  ')", "overlay": "overlay('Spark SQL', '_', 6)", "extract": "extract('year', DATE '2024-02-29')",
}

// exampleOnColumns returns an example's call, and a query for the rows that it is to read.
func exampleOnColumns(b *testing.B, session *frame.Session, name, example string) (call, table string) {
	b.Helper()
	repeat := fmt.Sprintf("range(%d)", sweptRows)
	if call, values, ok := strings.Cut(example, " FROM VALUES "); ok {
		values, _, _ = strings.Cut(values, " GROUP BY ")
		values, _, _ = strings.Cut(values, " ORDER BY ")
		return call, "SELECT t.* FROM " + repeat + ", VALUES " + values
	}
	if spelled, ok := plainSpellings[name]; ok {
		example = spelled
	}
	at := strings.Index(example, name+"(")
	if at < 0 {
		b.Skip("an operator, which BenchmarkTypes covers")
	}
	for _, span := range arguments(example, at+len(name)) {
		call, table = example[:span[0]]+"x"+example[span[1]:], "SELECT "+example[span[0]:span[1]]+" x FROM "+repeat
		if session.SQL("SELECT "+call+" FROM ("+table+" LIMIT 1)").Run(b.Context()) == nil {
			return call, table
		}
	}
	return example, "SELECT * FROM " + repeat
}

// sweptTypes make a value of each type from n, which has 100,000 scattered values.
var sweptTypes = [][2]string{
	{"boolean", "n % 2 = 0"}, {"tinyint", "tinyint(n % 100)"}, {"smallint", "smallint(n % 30000)"}, {"int", "int(n)"}, {"bigint", "xxhash64(n)"},
	{"decimal", "CAST(n / 100 AS DECIMAL(12,2))"}, {"wide", "CAST(n / 7 AS DECIMAL(38,18))"}, {"float", "float(n / 7)"}, {"double", "n / 7"},
	{"string", "string(n)"}, {"text", "concat('Straße ', md5(string(n)))"}, {"binary", "unhex(md5(string(n)))"},
	{"date", "date_from_unix_date(int(n))"}, {"timestamp", "timestamp_seconds(n * 9973)"}, {"ntz", "CAST(timestamp_seconds(n * 9973) AS TIMESTAMP_NTZ)"},
	{"months", "make_ym_interval(0, int(n))"}, {"micros", "make_dt_interval(0, 0, int(n))"},
	{"array", "array(n, n + 1, n + 2)"}, {"struct", "named_struct('a', n, 'b', string(n))"}, {"map", "map('a', n, 'b', n + 1)"},
}

// BenchmarkTypes puts a column of each type, with some nulls, through each operator and format.
func BenchmarkTypes(b *testing.B) {
	session := newSweepSession(b)
	queries := [][2]string{
		{"string", "SELECT string(x) FROM t"}, {"choose", "SELECT if(n % 2 = 0, x, y) FROM t"}, {"first", "SELECT first(x) FROM t GROUP BY n"},
		{"lag", "SELECT lag(x) OVER (PARTITION BY n ORDER BY id) FROM t"}, {"equal", "SELECT x = y FROM t"}, {"less", "SELECT x < y FROM t"},
		{"max", "SELECT max(x) FROM t"}, {"group", "SELECT x, count(*) FROM t GROUP BY x"}, {"sort", "SELECT x FROM t ORDER BY x"},
		{"join", "SELECT id FROM t WHERE x IN (SELECT y FROM t WHERE id < 100000)"},
	}
	for _, typ := range sweptTypes {
		b.Run(typ[0], func(b *testing.B) {
			numbers := fmt.Sprintf("SELECT id, nullif(pmod(hash(id), 100000), id %% 100000) n, pmod(hash(-id), 100000) m FROM range(%d)", sweptRows)
			other := strings.NewReplacer("(n", "(m", " n", " m", "n %", "m %", "n /", "m /").Replace(typ[1])
			if err := hold(b, session, fmt.Sprintf("SELECT id, n, %s x, %s y FROM (%s)", typ[1], other, numbers)); err != nil {
				b.Fatal(err)
			}
			for i, q := range queries {
				if typ[0] != "map" || i < slices.IndexFunc(queries, func(q [2]string) bool { return q[0] == "equal" }) { // maps have no order
					b.Run(q[0], func(b *testing.B) { timeRows(b, func() error { return session.SQL(q[1]).Run(b.Context()) }) })
				}
			}
			for _, format := range []string{"parquet", "json", "csv", "arrow"} {
				timeFormat(b, session, format)
			}
		})
	}
}

func timeFormat(b *testing.B, session *frame.Session, format string) {
	b.Helper()
	file, rows := filepath.Join(b.TempDir(), "x."+format), session.Table("t").Select("x")
	write := func() error { return rows.Write().Mode(frame.Overwrite).Save(b.Context(), format, file) }
	read := func() error { return session.Read().Load(format, file).Run(b.Context()) }
	if err := cmp.Or(write(), read()); err != nil {
		b.Log(err) // CSV has no nested or binary values
		return
	}
	b.Run("write-"+format, func(b *testing.B) { timeRows(b, write) })
	b.Run("read-"+format, func(b *testing.B) { timeRows(b, read) })
}
