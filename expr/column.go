package expr

//go:generate go run ./internal/generate

import (
	"fmt"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/govalue"
	"github.com/glintdf/glint/sqlerr"
)

// A Column is an expression over the rows of a data frame. It is immutable, and reports its mistakes when the
// frame that uses it runs.
type Column struct{ node Expr }

// ColumnOrName is a Column, or a string that names one. Any other Go value is a literal. Where any number of
// columns is taken, a []Column stands for its elements. So does a []string, except among a function's arguments, where it
// is an array.
type ColumnOrName = any

// ColumnOrValue is a Column, or a Go value as a literal. A string is a value here, not a name.
type ColumnOrValue = any

// ColumnFunc is a lambda, written as a Go func from one, two or three Columns to a Column.
type ColumnFunc = any

// Col refers to a column. Unless a column has exactly that name, dots lead from a table to its column and from a struct
// to its field; backticks quote a part. "*" and "t.*" stand for all columns.
func Col(name string) Column { return Column{ParseName(name, sqlerr.Caller(1))} }

// Lit returns a Go value as a constant: nil, a boolean, number, string, []byte, time.Time, time.Duration or
// decimal.Number, or a pointer, slice, map or struct of those.
func Lit(value any) Column { return Column{ToValue(value, sqlerr.Caller(1))} }

// SQL returns an expression written in Spark SQL, such as "price * (1 - discount) AS net".
func SQL(text string) Column {
	origin := sqlerr.Caller(1)
	return Column{&Deferred{Text: text, Build: func(p Parser, _ []Expr) (Expr, error) { return p.ParseExpr(text, origin) }}}
}

// Func calls a function by name, such as one that the program has registered.
func Func(name string, args ...ColumnOrName) Column {
	return invoke(name, sqlerr.Caller(1), byName, args...)
}

// Wrap returns a tree as a Column.
func Wrap(e Expr) Column { return Column{e} }

// Expr returns the column's tree.
func (c Column) Expr() Expr {
	if c.node == nil {
		return invalid(nil, sqlerr.New(sqlerr.InvalidParameter, "The zero Column is not an expression."))
	}
	return c.node
}

// String spells the column as SQL.
func (c Column) String() string { return c.Expr().String() }

// As names the column.
func (c Column) As(name string) Column { return Column{&Alias{Input: Unaliased(c.Expr()), Name: name}} }

// Cast converts the column to a type, given as a *columnar.Type, a columnar.Schema or in SQL, such as "decimal(10,2)". A value that
// does not convert is an error.
func (c Column) Cast(to any) Column { return c.cast(to, false, sqlerr.Caller(1)) }

// TryCast is Cast, but a value that does not convert becomes null.
func (c Column) TryCast(to any) Column { return c.cast(to, true, sqlerr.Caller(1)) }

func (c Column) cast(to any, try bool, origin *sqlerr.Origin) Column {
	input := Unaliased(c.Expr())
	text, isSQL := to.(string)
	if !isSQL {
		t, err := toType(to)
		if err != nil {
			return Column{invalid(origin, err)}
		}
		return Column{&Cast{Input: input, To: t, Try: try, Origin: origin}}
	}
	return Column{&Deferred{
		Text: fmt.Sprintf("CAST(%%s AS %s)", strings.ToUpper(text)), Args: []Expr{input},
		Build: func(p Parser, args []Expr) (Expr, error) {
			t, err := p.ParseType(text)
			return &Cast{Input: args[0], To: t, Try: try, Origin: origin}, sqlerr.At(origin, err)
		},
	}}
}

// Get returns a struct's field, a map's value, or an array's element counted from 0.
func (c Column) Get(key ColumnOrValue) Column {
	origin := sqlerr.Caller(1)
	return Column{&Subscript{Input: Unaliased(c.Expr()), Key: ToValue(key, origin), Origin: origin}}
}

// Asc sorts the smallest value first, after the nulls.
func (c Column) Asc() Column {
	return Column{&SortKey{Input: ToSortKey(c.Expr()).Input, NullsFirst: true}}
}

// Desc sorts the largest value first, and nulls last.
func (c Column) Desc() Column {
	return Column{&SortKey{Input: ToSortKey(c.Expr()).Input, Descending: true}}
}

// NullsFirst sorts nulls before every value, in either direction.
func (c Column) NullsFirst() Column { return c.nulls(true) }

// NullsLast sorts nulls after every value, in either direction.
func (c Column) NullsLast() Column { return c.nulls(false) }

func (c Column) nulls(first bool) Column {
	key := *ToSortKey(c.Expr())
	key.NullsFirst = first
	return Column{&key}
}

// ToSortKey returns e if it has a direction, and otherwise e ascending.
func ToSortKey(e Expr) *SortKey {
	if key, ok := e.(*SortKey); ok {
		return key
	}
	return Ascending(Unaliased(e))
}

// ToColumn returns the tree of an argument that the call at origin takes as a column.
func ToColumn(arg ColumnOrName, origin *sqlerr.Origin) Expr {
	if name, ok := arg.(string); ok {
		return ParseName(name, origin)
	}
	return ToValue(arg, origin)
}

// ToList converts the arguments of a call that takes any number of columns. A []string, []Column or []any among them
// stands for its elements.
func ToList(args []ColumnOrName, convert func(ColumnOrName) Expr) (list []Expr) {
	for _, arg := range args {
		switch arg := arg.(type) {
		case []string:
			list = append(list, ToList(boxed(arg), convert)...)
		case []Column:
			list = append(list, ToList(boxed(arg), convert)...)
		case []any:
			list = append(list, ToList(arg, convert)...)
		default:
			list = append(list, convert(arg))
		}
	}
	return list
}

func boxed[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}

// ToValue returns the tree of an argument that the call at origin takes as a value.
func ToValue(arg ColumnOrValue, origin *sqlerr.Origin) Expr {
	switch arg := arg.(type) {
	case Column:
		return arg.Expr()
	case columnar.Schema, *columnar.Type: // as functions such as FromJSON take one
		t, err := toType(arg)
		if err != nil {
			return invalid(origin, err)
		}
		return StringLiteral(ddl.Spell(t))
	case func(Column) Column:
		return lambda(origin, 1, func(x []Column) Column { return arg(x[0]) })
	case func(Column, Column) Column:
		return lambda(origin, 2, func(x []Column) Column { return arg(x[0], x[1]) })
	case func(Column, Column, Column) Column:
		return lambda(origin, 3, func(x []Column) Column { return arg(x[0], x[1], x[2]) })
	}
	value, err := govalue.Scalar(arg)
	if err != nil {
		return invalid(origin, err)
	}
	return &Literal{Value: value, Nanos: govalue.Nanos(arg)}
}

// lambda gives the parameters names that no column and no enclosing lambda has.
func lambda(origin *sqlerr.Origin, arity int, body func([]Column) Column) Expr {
	out, params := &Lambda{}, make([]Column, arity)
	for i := range params {
		name := fmt.Sprintf("%c_%d", "xyz"[i], NewID())
		out.Params = append(out.Params, &Attribute{Name: name})
		params[i] = Column{&Name{Parts: []string{name}, Origin: origin}}
	}
	out.Body = Unaliased(body(params).Expr())
	return out
}

// ParseName returns the Name or Star that text stands for, as Col describes.
func ParseName(text string, origin *sqlerr.Origin) Expr {
	var parts []string
	for rest := text; ; {
		var part string
		var more bool
		switch quoted, isQuoted := strings.CutPrefix(rest, "`"); {
		case rest == "*":
			return &Star{Qualifier: parts, Origin: origin}
		case isQuoted:
			var closed bool
			if part, rest, closed = cutQuoted(quoted); !closed || rest != "" && rest[0] != '.' {
				return invalid(origin, sqlerr.New("INVALID_ATTRIBUTE_NAME_SYNTAX", "The backticks in %q do not enclose a name.", text))
			}
			rest, more = strings.CutPrefix(rest, ".")
		default:
			part, rest, more = strings.Cut(rest, ".")
		}
		if parts = append(parts, part); more {
			continue
		}
		name := &Name{Parts: parts, Origin: origin}
		if part != text {
			name.Whole = text
		}
		return name
	}
}

// ParseColumnName is ParseName where only a name can be meant, so that a star or a stray backtick is part of one.
func ParseColumnName(text string, origin *sqlerr.Origin) *Name {
	if name, ok := ParseName(text, origin).(*Name); ok {
		return name
	}
	return &Name{Parts: []string{text}, Origin: origin}
}

// cutQuoted splits text at its first backtick that is not doubled.
func cutQuoted(text string) (name, rest string, closed bool) {
	for {
		before, after, found := strings.Cut(text, "`")
		if name += before; !strings.HasPrefix(after, "`") {
			return name, after, found
		}
		name, text = name+"`", after[1:]
	}
}
