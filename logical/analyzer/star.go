package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/sqlerr"
)

// star returns the columns, or the fields of a struct, that a star stands for.
func (r *resolver) star(star *expr.Star) []*item {
	defer r.leave(r.enter(star.Origin))
	items := r.starItems(star)
	for i, name := range star.Except {
		items = r.except(items, name, star.Except[:i])
	}
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.name
	}
	r.spellings[star] = strings.Join(names, ", ")
	return items
}

func (r *resolver) starItems(star *expr.Star) []*item {
	if len(star.Qualifier) == 0 {
		return itemsOf(r.input.columns)
	}
	if len(star.Qualifier) == 1 {
		if items := r.tableItems(star.Qualifier[0]); items != nil {
			return items
		}
	} else if columns := r.inStoredTable(slices.Concat(r.input.hidden, r.input.columns), star.Qualifier); columns != nil {
		return itemsOf(columns)
	}
	name := &expr.Name{Parts: star.Qualifier, Origin: star.Origin}
	c, fields := r.lookup(name)
	if c == nil {
		if value := r.metadataNamed(name); value != nil {
			return r.fieldItems(value)
		}
		tables := make([]string, len(r.input.columns))
		for i, c := range r.input.columns {
			tables[i] = cmp.Or(c.table, c.name)
		}
		r.fail("CANNOT_RESOLVE_STAR_EXPAND", "There is no table or struct named `%s`.%s", name, sqlerr.Suggest(name.String(), tables))
	}
	return r.fieldItems(r.reference(name, c, fields))
}

// tableItems returns the columns of a table of this query or of an enclosing one.
func (r *resolver) tableItems(table string) []*item {
	columns := func(input *relation) []*column { return inTable(slices.Concat(input.hidden, input.columns), table) }
	if own := columns(r.input); own != nil {
		return itemsOf(own)
	}
	for outer := r.outer; outer != nil; outer = outer.resolver.outer {
		if found := columns(outer.resolver.input); found != nil {
			items := itemsOf(found)
			for i, c := range found {
				items[i].renames = true
				r.outerUses = append(r.outerUses, outerUse{outer.since, c.attr})
			}
			return items
		}
	}
	return nil
}

func itemsOf(columns []*column) []*item {
	items := make([]*item, len(columns))
	for i, c := range columns {
		items[i] = &item{column: column{table: c.table, name: c.name}, value: c.attr}
	}
	return items
}

func (a *analyzer) fieldItems(record expr.Expr) []*item {
	if record.Type().Kind != columnar.KindStruct {
		a.fail("INVALID_USAGE_OF_STAR_OR_REGEX", "Only a table or a struct has fields to expand, not a value of type %s.", record.Type())
	}
	items := make([]*item, len(record.Type().Fields))
	for i, field := range record.Type().Fields {
		items[i] = &item{column: column{name: field.Name}, value: &expr.GetField{Input: record, Index: i}}
	}
	return items
}

// except removes a column from items, or a field from within one.
func (r *resolver) except(items []*item, name *expr.Name, earlier []*expr.Name) []*item {
	defer r.leave(r.enter(name.Origin))
	if slices.ContainsFunc(earlier, func(other *expr.Name) bool {
		n := min(len(name.Parts), len(other.Parts))
		return slices.EqualFunc(name.Parts[:n], other.Parts[:n], strings.EqualFold)
	}) {
		r.fail("EXCEPT_OVERLAPPING_COLUMNS", "EXCEPT names `%s`, or a part of it, twice.", name)
	}
	listed := &relation{}
	for _, item := range items {
		attr, isColumn := item.value.(*expr.Attribute)
		if !isColumn {
			attr = expr.NewAttribute(item.name, item.value.Type())
		}
		listed.columns = append(listed.columns, &column{item.table, item.name, attr})
	}
	c, fields := r.find(listed, name.Parts)
	if c == nil {
		r.scope.resolver(listed).unresolved(name)
	}
	return r.without(items, slices.Index(listed.columns, c), fields)
}

// without removes item i or, if there is a path, the field at that path within it.
func (a *analyzer) without(items []*item, i int, path []string) []*item {
	if len(path) == 0 {
		return slices.Delete(items, i, i+1)
	}
	record := items[i].value
	if record.Type().Kind != columnar.KindStruct {
		a.fail("INVALID_EXTRACT_BASE_FIELD_TYPE", "`%s` is not a struct, so EXCEPT cannot remove a part of it.", items[i].name)
	}
	var fields []expr.Expr
	for _, field := range a.without(a.fieldItems(record), a.fieldIndex(record.Type().Fields, path[0]), path[1:]) {
		fields = append(fields, &expr.Alias{Input: field.value, Name: field.name})
	}
	items[i].value = a.call("struct", fields...)
	return items
}
