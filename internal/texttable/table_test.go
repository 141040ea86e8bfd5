package texttable

import (
	"fmt"
	"strings"
	"testing"
)

func TestTextAlignsWideCharactersAndShortensCells(t *testing.T) {
	got := Table{More: true, Columns: []Column{
		{Name: "city", Cells: []string{"東京", "Zu\u0308rich", "a\nb\x1b", "大阪府大阪市北区", "👩‍🔬"}},
		{Name: "n", AlignRight: true, Cells: []string{"1", "22", "NULL", "1234567890123", "5"}},
	}}.Text(Limits{CellWidth: 10})
	want := `+-----------+---------------+
| city      |             n |
+-----------+---------------+
| 東京      |             1 |
| Zu` + "\u0308" + `rich    |            22 |
| a\nb\x1b  |          NULL |
| 大阪府大… | 1234567890123 |
| 👩‍🔬        |             5 |
+-----------+---------------+
showing the first 5 rows
`
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestTextDropsTheMiddleOfAWideTable(t *testing.T) {
	var wide Table
	for i := range 30 {
		wide.Columns = append(wide.Columns, Column{Name: fmt.Sprint("c", 10+i), Cells: []string{"x"}})
	}
	lines := strings.Split(wide.Text(Limits{LineWidth: 30}), "\n")
	if lines[1] != "| c10 | c11 | … | c38 | c39 |" || lines[5] != "showing 4 of 30 columns" {
		t.Errorf("got\n%s", strings.Join(lines, "\n"))
	}
}

func TestHTMLKeepsNamesTypesAndCellsAsText(t *testing.T) {
	got := Table{Columns: []Column{{Name: "<b>", Type: "array<int>", Cells: []string{`<script>"&`}}}}.HTML(0)
	for _, want := range []string{"&lt;b&gt;</th>", "array&lt;int&gt;</th>", "&lt;script&gt;&#34;&amp;</td>"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %s in\n%s", want, got)
		}
	}
}
