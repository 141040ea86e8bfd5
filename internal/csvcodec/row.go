package csvcodec

import (
	"bytes"
	"slices"

	"github.com/glintdf/glint/internal/textcodec"
)

// A Row is one of the first rows of a file or a sheet. It has at least one field.
type Row struct {
	Fields []Field
	// AfterGap means that an empty row comes before it.
	AfterGap bool

	start, end int
	fault      *textcodec.Fault // if the record is badly quoted; its one field is then all its text
	notText    *textcodec.Fault // if it is not UTF-8
}

// A Field is one value of a [Row].
type Field struct {
	Text []byte
	// Literal means that the file marks it as text, whatever it looks like.
	Literal bool

	quoted bool
	start  int
}

func (f Field) empty() bool { return len(trimBlanks(f.Text)) == 0 && !f.Literal }

// filled counts the fields that are not empty.
func (r Row) filled() (n int) {
	for _, field := range r.Fields {
		if !field.empty() {
			n++
		}
	}
	return n
}

// reach counts the fields up to the last that is not empty.
func (r Row) reach() int {
	n := len(r.Fields)
	for n > 0 && r.Fields[n-1].empty() {
		n--
	}
	return n
}

func (r Row) isComment() bool {
	return !r.Fields[0].quoted && bytes.HasPrefix(r.Fields[0].Text, []byte("#")) && string(r.Fields[0].Text) != "#N/A"
}

func (r Row) equal(other Row) bool {
	return slices.EqualFunc(r.Fields, other.Fields, func(a, b Field) bool {
		return a.quoted == b.quoted && bytes.Equal(bytes.TrimPrefix(a.Text, []byte(byteOrderMark)), bytes.TrimPrefix(b.Text, []byte(byteOrderMark)))
	})
}

// evidenceOf returns what some records say about so many columns. It leaves out those that may not be data.
func evidenceOf(records []Row, width int, o *Options) []Evidence {
	columns := make([]Evidence, width)
	longest := 0
	for _, row := range records {
		longest = max(longest, len(row.Fields))
	}
	for _, row := range records {
		if row.fault != nil || len(row.Fields) < min(width, longest) || len(row.Fields) == 1 && width > 1 {
			continue
		}
		for i, field := range row.Fields[:min(width, len(row.Fields))] {
			e := &columns[i]
			if field.empty() || e.possible() == 0 || i == 0 && width > 1 && IsRemark(field.Text, row.filled() == 1) && o.readingsOf(field.Text) == 0 {
				continue
			}
			e.add(slices.Grow(field.Text, 8), o)
			e.addQuoting(field.Text, field.quoted, &o.Dialect)
		}
	}
	return columns
}

// totalLabels start the last row of a report, in lower case.
var totalLabels = []string{"total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt"}

// IsRemark reports whether a row that starts with some text looks like a comment or a footer. Alone means that it has no other value.
func IsRemark(first []byte, alone bool) bool {
	label := bytes.Trim(first, " :")
	isLabel := func(word string) bool { return len(word) == len(label) && bytes.EqualFold(label, []byte(word)) }
	return alone || bytes.HasPrefix(first, []byte("# ")) || slices.ContainsFunc(totalLabels, isLabel)
}
