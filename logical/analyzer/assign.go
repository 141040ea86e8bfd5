package analyzer

import (
	"fmt"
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
	// Columns are the result's. Those that Input does not fill have their Defaults, which are by name, or else are null.
	Columns  []catalog.Column
	Defaults map[string]expr.Expr
	// Static has, by name, the values of the columns that Input must not fill.
	Static map[string]*columnar.Vector
	// Exact refuses a value that would lose digits.
	Exact bool
	// Evolving means that the columns were made to fit Input, which need not fill them all. With this or with
	// Exact, a column of any type takes text that is only ever null, as JSON without a value for a field is.
	Evolving bool
	// Condition, unless nil, is one that every row of the result must meet.
	Condition expr.Expr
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
	all := keep(table.NamesOf(n.Columns), func(name string) bool { return n.Static[name] == nil })
	names := n.Names
	if names == nil {
		names = all
	}
	input := s.plan(n.withDefaults(n.Input, names))
	if n.ByName {
		names = input.names()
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
			values[i] = s.defaultOf(n, &c)
		}
		values[i] = expr.NewAlias(values[i], c.Name)
	}
	rows := newRelation(&logical.Project{Items: values, Input: input.plan})
	if n.Condition == nil {
		return rows
	}
	met := s.predicate(s.resolver(s.qualified(rows, n.Table.Name)).scalar(n.Condition, "REPLACE WHERE"), sqlerr.DatatypeMismatch+".FILTER_NOT_BOOLEAN")
	always := expr.BoolLiteral(true)
	return rows.filtered(s.unless(s.call("not", s.call("<=>", met, always)), always,
		sqlerr.New("REPLACE_WHERE_MISMATCH", "A new row of `%v` does not meet the condition of REPLACE WHERE, so running the statement again would repeat it.", n.Table)))
}

const defaultWord = "default"

func isDefault(e expr.Expr) bool {
	name, ok := e.(*expr.Name)
	return ok && len(name.Parts) == 1 && name.Of == nil && strings.EqualFold(name.Parts[0], defaultWord)
}

// withDefaults replaces each DEFAULT in a VALUES that fills the named columns.
func (n *Assignment) withDefaults(input logical.Plan, names []string) logical.Plan {
	values, ok := input.(*logical.InlineTable)
	if !ok || n.ByName || !slices.ContainsFunc(values.Rows, func(row []expr.Expr) bool { return slices.ContainsFunc(row, isDefault) }) {
		return input
	}
	filled := &logical.InlineTable{Origin: values.Origin}
	for _, row := range values.Rows {
		row = slices.Clone(row)
		for i := range min(len(row), len(names)) {
			if place := table.Find(n.Columns, names[i]); place >= 0 && isDefault(row[i]) {
				row[i] = n.unresolvedDefault(&n.Columns[place])
			}
		}
		filled.Rows = append(filled.Rows, row)
	}
	return filled
}

func (n *Assignment) unresolvedDefault(column *catalog.Column) expr.Expr {
	if value := n.Defaults[column.Name]; value != nil {
		return &expr.Cast{Input: value, To: column.Type}
	}
	return expr.Null(columnar.Void)
}

// defaultOf returns what a column stores where it is given no value.
func (s scope) defaultOf(n *Assignment, column *catalog.Column) expr.Expr {
	if n.Defaults[column.Name] == nil && !column.NotNull {
		return expr.Null(column.Type)
	}
	return s.assigned(s.resolver(noColumns()).value(n.unresolvedDefault(column)), n, column)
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
	unsafe := func(what string) error {
		return sqlerr.New(incompatible+".CANNOT_SAFELY_CAST", "The column `%s` of `%v` is %s, and %s.", to.Name, n.Table, to.TypeName(), what)
	}
	mismatch := unsafe(fmt.Sprintf("cannot safely take %v. Cast the value", from))
	stored := s.inShape(value, to.Type, reshaper{byName: n.ByName})
	if !assignable(stored.Type(), to.Type, n.ByName) && (n.Exact || n.Evolving) {
		hasText := anyLeaf(ready{stored}, stored.Type(), to.Type, n.ByName, isMisplacedText)
		stored = s.refusing(hasText, s.inShape(stored, to.Type, reshaper{byName: n.ByName, dropsText: true}), mismatch)
	}
	if !assignable(stored.Type(), to.Type, n.ByName) {
		s.refuse(mismatch)
	}
	if n.Exact {
		isCut := anyLeaf(ready{stored}, stored.Type(), to.Type, false, losesDigits)
		stored = s.refusing(isCut, stored, unsafe(fmt.Sprintf("would cut digits off a value of type %v. Round or cast it, or widen the column", from)))
	}
	if to.NotNull {
		stored = s.unless(s.call("isnull", stored), stored, sqlerr.New("NOT_NULL_ASSERT_VIOLATION", "The column `%s` of `%v` is NOT NULL, and a row has no value for it.", to.Name, n.Table))
	}
	return s.fitted(stored, n, to)
}

func (s scope) inShape(value expr.Expr, to *columnar.Type, how reshaper) expr.Expr {
	if changed := how.reshape(ready{value}, value.Type(), to); changed != nil {
		return s.resolver(noColumns()).value(changed)
	}
	return value
}

// refusing is unless for a test that is unresolved, or nil if it never holds.
func (s scope) refusing(test, value expr.Expr, err error) expr.Expr {
	if test == nil {
		return value
	}
	return s.unless(s.resolver(noColumns()).value(test), value, err)
}

// fitted casts a value to a column's type, and fails if it is too large or too long for that.
func (s scope) fitted(value expr.Expr, n *Assignment, to *catalog.Column) expr.Expr {
	from := value.Type()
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
