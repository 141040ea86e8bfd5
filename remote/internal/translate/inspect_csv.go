package translate

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/csvcodec"
	"github.com/glintdf/glint/io"
)

// inspectCSV finds the dialect, the header and the types.
func (r *reading) inspectCSV(h head) error {
	o := io.NewOptions(r.given)
	hints := csvcodec.ReadHints(o)
	hints.Schema = r.schema
	found, _ := csvcodec.Detect(h.text, h.isWhole(), csvcodec.ReadOptions(o, temporal.UTC, csvcodec.Dialect{}), hints)
	r.options = options{
		"sep": found.Separator, "header": strconv.FormatBool(found.Names != nil), "escape": string(cmp.Or(found.Escape, found.Quote, '"')),
		"ignoreleadingwhitespace": strconv.FormatBool(found.TrimLeading),
	}.with(r.options)
	if !found.QuotedEmptyIsNull { // Spark takes "" for null unless some other text is.
		r.options = options{"nullvalue": "\uffff"}.with(r.options)
	}
	if above := bytes.TrimSpace(h.text[:min(found.Start, len(h.text))]); bytes.Count(above, []byte("\n")) > strings.Count(strings.Join(found.Names, ""), "\n") && found.Comment == 0 {
		return Refusal(fmt.Sprintf("Reading %s, which has lines above its header,", r.Paths[0]))
	}
	if r.schema != nil {
		if !slices.ContainsFunc(csvcodec.MatchNames(r.schema, found.Names), func(i int) bool { return i >= 0 }) {
			r.options["enforceschema"] = "true" // The schema renames the columns.
		}
		return nil
	}
	seen, err := r.schemaOfHead(h.text)
	if err != nil {
		return err
	}
	inferred, err := r.server.Schema(r.ctx, r.relation())
	if err != nil {
		return err
	}
	if len(inferred) < len(seen) {
		return Refusal(fmt.Sprintf("Reading %s, whose first line is narrower than its records,", r.Paths[0]))
	}
	if !strings.HasPrefix(path.Base(h.file), "part-") {
		r.keepIfAny = mapped(inferred[:len(seen)], func(column columnar.Field) string { return quote(column.Name) + " IS NOT NULL" })
	}
	return r.settleTypes(inferred, seen)
}

// settleTypes corrects the types that Spark inferred from all the rows where they would lose what Glint's keep.
func (r *reading) settleTypes(inferred, seen columnar.Schema) error {
	texts := slices.Clone(inferred)
	var tests []string
	for i, column := range seen {
		texts[i].Type = columnar.String
		name := quote(inferred[i].Name)
		switch ours, theirs := column.Type, inferred[i].Type; {
		case theirs.IsNumeric(): // A code such as 01001 is text.
			tests = append(tests, "bool_or("+name+` RLIKE '^ *[+-]?0[0-9]')`)
		case theirs.Kind == columnar.KindString && (ours.IsNumeric() || ours.IsDatetime()): // Either text comes later, or Spark cannot read the form.
			tests = append(tests, "bool_and("+name+" RLIKE '[0-9]') AND bool_or(try_cast("+name+" AS "+typeSQL(ours)+") IS NULL)")
		default:
			tests = append(tests, "false")
		}
	}
	r.schema = texts
	results, err := r.evaluate(tests)
	for i, holds := range results {
		switch ours := seen[i].Type; {
		case holds && inferred[i].Type.IsNumeric():
			inferred[i].Type = columnar.String
		case holds:
			return Refusal(fmt.Sprintf("Reading the CSV column `%s` as %s, in a form that Spark takes for text, without a stated schema and format,", seen[i].Name, ours))
		case ours.Kind == columnar.KindDecimal && inferred[i].Type.IsFloating():
			return Refusal(fmt.Sprintf("Reading the CSV column `%s`, which has more digits than a double, without a stated schema,", seen[i].Name))
		}
	}
	r.schema = inferred
	return err
}

// evaluate computes conditions that aggregate all the rows.
func (r *reading) evaluate(tests []string) (results []bool, err error) {
	if !slices.ContainsFunc(tests, func(test string) bool { return test != "false" }) {
		return nil, nil
	}
	query := project(r.relation(), "array("+strings.Join(tests, ", ")+") AS holds")
	err = r.server.Rows(r.ctx, query, columnar.Schema{{Name: "holds", Type: columnar.Array(columnar.Boolean)}}, nil, func(batch *columnar.Batch) error {
		for flags, i, end := batch.Columns[0].List(0); i < end; i++ {
			results = append(results, !flags.IsNull(i) && columnar.Values[bool](flags)[i])
		}
		return nil
	})
	return results, err
}
