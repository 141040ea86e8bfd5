// Package regex matches regular expressions in Java's syntax, in linear time where that can be done.
//
// Go's regexp has other syntax and other meanings (of $, of . and of empty
// matches), and spends tens of nanoseconds on each byte. This matcher
// backtracks over whole literals and runs of a class instead, which is several
// times faster on everyday patterns. Once an input has taken more steps than a
// linear scan would, the matcher remembers each state that it visits and never
// enters one twice.
//
// Lookaround, backreferences and atomic groups make a state depend on how it
// was reached. A pattern with those remembers nothing, and is stopped after a
// fixed number of steps, so that whether it fails never depends on the clock.
package regex

import (
	"errors"
	"fmt"
)

// ErrUnsupported is wrapped by the errors for valid Java syntax that is refused.
var ErrUnsupported = errors.New("not supported")

// Limits on patterns.
const (
	maxDepth        = 200
	maxInstructions = 100_000
)

// A Regex is a compiled pattern. It is safe to share.
type Regex struct {
	program  []instruction
	groups   int // not counting the whole match
	names    map[string]int
	required string
	// isGeneral is set if matching may take more than linear time. giveUp is then the place of an opGiveUp.
	isGeneral bool
	giveUp    int

	registers int // two for each group, then one for each loop that may not advance
	slots     int // of the visited set, for each position

	anchored   bool
	prefix     string // what every match starts with
	leadingRun *class // of the unbounded run that every match starts with
	// tail, if every match runs to the end of the text, has every byte that can come after a match's start.
	tail *byteSet
}

// Compile parses a pattern.
func Compile(pattern string) (*Regex, error) {
	p := parser{rest: pattern, names: map[string]int{}}
	root := p.alternation()
	if p.rest != "" {
		p.fail("unmatched )")
	}
	if p.err != nil {
		return nil, p.err
	}
	r := &Regex{groups: p.groups, names: p.names, registers: 2 * (p.groups + 1), required: requiredText(root), isGeneral: p.isGeneral}
	c := compiler{Regex: r, classes: map[*node]*class{}}
	if c.compile(root); c.steps > maxInstructions {
		return nil, fmt.Errorf("a pattern of more than %d steps, with its repetitions written out, is %w", maxInstructions, ErrUnsupported)
	}
	c.emit(instruction{op: opMatch})
	if r.isGeneral {
		r.giveUp = c.emit(instruction{op: opGiveUp})
	}
	r.analyze()
	if !r.isGeneral && !r.anchored && endsAtTextEnd(root) {
		r.tail = r.matchedBytes()
	}
	return r, nil
}

// Groups returns the number of capturing groups.
func (r *Regex) Groups() int { return r.groups }

// IsLinear reports whether matching takes linear time, and so never runs out of steps.
func (r *Regex) IsLinear() bool { return !r.isGeneral }

// IsLiteral reports whether the pattern matches its Required text and nothing else.
func (r *Regex) IsLiteral() bool {
	return len(r.program) == 2 && r.program[0].op == opLiteral && r.required == r.prefix
}

// Required returns a text, perhaps empty, that is worth searching for first,
// because every match contains it.
func (r *Regex) Required() string {
	if r.anchored {
		return ""
	}
	return r.required
}
