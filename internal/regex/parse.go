package regex

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

type nodeKind uint8

const (
	sequenceNode nodeKind = iota
	charNode
	choiceNode
	repeatNode
	groupNode
	assertNode
	submatchNode
	backreferenceNode
	resumeNode // \G
)

const unbounded = math.MaxInt32

// A node is a part of a parsed pattern.
type node struct {
	kind             nodeKind
	parts            []*node
	chars            runeSet
	min, max         int
	lazy, possessive bool
	group            int
	assertion        assertion
	submatch         submatchKind
	// foldsUpTo is the last character whose case a backreference ignores.
	foldsUpTo rune
}

// flags are Java's inline modifiers, one bit for each of flagLetters.
type flags uint8

const flagLetters = "idmsuxU"

const (
	ignoreCase flags = 1 << iota
	unixLines
	multiline
	dotAll
	unicodeCase
	comments
	unicodeClasses
)

// A parser keeps its first error, and then sees the end of the pattern.
type parser struct {
	rest   string
	flags  flags
	quoted bool // between \Q and \E
	depth  int
	groups int
	names  map[string]int
	// isGeneral is set once the pattern has a part that cannot be matched in linear time.
	isGeneral bool
	err       error
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	p.rest = ""
}

func (p *parser) submatch(kind submatchKind, body *node) *node {
	p.isGeneral = true
	return &node{kind: submatchNode, submatch: kind, parts: []*node{body}}
}

func (p *parser) has(f flags) bool { return p.flags&f != 0 }

// skip passes over whatever stands for nothing: quoting marks and comments.
func (p *parser) skip() {
	for p.rest != "" {
		switch {
		case p.quoted && strings.HasPrefix(p.rest, `\E`), !p.quoted && strings.HasPrefix(p.rest, `\Q`):
			p.rest, p.quoted = p.rest[2:], !p.quoted
		case p.quoted || !p.has(comments):
			return
		case p.rest[0] == '#':
			_, p.rest, _ = strings.Cut(p.rest, "\n")
		case spaces.contains(rune(p.rest[0])):
			p.rest = p.rest[1:]
		default:
			return
		}
	}
}

// sees reports whether the given syntax comes next, unquoted.
func (p *parser) sees(syntax string) bool {
	p.skip()
	return !p.quoted && strings.HasPrefix(p.rest, syntax)
}

func (p *parser) accept(syntax string) bool {
	seen := p.sees(syntax)
	if seen {
		p.rest = p.rest[len(syntax):]
	}
	return seen
}

func (p *parser) next() rune {
	r, size := utf8.DecodeRuneInString(p.rest)
	if size == 0 {
		p.fail("the pattern ends too soon")
	}
	p.rest = p.rest[size:]
	return r
}

// until returns the text before a closing bracket, and passes over both.
func (p *parser) until(closer string) string {
	text, rest, found := strings.Cut(p.rest, closer)
	if p.rest = rest; !found {
		p.fail("missing %s", closer)
	}
	return text
}

// descend counts one more level of brackets. The caller takes it back.
func (p *parser) descend() {
	if p.depth++; p.depth > maxDepth {
		p.fail("nesting deeper than %d is %w", maxDepth, ErrUnsupported)
	}
}

func (p *parser) alternation() *node {
	choices := []*node{p.sequence()}
	for p.accept("|") {
		choices = append(choices, p.sequence())
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return &node{kind: choiceNode, parts: choices}
}

func (p *parser) sequence() *node {
	var parts []*node
	for !p.sees("|") && !p.sees(")") && p.rest != "" {
		if part := p.quantified(p.atom()); part.kind == sequenceNode {
			parts = append(parts, part.parts...)
		} else {
			parts = append(parts, part)
		}
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return &node{parts: parts}
}

func (p *parser) atom() *node {
	switch {
	case p.accept("("):
		return p.group()
	case p.accept("["):
		return oneOf(p.bracket())
	case p.accept("."):
		return oneOf(p.dot())
	case p.accept("^"):
		return p.anchor(textStart, lineStart)
	case p.accept("$"):
		return p.anchor(lastLineEnd, lineEnd)
	case p.accept(`\`):
		return p.escapedAtom()
	case p.sees("*"), p.sees("+"), p.sees("?"):
		p.fail("%c has nothing to repeat", p.rest[0])
		return &node{}
	case p.sees("{"):
		return &node{} // Java repeats the empty string
	default:
		return oneOf(p.folded(single(p.next())))
	}
}

func oneOf(chars runeSet) *node { return &node{kind: charNode, chars: chars} }

func (p *parser) dot() runeSet {
	if p.has(dotAll) {
		return runeSet{}.complement()
	}
	return p.lineBreaks().complement()
}

func (p *parser) lineBreaks() runeSet {
	if p.has(unixLines) {
		return single('\n')
	}
	return lineBreaks
}

func (p *parser) anchor(normally, inMultiline assertionKind) *node {
	if p.has(multiline) {
		normally = inMultiline
	}
	return &node{kind: assertNode, assertion: assertion{normally, newClass(p.lineBreaks())}}
}

func (p *parser) quantified(atom *node) *node {
	repeat := &node{kind: repeatNode, parts: []*node{atom}, max: unbounded}
	switch {
	case p.accept("*"):
	case p.accept("+"):
		repeat.min = 1
	case p.accept("?"):
		repeat.max = 1
	case p.accept("{"):
		repeat.min, repeat.max = p.bounds(p.until("}"))
	default:
		return atom
	}
	repeat.lazy = p.accept("?")
	repeat.possessive = !repeat.lazy && p.accept("+")
	if repeat.possessive && atom.kind != charNode {
		return p.submatch(atomic, repeat)
	}
	return repeat
}

func (p *parser) bounds(text string) (least, most int) {
	count := func(digits string) int {
		n, err := strconv.ParseUint(digits, 10, 31)
		if err != nil {
			p.fail("{%s} is not a repetition", text)
		}
		return int(n)
	}
	first, second, isRange := strings.Cut(text, ",")
	switch least = count(first); {
	case !isRange:
		return least, least
	case second == "":
		return least, unbounded
	}
	if most = count(second); most < least {
		p.fail("{%s} is not a repetition", text)
	}
	return least, most
}

// group parses what follows an opening parenthesis.
func (p *parser) group() *node {
	outer, number := p.flags, 0
	submatch := slices.IndexFunc(submatchOpeners[:], p.accept)
	switch {
	case submatch >= 0:
	case p.accept("?<"):
		p.groups++
		number = p.groups
		p.name(p.until(">"), number)
	case p.accept("?"):
		if p.modifiers(); p.accept(")") {
			return &node{} // the flags last to the end of the enclosing group
		}
		if !p.accept(":") {
			p.fail("unknown modifier after (?")
		}
	default:
		p.groups++
		number = p.groups
	}
	p.descend()
	body := p.alternation()
	if !p.accept(")") {
		p.fail("missing )")
	}
	p.flags = outer
	p.depth--
	if submatch >= 0 {
		return p.submatch(submatchKind(submatch), body)
	}
	if number == 0 {
		return body
	}
	return &node{kind: groupNode, parts: []*node{body}, group: number}
}

func (p *parser) name(name string, group int) {
	invalid := func(r rune) bool { return !letters.contains(r) && !digits.contains(r) }
	if name == "" || digits.contains(rune(name[0])) || strings.ContainsFunc(name, invalid) || p.names[name] != 0 {
		p.fail("<%s> cannot name a group", name)
	}
	p.names[name] = group
}

func (p *parser) modifiers() {
	for on := true; p.rest != ""; p.rest = p.rest[1:] {
		switch i := strings.IndexByte(flagLetters, p.rest[0]); {
		case i >= 0 && on:
			p.flags |= 1 << i
		case i >= 0:
			p.flags &^= 1 << i
		case p.rest[0] == '-' && on:
			on = false
		default:
			return
		}
	}
}
