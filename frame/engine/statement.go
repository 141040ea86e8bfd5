package engine

import (
	"context"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// RunStatement runs a statement. One without a result returns a table without columns.
func (e *Engine) RunStatement(ctx context.Context, s logical.Statement) (*memtable.Table, error) {
	none := memtable.New(nil)
	if err := e.WhileOpen(ctx, context.Context.Err); err != nil {
		return nil, err
	}
	switch s := s.(type) {
	case *statement.CreateView:
		return none, e.createView(ctx, s)
	case *statement.CreateStoredView:
		return none, e.createStoredView(ctx, s)
	case *statement.CreateDatabase:
		return none, e.createDatabase(ctx, s)
	case *statement.DropDatabase:
		return none, e.dropDatabase(ctx, s)
	case *statement.CreateTable:
		return none, e.createTable(ctx, s)
	case *statement.Drop:
		return none, e.drop(ctx, s)
	case *statement.Insert:
		return none, e.insert(ctx, s)
	case *statement.Load:
		return none, e.load(ctx, s)
	case *statement.Truncate:
		return none, e.truncate(ctx, s)
	case *statement.Refresh:
		return none, e.refresh(ctx, s.Table)
	case *statement.Cache:
		return none, e.cacheTable(ctx, s)
	case *statement.Uncache:
		return none, e.uncacheTable(ctx, s)
	case *statement.Set:
		if err := checkChangeable(s.Key); err != nil {
			return nil, err
		}
		return textTable([]string{"key", "value"}, []string{s.Key, s.Value}), e.Set(s.Key, s.Value)
	case *statement.ShowSettings:
		return e.showSettings(s), nil
	case *statement.Reset:
		return none, e.reset(s.Key)
	case *statement.Use:
		return none, e.Use(ctx, s.Database)
	case *statement.Show:
		return e.show(ctx, s)
	case *statement.ShowPartitions:
		return e.showPartitions(ctx, s)
	case *statement.DescribeDatabase:
		return e.describeDatabase(ctx, s.Name)
	case *statement.DescribeColumn:
		return e.describeColumn(ctx, s)
	case *statement.Describe:
		return e.describe(ctx, s)
	case *statement.DescribeFunction:
		return e.describeFunction(s)
	case *statement.Explain:
		return e.explain(ctx, s)
	case *statement.WriteDirectory:
		return none, e.writeDirectory(ctx, s)
	default:
		return nil, sqlerr.New(sqlerr.Unsupported, "The statement %s is not supported.", s)
	}
}

// createView defines a view, once its query has been found valid.
func (e *Engine) createView(ctx context.Context, s *statement.CreateView) error {
	view := &catalog.View{Name: s.Name, Plan: s.Query, Database: e.Catalog.Database()}
	q, err := e.analyze(ctx, view.Plan, view)
	if err != nil {
		return err
	}
	if s.Columns != nil {
		if n := len(q.Schema()); n != len(s.Columns) {
			return sqlerr.New("CREATE_VIEW_COLUMN_ARITY_MISMATCH", "The view has %d names for %d columns.", len(s.Columns), n)
		}
		view = &catalog.View{Name: s.Name, Plan: &logical.Alias{Columns: s.Columns, Input: s.Query}, Database: view.Database}
	}
	old := e.Catalog.View(view.Name, nil)
	if err := e.Catalog.CreateView(view, s.Replace); err != nil {
		return err
	}
	return e.afterViewEnds(old)
}

func (e *Engine) explain(ctx context.Context, s *statement.Explain) (*memtable.Table, error) {
	q, err := e.Analyze(ctx, s.Query)
	if err != nil {
		return nil, err
	}
	text, err := q.Explain(s.Mode)
	return listTable("plan", text), err
}

func (e *Engine) writeDirectory(ctx context.Context, s *statement.WriteDirectory) error {
	q, err := e.Analyze(ctx, s.Query)
	if err != nil {
		return err
	}
	return q.Write(Destination{Format: s.Format, Options: s.Options, Target: files.Target{Path: s.Path, Folder: true, Mode: io.Overwrite}})
}
