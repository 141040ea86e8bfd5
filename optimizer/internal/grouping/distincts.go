package grouping

import (
	"slices"

	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/optimizer/internal/rewrite"
)

// MergeDistincts leaves the removal of repeated rows to the DISTINCT further up, so
// that a chain of UNIONs hashes each row once.
//
//	Distinct (Union (Distinct (Union a b)) c)  =>  Distinct (Union (Union a b) c)
func MergeDistincts(a *logical.Aggregate) logical.Plan {
	if !isDistinct(a) || slices.ContainsFunc(a.Keys, rewrite.Computes) {
		return a
	}
	return logical.MapChildren(a, withRepeats)
}

func isDistinct(a *logical.Aggregate) bool { return len(a.Aggregates) == 0 && len(a.Keys) > 0 }

func withRepeats(p logical.Plan) logical.Plan {
	switch n := p.(type) {
	case *logical.Aggregate:
		if isDistinct(n) {
			return rewrite.Project(n.Keys, n.Input)
		}
	case *logical.Project:
		if !slices.ContainsFunc(n.Items, rewrite.Computes) {
			return logical.MapChildren(p, withRepeats)
		}
	case *logical.Union:
		return logical.MapChildren(p, withRepeats)
	}
	return p
}
