package encode

import "github.com/glintdf/glint/columnar"

// scratchBytesPerEntry is what Encode takes for each entry of the leaf that it is at: the
// rows and levels of shredding, the values picked, and their dictionary's codes.
const scratchBytesPerEntry = 40

// Split cuts a batch without a selection into row groups of about equal size. None has more
// than the given rows, or takes more than the given bytes to encode unless it is a single row.
func Split(rows *columnar.Batch, mostRows int, scratchBytes int64) []*columnar.Batch {
	var entries int64
	for _, column := range rows.Columns {
		entries = max(entries, mostEntries(column, 0, rows.Len))
	}
	parts := max((rows.Len-1)/mostRows+1, int((scratchBytesPerEntry*entries-1)/scratchBytes+1))
	parts = min(parts, rows.Len)
	if parts <= 1 {
		return []*columnar.Batch{rows}
	}
	var groups []*columnar.Batch
	for i := range parts {
		part := rows.Slice(nil, i*rows.Len/parts, (i+1)*rows.Len/parts)
		groups = append(groups, Split(part, mostRows, scratchBytes)...)
	}
	return groups
}

// mostEntries returns about how many entries the largest leaf has for some rows of a builder's vector.
func mostEntries(v *columnar.Vector, from, to int) int64 {
	entries := int64(to - from)
	if v.Offsets != nil {
		from, to = int(v.Offsets[from]), int(v.Offsets[to])
	}
	for _, child := range v.Children {
		entries = max(entries, mostEntries(child, from, to))
	}
	return entries
}
