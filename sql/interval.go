package sql

import (
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/lex"
	"github.com/glintdf/glint/sqlerr"
)

const badInterval = "INVALID_INTERVAL_FORMAT"

// atIntervalAmount reports whether an amount with a unit, or the string of
// INTERVAL '1 day', starts n tokens on.
func (p *parser) atIntervalAmount(n int) bool {
	return p.Peek(n).Kind == lex.String || p.atAmountAndUnit(n)
}

func (p *parser) atAmountAndUnit(n int) bool {
	if key := p.Peek(n).Key; key == "-" || key == "+" {
		n++
	}
	switch strings.TrimSuffix(p.Peek(n+1).Key, "S") {
	case "YEAR", "MONTH", "WEEK", "DAY", "HOUR", "MINUTE", "SECOND", "MILLISECOND", "MICROSECOND", "NANOSECOND":
		return p.Peek(n).Kind == lex.Number || p.Peek(n).Kind == lex.String
	default:
		return false
	}
}

// interval reads INTERVAL '1 day', INTERVAL 1 DAY 2 HOURS or INTERVAL '1 02' DAY TO HOUR.
func (p *parser) interval() expr.Expr {
	at := p.Next()
	if !p.atAmountAndUnit(0) {
		return p.period(at, p.Text(), "INVALID_TYPED_LITERAL")
	}
	var terms []string
	for p.atAmountAndUnit(0) {
		negative := !p.Accept("+") && p.Accept("-")
		token := p.Next()
		amount := token.Text
		if token.Kind == lex.String {
			amount = strings.TrimSpace(token.Value())
		}
		if negative {
			amount = strings.TrimPrefix("-"+strings.TrimPrefix(amount, "+"), "--")
		}
		if p.Peek(1).Key == "TO" && terms == nil {
			return p.unitToUnit(at, amount)
		}
		if strings.Trim(amount, "+-.0123456789 \t") != "" {
			p.Fail(token, badInterval, "The amount %.50s is not a number.", token.Text)
		}
		terms = append(terms, amount, p.Next().Text)
	}
	return p.period(at, strings.Join(terms, " "), badInterval)
}

func (p *parser) unitToUnit(at lex.Token, text string) expr.Expr {
	t := ddl.IntervalUnits(p.Cursor)
	value, ok := temporal.ParseInterval([]byte(text), t.From, t.To)
	if !ok {
		p.Fail(at, badInterval, "'%.50s' is not a valid %s.", text, t)
	}
	return expr.IntLiteral(t, value)
}

func (p *parser) period(at lex.Token, text string, invalid sqlerr.Condition) expr.Expr {
	period, ok := temporal.ParsePeriod([]byte(text))
	micros, fits := period.DayTime()
	if !ok || !fits {
		p.Fail(at, invalid, "'%.50s' is not a valid interval.", text)
	}
	t := columnar.Interval(period.Start, period.End)
	if t.Kind == columnar.KindDayTime {
		return expr.IntLiteral(t, micros)
	}
	if t.To > columnar.Month {
		p.Fail(at, badInterval, "An interval cannot mix years or months with smaller units. Add two intervals instead.")
	}
	return expr.IntLiteral(t, int64(period.Months))
}
