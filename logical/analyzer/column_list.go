package analyzer

import (
	"slices"
	"strings"
)

// A columnList finds columns by name. The relations of a chain in which each adds columns to the last, as joins and
// WithColumn do, share one list, and each sees only its own part. Otherwise n of them would copy and search n²/2 columns.
type columnList struct {
	columns []*column
	lookups int
	// places has the first indexed columns, both with their table and without. It is built once lookups are many.
	places  map[qualifiedName][]int
	indexed int
}

// A qualifiedName is in lower case. Without a table, it means a column of any.
type qualifiedName struct{ table, name string }

func (r *relation) columnList() *columnList {
	if r.list == nil {
		r.list = &columnList{columns: slices.Clip(r.columns)}
	}
	return r.list
}

// append adds columns to those that the relation shows.
func (r *relation) append(more ...*column) {
	if len(r.columnList().columns) > len(r.columns) { // Another relation has added its own.
		r.list = nil
	}
	list := r.columnList()
	list.columns = append(list.columns, more...)
	r.columns = slices.Clip(list.columns)
}

// named returns the visible columns with a name, in any letter case.
func (r *relation) named(name string) []*column { return r.namedIn("", name) }

// namedIn is named for the columns of one table, unless that is empty.
func (r *relation) namedIn(table, name string) (matches []*column) {
	const cheapLookups = 16
	list := r.columnList()
	list.lookups++
	if list.lookups <= cheapLookups {
		if table == "" {
			return withName(r.columns, name)
		}
		return inTable(withName(r.columns, name), table)
	}
	list.index(len(r.columns))
	for _, place := range list.places[qualifiedName{strings.ToLower(table), strings.ToLower(name)}] {
		if place < len(r.columns) {
			matches = append(matches, r.columns[place])
		}
	}
	return matches
}

// index makes places cover the first n columns.
func (l *columnList) index(n int) {
	if l.places == nil {
		l.places = make(map[qualifiedName][]int, n)
	}
	for ; l.indexed < n; l.indexed++ {
		c := l.columns[l.indexed]
		key := qualifiedName{name: strings.ToLower(c.name)}
		l.places[key] = append(l.places[key], l.indexed)
		if c.table != "" {
			key.table = strings.ToLower(c.table)
			l.places[key] = append(l.places[key], l.indexed)
		}
	}
}
