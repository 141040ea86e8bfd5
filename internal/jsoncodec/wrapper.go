package jsoncodec

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// A wrapper follows the objects around an array of records, such as {"Records":[...]}.
type wrapper struct {
	path  []string // the keys that lead to the array
	depth int      // how many of the objects are open
	found bool     // the outermost has had the array
}

// step reads one piece of a wrapper at the start of text: a brace, a comma or a member. It returns the piece's size,
// or 0 if it may go on beyond. Of a member on the path it takes only the key and the opening bracket.
func (w *wrapper) step(text []byte, syntax Syntax) (size int, opensArray bool, cause string) {
	switch c := text[0]; {
	case w.depth == 0 && c == '{':
		w.depth, w.found = 1, false
		return 1, false, ""
	case w.depth == 0:
		return 0, false, "expected an object, as the option recordPath says"
	case c == ',':
		return 1, false, ""
	case c == '}':
		if w.depth--; w.depth == 0 && !w.found {
			return 0, false, fmt.Sprintf("the object has no array at `%s`, which the option recordPath names", strings.Join(w.path, "."))
		}
		return 1, false, ""
	case c != '"':
		return 0, false, "expected a field name in double quotes"
	}
	return w.member(text, syntax)
}

func (w *wrapper) member(text []byte, syntax Syntax) (size int, opensArray bool, cause string) {
	const blanks = " \t\r\n"
	keyEnd := stringEnd(text, 0) + 1
	afterKey := bytes.TrimLeft(text[min(keyEnd, len(text)):], blanks)
	value := bytes.TrimLeft(afterKey[min(1, len(afterKey)):], blanks)
	if len(value) == 0 {
		return 0, false, ""
	}
	var key string
	if json.Unmarshal(text[:keyEnd], &key) != nil || afterKey[0] != ':' {
		return 0, false, "expected a field name and ':'"
	}
	start, onPath, atEnd := len(text)-len(value), key == w.path[w.depth-1], w.depth == len(w.path)
	switch {
	case onPath && atEnd && value[0] == '[':
		w.found = true
		return start + 1, true, ""
	case onPath && !atEnd && value[0] == '{':
		w.depth++
		return start + 1, false, ""
	}
	size = valueSize(value, syntax)
	if size == 0 {
		return 0, false, ""
	}
	if value[0] != '{' && value[size-1] == '}' {
		size-- // the brace is the wrapper's
	}
	w.found = w.found || onPath && bytes.HasPrefix(value, []byte("null"))
	return start + size, false, ""
}
