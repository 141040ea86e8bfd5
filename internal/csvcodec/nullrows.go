package csvcodec

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
)

// A row of nulls looks like a spreadsheet's empty row, which readers skip. So it is written with "" in a column that is
// not text. Where every column is text that would change a value; the header then announces that empty rows count, by
// quoting its first name alone and without need. Other programs read both forms as they are.

// announcement returns how a header with these names starts if it announces, or "" if it cannot.
func (o *Options) announcement(names []string) string {
	plain := func(name string) bool {
		return name != "" && !(&Encoder{Options: *o, exact: true}).needsQuotes(name)
	}
	if o.Quote == 0 || len(names) == 0 || !plain(names[0]) || len(names) > 1 && !plain(names[1]) {
		return ""
	}
	quote := string(rune(o.Quote))
	return strings.Join(append([]string{quote + names[0] + quote}, names[1:min(2, len(names))]...), o.Separator)
}

// AnnouncesNullRows reports whether a file that starts with text has such a header.
func (h *Head) AnnouncesNullRows(text []byte) bool {
	start := (&Options{Dialect: h.Dialect}).announcement(h.Names)
	return start != "" && strings.HasPrefix(columnar.AsText(text), start)
}

// AppendHeader appends the names, without a line end, and reports whether it announced rows of nulls.
func (e *Encoder) AppendHeader(dst []byte, schema columnar.Schema) (_ []byte, announced bool) {
	names := make([]string, len(schema))
	for i, field := range schema {
		names[i] = field.Name
	}
	allText := !slices.ContainsFunc(schema, isNotText)
	announced = allText && e.Null == "" && !e.GuardFormulas && e.announcement(names) != ""
	for i, name := range names {
		if i > 0 {
			dst = append(dst, e.Separator...)
		}
		if i == 0 && announced {
			dst = append(append(append(dst, e.Quote), name...), e.Quote)
		} else {
			dst = e.AppendText(dst, name)
		}
	}
	return dst, announced
}

func isNotText(f columnar.Field) bool { return f.Type.Storage() != columnar.StoreView }
