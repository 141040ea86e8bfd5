package codec

import (
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/internal/jsoncodec"
)

// A path leads from the root of a JSON text to some of its values.
type path []step

// A step goes to a member by its name, or else to an element by its index.
type step struct {
	name  string
	index int64
}

// everyElement is the index of [*].
const everyElement = -1

func (p path) startsWithEvery() bool { return len(p) > 0 && p[0].index == everyElement }

func parsePath(steps path, text string) (path, bool) {
	text, ok := strings.CutPrefix(text, "$")
	for ok && unindented(text) != "" {
		var next step
		switch {
		case text[0] == '.':
			end := 1 + strings.IndexAny(text[1:]+".", ".[")
			next.name, text = unindented(text[1:end]), text[end:]
			ok = next.name != "" && next.name[0] != '*'
		case strings.HasPrefix(text, "['"):
			next.name, text, ok = strings.Cut(unindented(text[2:]), "']")
			ok = ok && next.name != "" && !strings.ContainsAny(next.name, "'?")
		case strings.HasPrefix(text, "[*]"):
			next.index, text = everyElement, text[3:]
		default:
			digits, rest, closed := strings.Cut(text[1:], "]")
			index, err := strconv.ParseUint(unindented(digits), 10, 63)
			next.index, text, ok = int64(index), rest, text[0] == '[' && closed && err == nil
		}
		steps = append(steps, next)
	}
	return steps, ok
}

// unindented drops the blanks that Spark allows before a name, an index and the end of a path.
func unindented(text string) string { return strings.TrimLeft(text, " \t\r\n") }

// A style is how the values at the end of a path are written.
type style uint8

const (
	bare      style = iota // a string without its quotes
	quoted                 // as JSON
	flattened              // an array as its elements
)

// An extraction writes the result of get_json_object, with Spark's rules for
// which matches of [*] are wrapped in an array.
type extraction struct {
	text  []byte
	start int
}

func (x *extraction) separate() {
	if len(x.text) > x.start && x.text[len(x.text)-1] != '[' {
		x.text = append(x.text, ',')
	}
}

// follow writes the values that a path leads to, and reports whether there were any.
func (x *extraction) follow(v jsoncodec.Value, p path, style style) bool {
	switch {
	case len(p) == 0:
		return x.write(v, style)
	case p[0].name != "" && v.IsObject():
		for name, member := range v.Members() {
			if string(name) == p[0].name && !member.IsNull() && x.follow(member, p[1:], style) {
				return true
			}
		}
	case p[0].name != "" || !v.IsArray():
	case p.startsWithEvery():
		return x.followEvery(v, p[1:], style)
	default:
		if p[1:].startsWithEvery() {
			style = quoted
		}
		skip := p[0].index
		for element := range v.Elements() {
			if skip--; skip < 0 {
				return x.follow(element, p[1:], style)
			}
		}
	}
	return false
}

func (x *extraction) write(v jsoncodec.Value, style style) bool {
	if style == flattened && v.IsArray() {
		return x.followEach(v, nil, style) > 0
	}
	if x.separate(); style == bare {
		x.text = v.AppendText(x.text)
	} else {
		x.text = v.AppendJSON(x.text)
	}
	return true
}

func (x *extraction) followEach(array jsoncodec.Value, p path, style style) (matches int) {
	for element := range array.Elements() {
		if x.follow(element, p, style) {
			matches++
		}
	}
	return matches
}

func (x *extraction) followEvery(array jsoncodec.Value, p path, style style) bool {
	alwaysWrapped := style == quoted || p.startsWithEvery()
	if p.startsWithEvery() {
		p, style = p[1:], flattened
	}
	before := len(x.text)
	x.separate()
	bracket := len(x.text)
	x.text = append(x.text, '[')
	matches := x.followEach(array, p, max(style, quoted))
	switch {
	case alwaysWrapped || matches > 1:
		x.text = append(x.text, ']')
	case matches == 1:
		x.text = slices.Delete(x.text, bracket, bracket+1)
	default:
		x.text = x.text[:before]
	}
	return matches > 0
}
