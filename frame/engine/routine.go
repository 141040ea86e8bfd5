package engine

import (
	"context"
	"strings"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical/analyzer"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/logical/statement"
	"github.com/glintdf/glint/sql"
	"github.com/glintdf/glint/sqlerr"
)

func (s *Session) createFunction(ctx context.Context, stmt *statement.CreateFunction) (err error) {
	f := &catalog.Function{
		Name: stmt.Name[0], Routine: stmt.Routine,
		Text: catalog.ViewText{SQL: stmt.Text, Database: s.Catalog.Database(), QuotedNames: s.ParserOptions().QuotedNames},
	}
	if !stmt.Temporary {
		if f.Database, f.Name, err = s.storedFunctionName(stmt.Name); err != nil {
			return err
		}
	}
	if _, err := s.Analyze(ctx, analyzer.CheckFunction(f)); err != nil {
		return err
	}
	if err := s.defineFunction(ctx, f, stmt.Mode == io.Overwrite); err != nil {
		return ignoring(stmt.Mode == io.Ignore, catalog.FunctionAlreadyExists, err)
	}
	return s.afterDefinitionsChange(analyzer.FunctionInput, f.Name)
}

func (s *Session) defineFunction(ctx context.Context, f *catalog.Function, replace bool) error {
	if !f.IsTemporary() {
		store, err := s.writableFunctions()
		if err != nil {
			return err
		}
		return store.CreateFunction(ctx, f, replace)
	}
	if !replace && s.Catalog.Functions().Lookup(f.Name) != nil {
		return catalog.FunctionExists(f.Name)
	}
	if _, ok := s.Catalog.SQLFunctions.Define([]string{f.Name}, []*catalog.Function{f}, replace); !ok {
		return catalog.FunctionExists(f.Name)
	}
	return nil
}

func (s *Session) writableFunctions() (catalog.FunctionStore, error) {
	store, err := s.newStored(s.Settings()).functionStore()
	if store == nil && err == nil {
		err = sqlerr.New(sqlerr.Unsupported, "This catalog cannot store functions. Make a TEMPORARY one.")
	}
	return store, err
}

func (s *Session) storedFunctionName(parts []string) (database, name string, err error) {
	database, name, ok := catalog.Qualify(parts, s.Catalog.Database())
	if !ok || !catalog.IsValidName(database) {
		return "", "", catalog.NoDatabase(strings.Join(parts[:len(parts)-1], "."))
	}
	return database, name, catalog.CheckName(name)
}

func (s *Session) dropFunction(ctx context.Context, stmt *statement.DropFunction) error {
	if err := s.undefineFunction(ctx, stmt); err != nil {
		return ignoring(stmt.IfExists, catalog.FunctionNotFound, err)
	}
	return s.afterDefinitionsChange(analyzer.FunctionInput, stmt.Name[len(stmt.Name)-1])
}

func (s *Session) undefineFunction(ctx context.Context, stmt *statement.DropFunction) error {
	if stmt.Temporary {
		if !s.Catalog.SQLFunctions.Drop(stmt.Name[0]) {
			return sqlerr.New(catalog.FunctionNotFound, "There is no temporary function named `%s`.", stmt.Name[0])
		}
		return nil
	}
	database, name, err := s.storedFunctionName(stmt.Name)
	if err != nil {
		return err
	}
	store, err := s.writableFunctions()
	if err != nil {
		return err
	}
	return store.DropFunction(ctx, database, name)
}

// Function implements analyzer.StoredFunctions.
func (st *stored) Function(ctx context.Context, database, name string) (*catalog.Function, error) {
	store, err := st.functionStore()
	if store == nil || !catalog.IsValidName(database) || !catalog.IsValidName(name) {
		return nil, err
	}
	f, err := store.Function(ctx, database, name)
	if f == nil {
		return nil, err
	}
	parsed := *f
	parsed.Routine, err = sql.ParseRoutine(f.Text.SQL, st.parserOptions(&f.Text))
	return &parsed, err
}

// functionStore returns nil for a catalog that has no functions.
func (st *stored) functionStore() (catalog.FunctionStore, error) {
	store, err := st.store()
	if err != nil {
		return nil, err
	}
	functions, _ := store.(catalog.FunctionStore)
	return functions, nil
}

// sqlFunction returns the temporary or stored function that a name means in a query, or nil.
func (s *Session) sqlFunction(ctx context.Context, name string) (*catalog.Function, error) {
	if f := s.Catalog.SQLFunctions.Lookup(name); f != nil || s.Catalog.Functions().Lookup(name) != nil {
		return f, nil
	}
	database, name, ok := catalog.Qualify(strings.Split(name, "."), s.Catalog.Database())
	if !ok {
		return nil, nil
	}
	return s.newStored(s.Settings()).Function(ctx, database, name)
}

// sqlFunctionNames returns the names of the temporary functions, and the full names of a database's.
func (s *Session) sqlFunctionNames(ctx context.Context, database string) ([]string, error) {
	names := s.Catalog.SQLFunctions.Names()
	store, err := s.newStored(s.Settings()).functionStore()
	if store == nil || !catalog.IsValidName(database) {
		return names, err
	}
	stored, err := store.Functions(ctx, database)
	for _, name := range stored {
		names = append(names, catalog.Name+"."+database+"."+name)
	}
	return names, err
}
