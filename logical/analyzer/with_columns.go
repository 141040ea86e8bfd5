package analyzer

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

func (s scope) requireColumn(input *relation, name *expr.Name) {
	names, wanted := input.names(), name.Parts[0]
	if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }) {
		s.enter(name.Origin)
		s.fail(sqlerr.UnresolvedColumn+".WITH_SUGGESTION", "There is no column named `%s` to set.%s", wanted, sqlerr.Suggest(wanted, names))
	}
}

// withColumns replaces or appends columns.
func (s scope) withColumns(input *relation, aliases []expr.Expr) *relation {
	b := &selection{scope: s, plan: input.plan, byID: map[expr.ID]*item{}}
	r := s.resolver(input)
	for _, alias := range aliases {
		b.add(r, alias)
	}
	for _, it := range b.items {
		if aggregates(it.value) {
			s.enter(exprOrigin(it.source))
			s.requireScalar(it.value, "MISSING_GROUP_BY", "A new column without GroupBy or Over")
		}
	}
	layer := input.layer
	var added []*column
	extends := layer != nil && layer.project == input.plan && layer.extend(b)
	if extends {
		for _, it := range b.items {
			added = append(added, &it.column)
		}
	} else {
		var project *logical.Project
		project, added = b.finish()
		layer = newColumnLayer(project)
	}
	result := input.showing(layer.project, input.columns)
	result.layer, result.list = layer, input.columnList()
	for _, c := range added {
		result.replaceOrAppend(c)
	}
	if !extends {
		layer.project.Items = append(visible(input, result.columns, added), layer.project.Items...)
	}
	if replacedNone := len(result.columns) == len(input.columns)+len(added); replacedNone {
		result.beneath, result.grouping = input.beneath, input.grouping
	}
	return result
}

// replaceOrAppend puts a column in the place of those with its name or, if there are none, last.
func (r *relation) replaceOrAppend(c *column) {
	namesakes := r.named(c.name)
	if len(namesakes) == 0 {
		r.append(c)
		return
	}
	r.columns, r.list = slices.Clone(r.columns), nil
	for i, other := range r.columns {
		if slices.Contains(namesakes, other) {
			r.columns[i] = c
		}
	}
}

// visible returns, once each, the columns that are not new.
func visible(input *relation, columns, added []*column) []expr.Expr {
	items := make([]expr.Expr, 0, len(columns))
	seen := make(expr.IDSet, len(columns))
	for _, c := range columns[:len(input.columns)] {
		if !seen[c.attr.ID] && !slices.Contains(added, c) {
			items, seen[c.attr.ID] = append(items, c.attr), true
		}
	}
	return items
}

// A columnLayer is the projection that a WithColumn call made, which the next calls add their columns to. With a
// projection each, a chain of n calls would list n²/2 columns.
type columnLayer struct {
	project     *logical.Project
	definitions map[expr.ID]expr.Expr
}

// A column that reads one of its own layer repeats that one's definition, which the evaluator then computes once. That
// pays only where a new layer would list many columns, and while the expression stays small.
const (
	minItemsToRepeat  = 32
	maxSizeWithRepeat = 48
)

func newColumnLayer(project *logical.Project) *columnLayer {
	layer := &columnLayer{project, map[expr.ID]expr.Expr{}}
	for _, item := range project.Items {
		if alias, ok := item.(*expr.Alias); ok {
			layer.definitions[alias.ID] = alias.Input
		}
	}
	return layer
}

// extend adds the items of a selection, if it can.
func (l *columnLayer) extend(b *selection) bool {
	values := make([]expr.Expr, len(b.items))
	for i, it := range b.items {
		if it.generated != nil || b.aliasIn(it.value) != nil {
			return false
		}
		if values[i] = l.inTermsOfInput(it.value, b.measure); values[i] == nil {
			return false
		}
	}
	l.project.Input, values = extractWindows(l.project.Input, values)
	for i, it := range b.items {
		l.project.Items = append(l.project.Items, &expr.Alias{Input: values[i], Name: it.name, ID: it.attr.ID})
		l.definitions[it.attr.ID] = values[i]
	}
	return true
}

// inTermsOfInput returns e without the columns that the layer defines, or nil.
func (l *columnLayer) inTermsOfInput(e expr.Expr, size func(expr.Expr) int) expr.Expr {
	isDefined := func(e expr.Expr) bool {
		column, ok := e.(*expr.Attribute)
		return ok && l.definitions[column.ID] != nil
	}
	if !tree.Exists(e, isDefined) {
		return e
	}
	if len(l.project.Items) < minItemsToRepeat || !isRepeatable(e) {
		return nil
	}
	e = expr.TransformUp(e, func(e expr.Expr) expr.Expr {
		if isDefined(e) {
			return l.definitions[e.(*expr.Attribute).ID]
		}
		return e
	})
	if size(e) > maxSizeWithRepeat || !isRepeatable(e) {
		return nil
	}
	return e
}

// isRepeatable reports whether every part of e has one value for each row, which the evaluator shares among its copies.
func isRepeatable(e expr.Expr) bool {
	return !expr.IsVolatile(e) && !contains[*expr.Subquery](e) && !contains[*expr.Lambda](e) && !contains[*expr.RowPosition](e)
}
