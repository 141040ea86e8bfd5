package grouping

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/cost"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// BeforeJoins aggregates one side of a join first, where the estimates say that the
// join and the final grouping then see far fewer rows. Functions that differ only in
// their conditions likewise start as one, grouped by what the conditions read.
//
//	Aggregate [c.name] sum(o.x) (Join c o)  =>  Aggregate [c.name] merge (Join c (Aggregate [o.c] partial sum(o.x) o))
func BeforeJoins(model *cost.Model, root logical.Plan) logical.Plan {
	return rewrite.Bottom(func(a *logical.Aggregate) logical.Plan {
		if !rewrite.AllFunctions(a.Aggregates, canMove) {
			return a
		}
		e := newEager(model, a)
		if _, joins := a.Input.(*logical.Join); (!joins || len(a.Keys) == 0) && len(e.partials.Items) == len(e.functions) {
			return a
		}
		rows := model.Rows(a.Input)
		work := rows * groupingCost(model, a.Input, a.Keys, len(a.Aggregates))
		e.consider(a.Input, rows, work)
		if e.explore(a.Input, rows, work); e.best == nil {
			return a
		}
		return e.apply()
	})(root)
}

func canMove(f *expr.Aggregate) bool { return canStage(f) && !expr.NeedsGuard(f) }

// An eager is the search for where to start one aggregate.
type eager struct {
	model     *cost.Model
	aggregate *logical.Aggregate
	// functions have any condition on their argument moved into their Filter.
	functions []*expr.Aggregate
	// partials are their first stages, without the filters.
	partials expr.Index
	// arguments are what those read.
	arguments expr.IDSet
	// above are the columns that keys, filters and the joins passed so far read.
	above expr.IDSet

	best   logical.Plan
	keys   []expr.Expr
	saving float64
}

func newEager(model *cost.Model, a *logical.Aggregate) *eager {
	e := &eager{model: model, aggregate: a, arguments: expr.IDSet{}, above: expr.References(a.Keys...)}
	// A min or max of the smaller side of the join can wait for the final stage.
	var foreign expr.IDSet
	if join, ok := a.Input.(*logical.Join); ok && len(a.Keys) > 0 && !rewrite.AllFunctions(a.Aggregates, rewrite.IgnoresDuplicates) {
		if foreign = expr.IDs(join.Right.Output()); model.Rows(join.Left) < model.Rows(join.Right) {
			foreign = expr.IDs(join.Left.Output())
		}
	}
	for _, item := range a.Aggregates {
		f := conditionAsFilter(rewrite.Function(item))
		e.functions = append(e.functions, f)
		if !rewrite.IgnoresDuplicates(f) || !rewrite.Reads(f, foreign) {
			e.partials.Add(unfiltered(f))
			e.arguments.AddReferences(unfiltered(f))
			e.above.AddReferences(f.Filter)
		} else {
			e.above.AddReferences(f)
		}
	}
	return e
}

// conditionAsFilter lets the condition and the value come from different tables.
//
//	sum(CASE WHEN c THEN x END)  =>  sum(x) FILTER (WHERE c)
func conditionAsFilter(f *expr.Aggregate) *expr.Aggregate {
	if len(f.Args) != 1 || f.Kernel.SeesNulls || f.Filter != nil {
		return f
	}
	choice, ok := f.Args[0].(*expr.Case)
	if !ok || len(choice.Args) != 3 || !rewrite.IsNull(choice.Default()) || expr.CanFail(choice.Args[1]) {
		return f
	}
	filtered := *f
	filtered.Args, filtered.Filter = choice.Args[1:2], choice.Args[0]
	return &filtered
}

// Costs for each row, in units of about one probe of a table that is in the cache.
const (
	probeCost    = 1.0
	functionCost = 0.4
	keyCost      = 0.4
	// longKeyCost is that of text with too many values to be grouped by its codes.
	longKeyCost = 3.0
	fewValues   = 1000
	// missCost is that of a table with more than cachedGroups.
	missCost     = 2.0
	cachedGroups = 50_000
	// groupCost is paid for each group: merging it across workers, and emitting it.
	groupCost = 6.0
	// margin is how many times its cost an early aggregate must be expected to save.
	margin = 1.25
)

func groupingCost(model *cost.Model, input logical.Plan, keys []expr.Expr, functions int) float64 {
	total := probeCost + functionCost*float64(functions)
	for _, key := range keys {
		if key.Type().Storage() == columnar.StoreView && model.Distinct(input, key) > fewValues {
			total += longKeyCost
		} else {
			total += keyCost
		}
	}
	if model.Groups(input, keys) > cachedGroups {
		total += missCost
	}
	return total
}

// explore considers the sides of a join. Run-time filters let through at most
// reaching rows of it, and its rows cost work further up.
func (e *eager) explore(p logical.Plan, reaching, work float64) {
	join, ok := p.(*logical.Join)
	if !ok || rewrite.HasHint(join) || rewrite.IsPinned(join.Condition) {
		return
	}
	side := e.sideWithArguments(join)
	if side == nil {
		return
	}
	e.above.AddReferences(join.Condition)
	reaching = min(reaching, e.model.Rows(side))
	if work += probeCost * reaching; min(e.model.Rows(join.Left), e.model.Rows(join.Right)) > cachedGroups {
		work += missCost * reaching
	}
	e.consider(side, reaching, work)
	e.explore(side, reaching, work)
}

// consider weighs starting the aggregate on the rows of p.
func (e *eager) consider(p logical.Plan, reaching, work float64) {
	keys := expr.List(rewrite.Where(p.Output(), func(column *expr.Attribute) bool { return e.above[column.ID] }))
	if len(keys) == 0 || len(rewrite.Where(keys, keepsValues)) < len(keys) {
		return
	}
	share := e.model.Groups(p, keys) / e.model.Rows(p)
	spent := reaching * (groupingCost(e.model, p, keys, len(e.partials.Items)) + share*groupCost)
	if saving := (1-share)*work - margin*spent; saving > e.saving {
		e.best, e.keys, e.saving = p, keys, saving
	}
}

// sideWithArguments returns the side of a join on which the functions can start, or nil.
func (e *eager) sideWithArguments(j *logical.Join) logical.Plan {
	has := func(side logical.Plan) bool {
		columns := expr.IDs(side.Output())
		for id := range e.arguments {
			if !columns[id] {
				return false
			}
		}
		return true
	}
	unpadded := j.Type.Unpadded()
	left, right := unpadded[0], unpadded[1]
	right = right || j.Type == logical.LeftJoin && !slices.ContainsFunc(e.functions, countsPadding)
	switch left, right = left && has(j.Left), right && has(j.Right); {
	case left && (!right || e.model.Rows(j.Left) >= e.model.Rows(j.Right)):
		return j.Left
	case right:
		return j.Right
	default:
		return nil
	}
}

// countsPadding reports whether a row of nulls may have an effect on the function.
func countsPadding(f *expr.Aggregate) bool {
	return f.Kernel.SeesNulls || !slices.ContainsFunc(f.Args, rewrite.IsColumn)
}

func unfiltered(f *expr.Aggregate) *expr.Aggregate {
	all := *f
	all.Filter = nil
	return &all
}

func (e *eager) apply() logical.Plan {
	early := &logical.Aggregate{Keys: e.keys, Input: e.best}
	for _, f := range e.partials.Items {
		early.Aggregates = append(early.Aggregates, expr.NewAlias(partial(f.(*expr.Aggregate)), "state"))
	}
	final := &logical.Aggregate{Keys: e.aggregate.Keys, Input: rewrite.Replace(e.aggregate.Input, e.best, early)}
	for i, f := range e.functions {
		if at := e.partials.Find(unfiltered(f)); at >= 0 {
			merged := merge(f, expr.Output(early.Aggregates[at]))
			f, merged.Filter = merged, f.Filter
		}
		final.Aggregates = append(final.Aggregates, rewrite.As(f, expr.Output(e.aggregate.Aggregates[i])))
	}
	return final
}
