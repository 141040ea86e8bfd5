package analyzer

import "github.com/glintdf/glint/expr"

// isReference reports whether e is a name, or a field or an element of one.
func isReference(e expr.Expr) bool {
	if subscript, ok := e.(*expr.Subscript); ok {
		return isReference(subscript.Input)
	}
	_, ok := e.(*expr.Name)
	return ok
}

// firstThatResolves resolves a reference in ORDER BY or HAVING, where a name may mean an item of the select list or a
// column of its input. If the meaning that is preferred is ambiguous or lacks the field, the other counts, as in Spark.
func (r *resolver) firstThatResolves(e expr.Expr) expr.Expr {
	var firstErr error
	for skipped := range r.names {
		inner := *r
		inner.names, inner.fallsBack = r.names[skipped:], false
		if skipped > 0 {
			inner.outer = nil // A name that this query has is not an enclosing query's.
		}
		resolved, err := inner.attempt(e)
		if err == nil {
			return resolved
		}
		if firstErr == nil {
			firstErr = err
		}
	}
	panic(abandoned{firstErr})
}

// attempt is value, but returns the error and leaves the resolution as it was.
func (r *resolver) attempt(e expr.Expr) (resolved expr.Expr, err error) {
	at, depth, uses := r.at, r.depth, len(r.outerUses)
	defer func() {
		if cause := recover(); cause != nil {
			failure, ok := cause.(abandoned)
			if !ok {
				panic(cause)
			}
			r.at, r.depth, r.outerUses, err = at, depth, r.outerUses[:uses], failure.error
		}
	}()
	return r.value(e), nil
}
