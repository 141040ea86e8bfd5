package jsoncodec

import (
	"bytes"

	"github.com/glintdf/glint/internal/textcodec"
)

// A walker steps through the records of a text.
type walker struct {
	scanner
	pos        int
	anyValue   bool // records need not be objects
	sharesLine bool // some line has had more than one record
}

func newWalker(syntax Syntax, layout Layout) walker {
	w := walker{scanner: newScanner(syntax)}
	w.oneLine, w.anyValue = !layout.Documents, layout.Values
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
	if t.At(w.pos) == '{' || w.anyValue {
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
	return textcodec.Fault{Row: row, At: w.faultAt, Cause: w.fault, Kind: w.faultKind}
}
