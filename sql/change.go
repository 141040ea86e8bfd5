package sql

import (
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// change reads a statement that changes a table's rows, or returns nil.
func (p *parser) change(tables []*logical.With) logical.Statement {
	switch {
	case p.Is("INSERT"):
		return p.insert(tables)
	case p.Accept("DELETE"):
		p.Expect("FROM")
		return &statement.Delete{Target: p.target(tables), Condition: p.optionalWhere()}
	case p.Accept("UPDATE"):
		s := &statement.Update{Target: p.target(tables)}
		p.Expect("SET")
		s.Set, s.Condition = list(p, p.setItem), p.optionalWhere()
		return s
	case p.Accept("MERGE"):
		return p.merge(tables)
	default:
		return nil
	}
}

// target reads: name [[AS] alias]
func (p *parser) target(tables []*logical.With) statement.Target {
	target := statement.Target{Table: p.relation(), With: tables}
	if at := p.Token(); !p.Is("SET") {
		var columns []string
		if target.Alias, columns = p.tableAlias(); columns != nil {
			p.Fail(at, "COLUMN_ALIASES_NOT_ALLOWED", "The table that a statement changes keeps the names of its columns.")
		}
	}
	return target
}

func (p *parser) optionalWhere() expr.Expr {
	if p.Accept("WHERE") {
		return p.expression()
	}
	return nil
}

func (p *parser) setItem() statement.SetItem {
	item := statement.SetItem{Column: p.columnName()}
	p.Expect("=")
	item.Value = p.expression()
	return item
}

// merge reads: [WITH SCHEMA EVOLUTION] INTO target USING source ON condition {WHEN ...}
func (p *parser) merge(tables []*logical.With) logical.Statement {
	s := &statement.Merge{EvolveSchema: p.Accept("WITH", "SCHEMA", "EVOLUTION")}
	p.Expect("INTO")
	s.Target = p.target(tables)
	p.Expect("USING")
	s.Source = p.table()
	p.Expect("ON")
	s.On = p.expression()
	if !p.Is("WHEN") {
		p.Fail(p.Token(), "MERGE_WITHOUT_WHEN", "MERGE needs at least one WHEN clause.")
	}
	for p.Accept("WHEN") {
		s.Clauses = append(s.Clauses, p.mergeClause())
	}
	return s
}

// mergeClause reads: [NOT] MATCHED [BY SOURCE | BY TARGET] [AND condition] THEN action
func (p *parser) mergeClause() (c statement.MergeClause) {
	switch {
	case p.Accept("NOT", "MATCHED", "BY", "SOURCE"):
		c.When = statement.NotMatchedBySource
	case p.Accept("NOT", "MATCHED"):
		c.When = statement.NotMatched
		p.Accept("BY", "TARGET")
	default:
		p.Expect("MATCHED")
	}
	if p.Accept("AND") {
		c.Condition = p.expression()
	}
	p.Expect("THEN")
	switch {
	case c.When == statement.NotMatched:
		p.Expect("INSERT")
		c.Action = statement.InsertRow
		if c.All = p.Accept("*"); !c.All {
			c.Set = p.insertedValues()
		}
	case p.Accept("DELETE"):
		c.Action = statement.DeleteRow
	default:
		p.Expect("UPDATE", "SET")
		if c.All = c.When == statement.Matched && p.Accept("*"); !c.All {
			c.Set = list(p, p.setItem)
		}
	}
	return c
}

// insertedValues reads: (columns) VALUES (values)
func (p *parser) insertedValues() (items []statement.SetItem) {
	columns := enclosedList(p, p.columnName)
	at := p.Token()
	p.Expect("VALUES")
	values := enclosedList(p, p.expression)
	if len(values) != len(columns) {
		p.Fail(at, sqlerr.ParseSyntax, "INSERT has %d columns and %d values.", len(columns), len(values))
	}
	for i, column := range columns {
		items = append(items, statement.SetItem{Column: column, Value: values[i]})
	}
	return items
}

// optimize reads: name [WHERE condition]
func (p *parser) optimize() logical.Statement {
	s := &statement.Optimize{Table: p.relation(), Condition: p.optionalWhere()}
	if p.Is("ZORDER") {
		p.Unsupported("OPTIMIZE with ZORDER")
	}
	return s
}
