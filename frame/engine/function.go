package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/glintdf/glint/expr/function/builtin"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical/statement"
)

func (s *Session) describeFunction(ctx context.Context, stmt *statement.DescribeFunction) (*memtable.Table, error) {
	if f, err := s.sqlFunction(ctx, stmt.Name); err != nil {
		return nil, err
	} else if f != nil {
		return listTable("function_desc", "Function: "+f.String(), "Definition: "+f.Name+f.Text.SQL), nil
	}
	f, err := s.Catalog.Functions().Find(stmt.Name)
	if err != nil {
		return nil, err
	}
	lines := []string{"Function: " + strings.ToLower(stmt.Name), "Usage: " + f.Usage() + " - " + f.Doc}
	if stmt.Extended && f.Example.SQL != "" {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("Example:\n> SELECT %s;\n%s", f.Example.SQL, f.Example.Want)))
	}
	return listTable("function_desc", lines...), nil
}

func (s *Session) showFunctions(ctx context.Context, stmt *statement.Show, matches func(string) bool) (*memtable.Table, error) {
	functions := s.Catalog.Functions()
	names := slices.DeleteFunc(functions.Names(), func(name string) bool {
		isSystem := functions.Lookup(name) == builtin.Registry().Lookup(name)
		return stmt.Listing != statement.Functions && isSystem != (stmt.Listing == statement.SystemFunctions)
	})
	if stmt.Listing != statement.SystemFunctions {
		own, err := s.sqlFunctionNames(ctx, strings.ToLower(cmp.Or(stmt.Database, s.Catalog.Database())))
		if err != nil {
			return nil, err
		}
		names = append(names, own...)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return !matches(name[strings.LastIndex(name, ".")+1:]) })
	slices.Sort(names)
	return listTable("function", slices.Compact(names)...), nil
}
