package engine

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/glintdf/glint/io/memtable"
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
	case statement.Tables, statement.Views:
		return s.showTables(ctx, stmt, pattern.MatchString)
	}
	return s.showFunctions(ctx, stmt, pattern.MatchString)
}
