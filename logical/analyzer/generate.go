package analyzer

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/coerce"
	"github.com/glintdf/glint/io/sequence"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

func (s scope) tableFunction(n *logical.TableFunction) *relation {
	call, ok := n.Call.(*expr.Invoke)
	if ok {
		if f := s.sqlFunction(call); f != nil {
			return s.tableOf(call, f)
		}
	}
	if !ok || !strings.EqualFold(call.Name, "range") {
		return s.generate(noColumns(), &logical.LateralView{Call: n.Call})
	}
	defer s.leave(s.enter(call.Origin))
	var numbers []int64
	for _, arg := range s.resolver(noColumns()).values(call.Args) {
		if !coerce.Implicit(arg.Type(), columnar.BigInt) {
			s.fail("UNEXPECTED_INPUT_TYPE", "The arguments of range must be integers, not %s.", arg.Type())
		}
		value := s.constant(s.cast(arg, columnar.BigInt))
		if value == nil || value.IsNull(0) {
			s.fail("NON_FOLDABLE_ARGUMENT", "The arguments of range must be constants that are not null.")
		}
		numbers = append(numbers, value.Int64(0))
	}
	switch len(numbers) {
	case 1:
		numbers = []int64{0, numbers[0], 1}
	case 2:
		numbers = append(numbers, 1)
	case 3, 4: // the fourth is a number of partitions, which the engine chooses itself
	default:
		s.fail(sqlerr.WrongNumArgs, "range([start, ]end[, step]) cannot take %d arguments.", len(numbers))
	}
	if numbers[2] == 0 {
		s.fail("INVALID_PARAMETER_VALUE", "The step of range cannot be 0.")
	}
	table := sequence.New(numbers[0], numbers[1], numbers[2])
	return newRelation(logical.NewScan(table.String(), table))
}

func (s scope) lateralView(n *logical.LateralView) *relation { return s.generate(s.plan(n.Input), n) }

// generate adds the columns of a generator to those of input.
func (s scope) generate(input *relation, n *logical.LateralView) *relation {
	defer s.leave(s.enter(exprOrigin(n.Call)))
	const notATable = "UNRESOLVABLE_TABLE_VALUED_FUNCTION"
	if call, ok := n.Call.(*expr.Invoke); ok && n.Input == nil && s.Binder.Registry.Lookup(call.Name) == nil {
		s.fail(notATable, "There is no function named `%s`.%s", call.Name, sqlerr.Suggest(call.Name, s.Binder.Registry.Names()))
	}
	bound, ok := s.resolver(input).expr(n.Call).(*expr.Generator)
	switch {
	case !ok && n.Input == nil:
		s.fail(notATable, "%s does not make rows, so it cannot be a table.", s.spell(n.Call))
	case !ok:
		s.fail("UNSUPPORTED_GENERATOR.NOT_GENERATOR", "%s does not make rows.", s.spell(n.Call))
	}
	s.requireScalar(bound, "UNSUPPORTED_EXPR_FOR_OPERATOR", "A table's function")
	generator := *bound
	generator.Outer = generator.Outer || n.Outer
	generated := s.generatedColumns(&generator, n.Name, n.Columns)
	return &relation{
		plan:    &logical.Generate{Generator: &generator, Generated: attributes(generated), Input: input.plan},
		columns: slices.Concat(input.columns, generated),
		hidden:  input.hidden,
	}
}

// generatedColumns names a generator's columns: by names, unless that is nil.
func (a *analyzer) generatedColumns(generator *expr.Generator, table string, names []string) []*column {
	schema := slices.Clone(generator.Columns)
	if names != nil && len(names) != len(schema) {
		a.fail("UDTF_ALIAS_NUMBER_MISMATCH", "The generator has %d columns, but %d names.", len(schema), len(names))
	}
	for i, name := range names {
		schema[i].Name = name
	}
	return columnsOf(table, expr.NewAttributes(schema))
}

// asLateralView returns the view that means the same as a lateral join with a
// generator, or nil. A view needs no decorrelation.
func (s scope) asLateralView(n *logical.UnresolvedJoin) *logical.LateralView {
	view, right := &logical.LateralView{Outer: n.Type == logical.LeftJoin}, n.Right
	if alias, ok := right.(*logical.Alias); ok {
		view.Name, view.Columns, right = alias.Name, alias.Columns, alias.Input
	}
	function, ok := right.(*logical.TableFunction)
	unconditional := n.Condition == nil || expr.Equal(n.Condition, expr.BoolLiteral(true))
	if !ok || !n.Lateral || n.Type != logical.InnerJoin && (!view.Outer || !unconditional) {
		return nil
	}
	if call, ok := function.Call.(*expr.Invoke); ok && (strings.EqualFold(call.Name, "range") || s.sqlFunction(call) != nil) {
		return nil
	}
	view.Call = function.Call
	return view
}
