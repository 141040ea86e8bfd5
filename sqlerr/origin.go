package sqlerr

import (
	"fmt"
	"runtime"
	"strings"
	"unicode/utf8"
)

// An Origin is the place that a plan node or expression came from: a position
// in SQL text, a call in a Go program, or a position in SQL that such a call gave.
type Origin struct {
	sql    string
	offset int
	pc     uintptr
}

// InSQL returns the origin at a byte offset of sql.
func InSQL(sql string, offset int) *Origin {
	return &Origin{sql: sql, offset: min(offset, len(sql))}
}

// Caller returns the origin of a Go call; skip counts as in runtime.Caller.
func Caller(skip int) *Origin {
	var pc [1]uintptr
	runtime.Callers(skip+2, pc[:])
	return &Origin{pc: pc[0]}
}

// From returns a position in SQL together with the Go call, unless nil, that gave the SQL.
func (o *Origin) From(call *Origin) *Origin {
	if call == nil || call.pc == 0 || o.pc != 0 {
		return o
	}
	return &Origin{sql: o.sql, offset: o.offset, pc: call.pc}
}

// String shows the SQL line with a caret, and names the Go file and line.
func (o *Origin) String() string {
	var lines []string
	if o.pc == 0 || o.sql != "" {
		lines = append(lines, o.inSQL())
	}
	if line := o.GoLine(); line != "" {
		lines = append(lines, "at "+line)
	}
	return strings.Join(lines, "\n")
}

// GoLine returns the file and line of the Go call, or "" if there is none. The origin may be nil.
func (o *Origin) GoLine() string {
	if o == nil || o.pc == 0 {
		return ""
	}
	call, _ := runtime.CallersFrames([]uintptr{o.pc}).Next()
	// An interpreter, such as a notebook's, calls through reflect, whose line would only mislead.
	if strings.HasPrefix(call.Function, "reflect.") {
		return ""
	}
	return fmt.Sprintf("%s:%d", call.File, call.Line)
}

func (o *Origin) inSQL() string {
	const context = 60 // characters shown on each side of the caret
	before := o.sql[:o.offset]
	line := strings.Count(before, "\n") + 1
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ := strings.Cut(o.sql[o.offset:], "\n")
	column := utf8.RuneCountInString(before)
	if column > context {
		before = "..." + string([]rune(before)[column-context:])
	}
	shown := strings.ReplaceAll(fmt.Sprintf("%s%.*s", before, context, after), "\t", " ")
	return fmt.Sprintf("at line %d, column %d:\n%s\n%*s^", line, column+1, shown, utf8.RuneCountInString(before), "")
}
