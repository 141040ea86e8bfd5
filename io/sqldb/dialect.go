// Package sqldb reads and writes the tables of any database that has a driver for
// package database/sql.
//
// Names are always quoted and values always bound, so neither can change a statement.
package sqldb

import (
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

// A Database is a pool of connections and the SQL that they speak. The caller closes DB.
type Database struct {
	DB      *sql.DB
	Dialect *Dialect
}

// A Dialect is what differs between databases. Copy and change one for a database that is not listed.
type Dialect struct {
	// Quote encloses a name, and is doubled inside it.
	Quote string
	// Parameter, if not empty, precedes a parameter's number, as in $1. Otherwise each is a question mark.
	Parameter string
	// MaxParameters is the most that one statement may have.
	MaxParameters int
	// Limit says that a query may end with LIMIT n.
	Limit bool
	// Reads gives the type for each name in [sql.ColumnType.DatabaseTypeName]. Any decimal stands
	// for the column's own. Other columns take their type from the driver, or else are strings.
	Reads map[string]*columnar.Type
	// Compares lists the names of types whose comparisons the database can be trusted with.
	Compares []string
	// Writes gives the column type to create for each kind. That of decimals takes a precision and a scale.
	Writes map[columnar.Kind]string

	// Selects gives, for the names of types whose values would not arrive as they are stored, the expression to select: "CAST(%s AS CHAR)".
	Selects map[string]string
	// TimesAsText binds timestamps as text, since a driver would move a time.Time to a zone of its own, or spell it its own way.
	TimesAsText bool
	// NoNaN refuses to write NaN, which the database would store as something else.
	NoNaN bool
	// Approximates lists the names of types that keep a decimal as a 64-bit integer or float. Writing one that neither holds fails.
	Approximates []string
	// Rename is for a database that cannot roll back CREATE TABLE. A new table is filled
	// under another name, and this statement gives it its own: "RENAME TABLE %s TO %s".
	Rename string
	// Irreversible, unless empty, is a query of a schema's name, which may be null, and a
	// table's. It gives a row if changes to that table cannot be rolled back.
	Irreversible string
}

// anyDecimal is for numbers with no stated precision, as in Spark.
var anyDecimal = columnar.Decimal(columnar.MaxPrecision, 18)

// byName turns a map to lists of names into one from each name.
func byName[T comparable](names map[T]string) map[string]T {
	values := map[string]T{}
	for value, list := range names {
		for name := range strings.SplitSeq(list, ",") {
			values[name] = value
		}
	}
	return values
}

func changed[K comparable, V any](base, changes map[K]V) map[K]V {
	base = maps.Clone(base)
	maps.Copy(base, changes)
	return base
}

// Standard keeps to the SQL standard, with question marks for parameters.
var Standard = &Dialect{
	Quote: `"`, MaxParameters: 999,
	Reads: byName(map[*columnar.Type]string{
		columnar.Boolean: "BOOLEAN,BOOL", columnar.SmallInt: "SMALLINT,INT2", columnar.Int: "INTEGER,INT,INT4", columnar.BigInt: "BIGINT,INT8",
		columnar.Float: "REAL,FLOAT4", columnar.Double: "DOUBLE,DOUBLE PRECISION,FLOAT8", anyDecimal: "DECIMAL,NUMERIC",
		columnar.String: "VARCHAR,TEXT", columnar.Binary: "BLOB,BINARY,VARBINARY,BYTEA",
		columnar.Date: "DATE", columnar.Time(columnar.MicroPrecision): "TIME",
		columnar.TimestampNTZ: "TIMESTAMP,DATETIME", columnar.Timestamp: "TIMESTAMPTZ,TIMESTAMP WITH TIME ZONE",
	}),
	Compares: []string{"SMALLINT", "INTEGER", "INT", "BIGINT", "VARCHAR"},
	Writes: map[columnar.Kind]string{
		columnar.KindBoolean: "BOOLEAN", columnar.KindTinyInt: "SMALLINT", columnar.KindSmallInt: "SMALLINT",
		columnar.KindInt: "INTEGER", columnar.KindBigInt: "BIGINT", columnar.KindDecimal: "DECIMAL(%d,%d)",
		columnar.KindFloat: "REAL", columnar.KindDouble: "DOUBLE PRECISION", columnar.KindString: "TEXT", columnar.KindBinary: "BLOB",
		columnar.KindDate: "DATE", columnar.KindTime: "TIME(6)",
		columnar.KindTimestampNTZ: "TIMESTAMP", columnar.KindTimestamp: "TIMESTAMP WITH TIME ZONE",
	},
}

// PostgreSQL is the dialect of PostgreSQL.
var PostgreSQL = &Dialect{
	Quote: `"`, Parameter: "$", MaxParameters: 65535, Limit: true,
	Reads:    changed(Standard.Reads, byName(map[*columnar.Type]string{columnar.String: "TIMETZ"})),
	Compares: []string{"BOOL", "INT2", "INT4", "INT8", "FLOAT8", "NUMERIC", "TEXT", "VARCHAR", "DATE", "TIMESTAMP", "TIMESTAMPTZ"},
	Writes:   changed(Standard.Writes, map[columnar.Kind]string{columnar.KindBinary: "BYTEA"}),
}

// MySQL is the dialect of MySQL and MariaDB.
var MySQL = &Dialect{
	Quote: "`", MaxParameters: 65535, Limit: true,
	Reads: changed(Standard.Reads, byName(map[*columnar.Type]string{
		columnar.SmallInt: "TINYINT,UNSIGNED TINYINT,YEAR", columnar.Int: "MEDIUMINT,UNSIGNED SMALLINT,UNSIGNED MEDIUMINT",
		columnar.BigInt: "UNSIGNED INT", columnar.Decimal(20, 0): "UNSIGNED BIGINT", columnar.Float: "FLOAT",
		columnar.Binary: "TINYBLOB,MEDIUMBLOB,LONGBLOB,BIT,GEOMETRY",
	})),
	Compares: []string{"TINYINT", "SMALLINT", "MEDIUMINT", "INT", "BIGINT"},
	Writes: changed(Standard.Writes, map[columnar.Kind]string{
		columnar.KindFloat: "DOUBLE", columnar.KindString: "LONGTEXT", columnar.KindBinary: "LONGBLOB",
		columnar.KindTimestampNTZ: "DATETIME(6)", columnar.KindTimestamp: "DATETIME(6)",
	}),
	Selects: byName(map[string]string{
		"CAST(%s AS CHAR)": "DATE,DATETIME,TIMESTAMP", // the driver makes real dates of 0000-00-00 and 2024-03-00
		"%s + 0e0":         "FLOAT",                   // the server prints six digits of a float, and all of a double
	}),
	TimesAsText: true, NoNaN: true, Rename: "RENAME TABLE %s TO %s",
	Irreversible: "SELECT 1 FROM information_schema.tables t JOIN information_schema.engines e ON t.engine = e.engine " +
		"WHERE t.table_schema = COALESCE(?, DATABASE()) AND t.table_name = ? AND e.transactions = 'NO'",
}

// SQLite is the dialect of SQLite, in which every integer and float has 64 bits.
var SQLite = &Dialect{
	Quote: `"`, MaxParameters: 999, Limit: true,
	Reads: changed(Standard.Reads, byName(map[*columnar.Type]string{
		columnar.BigInt: "TINYINT,SMALLINT,INTEGER,INT", columnar.Double: "REAL,FLOAT,FLOAT4", anyDecimal: "DECIMAL_TEXT",
	})),
	Compares: []string{"SMALLINT", "INTEGER", "INT", "BIGINT", "VARCHAR", "TEXT"},
	Writes: changed(Standard.Writes, map[columnar.Kind]string{
		columnar.KindDecimal: "DECIMAL_TEXT(%d,%d)", columnar.KindTimestamp: "TIMESTAMP", // TEXT in the name keeps every digit
	}),
	// The plus changes no value, but hides the declared type, by which drivers guess at values.
	Selects:     byName(map[string]string{"+%s": "DATE,DATETIME,TIMESTAMP,BOOLEAN"}),
	TimesAsText: true, NoNaN: true, Approximates: []string{"DECIMAL", "NUMERIC"},
}

// quote joins names with dots, each in quotes.
func (d *Dialect) quote(names ...string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = d.Quote + strings.ReplaceAll(name, d.Quote, d.Quote+d.Quote) + d.Quote
	}
	return strings.Join(quoted, ".")
}

// checkNames refuses the names that quotes cannot protect.
func checkNames(names ...string) error {
	if len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return name == "" || strings.Contains(name, "\x00") }) {
		return sqlerr.New("INVALID_IDENTIFIER", "A name in a database cannot be empty or hold a zero byte: %q.", names)
	}
	return nil
}

// parameter returns the marker of the parameter with the given number, from 1.
func (d *Dialect) parameter(number int) string {
	if d.Parameter == "" {
		return "?"
	}
	return d.Parameter + strconv.Itoa(number)
}

// failed gives a database's error a condition, and says what was being done.
func failed(err error, format string, args ...any) error {
	if err == nil {
		return nil
	}
	return sqlerr.New("FAILED_JDBC", "Cannot %s: %w", fmt.Sprintf(format, args...), err)
}
