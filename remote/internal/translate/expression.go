package translate

import (
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/internal/tree"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/sqlerr"
)

// A scope translates the expressions of one node.
type scope struct {
	*Translator
	node     logical.Plan
	inLambda bool
	// subject is the SQL of the value of the With around the expression.
	subject string
}

// expression translates to SQL, except on the way down to a column of a given frame, for which SQL has no words.
func (s scope) expression(e expr.Expr) *pb.Expression {
	e = s.meaning(e)
	if alias, ok := e.(*expr.Alias); ok {
		return &pb.Expression{Alias: &pb.Expression_Alias{Input: s.expression(alias.Input), Names: []string{alias.Name}}}
	}
	if subquery, ok := e.(*verbatim); ok {
		return fromSQL(s.verbatim(subquery))
	}
	if !tree.Exists(e, isOfFrame) {
		return fromSQL(s.sql(e))
	}
	switch e := e.(type) {
	case *expr.Name:
		return &pb.Expression{Column: &pb.Expression_Column{Name: quote(s.parts(e)...), Relation: s.id(e.Of.(logical.Plan))}}
	case *expr.Subscript:
		return &pb.Expression{Subscript: &pb.Expression_Subscript{Input: s.expression(e.Input), Key: s.expression(e.Key)}}
	case *expr.Cast:
		cast := &pb.Expression_Cast{Input: s.expression(e.Input), Type: typeSQL(e.To)}
		if e.Try {
			cast.Mode = pb.Expression_Cast_TRY
		}
		return &pb.Expression{Cast: cast}
	case *expr.Invoke:
		if e.Over == nil && e.Filter == nil && e.WithinGroup == nil && !e.IgnoreNulls && !takesUnit[e.Name] {
			_, args := s.signature(e)
			return &pb.Expression{Call: &pb.Expression_Call{Name: e.Name, Args: mapped(args, s.expression), Distinct: e.Distinct}}
		}
	}
	return fromSQL(s.sql(e))
}

func fromSQL(text string) *pb.Expression { return &pb.Expression{Text: &pb.Expression_Text{Sql: text}} }

func isOfFrame(e expr.Expr) bool {
	name, ok := e.(*expr.Name)
	return ok && name.Of != nil
}

// meaning settles whether a string that was given for a column is its name or SQL.
func (s scope) meaning(e expr.Expr) expr.Expr {
	name, ok := e.(*expr.Name)
	if !ok || name.Otherwise == nil {
		return e
	}
	other, err := name.Otherwise()
	if same, ok := other.(*expr.Name); ok && len(same.Parts) == 1 && same.Parts[0] == name.Parts[0] {
		return name
	}
	if err != nil && s.dry || s.countColumns(s.node, name.Parts[0]) > 0 {
		return name
	}
	if s.check(err); err != nil {
		return name
	}
	return other
}

// key keeps Spark from reading an integer constant as a position in the select list.
func (s scope) key(e expr.Expr) *pb.Expression {
	if constant, ok := e.(*expr.Literal); ok && constant.Type().Kind == columnar.KindInt {
		e = &expr.Alias{Input: &expr.Cast{Input: e, To: columnar.Int}, Name: e.String()}
	}
	return s.expression(e)
}

func (s scope) sortKey(key *expr.SortKey) *pb.Expression_SortKey {
	out := &pb.Expression_SortKey{Input: s.key(key.Input), Direction: pb.Expression_SortKey_ASCENDING, Nulls: pb.Expression_SortKey_LAST}
	if out.Input.Alias != nil {
		out.Input = out.Input.Alias.Input
	}
	if key.Descending {
		out.Direction = pb.Expression_SortKey_DESCENDING
	}
	if key.NullsFirst {
		out.Nulls = pb.Expression_SortKey_FIRST
	}
	return out
}

// sql spells an expression so that it can be an operand.
func (s scope) sql(e expr.Expr) string {
	switch e := e.(type) {
	case *expr.Literal:
		s.checkType(e.Type(), nil)
		return literal(e.Value)
	case *expr.Name:
		if e.Of != nil && s.online() && s.countColumns(s.node, s.parts(e)[0]) > 1 {
			s.refuse(e.Origin, "DataFrame.Col(%q) in a window, a lambda, a merge or an aggregate's clause, where several columns have that name,", e)
		}
		return s.note(quote(s.parts(e)...), e.Origin)
	case *expr.Star:
		return s.star(e)
	case *expr.Alias:
		return s.sql(e.Input) + " AS " + quote(e.Name)
	case *expr.MultiAlias:
		return s.sql(e.Input) + " AS (" + quoteEach(e.Names) + ")"
	case *expr.Cast:
		s.checkType(e.To, e.Origin)
		return when(e.Try, "TRY_") + "CAST(" + s.sql(e.Input) + " AS " + typeSQL(e.To) + ")"
	case *expr.Subscript:
		return s.sql(e.Input) + "[" + s.sql(e.Key) + "]"
	case *expr.Macro:
		return s.sql(s.expansion(e))
	case *expr.Lambda:
		s.inLambda = true
		names := quoteEach(mapped(e.Params, func(p *expr.Attribute) string { return p.Name }))
		return when(len(e.Params) > 1, "(") + names + when(len(e.Params) > 1, ")") + " -> " + s.sql(e.Body)
	case *expr.Invoke:
		return s.call(e)
	case *expr.With:
		s.subject = s.sql(e.Value)
		return s.sql(e.Body)
	case *expr.NamedArgument:
		return quote(e.Name) + " => " + s.sql(e.Value)
	case *expr.Subject:
		return s.subject
	case *verbatim:
		return "(" + s.verbatim(e) + ")"
	case *expr.Subquery:
		s.refuse(e.Origin, "Column.In with a data frame, or DataFrame.Scalar, unlike a join or a subquery in SQL,")
	}
	s.refuse(nil, "The expression %s in %q", e, s.node)
	return ""
}

func (s scope) checkType(t *columnar.Type, origin *sqlerr.Origin) {
	if t.Contains(isUnknownToSpark) {
		s.refuse(origin, "The type %s", t)
	}
}

func (s scope) list(items []expr.Expr) string { return strings.Join(mapped(items, s.sql), ", ") }

func (s scope) star(e *expr.Star) string {
	text := when(len(e.Qualifier) > 0, quote(e.Qualifier...)+".") + "*"
	return text + when(len(e.Except) > 0, " EXCEPT ("+s.list(expr.List(e.Except))+")")
}

// when returns the text if the condition holds.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}
