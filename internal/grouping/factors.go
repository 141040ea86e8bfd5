package grouping

import (
	"slices"

	"github.com/glintdf/glint/columnar"
)

// factors splits keys into sets of columns that share their codes. Each set is
// numbered by a table of its own, which touches a string only when its code is
// new. What is left to group by is a few small integers.
type factors struct {
	parts    []factor
	combined *Table // keyed by one column for each part
	width    int
	// frozen has, by column, the distinct values of each part, once they are final.
	frozen []*columnar.Vector
}

// A factor is some of the key's columns. A lone integer stands for itself, and
// has no table.
type factor struct {
	columns []int
	table   *Table
}

func isInteger(v *columnar.Vector) bool {
	storage := v.Type.Storage()
	return storage.IsInteger() || storage == columnar.StoreBool
}

// factorize plans from a first batch. It returns nil unless there are several
// parts, and every key that is not an integer is a dictionary.
func factorize(keys *columnar.Batch) *factors {
	f := &factors{width: len(keys.Columns)}
	join := func(i int) bool {
		at := slices.IndexFunc(f.parts, func(p factor) bool { return sameCodes(keys.Columns[p.columns[0]], keys.Columns[i]) })
		if at >= 0 {
			f.parts[at].columns = append(f.parts[at].columns, i)
		}
		return at >= 0
	}
	var integers []factor
	for i, v := range keys.Columns {
		switch {
		case isInteger(v):
		case !isCoded(v) && v.Form != columnar.Constant:
			return nil
		case !join(i):
			f.parts = append(f.parts, factor{columns: []int{i}})
		}
	}
	for i, v := range keys.Columns {
		if isInteger(v) && !join(i) {
			integers = append(integers, factor{columns: []int{i}})
		}
	}
	if len(f.parts) == 0 || len(f.parts)+len(integers) == 1 {
		return nil
	}
	types := func(columns []int) (types []*columnar.Type) {
		for _, column := range columns {
			types = append(types, keys.Columns[column].Type)
		}
		return types
	}
	combined := slices.Repeat([]*columnar.Type{columnar.Int}, len(f.parts))
	for i, p := range f.parts {
		f.parts[i].table = NewTable(types(p.columns))
	}
	for _, p := range integers {
		f.parts, combined = append(f.parts, p), append(combined, types(p.columns)...)
	}
	f.combined = NewTable(combined)
	return f
}

func (f *factors) sameParts(other *factors) bool {
	return f != nil && other != nil &&
		slices.EqualFunc(f.parts, other.parts, func(p, q factor) bool {
			return slices.Equal(p.columns, q.columns) && (p.table == nil) == (q.table == nil)
		})
}

// tables returns the inner tables; for nil, none.
func (f *factors) tables() []*Table {
	if f == nil {
		return nil
	}
	tables := []*Table{f.combined}
	for _, p := range f.parts {
		if p.table != nil {
			tables = append(tables, p.table)
		}
	}
	return tables
}

func (f *factors) find(a *columnar.Arena, keys *columnar.Batch) []int32 {
	numbers := a.Batch(len(f.parts), keys.Len)
	for i, p := range f.parts {
		switch part := keys.Pick(a, p.columns); {
		case p.table == nil:
			numbers.Columns[i] = part.Columns[0]
		case len(p.columns) == 1 && part.Columns[0].Form == columnar.Constant:
			numbers.Columns[i] = columnar.Of(a, columnar.Int, p.table.Find(a, part.Slice(a, 0, 1))).Repeat(a, 0, keys.Len)
		default:
			numbers.Columns[i] = columnar.Of(a, columnar.Int, p.table.Find(a, part))
		}
	}
	return f.combined.Find(a, numbers)
}

// values returns the distinct values of each part's columns, by column.
func (f *factors) values(a *columnar.Arena) []*columnar.Vector {
	if f.frozen != nil {
		return f.frozen
	}
	values := a.Vectors(f.width)
	for _, p := range f.parts {
		if p.table != nil {
			for c, v := range p.table.Keys(a, 0, p.table.Len()).Columns {
				values[p.columns[c]] = v.Flatten(a)
			}
		}
	}
	return values
}

func (f *factors) freeze() {
	f.frozen = f.values(nil)
	for _, v := range f.frozen {
		if v != nil {
			v.Frozen = true
		}
	}
}

func (f *factors) keys(a *columnar.Arena, from, to int) *columnar.Batch {
	keys, values := a.Batch(f.width, to-from), f.values(a)
	for i, numbers := range f.combined.Keys(a, from, to).Columns {
		for _, column := range f.parts[i].columns {
			if keys.Columns[column] = numbers; values[column] != nil {
				keys.Columns[column] = columnar.NewDictionary(a, values[column], columnar.Values[int32](numbers))
			}
		}
	}
	return keys
}
