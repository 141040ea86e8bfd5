package analyzer

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// A scope is what surrounds a node. It is passed down by value.
type scope struct {
	*analyzer
	outer  *enclosing
	common *commonTable // the innermost one defined
	views  []*catalog.View
	// storedViews are those being resolved. No temporary view lies within one.
	storedViews []*catalog.Table
	// functions are the names of the SQL functions being resolved. A stored one is among storedViews too, and is
	// defining while it is being made.
	functions []string
	defining  *catalog.Table
	hints     map[string]logical.JoinStrategy // by table name in lower case
	// replay, inside a cached plan, is what is left of its inputs.
	replay *Inputs
	// replaced are the nodes whose replacements are being resolved.
	replaced   []replacement
	macroInput *resolvedInput
}

// plan resolves a node and all beneath it.
func (s scope) plan(p logical.Plan) *relation {
	if r := s.macroInput.take(p); r != nil {
		return r
	}
	outer := s.enter(planOrigin(p))
	if s.plans++; s.plans > maxPlans {
		s.tooLarge()
	}
	r := s.cachedOrNode(p)
	s.leave(outer)
	if !s.isReplacing(p) { // A replacement that contains the node stands for it.
		s.occurrences[p] = append(s.occurrences[p], r)
	}
	return r
}

func (s scope) node(p logical.Plan) *relation {
	switch n := p.(type) {
	case *logical.Relation:
		return s.named(n.Name)
	case *logical.Read:
		return s.read(n, tableKey{read: n})
	case *logical.TimeTravel:
		return s.timeTravel(n)
	case *logical.Scan, *logical.Values:
		renewed, _ := logical.Renew(p)
		return s.stored(renewed)
	case *logical.InlineTable:
		return s.inlineTable(n)
	case *logical.TableFunction:
		return s.tableFunction(n)
	case *logical.Alias:
		return s.alias(n)
	case *logical.With:
		return s.define(n).plan(n.Body)
	case *logical.Project:
		return s.selectFrom(s.plan(n.Input), n.Items, nil)
	case *logical.Group:
		return s.selectFrom(s.plan(n.Input), n.Items, n)
	case *logical.Qualify:
		return s.qualify(n)
	case *logical.Filter:
		return s.filter(n)
	case *logical.Sort:
		return s.sort(n)
	case *logical.Repartition:
		return s.repartition(s.plan(n.Input), n)
	case *logical.Slice:
		return s.slice(n)
	case *logical.Sample:
		return s.sample(n)
	case *logical.Hint:
		return s.hint(n)
	case *logical.UnresolvedJoin:
		if n.AsOf != nil {
			return s.asOf(n)
		}
		return s.join(n)
	case *logical.LateralView:
		return s.lateralView(n)
	case *logical.SetOperation:
		return s.setOperation(n, s.plan(n.Left), s.plan(n.Right))
	case *logical.Distinct:
		return s.distinct(s.plan(n.Input), n.On)
	case *logical.Pivot:
		return s.pivot(n)
	case *logical.Unpivot:
		return s.unpivot(n)
	case *logical.Describe:
		return s.describe(n)
	case *logical.WithColumns:
		input := s.plan(n.Input)
		if n.MustExist != nil {
			s.requireColumn(input, n.MustExist)
		}
		return s.withColumns(input, n.Items)
	case *logical.Rename:
		return s.rename(n)
	case *logical.Drop:
		return s.drop(n)
	case *logical.Macro:
		return s.macro(n)
	case *logical.FillNull:
		return s.fillNull(n)
	case *logical.DropNull:
		return s.dropNull(n)
	case *logical.Limit:
		input := s.plan(n.Input)
		return input.over(n.WithChildren([]logical.Plan{input.plan}))
	case *FunctionCheck:
		return s.functionCheck(n.Function)
	case *RowChanges:
		return s.rowChanges(n)
	case *Assignment:
		return s.assignment(n)
	case *logical.Command:
		s.fail(sqlerr.Unsupported, "The statement %s cannot be part of a query.", n)
	}
	return s.extension(p)
}

func planOrigin(p logical.Plan) *sqlerr.Origin {
	switch n := p.(type) {
	case *logical.Relation:
		return n.Origin
	case *logical.Read:
		return n.Origin
	case *logical.TimeTravel:
		return n.Table.Origin
	case *logical.InlineTable:
		return n.Origin
	case *logical.Alias:
		return n.Origin
	case *logical.With:
		return n.Origin
	case *logical.UnresolvedJoin:
		return n.Origin
	case *logical.SetOperation:
		return n.Origin
	case *logical.Pivot:
		return n.Origin
	case *logical.Unpivot:
		return n.Origin
	case *logical.Sample:
		return n.Origin
	case *logical.Slice:
		return n.Origin
	default:
		return nil
	}
}

// exprOrigin returns the place of an unresolved expression, if it has one.
func exprOrigin(e expr.Expr) *sqlerr.Origin {
	switch e := e.(type) {
	case *expr.Name:
		return e.Origin
	case *expr.Star:
		return e.Origin
	case *expr.Invoke:
		return e.Origin
	case *expr.Cast:
		return e.Origin
	case *expr.Subscript:
		return e.Origin
	case *expr.Subquery:
		return e.Origin
	case *expr.Ordinal:
		return e.Origin
	case *expr.Alias, *expr.MultiAlias, *expr.SortKey:
		return exprOrigin(e.Children()[0])
	default:
		return nil
	}
}
