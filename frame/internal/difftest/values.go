package difftest

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"time"
)

// A domain is a column that every table has. Its values are SQL literals, so that queries can use them too.
type domain struct {
	name, sqlType string
	class         class
	// usual values repeat often and upset no function; extreme ones do. Both are separated by " | ".
	usual, extreme string
	// varied makes one of many values.
	varied func(r *rand.Rand) string
}

// keyDomains is the number of domains, at the start of the list, that hold a table's key and references to keys.
const keyDomains = 3

var domains = []domain{
	{"id", "int", "int32", "0 | 1 | 2 | 3 | 5", "100", between(0, 12, "%d")},
	{"k", "int", "int32", "1 | 2 | 0 | 4 | -1 | 7", "2147483647 | -2147483648 | 65536", between(-20, 300, "%d")},
	{"l", "bigint", "int64", "1L | 2L | 0L | 3L | -2L", "9223372036854775807L | -9223372036854775808L | 4294967296L | 9007199254740993L", between(-1e10, 1e10, "%dL")},
	{"n", "int", "small", "1 | 2 | 0 | 3 | -1", "-4 | 6", between(-4, 7, "%d")},
	{"y", "tinyint", "int32", "1Y | 0Y | 2Y | -3Y", "127Y | -128Y", between(-9, 10, "%dY")},
	{"h", "smallint", "int32", "2S | 1S | 0S | 25S | -15S", "32767S | -32768S", between(-150, 150, "%dS")},
	{"p", "decimal(7,2)", "dec", "1.00 | 2.50 | 0.00 | -1.25 | 0.05 | 19.99", "99999.99 | -99999.99", between(-999, 999, "%d.45")},
	{"q", "decimal(18,4)", "dec", "1.0 | 0.5 | -2.0005 | 100.125", "99999999999999.9999 | -99999999999999.9999 | 0.0001", between(-1e9, 1e9, "%d.1255")},
	{"w", "decimal(38,10)", "dec", "2.0 | 1.5 | -0.3333333333 | 0.0 | 12345678901.5",
		"9999999999999999999999999999.99999 | -922337203.6854775808 | 922337203.6854775808 | 0.0000000001", between(-1e12, 1e12, "%d.0123456789")},
	{"e", "double", "tame", "1.0D | 2.5D | 0.0D | -0.75D | 3.0D", "double('NaN') | double('Infinity') | double('-Infinity') | -0.0D", between(-99, 99, "%d.25D")},
	{"f", "float", "float64", "1.0F | 0.1F | -2.5F | 0.0F", "float('NaN') | float('Infinity') | -0.0F | 3.4028234E38F | 1.5E-45F | 16777216F", between(-999, 999, "%d.7F")},
	{"d", "double", "float64", "2.0D | 0.1D | -1.5D | 0.0D | 1234.565D",
		"double('NaN') | double('-Infinity') | -0.0D | 1.7976931348623157E308 | 4.9E-324 | 9.223372036854776E18 | 2147483647.5D | 0.49999999999999994D", between(-1e6, 1e6, "%d.123D")},
	{"s", "string", "text", "'a' | 'b' | 'ab' | '' | 'A' | 'a long text, past twelve bytes' | 'a long text, past it' | ' b a '",
		`'éa' | 'ßİǆ' | '日本a語' | 'a😀b' | 'a%_\\' | 'it\'s "x"' | 'a\nb' | 'null' | 'abcdefghijkl' | 'abcdefghijklm' | 'a,b,,c' | 'a:1,b:2' | '%41+%zz'`, words},
	{"t", "string", "text", `'b' | '2024-02-29' | 'true' | '2024-03-10 02:30:00' | '{"a":1,"b":"x"}' | '[1,2]' | 'http://u@h.org:80/p/q?a=1#f'`,
		`'2023-02-29' | '2024-2-3T4:5:6.7+01:00' | '2024' | '12:30' | '31/12/99' | 'Feb 3, 2024' | '20240229' | '1 02:03:04' | 'YWI=' | '6162' | '{"a":"1","b":[1,{"c":null}]}' | '{"a":1' | '[{"a":1},{"a":2}]' | 'mo'`, words},
	{"u", "string", "digits", "'1' | '2' | '0' | '-3' | '12'", "' 7 ' | '1.5' | '+08' | '1e2' | '' | '2147483648' | '1,234.5' | 'NaN' | '.5' | '18' | '-'", between(-999, 999, "'%d'")},
	{"x", "binary", "bin", "X'61' | X'6162' | X'' | X'0102030405060708090A0B0C0D'", "X'00' | X'FF80' | X'6100' | X'C3A9' | X'FEFF0061'", between(0, 1<<24, "X'%06X'")},
	{"b", "boolean", "bool", "true | false", "false", func(r *rand.Rand) string { return fmt.Sprint(r.IntN(2) == 0) }},
	{"da", "date", "date", "DATE '2024-02-29' | DATE '2024-03-10' | DATE '2023-12-31' | DATE '2021-01-03' | DATE '1970-01-01'",
		"DATE '0001-01-01' | DATE '9999-12-31' | DATE '1582-10-10' | DATE '1969-12-31' | DATE '1900-01-31'", moment("DATE '2006-01-02'")},
	{"ts", "timestamp", "ts", "TIMESTAMP '2024-02-29 00:00:00' | TIMESTAMP '2024-03-10 03:30:00' | TIMESTAMP '2024-11-03 01:30:00.5' | TIMESTAMP '2023-12-31 23:59:59.999999'",
		"TIMESTAMP '0001-01-02 00:00:00' | TIMESTAMP '9999-12-30 23:59:59.999999' | TIMESTAMP '1969-12-31 23:59:59.5Z' | TIMESTAMP '2024-11-03 09:30:00Z' | TIMESTAMP '1883-11-18 12:00:00'",
		moment("TIMESTAMP '2006-01-02 15:04:05.999'")},
	{"nt", "timestamp_ntz", "ntz", "TIMESTAMP_NTZ '2024-02-29 00:00:00' | TIMESTAMP_NTZ '2024-03-10 02:30:00' | TIMESTAMP_NTZ '2024-01-31 22:15:30.123456'",
		"TIMESTAMP_NTZ '0001-01-02 00:00:00' | TIMESTAMP_NTZ '9999-12-30 23:59:59.999999' | TIMESTAMP_NTZ '1969-12-31 23:59:59.999999' | TIMESTAMP_NTZ '2024-11-03 01:30:00'",
		moment("TIMESTAMP_NTZ '2006-01-02 15:04:05'")},
	{"ym", "interval year to month", "ym", "INTERVAL '1' MONTH | INTERVAL '1-1' YEAR TO MONTH | INTERVAL '-2' YEAR | INTERVAL '0' MONTH",
		"INTERVAL '1000-11' YEAR TO MONTH | INTERVAL '-11' MONTH", between(-99, 99, "INTERVAL '%d' MONTH")},
	{"dt", "interval day to second", "dt", "INTERVAL '1' DAY | INTERVAL '1 02:03:04.5' DAY TO SECOND | INTERVAL '-90' MINUTE | INTERVAL '0' SECOND",
		"INTERVAL '100000' DAY | INTERVAL '-0.000001' SECOND | INTERVAL '24' HOUR", between(-1e7, 1e7, "INTERVAL '%d' SECOND")},
	{"ai", "array<int>", "ints", "array(1, 2) | array(1) | cast(array() AS array<int>) | array(3, NULL, 1, 3)",
		"array(int(NULL)) | array(2147483647, -2147483648) | array(9, 8, 7, 6, 5, 4, 3, 2, 1, 0)", between(0, 99, "array(%d, 2)")},
	{"sa", "array<string>", "strs", "array('a', 'b') | array('1') | cast(array() AS array<string>) | array('b', NULL, 'a long text, past it', 'b')",
		"array(string(NULL)) | array('', 'é')", between(0, 99, "array('a', '%d')")},
	{"m", "map<string,int>", "map", "map('a', 1) | map('b', 2, 'a', NULL) | cast(map() AS map<string,int>)", "map('', 0, 'a long text, past it', -1, 'é', 2147483647)",
		between(0, 99, "map('ab', %[1]d, '%[1]d', 1)")},
	{"r", "struct<a:int,b:string>", "rec", "named_struct('a', 1, 'b', 'a') | named_struct('a', 1, 'b', string(NULL)) | named_struct('a', int(NULL), 'b', 'b')",
		"named_struct('a', int(NULL), 'b', string(NULL)) | named_struct('a', -2147483648, 'b', 'a long text, past it')", between(0, 99, "named_struct('a', %d, 'b', 'ab')")},
	{"ra", "array<struct<a:int,b:string>>", "recs", "array(named_struct('a', 1, 'b', 'a')) | array(named_struct('a', 2, 'b', 'b'), NULL, named_struct('a', NULL, 'b', 'a'))",
		"cast(array() AS array<struct<a:int,b:string>>)", between(0, 99, "array(named_struct('a', %d, 'b', ''))")},
	{"ns", "timestamp(9)", "nanos", "timestamp_nanos(1709164800000000100L) | timestamp_nanos(1709164800000000200L) | timestamp_nanos(1709164800000000000L)",
		"timestamp_nanos(-1L) | timestamp_nanos(9223372036854775807L) | timestamp_nanos(-9223372036854775808L)", between(0, 2e18, "timestamp_nanos(%dL)")},
	{"tm", "time(6)", "daytime", "TIME '09:00:00' | TIME '17:30:00.5' | TIME '12:00:00'", "TIME '00:00:00' | TIME '23:59:59.999999'", moment("TIME '15:04:05.999'")},
	{"va", "variant", "variant", `parse_json('{"a":1,"b":[2,"x"]}') | parse_json('{"a":"b"}') | parse_json('[1,2]') | parse_json('3')`,
		`parse_json('null') | parse_json('{"a":1e30,"b":{"a":null}}') | parse_json('"2024-02-29"')`, between(0, 99, `parse_json('{"a":%d}')`)},
}

// isBeyondSparksTypes reports whether a class is left out of the queries that Spark is asked: it lacks the type, or much that Glint does with it.
func isBeyondSparksTypes(c class) bool { return language.fits(c, "newer") }

func domainNamed(name string) *domain {
	for i := range domains {
		if domains[i].name == name {
			return &domains[i]
		}
	}
	return nil
}

func between(low, high int64, format string) func(*rand.Rand) string {
	return func(r *rand.Rand) string { return fmt.Sprintf(format, low+r.Int64N(high-low)) }
}

func moment(layout string) func(*rand.Rand) string {
	return func(r *rand.Rand) string { return time.UnixMilli(r.Int64N(2e12)).UTC().Format(layout) }
}

func words(r *rand.Rand) string {
	return fmt.Sprintf("'%s%d'", strings.Repeat([]string{"a", "ab ", "é", "long text "}[r.IntN(4)], r.IntN(4)), r.IntN(2000))
}

func (d *domain) values(extreme bool) []string {
	if extreme {
		return strings.Split(d.usual+" | "+d.extreme, " | ")
	}
	return strings.Split(d.usual, " | ")
}

func (d *domain) null() string { return "cast(NULL AS " + d.sqlType + ")" }
