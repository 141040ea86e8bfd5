package regex

import (
	"slices"
	"unicode/utf8"
)

type opcode uint8

const (
	opLiteral  opcode = iota // match text
	opRun                    // match min to max members of class, the most first
	opSplit                  // go on at next, and failing that at other
	opJump                   // go on at next
	opSave                   // note the position in a register
	opProgress               // go on at other if the register holds the position
	opAssert
	opSubmatch      // match the part at next by itself, and go on at other
	opReturn        // end that part
	opGiveUp        // end that part without a match
	opCapture       // make the group at register span from the position in register other to here
	opBackreference // match the text of the group at register
	opResumed       // hold where the last match ended
	opMatch
)

// An instruction is one step of a program. On success, next follows it.
type instruction struct {
	op          opcode
	submatch    submatchKind
	foldsUpTo   rune
	possessive  bool // the run never gives a character back
	next, other int
	register    int
	min, max    int
	text        string
	class       *class
	assertion   *assertion

	// first has every byte that a match from here on can start with.
	first byteSet
	// slot is the first of the instruction's bits in the visited set. It has one
	// more for each enclosing loop that may not advance, whose registers are loops.
	slot  int
	loops []int
}

type compiler struct {
	*Regex
	classes map[*node]*class // shared by the copies of a repeated node
	loops   []int
	steps   int
}

func (c *compiler) emit(in instruction) int {
	pc := len(c.program)
	in.next = pc + 1
	if in.op == opRun || in.op == opSplit {
		in.slot, in.loops = c.slots, c.loops
		c.slots += 1 + len(c.loops)
	}
	c.program = append(c.program, in)
	return pc
}

func (c *compiler) compile(n *node) {
	if c.steps++; c.steps > maxInstructions {
		return
	}
	switch n.kind {
	case charNode:
		c.sequence([]*node{n})
	case sequenceNode:
		c.sequence(n.parts)
	case choiceNode:
		c.choice(n.parts)
	case repeatNode:
		c.repeat(n, n.parts[0])
	case groupNode:
		c.group(n)
	case assertNode:
		c.emit(instruction{op: opAssert, assertion: &n.assertion})
	case submatchNode:
		start := instruction{op: opSubmatch, submatch: n.submatch}
		start.min, start.max = lengths(n.parts[0])
		pc := c.emit(start)
		c.compile(n.parts[0])
		c.emit(instruction{op: opReturn})
		c.program[pc].other = len(c.program)
	case backreferenceNode:
		c.emit(instruction{op: opBackreference, register: 2 * n.group, foldsUpTo: n.foldsUpTo})
	case resumeNode:
		c.emit(instruction{op: opResumed})
	}
}

func (c *compiler) group(n *node) {
	start, end := instruction{op: opSave, register: 2 * n.group}, instruction{op: opSave, register: 2*n.group + 1}
	if c.isGeneral { // A backreference within the group must still see what it matched last.
		start.register, end = c.registers, instruction{op: opCapture, register: 2 * n.group, other: c.registers}
		c.registers++
	}
	c.emit(start)
	c.compile(n.parts[0])
	c.emit(end)
}

func (c *compiler) sequence(parts []*node) {
	for len(parts) > 0 && c.steps <= maxInstructions {
		text, n := leadingText(parts)
		switch c.steps += n; {
		case n > 0:
			c.emit(instruction{op: opLiteral, text: text})
		case parts[0].kind == charNode:
			c.run(parts[0], &node{min: 1, max: 1})
		default:
			c.compile(parts[0])
		}
		parts = parts[max(n, 1):]
	}
}

// leadingText returns the fixed text that the first n parts spell.
func leadingText(parts []*node) (text string, n int) {
	var bytes []byte
	for _, part := range parts {
		if part.kind != charNode || len(part.chars) != 1 {
			break
		}
		// The replacement character also stands for malformed bytes.
		r := part.chars[0].lo
		if r != part.chars[0].hi || r == utf8.RuneError || !utf8.ValidRune(r) {
			break
		}
		bytes, n = utf8.AppendRune(bytes, r), n+1
	}
	return string(bytes), n
}

// requiredText returns the longest fixed text that every match of n contains.
func requiredText(n *node) string {
	if n.kind == choiceNode || n.kind == repeatNode && n.min == 0 || n.kind == submatchNode && n.submatch != atomic {
		return ""
	}
	longest, _ := leadingText([]*node{n})
	for parts := n.parts; len(parts) > 0; {
		text, count := leadingText(parts)
		if count == 0 {
			text = requiredText(parts[0])
		}
		if len(text) > len(longest) {
			longest = text
		}
		parts = parts[max(count, 1):]
	}
	return longest
}

func (c *compiler) run(chars, repeat *node) {
	if c.classes[chars] == nil {
		c.classes[chars] = newClass(chars.chars)
	}
	c.steps++
	c.emit(instruction{op: opRun, class: c.classes[chars], min: repeat.min, max: repeat.max, possessive: repeat.possessive})
}

func (c *compiler) choice(choices []*node) {
	var jumps []int
	for _, choice := range choices[:len(choices)-1] {
		split := c.emit(instruction{op: opSplit})
		c.compile(choice)
		jumps = append(jumps, c.emit(instruction{op: opJump}))
		c.program[split].other = len(c.program)
	}
	c.compile(choices[len(choices)-1])
	for _, jump := range jumps {
		c.program[jump].next = len(c.program)
	}
}

// repeat writes body out min times, and then as optional copies or a loop.
func (c *compiler) repeat(n, body *node) {
	if body.kind == charNode && !n.lazy {
		c.run(body, n)
		return
	}
	copies := n.max
	if n.max == unbounded {
		copies = n.min + 1
	}
	var exits []int
	mayStall := matchesEmpty(body)
	for i := 0; i < copies && c.steps <= maxInstructions; i++ {
		if i < n.min {
			c.compile(body)
			continue
		}
		split := c.emit(instruction{op: opSplit})
		exits = append(exits, split)
		if mayStall {
			exits = append(exits, c.guarded(body))
		} else {
			c.compile(body)
		}
		if n.max == unbounded {
			jump := c.emit(instruction{op: opJump})
			c.program[jump].next = split
		}
	}
	for _, pc := range exits {
		in := &c.program[pc]
		if in.other = len(c.program); n.lazy && in.op == opSplit {
			in.next, in.other = in.other, in.next
		}
	}
}

// guarded compiles one turn of a loop that ends when the turn matches nothing,
// as in Java. It returns the instruction that leaves the loop.
func (c *compiler) guarded(body *node) int {
	register, outer := c.registers, c.loops
	c.registers++
	c.emit(instruction{op: opSave, register: register})
	c.loops = append(slices.Clip(outer), register)
	c.compile(body)
	c.loops = outer
	return c.emit(instruction{op: opProgress, register: register})
}

func matchesEmpty(n *node) bool {
	switch {
	case n.kind == charNode:
		return false
	case n.kind == choiceNode:
		return slices.ContainsFunc(n.parts, matchesEmpty)
	case n.kind == repeatNode && n.min == 0, n.kind == submatchNode && n.submatch != atomic:
		return true
	default:
		return !slices.ContainsFunc(n.parts, func(part *node) bool { return !matchesEmpty(part) })
	}
}
