package engine

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/function/builtin"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

func (e *Engine) show(ctx context.Context, s *statement.Show) (*memtable.Table, error) {
	quoted := strings.NewReplacer(`\*`, ".*", `\|`, "|").Replace(regexp.QuoteMeta(strings.TrimSpace(s.Pattern)))
	pattern, err := regexp.Compile("(?is)^(" + quoted + ")$")
	if err != nil {
		return nil, sqlerr.New(sqlerr.InvalidParameter, "The pattern is invalid: %w.", err)
	}
	matching := func(names ...string) []string {
		return slices.DeleteFunc(names, func(name string) bool { return !pattern.MatchString(name) })
	}
	switch s.Listing {
	case statement.Catalogs:
		return listTable("catalog", matching(catalog.Name)...), nil
	case statement.CurrentDatabase:
		return textTable([]string{"catalog", "namespace"}, []string{catalog.Name, e.Catalog.Database()}), nil
	case statement.Databases:
		names, err := e.Databases(ctx)
		return listTable("namespace", matching(names...)...), err
	case statement.Tables, statement.Views:
		return e.showTables(ctx, s, pattern.MatchString)
	}
	functions := e.Catalog.Functions()
	return listTable("function", slices.DeleteFunc(matching(functions.Names()...), func(name string) bool {
		isSystem := functions.Lookup(name) == builtin.Registry().Lookup(name)
		return s.Listing != statement.Functions && isSystem != (s.Listing == statement.SystemFunctions)
	})...), nil
}

func (e *Engine) describeFunction(s *statement.DescribeFunction) (*memtable.Table, error) {
	f, err := e.Catalog.Functions().Find(s.Name)
	if err != nil {
		return nil, err
	}
	lines := []string{"Function: " + strings.ToLower(s.Name), "Usage: " + f.Usage() + " - " + f.Doc}
	if s.Extended && f.Example.SQL != "" {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("Example:\n> SELECT %s;\n%s", f.Example.SQL, f.Example.Want)))
	}
	return listTable("function_desc", lines...), nil
}

// textTable returns string columns. A row's missing cells are null.
func textTable(names []string, rows ...[]string) *memtable.Table {
	schema, batch := textBatch(names, rows)
	return memtable.New(schema, batch)
}

func textBatch(names []string, rows [][]string) (columnar.Schema, *columnar.Batch) {
	schema := make(columnar.Schema, len(names))
	batch := &columnar.Batch{Len: len(rows)}
	for i, name := range names {
		cells := columnar.NewBuilder(columnar.String)
		for _, row := range rows {
			if i < len(row) {
				cells.AppendText(row[i])
			} else {
				cells.AppendNull()
			}
		}
		schema[i], batch.Columns = columnar.Field{Name: name, Type: columnar.String}, append(batch.Columns, cells.Finish())
	}
	return schema, batch
}

// listTable returns one string column.
func listTable(name string, cells ...string) *memtable.Table {
	return textTable([]string{name}, slices.Collect(slices.Chunk(cells, 1))...)
}
