package share

import (
	"maps"
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// A fusion is one plan that does the work of several similar ones.
type fusion struct {
	plan logical.Plan
	// sources spell the columns of all the originals in terms of the plan's.
	sources rewrite.Substitution
}

// masks have, for each original, the terms that pick its rows from a fused plan's.
type masks [][]expr.Expr

func (m masks) anySet() bool {
	return slices.ContainsFunc(m, func(terms []expr.Expr) bool { return len(terms) > 0 })
}

// fuseWhole returns a plan that has the rows of each original, or nil.
func fuseWhole(originals []logical.Plan) *fusion {
	f := &fusion{sources: rewrite.Substitution{}}
	var picks masks
	if f.plan, picks = f.fuse(originals); f.plan == nil || picks.anySet() {
		return nil
	}
	return f
}

// fuse returns a plan, under new IDs, whose rows include those of each original, or nil.
func (f *fusion) fuse(originals []logical.Plan) (logical.Plan, masks) {
	if slices.ContainsFunc(originals, func(p logical.Plan) bool { return logical.AnyExpr(p, expr.IsVolatile) }) {
		return nil, nil
	}
	if slices.ContainsFunc(originals, is[*logical.Project]) {
		return f.fuseProjections(originals)
	}
	if slices.ContainsFunc(originals, is[*logical.Filter]) {
		return f.fuseFilters(originals)
	}
	if joins := all[*logical.Join](originals); joins != nil {
		return f.fuseJoins(joins)
	}
	if aggregates := all[*logical.Aggregate](originals); aggregates != nil {
		return f.fuseAggregates(aggregates), make(masks, len(originals))
	}
	return f.fuseSources(originals), make(masks, len(originals))
}

func is[N logical.Plan](p logical.Plan) bool {
	_, ok := p.(N)
	return ok
}

// all returns the plans as nodes of one type, or nil if any is not.
func all[N logical.Plan](plans []logical.Plan) []N {
	var nodes []N
	for _, p := range plans {
		if !is[N](p) {
			return nil
		}
		nodes = append(nodes, p.(N))
	}
	return nodes
}

// childrenOf returns child i of each plan that is an N, and the others as they are.
func childrenOf[N, P logical.Plan](plans []P, i int) []logical.Plan {
	children := make([]logical.Plan, len(plans))
	for k, p := range plans {
		if children[k] = p; is[N](p) {
			children[k] = p.Children()[i]
		}
	}
	return children
}

func (f *fusion) fuseSources(originals []logical.Plan) logical.Plan {
	var columns []*expr.Attribute
	var positions []int
	add := func(own []*expr.Attribute, at []int) {
		for i, column := range own {
			if !slices.Contains(positions, at[i]) {
				columns, positions = append(columns, expr.NewAttribute(column.Name, column.DataType)), append(positions, at[i])
			}
			f.sources[column.ID] = columns[slices.Index(positions, at[i])]
		}
	}
	if scans := all[*logical.Scan](originals); scans != nil {
		for _, scan := range scans {
			if add(scan.Columns, scan.Positions); !rewrite.SameTable(scan.Table, scans[0].Table) {
				return nil
			}
		}
		return &logical.Scan{Table: scans[0].Table, Name: scans[0].Name, Columns: columns, Positions: positions}
	}
	if refs := all[*logical.Ref](originals); refs != nil {
		for _, ref := range refs {
			if add(ref.Columns, ref.Positions); ref.ID != refs[0].ID {
				return nil
			}
		}
		return &logical.Ref{ID: refs[0].ID, Name: refs[0].Name, Columns: columns, Positions: positions}
	}
	return nil
}

// maxSourceSize stops nested projections from multiplying an expression.
const maxSourceSize = 200

// fuseProjections leaves the computing to whoever reads the columns.
func (f *fusion) fuseProjections(originals []logical.Plan) (logical.Plan, masks) {
	plan, picks := f.fuse(childrenOf[*logical.Project](originals, 0))
	if plan == nil {
		return nil, nil
	}
	for _, p := range originals {
		if project, ok := p.(*logical.Project); ok {
			for id, definition := range rewrite.Definitions(project.Items) {
				if f.sources[id] = f.sources.Apply(definition); rewrite.Size(f.sources[id], maxSourceSize) > maxSourceSize {
					return nil, nil
				}
			}
		}
	}
	return plan, picks
}

// fuseFilters applies the terms that all have, and of the others any one's.
func (f *fusion) fuseFilters(originals []logical.Plan) (logical.Plan, masks) {
	plan, picks := f.fuse(childrenOf[*logical.Filter](originals, 0))
	if plan == nil {
		return nil, nil
	}
	terms := make(masks, len(originals))
	for i, p := range originals {
		if filter, ok := p.(*logical.Filter); ok {
			terms[i] = expr.Conjuncts(f.sources.Apply(filter.Condition))
		}
	}
	common := rewrite.Common(terms)
	shared := rewrite.IndexOf(common)
	alternatives := make([]expr.Expr, len(originals))
	for i := range originals {
		own := rewrite.Without(terms[i], shared)
		alternatives[i], picks[i] = expr.Conjunction(own...), append(picks[i], own...)
	}
	if picks.anySet() && slices.ContainsFunc(slices.Concat(terms...), expr.CanFail) {
		return nil, nil // it would see another original's rows
	}
	if !slices.Contains(alternatives, nil) {
		common = append(slices.Clip(common), expr.Disjunction(alternatives...))
	}
	return rewrite.Filter(common, plan), picks
}

func (f *fusion) fuseJoins(joins []*logical.Join) (logical.Plan, masks) {
	left, picks := f.fuse(childrenOf[*logical.Join](joins, 0))
	if left == nil {
		return nil, nil
	}
	right, rightPicks := f.fuse(childrenOf[*logical.Join](joins, 1))
	kind, condition := joins[0].Type, f.sources.Apply(joins[0].Condition)
	if right == nil || kind != logical.InnerJoin && (rightPicks.anySet() || kind != logical.SemiJoin && kind != logical.AntiJoin) {
		return nil, nil
	}
	for i, j := range joins {
		if j.Type != kind || rewrite.HasHint(j) || !expr.Equal(f.sources.Apply(j.Condition), condition) {
			return nil, nil
		}
		picks[i] = append(picks[i], rightPicks[i]...)
	}
	if picks.anySet() && rewrite.IsPinned(condition) {
		return nil, nil
	}
	return rewrite.Join(kind, left, right, condition), picks
}

// fuseAggregates turns masks into the filters of functions. With keys that would
// leave groups that an original does not have.
func (f *fusion) fuseAggregates(originals []*logical.Aggregate) logical.Plan {
	input, picks := f.fuse(childrenOf[*logical.Aggregate](originals, 0))
	if input == nil || len(originals[0].Keys) > 0 && picks.anySet() {
		return nil
	}
	var keys, functions sharedItems
	for i, a := range originals {
		// A key may have the ID of an input column that a function reads.
		outputs := rewrite.Substitution{}
		for k, key := range a.Keys {
			outputs[rewrite.ID(key)] = keys.add(f.sources.Apply(expr.Unaliased(key)), key)
			if len(keys.items) <= k {
				return nil
			}
		}
		if len(a.Keys) != len(originals[0].Keys) || len(keys.items) != len(a.Keys) {
			return nil
		}
		for _, item := range a.Aggregates {
			call := *f.sources.Apply(rewrite.Function(item)).(*expr.Aggregate)
			if picks.anySet() && expr.CanFail(&call) {
				return nil
			}
			call.Filter = expr.Conjunction(expr.Conjunction(picks[i]...), call.Filter)
			outputs[rewrite.ID(item)] = functions.add(&call, item)
		}
		maps.Copy(f.sources, outputs)
	}
	return &logical.Aggregate{Keys: keys.items, Aggregates: functions.items, Input: input}
}

// sharedItems are a select list in which no expression is repeated.
type sharedItems struct {
	index expr.Index
	items []expr.Expr
}

// add returns the column that has the value of e, named after the item it came from.
func (s *sharedItems) add(e, original expr.Expr) *expr.Attribute {
	i := s.index.Add(e)
	if i == len(s.items) {
		s.items = append(s.items, expr.NewAlias(e, expr.Output(original).Name))
	}
	return expr.Output(s.items[i])
}
