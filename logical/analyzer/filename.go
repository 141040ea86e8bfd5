package analyzer

import (
	"cmp"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
)

const inputFileName = "input_file_name"

// inputFileName answers the function of that name from the plan beneath it.
func (r *resolver) inputFileName() expr.Expr {
	input := r.input
	if r.grouping != nil {
		input = r.grouping.input
	}
	if name := r.fileName(input.plan); name != nil {
		return name
	}
	return expr.StringLiteral("")
}

// fileName adds to p a column with the file that each row came from, and returns
// it. It returns nil if the rows come from no file.
func (a *analyzer) fileName(p logical.Plan) *expr.Attribute {
	name, known := a.fileNames[p]
	if !known {
		name = a.addFileName(p)
		a.fileNames[p] = name
	}
	return name
}

func (a *analyzer) addFileName(p logical.Plan) *expr.Attribute {
	name := expr.NewAttribute(inputFileName+"()", columnar.String)
	switch n := p.(type) {
	case *logical.Scan:
		files, ok := n.Table.(io.FileBacked)
		if !ok {
			return nil
		}
		n.Positions = append(slices.Clip(n.Positions), len(n.Table.Schema()))
		n.Table, n.Columns = files.WithFileName(), append(n.Columns, name)
		return name
	case *logical.Ref:
		return a.fileNameOfRef(n, name)
	case *logical.Union:
		for i, input := range n.Inputs {
			items, source := expr.List(input.Output()[:len(n.Columns)]), expr.Expr(expr.StringLiteral(""))
			if found := a.fileName(input); found != nil {
				source = found
			}
			n.Inputs[i] = &logical.Project{Items: append(items, expr.NewAlias(source, name.Name)), Input: input}
		}
		n.Columns = append(n.Columns, name)
		return name
	case *logical.Join:
		left := a.fileName(n.Left)
		if n.Type == logical.SemiJoin || n.Type == logical.AntiJoin {
			return left
		}
		right := a.fileName(n.Right)
		if left != nil && right != nil {
			a.fail("MULTI_SOURCES_UNSUPPORTED_FOR_EXPRESSION", "Both sides of the join come from files. Select %s before joining.", name.Name)
		}
		return cmp.Or(left, right)
	case *logical.Project:
		if name = a.fileName(n.Input); name != nil && !outputs(n, name) {
			n.Items = append(n.Items, name)
		}
		return name
	case *logical.Filter, *logical.Sort, *logical.Limit, *logical.Repartition, *logical.Window, *logical.Generate:
		return a.fileName(p.Children()[0])
	default:
		return nil
	}
}

func (a *analyzer) fileNameOfRef(ref *logical.Ref, name *expr.Attribute) *expr.Attribute {
	i := slices.IndexFunc(a.shared, func(t *commonTable) bool { return t.let.ID == ref.ID })
	if i < 0 {
		return nil
	}
	definition := a.shared[i].let.Definition
	source := a.fileName(definition)
	if source == nil {
		return nil
	}
	ref.Columns = append(ref.Columns, name)
	ref.Positions = append(ref.Positions, slices.Index(definition.Output(), source))
	return name
}
