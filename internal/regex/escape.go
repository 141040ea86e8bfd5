package regex

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// bracket parses what follows the [ of a character class.
func (p *parser) bracket() runeSet {
	p.descend()
	negated := p.accept("^")
	set := p.members(true)
	for p.accept("&&") {
		if !p.sees("]") {
			set = set.intersect(p.members(false))
		}
	}
	if !p.accept("]") {
		p.fail("missing ]")
	}
	p.depth--
	if negated {
		return set.complement()
	}
	return set
}

// members parses a union of characters, ranges and classes. At the start of the
// brackets, ] is one of them.
func (p *parser) members(atStart bool) runeSet {
	var set runeSet
	for ; (atStart || !p.sees("]")) && !p.sees("&&") && p.rest != ""; atStart = false {
		if p.accept("[") {
			set = append(set, p.bracket()...)
		} else {
			set = append(set, p.member()...)
		}
	}
	return set.normalized()
}

func (p *parser) member() runeSet {
	lo, named := p.character()
	if named != nil {
		return named
	}
	hi := lo
	if !p.sees("-]") && !p.sees("-[") && p.accept("-") {
		if hi, named = p.character(); named != nil || hi < lo {
			p.fail("a range of characters runs backwards")
			return nil
		}
	}
	return p.folded(runeSet{{lo, hi}})
}

// character parses one character, or an escape that names a set of them.
func (p *parser) character() (rune, runeSet) {
	if p.accept(`\`) {
		return p.escape(p.next())
	}
	return p.next(), nil
}

// escapedAtom parses what follows a backslash outside brackets.
func (p *parser) escapedAtom() *node {
	switch c := p.next(); c {
	case 'A':
		return p.anchor(textStart, textStart)
	case 'Z':
		return p.anchor(lastLineEnd, lastLineEnd)
	case 'z':
		return p.anchor(textEnd, textEnd)
	case 'b':
		return &node{kind: assertNode, assertion: assertion{wordEdge, wordClass()}}
	case 'B':
		return &node{kind: assertNode, assertion: assertion{notWordEdge, wordClass()}}
	case 'R':
		crlf := &node{parts: []*node{oneOf(single('\r')), oneOf(single('\n'))}}
		return &node{kind: choiceNode, parts: []*node{crlf, oneOf(verticalSpaces)}}
	case 'G':
		p.isGeneral = true
		return &node{kind: resumeNode}
	case 'k':
		return p.backreference(p.namedGroup())
	case '1', '2', '3', '4', '5', '6', '7', '8', '9':
		return p.backreference(p.groupNumber(int(c - '0')))
	default:
		r, named := p.escape(c)
		if named == nil {
			named = p.folded(single(r))
		}
		return oneOf(named)
	}
}

func (p *parser) backreference(group int) *node {
	p.isGeneral = true
	return &node{kind: backreferenceNode, group: group, foldsUpTo: p.lastFolded()}
}

// groupNumber reads further digits for as long as they name a group that has begun, as Java does.
func (p *parser) groupNumber(number int) int {
	for p.rest != "" && digits.contains(rune(p.rest[0])) {
		longer := number*10 + int(p.rest[0]-'0')
		if longer > p.groups {
			break
		}
		number, p.rest = longer, p.rest[1:]
	}
	return number
}

func (p *parser) namedGroup() int {
	if !p.accept("<") {
		p.fail(`\k needs a name in < and >`)
	}
	name := p.until(">")
	if p.names[name] == 0 {
		p.fail("no group before is named <%s>", name)
	}
	return p.names[name]
}

// escape parses the rest of the escape that starts with c.
func (p *parser) escape(c rune) (rune, runeSet) {
	switch c {
	case 'a', 'e', 'f', 'n', 'r', 't':
		return rune("\a\x1b\f\n\r\t"[strings.IndexRune("aefnrt", c)]), nil
	case 'c':
		return p.next() ^ 64, nil
	case '0':
		return p.octal(), nil
	case 'x':
		if p.accept("{") {
			return p.codePoint(p.until("}")), nil
		}
		return p.hex(2), nil
	case 'u':
		r := p.hex(4)
		if utf16.IsSurrogate(r) && p.accept(`\u`) {
			r = utf16.DecodeRune(r, p.hex(4))
		}
		return r, nil
	case 'd', 'h', 's', 'v', 'w':
		return 0, p.shorthand(c)
	case 'D', 'H', 'S', 'V', 'W':
		return 0, p.shorthand(unicode.ToLower(c)).complement()
	case 'p':
		return 0, p.property()
	case 'P':
		return 0, p.property().complement()
	case 'N', 'X':
		p.fail(`\%c is %w`, c, ErrUnsupported)
	}
	if letters.contains(c) || digits.contains(c) {
		p.fail(`\%c is not an escape`, c)
	}
	return c, nil
}

func (p *parser) octal() rune {
	var r rune
	n := 0
	for ; n < 3 && r < 0o40 && p.rest != "" && '0' <= p.rest[0] && p.rest[0] <= '7'; n++ {
		r = r*8 + p.next() - '0'
	}
	if n == 0 {
		p.fail(`\0 needs an octal digit`)
	}
	return r
}

func (p *parser) hex(length int) rune {
	text := make([]rune, length)
	for i := range text {
		text[i] = p.next()
	}
	return p.codePoint(string(text))
}

func (p *parser) codePoint(hex string) rune {
	n, err := strconv.ParseUint(hex, 16, 32)
	if err != nil || n > unicode.MaxRune {
		p.fail("%s is not a hexadecimal code point", hex)
		return 0
	}
	return rune(n)
}

func (p *parser) shorthand(c rune) runeSet {
	switch c {
	case 'h':
		return horizontalSpaces
	case 'v':
		return verticalSpaces
	case 'd':
		return namedSet("Digit", p.has(unicodeClasses))
	case 's':
		return namedSet("Space", p.has(unicodeClasses))
	default:
		return namedSet("Word", p.has(unicodeClasses))
	}
}

func (p *parser) property() runeSet {
	var name string
	if p.accept("{") {
		name = p.until("}")
	} else {
		name = string(p.next())
	}
	set := namedSet(name, p.has(unicodeClasses))
	if set == nil {
		p.fail("the character property {%s} is unknown or %w", name, ErrUnsupported)
	}
	return p.folded(set)
}

// folded adds the other cases of a set's letters, if the flags ask for that.
func (p *parser) folded(set runeSet) runeSet {
	if !p.has(ignoreCase) {
		return set
	}
	return set.folded(p.lastFolded())
}

// lastFolded returns the last character whose case the flags ignore, or 0.
func (p *parser) lastFolded() rune {
	switch {
	case !p.has(ignoreCase):
		return 0
	case p.has(unicodeCase | unicodeClasses):
		return lastCased
	default:
		return unicode.MaxASCII
	}
}
