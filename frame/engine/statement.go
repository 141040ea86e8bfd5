package engine

import (
	"context"
	"errors"

	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sqlerr"
)

// RunStatement runs a statement. One without a result returns a table without columns.
func (s *Session) RunStatement(ctx context.Context, stmt logical.Statement) (*memtable.Table, error) {
	none := memtable.New(nil)
	if err := s.WhileOpen(ctx, context.Context.Err); err != nil {
		return nil, err
	}
	defer activityOf(ctx).noteResult()
	switch stmt := stmt.(type) {
	case *statement.CreateView:
		return none, s.createView(ctx, stmt)
	case *statement.CreateStoredView:
		return none, s.createStoredView(ctx, stmt)
	case *statement.AlterViewQuery:
		return none, s.alterViewQuery(ctx, stmt)
	case *statement.AlterViewProperties:
		return none, s.alterViewProperties(ctx, stmt)
	case *statement.RenameView:
		return none, s.renameView(ctx, stmt)
	case *statement.CreateDatabase:
		return none, s.createDatabase(ctx, stmt)
	case *statement.DropDatabase:
		return none, s.dropDatabase(ctx, stmt)
	case *statement.CreateTable:
		return none, s.createTable(ctx, stmt)
	case *statement.Drop:
		return none, s.drop(ctx, stmt)
	case *statement.Insert:
		counts, err := s.insert(ctx, stmt)
		return insertionResult(stmt, counts), err
	case *statement.MultiInsert:
		for _, insert := range stmt.Inserts {
			if _, err := s.insert(ctx, insert); err != nil {
				return nil, err
			}
		}
		return none, nil
	case *statement.Delete:
		return s.deleteRows(ctx, stmt)
	case *statement.Update:
		return s.updateRows(ctx, stmt)
	case *statement.Merge:
		return s.merge(ctx, stmt)
	case *statement.Optimize:
		return s.optimize(ctx, stmt)
	case *statement.AlterTable:
		return none, s.alterTable(ctx, stmt)
	case *statement.RenameTable:
		return none, s.renameTable(ctx, stmt)
	case *statement.Load:
		return none, s.load(ctx, stmt)
	case *statement.Truncate:
		return none, s.truncate(ctx, stmt)
	case *statement.Refresh:
		return none, s.refresh(ctx, stmt.Table)
	case *statement.Cache:
		return none, s.cacheTable(ctx, stmt)
	case *statement.Uncache:
		return none, s.uncacheTable(ctx, stmt)
	case *statement.CreateFunction:
		return none, s.createFunction(ctx, stmt)
	case *statement.DropFunction:
		return none, s.dropFunction(ctx, stmt)
	case *statement.DeclareVariables:
		return none, s.declareVariables(ctx, stmt)
	case *statement.SetVariables:
		return none, s.setVariables(ctx, stmt)
	case *statement.DropVariable:
		return none, s.dropVariable(stmt)
	case *statement.Set:
		if err := s.checkNotVariable(stmt.Key); err != nil {
			return nil, err
		}
		return s.set(stmt)
	case *statement.ShowSettings:
		return s.showSettings(stmt), nil
	case *statement.Reset:
		return none, s.reset(stmt.Key)
	case *statement.Use:
		return none, s.Use(ctx, stmt.Database)
	case *statement.Show:
		return s.show(ctx, stmt)
	case *statement.ShowCreateTable:
		return s.showCreateTable(ctx, stmt)
	case *statement.ShowProperties:
		return s.showProperties(ctx, stmt)
	case *statement.ShowPartitions:
		return s.showPartitions(ctx, stmt)
	case *statement.DescribeDatabase:
		return s.describeDatabase(ctx, stmt.Name)
	case *statement.DescribeColumn:
		return s.describeColumn(ctx, stmt)
	case *statement.Describe:
		return s.describe(ctx, stmt)
	case *statement.Restore:
		return none, s.restore(ctx, stmt)
	case *statement.Vacuum:
		return s.vacuum(ctx, stmt)
	case *statement.DescribeHistory:
		return s.describeHistory(ctx, stmt)
	case *statement.DescribeDetection:
		return s.describeDetection(ctx, stmt)
	case *statement.DescribeFunction:
		return s.describeFunction(ctx, stmt)
	case *statement.Explain:
		return s.explain(ctx, stmt)
	case *statement.WriteDirectory:
		return none, s.writeDirectory(ctx, stmt)
	default:
		return nil, sqlerr.New(sqlerr.Unsupported, "The statement %s is not supported.", stmt)
	}
}

// ignoring returns err, unless it has the condition that IF EXISTS or its like allows.
func ignoring(allowed bool, condition sqlerr.Condition, err error) error {
	if allowed && errors.Is(err, condition) {
		return nil
	}
	return err
}
