// Package texttable lays out rows of text for people to read, in a terminal or on a web page.
package texttable

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

// A Table holds the first rows of a result, already turned into text.
type Table struct {
	Columns []Column
	More    bool // whether the result has further rows
}

// A Column is a heading and the cells below it.
type Column struct {
	Name, Type string
	AlignRight bool
	Cells      []string
}

// Limits bound a table's size, in terminal cells. Zero means no limit.
type Limits struct {
	CellWidth int // longer cells end in an ellipsis
	LineWidth int // wider tables lose their middle columns
}

const (
	ellipsis = "…"
	padding  = len("|  ") // around each cell
)

// Text draws the table with aligned columns. Control characters are escaped, so cells cannot drive the terminal.
func (t Table) Text(limits Limits) string {
	if len(t.Columns) == 0 {
		return ""
	}
	columns := make([]textColumn, len(t.Columns))
	for i, c := range t.Columns {
		columns[i] = layOut(c, limits.CellWidth)
	}
	columns, hidden := fit(columns, limits.LineWidth, t.rows())

	var out strings.Builder
	rule := func() {
		for _, c := range columns {
			out.WriteString("+" + strings.Repeat("-", c.width+2))
		}
		out.WriteString("+\n")
	}
	rule()
	for line := range 1 + t.rows() {
		for _, c := range columns {
			out.WriteString("| " + c.padded(line) + " ")
		}
		out.WriteString("|\n")
		if line == 0 {
			rule()
		}
	}
	if t.rows() > 0 {
		rule()
	}
	if note := t.note(hidden); note != "" {
		out.WriteString(note + "\n")
	}
	return out.String()
}

// HTML writes the table as an element for a notebook, with each column's type below its name.
func (t Table) HTML(cellWidth int) string {
	var out strings.Builder
	row := func(tag, style string, text func(Column) string) {
		out.WriteString("<tr>")
		for _, c := range t.Columns {
			align := "left"
			if c.AlignRight {
				align = "right"
			}
			fmt.Fprintf(&out, `<%s style="text-align:%s;padding:.2em .7em;white-space:pre%s">%s</%[1]s>`,
				tag, align, style, html.EscapeString(Label(text(c), cellWidth)))
		}
		out.WriteString("</tr>\n")
	}
	// The classes keep Jupyter from typesetting what lies between two dollar signs.
	out.WriteString(`<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto"><table style="border-collapse:collapse">` + "\n<thead>\n")
	row("th", "", func(c Column) string { return c.Name })
	row("th", ";font-weight:normal;opacity:.6;border-bottom:1px solid", func(c Column) string { return c.Type })
	out.WriteString("</thead>\n<tbody>\n")
	for i := range t.rows() {
		row("td", "", func(c Column) string { return c.Cells[i] })
	}
	out.WriteString("</tbody>\n</table>")
	if note := t.note(0); note != "" {
		out.WriteString("<small>" + note + "</small>")
	}
	return out.String() + "</div>\n"
}

func (t Table) rows() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return len(t.Columns[0].Cells)
}

// note says what was left out.
func (t Table) note(hiddenColumns int) string {
	var parts []string
	switch {
	case t.More && t.rows() == 1:
		parts = append(parts, "the first row")
	case t.More:
		parts = append(parts, fmt.Sprintf("the first %d rows", t.rows()))
	}
	if hiddenColumns > 0 {
		parts = append(parts, fmt.Sprintf("%d of %d columns", len(t.Columns)-hiddenColumns, len(t.Columns)))
	}
	if len(parts) == 0 {
		return ""
	}
	return "showing " + strings.Join(parts, " and ")
}

type textColumn struct {
	lines      []string // the heading, then the cells
	width      int
	alignRight bool
}

func layOut(c Column, cellWidth int) textColumn {
	out := textColumn{alignRight: c.AlignRight}
	for i, cell := range slices.Concat([]string{c.Name}, c.Cells) {
		cell = printable(cell)
		if i == 0 || !c.AlignRight { // A number without its last digits would mislead.
			cell = shorten(cell, cellWidth)
		}
		out.lines = append(out.lines, cell)
		out.width = max(out.width, displayWidth(cell))
	}
	return out
}

func (c textColumn) padded(line int) string {
	fill := strings.Repeat(" ", c.width-displayWidth(c.lines[line]))
	if c.alignRight {
		return fill + c.lines[line]
	}
	return c.lines[line] + fill
}

// fit keeps columns from both ends in turn, always the first, while they fit into a line.
func fit(columns []textColumn, lineWidth, rows int) (kept []textColumn, hidden int) {
	total := len("|")
	for _, c := range columns {
		total += c.width + padding
	}
	if lineWidth == 0 || total <= lineWidth || len(columns) == 1 {
		return columns, 0
	}
	gap := textColumn{lines: slices.Repeat([]string{ellipsis}, 1+rows), width: 1}
	room := lineWidth - len("|") - (gap.width + padding) - (columns[0].width + padding)
	left, right := 1, len(columns)
	for left < right {
		takeLeft := left <= len(columns)-right
		next := right - 1
		if takeLeft {
			next = left
		}
		if room -= columns[next].width + padding; room < 0 {
			break
		}
		if takeLeft {
			left++
		} else {
			right--
		}
	}
	return slices.Concat(columns[:left], []textColumn{gap}, columns[right:]), right - left
}
