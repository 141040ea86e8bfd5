package sql

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
)

var versionWords, timeWords = []string{"VERSION", "SYSTEM_VERSION"}, []string{"TIMESTAMP", "SYSTEM_TIME"}

func (p *parser) atTimeTravel() bool {
	n := 0
	if p.Is("FOR") {
		n++
	}
	return slices.Contains(slices.Concat(versionWords, timeWords), p.Peek(n).Key) && p.Peek(n+1).Key == "AS" && p.Peek(n+2).Key == "OF"
}

// timeTravel reads [FOR] (VERSION | TIMESTAMP) AS OF constant, and returns it as the option of a read.
func (p *parser) timeTravel() map[string]string {
	p.Accept("FOR")
	isVersion := slices.Contains(versionWords, p.Next().Key)
	p.Expect("AS", "OF")
	switch {
	case !isVersion:
		return map[string]string{formats.TimestampAsOf: p.constantText(p.instantAsText)}
	case p.atNumber():
		return map[string]string{formats.VersionAsOf: strconv.FormatInt(p.wholeNumber(), 10)}
	default:
		return map[string]string{formats.VersionAsOf: p.textOrParameter()}
	}
}

// instantAsText reads a timestamp, and spells it with its offset, since an hour on the clock can come twice.
func (p *parser) instantAsText() expr.Expr {
	value := p.value()
	if literal, ok := value.(*expr.Literal); ok && literal.Type().Kind == columnar.KindString {
		return literal
	}
	pattern := expr.StringLiteral("yyyy-MM-dd HH:mm:ss.SSSSSSXXX")
	return &expr.Invoke{Name: "date_format", Args: []expr.Expr{value, pattern}, Builtin: true}
}

// describeHistory reads: name [LIMIT number]
func (p *parser) describeHistory() logical.Statement {
	s := &statement.DescribeHistory{Table: p.relation(), Limit: math.MaxInt64}
	if p.Accept("LIMIT") {
		s.Limit = p.wholeNumber()
	}
	return s
}

// restore reads: [TABLE] name [TO] (VERSION | TIMESTAMP) AS OF constant
func (p *parser) restore() logical.Statement {
	p.modifier("TABLE")
	s := &statement.Restore{Table: p.relation()}
	if p.Accept("TO"); !p.atTimeTravel() {
		p.Expected("VERSION AS OF or TIMESTAMP AS OF")
	}
	s.At = p.timeTravel()
	return s
}

// vacuum reads: name [RETAIN number HOURS]
func (p *parser) vacuum() logical.Statement {
	const mostHours = math.MaxInt64 / int64(time.Hour)
	s := &statement.Vacuum{Table: p.relation()}
	if p.Accept("RETAIN") {
		s.Retain = new(time.Duration(min(p.wholeNumber(), mostHours)) * time.Hour)
		p.Expect("HOURS")
	}
	return s
}
