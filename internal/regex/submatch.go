package regex

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A submatchKind says what a part of a pattern that is matched by itself is for. Once it has matched, the matcher never
// goes back into it.
type submatchKind uint8

const (
	atomic submatchKind = iota
	lookahead
	negativeLookahead
	lookbehind
	negativeLookbehind
)

// submatchOpeners follow the opening parenthesis of each kind.
var submatchOpeners = [...]string{atomic: "?>", lookahead: "?=", negativeLookahead: "?!", lookbehind: "?<=", negativeLookbehind: "?<!"}

// A pattern that is not linear may take this many steps on one text beyond those of a linear one: about a second.
const maxExtraSteps = 1 << 27

// stepsPerCheck is how often such a pattern asks whether it has been interrupted.
const stepsPerCheck = 1 << 20

// anywhere lets a submatch end at any position.
const anywhere = -1

// refill is called when a pattern that is not linear has used up its budget. It reports whether the matcher may go on.
func (m *Matcher) refill() bool {
	if m.err == nil && m.Interrupted != nil {
		m.err = m.Interrupted()
	}
	m.extraSteps += stepsPerCheck - m.budget
	m.budget = stepsPerCheck
	if m.err == nil && m.extraSteps > maxExtraSteps {
		m.err = fmt.Errorf("a pattern that backtracks this much over a text of %d bytes is %w", len(m.text), ErrUnsupported)
	}
	if m.err != nil {
		m.budget = -1 // ends the runs around this one too
	}
	return m.err == nil
}

// submatch runs the part that follows an opSubmatch, and returns where the pattern goes on.
func (m *Matcher) submatch(in *instruction, at int) (end int, ok bool) {
	if m.budget < 0 && !m.refill() {
		return 0, false
	}
	base := len(m.choices)
	if in.submatch == lookbehind || in.submatch == negativeLookbehind {
		end = m.runBehind(in, at)
	} else {
		end = m.runPart(in, at, anywhere)
	}
	// Of the part's choices, only those remain that restore its groups.
	restoring := slices.DeleteFunc(m.choices[base:], func(c choice) bool { return c.pc >= 0 })
	m.choices = m.choices[:base+len(restoring)]
	if in.submatch == atomic {
		return end, end >= 0
	}
	isNegative := in.submatch == negativeLookahead || in.submatch == negativeLookbehind
	return at, (end >= 0) != isNegative && m.err == nil
}

// runPart first leaves a choice that ends the run, so that a failure does not backtrack out of the part.
func (m *Matcher) runPart(in *instruction, at, mustEnd int) int {
	m.choices = append(m.choices, choice{pc: int32(m.giveUp)})
	return m.runFrom(in.next, at, mustEnd)
}

// runBehind tries the starts from which the part could end at a position, the nearest first.
func (m *Matcher) runBehind(in *instruction, end int) int {
	for start, length := end, 0; length <= in.max && m.err == nil; length++ {
		if length >= in.min && m.runPart(in, start, end) >= 0 {
			return end
		}
		if start == 0 {
			break
		}
		start = previousChar(m.text, 0, start)
	}
	return -1
}

// lengths returns the least and the most characters that n can match.
func lengths(n *node) (least, most int) {
	switch {
	case n.kind == charNode:
		return 1, 1
	case n.kind == backreferenceNode:
		return 0, unbounded
	case n.kind == submatchNode && n.submatch != atomic:
		return 0, 0
	case n.kind == repeatNode:
		least, most = lengths(n.parts[0])
		return min(least*n.min, unbounded), min(most*n.max, unbounded)
	}
	for i, part := range n.parts {
		partLeast, partMost := lengths(part)
		if n.kind == choiceNode && i > 0 {
			least, most = min(least, partLeast), max(most, partMost)
		} else {
			least, most = min(least+partLeast, unbounded), min(most+partMost, unbounded)
		}
	}
	return least, most
}

// backreference matches again what a group has matched. It fails if the group has taken no part.
func (m *Matcher) backreference(in *instruction, at int) (end int, ok bool) {
	if in.register/2 > m.groups || m.positions[in.register+1] < 0 {
		return 0, false
	}
	captured := m.text[m.positions[in.register]:m.positions[in.register+1]]
	m.budget -= len(captured)
	if in.foldsUpTo == 0 {
		return at + len(captured), strings.HasPrefix(m.text[at:], captured)
	}
	for _, want := range captured {
		got, width := utf8.DecodeRuneInString(m.text[at:])
		sameLetter := max(got, want) <= in.foldsUpTo && unicode.ToLower(unicode.ToUpper(got)) == unicode.ToLower(unicode.ToUpper(want))
		if width == 0 || got != want && !sameLetter {
			return 0, false
		}
		at += width
	}
	return at, true
}
