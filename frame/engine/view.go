package engine

import (
	"cmp"
	"context"
	"slices"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// createView defines a view, once its query has been found valid.
func (s *Session) createView(ctx context.Context, stmt *statement.CreateView) error {
	view := &catalog.View{Name: stmt.Name, Plan: stmt.Query, Database: s.Catalog.Database(), Collation: stmt.Collation}
	q, err := s.analyze(ctx, view.Plan, view)
	if err != nil {
		return err
	}
	if stmt.Columns != nil {
		if n := len(q.Schema()); n != len(stmt.Columns) {
			return sqlerr.New("CREATE_VIEW_COLUMN_ARITY_MISMATCH", "The view has %d names for %d columns.", len(stmt.Columns), n)
		}
		renamed := *view
		renamed.Plan, renamed.Comments = &logical.Alias{Columns: stmt.Columns, Input: stmt.Query}, stmt.Comments
		view = &renamed
	}
	old := s.Catalog.View(view.Name, nil)
	if err := s.Catalog.CreateView(view, stmt.Replace); err != nil {
		return err
	}
	return s.afterViewEnds(old)
}

func (s *Session) createStoredView(ctx context.Context, stmt *statement.CreateStoredView) error {
	c, err := s.startCreation(ctx, stmt.View)
	if err != nil {
		return err
	}
	view := c.table
	view.Columns, view.Comment, view.Properties = slices.Clone(stmt.Columns), stmt.Comment, stmt.Properties
	view.View = &catalog.ViewText{SQL: stmt.Text, Database: s.Catalog.Database(), QuotedNames: s.ParserOptions().QuotedNames, Collation: stmt.Collation}
	switch {
	case c.old != nil && stmt.Mode != io.Overwrite:
		return ignoring(stmt.Mode == io.Ignore, sqlerr.TableAlreadyExists, catalog.Exists(view))
	case c.old != nil && c.old.View == nil:
		return sqlerr.New("EXPECT_VIEW_NOT_TABLE.NO_ALTERNATIVE", "`%v` is a table, which a view cannot replace.", view)
	}
	q := &Query{session: s, ctx: ctx, settings: s.Settings(), unresolved: stmt.Query, storedView: view, caching: caching{disabled: true}}
	if err := q.start(); err != nil {
		return err
	}
	outputs := q.columns()
	if view.View.Outputs = table.NamesOf(outputs); view.Columns == nil {
		view.Columns = outputs
	}
	for i := range view.Columns {
		view.Columns[i].Type = outputs[i].Type
		view.Columns[i].Comment = cmp.Or(view.Columns[i].Comment, outputs[i].Comment)
	}
	if err := analyzer.CheckDistinct(table.NamesOf(view.Columns)); err != nil {
		return err
	}
	return s.finishCreation(ctx, c, stmt.Mode, nil)
}
