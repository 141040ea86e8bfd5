package thriftserver

import (
	"context"
	"reflect"
	"regexp"
	"slices"
	"strings"

	hs2 "github.com/beltran/gohive/hiveserver"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/govalue"
	"github.com/glintdf/glint/io/memtable"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/logical/catalog"
)

// list answers a metadata call with the rows that find returns.
func list[Row any](ctx context.Context, c *connection, h *hs2.TSessionHandle, kind hs2.TOperationType,
	find func(context.Context, *session) ([]Row, error),
) (*hs2.TStatus, *hs2.TOperationHandle) {
	s, err := c.session(h)
	if err != nil {
		return statusOf(err), nil
	}
	name := "JDBC metadata: " + strings.TrimSuffix(reflect.TypeFor[Row]().Name(), "Row") + "s"
	started, err := c.submit(ctx, s, kind, request{text: name, plan: func(ctx context.Context) (logical.Plan, error) {
		rows, err := find(ctx, s)
		if err != nil {
			return nil, err
		}
		table, err := tableOf(rows)
		if err != nil {
			return nil, err
		}
		return logical.NewScan(name, table), nil
	}}, true)
	return statusOf(err), started
}

func tableOf[Row any](rows []Row) (*memtable.Table, error) {
	encoder, err := govalue.NewEncoder(reflect.TypeFor[Row]())
	if err != nil {
		return nil, err
	}
	records, err := encoder.Encode(nil, reflect.ValueOf(rows))
	if err != nil {
		return nil, err
	}
	return memtable.New(records.Type.Fields, (&columnar.Batch{Columns: records.Children, Len: len(rows)}).Clone()), nil
}

// fixed is the finder of rows that never change.
func fixed[Row any](rows ...Row) func(context.Context, *session) ([]Row, error) {
	return func(context.Context, *session) ([]Row, error) { return rows, nil }
}

var wildcards = strings.NewReplacer(`\\%`, "%", `\\_`, "_", "%", ".*", "_", ".", `\*`, ".*")

// matcher reads a JDBC pattern, in which % is any text and _ any character. No pattern matches all.
func matcher(pattern hs2.TPatternOrIdentifier) func(name string) bool {
	compiled, err := regexp.Compile("(?is)^" + wildcards.Replace(regexp.QuoteMeta(string(pattern))) + "$")
	// A pattern fails to compile only by being too long, or not UTF-8, for any name.
	return func(name string) bool { return pattern == "" || err == nil && compiled.MatchString(name) }
}

func (s *session) databases(ctx context.Context, pattern hs2.TPatternOrIdentifier) ([]string, error) {
	names, err := s.Databases(ctx)
	matches := matcher(pattern)
	return slices.DeleteFunc(names, func(name string) bool { return !matches(name) }), err
}

// tables returns the matching tables and views. Temporary ones have no database, and no columns yet.
func (s *session) tables(ctx context.Context, database, name hs2.TPatternOrIdentifier) (all []*catalog.Table, err error) {
	databases, err := s.databases(ctx, database)
	if err != nil {
		return nil, err
	}
	for _, view := range s.Catalog.ViewNames() {
		all = append(all, &catalog.Table{Name: view, View: &catalog.ViewText{}})
	}
	for _, database := range databases {
		tables, err := s.Tables(ctx, database)
		if err != nil {
			return nil, err
		}
		all = append(all, tables...)
	}
	matches := matcher(name)
	return slices.DeleteFunc(all, func(t *catalog.Table) bool { return !matches(t.Name) }), nil
}

// GetCatalogs lists none, as Spark does, so that tools name tables as database.table.
func (c *connection) GetCatalogs(ctx context.Context, req *hs2.TGetCatalogsReq) (*hs2.TGetCatalogsResp, error) {
	status, started := list(ctx, c, req.SessionHandle, hs2.TOperationType_GET_CATALOGS, fixed[catalogRow]())
	return &hs2.TGetCatalogsResp{Status: status, OperationHandle: started}, nil
}

func (c *connection) GetSchemas(ctx context.Context, req *hs2.TGetSchemasReq) (*hs2.TGetSchemasResp, error) {
	status, started := list(ctx, c, req.SessionHandle, hs2.TOperationType_GET_SCHEMAS, func(ctx context.Context, s *session) (rows []schemaRow, err error) {
		names, err := s.databases(ctx, req.GetSchemaName())
		for _, name := range names {
			rows = append(rows, schemaRow{Schema: name})
		}
		return rows, err
	})
	return &hs2.TGetSchemasResp{Status: status, OperationHandle: started}, nil
}

func (c *connection) GetTableTypes(ctx context.Context, req *hs2.TGetTableTypesReq) (*hs2.TGetTableTypesResp, error) {
	status, started := list(ctx, c, req.SessionHandle, hs2.TOperationType_GET_TABLE_TYPES, fixed(tableTypeRow{"TABLE"}, tableTypeRow{"VIEW"}))
	return &hs2.TGetTableTypesResp{Status: status, OperationHandle: started}, nil
}

func (c *connection) GetTables(ctx context.Context, req *hs2.TGetTablesReq) (*hs2.TGetTablesResp, error) {
	status, started := list(ctx, c, req.SessionHandle, hs2.TOperationType_GET_TABLES, func(ctx context.Context, s *session) (rows []tableRow, err error) {
		tables, err := s.tables(ctx, req.GetSchemaName(), req.GetTableName())
		for _, t := range tables {
			row := tableRow{Schema: t.Database, Name: t.Name, Type: "TABLE", Remarks: t.Comment}
			if t.View != nil {
				row.Type = "VIEW"
			}
			if len(req.TableTypes) == 0 || slices.Contains(req.TableTypes, row.Type) {
				rows = append(rows, row)
			}
		}
		slices.SortStableFunc(rows, func(a, b tableRow) int { return strings.Compare(a.Type, b.Type) })
		return rows, err
	})
	return &hs2.TGetTablesResp{Status: status, OperationHandle: started}, nil
}

func (c *connection) GetColumns(ctx context.Context, req *hs2.TGetColumnsReq) (*hs2.TGetColumnsResp, error) {
	status, started := list(ctx, c, req.SessionHandle, hs2.TOperationType_GET_COLUMNS, func(ctx context.Context, s *session) (rows []columnRow, err error) {
		tables, err := s.tables(ctx, req.GetSchemaName(), req.GetTableName())
		matches := matcher(req.GetColumnName())
		for _, t := range tables {
			for i, column := range s.columns(ctx, t) {
				if matches(column.Name) {
					rows = append(rows, newColumnRow(t, column, i))
				}
			}
		}
		return rows, err
	})
	return &hs2.TGetColumnsResp{Status: status, OperationHandle: started}, nil
}

// columns asks the analyzer about a temporary view, and about a table whose log has its schema. One that cannot be
// read must not hide all other tables.
func (s *session) columns(ctx context.Context, t *catalog.Table) []catalog.Column {
	name := t.FullName()
	if t.Database == "" {
		name = []string{t.Name}
	} else if s.Access().TableAt(t.Format, t.Location) == nil {
		return t.Columns
	}
	q, err := s.Analyze(ctx, &logical.Relation{Name: name})
	if err != nil {
		return t.Columns
	}
	return table.ColumnsOf(q.Schema())
}

func (c *connection) GetFunctions(ctx context.Context, req *hs2.TGetFunctionsReq) (*hs2.TGetFunctionsResp, error) {
	status, started := list(ctx, c, req.SessionHandle, hs2.TOperationType_GET_FUNCTIONS, func(_ context.Context, s *session) (rows []functionRow, err error) {
		functions, matches := s.Catalog.Functions(), matcher(req.FunctionName)
		for _, name := range functions.Names() {
			if f := functions.Lookup(name); matches(name) {
				rows = append(rows, functionRow{Name: name, Remarks: f.Usage() + " - " + f.Doc, SpecificName: f.Name})
			}
		}
		return rows, nil
	})
	return &hs2.TGetFunctionsResp{Status: status, OperationHandle: started}, nil
}

func (c *connection) GetTypeInfo(ctx context.Context, req *hs2.TGetTypeInfoReq) (*hs2.TGetTypeInfoResp, error) {
	status, started := list(ctx, c, req.SessionHandle, hs2.TOperationType_GET_TYPE_INFO, fixed(typeRows()...))
	return &hs2.TGetTypeInfoResp{Status: status, OperationHandle: started}, nil
}

// GetPrimaryKeys lists none, since tables have no keys.
func (c *connection) GetPrimaryKeys(ctx context.Context, req *hs2.TGetPrimaryKeysReq) (*hs2.TGetPrimaryKeysResp, error) {
	status, started := list(ctx, c, req.SessionHandle, hs2.TOperationType_UNKNOWN, fixed[primaryKeyRow]())
	return &hs2.TGetPrimaryKeysResp{Status: status, OperationHandle: started}, nil
}

func (c *connection) GetCrossReference(ctx context.Context, req *hs2.TGetCrossReferenceReq) (*hs2.TGetCrossReferenceResp, error) {
	status, started := list(ctx, c, req.SessionHandle, hs2.TOperationType_UNKNOWN, fixed[foreignKeyRow]())
	return &hs2.TGetCrossReferenceResp{Status: status, OperationHandle: started}, nil
}
