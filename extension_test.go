package glint

import (
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The examples add a source, a store, a format, a catalog with its kind of table, rules, a parser and an operator.
// Here they are another module's, which cannot import anything internal.
func TestExtensionsBuildInAnotherModule(t *testing.T) {
	checkout, err := os.Getwd()
	must(t, err)
	outside := t.TempDir()
	for _, name := range []string{"extension", "datasource", "analyzerrule", "optimizerrule", "parser", "strategy"} {
		must(t, os.CopyFS(filepath.Join(outside, name), os.DirFS(filepath.Join("examples", name))))
	}
	// A workspace, unlike a replace directive, reuses the packages that are already compiled.
	version := "go " + captures(`(?m)^go (.*)`, read(t, "go.mod"))[0]
	must(t, os.WriteFile(filepath.Join(outside, "go.mod"), []byte("module example.com/outside\n"+version+"\n"), 0o600))
	must(t, os.WriteFile(filepath.Join(outside, "go.work"), fmt.Appendf(nil, "%s\nuse .\nuse %q\n", version, checkout), 0o600))
	for _, args := range [][]string{{"build", "./..."}, {"test", "-vet=off", "./extension"}} {
		command := exec.Command("go", args...)
		command.Dir = outside
		command.Env = append(command.Environ(), "GOWORK="+filepath.Join(outside, "go.work"))
		if out, err := command.CombinedOutput(); err != nil {
			t.Errorf("go %s: %v\n%s", args[0], err, out)
		}
	}
}

// An extension implements or fills in what these take, and so must be able to spell every type on the way.
func TestExtensionsCanNameWhatTheyImplement(t *testing.T) {
	compiled := newImporter(t)
	frame, err := compiled.Import(module + "frame")
	must(t, err)
	operators, err := compiled.Import(module + "physical/exec")
	must(t, err)
	walk := &typeWalk{t: t, seen: map[types.Type]bool{}}
	for _, name := range operators.Scope().Names() {
		if alias, ok := operators.Scope().Lookup(name).Type().(*types.Alias); ok && alias.Obj().Exported() {
			walk.seen[types.Unalias(alias)] = true // It has a name there.
		}
	}
	for _, name := range []string{"Format", "Store", "Catalog", "Parser", "ResolutionRule", "AnalyzerRule", "OptimizerRule", "PlannerStrategy", "TraceRules", "OnQuery", "FromTable"} {
		walk.visit(frame.Scope().Lookup(name).(*types.Func).Signature().Params(), "frame."+name)
	}
	walk.visit(methodOf(frame, "DataFrame", "WriteSink").Params(), "WriteSink")
	walk.visit(methodOf(operators, "Task", "Memory"), "Task.Memory")
	walk.visit(methodOf(operators, "Account", "Reserve"), "Account.Reserve")
	if len(walk.seen) < 100 {
		t.Errorf("only %d types were reached", len(walk.seen))
	}
}

func methodOf(p *types.Package, owner, name string) *types.Signature {
	method, _, _ := types.LookupFieldOrMethod(p.Scope().Lookup(owner).Type(), true, p, name)
	return method.(*types.Func).Signature()
}

// A typeWalk follows signatures, the methods of interfaces, and exported fields.
type typeWalk struct {
	t    *testing.T
	seen map[types.Type]bool
}

func (w *typeWalk) visit(typ types.Type, path string) {
	if w.seen[typ] {
		return
	}
	w.seen[typ] = true
	switch typ := typ.(type) {
	case interface{ Obj() *types.TypeName }: // named, or an alias
		name := typ.Obj()
		if name.Pkg() != nil && (!name.Exported() || slices.Contains(strings.Split(name.Pkg().Path(), "/"), "internal")) {
			w.t.Errorf("%s leads to %s", path, name.Type())
		}
		if name.Pkg() == nil || strings.HasPrefix(name.Pkg().Path(), module) || name.Pkg().Path() == "iter" {
			w.visit(typ.(types.Type).Underlying(), path+" > "+name.Name())
		}
	case *types.Map:
		w.visit(typ.Key(), path)
		w.visit(typ.Elem(), path)
	case interface{ Elem() types.Type }:
		w.visit(typ.Elem(), path)
	case *types.Signature:
		w.visit(typ.Params(), path)
		w.visit(typ.Results(), path)
	case *types.Tuple:
		for v := range typ.Variables() {
			w.visit(v.Type(), path)
		}
	case *types.Struct:
		for field := range typ.Fields() {
			if field.Exported() {
				w.visit(field.Type(), path+"."+field.Name())
			}
		}
	case *types.Interface:
		for method := range typ.Methods() {
			if !method.Exported() {
				w.t.Errorf("%s has the unexported method %s", path, method.Name())
			}
			w.visit(method.Type(), path+"."+method.Name())
		}
	}
}
