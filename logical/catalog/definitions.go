package catalog

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// A Variable is a value that a session has named. It is immutable: setting the variable replaces it.
type Variable struct {
	// Value is a frozen vector of one row.
	Value *columnar.Vector
	// Default is what SET VARIABLE computes for the word DEFAULT. It is unresolved.
	Default expr.Expr
}

// VariableName returns the name of the variable that [[system.]session.]name means, and how many of the parts spell it.
func VariableName(parts []string) (name string, length int) {
	for _, prefix := range [][]string{{"system", "session"}, {"session"}} {
		if len(parts) > len(prefix) && slices.EqualFunc(parts[:len(prefix)], prefix, strings.EqualFold) {
			return parts[len(prefix)], len(prefix) + 1
		}
	}
	return parts[0], 1
}

// A Function is one that is written in SQL. It is immutable.
type Function struct {
	// Database is empty if the function is temporary.
	Database, Name string
	// Text has the definition, from the parenthesis before the parameters, and what is needed to read it.
	Text ViewText
	// Routine is Text once it has been parsed. A store leaves it nil.
	Routine *logical.Routine
}

// IsTemporary reports whether the function ends with its session.
func (f *Function) IsTemporary() bool { return f.Database == "" }

func (f *Function) String() string { return strings.TrimPrefix(f.Database+"."+f.Name, ".") }

// A FunctionStore is a Store that also has functions.
type FunctionStore interface {
	// Function returns nil if there is none of that name.
	Function(ctx context.Context, database, name string) (*Function, error)
	// Functions returns the names of a database's functions.
	Functions(ctx context.Context, database string) ([]string, error)
	// CreateFunction stores a function. Unless replace is set, its name must be free.
	CreateFunction(ctx context.Context, f *Function, replace bool) error
	DropFunction(ctx context.Context, database, name string) error
}

// Definitions map names, in any case, to what a session has defined. The zero value is empty, and it is safe for
// concurrent use.
type Definitions[T any] struct {
	mu     sync.RWMutex
	byName map[string]*T
}

// Lookup returns nil if the name is free.
func (d *Definitions[T]) Lookup(name string) *T {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return d.byName[strings.ToLower(name)]
}

// Names returns the sorted names, in lower case.
func (d *Definitions[T]) Names() []string {
	d.mu.RLock()
	defer d.mu.RUnlock()
	return slices.Sorted(maps.Keys(d.byName))
}

// Define gives each name its value, all at once. Unless replace is set, it does nothing if a name is taken, and returns
// that name.
func (d *Definitions[T]) Define(names []string, values []*T, replace bool) (taken string, ok bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, name := range names {
		if !replace && d.byName[strings.ToLower(name)] != nil {
			return name, false
		}
	}
	if d.byName == nil {
		d.byName = map[string]*T{}
	}
	for i, name := range names {
		d.byName[strings.ToLower(name)] = values[i]
	}
	return "", true
}

// Drop frees a name, and reports whether it was taken.
func (d *Definitions[T]) Drop(name string) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	_, found := d.byName[strings.ToLower(name)]
	delete(d.byName, strings.ToLower(name))
	return found
}

// The conditions of statements about a function.
const (
	FunctionNotFound      sqlerr.Condition = "ROUTINE_NOT_FOUND"
	FunctionAlreadyExists sqlerr.Condition = "ROUTINE_ALREADY_EXISTS"
)

// FunctionExists returns the error for a function whose name is taken.
func FunctionExists(name string) error {
	return sqlerr.New(FunctionAlreadyExists, "The function `%s` already exists. Drop it, or add OR REPLACE.", name)
}
