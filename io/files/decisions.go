package files

import "github.com/glintdf/glint/io"

// Decisions implements io.Detecting, with those of each part that does.
func (t *Table) Decisions() (all []io.Decision) {
	for _, e := range t.entries {
		part, ok := t.parts.get(e.Path).(io.Detecting)
		if !ok {
			continue
		}
		for _, decision := range part.Decisions() {
			decision.File = e.Path
			all = append(all, decision)
		}
	}
	return all
}
