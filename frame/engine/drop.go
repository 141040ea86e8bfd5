package engine

import (
	"context"

	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

func (s *Session) drop(ctx context.Context, stmt *statement.Drop) error {
	if view := s.temporary(stmt.Table); view != nil {
		s.Catalog.DropView(view.Name)
		return s.afterViewEnds(view)
	}
	t, err := s.findStored(ctx, stmt.Table)
	switch {
	case err != nil:
		return err
	case t == nil:
		return ignoring(stmt.IfExists, sqlerr.TableNotFound, s.notFound(ctx, stmt.Table))
	case stmt.View && t.View == nil:
		return sqlerr.New("WRONG_COMMAND_FOR_OBJECT_TYPE", "`%v` is a table. Use DROP TABLE.", t)
	case !stmt.View && t.View != nil:
		return sqlerr.New("WRONG_COMMAND_FOR_OBJECT_TYPE", "`%v` is a view. Use DROP VIEW.", t)
	}
	w, err := s.writableStore()
	if err == nil {
		err = w.Drop(ctx, t)
	}
	if err == nil {
		err = s.afterTablesEnd(t)
	}
	return ignoring(stmt.IfExists, sqlerr.TableNotFound, err)
}
