package function

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/internal/tree"
)

// WithName is the name of the call with(value, parameter -> body), which computes a value once for a body.
const WithName = "with"

var with = &kernel.Scalar{Nulls: kernel.SeeNulls, Infallible: true, Run: func(c *kernel.Call) *columnar.Vector {
	return c.Lambdas[0](c.Arena.Sequence(0, c.Len), c.Args[0])
}}

// With returns an expression that computes a value, and then a body in which a parameter stands for it.
func With(value expr.Expr, parameter *expr.Attribute, body expr.Expr) expr.Expr {
	lambda := &expr.Lambda{Params: []*expr.Attribute{parameter}, Body: body}
	return &expr.Call{Name: WithName, Args: []expr.Expr{value, lambda}, DataType: body.Type(), Kernel: with}
}

// maxCopiedSize is the most nodes of a value that a body may repeat. Copies leave the optimizer free to take the body
// apart, as it must for x BETWEEN a AND b; but nested rewrites would double their number at each level.
const maxCopiedSize = 64

// Once returns an expression that means the same as body, in which those of the values that are large or volatile
// occur once. The values are nodes of the body, and are found by identity.
func Once(body expr.Expr, values ...expr.Expr) expr.Expr {
	var uses map[expr.Expr]*use
	for _, value := range values {
		if _, isLambda := value.(*expr.Lambda); !isLambda && isCostly(value) {
			if uses == nil {
				uses = map[expr.Expr]*use{}
			}
			uses[value] = &use{}
		}
	}
	if uses == nil {
		return body
	}
	countUses(body, uses, use{unconditional: true})
	for _, value := range slices.Backward(values) {
		u := uses[value]
		if u != nil && u.count > 1 && !u.outOfReach && (u.unconditional || !expr.CanFail(value)) {
			u.count = 0 // in case the value is listed twice
			parameter := expr.NewAttribute("value", value.Type())
			body = With(value, parameter, replaced(body, value, parameter, uses))
		}
	}
	return body
}

func isCostly(e expr.Expr) bool {
	size := 0
	return tree.Exists(e, func(e expr.Expr) bool {
		size++
		call, isCall := e.(*expr.Call)
		return size > maxCopiedSize || isCall && call.Kernel.Volatile
	})
}

// A use describes the places in which a body has a value.
type use struct {
	count int
	// unconditional is set if one is computed for every row, so that computing it first adds no error.
	unconditional bool
	// outOfReach is set if one lies where a parameter cannot: in what becomes a node of the plan.
	outOfReach bool
}

func countUses(e expr.Expr, uses map[expr.Expr]*use, here use) {
	if u := uses[e]; u != nil {
		*u = use{u.count + 1, u.unconditional || here.unconditional, u.outOfReach || here.outOfReach}
		return
	}
	for i, child := range e.Children() {
		below := here
		switch e.(type) {
		case *expr.Call, *expr.GetField, *expr.Alias:
		case *expr.Case, *expr.Junction, *expr.FirstNonNull:
			below.unconditional = here.unconditional && i == 0
		case *expr.Lambda:
			below.unconditional = false
		default:
			below.outOfReach = true
		}
		countUses(child, uses, below)
	}
}

// replaced does not look inside the other values.
func replaced(e, value, parameter expr.Expr, values map[expr.Expr]*use) expr.Expr {
	switch {
	case e == value:
		return parameter
	case values[e] != nil:
		return e
	default:
		return tree.MapChildren(e, func(child expr.Expr) expr.Expr { return replaced(child, value, parameter, values) })
	}
}
