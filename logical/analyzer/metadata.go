package analyzer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/sqlerr"
)

// A scan of files has metadata columns, which it outputs only once a query names them. Each field of _metadata
// is a column of its own, so that a condition on one prunes files as one on a partition column does.
const (
	metadataName  = "_metadata"
	inputFileName = "input_file_name"
)

// A metadataKey names a metadata column as a plan outputs it.
type metadataKey struct {
	plan logical.Plan
	// source is the scan that it describes, or nil for whichever one each row came from.
	source *logical.Scan
	column io.MetadataColumn
}

// rowsBeneath returns the relation whose rows the clause sees, before any aggregation.
func (r *resolver) rowsBeneath() *relation {
	if r.grouping != nil {
		return r.grouping.input
	}
	return r.input
}

// inputFileName answers the function of that name.
func (r *resolver) inputFileName() expr.Expr {
	if uri := r.metadataColumn(metadataKey{plan: r.rowsBeneath().plan, column: io.FileURI}); uri != nil {
		return uri
	}
	return expr.StringLiteral("")
}

// metadataNamed resolves [table.]_metadata[.field]. It returns nil for any other name, or if no files are read.
func (r *resolver) metadataNamed(name *expr.Name) expr.Expr {
	at := slices.IndexFunc(name.Parts, func(part string) bool { return strings.EqualFold(part, metadataName) })
	if at < 0 {
		return nil
	}
	input := r.rowsBeneath()
	scans := fileScans(input.plan)
	if at > 0 {
		own := expr.IDs(attributes(inTable(slices.Concat(input.columns, input.hidden), name.Parts[at-1])))
		scans = keep(scans, func(scan *logical.Scan) bool {
			return slices.ContainsFunc(scan.Columns, func(c *expr.Attribute) bool { return own[c.ID] })
		})
	}
	switch {
	case len(scans) == 0:
		return nil
	case len(scans) > 1:
		r.fail(sqlerr.AmbiguousReference, "Several tables have a column `%s`. Qualify it with the name of one.", metadataName)
	}
	return r.metadataOf(input.plan, scans[0], name.Parts[at+1:])
}

// metadataOf returns a scan's _metadata, or what a path of fields leads to in it.
func (a *analyzer) metadataOf(p logical.Plan, scan *logical.Scan, path []string) expr.Expr {
	var fields columnar.Schema
	for column := io.FilePath; column <= io.RowIndex; column++ {
		if column != io.RowIndex || scan.Table.(io.FileBacked).HasRowIndex() {
			fields = append(fields, column.Field())
		}
	}
	field := func(i int) expr.Expr { return a.metadataColumn(metadataKey{p, scan, io.MetadataColumn(i)}) }
	if len(path) == 0 {
		var args []expr.Expr
		for i, f := range fields {
			args = append(args, expr.StringLiteral(f.Name), field(i))
		}
		return a.call("named_struct", args...)
	}
	value := field(a.fieldIndex(fields, path[0]))
	for _, name := range path[1:] {
		value = a.subscript(value, expr.StringLiteral(name))
	}
	return value
}

// rowSources returns the children of p that each of its rows takes one row from.
func rowSources(p logical.Plan) []logical.Plan {
	switch n := p.(type) {
	case *logical.Join:
		if n.Type == logical.SemiJoin || n.Type == logical.AntiJoin {
			return []logical.Plan{n.Left}
		}
		return p.Children()
	case *logical.AsOfJoin, *logical.Project, *logical.Filter, *logical.Sort, *logical.Limit, *logical.Repartition, *logical.Window, *logical.Generate:
		return p.Children()
	default:
		return nil
	}
}

// fileScans returns the scans of files that each row of p takes one row from.
func fileScans(p logical.Plan) (scans []*logical.Scan) {
	if scan, ok := p.(*logical.Scan); ok {
		if _, ok := scan.Table.(io.FileBacked); ok {
			return []*logical.Scan{scan}
		}
	}
	for _, child := range rowSources(p) {
		scans = append(scans, fileScans(child)...)
	}
	return scans
}

// metadataColumn has a plan output a metadata column, and returns it. It returns nil if the rows come from no such file.
func (a *analyzer) metadataColumn(key metadataKey) *expr.Attribute {
	attr, known := a.metadata[key]
	if !known {
		attr = a.addMetadataColumn(key)
		a.metadata[key] = attr
	}
	return attr
}

func (key metadataKey) in(p logical.Plan) metadataKey {
	key.plan = p
	return key
}

func (key metadataKey) newAttribute() *expr.Attribute {
	return expr.NewAttribute(key.column.Field().Name, key.column.Field().Type)
}

func (a *analyzer) addMetadataColumn(key metadataKey) (attr *expr.Attribute) {
	switch n := key.plan.(type) {
	case *logical.Scan:
		if _, ok := n.Table.(io.FileBacked); !ok || key.source != nil && key.source != n {
			return nil
		}
		attr = key.newAttribute()
		n.Columns = append(slices.Clip(n.Columns), attr)
		n.Positions = append(slices.Clip(n.Positions), key.column.Position(n.Table.Schema()))
		return attr
	case *logical.Ref:
		return a.metadataOfRef(n, key)
	case *logical.Union:
		return a.metadataOfUnion(n, key)
	}
	for _, child := range rowSources(key.plan) {
		found := a.metadataColumn(key.in(child))
		if attr != nil && found != nil {
			a.fail("MULTI_SOURCES_UNSUPPORTED_FOR_EXPRESSION", "Both sides of the join come from files. Select %s before joining.", attr.Name)
		}
		attr = cmp.Or(attr, found)
	}
	if project, ok := key.plan.(*logical.Project); ok && attr != nil && !outputs(project, attr) {
		project.Items = append(project.Items, attr)
	}
	return attr
}

// metadataOfUnion serves input_file_name, which is empty in a branch without files.
func (a *analyzer) metadataOfUnion(union *logical.Union, key metadataKey) *expr.Attribute {
	if key.source != nil {
		return nil
	}
	attr := key.newAttribute()
	for i, input := range union.Inputs {
		items := expr.List(input.Output()[:len(union.Columns)])
		value := expr.Expr(expr.StringLiteral(""))
		if found := a.metadataColumn(key.in(input)); found != nil {
			value = found
		}
		union.Inputs[i] = &logical.Project{Items: append(items, expr.NewAlias(value, attr.Name)), Input: input}
	}
	union.Columns = append(union.Columns, attr)
	return attr
}

func (a *analyzer) metadataOfRef(ref *logical.Ref, key metadataKey) *expr.Attribute {
	i := slices.IndexFunc(a.shared, func(t *commonTable) bool { return t.let.ID == ref.ID })
	if i < 0 || key.source != nil {
		return nil
	}
	definition := a.shared[i].let.Definition
	defined := a.metadataColumn(key.in(definition))
	if defined == nil {
		return nil
	}
	attr := key.newAttribute()
	ref.Columns = append(ref.Columns, attr)
	ref.Positions = append(ref.Positions, slices.Index(definition.Output(), defined))
	return attr
}
