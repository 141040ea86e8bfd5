package texttable

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/display"
)

// Of returns the first n rows of dense batches as text, or all of them if n is 0.
func Of(schema columnar.Schema, batches []*columnar.Batch, style display.Style, zone *temporal.Zone, n int) (t Table) {
	for i, field := range schema {
		column := Column{Name: field.Name, Type: field.Type.String(), AlignRight: field.Type.IsNumeric()}
		for _, batch := range batches {
			for row := range batch.Len {
				column.Cells = append(column.Cells, style.Text(batch.Columns[i], row, zone))
			}
		}
		if n > 0 && len(column.Cells) > n {
			column.Cells, t.More = column.Cells[:n], true
		}
		t.Columns = append(t.Columns, column)
	}
	return t
}
