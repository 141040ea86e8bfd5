package engine

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

func (s *Session) declareVariables(ctx context.Context, stmt *statement.DeclareVariables) error {
	initial := cmp.Or(stmt.Default, expr.Expr(expr.Null(columnar.Void)))
	if stmt.Type != nil {
		initial = &expr.Cast{Input: initial, To: stmt.Type}
	}
	values, err := s.onlyRow(ctx, &logical.Project{Items: []expr.Expr{initial}, Input: logical.OneRow()})
	if err != nil {
		return err
	}
	variables := slices.Repeat([]*catalog.Variable{{Value: values[0], Default: initial}}, len(stmt.Names))
	if taken, ok := s.Catalog.Variables.Define(stmt.Names, variables, stmt.Replace); !ok {
		return sqlerr.New("VARIABLE_ALREADY_EXISTS", "The variable `%s` already exists. Drop it, or add OR REPLACE.", taken)
	}
	return s.afterDefinitionsChange(analyzer.VariableInput, stmt.Names...)
}

func (s *Session) setVariables(ctx context.Context, stmt *statement.SetVariables) error {
	variables := make([]*catalog.Variable, len(stmt.Names))
	named, converted := &logical.Alias{}, &logical.Project{}
	for i, name := range stmt.Names {
		if variables[i] = s.Catalog.Variables.Lookup(name); variables[i] == nil {
			return s.noVariable("UNRESOLVED_VARIABLE", name)
		}
		column := strconv.Itoa(i)
		named.Columns = append(named.Columns, column)
		converted.Items = append(converted.Items, &expr.Cast{Input: &expr.Name{Parts: []string{column}}, To: variables[i].Value.Type})
	}
	named.Input, converted.Input = withDefaults(stmt.Query, variables), named
	values, err := s.onlyRow(ctx, converted)
	if err != nil {
		return err
	}
	for i, old := range variables {
		variables[i] = &catalog.Variable{Value: values[i], Default: old.Default}
	}
	s.Catalog.Variables.Define(stmt.Names, variables, true)
	return s.afterDefinitionsChange(analyzer.VariableInput, stmt.Names...)
}

// withDefaults lets the word DEFAULT, as a whole item of a query's select list, mean its variable's default.
func withDefaults(query logical.Plan, variables []*catalog.Variable) logical.Plan {
	switch n := query.(type) {
	case *logical.Slice:
		return n.WithChildren([]logical.Plan{withDefaults(n.Input, variables)})
	case *logical.With:
		return n.WithChildren([]logical.Plan{n.Definition, withDefaults(n.Body, variables)})
	case *logical.Project:
		items := slices.Clone(n.Items)
		for i, item := range items[:min(len(items), len(variables))] {
			if name, ok := item.(*expr.Name); ok && strings.EqualFold(name.String(), "default") {
				initial := variables[i].Default
				items[i] = &expr.Name{Parts: name.Parts, Origin: name.Origin, Otherwise: func() (expr.Expr, error) { return initial, nil }}
			}
		}
		return &logical.Project{Items: items, Input: n.Input}
	default:
		return query
	}
}

func (s *Session) dropVariable(stmt *statement.DropVariable) error {
	if !s.Catalog.Variables.Drop(stmt.Name) && !stmt.IfExists {
		return s.noVariable("VARIABLE_NOT_FOUND", stmt.Name)
	}
	return s.afterDefinitionsChange(analyzer.VariableInput, stmt.Name)
}

func (s *Session) noVariable(condition sqlerr.Condition, name string) error {
	return sqlerr.New(condition, "There is no variable named `%s`.%s", name, sqlerr.Suggest(name, s.Catalog.Variables.Names()))
}

// checkNotVariable refuses SET for a variable, which would make a setting and leave the variable as it is.
func (s *Session) checkNotVariable(key string) error {
	parts := strings.Split(key, ".")
	if name, length := catalog.VariableName(parts); length == len(parts) && s.Catalog.Variables.Lookup(name) != nil {
		return sqlerr.New(sqlerr.Unsupported+".SET_VARIABLE_USING_SET", "`%s` is a variable. Use SET VARIABLE.", name)
	}
	return nil
}

// onlyRow runs a query, and returns the values of its one row, or nulls if it has none.
func (s *Session) onlyRow(ctx context.Context, query logical.Plan) ([]*columnar.Vector, error) {
	q, err := s.Analyze(ctx, &logical.Limit{N: 2, Input: query})
	if err != nil {
		return nil, err
	}
	var values []*columnar.Vector
	for _, field := range q.Schema() {
		values = append(values, columnar.NullScalar(field.Type))
	}
	rows := 0
	err = q.ForEachBatch(func(batch *columnar.Batch) error {
		if rows += batch.Len; rows > 1 {
			return sqlerr.New("ROW_SUBQUERY_TOO_MANY_ROWS", "The query has more than one row, and a variable takes only one.")
		}
		for i := range values {
			values[i] = batch.Column(nil, i).Scalar(0)
		}
		return nil
	})
	return values, err
}

// constant implements sql.Options.Constant. It sees the session's variables and functions, and nothing that is stored.
func (s *Session) constant(e expr.Expr) (*columnar.Vector, error) {
	q := &Query{session: s, settings: s.Settings()}
	env := analyzer.Env{Catalog: s.Catalog, Binder: q.newBinder(), Settings: q.settings}
	return analyzer.Constant(e, env)
}

// afterDefinitionsChange invalidates the cached rows that came from variables or functions.
func (s *Session) afterDefinitionsChange(input func(name string) string, names ...string) error {
	return s.Runtime.Cache.Invalidate(func(inputs *analyzer.Inputs) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(inputs.Definitions, input(name)) })
	})
}
