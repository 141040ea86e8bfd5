package translate

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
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
	return r.settleTypes(inferred, seen, found.NullMarkers())
}

// probedRows are few enough to be in the head.
const probedRows = 200

// settleTypes corrects the types that Spark inferred from all the rows, where they would lose what Glint's keep.
func (r *reading) settleTypes(inferred, seen columnar.Schema, nullMarkers []string) error {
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

	// One pass over all the rows finds the codes, the text that keeps a column from Glint's type, and empty rows.
	const emptyRow = -1
	conditions := maps.Clone(isCode)
	markers := mapped(nullMarkers, func(text string) string { return literal(columnar.TextScalar(columnar.String, text)) })
	for i, condition := range isUnread {
		conditions[i] = condition + " AND NOT array_contains(CAST(array(" + strings.Join(markers, ", ") + ") AS array<string>), " + quote(inferred[i].Name) + ")"
	}
	if len(r.keepIfAny) == 0 && len(seen) > 1 {
		isEmpty := func(column columnar.Field) string { return "coalesce(" + quote(column.Name) + ", '') = ''" }
		conditions[emptyRow] = strings.Join(mapped(inferred[:len(seen)], isEmpty), " AND ")
	}
	met, err := r.met(r.relation(), conditions)
	if err == nil && slices.Contains(met, emptyRow) {
		err = r.refuseAtEnds(conditions[emptyRow])
	}
	for i, column := range seen {
		switch isMet := slices.Contains(met, i); {
		case isCode[i] != "" && isMet:
			inferred[i].Type = columnar.String
		case isUnread[i] != "" && !isMet && err == nil:
			err = Refusal(fmt.Sprintf("Inferring %s for the CSV column `%s`, whose marks for null Spark takes for text,", column.Type, column.Name))
		}
	}
	r.schema = inferred
	return err
}

// refuseAtEnds refuses a file whose last row is empty. Glint passes over such rows, and Spark keeps them as nulls.
func (r *reading) refuseAtEnds(isEmpty string) error {
	rows := project(r.relation(), isEmpty+" AS empty", "input_file_name() AS file", "struct(input_file_block_start() AS b, monotonically_increasing_id() AS r) AS place")
	ends := &pb.Aggregate{Input: rows, Type: pb.Aggregate_GROUP_BY, Keys: []*pb.Expression{fromSQL("file")}, Aggregates: []*pb.Expression{fromSQL("max_by(empty, place) AS empty")}}
	met, err := r.met(&pb.Relation{Aggregate: ends}, map[int]string{0: "empty"})
	if len(met) > 0 {
		return Refusal(fmt.Sprintf("Reading %s, which ends in a row of only separators, without a schema,", r.Paths[0]))
	}
	return err
}
