package variant

import (
	"strconv"
	"strings"
)

// A Path leads to a part of a variant.
type Path []Step

// A Step is the name of a field, or else the index of an element.
type Step struct {
	Name    string
	Index   int
	IsField bool
}

// ParsePath reads a $ followed by any of .name, ['name'], ["name"] and [index].
func ParsePath(text string) (path Path, ok bool) {
	rest, ok := strings.CutPrefix(text, "$")
	for ok && rest != "" {
		var step Step
		step, rest, ok = cutStep(rest)
		path = append(path, step)
	}
	return path, ok
}

func cutStep(text string) (step Step, rest string, ok bool) {
	switch {
	case text[0] == '.':
		end := len(text)
		if next := strings.IndexAny(text[1:], ".["); next >= 0 {
			end = 1 + next
		}
		return Step{Name: text[1:end], IsField: true}, text[end:], end > 1
	case strings.HasPrefix(text, "['"), strings.HasPrefix(text, `["`):
		step.IsField = true
		step.Name, rest, ok = strings.Cut(text[2:], text[1:2]+"]")
		return step, rest, ok
	case text[0] == '[':
		digits, rest, closed := strings.Cut(text[1:], "]")
		index, err := strconv.ParseUint(digits, 10, 31)
		return Step{Index: int(index)}, rest, closed && err == nil
	default:
		return step, "", false
	}
}

// Follow returns the part of v at the path, which is missing if v has none.
func (p Path) Follow(v Value) Value {
	for _, step := range p {
		if step.IsField {
			v = v.Field(step.Name)
		} else {
			v = v.Element(step.Index)
		}
	}
	return v
}
