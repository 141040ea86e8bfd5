package jsoncodec

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/glintdf/glint/columnar"
)

// Transpose turns a table that is written by columns, as {"a":{"0":1,"1":2}}, into JSON Lines. It reports whether
// the rows' labels, which it drops, count from 0. It fails unless text is one object of objects that have the same keys.
func Transpose(text []byte) (lines []byte, counted, ok bool) {
	table, ok := NewParser().Parse(columnar.AsText(text))
	if !ok || !table.IsObject() || len(bytes.TrimSpace(text[table.end:])) > 0 {
		return nil, false, false
	}
	var labels []string
	var rows [][]byte
	for name, column := range table.Members() {
		if !column.IsObject() {
			return nil, false, false
		}
		key, first, row := append(appendString(nil, name), ':'), rows == nil, 0
		for label, value := range column.Members() {
			if first {
				labels, rows = append(labels, string(label)), append(rows, nil)
			}
			if row == len(rows) || labels[row] != string(label) {
				return nil, false, false
			}
			rows[row] = append(append(append(rows[row], ','), key...), text[value.start:value.end]...)
			row++
		}
		if row < len(rows) {
			return nil, false, false
		}
	}
	counted = true
	for i, row := range rows {
		counted = counted && labels[i] == strconv.Itoa(i)
		rows[i] = append(enclose(row, 0, '{', '}'), '\n')
	}
	return slices.Concat(rows...), counted, true
}
