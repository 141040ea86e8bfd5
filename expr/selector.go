package expr

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/sqlerr"
)

// A Selector stands for several columns. A data frame expands the expression around it, so no plan contains one.
type Selector struct {
	leaf
	untyped
	Text string
	// Choose returns the columns among those of a frame.
	Choose func(columnar.Schema) ([]*Name, error)
	// Together makes the columns the arguments of one call, in place of repeating the expression for each.
	Together bool
}

// WithChildren implements Expr.
func (s *Selector) WithChildren([]Expr) Expr { return s }
func (s *Selector) String() string           { return s.Text }

// An Affix names a result after the column that it is computed from. A data frame turns it into an Alias.
type Affix struct {
	untyped
	Input          Expr
	Prefix, Suffix string
}

// Children implements Expr.
func (a *Affix) Children() []Expr { return []Expr{a.Input} }

// WithChildren implements Expr.
func (a *Affix) WithChildren(c []Expr) Expr {
	return &Affix{Input: c[0], Prefix: a.Prefix, Suffix: a.Suffix}
}

func (a *Affix) String() string { return fmt.Sprintf("%s AS %s*%s", a.Input, a.Prefix, a.Suffix) }

// Cols selects several columns by name. An expression that contains a selector is computed once for each column, and
// each result is named after its column:
//
//	df.WithColumns(expr.Cols("width", "height").Mul(2.54))
//	df.GroupBy("city").Agg(expr.Avg(expr.NumericCols()).Suffix("_mean"))
//
// Select, WithColumns, Drop, OrderBy, GroupBy and Agg take selectors.
func Cols(names ...string) Column {
	origin := sqlerr.Caller(1)
	chosen := make([]*Name, len(names))
	for i, name := range names {
		chosen[i] = ParseColumnName(name, origin)
	}
	return Column{&Selector{Text: callText("cols", List(chosen)), Choose: func(columnar.Schema) ([]*Name, error) { return chosen, nil }}}
}

// AllCols selects every column, as Cols does some.
func AllCols() Column {
	return colsWhere("all_cols()", sqlerr.Caller(1), func(columnar.Field) bool { return true })
}

// NumericCols selects the columns of integers, decimals and floating-point numbers.
func NumericCols() Column {
	return colsWhere("numeric_cols()", sqlerr.Caller(1), func(f columnar.Field) bool { return f.Type.IsNumeric() })
}

// ColsMatching selects the columns in whose name a Go regular expression finds a match, such as "^temp_".
func ColsMatching(pattern string) Column {
	origin := sqlerr.Caller(1)
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return Column{invalid(origin, sqlerr.New(sqlerr.InvalidParameter, "The pattern of ColsMatching is not valid: %w.", err))}
	}
	return colsWhere(fmt.Sprintf("cols_matching(%q)", pattern), origin, func(f columnar.Field) bool { return compiled.MatchString(f.Name) })
}

// ColsOfType selects the columns of the given types. Each is a *columnar.Type, its name in SQL such as "string", or a
// columnar.Kind, which stands for all its types: columnar.KindDecimal.
func ColsOfType(types ...any) Column {
	origin := sqlerr.Caller(1)
	var exact []*columnar.Type
	var kinds []columnar.Kind
	for _, given := range types {
		if kind, ok := given.(columnar.Kind); ok {
			kinds = append(kinds, kind)
			continue
		}
		t, err := toType(given)
		if err != nil {
			return Column{invalid(origin, err)}
		}
		exact = append(exact, t)
	}
	return colsWhere(fmt.Sprint("cols_of_type", types), origin, func(f columnar.Field) bool {
		return slices.Contains(kinds, f.Type.Kind) || slices.ContainsFunc(exact, f.Type.Equal)
	})
}

// toType reads a type in any of the forms that the builders take.
func toType(given any) (*columnar.Type, error) {
	switch given := given.(type) {
	case string:
		return ddl.ParseType(given)
	case columnar.Schema:
		return columnar.Struct(given...), nil
	case *columnar.Type:
		if given != nil {
			return given, nil
		}
	}
	return nil, sqlerr.New(sqlerr.InvalidParameter, "A type is a *columnar.Type, a columnar.Schema or a string, not %v.", given)
}

func colsWhere(text string, origin *sqlerr.Origin, test func(columnar.Field) bool) Column {
	return Column{&Selector{Text: text, Choose: func(schema columnar.Schema) (chosen []*Name, _ error) {
		for _, f := range schema {
			if test(f) {
				chosen = append(chosen, &Name{Parts: []string{f.Name}, Origin: origin})
			}
		}
		return chosen, nil
	}}}
}

// Except leaves columns out of a selector. Each is a name, which must exist, or another selector.
func (c Column) Except(columns ...ColumnOrName) Column {
	origin := sqlerr.Caller(1)
	unwanted := ToList(columns, func(arg ColumnOrName) Expr { return ToColumn(arg, origin) })
	return c.modifySelector("Except", origin, func(s *Selector) {
		choose := s.Choose
		s.Text += " EXCEPT (" + Format(unwanted) + ")"
		s.Choose = func(schema columnar.Schema) ([]*Name, error) {
			chosen, err := choose(schema)
			for i := 0; i < len(unwanted) && err == nil; i++ {
				chosen, err = withoutColumns(chosen, unwanted[i], schema)
			}
			return chosen, sqlerr.At(origin, err)
		}
	})
}

func withoutColumns(chosen []*Name, unwanted Expr, schema columnar.Schema) (_ []*Name, err error) {
	var names []*Name
	switch unwanted := unwanted.(type) {
	case *Selector:
		names, err = unwanted.Choose(schema)
	case *Name:
		names = []*Name{unwanted}
	default:
		return nil, sqlerr.New(sqlerr.InvalidParameter, "Except takes names and selectors, not %s.", unwanted)
	}
	for _, name := range names {
		// A misspelled name would leave in the very column that was to be kept out.
		isNamed := func(other string) bool { return strings.EqualFold(other, name.String()) }
		if known := schema.Names(); !slices.ContainsFunc(known, isNamed) {
			return nil, sqlerr.New(sqlerr.UnresolvedColumn, "There is no column named `%s`.%s", name, sqlerr.Suggest(name.String(), known))
		}
		chosen = slices.DeleteFunc(slices.Clone(chosen), func(other *Name) bool { return isNamed(other.String()) })
	}
	return chosen, err
}

// Together passes all of a selector's columns to one call, in place of making a call for each:
//
//	expr.Coalesce(expr.ColsMatching("^phone_").Together())
func (c Column) Together() Column {
	return c.modifySelector("Together", sqlerr.Caller(1), func(s *Selector) { s.Together = true })
}

func (c Column) modifySelector(method string, origin *sqlerr.Origin, change func(*Selector)) Column {
	switch node := c.node.(type) {
	case *Selector:
		changed := *node
		change(&changed)
		return Column{&changed}
	case *Deferred:
		if node.Text == invalidText {
			return c
		}
	}
	return Column{invalid(origin, sqlerr.New(sqlerr.InvalidParameter, "%s must follow a selector, not %s.", method, c))}
}

// Prefix names the result after the column that it is computed from, with text in front.
func (c Column) Prefix(text string) Column { return c.affix(text, "") }

// Suffix names the result after the column that it is computed from, with text behind.
func (c Column) Suffix(text string) Column { return c.affix("", text) }

func (c Column) affix(prefix, suffix string) Column {
	switch node := c.Expr().(type) {
	case *Affix:
		return Column{&Affix{Input: node.Input, Prefix: prefix + node.Prefix, Suffix: node.Suffix + suffix}}
	case *Alias:
		return c.As(prefix + node.Name + suffix)
	default:
		return Column{&Affix{Input: node, Prefix: prefix, Suffix: suffix}}
	}
}
