package orc

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/orc/internal/decode"
	"github.com/glintdf/glint/io/orc/internal/meta"
)

// Statistics implements [files.Described], from the file's footer and the first stripe's.
func (p *part) Statistics(file files.File, positions []int) (io.Statistics, error) {
	whole := io.Statistics{Rows: p.footer.Rows, Columns: make([]io.ColumnStatistics, len(positions))}
	if whole.Rows == 0 || len(positions) == 0 {
		return whole, nil
	}
	first, err := p.footer.ReadStripeFooter(file, p.footer.Stripes[0])
	if err != nil {
		return io.Statistics{}, err
	}
	for i, position := range positions {
		node, column := p.root.Children[position], &whole.Columns[i]
		stated := statisticsOf(node, p.footer.Statistics)
		zone := node.Zone(stated, p.footer, nil)
		column.Min, column.Max = zone.Min, zone.Max
		if values, _, known := stated.Counts(); known {
			column.Nulls = max(whole.Rows-values, 0)
		}
		if node.Type.Width() == 0 || node.Type.Storage() == columnar.StoreView {
			column.Width = float64(p.bytesOf(node)) / float64(whole.Rows)
		}
		column.Distinct = distinct(node, column, &first.Columns[node.ID], whole.Rows)
	}
	return whole, nil
}

// bytesOf estimates the size of all of a column's values.
func (p *part) bytesOf(node *decode.Node) int64 {
	stated := statisticsOf(node, p.footer.Statistics)
	if node.Type.Storage() == columnar.StoreView {
		return stated.TextBytes()
	}
	values, _, _ := stated.Counts()
	bytes := values * int64(node.Type.Width())
	for _, child := range node.Children {
		bytes += p.bytesOf(child)
	}
	return bytes
}

// distinct estimates a column's distinct values, which ORC does not count: a dictionary's entries, or as many as fit between the bounds.
func distinct(node *decode.Node, column *io.ColumnStatistics, inStripe *meta.StripeColumn, rows int64) int64 {
	values := rows - column.Nulls
	switch {
	case inStripe.HasDictionary:
		return min(inStripe.DictionarySize, values)
	case node.Kind == meta.Boolean:
		return 2
	case column.Min != nil && column.Max != nil && node.Type.Storage().IsInteger():
		span := float64(column.Max.Int64(0)) - float64(column.Min.Int64(0)) + 1
		return int64(min(span, float64(values)))
	case node.Type.IsNested():
		return 0
	default:
		return values
	}
}

// Summary implements [io.Summarized]. Only the bounds of integers and dates are surely values of the column.
func (p *part) Summary(position int) (io.Summary, bool) {
	node := p.root.Children[position]
	stated := statisticsOf(node, p.footer.Statistics)
	values, hasNull, known := stated.Counts()
	rows := p.footer.Rows
	if !known || node.Unreadable != nil || values > rows || hasNull != (values < rows) {
		return io.Summary{}, false
	}
	summary := io.Summary{Rows: rows, Nulls: rows - values}
	if node.Type.IsInteger() || node.Kind == meta.Date {
		zone := node.Zone(stated, p.footer, nil)
		summary.Min, summary.Max = zone.Min, zone.Max
	}
	return summary, true
}
