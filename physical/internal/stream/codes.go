package stream

import (
	"errors"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/physical/exec"
)

// An Encode replaces the columns that have a dictionary by their codes in it. A null stays null.
type Encode struct {
	exec.Unary
	// Dictionaries is by column, and nil for those that stay.
	Dictionaries []*columnar.Vector
	exec.Label
}

// Types returns the input's, with integers for the codes.
func (e *Encode) Types() []*columnar.Type {
	return retyped(e.Input, e.Dictionaries, func(*columnar.Vector) *columnar.Type { return columnar.Int })
}

// Run encodes the input.
func (e *Encode) Run(t *exec.Task, sink exec.Sink) error {
	return convert(t, e.Input, e.Dictionaries, sink, func(a *columnar.Arena, v, dictionary *columnar.Vector) (*columnar.Vector, error) {
		if v.Form != columnar.Dictionary || v.Base != dictionary {
			return nil, errors.New("a table gave a column without the dictionary that it promised")
		}
		return columnar.Of(a, columnar.Int, v.Codes).Masked(a, v.Validity(a)), nil
	})
}

// A Decode undoes an Encode.
type Decode Encode

// Types returns the input's, with those of the dictionaries for the codes.
func (d *Decode) Types() []*columnar.Type {
	return retyped(d.Input, d.Dictionaries, func(dictionary *columnar.Vector) *columnar.Type { return dictionary.Type })
}

// Run decodes the input.
func (d *Decode) Run(t *exec.Task, sink exec.Sink) error {
	return convert(t, d.Input, d.Dictionaries, sink, func(a *columnar.Arena, v, dictionary *columnar.Vector) (*columnar.Vector, error) {
		v = v.Flatten(a)
		codes, valid := columnar.Values[int32](v), v.Validity(a)
		if valid != nil {
			codes = append(columnar.Alloc[int32](a, v.Len)[:0], codes...)
			for _, row := range valid.Indices(a, v.Len, false) {
				codes[row] = 0 // in place of any number
			}
		}
		return columnar.NewDictionary(a, dictionary, codes).Masked(a, valid), nil
	})
}

func retyped(input exec.Node, dictionaries []*columnar.Vector, typeOf func(dictionary *columnar.Vector) *columnar.Type) []*columnar.Type {
	types := slices.Clone(input.Types())
	for i, dictionary := range dictionaries {
		if dictionary != nil {
			types[i] = typeOf(dictionary)
		}
	}
	return types
}

type conversion func(a *columnar.Arena, v, dictionary *columnar.Vector) (*columnar.Vector, error)

func convert(t *exec.Task, input exec.Node, dictionaries []*columnar.Vector, sink exec.Sink, each conversion) error {
	return t.Relay(input, func(w *exec.Worker, batch *columnar.Batch) (err error) {
		out := w.Arena.Batch(len(batch.Columns), batch.Len)
		out.Selection = batch.Selection
		copy(out.Columns, batch.Columns)
		for i, dictionary := range dictionaries {
			if dictionary == nil {
				continue
			}
			if out.Columns[i], err = each(w.Arena, batch.Columns[i], dictionary); err != nil {
				return err
			}
		}
		return sink(w, out)
	})
}
