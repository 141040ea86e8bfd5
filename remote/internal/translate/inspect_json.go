package translate

import (
	"bytes"
	"cmp"
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
)

// inspectJSON finds whether a file is one document, and puts the columns in the order in which they first occur.
func (r *reading) inspectJSON(text []byte) error {
	first, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	if first = bytes.TrimSpace(first); bytes.HasPrefix(first, []byte("[")) && !bytes.HasSuffix(first, []byte("]")) {
		r.options = options{"multiline": "true"}.with(r.options)
		// Of any file that is not an array, Spark would now read only the first record.
		others, err := r.met(r.wholeFiles(), map[int]string{0: `string(left(content, 4096)) RLIKE '^\\uFEFF?\\s*[{]'`})
		if err != nil || len(others) > 0 {
			return cmp.Or(err, Refusal("Reading JSON arrays together with files of objects"))
		}
	}
	if r.schema != nil {
		return nil
	}
	inferred, err := r.server.Schema(r.ctx, r.relation())
	if err != nil || len(inferred) == 0 {
		return err
	}
	r.schema = inferred
	// The head of an array is cut off inside it. Up to the end of one of its last lines, it may be whole elements.
	for range 50 {
		if seen, err := r.schemaOfHead(text); err == nil {
			r.schema = inOrder(columnar.Struct(inferred...), columnar.Struct(seen...)).Fields
			break
		}
		text = append(text[:bytes.LastIndexByte(text[:max(bytes.LastIndexByte(text, '\n'), 0)], '}')+1], "\n]"...)
	}
	return nil
}

// inOrder returns a type with its fields in the order of those of seen, and the others after them.
func inOrder(t, seen *columnar.Type) *columnar.Type {
	switch {
	case t.Kind == columnar.KindArray && seen.Kind == t.Kind:
		return columnar.Array(inOrder(t.Elem, seen.Elem))
	case t.Kind != columnar.KindStruct || seen.Kind != t.Kind:
		return t
	}
	fields, places := slices.Clone(t.Fields), map[string]int{}
	for i, field := range seen.Fields {
		places[field.Name] = i + 1
	}
	for i, field := range fields {
		if place := places[field.Name]; place > 0 {
			fields[i].Type = inOrder(field.Type, seen.Fields[place-1].Type)
		}
	}
	slices.SortStableFunc(fields, func(a, b columnar.Field) int {
		return cmp.Compare(cmp.Or(places[a.Name], math.MaxInt), cmp.Or(places[b.Name], math.MaxInt))
	})
	return columnar.Struct(fields...)
}
