package expr

import (
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/tree"
)

// An Expr is a node of an expression tree.
type Expr interface {
	// Type returns the type of the node's values, or nil if it is unresolved.
	Type() *columnar.Type
	Children() []Expr
	// WithChildren returns a copy of the node with other children.
	WithChildren(children []Expr) Expr
	// String spells the expression as SQL, with resolved columns as name#id.
	String() string
}

// TransformUp applies rule to every node of e, children first.
func TransformUp(e Expr, rule func(Expr) Expr) Expr { return tree.TransformUp(e, rule) }

// TransformDown applies rule to e, then to the children of its result.
func TransformDown(e Expr, rule func(Expr) Expr) Expr { return tree.TransformDown(e, rule) }

// leaf gives a node no children.
type leaf struct{}

func (leaf) Children() []Expr { return nil }

// untyped marks a node as unresolved.
type untyped struct{}

func (untyped) Type() *columnar.Type { return nil }

// Format spells a list of expressions, separated by commas.
func Format[E Expr](list []E) string { return joined(list, ", ") }

func joined[E Expr](list []E, separator string) string {
	parts := make([]string, len(list))
	for i, e := range list {
		parts[i] = e.String()
	}
	return strings.Join(parts, separator)
}

// List converts nodes of one type to a list of expressions.
func List[E Expr](nodes []E) []Expr {
	list := make([]Expr, len(nodes))
	for i, e := range nodes {
		list[i] = e
	}
	return list
}

// nodes is the inverse of List.
func nodes[E Expr](list []Expr) []E {
	out := make([]E, len(list))
	for i, e := range list {
		out[i] = e.(E)
	}
	return out
}

// Types returns the types of resolved expressions.
func Types[E Expr](list []E) []*columnar.Type {
	types := make([]*columnar.Type, len(list))
	for i, e := range list {
		types[i] = e.Type()
	}
	return types
}
