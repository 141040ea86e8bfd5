// Package tree is the one traversal that expressions, logical plans and
// physical plans share. Trees are immutable: a rewrite copies the path to each
// changed node, and returns the same node when nothing changed.
package tree

import (
	"iter"
	"slices"
	"strings"
)

// A Parent lists its children.
type Parent[T any] interface{ Children() []T }

// A Node can also be copied with other children.
type Node[T any] interface {
	comparable
	Parent[T]
	WithChildren([]T) T
}

// Map applies f to each item. It returns items itself if f changed none.
func Map[T comparable](items []T, f func(T) T) (mapped []T, changed bool) {
	mapped = items
	for i, item := range items {
		if next := f(item); next != item {
			if !changed {
				mapped, changed = slices.Clone(items), true
			}
			mapped[i] = next
		}
	}
	return mapped, changed
}

// MapChildren applies f to the node's children only.
func MapChildren[T Node[T]](node T, f func(T) T) T {
	if children, changed := Map(node.Children(), f); changed {
		return node.WithChildren(children)
	}
	return node
}

// TransformUp applies rule to every node, children first.
func TransformUp[T Node[T]](root T, rule func(T) T) T {
	var visit func(T) T
	visit = func(node T) T { return rule(MapChildren(node, visit)) }
	return visit(root)
}

// TransformDown applies rule to a node, then to the children of its result.
func TransformDown[T Node[T]](root T, rule func(T) T) T {
	var visit func(T) T
	visit = func(node T) T { return MapChildren(rule(node), visit) }
	return visit(root)
}

// Try runs a traversal with a rule that can fail, and stops rewriting at the
// first error: Try(TransformUp, root, rule).
func Try[T any](traverse func(T, func(T) T) T, root T, rule func(T) (T, error)) (T, error) {
	var failure error
	result := traverse(root, func(node T) T {
		if failure != nil {
			return node
		}
		next, err := rule(node)
		if err != nil {
			failure = err
			return node
		}
		return next
	})
	return result, failure
}

// Exists reports whether any node, the root included, satisfies test.
func Exists[T Parent[T]](root T, test func(T) bool) bool {
	if test(root) {
		return true
	}
	for _, child := range root.Children() {
		if Exists(child, test) {
			return true
		}
	}
	return false
}

// All yields every node, parents first.
func All[T Parent[T]](root T) iter.Seq[T] {
	return func(yield func(T) bool) {
		Exists(root, func(node T) bool { return !yield(node) })
	}
}

// Collect returns the nodes of type N, parents first.
func Collect[N any, T Parent[T]](root T) []N {
	var found []N
	for node := range All(root) {
		if n, ok := any(node).(N); ok {
			found = append(found, n)
		}
	}
	return found
}

// Format draws the tree, one node to a line, children indented.
func Format[T Parent[T]](root T, describe func(T) string) string {
	var out strings.Builder
	var draw func(T, int)
	draw = func(node T, depth int) {
		out.WriteString(strings.Repeat("  ", depth))
		out.WriteString(describe(node))
		out.WriteByte('\n')
		for _, child := range node.Children() {
			draw(child, depth+1)
		}
	}
	draw(root, 0)
	return out.String()
}
