package glint

import (
	"flag"
	"fmt"
	"go/types"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write the stable API to "+apiFile)

const apiFile = "testdata/api.txt"

// stable lists the packages that keep their API, each with a pattern for the lines of it that count.
var stable = map[string]string{
	"chart": "", "frame": "", "frame/frametest": "", "frame/sqldriver": "", "io/sqldb": "", "monitor": "", "sqlerr": "",
	"expr":             `^expr\.(Column|Window\b|Unbounded\b)|\) expr\.(Column|Window)$`,
	"columnar":         `^columnar\.(Schema|Field|Kind\w*)\b|^columnar\.Type(\.String|\.Equal|\.Kind|\.Fields)? |^columnar\.\w+ .*\*columnar\.Type$`,
	"columnar/decimal": `^decimal\.(Parse)?Number\b`,
}

// The API may grow, so only a line that has gone is a failure.
func TestStableAPIIsKept(t *testing.T) {
	compiled := newImporter(t)
	var now []string
	for name, pattern := range stable {
		p, err := compiled.Import(module + name)
		must(t, err)
		counts := regexp.MustCompile(pattern)
		now = append(now, slices.DeleteFunc(declarations(p), func(line string) bool { return !counts.MatchString(line) })...)
	}
	slices.Sort(now)
	if *update {
		must(t, os.WriteFile(apiFile, []byte(strings.Join(now, "\n")+"\n"), 0o644))
	}
	for line := range strings.Lines(read(t, apiFile)) {
		if !slices.Contains(now, strings.TrimSpace(line)) {
			t.Errorf("the API has lost %s", line)
		}
	}
}

// declarations spells each exported name, method and field of a package on a line.
func declarations(p *types.Package) (lines []string) {
	add := func(owner string, o types.Object, description string) {
		if o.Exported() {
			lines = append(lines, fmt.Sprintf("%s.%s %s", owner, o.Name(), description))
		}
	}
	for _, name := range p.Scope().Names() {
		o := p.Scope().Lookup(name)
		if _, isType := o.(*types.TypeName); !isType || !o.Exported() {
			add(p.Name(), o, spell(o.Type()))
			continue
		}
		add(p.Name(), o, "type")
		for method := range types.NewMethodSet(types.NewPointer(o.Type())).Methods() {
			add(p.Name()+"."+name, method.Obj(), spell(method.Type()))
		}
		if fields, ok := o.Type().Underlying().(*types.Struct); ok {
			for field := range fields.Fields() {
				add(p.Name()+"."+name, field, spell(field.Type()))
			}
		}
	}
	return lines
}

// spell leaves out the names of parameters, which no program depends on.
func spell(t types.Type) string {
	if f, ok := t.(*types.Signature); ok {
		t = types.NewSignatureType(nil, nil, nil, unnamed(f.Params()), unnamed(f.Results()), f.Variadic())
	}
	return types.TypeString(t, (*types.Package).Name)
}

func unnamed(list *types.Tuple) *types.Tuple {
	var variables []*types.Var
	for v := range list.Variables() {
		variables = append(variables, types.NewParam(0, nil, "", v.Type()))
	}
	return types.NewTuple(variables...)
}
