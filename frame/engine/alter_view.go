package engine

import (
	"context"
	"strings"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// storedView returns the stored view of a name, for a statement that cannot take a table or a temporary view.
func (s *Session) storedView(ctx context.Context, name *logical.Relation) (*catalog.Table, error) {
	view, err := s.storedOnly(ctx, name)
	if err == nil && view.View == nil {
		return nil, sqlerr.At(name.Origin, sqlerr.New("EXPECT_VIEW_NOT_TABLE.USE_ALTER_TABLE", "`%v` is a table. Use ALTER TABLE.", view))
	}
	return view, err
}

func (s *Session) alterViewQuery(ctx context.Context, stmt *statement.AlterViewQuery) error {
	if view := s.temporary(stmt.View); view != nil {
		query, err := s.queryWithCollation(stmt, view.Collation)
		if err != nil {
			return err
		}
		return s.createView(ctx, &statement.CreateView{Name: view.Name, Replace: true, Collation: view.Collation, Query: query})
	}
	old, err := s.storedView(ctx, stmt.View)
	if err != nil {
		return err
	}
	query, err := s.queryWithCollation(stmt, old.View.Collation)
	if err != nil {
		return err
	}
	return s.createStoredView(ctx, &statement.CreateStoredView{
		View: stmt.View, Mode: io.Overwrite, Comment: old.Comment, Properties: old.Properties, Collation: old.View.Collation,
		Text: stmt.Text, Query: query,
	})
}

// queryWithCollation reads the new query of a view again, now that the view's default collation is known.
func (s *Session) queryWithCollation(stmt *statement.AlterViewQuery, collation string) (logical.Plan, error) {
	if collation == "" {
		return stmt.Query, nil
	}
	options := s.ParserOptions()
	options.Collation = collation
	return s.ParseSQL(stmt.Text, options)
}

func (s *Session) alterViewProperties(ctx context.Context, stmt *statement.AlterViewProperties) error {
	old, err := s.storedView(ctx, stmt.View)
	if err != nil {
		return err
	}
	c, err := s.startCreation(ctx, stmt.View)
	if err != nil {
		return err
	}
	c.table.Schema, c.table.View = *old.Clone(), old.View
	for key, value := range stmt.Set {
		setProperty(&c.table.Schema, key, &value)
	}
	for _, key := range stmt.Unset {
		setProperty(&c.table.Schema, key, nil)
	}
	return s.finishCreation(ctx, c, io.Overwrite, nil)
}

func (s *Session) renameView(ctx context.Context, stmt *statement.RenameView) error {
	if view := s.temporary(stmt.View); view != nil {
		return s.renameTemporaryView(view, stmt.To)
	}
	view, err := s.storedView(ctx, stmt.View)
	if err != nil {
		return err
	}
	return s.rename(ctx, view, stmt.To)
}

func (s *Session) renameTemporaryView(view *catalog.View, to *logical.Relation) error {
	name, ok := catalog.ViewName(to.Name)
	if catalog.IsGlobal(view.Name) && len(to.Name) == 1 {
		name = catalog.GlobalDatabase + "." + name
	}
	if !ok || catalog.IsGlobal(name) != catalog.IsGlobal(view.Name) {
		return sqlerr.At(to.Origin, sqlerr.New("TEMP_VIEW_NAME_TOO_MANY_NAME_PARTS", "A temporary view cannot move to another database."))
	}
	renamed := *view
	renamed.Name = name
	if s.Catalog.CreateView(&renamed, false) != nil {
		return sqlerr.New(sqlerr.TableAlreadyExists, "There is already a view named `%s`.", strings.Join(to.Name, "."))
	}
	s.Catalog.DropView(view.Name)
	return s.afterViewEnds(view)
}
