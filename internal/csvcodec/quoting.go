package csvcodec

import (
	"bytes"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
)

// What a writer and a reader agree on, so that a file reads back as it was written. Ordinary text is
// never put in quotes. Other text is, where detection might mistake it, and those quotes then mark it as text.

// isOrdinaryText reports whether text needs no quotes, and could be taken for nothing but text.
func (o *Options) isOrdinaryText(text []byte) bool {
	if len(text) == 0 || text[0] <= ' ' || text[0] == o.Comment || bytes.HasPrefix(text, []byte(byteOrderMark)) {
		return false
	}
	return !o.hasSpecialByte(text) && !IsRemark(text, false) && o.kindOf(Field{Text: text}) == 0
}

// hasSpecialByte reports whether text holds a quote, a line break or any separator that a reader might try.
func (o *Options) hasSpecialByte(text []byte) bool {
	return slices.ContainsFunc(text, func(c byte) bool {
		return c == o.Separator[0] || c == o.Quote || strings.IndexByte("\x00\r\n\t;,|", c) >= 0
	})
}

// isOrdinaryName reports whether a name reads back the same without quotes, whatever is below it.
func (o *Options) isOrdinaryName(name []byte) bool {
	return o.isSafeName(name) && !hasDigit(name) && !isAddress(name)
}

// isSafeName is isOrdinaryName for a table that has a column of numbers, dates or booleans.
func (o *Options) isSafeName(name []byte) bool {
	trimmed := bytes.TrimLeft(bytes.TrimSpace(name), "#"+byteOrderMark)
	return len(trimmed) == len(name) && len(name) > 0 && !bytes.HasPrefix(name, []byte("sep=")) && !o.hasSpecialByte(name) && o.kindOf(Field{Text: name}) == 0
}

// A care says which strings of a batch's column a reader might mistake.
type care uint8

const (
	careless    care = iota
	careOfShape      // the column's name, and in a table of one column, text with any separator
	careOfType       // those, and text that looks like a number, a date, a boolean or null
)

func (e *LineEncoder) careFor(i int) care {
	switch c := &e.columns[i]; {
	case c.views == nil:
		return careless
	case !e.showsText(i):
		return careOfType
	case len(e.columns) == 1 || e.allText && c.holds(c.name):
		return careOfShape
	}
	return careless
}

// showsText reports whether a column's first value in the batch settles that it is text, as it nearly always does.
func (e *LineEncoder) showsText(i int) bool {
	c := &e.columns[i]
	for row := range c.views {
		if c.v.IsNull(row) || len(e.columns) > 1 && !e.isPlainlyData(row) {
			continue
		}
		e.scratch = append(e.scratch[:0], c.views[row].Text(c.v.Buffers)...)
		return !IsRemark(e.scratch, false) && e.kindOf(Field{Text: e.scratch}) == 0
	}
	return false
}

func (c *encodedColumn) holds(text string) bool {
	for row := range c.views {
		if c.views[row].Len() == len(text) && !c.v.IsNull(row) && c.views[row].Text(c.v.Buffers) == text {
			return true
		}
	}
	return false
}

// isPlainlyData reports whether a row has a first value and another, unlike a footer or a row of units.
func (e *LineEncoder) isPlainlyData(row int) bool {
	hasValue := func(c encodedColumn) bool {
		return !c.v.IsNull(row) && (c.views == nil || strings.Trim(c.views[row].Text(c.v.Buffers), " \t"+e.Separator+string(rune(e.Quote))) != "")
	}
	return hasValue(e.columns[0]) && slices.ContainsFunc(e.columns[1:], hasValue)
}

// isMistakable reports whether a string has to be in quotes, though it would parse without.
func (e *Encoder) isMistakable(c *encodedColumn, text string) bool {
	switch {
	case c.care == careless || text == "":
		return false
	case text == c.name:
		return true
	case c.care == careOfShape:
		return e.hasSpecialByte(columnar.AsBytes(text))
	}
	e.padded = append(e.padded[:0], text...)
	return !e.isOrdinaryText(e.padded)
}

// looksLikeRows reports whether a string in column i of so many makes its record look like several: see [Layout.swallowsRows].
func (e *Encoder) looksLikeRows(text string, i int) bool {
	first, _, found := strings.Cut(text, "\n")
	if !found || len(e.columns) == 1 || strings.Count(first, e.Separator) != len(e.columns)-1-i {
		return false
	}
	return strings.Count(text[strings.LastIndexByte(text, '\n'):], e.Separator) == i
}
