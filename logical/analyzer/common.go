package analyzer

import (
	"cmp"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
)

// A commonTable is a table that WITH defines.
type commonTable struct {
	*logical.With
	parent *commonTable
	// scope is the one that the definition is resolved in.
	scope scope
	// let is nil if the definition depends on what surrounds it. Each reference
	// then resolves it anew.
	let     *logical.Let
	columns []*column
	reads   int

	// recursion is set for the table as its own definition sees it. Its columns are
	// nil until the anchor is resolved.
	recursion *logical.Recursion
	since     int
}

// define returns the scope of the body of a WITH.
func (s scope) define(n *logical.With) scope {
	table := &commonTable{With: n, parent: s.common, scope: s}
	table.scope.hints = nil
	first, step := len(s.outerUses), s.steps
	r := table.resolve()
	if len(s.usesBeyond(first, step)) == 0 {
		project := r.project()
		table.let, table.columns = &logical.Let{ID: expr.NewID(), Name: n.Name, Definition: project}, columnsOf("", project.Output())
		s.shared = append(s.shared, table)
	}
	s.outerUses = s.outerUses[:first]
	s.common = table
	return s
}

func (t *commonTable) resolve() *relation {
	if t.Recursive {
		return t.scope.recursive(t.With)
	}
	return t.scope.renamed(t.scope.plan(t.Definition), t.Columns)
}

func (s scope) readCommon(t *commonTable) *relation {
	ref := &logical.Ref{Name: t.Name, Columns: expr.NewAttributes(expr.Schema(attributes(t.columns)))}
	switch t.reads++; {
	case t.let != nil:
		ref.ID = t.let.ID
	case t.recursion == nil:
		return t.resolve()
	case t.columns == nil:
		s.fail("INVALID_RECURSIVE_CTE", "`%s` can read itself only after the UNION ALL of its definition.", t.Name)
	default:
		ref.ID, s.outerUses = t.recursion.ID, append(s.outerUses, outerUse{since: t.since})
	}
	for i := range ref.Columns {
		ref.Positions = append(ref.Positions, i)
	}
	return newRelation(ref)
}

// recursive resolves a definition that may read itself: anchor UNION ALL step.
func (s scope) recursive(n *logical.With) *relation {
	recursion := &logical.Recursion{ID: expr.NewID(), Name: n.Name, MaxRounds: cmp.Or(n.MaxRounds, config.RecursionLevels.Get(s.Settings))}
	s.leave(s.enter(nil)) // takes a step, so that the recursion is younger than its WITH
	self := &commonTable{With: n, parent: s.common, recursion: recursion, since: s.steps}
	s.common = self
	definition := n.Definition
	for with, ok := definition.(*logical.With); ok; with, ok = definition.(*logical.With) {
		s, definition = s.define(with), with.Body
	}
	operation, ok := definition.(*logical.SetOperation)
	if !ok || operation.Operator != logical.UnionOp {
		return s.renamed(s.plan(definition), n.Columns)
	}
	anchor := s.renamed(s.plan(operation.Left), n.Columns).trimmed()
	self.columns = anchor.columns
	step := s.plan(operation.Right)
	if self.reads == 0 {
		return s.setOperation(operation, anchor, step)
	}
	if !operation.All {
		s.fail("UNION_NOT_SUPPORTED_IN_RECURSIVE_CTE", "The recursion of `%s` must use UNION ALL.", n.Name)
	}
	types := anchor.types()
	for i, common := range s.commonTypes(operation.Operator, anchor, step) {
		if !common.Equal(types[i]) {
			s.fail("CANNOT_MERGE_INCOMPATIBLE_DATA_TYPE", "The column `%s` starts as %s, but the recursion makes it %s. Cast it before UNION ALL.",
				anchor.columns[i].name, types[i], step.columns[i].attr.DataType)
		}
	}
	recursion.Anchor, recursion.Step = anchor.plan, s.converted(step, types)
	recursion.Columns = expr.NewAttributes(expr.Schema(anchor.plan.Output()))
	s.checkStep(recursion)
	return newRelation(recursion)
}

// checkStep refuses a step whose result for a round depends on more than each of
// the last round's rows by itself.
func (s scope) checkStep(recursion *logical.Recursion) {
	readsRound := func(p logical.Plan) bool {
		return tree.Exists(p, func(p logical.Plan) bool {
			ref, ok := p.(*logical.Ref)
			return ok && ref.ID == recursion.ID
		})
	}
	for p := range tree.All(recursion.Step) {
		misplaced := false
		switch n := p.(type) {
		case *logical.Aggregate:
			misplaced = len(n.Aggregates) > 0 && readsRound(n)
		case *logical.AsOfJoin:
			misplaced = readsRound(n.Right)
		case *logical.Join:
			misplaced = n.Type != logical.InnerJoin && n.Type != logical.RightJoin && readsRound(n.Right) ||
				(n.Type == logical.RightJoin || n.Type == logical.FullJoin) && readsRound(n.Left)
		}
		if misplaced {
			s.fail("INVALID_RECURSIVE_REFERENCE.PLACE", "`%s` cannot read itself under an aggregate, or on the optional side of a join.", recursion.Name)
		}
	}
}
