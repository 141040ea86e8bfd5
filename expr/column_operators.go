package expr

import (
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/sqlerr"
)

// An argumentStyle converts argument i of a call.
type argumentStyle func(i int, arg any, origin *sqlerr.Origin) Expr

func byName(_ int, arg any, origin *sqlerr.Origin) Expr  { return ToColumn(arg, origin) }
func byValue(_ int, arg any, origin *sqlerr.Origin) Expr { return ToValue(arg, origin) }

func invoke(name string, origin *sqlerr.Origin, style argumentStyle, args ...any) Column {
	call := &Invoke{Name: name, Args: make([]Expr, 0, len(args)), Origin: origin}
	for _, arg := range args {
		columns, isList := arg.([]Column)
		if !isList {
			columns = []Column{{style(len(call.Args), arg, origin)}}
		}
		for _, column := range columns {
			e := column.Expr()
			if name != "struct" && name != "arrays_zip" { // Only these make use of their arguments' names.
				e = Unaliased(e)
			}
			call.Args = append(call.Args, e)
		}
	}
	return Column{call}
}

// operator serves the methods below, and blames their caller.
func operator(name string, args ...ColumnOrValue) Column {
	column := invoke(name, sqlerr.Caller(2), byValue, args...)
	column.node.(*Invoke).Builtin = true
	return column
}

// builtin serves the generated builders. Styles has a letter for each argument, the last one for all that remain:
// n where a string is a name, v where it is a value.
func builtin(name, styles string, args ...any) Column {
	return invoke(name, sqlerr.Caller(2), func(i int, arg any, origin *sqlerr.Origin) Expr {
		if styles[min(i, len(styles)-1)] == 'n' {
			return ToColumn(arg, origin)
		}
		return ToValue(arg, origin)
	}, args...)
}

// Eq is c = other, which is null if either is.
func (c Column) Eq(other ColumnOrValue) Column { return operator("=", c, other) }

// EqNullSafe is c <=> other, under which null equals null.
func (c Column) EqNullSafe(other ColumnOrValue) Column { return operator("<=>", c, other) }

// Ne is c <> other.
func (c Column) Ne(other ColumnOrValue) Column {
	origin := sqlerr.Caller(1)
	return invoke("not", origin, byValue, invoke("=", origin, byValue, c, other))
}

// Lt is c < other.
func (c Column) Lt(other ColumnOrValue) Column { return operator("<", c, other) }

// Le is c <= other.
func (c Column) Le(other ColumnOrValue) Column { return operator("<=", c, other) }

// Gt is c > other.
func (c Column) Gt(other ColumnOrValue) Column { return operator(">", c, other) }

// Ge is c >= other.
func (c Column) Ge(other ColumnOrValue) Column { return operator(">=", c, other) }

// Between is low <= c AND c <= high.
func (c Column) Between(low, high ColumnOrValue) Column { return operator("between", c, low, high) }

// In is whether c equals one of the values. A lone slice stands for its elements, and a lone data frame of one
// column for its rows.
func (c Column) In(values ...ColumnOrValue) Column {
	if len(values) == 1 {
		if frame, ok := values[0].(interface{ Scalar() Column }); ok {
			return c.inRows(frame.Scalar(), sqlerr.Caller(1))
		}
		values = elementsOf(values[0])
	}
	if len(values) == 0 {
		return Column{BoolLiteral(false)}
	}
	return operator("in", slices.Concat([]any{c}, values)...)
}

// inRows turns a frame's scalar subquery into the right side of IN.
func (c Column) inRows(scalar Column, origin *sqlerr.Origin) Column {
	return Column{&Deferred{Text: "insubquery(%s)", Args: []Expr{Unaliased(c.Expr()), scalar.Expr()}, Build: func(_ Parser, args []Expr) (Expr, error) {
		rows, ok := args[1].(*Subquery)
		if !ok {
			return nil, sqlerr.At(origin, sqlerr.New(sqlerr.InvalidParameter, "In needs values or a data frame."))
		}
		return &Subquery{Kind: InSubquery, Plan: rows.Plan, Values: args[:1], Origin: origin}, nil
	}}}
}

// elementsOf returns the elements of a slice, and any other value alone.
func elementsOf(value ColumnOrValue) (values []ColumnOrValue) {
	switch value := value.(type) {
	case []any:
		return value
	case []Column:
		return boxed(value)
	}
	list, ok := ToValue(value, nil).(*Literal)
	if !ok || list.Type().Kind != columnar.KindArray {
		return []ColumnOrValue{value}
	}
	for elements, i, end := list.Value.List(0); i < end; i++ {
		values = append(values, Column{&Literal{Value: elements.Scalar(i)}})
	}
	return values
}

// IsNull is whether c is null.
func (c Column) IsNull() Column { return operator("isnull", c) }

// IsNotNull is whether c is not null.
func (c Column) IsNotNull() Column { return operator("isnotnull", c) }

// And is c AND other. Other is evaluated only where c is not false.
func (c Column) And(other ColumnOrValue) Column { return operator("and", c, other) }

// Or is c OR other. Other is evaluated only where c is not true.
func (c Column) Or(other ColumnOrValue) Column { return operator("or", c, other) }

// Not is NOT c.
func (c Column) Not() Column { return operator("not", c) }

// Add is c + other. Like all arithmetic on integers and decimals, it fails on overflow.
func (c Column) Add(other ColumnOrValue) Column { return operator("+", c, other) }

// Sub is c - other.
func (c Column) Sub(other ColumnOrValue) Column { return operator("-", c, other) }

// Mul is c * other.
func (c Column) Mul(other ColumnOrValue) Column { return operator("*", c, other) }

// Div is c / other. Integers give a double; IntDiv divides them whole.
func (c Column) Div(other ColumnOrValue) Column { return operator("/", c, other) }

// Mod is c % other, with the sign of c.
func (c Column) Mod(other ColumnOrValue) Column { return operator("%", c, other) }

// Neg is -c.
func (c Column) Neg() Column { return operator("negative", c) }

// BitwiseAnd is c & other.
func (c Column) BitwiseAnd(other ColumnOrValue) Column { return operator("&", c, other) }

// BitwiseOr is c | other.
func (c Column) BitwiseOr(other ColumnOrValue) Column { return operator("|", c, other) }

// BitwiseXor is c ^ other.
func (c Column) BitwiseXor(other ColumnOrValue) Column { return operator("^", c, other) }

// Like matches a SQL pattern, in which % is any text and _ any one character.
func (c Column) Like(pattern ColumnOrValue) Column { return operator("like", c, pattern) }

// ILike is Like in any letter case.
func (c Column) ILike(pattern ColumnOrValue) Column { return operator("ilike", c, pattern) }

// RLike is whether a regular expression matches somewhere in c.
func (c Column) RLike(pattern ColumnOrValue) Column { return operator("rlike", c, pattern) }

// Contains is whether c contains the text.
func (c Column) Contains(text ColumnOrValue) Column { return operator("contains", c, text) }

// StartsWith is whether c begins with the text.
func (c Column) StartsWith(text ColumnOrValue) Column { return operator("startswith", c, text) }

// EndsWith is whether c ends with the text.
func (c Column) EndsWith(text ColumnOrValue) Column { return operator("endswith", c, text) }

// When starts a CASE: the result is value where condition is true, and null elsewhere unless Column.When or
// Column.Otherwise follow.
func When(condition Column, value ColumnOrValue) Column { return operator("when", condition, value) }

// When adds a branch to a CASE.
func (c Column) When(condition Column, value ColumnOrValue) Column {
	return c.extendCase("When", sqlerr.Caller(1), condition, value)
}

// Otherwise ends a CASE with the value for rows that no branch took.
func (c Column) Otherwise(value ColumnOrValue) Column {
	return c.extendCase("Otherwise", sqlerr.Caller(1), value)
}

func (c Column) extendCase(method string, origin *sqlerr.Origin, args ...any) Column {
	open, ok := c.node.(*Invoke)
	if !ok || open.Name != "when" || len(open.Args)%2 == 1 {
		return Column{invalid(origin, sqlerr.New(sqlerr.InvalidParameter, "%s must follow When.", method))}
	}
	added := invoke("when", origin, byValue, args...).node.Children()
	return Column{&Invoke{Name: "when", Args: slices.Concat(open.Args, added), Origin: open.Origin}}
}

// CountDistinct counts the distinct combinations of the columns in which none is null.
func CountDistinct(column ColumnOrName, more ...ColumnOrName) Column {
	origin := sqlerr.Caller(1)
	args := ToList(slices.Concat([]any{column}, more), func(arg ColumnOrName) Expr { return Unaliased(ToColumn(arg, origin)) })
	return Column{&Invoke{Name: "count", Args: args, Distinct: true, Origin: origin}}
}

// Distinct has an aggregate see each value once, as in sum(DISTINCT x).
func (c Column) Distinct() Column {
	return c.modify("Distinct", func(call *Invoke, _ *sqlerr.Origin) { call.Distinct = true })
}

// Where has an aggregate see only the rows that meet a condition, as FILTER (WHERE ...) does.
func (c Column) Where(condition Column) Column {
	return c.modify("Where", func(call *Invoke, _ *sqlerr.Origin) {
		if call.Filter != nil {
			condition = Column{call.Filter}.And(condition)
		}
		call.Filter = condition.Expr()
	})
}

// IgnoreNulls has First, Last, Lag, Lead or NthValue pass over nulls.
func (c Column) IgnoreNulls() Column {
	return c.modify("IgnoreNulls", func(call *Invoke, _ *sqlerr.Origin) { call.IgnoreNulls = true })
}

// WithinGroup orders the rows that an aggregate such as ListAgg or PercentileCont sees.
func (c Column) WithinGroup(keys ...ColumnOrName) Column {
	return c.modify("WithinGroup", func(call *Invoke, origin *sqlerr.Origin) { call.WithinGroup = sortKeys(keys, origin) })
}

// Over computes an aggregate or a window function over each row's window.
func (c Column) Over(w Window) Column {
	return c.modify("Over", func(call *Invoke, _ *sqlerr.Origin) { call.Over = &w.spec })
}

// modify changes a copy of the function call that c must be.
func (c Column) modify(method string, change func(*Invoke, *sqlerr.Origin)) Column {
	origin := sqlerr.Caller(2)
	call, ok := c.node.(*Invoke)
	if !ok {
		return Column{invalid(origin, sqlerr.New(sqlerr.InvalidParameter, "%s must follow a function, not %s.", method, c))}
	}
	changed := *call
	change(&changed, origin)
	return Column{&changed}
}
