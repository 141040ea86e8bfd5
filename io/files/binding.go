package files

import (
	"fmt"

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

// A boundColumn is either the same for every row of the file, or read from it.
type boundColumn struct {
	constant *columnar.Vector
	rowIndex bool
	index    int // among the columns that the part is asked for
	*adapter
}

func (t *Table) bind(file int, positions []int, wanted columnar.Schema) (*binding, error) {
	own := t.content
	if !t.untyped {
		own = t.entries[file].part.Schema()
	}
	var places []int
	if !own.Equal(t.content) {
		places = match(t.content, own)
	}
	b := &binding{columns: make([]boundColumn, len(positions))}
	for i, position := range positions {
		column := &b.columns[i]
		if metadata, ok := io.MetadataAt(t.schema, position); ok {
			if column.rowIndex = metadata == io.RowIndex; !column.rowIndex {
				column.constant = t.source.metadataValue(t.entries[file], metadata)
			}
			continue
		}
		origin := t.origins[position]
		if origin.perFile != nil {
			column.constant = origin.perFile.Scalar(file)
			continue
		}
		place := origin.position
		if places != nil {
			place = places[place]
		}
		if place < 0 {
			column.constant = columnar.NullScalar(wanted[i].Type)
			continue
		}
		if column.adapter = newAdapter(own[place].Type, t.schema[position].Type, wanted[i].Type); column.adapter == nil {
			return nil, fmt.Errorf("its column `%s` is %v, which cannot be read as %v", own[place].Name, own[place].Type, t.schema[position].Type)
		}
		column.index = len(b.positions)
		b.positions = append(b.positions, place)
		b.schema = append(b.schema, columnar.Field{Name: own[place].Name, Type: column.stored})
	}
	return b, nil
}

// mayMatch is false if a column that is the same throughout the file fails a predicate.
func (b *binding) mayMatch(predicates []io.Predicate) bool {
	for _, p := range predicates {
		if value := b.columns[p.Column].constant; value != nil {
			null := value.IsNull(0)
			if !p.MayMatch(io.Zone{Min: value, Max: value, NoNulls: !null, AllNulls: null}) {
				return false
			}
		}
	}
	return true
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
