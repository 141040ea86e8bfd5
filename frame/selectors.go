package frame

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// expanding returns the frame of the node that build makes of a call's items, once their selectors are expanded.
func (s *step) expanding(method string, input logical.Plan, items []expr.Expr, build func(input logical.Plan, items []expr.Expr) logical.Plan) *DataFrame {
	if !s.takeSelectors() {
		return s.frame(build(input, items))
	}
	return s.macro(method, input, items, func(call logical.MacroCall) (logical.Plan, error) {
		expanded, err := expandSelectors(call.Args, call.Schema)
		if err != nil {
			return nil, err
		}
		return build(call.Input, expanded), nil
	})
}

// takeSelectors reports whether the arguments so far have selectors or affixes, which the caller must then expand.
func (s *step) takeSelectors() bool {
	found := s.hasSelectors
	s.hasSelectors = false
	return found
}

// expandSelectors repeats each item for the columns that it selects, and names the results after them.
func expandSelectors(items []expr.Expr, schema columnar.Schema) (expanded []expr.Expr, err error) {
	for _, item := range items {
		copies, err := expandItem(item, schema)
		if err != nil {
			return nil, err
		}
		expanded = append(expanded, copies...)
	}
	return expanded, nil
}

func expandItem(item expr.Expr, schema columnar.Schema) (copies []expr.Expr, err error) {
	item, err = tree.Try(tree.TransformUp, item, func(e expr.Expr) (expr.Expr, error) { return spliceArguments(e, schema) })
	if err != nil {
		return nil, err
	}
	selectors := tree.Collect[*expr.Selector](item)
	if len(selectors) == 0 {
		if _, hasAffix := item.(*expr.Affix); hasAffix {
			item, err = namedAfterSource(item)
		}
		return []expr.Expr{withoutAffixes(item)}, err
	}
	chosen, err := chooseInStep(selectors, schema)
	if err != nil {
		return nil, err
	}
	sources := chosen[selectors[0]]
	if alias, ok := item.(*expr.Alias); ok && len(sources) > 1 {
		return nil, sqlerr.New(sqlerr.InvalidParameter, "%d columns cannot all be named `%s`. Use Prefix or Suffix in place of As.", len(sources), alias.Name)
	}
	for i, source := range sources {
		single := expr.TransformUp(item, func(e expr.Expr) expr.Expr {
			if selector, ok := e.(*expr.Selector); ok {
				return chosen[selector][i]
			}
			return e
		})
		copies = append(copies, withoutAffixes(namedAfter(single, source)))
	}
	return copies, nil
}

// chooseInStep returns the columns of an expression's selectors, which are taken pairwise and so must be equally many.
func chooseInStep(selectors []*expr.Selector, schema columnar.Schema) (map[*expr.Selector][]*expr.Name, error) {
	chosen := map[*expr.Selector][]*expr.Name{}
	for _, selector := range selectors {
		if selector.Together {
			return nil, sqlerr.New(sqlerr.InvalidParameter, "Together must be an argument of a function.")
		}
		names, err := selector.Choose(schema)
		if err != nil {
			return nil, err
		}
		chosen[selector] = names
		if first := selectors[0]; len(names) != len(chosen[first]) {
			return nil, sqlerr.New(sqlerr.InvalidParameter, "%s has %d columns and %s has %d, so they cannot be paired.", first, len(chosen[first]), selector, len(names))
		}
	}
	return chosen, nil
}

// spliceArguments puts the columns of each selector that is taken together among a call's arguments.
func spliceArguments(e expr.Expr, schema columnar.Schema) (expr.Expr, error) {
	call, ok := e.(*expr.Invoke)
	if !ok {
		return e, nil
	}
	spliced := *call
	spliced.Args = nil
	for _, arg := range call.Args {
		selector, ok := arg.(*expr.Selector)
		if !ok || !selector.Together {
			spliced.Args = append(spliced.Args, arg)
			continue
		}
		names, err := selector.Choose(schema)
		if err != nil {
			return nil, err
		}
		spliced.Args = append(spliced.Args, expr.List(names)...)
	}
	return &spliced, nil
}

// namedAfter gives a result the name of its source, unless it has one of its own or needs none.
func namedAfter(item expr.Expr, source *expr.Name) expr.Expr {
	switch item := item.(type) {
	case *expr.Alias, *expr.Name, *expr.SortKey:
		return item
	case *expr.Affix:
		return &expr.Alias{Input: item.Input, Name: item.Prefix + source.String() + item.Suffix}
	default:
		return &expr.Alias{Input: item, Name: source.String()}
	}
}

// namedAfterSource is namedAfter the first column that an expression reads.
func namedAfterSource(item expr.Expr) (expr.Expr, error) {
	if _, ok := item.(*expr.Alias); ok {
		return item, nil
	}
	sources := tree.Collect[*expr.Name](item)
	if len(sources) == 0 {
		return item, sqlerr.New(sqlerr.InvalidParameter, "%s reads no column to be named after. Name it with As.", item)
	}
	return namedAfter(item, sources[0]), nil
}

// withoutAffixes drops those that lie within an expression, where a name means nothing.
func withoutAffixes(item expr.Expr) expr.Expr {
	return expr.TransformUp(item, func(e expr.Expr) expr.Expr {
		if affix, ok := e.(*expr.Affix); ok {
			return affix.Input
		}
		return e
	})
}

// withoutKeys returns the columns that are not themselves keys of a grouping.
func withoutKeys(schema columnar.Schema, keys []expr.Expr) columnar.Schema {
	return slices.DeleteFunc(slices.Clone(schema), func(f columnar.Field) bool {
		return slices.ContainsFunc(keys, func(key expr.Expr) bool {
			name, ok := expr.Unaliased(key).(*expr.Name)
			return ok && strings.EqualFold(name.String(), f.Name)
		})
	})
}
