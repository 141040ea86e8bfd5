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
