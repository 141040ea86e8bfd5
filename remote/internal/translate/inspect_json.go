package translate

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
)

// inspectJSON finds whether a file is one document, and puts the columns in the order in which they first occur.
func (r *reading) inspectJSON(text []byte) error {
	first, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	if first = bytes.TrimSpace(first); len(first) > 0 && first[len(first)-1] != '}' && first[len(first)-1] != ']' {
		r.options = options{"multiline": "true"}.with(r.options)
	}
	if strings.EqualFold(r.options["multiline"], "true") {
		// Spark would read only the first document of each file.
		const hasSeveral = `regexp_replace(value, r'"(?:[^"\\]++|\\.)*+"', '') RLIKE r'[}\]]\s*[{\[]'`
		whole := reading{Read: r.Read, format: "text", options: r.options.with(options{"wholetext": "true"})}
		if several, err := r.met(whole.relation(), map[int]string{0: hasSeveral}); err != nil || len(several) > 0 {
			return cmp.Or(err, Refusal("Reading JSON that has records of several lines, and files with more than one object or array,"))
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

// inOrder returns a type with its fields in the order of those of seen, and the others after them. It restores the
// fields that Spark drops, which hold only {}.
func inOrder(t, seen *columnar.Type) *columnar.Type {
	switch {
	case t.Kind == columnar.KindArray && seen.Kind == t.Kind:
		return columnar.Array(inOrder(t.Elem, seen.Elem))
	case t.Kind != columnar.KindStruct || seen.Kind != t.Kind:
		return t
	}
	fields, places := slices.Clone(t.Fields), map[string]int{}
	for i, field := range seen.Fields {
		if places[field.Name] = i + 1; !slices.ContainsFunc(t.Fields, func(f columnar.Field) bool { return f.Name == field.Name }) {
			fields = append(fields, field)
		}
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
