package analyzer

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// A namespace finds the column that a name starts with, and the fields that the
// rest of the name reads from it. The column is nil if there is none.
type namespace func(*expr.Name) (c *column, fields []string)

// columnsIn returns the namespace of a relation.
func (a *analyzer) columnsIn(r *relation) namespace {
	return func(name *expr.Name) (*column, []string) {
		if name.Of != nil {
			return a.columnOfFrame(name, r)
		}
		return a.find(r, name.Parts)
	}
}

// find prefers, as Spark does, table.column to column.field.
func (a *analyzer) find(r *relation, parts []string) (*column, []string) {
	for n := min(len(parts)-1, 3); n >= 2; n-- {
		if matches := a.inStoredTable(slices.Concat(r.named(parts[n]), withName(r.hidden, parts[n])), parts[:n]); len(matches) > 0 {
			return a.only(matches, parts[n]), parts[n+1:]
		}
	}
	if len(parts) > 1 && parts[0] != "" {
		matches := r.namedIn(parts[0], parts[1])
		if len(matches) == 0 {
			matches = inTable(withName(r.hidden, parts[1]), parts[0])
		}
		if len(matches) > 0 {
			return a.only(matches, parts[1]), parts[2:]
		}
	}
	return a.only(r.named(parts[0]), parts[0]), parts[1:]
}

// only returns the one column that a name means. Among names that differ just in
// letter case, it is the one spelled exactly so, if both came from one file.
func (a *analyzer) only(matches []*column, name string) *column {
	if len(matches) == 0 {
		return nil
	}
	if !slices.ContainsFunc(matches, func(c *column) bool { return c.attr.ID != matches[0].attr.ID }) {
		return matches[0]
	}
	exact := keep(matches, func(c *column) bool { return c.name == name })
	if len(exact) != 1 || slices.ContainsFunc(matches, func(c *column) bool { return !a.caseTwins[c.attr.ID] }) {
		a.ambiguous(name, matches)
	}
	return exact[0]
}

func (a *analyzer) ambiguous(name string, matches []*column) {
	if slices.ContainsFunc(matches, func(c *column) bool { return c.table == "" || len(inTable(matches, c.table)) > 1 }) {
		a.fail(sqlerr.AmbiguousReference, "There are %d columns named `%s`. Rename them, or give each side of a join a name with AS and qualify "+
			"the column. A data frame's Col method also picks its own.", len(matches), name)
	}
	a.fail(sqlerr.AmbiguousReference, "The name `%s` is ambiguous: it could be any of %v.", name, matches)
}

// columnOfFrame finds, among the columns of r, the one that came from the data
// frame name.Of. If that frame is on both sides of a join, it means the side that
// is the frame itself.
func (a *analyzer) columnOfFrame(name *expr.Name, r *relation) (*column, []string) {
	var matches, operands []*column
	var fields []string
	for _, occurrence := range a.occurrences[name.Of.(logical.Plan)] {
		var c *column
		if c, fields = a.find(occurrence, name.Parts); c == nil {
			return nil, nil
		}
		same := func(other *column) bool { return other.attr.ID == c.attr.ID }
		if slices.ContainsFunc(r.columns, same) || slices.ContainsFunc(r.hidden, same) {
			if matches = append(matches, c); occurrence.joined {
				operands = append(operands, c)
			}
		}
	}
	switch {
	case len(matches) == 0:
		return nil, nil
	case len(matches) == 1:
		return matches[0], fields
	case len(operands) != 1:
		a.ambiguousSelfJoin(name)
	}
	a.guessed = name
	return operands[0], fields
}

func (a *analyzer) ambiguousSelfJoin(name *expr.Name) {
	a.at = name.Origin
	a.fail("AMBIGUOUS_COLUMN_REFERENCE", "The column `%s` is on both sides of a join. Name the sides with As, and qualify it.", name)
}

// nullaryFunctions may be written without parentheses.
var nullaryFunctions = map[string]string{
	"current_date": "current_date", "current_time": "current_time", "current_timestamp": "current_timestamp",
	"current_user": "current_user", "user": "user", "session_user": "session_user", "grouping__id": "grouping_id",
}

// name resolves a name as a lambda's parameter, a column of this query, a column
// of an enclosing query, or whatever else it may stand for.
func (r *resolver) name(name *expr.Name) expr.Expr {
	if c, fields := r.lookup(name); c != nil {
		return r.reference(name, c, fields)
	}
	if value := r.metadataNamed(name); value != nil {
		return value
	}
	if function := nullaryFunctions[strings.ToLower(name.String())]; function != "" {
		r.spellings[name] = function + "()"
		return r.value(&expr.Invoke{Name: function, Origin: name.Origin})
	}
	for outer := r.outer; outer != nil; outer = outer.resolver.outer {
		if c, fields := outer.resolver.column(name); c != nil {
			r.outerUses = append(r.outerUses, outerUse{outer.since, c.attr})
			return r.reference(name, c, fields)
		}
	}
	if value := r.variable(name); value != nil {
		return value
	}
	if name.Otherwise != nil {
		return r.value(expr.Unaliased(r.unfolded(name)))
	}
	r.unresolved(name)
	return nil
}

func (r *resolver) lookup(name *expr.Name) (*column, []string) {
	for _, param := range slices.Backward(r.params) {
		if name.Of == nil && strings.EqualFold(param.Name, name.Parts[0]) {
			return &column{name: param.Name, attr: param}, name.Parts[1:]
		}
	}
	return r.column(name)
}

func (r *resolver) column(name *expr.Name) (*column, []string) {
	for _, find := range r.names {
		if c, fields := find(name); c != nil {
			return c, fields
		}
	}
	return nil, nil
}

// unfolded returns the SQL that a data frame's string holds, unless the string
// names a column, and a name with its dots settled. It returns any other expression as it is.
func (r *resolver) unfolded(e expr.Expr) expr.Expr {
	name, ok := e.(*expr.Name)
	if !ok {
		return e
	}
	if name.Otherwise == nil {
		return r.settleDots(name)
	}
	defer r.leave(r.enter(name.Origin))
	if c, _ := r.lookup(name); c != nil {
		return e
	}
	parsed, err := name.Otherwise()
	r.refuse(sqlerr.At(name.Origin, err))
	return parsed
}

func (r *resolver) reference(name *expr.Name, c *column, fields []string) expr.Expr {
	if own := len(fields) + 1; own < len(name.Parts) {
		r.spellings[name] = strings.Join(name.Parts[len(name.Parts)-own:], ".")
	}
	e := expr.Expr(c.attr)
	for _, field := range fields {
		e = r.subscript(e, expr.StringLiteral(field))
	}
	return e
}

func (r *resolver) unresolved(name *expr.Name) {
	if name.Of != nil && r.occurrences[name.Of.(logical.Plan)] == nil {
		r.fail("CANNOT_RESOLVE_DATAFRAME_COLUMN", "The column `%s` belongs to a data frame that is not part of this one.", name)
	}
	candidates := make([]string, len(r.input.columns))
	for i, c := range r.input.columns {
		if candidates[i] = c.name; len(name.Parts) > 1 {
			candidates[i] = c.String()
		}
	}
	if len(candidates) == 0 {
		r.fail(sqlerr.UnresolvedColumn+".WITHOUT_SUGGESTION", "There is no column named `%s`.", name)
	}
	r.fail(sqlerr.UnresolvedColumn+".WITH_SUGGESTION", "There is no column named `%s`.%s", name, sqlerr.Suggest(name.String(), candidates))
}
