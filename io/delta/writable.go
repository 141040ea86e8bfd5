package delta

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/sparkjson"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

const (
	featuresVersion = 7 // the writer version from which a table lists its features
	timestampNTZ    = "timestampNtz"
	// inferredKey marks a column in which text may only stand for values that have not come yet.
	inferredKey = "glint.inferred"
)

// writerFeatures ask nothing of a writer that only adds and removes whole files, unless checkWritable finds them in use.
var writerFeatures = []string{
	"appendOnly", "invariants", "checkConstraints", "changeDataFeed", "generatedColumns", "identityColumns", "columnMapping",
	"deletionVectors", timestampNTZ, "typeWidening", "typeWidening-preview", "vacuumProtocolCheck", "v2Checkpoint",
}

// schemaFeatures has what shows in a schema's text that a feature is in use.
var schemaFeatures = map[string]string{
	`"delta.invariants"`: "an invariant", `"delta.generationExpression"`: "a generated column", `"delta.identity.`: "an identity column",
	`"__CHAR_VARCHAR_TYPE_STRING"`: "a CHAR or VARCHAR column", `"__COLLATIONS"`: "a collation",
}

func (t *deltaTable) cannotWrite(what string) error {
	return sqlerr.New("DELTA_UNSUPPORTED_FEATURES_FOR_WRITE", "Glint cannot write the Delta table %s with %s.", t.location, what)
}

// checkWritable refuses a table with a promise that an operation could break.
func (s *snapshot) checkWritable(operation table.Operation) error {
	if s.protocol.MinWriterVersion > featuresVersion {
		return s.cannotWrite("a writer version above 7")
	}
	for _, feature := range s.protocol.WriterFeatures {
		if !slices.Contains(writerFeatures, feature) {
			return s.cannotWrite("the feature " + feature)
		}
	}
	for mark, feature := range schemaFeatures {
		if strings.Contains(valueOr(s.metadata.SchemaString), mark) {
			return s.cannotWrite(feature)
		}
	}
	if hasNestedNotNull(s.root, false) {
		return s.cannotWrite("NOT NULL inside a nested column")
	}
	keepsRows := slices.Contains([]table.Operation{table.Append, table.Optimize, table.Alter, table.Vacuum}, operation)
	for key, value := range s.schema.Properties {
		switch key, isOn := strings.ToLower(key), strings.EqualFold(value, "true"); {
		case strings.HasPrefix(key, "delta.constraints."):
			return s.cannotWrite("a CHECK constraint")
		case key == "delta.enablechangedatafeed" && isOn:
			return s.cannotWrite("a change data feed")
		case key == "delta.columnmapping.mode" && !strings.EqualFold(value, "none"):
			return s.cannotWrite("column mapping")
		case key == "delta.appendonly" && isOn && !keepsRows:
			return s.cannotWrite(string(operation) + ", since it is append-only")
		}
	}
	return nil
}

func isFalse(flag *bool) bool { return flag != nil && !*flag }

func hasNestedNotNull(t *sparkjson.Type, isNested bool) bool {
	if t == nil {
		return false
	}
	inField := func(f sparkjson.Field) bool { return isNested && isFalse(f.Nullable) || hasNestedNotNull(f.Type, true) }
	return isFalse(t.ContainsNull) || isFalse(t.ValueContainsNull) || slices.ContainsFunc(t.Fields, inField) ||
		hasNestedNotNull(t.ElementType, true) || hasNestedNotNull(t.KeyType, true) || hasNestedNotNull(t.ValueType, true)
}

// storableTypes are the names of Delta's types, apart from decimals.
var storableTypes = []string{
	"boolean", "byte", "short", "integer", "long", "float", "double", "string", "binary", "date", "timestamp", "timestamp_ntz", "array", "map", "struct",
}

// evolve checks that a type can follow the one that files already have, which may be nil and can only gain fields.
// The fields that stay keep their metadata. No statement widens text, so text that changes has been only null.
func evolve(next, old *sparkjson.Type) error {
	switch {
	case next == nil:
		return nil
	case next.Collation != "":
		return errors.New("a collation")
	case !slices.Contains(storableTypes, next.Name) && !strings.HasPrefix(next.Name, "decimal("):
		return errors.New("a column of the type " + next.Name)
	case old == nil, old.Name == "string":
		old = &sparkjson.Type{}
	case old.Name != next.Name:
		return errors.New("a column's type changed, which needs type widening")
	}
	return cmp.Or(evolve(next.ElementType, old.ElementType), evolve(next.KeyType, old.KeyType), evolve(next.ValueType, old.ValueType),
		evolveFields(next.Fields, old.Fields))
}

func evolveFields(next, old []sparkjson.Field) error {
	kept := 0
	for _, field := range next {
		var before sparkjson.Field
		if i := slices.IndexFunc(old, func(f sparkjson.Field) bool { return f.Name == field.Name }); i >= 0 {
			before = old[i]
			kept++
		} else if field.Name == "" || strings.ContainsAny(field.Name, " ,;{}()\n\t=") {
			return errors.New("the column `" + field.Name + "`, whose name needs column mapping")
		}
		if err := evolve(field.Type, before.Type); err != nil {
			return err
		}
		maps.Copy(field.Metadata, before.Metadata)
	}
	if kept < len(old) {
		return errors.New("a column dropped or renamed, which needs column mapping")
	}
	return nil
}

// describeColumns returns a table's columns as the log has them. Old has the fields that must stay.
func describeColumns(columns []table.Column, old []sparkjson.Field) (*sparkjson.Type, error) {
	root := sparkjson.Of(columnar.Struct(table.FieldsOf(columns)...))
	if err := evolveFields(root.Fields, old); err != nil {
		return nil, err
	}
	for i, column := range columns {
		if column.Default != "" || column.Length > 0 {
			return nil, errors.New("a default or a length for the column `" + column.Name + "`")
		}
		field := &root.Fields[i]
		field.Nullable = new(!column.NotNull)
		if column.Inferred && (column.Type.IsNested() || column.Type.Kind == columnar.KindString) {
			sparkjson.SetMetadata(*field, inferredKey, true)
		}
		delete(field.Metadata, "comment")
		if column.Comment != "" {
			sparkjson.SetMetadata(*field, "comment", column.Comment)
		}
	}
	return root, nil
}

// settableProperties are those of Delta's own that need no more than writer version 2.
var settableProperties = []string{"delta.appendOnly", "delta.checkpointInterval", "delta.deletedFileRetentionDuration", "delta.logRetentionDuration"}

// withSchema returns the metadata of a table that has another schema. Old has the fields that must stay.
func (m metadata) withSchema(schema *table.Schema, old []sparkjson.Field) (*metadata, error) {
	root, err := describeColumns(schema.Columns, old)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(root)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(schema.Partitioning(), func(c table.Column) bool { return c.Type.Kind == columnar.KindBinary }) {
		return nil, errors.New("a binary partition column")
	}
	configuration := map[string]*string{}
	for key, value := range schema.Properties {
		isNew := m.Configuration[key] == nil || *m.Configuration[key] != value
		if isNew && strings.HasPrefix(strings.ToLower(key), "delta.") && !slices.Contains(settableProperties, key) {
			return nil, errors.New("the property " + key + " changed")
		}
		configuration[key] = &value
	}
	m.SchemaString, m.Configuration, m.Description = new(string(text)), configuration, nil
	m.PartitionColumns = append([]string{}, schema.PartitionBy...)
	if schema.Comment != "" {
		m.Description = new(schema.Comment)
	}
	return &m, nil
}

// protocolFor returns the lowest protocol that serves a schema.
func protocolFor(schema *table.Schema) *protocol {
	isNTZ := func(t *columnar.Type) bool { return t.Kind == columnar.KindTimestampNTZ }
	if !columnar.Struct(table.FieldsOf(schema.Columns)...).Contains(isNTZ) {
		return &protocol{MinReaderVersion: 1, MinWriterVersion: 2}
	}
	p := &protocol{newestReaderVersion, featuresVersion, []string{timestampNTZ}, []string{timestampNTZ}}
	if slices.ContainsFunc(schema.Columns, func(c table.Column) bool { return c.NotNull }) {
		p.WriterFeatures = append(p.WriterFeatures, "invariants")
	}
	if schema.Properties["delta.appendOnly"] != "" {
		p.WriterFeatures = append(p.WriterFeatures, "appendOnly")
	}
	return p
}

// serves reports whether a table's protocol allows all that another does.
func (p *protocol) serves(needed *protocol) bool {
	lacks := func(feature string) bool { return !slices.Contains(p.WriterFeatures, feature) }
	return p.MinWriterVersion >= needed.MinWriterVersion && !slices.ContainsFunc(needed.WriterFeatures, lacks)
}
