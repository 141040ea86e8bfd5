// Package fieldnames matches the columns of a table to those of a file.
package fieldnames

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
)

// Of returns the names of the fields.
func Of(fields columnar.Schema) []string {
	names := make([]string, len(fields))
	for i, field := range fields {
		names[i] = field.Name
	}
	return names
}

// Match returns the place of each field among names, or -1. Names that differ in case match only if
// neither has an exact partner, and repeated ones match in order.
func Match(fields columnar.Schema, names []string) []int {
	places, taken := slices.Repeat([]int{-1}, len(fields)), make([]bool, len(names))
	for _, spelling := range []func(string) string{func(name string) string { return name }, strings.ToLower} {
		free := make(map[string][]int, len(names))
		for place, name := range names {
			if !taken[place] {
				free[spelling(name)] = append(free[spelling(name)], place)
			}
		}
		for i, field := range fields {
			if name := spelling(field.Name); places[i] < 0 && len(free[name]) > 0 {
				places[i], free[name] = free[name][0], free[name][1:]
				taken[places[i]] = true
			}
		}
	}
	return places
}

// Shared counts the names that two lists have in common, as [Match] pairs them.
func Shared(a, b []string) (n int) {
	fields := make(columnar.Schema, len(a))
	for i, name := range a {
		fields[i].Name = name
	}
	for _, place := range Match(fields, b) {
		n += columnar.Bit(place >= 0)
	}
	return n
}

// Add appends to fields, with no type, the names that they lack, and returns the position of each name among them.
func Add(fields columnar.Schema, names []string) (_ columnar.Schema, positions []int) {
	positions = slices.Repeat([]int{-1}, len(names))
	for i, place := range Match(fields, names) {
		if place >= 0 {
			positions[place] = i
		}
	}
	for place, name := range names {
		if positions[place] < 0 {
			positions[place] = len(fields)
			fields = append(fields, columnar.Field{Name: name})
		}
	}
	return fields, positions
}

// Bind returns the place among a header's names of each column of a stated schema, or -1. It matches them by name. But if the
// schema has names that the header lacks and moves none that it has, it renames the columns in order, as in Spark.
func Bind(stated columnar.Schema, names []string) (places []int, inOrder bool) {
	places = Match(stated, names)
	matched, moved := 0, false
	for i, place := range places {
		matched += columnar.Bit(place >= 0)
		moved = moved || place >= 0 && place != i
	}
	if moved || len(names) > 0 && matched >= min(len(stated), len(names)) {
		return places, false
	}
	for i := range places {
		places[i] = i
	}
	return places, true
}
