package sql

import (
	"slices"
	"strconv"

	"github.com/glintdf/glint/io/formats"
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
		p.Accept("TIMESTAMP")
		return map[string]string{formats.TimestampAsOf: p.textOrParameter()}
	case p.atNumber():
		return map[string]string{formats.VersionAsOf: strconv.FormatInt(p.wholeNumber(), 10)}
	default:
		return map[string]string{formats.VersionAsOf: p.textOrParameter()}
	}
}
