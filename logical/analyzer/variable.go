package analyzer

import (
	"context"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// variable resolves a name as a variable of the session and fields of it, or returns nil.
func (r *resolver) variable(name *expr.Name) expr.Expr {
	own, length := catalog.VariableName(name.Parts)
	variable := r.Catalog.Variables.Lookup(own)
	if variable == nil || name.Of != nil || !r.seesTemporary() {
		return nil
	}
	r.checkStorable("variable", own)
	r.noteDefinition(VariableInput(own))
	value := expr.Expr(&expr.Literal{Value: variable.Value, Derived: true})
	for _, field := range name.Parts[length:] {
		value = r.subscript(value, expr.StringLiteral(field))
	}
	return value
}

// VariableInput returns the entry of Inputs.Definitions for a variable.
func VariableInput(name string) string { return "variable " + strings.ToLower(name) }

// FunctionInput returns the entry of Inputs.Definitions for a function, in whatever database.
func FunctionInput(name string) string { return "function " + strings.ToLower(name) }

func (a *analyzer) noteDefinition(entry string) {
	if a.Inputs != nil {
		a.Inputs.Definitions = append(a.Inputs.Definitions, entry)
	}
	if a.Binder.Depends != nil {
		a.Binder.Depends.Chance = true // In another session the name may mean something else.
	}
}

// Constant computes an unresolved expression that reads no table.
func Constant(e expr.Expr, env Env) (*columnar.Vector, error) {
	const notConstant = "NOT_A_CONSTANT_STRING"
	refusal := sqlerr.New(notConstant, "%s is not a constant.", e)
	env.IsFormat = func(string) bool { return false }
	env.Open = func(context.Context, *logical.Read) (io.Table, error) { return nil, refusal }
	env.Collect = func(context.Context, logical.Plan) (*columnar.Batch, error) { return nil, refusal }
	plan, err := Analyze(context.Background(), &logical.Project{Items: []expr.Expr{expr.NewAlias(e, "value")}, Input: logical.OneRow()}, env)
	if err != nil {
		return nil, err
	}
	if project, ok := plan.(*logical.Project); ok && expr.IsFoldable(project.Items[0]) {
		return env.Binder.Evaluate(project.Items[0])
	}
	return nil, refusal
}
