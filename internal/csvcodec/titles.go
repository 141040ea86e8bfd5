package csvcodec

import (
	"bytes"
	"slices"

	"github.com/glintdf/glint/internal/fieldnames"
)

// mostTitleRows is how many rows, besides comments, may come above a header.
const mostTitleRows = 20

// titles are the rows above a table.
type titles struct {
	rows   int
	reason string
	// proven means that they are set off from the table by more than being narrow.
	proven bool
	// doubt, unless empty, says that the first row may or may not be one.
	doubt string
}

// countTitles finds the rows above the table. A row is one only if it does not have the
// table's shape, and something else in the file shows where the table starts.
func countTitles(rows []Row, o *Options, hints Hints) titles {
	if hints.SkipRows != nil || hints.Header != nil && !*hints.Header {
		return titles{}
	}
	if len(hints.Schema) > 1 && fieldnames.Shared(fieldnames.Of(hints.Schema), rows[0].names()) == len(hints.Schema) {
		return titles{}
	}
	width := tableWidth(rows)
	n := slices.IndexFunc(rows, func(r Row) bool { return !r.isComment() && r.spans(width) })
	if width < 2 || n <= 0 || n-countComments(rows[:n]) > mostTitleRows {
		return preamble(rows, o, hints)
	}
	above, next := rows[:n], compareFirstRow(rows[n:], o)
	last := above[n-1]
	if last.isComment() && last.reach() == width && !bytes.HasPrefix(last.Fields[0].Text, []byte("# ")) && countComments(above) == n {
		return comments(above, width, next, hints)
	}
	if n == 1 && !last.isComment() && !rows[n].AfterGap && last.filled() > 1 && last.filled() == width-1 && compareFirstRow(rows[:1], o).typed == 0 {
		// It may as well be a header that lacks one name.
		if hints.Header != nil || !next.isPlainlyHeader() {
			return titles{}
		}
		return titles{doubt: "this line is either a title, or a header with one name too few; set the option skipRows to 1 if it is a title"}
	}
	if next.isPlainlyHeader() {
		return titles{rows: n, proven: true, reason: "they are comments or narrower than the table, and a header follows"}
	}
	switch longer := preamble(rows, o, hints); {
	case longer.rows > n:
		return longer
	case countComments(above) == n:
		return comments(above, width, next, hints)
	case next.alike > 0 && next.sequence == noSequence && hints.Header == nil:
		return titles{} // data follows, so the first row is the header or does not fit
	case rows[n].AfterGap:
		return titles{rows: n, proven: true, reason: "they are narrower than the table, and an empty row sets them apart"}
	}
	isLoneText := func(r Row) bool { return r.fault == nil && r.filled() == 1 && r.reach() == 1 }
	if width > 2 && n+1 < len(rows) && next.alike == 0 && !slices.ContainsFunc(above, func(r Row) bool { return !isLoneText(r) }) {
		return titles{rows: n, proven: len(above[0].Fields) > 1, reason: "each has one value, above a wider table"}
	}
	return titles{}
}

// tableWidth is how far the values of the usual rows reach, so that a separator at the end of each does not count.
func tableWidth(rows []Row) (width int) {
	table := slices.DeleteFunc(slices.Clone(rows), Row.isComment)
	length, _ := usualLength(table)
	for _, row := range table {
		if len(row.Fields) == length {
			width = max(width, row.reach())
		}
	}
	return width
}

// spans reports whether a row has the shape of a table's header or record.
func (r Row) spans(width int) bool {
	return width > 0 && len(r.Fields) >= width && (r.filled() > max(1, width/2) || r.reach() >= width)
}

func countComments(rows []Row) (n int) {
	for _, row := range rows {
		if row.isComment() {
			n++
		}
	}
	return n
}

// comments decides about rows that all start with #. The last may be the header, as in #id,name.
func comments(above []Row, width int, next comparison, hints Hints) titles {
	found := titles{rows: len(above), proven: true, reason: "they start with # and are not as wide as the table"}
	last := above[len(above)-1]
	if last.reach() != width {
		return found
	}
	found.rows--
	mayBeComment := next.isPlainlyHeader() || next.alike == 0 && bytes.HasPrefix(last.Fields[0].Text, []byte("# "))
	if mayBeComment && hints.Header == nil && hints.Schema == nil {
		found.doubt = "this line is either a comment or the header; set the option comment to #, or header to true"
	}
	return found
}

// preamble finds rows such as "Account,123" that outnumber the table's or are as wide, by the gap and the header that follow them.
func preamble(rows []Row, o *Options, hints Hints) titles {
	widest := 0
	for n := 1; n < min(len(rows), mostTitleRows+1); n++ {
		widest = max(widest, rows[n-1].reach())
		if !rows[n].AfterGap || rows[n].filled() < max(widest, 2) || !compareFirstRow(rows[n:], o).isPlainlyHeader() {
			continue
		}
		if rows[n].filled() > widest {
			return titles{rows: n, proven: true, reason: "they are narrower than the header that follows an empty row"}
		}
		if hints.Header == nil && compareFirstRow(rows, o).typed > 0 {
			return titles{doubt: "this line is either a record or the start of a preamble; set the option skipRows to the number of lines above the table"}
		}
	}
	return titles{}
}
