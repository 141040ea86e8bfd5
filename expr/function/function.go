// Package function is how SQL functions and operators are declared and bound.
//
// A [Func] is the one declaration of a function: SQL, the builders in expr,
// DESCRIBE FUNCTION and the reference page all come from it. The declarations
// live in one subpackage for each family, and package builtin lists the families.
package function

import (
	"maps"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/kernel"
	"github.com/glintdf/glint/sqlerr"
)

// A Func declares a function.
type Func struct {
	Name    string
	Aliases []string
	Params  []Param
	// Doc says in a sentence or two what the function returns. A function without
	// one is internal: rewrites may call it, but listings leave it out.
	Doc     string
	Example Example
	// IsAggregate says that the arguments are evaluated for each row of a group.
	IsAggregate bool
	// IgnoresArguments lets a function without Params be given any arguments.
	IgnoresArguments bool
	// Bind returns the expression that computes a call: a kernel applied to the
	// arguments, or a rewrite in terms of other functions.
	Bind func(s *Site) expr.Expr
}

// An Example is a call and its result as spark-sql prints it. Tests run
// "SELECT " + SQL, which may go on with a FROM clause. Want is empty where the
// result varies; rows are separated by newlines.
type Example struct{ SQL, Want string }

// Returns is the Bind of a function with one result type and one kernel.
func Returns(t *columnar.Type, k *kernel.Scalar) func(*Site) expr.Expr {
	return func(s *Site) expr.Expr { return s.Apply(t, k, s.Args...) }
}

// Aggregates marks functions as aggregates, and returns them.
func Aggregates(funcs ...*Func) []*Func {
	for _, f := range funcs {
		f.IsAggregate = true
	}
	return funcs
}

// Usage spells the signature: "substr(str, pos[, len])".
func (f *Func) Usage() string {
	var text strings.Builder
	for i, p := range f.Params {
		name := p.Name
		if i > 0 {
			name = ", " + name
		}
		if p.Repeated {
			name += "..."
		}
		if p.Omissible {
			name = "[" + name + "]"
		}
		text.WriteString(name)
	}
	return f.Name + "(" + text.String() + ")"
}

// A Family is a group of related functions.
type Family struct {
	Name  string
	Funcs []*Func
}

// A Registry finds functions by name. It is immutable.
type Registry struct {
	byName map[string]*Func
	// builtins are the functions of the first registry that this one was made from.
	builtins map[string]*Func
}

// With returns a registry that also has funcs, which replace any of the same
// name. The receiver may be nil.
func (r *Registry) With(funcs ...*Func) *Registry {
	byName := make(map[string]*Func, len(funcs))
	if r != nil {
		maps.Copy(byName, r.byName)
	}
	for _, f := range funcs {
		byName[strings.ToLower(f.Name)] = f
		for _, alias := range f.Aliases {
			byName[alias] = f
		}
	}
	if r == nil || r.builtins == nil {
		return &Registry{byName, byName}
	}
	return &Registry{byName, r.builtins}
}

// Lookup returns the function with a name in any letter case, or nil.
func (r *Registry) Lookup(name string) *Func { return r.byName[strings.ToLower(name)] }

// Find is Lookup for a function that must exist.
func (r *Registry) Find(name string) (*Func, error) {
	if f := r.Lookup(name); f != nil {
		return f, nil
	}
	return nil, sqlerr.New(sqlerr.UnresolvedRoutine, "There is no function named `%s`.%s", name, sqlerr.Suggest(name, r.Names()))
}

// findBuiltin is Find, except that no later function replaces a built-in one.
func (r *Registry) findBuiltin(name string) (*Func, error) {
	if f := r.builtins[strings.ToLower(name)]; f != nil {
		return f, nil
	}
	return r.Find(name)
}

// Resolve returns the function that a call means.
func (r *Registry) Resolve(call *expr.Invoke) (*Func, error) {
	if call.Builtin {
		return r.findBuiltin(call.Name)
	}
	return r.Find(call.Name)
}

// Names returns the sorted names and aliases of the documented functions.
func (r *Registry) Names() []string {
	names := slices.Sorted(maps.Keys(r.byName))
	return slices.DeleteFunc(names, func(name string) bool { return r.byName[name].Doc == "" })
}
