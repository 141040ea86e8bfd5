package engine

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr/function/builtin"
	"github.com/glintdf/glint/internal/config"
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

const redacted = "*********(redacted)"

// secretKey is Spark's rule for the settings whose values are not shown.
var secretKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)secret|password|token|access[.]?key`) })

func settingsTable(rows ...[]string) *memtable.Table {
	names := []string{"key", "value", "meaning"}
	for _, row := range rows {
		if secretKey().MatchString(row[0]) {
			row[1] = redacted
		}
	}
	if len(rows) == 0 || len(rows[0]) < len(names) {
		names = names[:2]
	}
	return textTable(names, rows...)
}

func (e *Engine) showSettings(s *statement.ShowSettings) *memtable.Table {
	if s.Key != "" {
		value, ok := e.Settings().Lookup(s.Key)
		if !ok {
			value = "<undefined>"
		}
		return settingsTable([]string{s.Key, value})
	}
	var rows [][]string
	for _, entry := range e.Settings().List() {
		if s.Verbose {
			rows = append(rows, []string{entry.Key, entry.Value, entry.Doc})
		} else if entry.IsSet {
			rows = append(rows, []string{entry.Key, entry.Value})
		}
	}
	return settingsTable(rows...)
}

// KeepSettings makes the present settings those that RESET returns to.
func (e *Engine) KeepSettings() { e.initial = e.Settings() }

func (e *Engine) reset(key string) error {
	if err := checkChangeable(key); err != nil {
		return err
	}
	return e.UpdateSettings(func(s *config.Settings) (*config.Settings, error) {
		initial := cmp.Or(e.initial, config.Defaults())
		if key == "" {
			return withCatalogOf(s, initial), nil
		}
		for _, entry := range initial.List() {
			if entry.Key == key && entry.IsSet {
				return s.With(key, entry.Value)
			}
		}
		return s.Without(key)
	})
}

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
