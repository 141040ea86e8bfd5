package analyzer

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// aggregate puts an aggregation under the select list, and rewrites the items
// over its results.
func (b *selection) aggregate(input *relation, group *logical.Group) *grouping {
	g := b.newGrouping(input, b.groupKeys(input, group), group.Sets)
	for _, it := range b.items {
		outer := b.enter(exprOrigin(it.source))
		for _, call := range tree.Collect[*expr.Aggregate](it.value) {
			if alias := b.aliasIn(call); alias != nil {
				b.fail(sqlerr.Unsupported+".LATERAL_COLUMN_ALIAS_IN_AGGREGATE_FUNC", "The alias `%s` cannot be aggregated in the list that defines it.", alias.name)
			}
		}
		if key := g.key(it.value); key != nil {
			it.value = key
		} else {
			it.value = b.lift(g, it.value)
		}
		b.leave(outer)
	}
	b.plan = g.plan
	return g
}

// groupKeys resolves GROUP BY. A name there is an input column or else an alias.
func (b *selection) groupKeys(input *relation, group *logical.Group) []expr.Expr {
	r := b.resolver(input)
	r.names = append(r.names, b.itemNamed)
	if len(group.Keys) == 1 && r.isAll(group.Keys[0]) {
		return b.inferredKeys()
	}
	var selected []*expr.Subquery
	for _, it := range b.items {
		selected = append(selected, tree.Collect[*expr.Subquery](it.value)...)
	}
	var keys []expr.Expr
	for _, source := range group.Keys {
		outer := b.enter(exprOrigin(source))
		for _, key := range b.keyValues(r, source) {
			key = expr.TransformUp(withSubqueriesOf(selected, key), b.inlined)
			if aggregates(key) {
				b.fail("GROUP_BY_AGGREGATE", "GROUP BY cannot contain an aggregate function.")
			}
			if alias := b.aliasIn(key); alias != nil {
				b.fail(sqlerr.Unsupported+".LATERAL_COLUMN_ALIAS_IN_GROUP_BY", "GROUP BY cannot name an item that uses the alias `%s`.", alias.name)
			}
			b.requireScalar(key, "UNSUPPORTED_EXPR_FOR_OPERATOR", "GROUP BY")
			keys = append(keys, key)
		}
		b.leave(outer)
	}
	return keys
}

// itemNamed is the namespace of the select list as GROUP BY sees it: the first item of a name, given or made up.
func (b *selection) itemNamed(name *expr.Name) (*column, []string) {
	matches := withName(b.aliases, name.Parts[0])
	for _, it := range b.items {
		if it.generated == nil && strings.EqualFold(it.name, name.Parts[0]) {
			matches = append(matches, &it.column)
		}
	}
	if len(matches) == 0 || name.Of != nil {
		return nil, nil
	}
	return matches[0], name.Parts[1:]
}

func (b *selection) keyValues(r *resolver, source expr.Expr) []expr.Expr {
	ordinal, ok := source.(*expr.Ordinal)
	if !ok || ordinal.OfInput {
		// A data frame lists its keys as items too. Sharing their values keeps a
		// volatile key equal to itself.
		if i := slices.IndexFunc(b.items, func(it *item) bool { return it.source == source }); i >= 0 && !contains[*expr.Star](source) {
			return []expr.Expr{b.itemAsKey(b.items[i])}
		}
		return r.values([]expr.Expr{source})
	}
	if ordinal.Position < 1 || ordinal.Position > len(b.items) {
		b.fail("GROUP_BY_POS_OUT_OF_RANGE", "GROUP BY %d is outside the select list, which has %d items.", ordinal.Position, len(b.items))
	}
	it := b.items[ordinal.Position-1]
	if aggregates(it.value) {
		b.fail("GROUP_BY_POS_AGGREGATE", "GROUP BY %d refers to the aggregate %s.", ordinal.Position, it.name)
	}
	return []expr.Expr{b.itemAsKey(it)}
}

func (b *selection) itemAsKey(it *item) expr.Expr {
	if it.generated != nil {
		b.fail("UNSUPPORTED_GENERATOR", "GROUP BY cannot name a generator. Move it to a subquery.")
	}
	return it.attr
}

// inlined replaces the column of an item with its value.
func (b *selection) inlined(e expr.Expr) expr.Expr {
	attr, ok := e.(*expr.Attribute)
	if !ok {
		return e
	}
	if it := b.byID[attr.ID]; it != nil {
		return it.value
	}
	for _, it := range b.items {
		if slices.ContainsFunc(it.generated, func(c *column) bool { return c.attr == attr }) {
			b.itemAsKey(it)
		}
	}
	return e
}

// isAll reports whether e is the word ALL, with no column of that name.
func (r *resolver) isAll(e expr.Expr) bool {
	name, ok := e.(*expr.Name)
	if !ok || !strings.EqualFold(name.String(), "all") || name.Of != nil {
		return false
	}
	c, _ := r.lookup(name)
	return c == nil
}

// inferredKeys returns the keys of GROUP BY ALL: the items without aggregates.
func (b *selection) inferredKeys() (keys []expr.Expr) {
	for _, it := range b.items {
		if it.generated == nil && !aggregates(it.value) && !contains[*expr.Windowed](it.value) && b.aliasIn(it.value) == nil {
			keys = append(keys, it.value)
		}
	}
	if keys == nil && slices.ContainsFunc(b.items, func(it *item) bool { return b.readsRows(it.value) }) {
		b.fail("UNRESOLVED_ALL_IN_GROUP_BY", "GROUP BY ALL finds no item without an aggregate. List the keys.")
	}
	return keys
}

// readsRows reports whether e reads a column of the input outside any aggregate.
func (b *selection) readsRows(e expr.Expr) bool {
	switch e := e.(type) {
	case *expr.Aggregate:
		return false
	case *expr.Attribute:
		return outputs(b.plan, e)
	default:
		return slices.ContainsFunc(e.Children(), b.readsRows)
	}
}
