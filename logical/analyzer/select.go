package analyzer

import (
	"cmp"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// An item is one column of a select list. Its attr is the column that it defines.
type item struct {
	column
	source expr.Expr // as it was written
	value  expr.Expr
	// renames is set if the item needs a column of its own even where its value is one.
	renames bool
	// computed is set once the plan outputs attr.
	computed bool
	// generated, unless nil, are the columns of an item whose value is a generator.
	generated []*column
}

// A selection builds the plan of a select list, in SQL's order: aggregation,
// HAVING, generators, windows, QUALIFY, and the list itself.
type selection struct {
	scope
	plan  logical.Plan
	items []*item
	// aliases are the items so far that later ones may name, and byID finds them.
	aliases []*column
	byID    map[expr.ID]*item
	// qualifies is the condition of QUALIFY, or nil.
	qualifies expr.Expr
}

// selectFrom resolves a select list. Group is nil without GROUP BY and HAVING.
func (s scope) selectFrom(input *relation, list []expr.Expr, group *logical.Group) *relation {
	return s.selectQualified(input, list, group, nil)
}

// selectQualified is selectFrom with the condition of QUALIFY, unless that is nil.
func (s scope) selectQualified(input *relation, list []expr.Expr, group *logical.Group, qualify expr.Expr) *relation {
	input, list, group = s.withTimeWindow(input, list, group)
	b := &selection{scope: s, plan: input.plan, byID: map[expr.ID]*item{}}
	r := s.resolver(input)
	r.names = append(r.names, b.lateralAlias)
	for _, e := range list {
		b.add(r, e)
	}
	var g *grouping
	if group == nil && slices.ContainsFunc(b.items, func(it *item) bool { return aggregates(it.value) }) {
		group = &logical.Group{}
	}
	if group != nil {
		g = b.aggregate(input, group)
	}
	for _, it := range b.items {
		if attr, ok := it.value.(*expr.Attribute); ok && !it.renames && b.byID[attr.ID] == nil {
			it.attr, it.computed = attr, true
		}
	}
	if group != nil && group.Having != nil {
		condition := b.prepare(b.having(g, group.Having))[0]
		b.plan = &logical.Filter{Condition: condition, Input: b.plan}
	}
	if qualify != nil {
		b.qualifies = b.qualifying(r, g, qualify)
	}
	result := input.showing(b.finish())
	result.grouping = g
	return result
}

// add resolves one entry of the list, which may be several items.
func (b *selection) add(r *resolver, source expr.Expr) {
	e := r.unfolded(source)
	if star, ok := e.(*expr.Star); ok {
		for _, it := range r.star(star) {
			it.source = star
			b.append(it)
		}
		return
	}
	var names []string
	switch alias := e.(type) {
	case *expr.Alias:
		names, e = []string{alias.Name}, r.unfolded(alias.Input)
	case *expr.MultiAlias:
		names, e = alias.Names, alias.Input
	}
	defer b.leave(b.enter(exprOrigin(source)))
	uses := len(b.outerUses)
	it := &item{source: source, value: r.expr(e)}
	it.renames = names != nil || len(b.outerUses) > uses
	switch generator, generates := it.value.(*expr.Generator); {
	case generates:
		it.generated = b.generatedColumns(generator, "", names)
		b.items, b.aliases = append(b.items, it), append(b.aliases, it.generated...)
	case len(names) > 1:
		b.fail("MULTI_ALIAS_WITHOUT_GENERATOR", "Only a generator can have several aliases.")
	case names != nil:
		it.name = names[0]
		b.append(it)
		b.aliases = append(b.aliases, &it.column)
	default:
		it.name = b.title(e)
		if name, ok := e.(*expr.Name); ok && !it.renames {
			if c, fields := r.names[0](name); c != nil && len(fields) == 0 {
				it.table = c.table
			} else if c != nil {
				b.aliases = append(b.aliases, &it.column) // A field is named as if by AS.
			}
		} else {
			it.renames = true
		}
		b.append(it)
		b.noteTitle(e, it)
	}
}

func (b *selection) append(it *item) {
	it.attr = expr.NewAttribute(it.name, it.value.Type())
	b.items, b.byID[it.attr.ID] = append(b.items, it), it
}

// lateralAlias is the namespace of the aliases earlier in the list.
func (b *selection) lateralAlias(name *expr.Name) (*column, []string) {
	matches := withName(b.aliases, name.Parts[0])
	if len(matches) == 0 || name.Of != nil {
		return nil, nil
	}
	if len(matches) > 1 {
		b.fail("AMBIGUOUS_LATERAL_COLUMN_ALIAS", "The select list has %d aliases named `%s`.", len(matches), name.Parts[0])
	}
	return matches[0], name.Parts[1:]
}

// aliasIn returns an item that e names, or nil.
func (b *selection) aliasIn(e expr.Expr) *item {
	for _, attr := range tree.Collect[*expr.Attribute](e) {
		if it := b.byID[attr.ID]; it != nil {
			return it
		}
	}
	return nil
}

// prepare adds to the plan the items that the expressions name and their window
// functions, and returns what is left to compute.
func (b *selection) prepare(list ...expr.Expr) []expr.Expr {
	var needed []*item
	for _, e := range list {
		for node := range tree.All(e) {
			if attr, ok := node.(*expr.Attribute); ok && b.byID[attr.ID] != nil {
				needed = append(needed, b.byID[attr.ID])
			}
		}
	}
	for _, it := range needed {
		if !it.computed {
			it.computed = true
			value := b.prepare(it.value)[0]
			b.plan = extended(b.plan, &expr.Alias{Input: value, Name: it.name, ID: it.attr.ID})
		}
	}
	b.plan, list = extractWindows(b.plan, list)
	return list
}

// finish returns the projection of the items, and their columns.
func (b *selection) finish() (*logical.Project, []*column) {
	var columns []*column
	for _, it := range b.items {
		if it.generated == nil {
			columns = append(columns, &it.column)
			continue
		}
		generator := b.prepare(it.value)[0]
		b.plan = &logical.Generate{Generator: generator, Generated: attributes(it.generated), Input: b.plan}
		columns = append(columns, it.generated...)
	}
	if b.qualifies != nil {
		b.applyQualify()
	}
	pending := func() []*item {
		return keep(b.items, func(it *item) bool { return it.generated == nil && !it.computed })
	}
	for _, it := range pending() {
		if b.aliasIn(it.value) != nil {
			it.value = b.prepare(it.value)[0]
		}
	}
	rest := pending()
	values := make([]expr.Expr, len(rest))
	for i, it := range rest {
		values[i] = it.value
	}
	definitions := make(map[expr.ID]expr.Expr, len(columns))
	for i, value := range b.prepare(values...) {
		definitions[rest[i].attr.ID] = &expr.Alias{Input: value, Name: rest[i].name, ID: rest[i].attr.ID}
	}
	project, listed := &logical.Project{Input: b.plan}, make(expr.IDSet, len(columns))
	for _, c := range columns {
		if !listed[c.attr.ID] {
			listed[c.attr.ID] = true
			project.Items = append(project.Items, cmp.Or(definitions[c.attr.ID], expr.Expr(c.attr)))
		}
	}
	return project, columns
}

// having resolves a HAVING condition. As the SQL standard says, a name there
// means an input column if that is grouped, and only otherwise an item.
func (b *selection) having(g *grouping, condition expr.Expr) expr.Expr {
	defer b.leave(b.enter(exprOrigin(condition)))
	output := &relation{}
	for _, it := range b.items {
		if it.generated == nil {
			output.columns = append(output.columns, &it.column)
		}
	}
	grouped, inputs := expr.References(g.keys.Items...), b.columnsIn(g.input)
	r := b.resolver(output)
	r.names = slices.Insert(r.names, 0, func(name *expr.Name) (*column, []string) {
		if c, fields := inputs(name); c != nil && grouped[c.attr.ID] {
			return c, fields
		}
		return nil, nil
	})
	r.grouping, r.fallsBack = g, true
	for {
		uses := len(b.outerUses)
		lifted, loose := b.tryLift(g, r.value(condition))
		if loose == nil {
			b.requireScalar(lifted, sqlerr.Unsupported, "HAVING")
			return b.cast(lifted, columnar.Boolean)
		}
		if !grouped[loose.ID] {
			b.ungrouped(g, loose)
		}
		// The column is only a part of a key, so its name must mean an item.
		delete(grouped, loose.ID)
		b.outerUses = b.outerUses[:uses]
	}
}
