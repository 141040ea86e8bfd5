package translate

import (
	"fmt"
	"strings"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/remote/internal/pb"
)

// Calls that change a table's rows go as SQL. The protocol has no DELETE or UPDATE, and its MERGE returns no counts.

// change runs a statement that a call has built, and returns its result.
func (t *Translator) change(command *logical.Command) *pb.Relation {
	relation := &pb.Relation{Sql: &pb.SQL{}}
	switch s := command.Statement.(type) {
	case *statement.Delete:
		relation.Sql.Text = "DELETE FROM " + t.target(s.Target) + " WHERE " + t.condition(s.Condition, rowsOf(s.Target))
	case *statement.Update:
		rows := rowsOf(s.Target)
		relation.Sql.Text = "UPDATE " + t.target(s.Target) + " SET " + t.assignments(s.Set, rows) + " WHERE " + t.condition(s.Condition, rows)
	case *statement.Optimize:
		relation.Sql.Text = "OPTIMIZE " + t.target(statement.Target{Table: s.Table})
	case *statement.Merge:
		relation = t.merge(s)
	default:
		return scope{Translator: t, node: command}.unknown()
	}
	if !t.online() {
		return &pb.Relation{}
	}
	result, err := t.server.Statement(t.ctx, relation)
	t.check(err)
	return &pb.Relation{Local: result.GetLocal(), Sql: result.GetSql()}
}

func (t *Translator) target(target statement.Target) string {
	return t.note(quote(target.Table.Name...), target.Table.Origin) + aliased(target.Alias)
}

func aliased(name string) string { return when(name != "", " AS "+quote(name)) }

func rowsOf(target statement.Target) logical.Plan {
	if target.Alias == "" {
		return target.Table
	}
	return &logical.Alias{Name: target.Alias, Input: target.Table}
}

func (t *Translator) merge(m *statement.Merge) *pb.Relation {
	source := &pb.Alias{Input: t.plan(m.Source), Name: fmt.Sprint("glint_source_", *t.id(m.Source))}
	t.settleSuspects(m.Source, source.Input)
	pairs := &logical.UnresolvedJoin{Type: logical.InnerJoin, Left: rowsOf(m.Target), Right: m.Source}
	text := "MERGE " + when(m.EvolveSchema, "WITH SCHEMA EVOLUTION ") + "INTO " + t.target(m.Target) +
		" USING " + source.Name + aliased(qualifierOf(m.Source)) + " ON " + t.condition(m.On, pairs)

	kinds := [...]struct {
		words string
		rows  logical.Plan
	}{
		statement.Matched:            {"MATCHED", pairs},
		statement.NotMatched:         {"NOT MATCHED", pairs.Right},
		statement.NotMatchedBySource: {"NOT MATCHED BY SOURCE", pairs.Left},
	}
	var clauses strings.Builder
	for match, kind := range kinds { // SQL has the kinds in this order. No row is of two.
		for _, clause := range m.Clauses {
			if clause.When == statement.Match(match) {
				clauses.WriteString(" WHEN " + kind.words + t.clause(clause, kind.rows))
			}
		}
	}
	text += clauses.String()
	return &pb.Relation{WithRelations: &pb.WithRelations{Root: &pb.Relation{Sql: &pb.SQL{Text: text}}, References: []*pb.Relation{{Alias: source}}}}
}

// qualifierOf returns the name that a frame's columns go by, or "".
func qualifierOf(plan logical.Plan) string {
	switch p := plan.(type) {
	case *logical.Alias:
		return p.Name
	case *logical.Relation:
		return p.Name[len(p.Name)-1]
	}
	if inputs := plan.Children(); len(inputs) == 1 {
		return qualifierOf(inputs[0])
	}
	return ""
}

func (t *Translator) clause(c statement.MergeClause, rows logical.Plan) string {
	then := " THEN "
	if c.Condition != nil {
		then = " AND " + t.condition(c.Condition, rows) + then
	}
	switch {
	case c.Action == statement.DeleteRow:
		return then + "DELETE"
	case c.Action == statement.UpdateRow:
		return then + "UPDATE SET " + when(c.All, "*") + t.assignments(c.Set, rows)
	case c.All:
		return then + "INSERT *"
	default:
		values := mapped(c.Set, func(item statement.SetItem) string { return t.value(item.Value, rows) })
		return then + "INSERT (" + strings.Join(mapped(c.Set, t.assigned), ", ") + ") VALUES (" + strings.Join(values, ", ") + ")"
	}
}

func (t *Translator) assigned(item statement.SetItem) string {
	return t.note(quote(item.Column.Parts...), item.Column.Origin)
}

func (t *Translator) assignments(items []statement.SetItem, rows logical.Plan) string {
	return strings.Join(mapped(items, func(item statement.SetItem) string { return t.assigned(item) + " = " + t.value(item.Value, rows) }), ", ")
}

func (t *Translator) condition(e expr.Expr, rows logical.Plan) string {
	return t.spellIn(&logical.Filter{Condition: e, Input: rows}, e)
}

func (t *Translator) value(e expr.Expr, rows logical.Plan) string {
	return t.spellIn(&logical.Project{Items: []expr.Expr{e}, Input: rows}, e)
}

// spellIn translates an expression as it would in a query's node, so that the same differences are refused.
func (t *Translator) spellIn(node logical.Plan, e expr.Expr) string {
	t.plan(node.Children()[0])
	if t.err != nil {
		return ""
	}
	s := scope{Translator: t, node: node}
	text := s.sql(expr.TransformDown(e, s.meaning))
	t.settleSuspects(node, nil)
	return text
}
