// Package ddl reads types and schemas as Spark SQL spells them:
// "map<string, array<int>>", "id bigint, name string".
package ddl

import (
	"strconv"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/collation"
	"github.com/glintdf/glint/internal/lex"
)

// ParseType reads a type. A list of columns is read as a struct.
func ParseType(text string) (*columnar.Type, error) {
	return lex.Parse(text, false, func(c *lex.Cursor) *columnar.Type {
		if next := c.Peek(1); next.Key == ":" || next.IsName() && next.Key != "WITHOUT" && next.Key != "COLLATE" && !isInterval(c) {
			return columnar.Struct(Fields(c)...)
		}
		return Type(c)
	})
}

// ParseSchema reads a list of columns, or a struct type.
func ParseSchema(text string) (columnar.Schema, error) {
	return lex.Parse(text, false, func(c *lex.Cursor) columnar.Schema {
		if c.Is("STRUCT", "<") || c.Is("STRUCT", "<>") {
			return Type(c).Fields
		}
		return Fields(c)
	})
}

// Fields reads columns: "a int, b: string NOT NULL COMMENT 'text'". Every type
// admits null and none keeps a comment, so those clauses have no effect.
func Fields(c *lex.Cursor) columnar.Schema {
	return lex.List(c, func() columnar.Field {
		name := c.Name()
		c.Accept(":")
		field := columnar.Field{Name: name, Type: Type(c)}
		c.Accept("NOT", "NULL")
		if c.Accept("COMMENT") {
			c.Text()
		}
		return field
	})
}

var plainTypes = map[string]*columnar.Type{
	"VOID": columnar.Void, "BOOLEAN": columnar.Boolean,
	"TINYINT": columnar.TinyInt, "BYTE": columnar.TinyInt, "SMALLINT": columnar.SmallInt, "SHORT": columnar.SmallInt,
	"INT": columnar.Int, "INTEGER": columnar.Int, "BIGINT": columnar.BigInt, "LONG": columnar.BigInt,
	"FLOAT": columnar.Float, "REAL": columnar.Float, "DOUBLE": columnar.Double,
	"BINARY": columnar.Binary, "DATE": columnar.Date,
	"INTERVAL": columnar.CalendarInterval, "VARIANT": columnar.Variant,
}

// Type reads one type.
func Type(c *lex.Cursor) *columnar.Type {
	c.Enter()
	defer c.Leave()
	if isInterval(c) {
		c.Next()
		return IntervalUnits(c)
	}
	if !c.Token().IsName() {
		c.Expected("a type")
	}
	name := c.Next()
	switch name.Key {
	case "DECIMAL", "DEC", "NUMERIC":
		return decimalType(c, name)
	case "CHAR", "CHARACTER", "VARCHAR":
		if !c.Accept("(") {
			c.Fail(name, "DATATYPE_MISSING_SIZE", "The type %s needs a length, as in %[1]s(10).", name.Key)
		}
		size(c)
		c.Expect(")")
		return stringType(c)
	case "STRING":
		return stringType(c)
	case "TIME", "TIMESTAMP", "TIMESTAMP_LTZ", "TIMESTAMP_NTZ":
		return clockType(c, name)
	case "ARRAY", "MAP", "STRUCT":
		return nestedType(c, name)
	}
	t := plainTypes[name.Key]
	if t == nil || c.Is("(") {
		c.Fail(name, "UNSUPPORTED_DATATYPE", "The type %s is not supported.", name.Text)
	}
	return t
}

func stringType(c *lex.Cursor) *columnar.Type {
	if !c.Accept("COLLATE") {
		return columnar.String
	}
	return Collation(c).Type()
}

// Collation reads the name that follows COLLATE.
func Collation(c *lex.Cursor) collation.Collation {
	c.Accept("SYSTEM", ".", "BUILTIN", ".")
	at := c.Token()
	named, err := collation.Parse(c.Name())
	if err != nil {
		c.Refuse(at, err)
	}
	return named
}

func size(c *lex.Cursor) int {
	n, err := strconv.ParseInt(c.Token().Text, 10, 32)
	if err != nil {
		c.Expected("a whole number")
	}
	c.Next()
	return int(n)
}

func decimalType(c *lex.Cursor, name lex.Token) *columnar.Type {
	precision, scale := 10, 0
	if c.Accept("(") {
		if precision = size(c); c.Accept(",") {
			scale = size(c)
		}
		c.Expect(")")
	}
	if precision > columnar.MaxPrecision {
		c.Fail(name, "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "A decimal has at most %d digits, not %d.", columnar.MaxPrecision, precision)
	}
	if scale > precision || precision == 0 {
		c.Fail(name, "UNSUPPORTED_DATATYPE", "A decimal of %d digits cannot have %d after the point.", precision, scale)
	}
	return columnar.Decimal(precision, scale)
}

// clockType reads the rest of a time or timestamp: [(precision)] [WITHOUT TIME ZONE].
func clockType(c *lex.Cursor, name lex.Token) *columnar.Type {
	precision := columnar.MicroPrecision
	if c.Accept("(") {
		precision = size(c)
		c.Expect(")")
	}
	isLocal := name.Key == "TIMESTAMP_NTZ" || name.Key != "TIMESTAMP_LTZ" && c.Accept("WITHOUT", "TIME", "ZONE")
	inNanos := precision == columnar.NanoPrecision
	if name.Key == "TIME" {
		if precision > columnar.MicroPrecision && !inNanos {
			c.Fail(name, "UNSUPPORTED_TIME_PRECISION", "A time has 0 to 6 digits after the second, or 9, and not %d.", precision)
		}
		return columnar.Time(precision)
	}
	if precision != columnar.MicroPrecision && !inNanos {
		c.Fail(name, "UNSUPPORTED_DATATYPE", "A timestamp has 6 or 9 digits after the second, and not %d.", precision)
	}
	return columnar.TimestampOf(!isLocal, inNanos)
}

func nestedType(c *lex.Cursor, name lex.Token) (t *columnar.Type) {
	if name.Key == "STRUCT" && (c.Accept("<>") || c.Accept("<", ">")) {
		return columnar.Struct()
	}
	if !c.Accept("<") {
		c.Fail(name, "INCOMPLETE_TYPE_DEFINITION", "The type %s needs its contents, between < and >.", name.Key)
	}
	switch name.Key {
	case "ARRAY":
		t = columnar.Array(Type(c))
	case "MAP":
		key := Type(c)
		c.Expect(",")
		t = columnar.Map(key, Type(c))
	default:
		t = columnar.Struct(Fields(c)...)
	}
	c.ExpectPrefix(">")
	return t
}

var units = map[string]columnar.Unit{
	"YEAR": columnar.Year, "MONTH": columnar.Month, "DAY": columnar.Day,
	"HOUR": columnar.Hour, "MINUTE": columnar.Minute, "SECOND": columnar.Second,
}

func isInterval(c *lex.Cursor) bool {
	_, hasUnit := units[c.Peek(1).Key]
	return c.Is("INTERVAL") && hasUnit
}

// IntervalUnits reads the end of an interval type: "DAY" or "DAY TO SECOND".
func IntervalUnits(c *lex.Cursor) *columnar.Type {
	unit := func() columnar.Unit {
		unit, ok := units[c.Token().Key]
		if !ok {
			c.Expected("a unit from YEAR to SECOND")
		}
		c.Next()
		return unit
	}
	start, from := c.Token(), unit()
	if !c.Accept("TO") {
		return columnar.Interval(from, from)
	}
	to := unit()
	if to <= from || from <= columnar.Month && to > columnar.Month {
		c.Fail(start, "INVALID_INTERVAL_FORMAT", "An interval cannot run from %s to %s.", from, to)
	}
	return columnar.Interval(from, to)
}
