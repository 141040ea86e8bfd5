package sql

import (
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/lex"
)

// literal reads a constant, or returns nil.
func (p *parser) literal() expr.Expr {
	switch token := p.Token(); {
	case p.atNumber():
		return p.number()
	case token.Kind == lex.String:
		return &expr.Literal{Value: columnar.TextScalar(p.stringType(), p.Text())}
	case token.Kind == lex.Binary:
		return p.binaryLiteral(p.Next())
	case p.Accept("NULL"):
		return expr.Null(columnar.Void)
	case p.AcceptAny("TRUE", "FALSE"):
		return expr.BoolLiteral(token.Key == "TRUE")
	case p.Is("INTERVAL") && p.atIntervalAmount(1):
		return p.interval()
	case datetimeTypes[token.Key] != nil && p.Peek(1).Kind == lex.String:
		return p.datetime(p.Next(), p.Text())
	}
	return nil
}

// atNumber takes a minus sign as part of a number, so that -2147483648 is an int.
func (p *parser) atNumber() bool {
	return p.Token().Kind == lex.Number || p.Is("-") && p.Peek(1).Kind == lex.Number
}

func (p *parser) wholeNumber() int64 {
	n, err := strconv.ParseInt(p.Token().Text, 10, 64)
	if err != nil {
		p.Expected("a whole number")
	}
	p.Next()
	return n
}

var suffixTypes = map[string]*columnar.Type{
	"Y": columnar.TinyInt, "S": columnar.SmallInt, "L": columnar.BigInt, "F": columnar.Float, "D": columnar.Double,
}

func (p *parser) number() expr.Expr {
	at := p.Next()
	text := at.Text
	if at.Key == "-" {
		text += p.Next().Text
	}
	digits := strings.TrimRight(text, "BDFLSYbdflsy")
	suffix := strings.ToUpper(text[len(digits):])
	t := suffixTypes[suffix]
	if suffix == "" {
		if t = smallestType(digits); strings.ContainsAny(digits, "eE") {
			t = columnar.Double
		}
	}
	if t == nil {
		return p.decimalLiteral(at, digits)
	}
	value, err := parseNumber(t, digits)
	if err != nil {
		p.Fail(at, "INVALID_NUMERIC_LITERAL_RANGE", "The number %.50s is outside the range of %s.", text, t)
	}
	return &expr.Literal{Value: value}
}

// smallestType returns int or bigint if one holds the number, else nil.
func smallestType(digits string) *columnar.Type {
	switch n, err := strconv.ParseInt(digits, 10, 64); {
	case err != nil:
		return nil
	case n == int64(int32(n)):
		return columnar.Int
	default:
		return columnar.BigInt
	}
}

func parseNumber(t *columnar.Type, digits string) (*columnar.Vector, error) {
	bits := 8 * t.Width()
	if t.IsInteger() {
		n, err := strconv.ParseInt(digits, 10, bits)
		return columnar.IntScalar(t, n), err
	}
	x, err := strconv.ParseFloat(digits, bits)
	if t.Kind == columnar.KindFloat {
		return columnar.Scalar(t, float32(x)), err
	}
	return columnar.Scalar(t, x), err
}

func (p *parser) decimalLiteral(at lex.Token, digits string) expr.Expr {
	x, precision, scale, err := decimal.ParseExact([]byte(digits))
	if err != nil {
		p.Fail(at, "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "The number %.50s has more than %d digits.", digits, columnar.MaxPrecision)
	}
	t := columnar.Decimal(precision, scale)
	if precision <= columnar.MaxNarrowPrecision {
		return expr.IntLiteral(t, x.Int64())
	}
	return &expr.Literal{Value: columnar.Scalar(t, x)}
}

func (p *parser) binaryLiteral(token lex.Token) expr.Expr {
	digits := token.Value()
	data, err := hex.DecodeString(strings.Repeat("0", len(digits)%2) + digits)
	if err != nil {
		p.Fail(token, "INVALID_TYPED_LITERAL", "%.50s is not hexadecimal.", token.Text)
	}
	return &expr.Literal{Value: columnar.TextScalar(columnar.Binary, string(data))}
}

var datetimeTypes = map[string]*columnar.Type{
	"DATE": columnar.Date, "TIMESTAMP": columnar.Timestamp, "TIMESTAMP_LTZ": columnar.Timestamp, "TIMESTAMP_NTZ": columnar.TimestampNTZ,
	"TIME": columnar.Time(columnar.MicroPrecision),
}

func (p *parser) datetime(at lex.Token, text string) expr.Expr {
	t := datetimeTypes[at.Key]
	if moment := p.namedMoment(at, t, strings.ToLower(strings.TrimSpace(text))); moment != nil && t.IsDatetime() {
		return &expr.Cast{Input: moment, To: t, Origin: p.Origin(at)}
	}
	var value int64
	var ok bool
	var zone *temporal.Zone
	switch t.Kind {
	case columnar.KindTime:
		value, ok = temporal.ParseTime([]byte(text))
		value = temporal.TruncateTime(value, t.Precision)
	case columnar.KindDate:
		var date int32
		date, ok = temporal.ParseDate([]byte(text))
		value = int64(date)
	case columnar.KindTimestamp:
		zone = temporal.ZoneOf(p.Zone)
		value, ok = temporal.ParseTimestamp([]byte(text), zone)
	default:
		value, ok = temporal.ParseTimestampNTZ([]byte(text))
	}
	if !ok {
		p.Fail(at, "INVALID_TYPED_LITERAL", "'%.50s' is not a valid %s.", text, t)
	}
	literal := expr.IntLiteral(t, value)
	if nanos, ok := temporal.ParseTimestampNanos([]byte(text), zone); ok && t.IsTimestamp() && nanos%temporal.NanosPerMicro != 0 {
		literal.Nanos = columnar.IntScalar(columnar.TimestampOf(t.IsInstant(), true), nanos)
	}
	return literal
}

var daysFromToday = map[string]int64{"yesterday": -1, "today": 0, "tomorrow": 1}

// namedMoment returns what DATE 'today' and its kin stand for, or nil.
func (p *parser) namedMoment(at lex.Token, t *columnar.Type, name string) expr.Expr {
	switch days, isDay := daysFromToday[name]; {
	case isDay:
		return p.call(at, "date_add", p.call(at, "current_date"), expr.IntLiteral(columnar.Int, days))
	case name == "now":
		return p.call(at, "current_timestamp")
	case name == "epoch":
		return expr.IntLiteral(t, 0)
	default:
		return nil
	}
}
