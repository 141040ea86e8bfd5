package textcodec

import (
	"slices"

	"github.com/glintdf/glint/columnar"
)

// ConvertTexts is [Converter.Convert] for texts that lie apart. An empty one is null, unless it is a string.
func (f Formats) ConvertTexts(a *columnar.Arena, t *columnar.Type, texts []string) (values *columnar.Vector, rejected []int32) {
	var joined []byte
	cells := make([]Cell, len(texts))
	for i, text := range texts {
		if text != "" || t.Kind == columnar.KindString {
			cells[i] = NewCell(Plain, len(joined), len(joined)+len(text))
			joined = append(append(joined, text...), '\n')
		}
	}
	var scanned Text
	scanned.Reset(joined, '\n', '\n')
	converter := Converter{Formats: f}
	return converter.Convert(a, t, &scanned, cells)
}

// TypeOf returns the first type that all the texts fit, as Spark's schema_of functions choose it. It tries the
// given types of integers first.
func (f Formats) TypeOf(texts []string, integers ...*columnar.Type) *columnar.Type {
	longest := 0
	for _, text := range texts {
		longest = max(longest, len(text))
	}
	if longest == 0 {
		return columnar.String
	}
	candidates := append(slices.Clip(integers), columnar.Double, columnar.Boolean)
	if f.Date != nil || longest <= len("yyyy-mm-dd") { // a date is also read from the start of a timestamp
		candidates = append(candidates, columnar.Date)
	}
	for _, t := range append(candidates, columnar.Timestamp) {
		if _, rejected := f.ConvertTexts(nil, t, texts); len(rejected) == 0 {
			return t
		}
	}
	return columnar.String
}
