package textfile

import (
	"github.com/glintdf/glint/internal/textcodec"
	"github.com/glintdf/glint/io"
)

// Decisions returns what a codec has decided, as tables report it.
func Decisions(made ...textcodec.Decisions) (all []io.Decision) {
	for _, decisions := range made {
		for _, d := range decisions {
			all = append(all, io.Decision{Subject: d.Subject, Value: d.Value, Reason: d.Reason})
		}
	}
	return all
}
