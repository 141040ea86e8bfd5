package glint

import (
	"encoding/json"
	"go/types"
	"slices"
	"strings"
	"testing"
)

// notebookPackages are those that a notebook imports.
var notebookPackages = []string{"frame", "expr", "chart", "sqlerr", "columnar/decimal"}

// kernelMethods are called on a cell's value by gophernotes, in addition to SimpleRender.
var kernelMethods = []string{"HTML", "SVG", "PNG", "JPEG", "PDF", "Markdown", "Latex", "JavaScript", "JSON", "Render"}

// The interpreter behind gophernotes generates a proxy for each exported interface, and fails the whole import if it
// cannot spell one.
func TestAPISuitsTheNotebookInterpreter(t *testing.T) {
	compiled := newImporter(t)
	for _, name := range notebookPackages {
		p, err := compiled.Import(module + name)
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range p.Scope().Names() {
			if declared, ok := p.Scope().Lookup(name).(*types.TypeName); ok && declared.Exported() {
				checkType(t, declared.Type())
			}
		}
	}
}

func TestTheExampleNotebookCompiles(t *testing.T) {
	const name = "examples/notebook/glint.ipynb"
	var notebook struct {
		Cells []struct {
			Type   string `json:"cell_type"`
			Source []string
		}
	}
	must(t, json.Unmarshal([]byte(read(t, name)), &notebook))
	var code []string
	for _, cell := range notebook.Cells {
		if cell.Type == "code" {
			code = append(code, strings.Join(cell.Source, ""))
		}
	}
	compile(t, withRemote{newImporter(t)}, name, strings.Join(code, "\n"))
}

func checkType(t *testing.T, declared types.Type) {
	_, isAlias := declared.(*types.Alias)
	isInterface := types.IsInterface(declared)
	if generic := declared.(interface{ TypeParams() *types.TypeParamList }); generic.TypeParams().Len() > 0 && (isAlias || isInterface) {
		t.Errorf("%s is a generic alias or interface", declared)
	}
	methods := types.NewMethodSet(declared)
	if !isInterface {
		methods = types.NewMethodSet(types.NewPointer(declared))
	}
	for method := range methods.Methods() {
		if isInterface && !isSpellable(method.Type()) {
			t.Errorf("%s mentions an alias, an internal type or an iterator", method)
		}
		// The kernel's own have no parameters.
		if signature := method.Type().(*types.Signature); slices.Contains(kernelMethods, method.Obj().Name()) && signature.Params().Len() == 0 && !signature.Variadic() {
			t.Errorf("the kernel would call %s", method)
		}
	}
}

func isSpellable(t types.Type) bool {
	switch t := t.(type) {
	case *types.Alias:
		return t.Obj().Pkg() == nil // any
	case *types.Named:
		p := t.Obj().Pkg()
		return p == nil || p.Path() != "iter" && !strings.Contains(p.Path(), "/internal/")
	case *types.Signature:
		return isSpellable(t.Params()) && isSpellable(t.Results())
	case *types.Tuple:
		return !slices.ContainsFunc(slices.Collect(t.Variables()), func(v *types.Var) bool { return !isSpellable(v.Type()) })
	case *types.Map:
		return isSpellable(t.Key()) && isSpellable(t.Elem())
	case interface{ Elem() types.Type }:
		return isSpellable(t.Elem())
	}
	return true
}
