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
	case *statement.DropView:
		old := e.Catalog.View(s.Name, nil)
		if !e.Catalog.DropView(s.Name) && !s.IfExists {
			return nil, e.Catalog.NotFound(s.Name)
		}
		return none, e.afterViewEnds(old)
	case *statement.Cache:
		return none, e.cacheTable(ctx, s)
	case *statement.Uncache:
		return none, e.uncacheTable(s)
	case *statement.Set:
		return textTable([]string{"key", "value"}, []string{s.Key, s.Value}), e.Set(s.Key, s.Value)
	case *statement.ShowSettings:
		return e.showSettings(s), nil
	case *statement.Reset:
		return none, e.reset(s.Key)
	case *statement.Use:
		return none, e.Catalog.CheckDatabase(s.Database)
	case *statement.Show:
		return e.show(s)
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
	view := &catalog.View{Name: s.Name, Plan: s.Query}
	q, err := e.analyze(ctx, view.Plan, view)
	if err != nil {
		return err
	}
	if s.Columns != nil {
		if n := len(q.Schema()); n != len(s.Columns) {
			return sqlerr.New("CREATE_VIEW_COLUMN_ARITY_MISMATCH", "The view has %d names for %d columns.", len(s.Columns), n)
		}
		view = &catalog.View{Name: s.Name, Plan: &logical.Alias{Columns: s.Columns, Input: s.Query}}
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

// secretKey is Spark's rule for the settings whose values are not shown.
var secretKey = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)secret|password|token|access[.]?key`) })

func settingsTable(rows ...[]string) *memtable.Table {
	names := []string{"key", "value", "meaning"}
	for _, row := range rows {
		if secretKey().MatchString(row[0]) {
			row[1] = "*********(redacted)"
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
	return e.UpdateSettings(func(s *config.Settings) (*config.Settings, error) {
		initial := cmp.Or(e.initial, config.Defaults())
		if key == "" {
			return initial, nil
		}
		for _, entry := range initial.List() {
			if entry.Key == key && entry.IsSet {
				return s.With(key, entry.Value)
			}
		}
		return s.Without(key)
	})
}

func (e *Engine) show(s *statement.Show) (*memtable.Table, error) {
	if err := e.Catalog.CheckDatabase(cmp.Or(s.Database, catalog.DefaultDatabase)); err != nil {
		return nil, err
	}
	quoted := strings.NewReplacer(`\*`, ".*", `\|`, "|").Replace(regexp.QuoteMeta(strings.TrimSpace(s.Pattern)))
	pattern, err := regexp.Compile("(?is)^(" + quoted + ")$")
	if err != nil {
		return nil, sqlerr.New("INVALID_PARAMETER_VALUE", "The pattern is invalid: %w.", err)
	}
	matching := func(names ...string) []string {
		return slices.DeleteFunc(names, func(name string) bool { return !pattern.MatchString(name) })
	}
	switch s.Listing {
	case statement.Catalogs:
		return listTable("catalog", matching(catalog.Name)...), nil
	case statement.CurrentDatabase:
		return textTable([]string{"catalog", "namespace"}, []string{catalog.Name, catalog.DefaultDatabase}), nil
	case statement.Databases:
		return listTable("namespace", matching(catalog.DefaultDatabase)...), nil
	case statement.Tables:
		return viewsTable("tableName", matching(e.Catalog.ViewNames()...)), nil
	case statement.Views:
		return viewsTable("viewName", matching(e.Catalog.ViewNames()...)), nil
	}
	functions := e.Catalog.Functions()
	return listTable("function", slices.DeleteFunc(matching(functions.Names()...), func(name string) bool {
		isSystem := functions.Lookup(name) == builtin.Registry().Lookup(name)
		return s.Listing != statement.Functions && isSystem != (s.Listing == statement.SystemFunctions)
	})...), nil
}

func viewsTable(heading string, names []string) *memtable.Table {
	rows := make([][]string, len(names))
	for i, name := range names {
		rows[i] = []string{"", name}
	}
	schema, batch := textBatch([]string{"namespace", heading}, rows)
	batch.Columns = append(batch.Columns, columnar.Of(nil, columnar.Boolean, slices.Repeat([]bool{true}, len(names))))
	return memtable.New(append(schema, columnar.Field{Name: "isTemporary", Type: columnar.Boolean}), batch.Clone())
}

func (e *Engine) describe(ctx context.Context, s *statement.Describe) (*memtable.Table, error) {
	q, err := e.Analyze(ctx, s.Query)
	if err != nil {
		return nil, err
	}
	var rows [][]string
	for _, field := range q.Schema() {
		rows = append(rows, []string{field.Name, field.Type.String()})
	}
	if s.NamesOnly {
		return textTable([]string{"col_name"}, rows...), nil
	}
	return textTable([]string{"col_name", "data_type", "comment"}, rows...), nil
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
