package grouping

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// maxCascade is the most grouping sets, and keys, for which each set gets a plan.
const maxCascade = 64

// Cascade computes each grouping set from the groups of a finer one, instead of
// from a copy of every row.
//
//	Aggregate (Expand [a, b], [a], [])  =>  Let ab, Let a from ab: Union ab, a, (total from a)
func Cascade(a *logical.Aggregate) logical.Plan {
	expand, ok := a.Input.(*logical.Expand)
	if !ok || len(expand.Projections) > maxCascade || !rewrite.AllFunctions(a.Aggregates, canStage) ||
		logical.AnyExpr(expand, expr.IsVolatile) || slices.ContainsFunc(a.Keys, rewrite.Computes) {
		return a
	}
	c := &cascade{}
	for _, projection := range expand.Projections {
		if !c.addSet(a, rewrite.Pairing(expand.Columns, projection)) {
			return a
		}
	}
	ordered := slices.Clone(c.sets)
	slices.SortStableFunc(ordered, func(x, y *groupingSet) int { return cmp.Compare(bits.OnesCount64(y.keys), bits.OnesCount64(x.keys)) })
	if !c.setsDiffer() || bits.OnesCount64(ordered[0].keys) < len(c.keys.Items) {
		return a
	}
	for i, set := range ordered {
		for _, finer := range ordered[:i] {
			if finer.keys&set.keys == set.keys {
				set.parent = finer
			}
		}
		if set.parent != nil {
			set.parent.feeds = true
		}
	}
	var lets []*logical.Let
	for _, set := range ordered {
		if c.plan(set, expand.Input); set.feeds {
			lets = append(lets, set.let)
		}
	}
	union := &logical.Union{Columns: expr.NewAttributes(expr.Schema(a.Output()))}
	for _, set := range c.sets {
		union.Inputs = append(union.Inputs, c.results(set))
	}
	return rewrite.Within(lets, rewrite.Rename(a.Output(), union))
}

// A cascade is an aggregate over an Expand, spelled in terms of the Expand's input.
type cascade struct {
	// keys are all that any set groups by.
	keys      expr.Index
	functions []expr.Expr
	sets      []*groupingSet
}

type groupingSet struct {
	// values are the aggregate's keys in this set, each a constant or one of cascade.keys.
	values []expr.Expr
	// keys has a bit for each of cascade.keys among them.
	keys uint64
	// parent is the set that this one is computed from, and feeds says that it is one.
	parent *groupingSet
	feeds  bool
	// let defines the set's keys, then its states if it feeds, and otherwise its results.
	let *logical.Let
}

// addSet fails unless the set aggregates the same values as the others.
func (c *cascade) addSet(a *logical.Aggregate, projection rewrite.Substitution) bool {
	functions := projection.All(a.Aggregates)
	if len(c.sets) > 0 && !slices.EqualFunc(functions, c.functions, expr.Equal) {
		return false
	}
	set := &groupingSet{}
	for _, key := range a.Keys {
		value := projection.Apply(expr.Unaliased(key))
		if _, constant := value.(*expr.Literal); !constant {
			set.keys |= 1 << c.keys.Add(value)
		}
		set.values = append(set.values, value)
	}
	c.functions, c.sets = functions, append(c.sets, set)
	return len(c.keys.Items) <= maxCascade
}

// setsDiffer reports whether constants keep the groups of any two sets apart.
func (c *cascade) setsDiffer() bool {
	for i, a := range c.sets {
		for _, b := range c.sets[:i] {
			if slices.EqualFunc(a.values, b.values, mayEqual) {
				return false
			}
		}
	}
	return true
}

func mayEqual(a, b expr.Expr) bool {
	x, isConstant := a.(*expr.Literal)
	y, alsoConstant := b.(*expr.Literal)
	return !isConstant || !alsoConstant || columnar.Compare(x.Value, 0, y.Value, 0) == 0
}

// place returns where key i is among the set's columns.
func (s *groupingSet) place(i int) int { return bits.OnesCount64(s.keys & (1<<i - 1)) }

// plan defines a set, whose parent has been defined.
func (c *cascade) plan(set *groupingSet, rows logical.Plan) {
	if set.parent != nil {
		rows = rewrite.NewRef(set.parent.let)
	}
	a, columns := &logical.Aggregate{Input: rows}, rows.Output()
	for i, key := range c.keys.Items {
		if set.keys&(1<<i) == 0 {
			continue
		}
		if set.parent != nil {
			key = columns[set.parent.place(i)]
		}
		a.Keys = append(a.Keys, expr.NewAlias(key, "key"))
	}
	if len(a.Keys) == 0 { // no rows must make no group
		a.Keys = []expr.Expr{expr.NewAlias(expr.BoolLiteral(true), "total")}
	}
	for i, item := range c.functions {
		f := rewrite.Function(item)
		if set.parent != nil {
			f = merge(f, columns[len(columns)-len(c.functions)+i])
		}
		if set.feeds {
			f = partial(f)
		}
		a.Aggregates = append(a.Aggregates, expr.NewAlias(f, expr.Output(item).Name))
	}
	set.let = rewrite.NewLet("groups", a)
}

// results returns the set's rows of the original aggregate.
func (c *cascade) results(set *groupingSet) logical.Plan {
	groups := set.let.Definition
	if set.feeds {
		groups = rewrite.NewRef(set.let)
	}
	columns := groups.Output()
	var items []expr.Expr
	for _, value := range set.values {
		if i := c.keys.Find(value); i >= 0 {
			items = append(items, columns[set.place(i)])
		} else {
			items = append(items, expr.NewAlias(value, "constant"))
		}
	}
	for i, column := range columns[len(columns)-len(c.functions):] {
		if set.feeds {
			items = append(items, expr.NewAlias(finish(rewrite.Function(c.functions[i]), column), column.Name))
		} else {
			items = append(items, column)
		}
	}
	return rewrite.Project(items, groups)
}
