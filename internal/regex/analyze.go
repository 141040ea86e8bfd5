package regex

type byteSet [4]uint64

var allBytes = byteSet{^uint64(0), ^uint64(0), ^uint64(0), ^uint64(0)}

func (s *byteSet) has(b byte) bool { return s[b>>6]>>(b&63)&1 != 0 }
func (s *byteSet) add(b byte)      { s[b>>6] |= 1 << (b & 63) }

func (s *byteSet) or(other byteSet) byteSet {
	return byteSet{s[0] | other[0], s[1] | other[1], s[2] | other[2], s[3] | other[3]}
}

func (s *byteSet) overlaps(other byteSet) bool {
	return s[0]&other[0]|s[1]&other[1]|s[2]&other[2]|s[3]&other[3] != 0
}

// analyze finds what lets the matcher skip work that is bound to fail.
func (r *Regex) analyze() {
	for r.spreadFirstBytes() {
	}
	for pc := range r.program {
		// What follows a run cannot start with a character that the run gives back.
		if in := &r.program[pc]; in.op == opRun && !r.program[in.next].first.overlaps(in.class.first) {
			in.possessive = true
		}
	}
	start := &r.program[0]
	for start.op == opSave {
		start = &r.program[start.next]
	}
	r.anchored = start.op == opAssert && start.assertion.kind == textStart
	r.prefix = start.text
	if start.op == opRun && start.max == unbounded && !r.isGeneral {
		r.leadingRun = start.class
	}
}

// spreadFirstBytes takes one pass towards each instruction's first bytes, and
// reports whether any changed.
func (r *Regex) spreadFirstBytes() (changed bool) {
	for pc := len(r.program) - 1; pc >= 0; pc-- {
		in := &r.program[pc]
		var first byteSet
		switch in.op {
		case opMatch, opReturn, opGiveUp, opBackreference:
			first = allBytes
		case opSubmatch:
			if first = r.program[in.other].first; in.submatch == atomic {
				first = r.program[in.next].first
			}
		case opLiteral:
			first.add(in.text[0])
		case opRun:
			if first = in.class.first; in.min == 0 {
				first = first.or(r.program[in.next].first)
			}
		case opSplit, opProgress:
			first = r.program[in.next].first.or(r.program[in.other].first)
		default:
			first = r.program[in.next].first
		}
		changed = changed || first != in.first
		in.first = first
	}
	return changed
}

// endsAtTextEnd reports whether a pattern ends with $ or its like.
func endsAtTextEnd(n *node) bool {
	if (n.kind == sequenceNode || n.kind == groupNode) && len(n.parts) > 0 {
		return endsAtTextEnd(n.parts[len(n.parts)-1])
	}
	return n.kind == assertNode && (n.assertion.kind == textEnd || n.assertion.kind == lastLineEnd)
}

// matchedBytes returns every byte that a match, or a line break after it, may have.
func (r *Regex) matchedBytes() *byteSet {
	bytes := byteSet{2: allBytes[2], 3: allBytes[3]} // so that a search never starts within a character
	bytes.add('\r')
	bytes.add('\n')
	for _, in := range r.program {
		if in.op == opRun {
			bytes = bytes.or(in.class.first)
		}
		for i := range len(in.text) {
			bytes.add(in.text[i])
		}
	}
	return &bytes
}
