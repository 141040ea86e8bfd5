package engine

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

func (s *Session) show(ctx context.Context, stmt *statement.Show) (*memtable.Table, error) {
	quoted := strings.NewReplacer(`\*`, ".*", `\|`, "|").Replace(regexp.QuoteMeta(strings.TrimSpace(stmt.Pattern)))
	pattern, err := regexp.Compile("(?is)^(" + quoted + ")$")
	if err != nil {
		return nil, sqlerr.New(sqlerr.InvalidParameter, "The pattern is invalid: %w.", err)
	}
	matching := func(names ...string) []string {
		return slices.DeleteFunc(names, func(name string) bool { return !pattern.MatchString(name) })
	}
	switch stmt.Listing {
	case statement.Catalogs:
		return listTable("catalog", matching(catalog.Name)...), nil
	case statement.CurrentDatabase:
		return textTable([]string{"catalog", "namespace"}, []string{catalog.Name, s.Catalog.Database()}), nil
	case statement.Databases:
		names, err := s.Databases(ctx)
		return listTable("namespace", matching(names...)...), err
	case statement.Tables, statement.TableDetails, statement.Views:
		return s.showTables(ctx, stmt, pattern.MatchString)
	}
	return s.showFunctions(ctx, stmt, pattern.MatchString)
}

// A listedTable is a row of SHOW TABLES and its kin.
type listedTable struct {
	*catalog.Table
	isTemporary bool
}

// listTables returns a database's tables and views, and then the temporary views, which have only names.
func (s *Session) listTables(ctx context.Context, database string) (listed []listedTable, _ error) {
	temporary := func(database, name string) listedTable {
		return listedTable{&catalog.Table{Database: database, Name: name, View: &catalog.ViewText{}}, true}
	}
	if strings.EqualFold(database, catalog.GlobalDatabase) {
		for _, name := range s.Catalog.GlobalViewNames() {
			listed = append(listed, temporary(catalog.GlobalDatabase, strings.TrimPrefix(name, catalog.GlobalDatabase+".")))
		}
	} else {
		tables, err := s.Tables(ctx, database)
		if err != nil {
			return nil, err
		}
		for _, t := range tables {
			listed = append(listed, listedTable{Table: t})
		}
	}
	for _, name := range s.Catalog.ViewNames() {
		listed = append(listed, temporary("", name))
	}
	return listed, nil
}

func (s *Session) showTables(ctx context.Context, stmt *statement.Show, matches func(string) bool) (*memtable.Table, error) {
	listed, err := s.listTables(ctx, cmp.Or(stmt.Database, s.Catalog.Database()))
	if err != nil {
		return nil, err
	}
	names := []string{"namespace", "tableName"}
	switch stmt.Listing {
	case statement.Views:
		names[1] = "viewName"
	case statement.TableDetails:
		names = append(names, "information")
	}
	var rows [][]string
	var temporary []bool
	for _, t := range listed {
		if !matches(t.Name) || stmt.Listing == statement.Views && t.View == nil {
			continue
		}
		row := []string{t.Database, t.Name}
		if stmt.Listing == statement.TableDetails {
			row = append(row, s.information(ctx, t))
		}
		rows, temporary = append(rows, row), append(temporary, t.isTemporary)
	}
	const flagAt = 2
	schema, batch := textBatch(names, rows)
	schema = slices.Insert(schema, flagAt, columnar.Field{Name: "isTemporary", Type: columnar.Boolean})
	batch.Columns = slices.Insert(batch.Columns, flagAt, columnar.Of(nil, columnar.Boolean, temporary))
	return memtable.New(schema, batch.Clone()), nil
}

// information describes a table in the lines from which tools such as dbt read its kind and columns.
func (s *Session) information(ctx context.Context, t listedTable) string {
	var text strings.Builder
	for _, row := range detailRows(t.Table) {
		text.WriteString(row[0] + ": " + row[1] + "\n")
	}
	if t.PartitionBy != nil {
		text.WriteString("Partition Columns: [`" + strings.Join(t.PartitionBy, "`, `") + "`]\n")
	}
	columns := t.Columns
	name := []string{strings.TrimPrefix(t.String(), ".")}
	if !t.isTemporary {
		name = t.FullName()
	}
	if t.isTemporary || s.Access().TableAt(t.Format, t.Location) != nil { // whose columns the catalog does not know
		// One that can no longer be read must not hide the others.
		if now, err := s.described(ctx, &logical.Relation{Name: name}); err == nil {
			columns = now.Columns
		}
	}
	return text.String() + "Schema: " + ddl.Tree(table.FieldsOf(columns)) + "\n"
}
