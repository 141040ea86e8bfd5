package analyzer

import (
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// An Assignment is the unresolved plan that turns a query's rows into a table's,
// by the ANSI rules for storing values.
type Assignment struct {
	Table *catalog.Table
	// Columns are the result's. Those that Input does not fill are null.
	Columns []catalog.Column
	// Static has, by name, the values of the columns that Input must not fill.
	Static map[string]*columnar.Vector
	// Exact refuses a value that would lose digits.
	Exact bool
	// Names, unless nil, are the columns that Input fills. ByName takes them from Input.
	Names  []string
	ByName bool
	Input  logical.Plan
}

// Output implements logical.Plan.
func (n *Assignment) Output() []*expr.Attribute { return nil }

// Children implements logical.Plan.
func (n *Assignment) Children() []logical.Plan { return []logical.Plan{n.Input} }

// MapExprs implements logical.Plan.
func (n *Assignment) MapExprs(func(expr.Expr) expr.Expr) logical.Plan { return n }

// WithChildren implements logical.Plan.
func (n *Assignment) WithChildren(c []logical.Plan) logical.Plan {
	changed := *n
	changed.Input = c[0]
	return &changed
}

func (n *Assignment) String() string { return "Assignment " + n.Table.String() }

const incompatible = "INCOMPATIBLE_DATA_FOR_TABLE"

func (s scope) assignment(n *Assignment) *relation {
	input := s.plan(n.Input)
	names, all := n.Names, keep(table.NamesOf(n.Columns), func(name string) bool { return n.Static[name] == nil })
	if n.ByName {
		names = input.names()
	} else if names == nil {
		names = all
	}
	s.refuse(CheckDistinct(names))
	values := make([]expr.Expr, len(n.Columns))
	for i, name := range names {
		place := table.Find(n.Columns, name)
		switch {
		case place < 0 && n.ByName, place >= 0 && n.Static[n.Columns[place].Name] != nil:
			s.fail(incompatible+".EXTRA_COLUMNS", "The table `%v` has no column `%s` to fill.%s", n.Table, name, sqlerr.Suggest(name, all))
		case place < 0:
			s.fail(sqlerr.UnresolvedColumn+".WITH_SUGGESTION", "The table `%v` has no column `%s`.%s", n.Table, name, sqlerr.Suggest(name, all))
		case len(names) != len(input.columns):
			s.fail(arityCondition("INSERT_COLUMN_ARITY_MISMATCH", len(input.columns), len(names)),
				"The query has %d columns, but must fill %d of `%v`: %s.", len(input.columns), len(names), n.Table, strings.Join(names, ", "))
		}
		values[place] = s.assigned(input.columns[i].attr, n, &n.Columns[place])
	}
	for i, c := range n.Columns {
		if static := n.Static[c.Name]; static != nil {
			values[i] = &expr.Literal{Value: static}
		} else if values[i] == nil {
			values[i] = expr.Null(c.Type)
		}
		values[i] = expr.NewAlias(values[i], c.Name)
	}
	return newRelation(&logical.Project{Items: values, Input: input.plan})
}

func arityCondition(parent sqlerr.Condition, given, wanted int) sqlerr.Condition {
	if given > wanted {
		return parent + ".TOO_MANY_DATA_COLUMNS"
	}
	return parent + ".NOT_ENOUGH_DATA_COLUMNS"
}

// assigned returns a value as a column stores it.
func (s scope) assigned(value expr.Expr, n *Assignment, to *catalog.Column) expr.Expr {
	from := value.Type()
	if n.ByName {
		value = s.inFieldOrder(value, to.Type)
	}
	if !assignable(value.Type(), to.Type, n.ByName) {
		s.fail(incompatible+".CANNOT_SAFELY_CAST", "The column `%s` of `%v` is %s, and cannot safely take %v. Cast the value.", to.Name, n.Table, to.TypeName(), from)
	}
	if test := cutsDigits(ready{value}, value.Type(), to.Type); n.Exact && test != nil {
		value = s.unless(s.resolver(noColumns()).value(test), value, sqlerr.New(incompatible+".CANNOT_SAFELY_CAST",
			"A value of type %v would lose digits in the column `%s` of `%v`, which is %v. Round or cast it, or widen the column.", from, to.Name, n.Table, to.Type))
	}
	if from.IsNumeric() && to.Type.IsNumeric() && !to.Type.IsFloating() && !from.Equal(to.Type) {
		fitted := s.call("try_cast", value, expr.Null(to.Type))
		return s.unless(s.call("and", s.call("isnull", fitted), s.call("isnotnull", value)), fitted, sqlerr.New("CAST_OVERFLOW_IN_TABLE_INSERT",
			"A value of type %v does not fit the column `%s` of `%v`, which is %v. Use try_cast to get NULL instead.", from, to.Name, n.Table, to.Type))
	}
	if value = s.cast(value, to.Type); to.Length == 0 {
		return value
	}
	length := expr.IntLiteral(columnar.Int, int64(to.Length))
	fitted := s.call("left", value, length) // Spaces beyond the length are dropped.
	if to.Padded {
		fitted = s.call("rpad", value, length)
	}
	return s.unless(s.call(">", s.call("length", s.call("rtrim", value)), length), fitted,
		sqlerr.New("EXCEED_LIMIT_LENGTH", "A value is too long for the column `%s` of `%v`, which is %s.", to.Name, n.Table, to.TypeName()))
}

// unless returns value, or fails with err for a row that meets a condition.
func (a *analyzer) unless(condition, value expr.Expr, err error) expr.Expr {
	refusal := &expr.Call{Name: "refuse", Variant: err.Error(), DataType: value.Type(), Kernel: &kernel.Scalar{
		Volatile: true,
		Run: func(c *kernel.Call) *columnar.Vector {
			c.Fail(0, err)
			return columnar.Nulls(c.Arena, c.Type, c.Len)
		},
	}}
	return a.call("if", condition, refusal, value)
}

// inFieldOrder puts the fields of a struct in the order of another's, with nulls for those that it lacks.
func (a *analyzer) inFieldOrder(value expr.Expr, to *columnar.Type) expr.Expr {
	from, wanted := table.ColumnsOf(value.Type().Fields), table.ColumnsOf(to.Fields)
	if len(from) == 0 || assignable(value.Type(), to, true) ||
		slices.ContainsFunc(from, func(c catalog.Column) bool { return table.Find(wanted, c.Name) < 0 }) {
		return value
	}
	var args []expr.Expr
	for _, f := range to.Fields {
		field := expr.Expr(expr.Null(f.Type))
		if i := table.Find(from, f.Name); i >= 0 {
			field = a.inFieldOrder(&expr.GetField{Input: value, Index: i}, f.Type)
		}
		args = append(args, expr.StringLiteral(f.Name), field)
	}
	return a.call("when", a.call("isnotnull", value), a.call("named_struct", args...))
}

// assignable reports whether a column of one type may take values of another. Text is never parsed.
func assignable(from, to *columnar.Type, sameFieldNames bool) bool {
	switch {
	case from.Kind == columnar.KindVoid, from.IsNumeric() && to.IsNumeric(), from.IsDatetime() && to.IsDatetime():
		return true
	case to.Kind == columnar.KindString:
		return !from.IsNested()
	case from.Kind != to.Kind:
		return false
	case from.Elem != nil:
		return assignable(from.Elem, to.Elem, sameFieldNames)
	default:
		return slices.EqualFunc(from.Fields, to.Fields, func(f, g columnar.Field) bool {
			return assignable(f.Type, g.Type, sameFieldNames) && (!sameFieldNames || strings.EqualFold(f.Name, g.Name))
		})
	}
}
