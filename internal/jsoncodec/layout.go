package jsoncodec

import (
	"bytes"

	"github.com/glintdf/glint/internal/textcodec"
)

// A Layout is how records follow one another in a text. The zero value is JSON Lines.
type Layout struct {
	// Documents means that records may have any number of lines or sit in arrays, and pass through a [Cutter].
	Documents bool
	// Values means that records are not objects, so that each is the one column [ValueColumn].
	Values bool
}

// ValueColumn names the column of records that are not objects.
const ValueColumn = "value"

// Describe records the layout, and what showed it.
func (l Layout) Describe(decisions *textcodec.Decisions) {
	if l.Documents {
		decisions.Add("multiLine", true, "the option says so, or records span lines or sit in an array")
	} else {
		decisions.Add("multiLine", false, "each record has a line of its own")
	}
	if l.Values {
		decisions.Add("records", "the column "+ValueColumn, "the first record is not an object")
	}
}

// DetectLayout tells the layout from the start of a file, which it changes, as it does its spare capacity.
// It reports whether there was enough to go by.
func DetectLayout(head []byte, syntax Syntax, recordPath []string) (layout Layout, enough bool) {
	if recordPath != nil {
		size, fault := NewCutter(syntax, recordPath).Cut(head, false)
		first := firstRecord(head[:size], syntax)
		return Layout{Documents: true, Values: first != 0 && first != '{'}, first != 0 || fault != nil
	}
	lines, documents := newWalker(syntax, Layout{}), newWalker(syntax, Layout{Documents: true, Values: true})
	lines.Reset(head)
	documents.Reset(head)
	if documents.more() && head[documents.pos] == '[' {
		if layout, ok := arrayLayout(&documents); ok {
			return layout, true
		}
	}
	for lines.more() {
		if documents.pos = lines.pos; !lines.record() {
			// A cut-off line fails both ways, at the latest on the record after the next.
			spansLines := head[documents.pos] == '{' &&
				(documents.record() || documents.faultAt == len(head) && bytes.Count(head[lines.pos:], []byte("\n")) > 2)
			return Layout{Documents: spansLines}, true
		}
	}
	return Layout{}, true
}

// arrayLayout tells the layout of a text whose walker is at an opening bracket, unless that only starts a malformed line.
func arrayLayout(w *walker) (layout Layout, ok bool) {
	text, start := w.text.Bytes, w.pos
	switch firstRecord(text[start+1:], w.syntax) {
	case '{', ']':
		return Layout{Documents: true}, true
	}
	if !w.record() {
		// The head may end anywhere, also inside a number or a word.
		return Layout{Documents: true, Values: true}, w.faultAt+len("-Infinity") >= len(text) || bytes.IndexByte(text[start:], '\n') < 0
	}
	oneLine := bytes.IndexByte(text[start:w.pos], '\n') < 0
	if !w.more() {
		return Layout{Documents: true, Values: true}, true
	}
	// Of several arrays that have a line each, each is a record.
	return Layout{Documents: !oneLine, Values: true}, text[w.pos] == '['
}

// firstRecord returns the first byte of the first element that is not null, or 0.
func firstRecord(elements []byte, syntax Syntax) byte {
	nulls := false
	for {
		elements = bytes.TrimLeft(elements, " \t\r\n,")
		if size := commentSize(elements, false); size > 0 && syntax.Comments {
			elements = elements[size:]
		} else if rest, found := bytes.CutPrefix(elements, []byte("null")); found {
			elements, nulls = rest, true
		} else {
			break
		}
	}
	switch {
	case nulls && (len(elements) == 0 || elements[0] == ']'):
		return 'n'
	case len(elements) == 0:
		return 0
	}
	return elements[0]
}
