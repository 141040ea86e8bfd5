package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/sqlerr"
)

// A sample is two values of a type, the first below the second if the type has an order.
type sample struct {
	sqlType, low, high string
	// lowText and highText are the values cast to strings.
	lowText, highText string
}

// fromText is the sample of a type that a cast reads from the text that it prints.
func fromText(sqlType, low, high string) sample {
	literal := func(text string) string { return `"` + text + `"` }
	return sample{sqlType, literal(low), literal(high), low, high}
}

// samples must have every kind. This test is in the command because that links every format.
var samples = map[columnar.Kind]sample{
	columnar.KindVoid:              {"void", "NULL", "NULL", "NULL", "NULL"},
	columnar.KindBoolean:           fromText("boolean", "false", "true"),
	columnar.KindTinyInt:           fromText("tinyint", "-128", "127"),
	columnar.KindSmallInt:          fromText("smallint", "-32768", "32767"),
	columnar.KindInt:               fromText("int", "-2147483648", "2147483647"),
	columnar.KindBigInt:            fromText("bigint", "-9223372036854775808", "9223372036854775807"),
	columnar.KindDecimal:           fromText("decimal(30,2)", "-0.01", "1234567890123456789012345678.90"),
	columnar.KindFloat:             fromText("float", "-0.1", "3.4E38"),
	columnar.KindDouble:            fromText("double", "-0.1", "1.0E300"),
	columnar.KindString:            fromText("string", "a", "é, and more than twelve bytes"),
	columnar.KindBinary:            fromText("binary", "a", "b"),
	columnar.KindDate:              fromText("date", "1969-12-31", "2024-02-29"),
	columnar.KindTimestamp:         fromText("timestamp", "1969-12-31 23:59:59.999998", "1969-12-31 23:59:59.999999"),
	columnar.KindTimestampNTZ:      fromText("timestamp_ntz", "2024-03-31 02:30:00", "2024-03-31 02:30:00.000001"),
	columnar.KindTimestampNanos:    fromText("timestamp(9)", "1969-12-31 23:59:59.999999998", "1969-12-31 23:59:59.999999999"),
	columnar.KindTimestampNTZNanos: fromText("timestamp_ntz(9)", "2024-03-31 02:30:00", "2024-03-31 02:30:00.000000001"),
	columnar.KindTime:              fromText("time(6)", "00:00:00", "23:59:59.999999"),
	columnar.KindYearMonth:         fromText("interval year to month", "INTERVAL '-1-2' YEAR TO MONTH", "INTERVAL '0-1' YEAR TO MONTH"),
	columnar.KindDayTime: fromText("interval day to second",
		"INTERVAL '-1 02:03:04.5' DAY TO SECOND", "INTERVAL '0 00:00:00.000001' DAY TO SECOND"),
	columnar.KindCalendarInterval: fromText("interval", "-1 months 2 days", "1 years -3 days 0.000001 seconds"),
	columnar.KindVariant:          {"variant", `parse_json('{"b": [1, null], "a": "x"}')`, "parse_json('2.50')", `{"a":"x","b":[1,null]}`, "2.5"},
	columnar.KindArray:            {"array<int>", "array(1, NULL)", "array(1, 2)", "[1, null]", "[1, 2]"},
	columnar.KindMap:              {"map<string,int>", "map('a', 1)", "map('b', 2)", "{a -> 1}", "{b -> 2}"},
	columnar.KindStruct:           {"struct<a:int,b:string>", "struct(1, 'x')", "struct(1, 'y')", "{1, x}", "{1, y}"},
}

// kindCheck has the view t(n, v), whose rows are (0, high), (1, null), (2, low) and (3, high).
type kindCheck struct {
	*testing.T
	sample
	session *frame.Session
	typ     *columnar.Type
}

func TestEveryKind(t *testing.T) {
	for kind := range columnar.KindCount {
		sample, ok := samples[kind]
		if !ok {
			t.Fatalf("kind %d has no sample", kind)
		}
		t.Run(sample.sqlType, func(t *testing.T) {
			typ, err := ddl.ParseType(sample.sqlType)
			if err != nil || typ.Kind != kind || typ.String() != sample.sqlType {
				t.Fatalf("the type's name reads as %v, %v", typ, err)
			}
			if !typ.IsNested() && !slices.ContainsFunc(vectortest.Scalars, func(other *columnar.Type) bool { return other.Kind == kind }) {
				t.Error("the property tests never make this kind")
			}
			session, err := frame.NewSession(frame.TimeZone("Europe/Oslo"), frame.SpillDir(t.TempDir()),
				frame.Config("glint.spill.threshold", "1"), frame.Config("glint.batch.rows", "3"))
			if err != nil {
				t.Fatal(err)
			}
			defer session.Close()
			c := kindCheck{t, sample, session, typ}
			c.expect(fmt.Sprintf("CREATE TEMP VIEW t AS SELECT * FROM VALUES (0, %[2]s::%[3]s), (1, NULL), (2, %[1]s::%[3]s), (3, %[2]s::%[3]s) t(n, v)",
				c.low, c.high, c.sqlType))
			c.expectValues("the view", session.SQL("FROM t"))
			c.casts()
			c.comparesAndSpills()
			c.reachesGo()
			for _, format := range formats.Defaults().Names() {
				c.roundTrips(format)
			}
		})
	}
}

func TestCollationsThroughEveryFormat(t *testing.T) {
	const collated = "string collate UNICODE_CI"
	session, err := frame.NewSession(frame.SpillDir(t.TempDir()), frame.Config("glint.spill.threshold", "1"))
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	c := kindCheck{T: t, session: session}
	c.expect("CREATE TEMP VIEW t AS SELECT v::" + collated + " FROM VALUES ('tea'), ('Zest'), ('TEA') t(v)")
	for _, format := range formats.Defaults().Names() {
		path := filepath.Join(t.TempDir(), "t")
		if err := session.SQL("FROM t").Write().Save(t.Context(), format, path); err != nil {
			if slices.Contains(completeFormats, format) || !isRefusal(err) {
				t.Errorf("writing %s: %v", format, err)
			}
			continue
		}
		if slices.Contains(completeFormats, format) {
			if err := session.SQL("FROM t").Write().Mode(io.Append).Save(t.Context(), format, path); err != nil {
				t.Errorf("appending to %s: %v", format, err)
			}
		}
		read := session.Read().Schema("v "+collated).Load(format, path)
		if got, err := c.rows(read.Filter("v >= 'Tea'").Distinct().OrderBy("v").Select("lower(v)")); err != nil || !slices.Equal(got, []string{"tea", "zest"}) {
			t.Errorf("%s: got %q, %v", format, got, err)
		}
	}

	const nested = "struct<a:array<string collate UTF8_LCASE>,b:map<string,struct<c:string collate sv_AI>>>"
	path := filepath.Join(t.TempDir(), "t.parquet")
	if err := session.SQL("SELECT v, NULL::"+nested+" AS n FROM t").Write().Save(t.Context(), "parquet", path); err != nil {
		t.Fatal(err)
	}
	c.expect("SELECT string(count(*)), typeof(first(n)) FROM parquet.`"+path+"` WHERE v = 'Tea'", "2|"+nested)
}

// rows returns each row as text.
func (c kindCheck) rows(df *frame.DataFrame) (rows []string, err error) {
	err = df.Select("concat_ws('|', array(*))").Collect(c.Context(), &rows)
	return rows, err
}

func (c kindCheck) expect(query string, want ...string) {
	c.Helper()
	if len(want) == 0 {
		if err := c.session.Exec(c.Context(), query); err != nil {
			c.Fatalf("%s: %v", query, err)
		}
		return
	}
	if got, err := c.rows(c.session.SQL(query)); err != nil || !slices.Equal(got, want) {
		c.Errorf("%s: got %q, %v; want %q", query, got, err, want)
	}
}

func (c kindCheck) expectValues(what string, df *frame.DataFrame) {
	c.Helper()
	want := []string{c.highText, "NULL", c.lowText, c.highText}
	if got, err := c.rows(df.OrderBy("n").Select("nvl(string(v), 'NULL')")); err != nil || !slices.Equal(got, want) {
		c.Errorf("%s: got %q, %v; want %q", what, got, err, want)
	}
}

// isRefusal reports whether an error is one that Glint meant to raise.
func isRefusal(err error) bool { return err != nil && !errors.Is(err, sqlerr.Internal) }

// casts holds that a cast to any kind is either refused when it is bound or, as try_cast, runs on every row.
func (c kindCheck) casts() {
	for _, other := range samples {
		df := c.session.SQL("SELECT string(try_cast(v AS " + other.sqlType + ")) FROM t")
		if _, err := df.Schema(c.Context()); errors.Is(err, sqlerr.DatatypeMismatch) {
			continue
		}
		if _, err := c.rows(df); err != nil {
			c.Errorf("to %s: %v", other.sqlType, err)
		}
	}
}

func (c kindCheck) comparesAndSpills() {
	c.expectValues("sorted", c.session.SQL("SELECT a.* FROM t a JOIN t b USING (n) DISTRIBUTE BY n"))
	if c.typ.Kind == columnar.KindVoid {
		return
	}
	if c.typ.IsGroupable() {
		c.expect("SELECT min(n), count(*) FROM t GROUP BY v ORDER BY 1", "0|2", "1|1", "2|1")
	}
	for query, want := range map[string][]string{
		"SELECT n FROM t ORDER BY v, n":                                  {"1", "2", "0", "3"},
		"SELECT a.n, b.n FROM t a JOIN t b ON a.v = b.v WHERE a.n < b.n": {"0|3"},
		"SELECT n FROM t WHERE v < (SELECT max(v) FROM t)":               {"2"},
	} {
		if c.typ.IsOrderable() {
			c.expect(query, want...)
		} else if _, err := c.rows(c.session.SQL(query)); !errors.Is(err, sqlerr.DatatypeMismatch) {
			c.Errorf("%s: got %v, want a refusal", query, err)
		}
	}
}

func (c kindCheck) reachesGo() {
	var values []any
	if err := c.session.SQL("SELECT v FROM t ORDER BY n").Collect(c.Context(), &values); err != nil {
		c.Fatal(err)
	}
	distinct := !reflect.DeepEqual(values[0], values[2]) || c.typ.Kind == columnar.KindVoid
	if values[1] != nil || !reflect.DeepEqual(values[0], values[3]) || !distinct {
		c.Errorf("as Go values: %v", values)
	}
}

// Every format gives back what it accepted. These accept everything, and all but JSON also keep the type.
var completeFormats = []string{"parquet", "arrow", "json"}

func (c kindCheck) roundTrips(format string) {
	path := filepath.Join(c.TempDir(), "t")
	err := c.session.SQL("FROM t").Write().Save(c.Context(), format, path)
	isComplete := slices.Contains(completeFormats, format)
	isPrintedOnly := format == "csv" && (c.typ.IsNested() || c.typ.Kind == columnar.KindBinary) // as Spark's to_csv does
	switch {
	case !isComplete && isRefusal(err), isPrintedOnly:
		return
	case err != nil:
		c.Errorf("writing %s: %v", format, err)
		return
	}
	reader := c.session.Read()
	if format != "delta" { // whose log has the schema, and which takes no other
		reader = reader.Schema("n int, v " + c.sqlType)
	}
	c.expectValues(format, reader.Load(format, path))
	if isComplete && !strings.Contains(format, "json") {
		if schema, err := c.session.Read().Load(format, path).Schema(c.Context()); err != nil || !schema[1].Type.Equal(c.typ) {
			c.Errorf("%s has the columns %v, %v", format, schema, err)
		}
	}
}
