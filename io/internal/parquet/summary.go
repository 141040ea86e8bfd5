package parquet

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

// Summary implements io.Summarized, from the footer. Only the bounds of integers, dates,
// times and narrow decimals count: writers shorten those of strings, and leave out NaN.
func (p *part) Summary(position int) (whole io.Summary, known bool) {
	node := p.root.Children[position]
	if node.Type.IsNested() || node.Type.Kind == columnar.KindVoid {
		return whole, false
	}
	for _, group := range p.groups {
		stated, own := &group.Chunks[node.Leaf.Index].Statistics, io.Summary{Rows: group.Rows}
		if node.Type.Storage().IsInteger() {
			if least, greatest := node.Leaf.Bounds(nil, stated); least != nil {
				own.Min, own.Max = least.Scalar(0), greatest.Scalar(0)
			}
		}
		if node.Defined > 0 && group.Rows > 0 {
			own.Nulls = stated.Nulls
		}
		if own.Nulls < 0 || own.Nulls > own.Rows || own.Nulls == own.Rows && len(stated.Min) > 0 {
			return whole, false
		}
		whole = whole.Add(own)
	}
	return whole, true
}
