package translate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/sqlerr"
)

// options are those of a read or a write, with their names in lower case.
type options map[string]string

// with returns the options together with the given ones, which win.
func (o options) with(given map[string]string) options {
	out := options{}
	maps.Copy(out, o)
	for name, value := range given {
		out[strings.ToLower(name)] = value
	}
	return out
}

// readDefaults make Spark read as Glint does.
var readDefaults = map[string]options{
	"parquet": {"mergeschema": "true"},
	"json":    {"mode": "FAILFAST"},
	"csv":     {"mode": "FAILFAST", "multiline": "true", "inferschema": "true", "enforceschema": "false", "unescapedquotehandling": "RAISE_ERROR", "maxcolumns": "100000"},
}

// glintOnly are the options that Spark lacks, and would pass over in silence.
var glintOnly = []string{"skiprows", "skipfooter", "headerrows", "skiprepeatedheaders", "recordpath", "orient", "skipemptyrows", "decimalseparator", "spreadsheet"}

// format returns Spark's name for the format of a path, and the options that this implies. Formats that only Spark
// has pass through.
func (t *Translator) format(name, path string, given map[string]string, origin *sqlerr.Origin) (string, options) {
	format, o := strings.ToLower(cmp.Or(name, t.local.Access().OfPath(path))), options{}.with(given)
	for name := range given {
		if slices.Contains(glintOnly, strings.ToLower(name)) {
			t.refuse(origin, "The option `%s`", name)
		}
	}
	if delimiter, ok := o["delimiter"]; ok {
		o["sep"] = delimiter
	}
	switch format {
	case "arrow", "hive":
		t.refuse(origin, "The format `%s`", format)
	case "tsv":
		return "csv", options{"sep": "\t"}.with(o)
	}
	return format, o
}

func (t *Translator) read(p *logical.Read) *pb.Relation {
	if p.Open != nil {
		return t.upload(p)
	}
	r := t.reading(p)
	if t.online() {
		r.inspectOnce()
	}
	if len(r.keepIfAny) > 0 {
		return &pb.Relation{Filter: &pb.Filter{Input: r.relation(), Condition: fromSQL(strings.Join(r.keepIfAny, " OR "))}}
	}
	return r.relation()
}

// reading returns the one reading of a read.
func (t *Translator) reading(p *logical.Read) *reading {
	if i := slices.IndexFunc(t.readings, func(r *reading) bool { return r.Read == p }); i >= 0 {
		return t.readings[i]
	}
	format, given := t.format(p.Format, cmp.Or(p.Paths...), p.Options, p.Origin)
	if t.local.Access().Known(format) {
		t.check(sqlerr.At(p.Origin, t.local.Access().CheckRead(format, p.Options)))
		if mode := given["mode"]; mode != "" && !strings.EqualFold(mode, "FAILFAST") {
			t.differs(dependsOnSelect, p.Origin, "Reading in the mode %s", mode)
		}
	}
	r := &reading{Translator: t, Read: p, format: format, given: given, options: readDefaults[format].with(given), schema: p.Schema}
	t.readings = append(t.readings, r)
	return r
}

func (r *reading) relation() *pb.Relation {
	files := &pb.Read_Files{Format: &r.format, Paths: r.Paths, Options: r.options}
	if r.schema != nil {
		files.Schema = new(schemaSQL(r.schema))
	}
	return &pb.Relation{Read: &pb.Read{Files: files}}
}
