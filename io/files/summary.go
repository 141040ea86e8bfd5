package files

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

// Summary implements io.Summarized, if every file's part does.
func (t *Table) Summary(position int) (whole io.Summary, known bool) {
	for i, e := range t.entries {
		part, ok := e.part.(io.Summarized)
		if !ok {
			return whole, false
		}
		b, err := t.bind(i, []int{position}, columnar.Schema{t.field(position)})
		if err != nil || b.columns[0].adapter == nil || !b.columns[0].same {
			return whole, false
		}
		own, ok := part.Summary(b.positions[0])
		if !ok {
			return whole, false
		}
		whole = whole.Add(own)
	}
	return whole, true
}
