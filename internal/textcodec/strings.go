package textcodec

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

// A JoinedDecoder decodes strings that have been copied to data, each before a
// zero byte. The records are their ranges, with the kind Null for a null.
type JoinedDecoder func(a *columnar.Arena, texts *columnar.Vector, data []byte, records []Cell) (*columnar.Vector, error)

// DecodeStrings joins texts, so that they can be scanned as one, and has decode turn
// them into a vector of type t.
func DecodeStrings(a *columnar.Arena, texts *columnar.Vector, t *columnar.Type, decode JoinedDecoder) (*columnar.Vector, error) {
	texts = texts.Flatten(a)
	views, size := columnar.Values[columnar.View](texts), 0
	for _, view := range views {
		size += view.Len() + 1
	}
	if size > MaxRecordBytes {
		return decodeHalves(a, texts, t, decode)
	}
	data, records := columnar.Alloc[byte](a, size+Padding)[:0], allocCells(a, len(views))
	for row := range views {
		records[row] = NewCell(Null, len(data), len(data))
		if !texts.IsNull(row) {
			records[row] = NewCell(Plain, len(data), len(data)+views[row].Len())
			data = append(data, views[row].Text(texts.Buffers)...)
		}
		data = append(data, 0)
	}
	return decode(a, texts, data, records)
}

func decodeHalves(a *columnar.Arena, texts *columnar.Vector, t *columnar.Type, decode JoinedDecoder) (*columnar.Vector, error) {
	if texts.Len == 1 {
		return nil, sqlerr.New(sqlerr.MalformedRecord, "A record is longer than %d MiB.", MaxRecordBytes>>20)
	}
	first, err := DecodeStrings(a, texts.Slice(a, 0, texts.Len/2), t, decode)
	if err != nil {
		return nil, err
	}
	second, err := DecodeStrings(a, texts.Slice(a, texts.Len/2, texts.Len), t, decode)
	if err != nil {
		return nil, err
	}
	return columnar.Concat(a, t, []*columnar.Vector{first, second}), nil
}
