package rewrite

import (
	"reflect"
	"slices"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
)

// Filter returns the rows of input that meet all the terms, of which there may be none.
func Filter(terms []expr.Expr, input logical.Plan) logical.Plan {
	if condition := expr.Conjunction(terms...); condition != nil {
		return &logical.Filter{Condition: condition, Input: input}
	}
	return input
}

// Project returns the projection of input, or input itself if that changes nothing.
func Project(items []expr.Expr, input logical.Plan) logical.Plan {
	if IsIdentity(items, input) {
		return input
	}
	return &logical.Project{Items: items, Input: input}
}

// IsIdentity reports whether items are just the columns of input.
func IsIdentity(items []expr.Expr, input logical.Plan) bool {
	return !slices.ContainsFunc(items, IsAlias) && slices.EqualFunc(items, input.Output(), func(item expr.Expr, have *expr.Attribute) bool {
		want := item.(*expr.Attribute)
		return want.ID == have.ID && want.Name == have.Name
	})
}

// IsAlias reports whether a select-list item defines a column, rather than passing one on.
func IsAlias(item expr.Expr) bool {
	_, ok := item.(*expr.Alias)
	return ok
}

// ID returns the ID of the column that a select-list item defines or passes on.
func ID(item expr.Expr) expr.ID {
	if alias, ok := item.(*expr.Alias); ok {
		return alias.ID
	}
	return item.(*expr.Attribute).ID
}

// Select returns the given columns of input, in that order.
func Select(columns []*expr.Attribute, input logical.Plan) logical.Plan {
	return Project(expr.List(columns), input)
}

// Extend returns the columns of input followed by more.
func Extend(input logical.Plan, more ...expr.Expr) logical.Plan {
	return Project(append(expr.List(input.Output()), more...), input)
}

// Rename returns the rows of input under other columns, matched by position.
func Rename(columns []*expr.Attribute, input logical.Plan) logical.Plan {
	return Pairing(columns, input.Output()).Project(columns, input)
}

// NewLet starts a Let of a definition. Its Body is for the caller to set.
func NewLet(name string, definition logical.Plan) *logical.Let {
	return &logical.Let{ID: expr.NewID(), Name: name, Definition: definition}
}

// NewRef reads every column of a Let's definition, under new IDs.
func NewRef(let *logical.Let) *logical.Ref {
	ref := &logical.Ref{ID: let.ID, Name: let.Name, Columns: expr.NewAttributes(expr.Schema(let.Definition.Output()))}
	for i := range ref.Columns {
		ref.Positions = append(ref.Positions, i)
	}
	return ref
}

// Inline returns the body of a Let with a copy of the definition for each Ref to it.
func Inline(let *logical.Let) logical.Plan {
	return logical.TransformUp(let.Body, func(p logical.Plan) logical.Plan {
		ref, ok := p.(*logical.Ref)
		if !ok || ref.ID != let.ID {
			return p
		}
		copied, _ := logical.Renew(let.Definition)
		return Resolve(ref, copied)
	})
}

// Resolve returns what a Ref reads of a definition, under the Ref's IDs.
func Resolve(ref *logical.Ref, definition logical.Plan) logical.Plan {
	return Pairing(ref.Columns, Pick(definition.Output(), ref.Positions)).Project(ref.Columns, definition)
}

// Pick returns the items at the given positions.
func Pick[T any](items []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, position := range positions {
		picked[i] = items[position]
	}
	return picked
}

// Where returns the items that pass a test: items itself if all do.
func Where[T any](items []T, test func(T) bool) []T {
	fails := func(item T) bool { return !test(item) }
	if !slices.ContainsFunc(items, fails) {
		return items
	}
	return slices.DeleteFunc(slices.Clone(items), fails)
}

// Partition splits items into those that pass a test and those that fail it.
func Partition[T any](items []T, test func(T) bool) (passed, failed []T) {
	for _, item := range items {
		if test(item) {
			passed = append(passed, item)
		} else {
			failed = append(failed, item)
		}
	}
	return passed, failed
}

// Bottom makes a rule of a rewrite of one kind of node, applied children first.
func Bottom[N logical.Plan](rewrite func(N) logical.Plan) func(logical.Plan) logical.Plan {
	return func(root logical.Plan) logical.Plan {
		return logical.TransformUp(root, func(p logical.Plan) logical.Plan {
			if node, ok := p.(N); ok {
				return rewrite(node)
			}
			return p
		})
	}
}

// Has reports whether the tree has a node of type N.
func Has[N any, T tree.Parent[T]](root T) bool {
	return tree.Exists(root, func(node T) bool {
		_, ok := any(node).(N)
		return ok
	})
}

// SameTable reports whether two scans read the same table. A program's own table
// may be of a type that == would panic on.
func SameTable(a, b io.Table) bool {
	return (reflect.TypeOf(a).Kind() == reflect.Pointer || reflect.ValueOf(a).Comparable()) && a == b
}

// Computes reports whether a select-list item does more than pass on, rename or pick out a value.
func Computes(item expr.Expr) bool { return !IsTrivial(expr.Unaliased(item)) }

// Within returns body inside new Lets, earliest outermost, and sets their Body.
func Within(lets []*logical.Let, body logical.Plan) logical.Plan {
	for _, let := range slices.Backward(lets) {
		let.Body, body = body, let
	}
	return body
}

// Replace returns root with one of its nodes exchanged for another plan.
func Replace(root, old, replacement logical.Plan) logical.Plan {
	if root == old {
		return replacement
	}
	return logical.MapChildren(root, func(child logical.Plan) logical.Plan { return Replace(child, old, replacement) })
}
