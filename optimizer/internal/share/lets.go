// Package share decides what is computed once and read several times: the
// definitions that a query names, and the subplans that it repeats.
package share

import (
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/cost"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// Hoist moves every Let to the top of the plan, or of the recursive step that it is
// in, so that none stands between nodes that other rules would bring together.
func Hoist(root logical.Plan) logical.Plan {
	if isHoisted(root) {
		return root
	}
	var lets []*logical.Let
	var strip func(logical.Plan) logical.Plan
	strip = func(p logical.Plan) logical.Plan {
		switch n := p.(type) {
		case *logical.Let:
			definition := strip(n.Definition)
			lets = append(lets, &logical.Let{ID: n.ID, Name: n.Name, Definition: definition})
			return strip(n.Body)
		case *logical.Recursion:
			return n.WithChildren([]logical.Plan{strip(n.Anchor), Hoist(n.Step)})
		default:
			return logical.MapChildren(p, strip)
		}
	}
	body := strip(root)
	return rewrite.Within(lets, body)
}

func isHoisted(p logical.Plan) bool {
	if let, ok := p.(*logical.Let); ok {
		return !rewrite.Has[*logical.Let](let.Definition) && isHoisted(let.Body)
	}
	return !rewrite.Has[*logical.Let](p)
}

// InlineCheap replaces the Refs to a definition with copies of it, if it is read at
// most once or does no more than read tables.
func InlineCheap(root logical.Plan) logical.Plan {
	if !rewrite.Has[*logical.Let](root) {
		return root
	}
	in := inliner{uses: map[expr.ID]int{}, definitions: map[expr.ID]logical.Plan{}}
	in.count(root, 1)
	return in.inline(root)
}

type inliner struct {
	// uses counts how often each definition would be read, up to 2.
	uses map[expr.ID]int
	// definitions are those being inlined.
	definitions map[expr.ID]logical.Plan
}

// count notes the Refs of a plan that runs so many times.
func (in inliner) count(p logical.Plan, runs int) {
	switch n := p.(type) {
	case *logical.Ref:
		in.uses[n.ID] = min(in.uses[n.ID]+runs, 2)
	case *logical.Recursion:
		in.count(n.Anchor, runs)
		in.count(n.Step, 2*runs)
	case *logical.Let:
		if in.count(n.Body, runs); onlyReads(n.Definition) {
			in.count(n.Definition, in.uses[n.ID])
		} else if in.uses[n.ID] > 0 {
			in.count(n.Definition, runs)
		}
	default:
		for _, child := range p.Children() {
			in.count(child, runs)
		}
	}
}

func (in inliner) inline(p logical.Plan) logical.Plan {
	switch n := p.(type) {
	case *logical.Let:
		if in.uses[n.ID] == 0 {
			return in.inline(n.Body)
		}
		if in.uses[n.ID] == 1 || onlyReads(n.Definition) {
			in.definitions[n.ID] = in.inline(n.Definition)
			return in.inline(n.Body)
		}
	case *logical.Ref:
		if definition := in.definitions[n.ID]; definition != nil {
			if in.uses[n.ID] > 1 {
				definition, _ = logical.Renew(definition)
			}
			return rewrite.Resolve(n, definition)
		}
	}
	return logical.MapChildren(p, in.inline)
}

// onlyReads reports whether p passes on the rows of one source as they are.
func onlyReads(p logical.Plan) bool {
	switch n := p.(type) {
	case *logical.Scan, *logical.Values, *logical.Ref:
		return true
	case *logical.Project:
		return !slices.ContainsFunc(n.Items, rewrite.Computes) && onlyReads(n.Input)
	default:
		return false
	}
}

// InlineLarge replaces the Refs to a definition with copies of it, if its joins make
// more rows than its tables have. Each copy can then be cut down by the filters,
// run-time filters included, of its own reader.
func InlineLarge(model *cost.Model, root logical.Plan) logical.Plan {
	return rewrite.Bottom(func(let *logical.Let) logical.Plan {
		if !rewrite.Has[*logical.Join](let.Definition) || tree.Exists(let.Definition, isCostlyToRepeat) ||
			model.Rows(let.Definition) <= 2*model.Scanned(let.Definition) {
			return let
		}
		return rewrite.Inline(let)
	})(root)
}

// isCostlyToRepeat also holds of Refs, whose copies would multiply with each level of definitions.
func isCostlyToRepeat(p logical.Plan) bool {
	switch p.(type) {
	case *logical.Scan, *logical.Values, *logical.Union, *logical.Project, *logical.Filter, *logical.Join:
		return logical.AnyExpr(p, expr.IsVolatile)
	default:
		return true
	}
}

// NarrowDefinitions filters each definition down to the rows that some Ref wants.
//
//	Let t (Join (Filter y = 1 t) (Filter y = 2 t))  =>  Let (Filter y = 1 OR y = 2 t) (Join ...)
//
// Readers come before what they read, with push applied to each new filter, so that
// it reaches the Refs inside the definition.
func NarrowDefinitions(push func(logical.Plan) logical.Plan, root logical.Plan) logical.Plan {
	return rewrite.Bottom(func(let *logical.Let) logical.Plan {
		wanted, ok := wantedRows(let, let.Body, nil)
		if !ok || len(wanted) == 0 {
			return let
		}
		narrowed := &logical.Filter{Condition: expr.Disjunction(wanted...), Input: let.Definition}
		return let.WithChildren([]logical.Plan{push(narrowed), let.Body})
	})(root)
}

// wantedRows adds the condition of each Ref in p, and fails if one wants every row.
func wantedRows(let *logical.Let, p logical.Plan, wanted []expr.Expr) (_ []expr.Expr, ok bool) {
	switch n := p.(type) {
	case *logical.Ref:
		return wanted, n.ID != let.ID
	case *logical.Filter:
		if ref, ok := n.Input.(*logical.Ref); ok && ref.ID == let.ID {
			safe := rewrite.Implied(n.Condition, expr.IDs(ref.Columns))
			sources := rewrite.Pairing(ref.Columns, rewrite.Pick(let.Definition.Output(), ref.Positions))
			return append(wanted, sources.Apply(safe)), safe != nil
		}
	}
	for _, child := range p.Children() {
		if wanted, ok = wantedRows(let, child, wanted); !ok {
			return nil, false
		}
	}
	return wanted, true
}
