package xlsx

import (
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"
)

// An area is a rectangle of a sheet. Rows and columns count from 1, and the last belong to it.
type area struct{ top, left, bottom, right int }

var wholeSheet = area{1, 1, excelize.TotalRows, excelize.MaxColumns}

// parseArea reads B3:D20, B:D or 3:20. A single corner, B3, stands for everything from there on.
func parseArea(text string) (a area, ok bool) {
	first, last, _ := strings.Cut(strings.ToUpper(strings.ReplaceAll(text, "$", "")), ":")
	a = wholeSheet
	ok = parseCorner(first, &a.left, &a.top) && parseCorner(last, &a.right, &a.bottom)
	return a, ok && first != "" && a.top <= a.bottom && a.left <= a.right
}

// parseCorner sets whichever of a column and a row the text names.
func parseCorner(text string, column, row *int) bool {
	number, letters := columnOf([]byte(text))
	if letters > 0 {
		*column = number
	}
	var err error
	if letters < len(text) {
		*row, err = strconv.Atoi(text[letters:])
	}
	return err == nil && *column <= excelize.MaxColumns && *row >= 1 && *row <= excelize.TotalRows
}

// columnOf returns the column whose letters start a reference, and how many there are.
func columnOf(reference []byte) (column, letters int) {
	const mostLetters = 4 // one more than any column has
	for letters < min(len(reference), mostLetters) && reference[letters]-'A' < 26 {
		column = 26*column + int(reference[letters]-'A') + 1
		letters++
	}
	return column, letters
}

func cellName(column, row int) string {
	name, _ := excelize.CoordinatesToCellName(column, row) // the reader has checked both
	return name
}
