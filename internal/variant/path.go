package variant

import (
	"strconv"
	"strings"
)

// A Path leads to a part of a variant. It serves one goroutine.
type Path []Step

// A Step is the name of a field, or else the index of an element.
type Step struct {
	Name    string
	Index   int
	IsField bool
	// place is where the last object had the field, as the next one usually does.
	place int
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
	for i := range p {
		step := &p[i]
		if !step.IsField {
			v = v.Element(step.Index)
		} else if data := smallField(v.metadata, v.data, step.place, step.Name); data != "" {
			v.data = data
		} else {
			v = step.field(v)
		}
	}
	return v
}

func (s *Step) field(v Value) Value {
	if !v.IsObject() {
		return Value{}
	}
	var items Items
	items.load(v)
	if s.place >= items.Len || items.Name(s.place) != s.Name {
		place := items.find(s.Name)
		if place < 0 {
			return Value{}
		}
		s.place = place
	}
	return items.Value(s.place)
}

// smallField returns the data of an object's field if it is at the given place, and otherwise "". It reads only the usual
// objects, whose counts, ids and offsets are one byte each.
func smallField(m metadata, data string, place int, name string) string {
	const smallObject = 0b10
	if len(data) < 2 || data[0] != smallObject || m.width() != 1 || place >= int(data[1]) {
		return ""
	}
	count, id := int(data[1]), int(data[2+place])
	if names := m[3+int(m[1]):]; string(names[m[2+id]:m[3+id]]) != name {
		return ""
	}
	return data[3+2*count+int(data[2+count+place]):]
}
