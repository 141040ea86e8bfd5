package analyzer

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/sqlerr"
)

// callOf resolves a call of a function of any kind.
func (r *resolver) callOf(call *expr.Invoke) expr.Expr {
	if f := r.sqlFunction(call); f != nil {
		return r.scalarFunction(call, f)
	}
	if slices.ContainsFunc(call.Args, isNamed) {
		call = r.inDeclaredOrder(call)
	}
	return r.invoke(call)
}

func isNamed(arg expr.Expr) bool {
	_, ok := arg.(*expr.NamedArgument)
	return ok
}

// inDeclaredOrder returns the call of a built-in or a Go function with its arguments by position.
func (a *analyzer) inDeclaredOrder(call *expr.Invoke) *expr.Invoke {
	declared, err := a.Binder.Registry.Resolve(call)
	a.refuse(err)
	names := make([]string, len(declared.Params))
	for i, param := range declared.Params {
		if param.Repeated {
			a.fail("NAMED_PARAMETERS_NOT_SUPPORTED", "%s takes its arguments only by position.", declared.Usage())
		}
		names[i] = param.Name
	}
	args := a.matchArguments(call, names)
	for last := len(args) - 1; args[last] == nil && declared.Params[last].Omissible; last-- {
		args = args[:last]
	}
	for i, arg := range args {
		if arg == nil && declared.Params[i].Default == nil {
			a.missingArgument(call, names[i])
		} else if arg == nil {
			args[i] = declared.Params[i].Default
		}
	}
	ordered := *call
	ordered.Args = args
	return &ordered
}

// matchArguments returns the argument of each parameter, or nil where the call gives none.
func (a *analyzer) matchArguments(call *expr.Invoke, params []string) []expr.Expr {
	args := make([]expr.Expr, len(params))
	for i, arg := range call.Args {
		named, ok := arg.(*expr.NamedArgument)
		switch {
		case !ok && i > 0 && isNamed(call.Args[i-1]):
			a.fail("UNEXPECTED_POSITIONAL_ARGUMENT", "In the call of `%s`, an argument without a name follows one with a name.", call.Name)
		case !ok && i >= len(params):
			a.fail(sqlerr.WrongNumArgs, "%s(%s) cannot take %d arguments.", call.Name, strings.Join(params, ", "), len(call.Args))
		case !ok:
			args[i] = arg
			continue
		}
		place := slices.IndexFunc(params, func(param string) bool { return strings.EqualFold(param, named.Name) })
		if place < 0 {
			a.fail("UNRECOGNIZED_PARAMETER_NAME", "`%s` has no parameter named `%s`.%s", call.Name, named.Name, sqlerr.Suggest(named.Name, params))
		}
		if args[place] != nil {
			a.fail("DUPLICATE_ROUTINE_PARAMETER_ASSIGNMENT", "The call of `%s` gives `%s` twice.", call.Name, named.Name)
		}
		args[place] = named.Value
	}
	return args
}

func (a *analyzer) missingArgument(call *expr.Invoke, param string) {
	a.fail("REQUIRED_PARAMETER_NOT_FOUND", "The call of `%s` needs an argument for `%s`.", call.Name, param)
}
