// Package encode turns rows into Parquet's row groups and footer.
//
// It writes what every reader understands: pages of version 1 with checksums,
// plain or dictionary encoding, statistics and a page index.
package encode

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/internal/parquet/internal/schema"
	"github.com/glintdf/glint/sqlerr"
)

// entries are the positions that a leaf, or an ancestor on the way to it, stores.
type entries struct {
	// rows has each entry's row in the node's vector, or none for one that ended at
	// a null or an empty list above. It is nil while entry i is row i.
	rows []int32
	// definitions has the level at which each entry ended. It is nil with rows.
	definitions []int32
	// repetitions is nil outside lists.
	repetitions []int32
	n           int
}

const none = -1

// A leafData is one leaf of a row group.
type leafData struct {
	*schema.Node
	// values has only those that are not null. It is flat, or a dictionary whose entries all differ.
	values *columnar.Vector
	// definitions is nil if every entry has a value.
	definitions, repetitions []int32
	entries                  int
}

// shred calls visit for each leaf under a node.
func shred(a *columnar.Arena, node *schema.Node, v *columnar.Vector, e entries, visit func(leafData) error) error {
	defer a.Release(a.Mark())
	if node.Leaf == nil || v.Form != columnar.Dictionary {
		v = v.Flatten(a)
	}
	if valid := v.Validity(a); valid != nil {
		e = e.spelled(a)
		for i, row := range e.rows {
			if row != none && !valid.Get(int(row)) {
				if node.Required {
					return sqlerr.New("NOT_NULL_ASSERT_VIOLATION", "The Parquet field `%s` is required, and cannot hold a null.", node.Name)
				}
				e.rows[i], e.definitions[i] = none, node.Defined-1
			}
		}
	}
	switch {
	case node.Leaf != nil:
		return visit(e.leaf(a, node, v))
	case node.Type.Elem != nil:
		return shred(a, node.Children[0], v.Children[0], e.elements(a, node, v.Offsets), visit)
	}
	for i, field := range node.Children {
		if err := shred(a, field, v.Children[i], e, visit); err != nil {
			return err
		}
	}
	return nil
}

// spelled returns a copy of the entries whose rows and definitions may be changed.
func (e entries) spelled(a *columnar.Arena) entries {
	rows, definitions := a.Sequence(0, e.n), columnar.Alloc[int32](a, e.n)
	copy(rows, e.rows)
	copy(definitions, e.definitions)
	return entries{rows, definitions, e.repetitions, e.n}
}

// elements replaces each entry that has a list with one for each of its elements.
func (e entries) elements(a *columnar.Arena, list *schema.Node, offsets []int32) entries {
	if e.rows == nil {
		e = e.spelled(a)
	}
	most := e.n + int(offsets[len(offsets)-1]-offsets[0])
	rows, definitions, repetitions := columnar.Alloc[int32](a, most), columnar.Alloc[int32](a, most), columnar.Alloc[int32](a, most)
	n := 0
	for i, row := range e.rows {
		rows[n], definitions[n], repetitions[n] = none, e.definitions[i], 0
		if e.repetitions != nil {
			repetitions[n] = e.repetitions[i]
		}
		if n++; row == none {
			continue
		}
		from, to := offsets[row], offsets[row+1]
		if definitions[n-1] = list.Defined; from < to {
			rows[n-1] = from
		}
		for element := from + 1; element < to; element++ {
			rows[n], repetitions[n] = element, list.Repetition+1
			n++
		}
	}
	return entries{rows[:n], definitions[:n], repetitions[:n], n}
}

func (e entries) leaf(a *columnar.Arena, node *schema.Node, v *columnar.Vector) leafData {
	if e.rows == nil {
		return leafData{Node: node, values: v, entries: e.n}
	}
	definitions, rows := columnar.Alloc[int32](a, e.n), columnar.Alloc[int32](a, e.n)[:0]
	for i, row := range e.rows {
		if definitions[i] = e.definitions[i]; row != none {
			definitions[i], rows = node.Defined, append(rows, row)
		}
	}
	return leafData{node, withoutNulls(a, v).Take(a, rows), definitions, e.repetitions, e.n}
}

// withoutNulls forgets the nulls of a vector from which only other rows are to be taken.
func withoutNulls(a *columnar.Arena, v *columnar.Vector) *columnar.Vector {
	all := a.Vector(*v)
	all.Valid = nil
	if v.Form == columnar.Dictionary {
		all.Base = withoutNulls(a, v.Base)
	}
	return all
}
