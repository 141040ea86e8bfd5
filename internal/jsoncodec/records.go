package jsoncodec

import (
	"bytes"

	"github.com/glintdf/glint/internal/textcodec"
)

// A Layout is how records follow one another in a text.
type Layout uint8

// The layouts.
const (
	// Lines has no line break inside a record.
	Lines Layout = iota
	// Documents has records of any number of lines, as a [Cutter] leaves them.
	Documents
)

// A walker steps through the records of a text.
type walker struct {
	scanner
	pos        int
	sharesLine bool // some line has had more than one record
}

func newWalker(syntax Syntax, layout Layout) walker {
	w := walker{scanner: newScanner(syntax)}
	w.oneLine = layout == Lines
	return w
}

// Reset starts on data, which holds whole records. It is changed in place, as
// is its spare capacity.
func (w *walker) Reset(data []byte) {
	w.reset(data)
	w.pos = 0
}

// more moves to the start of the next record, and reports whether there is one.
func (w *walker) more() bool {
	t := w.text.View()
	if t.At(w.pos) == '\n' && t.At(w.pos+1) == '{' {
		w.pos++
		return true
	}
	start := w.pos
	for w.pos = w.skipSpace(w.pos); t.At(w.pos) == '\n'; w.pos = w.skipSpace(w.pos + 1) {
		start = 0
	}
	if w.pos == len(w.text.Bytes) {
		return false
	}
	w.sharesLine = w.sharesLine || start > 0
	return true
}

// record scans the record that more has found, and reports whether it is well formed.
func (w *walker) record() bool {
	t, end := w.text.View(), failed
	if t.At(w.pos) == '{' {
		end = w.scan(w.pos, wholeRecord)
	} else {
		w.expected(w.pos, "an object")
	}
	if end == failed {
		w.pos = w.recordEnd()
		return false
	}
	w.pos = end
	return true
}

// recordEnd returns where the malformed record at pos ends.
func (w *walker) recordEnd() int {
	rest := w.text.Bytes[w.pos:]
	if !w.oneLine {
		if size := valueSize(rest, w.syntax); size > 0 {
			return w.pos + size
		}
		return len(w.text.Bytes)
	}
	line, _, _ := bytes.Cut(rest, []byte("\n"))
	return w.pos + len(bytes.TrimSuffix(line, []byte("\r")))
}

func (w *walker) faultIn(row int) textcodec.Fault {
	return textcodec.Fault{Row: row, At: w.faultAt, Cause: w.fault}
}

// DetectLayout tells the layout from the start of a file. It may overwrite head's spare capacity.
func DetectLayout(head []byte, syntax Syntax) Layout {
	lines, documents := newWalker(syntax, Lines), newWalker(syntax, Documents)
	lines.Reset(head)
	documents.Reset(head)
	if documents.more() && head[documents.pos] == '[' {
		if first := documents.text.View().At(documents.skipSpace(documents.pos + 1)); first == '{' || first == ']' {
			return Documents
		}
	}
	for lines.more() {
		if documents.pos = lines.pos; !lines.record() {
			// A cut-off line fails both ways, at the latest on the record after the next.
			if documents.record() || documents.faultAt == len(head) && bytes.Count(head[lines.pos:], []byte("\n")) > 2 {
				return Documents
			}
			break
		}
	}
	return Lines
}
