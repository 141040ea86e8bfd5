package translate

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/csvcodec"
	"github.com/glintdf/glint/internal/fieldnames"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/sqlerr"
)

// inspectCSV finds the dialect, the header and the types.
func (r *reading) inspectCSV(h head) error {
	o := io.NewOptions(r.given)
	hints := csvcodec.ReadHints(o)
	hints.Schema = r.schema
	found, _ := csvcodec.Detect(h.text, h.isWhole(), csvcodec.ReadOptions(o, temporal.UTC, csvcodec.Dialect{}), hints)
	if found.Fault != nil {
		return sqlerr.New(sqlerr.MalformedRecord, "In %s, %s.", r.Paths[0], found.Fault.Cause)
	}
	if len(found.Nulls) > 1 {
		return Refusal("A list in the option `nullValue`")
	}
	r.options = options{
		"sep": found.Separator, "header": strconv.FormatBool(found.Names != nil), "escape": string(cmp.Or(found.Escape, found.Quote, '"')),
		"ignoreleadingwhitespace": strconv.FormatBool(found.TrimLeading),
	}.with(r.options)
	if !found.QuotesAll() { // Spark takes "" for null unless some other text is.
		r.options = options{"nullvalue": "\uffff"}.with(r.options)
	}
	if above := bytes.TrimSpace(h.text[:min(found.Start, len(h.text))]); bytes.Count(above, []byte("\n")) > strings.Count(strings.Join(found.Names, ""), "\n") && found.Comment == 0 {
		return Refusal(fmt.Sprintf("Reading %s, which has lines above its header,", r.Paths[0]))
	}
	if r.schema != nil {
		if !slices.ContainsFunc(fieldnames.Match(r.schema, found.Names), func(i int) bool { return i >= 0 }) {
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
	// Spark has its own substitutes for empty and repeated names, and then cannot check the headers.
	renamed := found.Names != nil && !slices.EqualFunc(found.Names, inferred[:min(len(found.Names), len(inferred))],
		func(name string, theirs columnar.Field) bool { return name == theirs.Name })
	if renamed && r.files > 1 && !strings.EqualFold(r.given["enforceschema"], "true") {
		return Refusal(fmt.Sprintf("Reading %s, several files whose header has an empty or a repeated name, without enforceSchema,", r.Paths[0]))
	} else if renamed {
		r.options["enforceschema"] = "true"
		for i, column := range seen {
			inferred[i].Name = column.Name
		}
	}
	if found.SkipEmptyRows {
		r.keepIfAny = mapped(inferred[:len(seen)], func(column columnar.Field) string { return quote(column.Name) + " IS NOT NULL" })
	}
	return r.settleTypes(inferred, seen)
}

// probedRows are few enough to be in the head.
const probedRows = 200

// settleTypes corrects the types that Spark inferred from all the rows, where they would lose what Glint's keep.
func (r *reading) settleTypes(inferred, seen columnar.Schema) error {
	r.schema = slices.Clone(inferred)
	isCode, isUnread := map[int]string{}, map[int]string{}
	for i, column := range seen {
		r.schema[i].Type = columnar.String
		switch name, ours, theirs := quote(inferred[i].Name), column.Type, inferred[i].Type; {
		case ours.Kind == columnar.KindDecimal && theirs.IsFloating():
			return Refusal(fmt.Sprintf("Reading the CSV column `%s`, which has more digits than a double, without a schema,", column.Name))
		case theirs.IsNumeric(): // A code such as 01001 is text.
			isCode[i] = name + " RLIKE '^ *[+-]?0[0-9]'"
		case theirs.Kind == columnar.KindString && ours.Kind != columnar.KindString: // Either text comes later, or Spark cannot read the form.
			isUnread[i] = name + " != '' AND try_cast(" + name + " AS " + typeSQL(ours) + ") IS NULL"
		}
	}
	unread, err := r.met(&pb.Relation{Limit: &pb.Count{Input: r.relation(), N: probedRows}}, isUnread)
	if err != nil {
		return err
	}
	if len(unread) > 0 {
		column := seen[unread[0]]
		return Refusal(fmt.Sprintf("Inferring %s for the CSV column `%s`, whose form Spark takes for text,", column.Type, column.Name))
	}
	codes, err := r.met(r.relation(), isCode)
	for _, i := range codes {
		inferred[i].Type = columnar.String
	}
	r.schema = inferred
	return err
}
