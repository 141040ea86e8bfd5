package csv

import (
	"path"
	"regexp"
	"slices"
	"sync"

	"github.com/glintdf/glint/internal/fieldnames"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/sqlerr"
)

// sparkPart matches the names of Spark's files, which have no header unless it was asked for.
var sparkPart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^part-\d{5}-[0-9a-f-]{36}[-.]c\d{3}`) })

// checkHeaders refuses files whose first rows, each plausible alone, do not make sense as the headers of one
// table. It never changes what a file has shown; it only asks for the option.
func (f *format) checkHeaders(parts []files.Part) error {
	const advice = " Set the option header to true if each file starts with its header, or to false if none does. To leave files out, see pathGlobFilter."
	if f.hints.Header != nil {
		return nil
	}
	var first *part
	compared := false
	for _, each := range parts {
		p := each.(*part)
		switch {
		case p.Width == 0:
		case first == nil:
			first = p
		case (p.Names == nil) != (first.Names == nil):
			return sqlerr.New(sqlerr.CannotInferSchema, "Of %s and %s, only one seems to have a header."+advice, first.file, p.file)
		case (p.Presumed || first.Presumed) && !mostlyShared(first.Names, p.Names):
			return sqlerr.New(sqlerr.CannotInferSchema, "The first row of %s is %.40q, but that of %s is %.40q, so they may be data."+advice,
				first.file, first.Names, p.file, p.Names)
		default:
			compared = true
		}
	}
	if first != nil && !compared && first.Presumed && sparkPart().MatchString(path.Base(first.file)) {
		return sqlerr.New(sqlerr.CannotInferSchema, "Spark wrote %s, which has only text, so its first row may be data."+advice, first.file)
	}
	return nil
}

// mostlyShared reports whether more than half of the shorter header's names are in the other.
func mostlyShared(a, b []string) bool {
	if slices.Equal(a, b) {
		return true
	}
	return 2*fieldnames.Shared(a, b) > min(len(a), len(b))
}
