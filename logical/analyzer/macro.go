package analyzer

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
)

// macro resolves a macro's input, and then what it expands to.
func (s scope) macro(n *logical.Macro) *relation {
	defer s.leave(s.enter(n.Origin))
	s.outer = nil // A frame is complete in itself: as a subquery, it must not pick up the columns around it.
	input := s.plan(n.Input)
	call := logical.MacroCall{Args: n.Args, Input: n.Input, TypeOf: s.resolver(input).tryType}
	for _, c := range input.columns {
		call.Schema = append(call.Schema, columnar.Field{Name: c.name, Type: c.attr.DataType})
	}
	expanded, err := n.Expand(call)
	s.refuse(err)

	// Resolving the input a second time would double the cost of a chain at each macro.
	s.macroInput = &resolvedInput{plan: n.Input, relation: input}
	return s.plan(expanded)
}

// A resolvedInput is the input of the macro whose expansion is being resolved.
type resolvedInput struct {
	plan     logical.Plan
	relation *relation
}

// take returns the relation for the first use of the plan, and nil for any other, which needs columns of its own.
func (in *resolvedInput) take(p logical.Plan) *relation {
	if in == nil || in.plan != p {
		return nil
	}
	taken := in.relation
	in.relation = nil
	return taken
}

// tryType returns the type of an expression, or the error that would have abandoned the resolution.
func (r *resolver) tryType(e expr.Expr) (_ *columnar.Type, err error) {
	at, depth := r.at, r.depth
	defer func() {
		r.at, r.depth = at, depth
		switch cause := recover().(type) {
		case nil:
		case abandoned:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	return r.value(e).Type(), nil
}

// expand resolves a macro's arguments, and then what it expands to.
func (r *resolver) expand(m *expr.Macro) expr.Expr {
	defer r.leave(r.enter(m.Origin))
	args := make([]expr.Expr, len(m.Args))
	for i, arg := range m.Args {
		args[i] = ready{r.value(arg)}
	}
	expanded, err := m.Expand(args, expr.Types(args))
	r.refuse(err)
	return r.value(expanded)
}
