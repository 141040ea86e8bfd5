package sqlerr

import (
	"fmt"
	"runtime"
	"strings"
	"unicode/utf8"
)

// An Origin is the place that a plan node or expression came from: a position
// in SQL text, or a call in a Go program.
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

// String names the file and line, or shows the SQL line with a caret.
func (o *Origin) String() string {
	if o.pc != 0 {
		frame, _ := runtime.CallersFrames([]uintptr{o.pc}).Next()
		return fmt.Sprintf("at %s:%d", frame.File, frame.Line)
	}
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
