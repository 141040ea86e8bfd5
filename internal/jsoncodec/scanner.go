// Package jsoncodec turns JSON text into vectors and back, and infers its schema.
// It serves both the file format and the SQL functions.
package jsoncodec

import (
	"bytes"
	"fmt"
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/textcodec"
)

// Limits on the shape of records.
const (
	maxDepth = 1000    // objects and arrays inside one another
	maxPaths = 100_000 // distinct fields, at all depths together

	// An object with over manyKeys distinct keys may be a map, and one with over mostKeys is.
	manyKeys, mostKeys = 200, 10_000
)

var tooManyPaths = fmt.Sprintf("there are more than %d distinct fields; give a schema with those that are wanted", maxPaths)

// predictedPaths bounds the nodes made for fields that nobody wants, which only speed up skipping them.
const predictedPaths = 10_000

// Syntax says which extensions of JSON are accepted.
type Syntax struct {
	SingleQuotes      bool
	Comments          bool
	UnquotedNames     bool
	LeadingZeros      bool
	NonNumericNumbers bool // NaN and Infinity
	AnyEscape         bool
	ControlCharacters bool
}

// A scanner checks records and finds their values.
//
// Records mostly repeat the keys of the one before, so it first compares the
// text after a value with what followed that value last time, two words at
// once. Only on a miss does it read a key and look it up.
type scanner struct {
	syntax    Syntax
	oneLine   bool // a line break is not white space
	learnsAll bool // every key gets a node, as inference needs
	anyCase   bool // members are also found by their names in lower case
	// shortNumber is the length of the numbers that need no closer look.
	shortNumber int
	text        textcodec.Text
	root        *node
	nodes       int
	unordered   bool  // a record's keys came in a new order, so one may have come twice
	place       int64 // of the text, for the nodes that it adds
	scratch     []byte

	faultAt   int
	fault     string
	faultKind textcodec.FaultKind
}

// failed is returned in place of a position, after fail has noted the cause.
const failed = -1

// wholeRecord is the weight of the root: more than that of all its members.
const wholeRecord = math.MaxInt32

func newScanner(syntax Syntax) scanner {
	return scanner{syntax: syntax, shortNumber: math.MaxInt, root: &node{first: noEdges, weight: wholeRecord}}
}

// learnAll makes the scanner note all that inference needs.
func (s *scanner) learnAll() { s.learnsAll, s.shortNumber = true, textcodec.DoubleDigits }

func (s *scanner) reset(data []byte) { s.text.Reset(data, '"', '\\') }

// scan reads the value at pos as the root. It returns the position after it or,
// sooner, after values whose weights add up to enough.
//
// It is one function, with the common cases spelled out, because a call for
// each value would cost as much as the value.
func (s *scanner) scan(pos, enough int) int {
	t := s.text.View()
	n := s.root
	for {
		var next *edges
		var kind textcodec.Kind
		start, end := pos, 0
		switch c := t.At(pos); {
		case c == '"':
			kind, start, end = textcodec.Plain, pos+1, t.NextMark(pos+1)
			if t.At(end) != '"' {
				if end, kind = s.restOfString(end, '"'); end == failed {
					return failed
				}
			}
			if pos = end + 1; !n.hasText {
				n.hasText = !isNonNumberAt(t, start, end)
			}
		case c-'1' < 9:
			kind, end = textcodec.Integer, t.SkipDigits(pos)
			if end-start > n.digits.Whole {
				n.digits.Whole = end - start
			}
			if point := end; t.At(point) == '.' && t.At(point+1)-'0' < 10 {
				kind, end = textcodec.Fraction, t.SkipDigits(point+1)
				if end-point-1 > n.digits.Scale {
					n.digits.Scale = end - point - 1
				}
			}
			if t.At(end)|0x20 == 'e' || end-start > s.shortNumber {
				if end, kind = s.number(n, pos); end == failed {
					return failed
				}
			}
			pos = end
		case c == '{':
			n.open(pos)
			n.objects++
			next = &n.first
		case c == '[':
			n.open(pos)
			if pos = s.skipSpace(pos + 1); t.At(pos) != ']' {
				if n.element == nil && !s.addChild(n, &n.element, pos) {
					return failed
				}
				n = n.element
				continue
			}
			pos++
			kind = textcodec.Array
			start, end = n.extent(kind, pos)
		case uint32(t.Word(pos)) == nullWord:
			pos, end = pos+len("null"), pos
		default:
			if pos = s.skipSpace(pos); pos > start {
				continue
			}
			if start, end, pos, kind = s.otherScalar(n, pos); pos == failed {
				return failed
			}
		}

		for {
			if next == nil { // a value has ended
				n.seen |= 1 << (kind & 15)
				n.values++
				if n.cells != nil {
					n.cells[n.rows.count] = textcodec.NewCell(kind, start, end)
					if n.repeats {
						n.rows.advance()
					}
				}
				if enough -= n.weight; enough <= 0 {
					return pos
				}
				next = &n.next
			}
			e, a, b := &next[0], t.Word(pos), t.Word(pos+8)
			if !e.matchesHead(a, b) {
				if e = &next[1]; !e.matchesHead(a, b) {
					e = nil
				}
			}
			if e == nil || e.size > headBytes {
				if e = s.follow(n, next, pos); e == nil {
					return failed
				}
			}
			n, pos = e.to, pos+e.size
			if e.closes == textcodec.Null {
				break
			}
			kind, next = e.closes, nil
			start, end = n.extent(kind, pos)
		}
	}
}

// isNonNumberAt reports whether a string is NaN or an infinity as they are written. It calls nothing, since a call would make the scan keep its state in memory.
func isNonNumberAt(t textcodec.View, start, end int) bool {
	const nan, infinity = 'N' | 'a'<<8 | 'N'<<16 | '"'<<24, 0x7974696e69666e49 // "Infinity"
	return uint32(t.Word(start)) == nan || t.Word(end-8*columnar.Bit(end-start >= 8)) == infinity && (end-start == 8 || end-start == 9 && t.At(start) == '-')
}

func (n *node) open(pos int) {
	n.start = pos
	if n.entries != nil {
		n.firstEntry = n.entries.count
	}
}

// extent returns the range for the cell of an object or array that ends before pos.
func (n *node) extent(kind textcodec.Kind, pos int) (start, end int) {
	if n.entryKind == kind {
		return n.firstEntry, n.entries.count
	}
	return n.start, pos
}

// follow returns the edge at pos, one of n's, when it is long or unexpected.
func (s *scanner) follow(n *node, known *edges, pos int) *edge {
	t := s.text.View()
	for i := range known {
		if e := &known[i]; e.matchesHead(t.Word(pos), t.Word(pos+8)) && e.matchesTail(s.text.Bytes, pos) {
			return e
		}
	}
	if known == &n.first {
		at := s.skipSpace(pos + 1)
		if t.At(at) == '}' {
			return known.learn(s.text.Bytes[pos:at+1], n, textcodec.Object)
		}
		return s.followKey(n, nil, known, pos, at)
	}

	kind, closer := textcodec.Object, byte('}')
	if n == n.parent.element {
		kind, closer = textcodec.Array, ']'
	}
	at := s.skipSpace(pos)
	switch {
	case t.At(at) == closer:
		return known.learn(s.text.Bytes[pos:at+1], n.parent, kind)
	case t.At(at) != ',':
		s.expected(at, fmt.Sprintf("',' or '%c'", closer))
		return nil
	case kind == textcodec.Array:
		return known.learn(s.text.Bytes[pos:s.skipBlanks(at+1)], n, textcodec.Null)
	}
	return s.followKey(n.parent, n, known, pos, s.skipSpace(at+1))
}

// followKey reads the key at keyAt, in the edge that starts at pos.
func (s *scanner) followKey(object, previous *node, known *edges, pos, keyAt int) *edge {
	key, at := s.key(keyAt)
	if at == failed {
		return nil
	}
	if at = s.skipSpace(at); s.text.View().At(at) != ':' {
		s.expected(at, "':'")
		return nil
	}
	text := s.text.Bytes[pos:s.skipBlanks(at+1)]
	if object.keys != nil {
		object.keys.cells[object.entries.count] = key
		object.keys.next[0] = edge{size: len(text), to: object.others} // not learned: each key has to be kept
		return &object.keys.next[0]
	}
	member := s.member(object, key)
	if member == nil {
		return nil
	}
	if object == s.root && previous != nil && member.index <= previous.index {
		s.unordered = true
	}
	return known.learn(text, member, textcodec.Null)
}

// member returns the node of object's member with the given key, making it if need be.
func (s *scanner) member(object *node, key textcodec.Cell) *node {
	name := key.In(s.text.Bytes)
	if key.Kind() == textcodec.Escaped {
		s.scratch = appendUnescaped(s.scratch[:0], name)
		name = s.scratch
	}
	member := object.byName[string(name)]
	if member == nil && s.anyCase {
		member = object.byName[string(bytes.ToLower(name))]
	}
	switch {
	case member != nil:
	case !s.learnsAll && s.nodes >= predictedPaths, s.learnsAll && s.hasTooManyKeys(object):
		if object.others == nil {
			s.addChild(object, &object.others, key.Start())
		}
		return object.others
	case s.addChild(object, &member, key.Start()):
		object.addMember(string(name), member)
	}
	return member
}

// hasTooManyKeys reports whether an object inside the records can only be a map.
func (s *scanner) hasTooManyKeys(object *node) bool {
	keys := len(object.members)
	return object != s.root && (keys >= mostKeys || keys > manyKeys && s.nodes >= maxPaths/2)
}

// addChild puts a new node under parent in *child, unless that passes a limit.
func (s *scanner) addChild(parent *node, child **node, pos int) bool {
	switch {
	case parent.depth >= maxDepth:
		s.fail(pos, fmt.Sprintf("objects and arrays are nested more than %d deep", maxDepth))
		return false
	case s.nodes >= maxPaths:
		s.fail(pos, tooManyPaths)
		return false
	}
	s.nodes++
	*child = parent.newChild()
	(*child).place = s.place
	return true
}

func (n *node) newChild() *node {
	return &node{next: noEdges, first: noEdges, parent: n, depth: n.depth + 1}
}

func (n *node) addMember(name string, member *node) {
	if n.byName == nil {
		n.byName = map[string]*node{}
	}
	member.name, member.index = name, len(n.members)
	n.byName[name] = member
	n.members = append(n.members, member)
}
