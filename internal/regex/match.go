package regex

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxVisited bounds the visited set, in bits.
const maxVisited = 1 << 31

// A Matcher finds the matches of a Regex in one text after another. It is not
// safe to share.
type Matcher struct {
	*Regex
	// Interrupted, unless nil, is asked now and then during a long search. Its error ends the search.
	Interrupted func() error

	text       string
	resume     int   // where the next search starts
	positions  []int // in each register, or -1
	choices    []choice
	budget     int // of steps, before the matcher starts to remember
	visited    []uint64
	lastEnd    int // of the last match
	extraSteps int // taken beyond the first budget
	err        error
}

// A choice is a way to go on after a failure: from instruction pc at position at,
// and then at each earlier character down to low. If pc is negative, it restores
// register ^pc to at instead.
type choice struct{ pc, at, low int32 }

// NewMatcher returns a matcher with no text.
func (r *Regex) NewMatcher() *Matcher { return &Matcher{Regex: r, positions: make([]int, r.registers)} }

// Reset starts on another text.
func (m *Matcher) Reset(text string) {
	m.text, m.resume, m.visited, m.err = text, 0, m.visited[:0], nil
	m.lastEnd, m.extraSteps = 0, 0
	m.budget = (len(text) + 8) * (len(m.program) + 8)
	if m.tail != nil {
		m.resume = len(text)
		for m.resume > 0 && m.tail.has(text[m.resume-1]) {
			m.resume--
		}
	}
}

// Err returns why Next gave up on the text, if it did.
func (m *Matcher) Err() error { return m.err }

// Span returns the bounds of a group in the last match; group 0 is all of it. A
// group that took no part is empty.
func (m *Matcher) Span(group int) (from, to int) {
	return max(m.positions[2*group], 0), max(m.positions[2*group+1], 0)
}

// Next finds the next match. As in Java, an empty match may directly follow
// another match.
func (m *Matcher) Next() bool {
	for start := m.candidate(m.resume); start >= 0 && m.err == nil; start = m.candidate(m.after(start)) {
		for i := range m.positions {
			m.positions[i] = -1
		}
		m.choices = m.choices[:0]
		end := m.runFrom(0, start, anywhere)
		if end < 0 {
			continue
		}
		m.positions[0], m.positions[1], m.resume, m.lastEnd = start, end, end, end
		if end == start {
			m.resume = nextChar(m.text, end)
		}
		m.forget(end)
		return true
	}
	return false
}

// candidate returns the first position from at on where a match may start, or -1.
func (m *Matcher) candidate(at int) int {
	switch text := m.text; {
	case at > len(text), m.anchored && at > 0:
		return -1
	case m.anchored:
		return at
	case m.prefix != "":
		if i := strings.Index(text[at:], m.prefix); i >= 0 {
			return at + i
		}
		return -1
	default:
		for first := &m.program[0].first; at < len(text) && !first.has(text[at]); {
			at++
		}
		return at
	}
}

// after returns the next position to try after a failure at start.
func (m *Matcher) after(start int) int {
	next := nextChar(m.text, start)
	if m.leadingRun != nil {
		// A later start within the run would only try the same ends of it again.
		return max(next, m.leadingRun.skipAll(m.text, start))
	}
	return next
}

func nextChar(text string, at int) int {
	_, width := utf8.DecodeRuneInString(text[at:])
	return at + max(width, 1)
}

func previousChar(text string, low, at int) int {
	if text[at-1] < utf8.RuneSelf {
		return at - 1
	}
	_, width := utf8.DecodeLastRuneInString(text[low:at])
	return at - width
}

// runFrom returns the end of the match, or of the submatch, that starts at an instruction and a position; or -1.
func (m *Matcher) runFrom(pc, at, mustEnd int) int {
	program, text := m.program, m.text
	for {
		in, ok := &program[pc], true
		pc = in.next
		m.budget--
		switch in.op {
		case opLiteral:
			ok = at < len(text) && text[at] == in.text[0] && (len(in.text) == 1 || strings.HasPrefix(text[at:], in.text))
			at += len(in.text)
		case opRun:
			if in.possessive && in.max == unbounded && in.min <= 1 && len(m.visited) == 0 { // the commonest run
				end := in.class.skipAll(text, at)
				at, ok, m.budget = end, end-at >= in.min, m.budget-(end-at)
			} else {
				at, ok = m.takeRun(in, at)
			}
		case opSplit:
			if at < len(text) && !program[pc].first.has(text[at]) && len(m.visited) == 0 {
				pc = in.other
			} else if ok = m.visit(in, at); ok {
				m.choices = append(m.choices, choice{int32(in.other), int32(at), int32(at)})
			}
		case opSave:
			m.save(in.register, at)
		case opProgress:
			if m.positions[in.register] == at {
				pc = in.other
			}
		case opAssert:
			ok = at == 0 && in.assertion.kind == textStart || in.assertion.holds(text, at)
		case opMatch:
			return at
		case opJump:
		case opSubmatch:
			pc = in.other
			at, ok = m.submatch(in, at)
		case opReturn:
			if ok = mustEnd == anywhere || at == mustEnd; ok {
				return at
			}
		case opGiveUp:
			return -1
		case opCapture:
			m.save(in.register, m.positions[in.other])
			m.save(in.register+1, at)
		case opBackreference:
			at, ok = m.backreference(in, at)
		case opResumed:
			ok = at == m.lastEnd
		}
		if !ok {
			if pc, at = m.backtrack(); pc < 0 {
				return -1
			}
		}
	}
}

// save sets a register, so that backtracking restores it.
func (m *Matcher) save(register, position int) {
	if len(m.choices) > 0 {
		m.choices = append(m.choices, choice{pc: ^int32(register), at: int32(m.positions[register])})
	}
	m.positions[register] = position
}

// takeRun matches as much of a run as it can, and notes the shorter ones to try.
func (m *Matcher) takeRun(in *instruction, at int) (end int, ok bool) {
	low, count := in.class.skip(m.text, at, in.min)
	switch {
	case count < in.min:
		return 0, false
	case in.max == in.min:
		return low, true
	case !m.visit(in, low):
		return 0, false
	case in.max != unbounded:
		end, _ = in.class.skip(m.text, low, in.max-in.min)
	case len(m.visited) == 0:
		end = in.class.skipAll(m.text, low)
	default:
		if end, ok = m.unvisitedRun(in, low); !ok {
			return 0, false
		}
	}
	m.budget -= end - at
	if end > low && !in.possessive {
		m.choices = append(m.choices, choice{int32(in.next), int32(previousChar(m.text, low, end)), int32(low)})
	}
	return end, true
}

// unvisitedRun stops before the first end of the run that has been tried.
func (m *Matcher) unvisitedRun(in *instruction, at int) (end int, ok bool) {
	for {
		next, count := in.class.skip(m.text, at, 1)
		if count == 0 {
			return at, true
		}
		if !m.visit(in, next) {
			return at, !in.possessive
		}
		at = next
	}
}

// backtrack returns the latest choice not yet tried, or a negative pc.
func (m *Matcher) backtrack() (pc, at int) {
	if m.budget < 0 && len(m.visited) == 0 && !m.overBudget() {
		return -1, 0
	}
	for len(m.choices) > 0 {
		last := &m.choices[len(m.choices)-1]
		pc, at = int(last.pc), int(last.at)
		if pc >= 0 && last.at > last.low {
			last.at = int32(previousChar(m.text, int(last.low), at))
			return pc, at
		}
		if m.choices = m.choices[:len(m.choices)-1]; pc >= 0 {
			return pc, at
		}
		m.positions[^pc] = at
	}
	return -1, 0
}

// overBudget reports whether a search that has taken more steps than a linear scan may go on.
func (m *Matcher) overBudget() bool {
	if m.isGeneral {
		return m.refill()
	}
	return m.remember()
}

// remember starts the visited set.
func (m *Matcher) remember() bool {
	bits := int64(m.slots) * int64(len(m.text)+1)
	if bits > maxVisited {
		m.err = fmt.Errorf("a pattern that backtracks this much over a text of %d bytes is %w", len(m.text), ErrUnsupported)
		return false
	}
	words := int(bits/64 + 1)
	m.visited = slices.Grow(m.visited, words)[:words]
	clear(m.visited)
	return true
}

// visit reports whether a state is new, as far as the matcher remembers.
func (m *Matcher) visit(in *instruction, at int) bool { return len(m.visited) == 0 || m.mark(in, at) }

func (m *Matcher) mark(in *instruction, at int) bool {
	bit := at*m.slots + in.slot
	for _, register := range in.loops {
		if m.positions[register] == at {
			bit++
		}
	}
	word, mask := &m.visited[bit>>6], uint64(1)<<(bit&63)
	isNew := *word&mask == 0
	*word |= mask
	return isNew
}

// forget clears the states at the end of a match, since some led to it. Those
// further on have all failed, and keeping them makes finding every match linear.
func (m *Matcher) forget(end int) {
	if len(m.visited) > 0 {
		for bit := end * m.slots; bit < (end+1)*m.slots; bit++ {
			m.visited[bit>>6] &^= 1 << (bit & 63)
		}
	}
}
