package files

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

// A binding says where each requested column comes from in one file.
type binding struct {
	columns []boundColumn
	// positions and schema are what the file's part is asked for.
	positions []int
	schema    columnar.Schema
}

// A boundColumn is the same for every row of the file, or is the row's index, or is read from the file through an adapter.
type boundColumn struct {
	constant *columnar.Vector
	rowIndex bool
	firstRow int64 // what the index of the file's first row counts as
	index    int   // among the columns that the part is asked for
	*adapter
}

// constantOf returns the value of a column that is known without opening the file, or nil.
func (t *Table) constantOf(e *entry, position int) *columnar.Vector {
	if metadata, ok := io.MetadataAt(t.fields, position); ok {
		if metadata == io.RowIndex || metadata == io.RowKey {
			return nil
		}
		return t.metadataValue(e, metadata)
	}
	if i := t.schema.PartitionIndex(position); i >= 0 {
		return e.Partition.Values[i]
	}
	return e.Constants[t.schema.Columns[position].Stored.ID]
}

// mayMatchUnopened is false if a partition or metadata column of a file fails one of a request's predicates.
func (t *Table) mayMatchUnopened(e *entry, positions []int, predicates []io.Predicate) bool {
	return !slices.ContainsFunc(predicates, func(p io.Predicate) bool {
		value := t.constantOf(e, positions[p.Column])
		return value != nil && !p.MayMatch(io.ZoneOf(value))
	})
}

func (t *Table) bind(e numberedEntry, part Part, positions []int, wanted columnar.Schema) (*binding, error) {
	own := t.content
	if _, untyped := t.format.(Untyped); !untyped {
		own = part.Schema()
	}
	if identify := t.schema.Identify; identify != nil {
		var err error
		if own, err = identify(own); err != nil {
			return nil, err
		}
	}
	mapped := t.snapshot != nil && slices.ContainsFunc(t.content, hasID)
	absent := func(id int32) *columnar.Vector { return cmp.Or(e.Constants[id], t.schema.NestedInitial[id]) }
	places := matchStored(t.content, own, mapped)
	b := &binding{columns: make([]boundColumn, len(positions))}
	for i, position := range positions {
		bound := &b.columns[i]
		if bound.constant = t.constantOf(e.entry, position); bound.constant != nil {
			continue
		}
		if position == io.RowKey.Position(t.fields) {
			bound.firstRow = e.firstKey
		}
		if bound.rowIndex = position >= len(t.fields); bound.rowIndex {
			continue
		}
		column := &t.schema.Columns[position]
		place := places[t.places[position]]
		if place < 0 {
			bound.constant = absentValue(column.Initial, wanted[i].Type)
			continue
		}
		declared := declaredType{column.Type, column.StoredField().Type, mapped, column.Inferred, absent}
		if bound.adapter = newAdapter(own[place].Type, declared, wanted[i].Type); bound.adapter == nil {
			return nil, fmt.Errorf("its column `%s` is %v, which cannot be read as %v", own[place].Name, own[place].Type, column.Type)
		}
		bound.index = len(b.positions)
		b.positions = append(b.positions, place)
		b.schema = append(b.schema, columnar.Field{Name: own[place].Name, Type: bound.stored})
	}
	return b, nil
}

// absentValue returns what a field holds in a file that lacks it, given its initial value or nil.
func absentValue(initial *columnar.Vector, wanted *columnar.Type) *columnar.Vector {
	if initial == nil {
		return columnar.NullScalar(wanted)
	}
	return io.Prune(nil, initial, wanted).Scalar(0)
}

// A declaredType is a column's type as queries see it and as its files should have it.
type declaredType struct {
	logical, stored *columnar.Type
	// byID means that the table gave the field ids. Those in the files of a plain folder mean nothing together.
	byID bool
	// inferred is as in table.Column.
	inferred bool
	// absent returns the value of a nested field that the file lacks, or nil.
	absent func(id int32) *columnar.Vector
}

func (d declaredType) field(i int) declaredType {
	d.logical, d.stored = d.logical.Fields[i].Type, d.stored.Fields[i].Type
	return d
}

func (d declaredType) element() declaredType {
	d.logical, d.stored = d.logical.Elem, d.stored.Elem
	return d
}

func hasID(f columnar.Field) bool { return f.ID != 0 }

// matchStored returns each stored field's place among a file's fields, or -1.
func matchStored(stored, file columnar.Schema, byID bool) []int {
	byID = byID && slices.ContainsFunc(stored, hasID) && slices.ContainsFunc(file, hasID)
	same := func(a, b columnar.Field) bool { return byID && a.ID == b.ID || !byID && a.Name == b.Name }
	places := make([]int, len(stored))
	switch {
	case slices.EqualFunc(stored, file, same):
		for i := range places {
			places[i] = i
		}
	case byID:
		for i := range places {
			places[i] = slices.IndexFunc(file, func(f columnar.Field) bool { return same(stored[i], f) })
		}
	default:
		places = match(stored, file)
	}
	return places
}

// mayMatch is false if a column that is the same throughout the file fails a predicate.
func (b *binding) mayMatch(predicates []io.Predicate) bool {
	return !slices.ContainsFunc(predicates, func(p io.Predicate) bool {
		value := b.columns[p.Column].constant
		return value != nil && !p.MayMatch(io.ZoneOf(value))
	})
}

// translate returns the predicates that hold for the file's own values.
func (b *binding) translate(predicates []io.Predicate) []io.Predicate {
	var own []io.Predicate
	for _, p := range predicates {
		if column := b.columns[p.Column]; column.adapter != nil && column.same {
			p.Column = column.index
			own = append(own, p)
		}
	}
	return own
}
