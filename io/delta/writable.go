package delta

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strconv"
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
	"appendOnly", "invariants", "checkConstraints", "changeDataFeed", "generatedColumns", "identityColumns", mappingFeature,
	"deletionVectors", timestampNTZ, wideningFeature, "typeWidening-preview", "vacuumProtocolCheck", "v2Checkpoint",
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
		case strings.EqualFold(key, mappingProperty) && !strings.EqualFold(value, "none") && !s.protocol.supportsMapping():
			return s.cannotWrite("column mapping that its protocol lacks")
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

// A placeInField leads from a field through arrays and maps to one of its types.
type placeInField struct {
	field sparkjson.Field
	path  string
}

func (p placeInField) into(part string) placeInField {
	return placeInField{p.field, strings.TrimPrefix(p.path+"."+part, ".")}
}

// evolve checks that a type can follow the one that files already have, which may be nil.
// The fields that stay keep their metadata. No statement widens text, so text that changes has been only null.
func (e *evolution) evolve(at placeInField, next *sparkjson.Type, stored *columnar.Type, old *sparkjson.Type) error {
	switch {
	case next.Collation != "":
		return errors.New("a collation")
	case !slices.Contains(storableTypes, next.Name) && !strings.HasPrefix(next.Name, "decimal("):
		return errors.New("a column of the type " + next.Name)
	case old == nil, old.Name == "string":
		old = &sparkjson.Type{}
	case old.Name != next.Name:
		return e.widen(at.field, typeChange{old.Name, next.Name, at.path})
	}
	switch next.Name {
	case "array":
		return e.evolve(at.into("element"), next.ElementType, stored.Elem, old.ElementType)
	case "map":
		return cmp.Or(e.evolve(at.into("key"), next.KeyType, stored.Key(), old.KeyType),
			e.evolve(at.into("value"), next.ValueType, stored.Value(), old.ValueType))
	default:
		return e.evolveFields(next.Fields, stored.Fields, old.Fields)
	}
}

func (e *evolution) evolveFields(next []sparkjson.Field, stored columnar.Schema, old []sparkjson.Field) error {
	kept := 0
	for i, field := range next {
		var before sparkjson.Field
		place := e.predecessor(field, stored[i], old)
		if place >= 0 {
			before = old[place]
			kept++
		}
		maps.Copy(field.Metadata, before.Metadata)
		if err := cmp.Or(e.complete(field, place >= 0), e.evolve(placeInField{field: field}, field.Type, stored[i].Type, before.Type)); err != nil {
			return err
		}
	}
	if kept < len(old) && !e.before.isOn() {
		return needsMapping("a column dropped or renamed")
	}
	return nil
}

// describeColumns returns a table's columns as the log has them, given the fields that its files may have.
func (e *evolution) describeColumns(columns []table.Column, old []sparkjson.Field) (*sparkjson.Type, error) {
	root := sparkjson.Of(columnar.Struct(table.FieldsOf(columns)...))
	if err := e.evolveFields(root.Fields, storedFields(columns), old); err != nil {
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

func storedFields(columns []table.Column) columnar.Schema {
	fields := make(columnar.Schema, len(columns))
	for i := range columns {
		fields[i] = columns[i].StoredField()
	}
	return fields
}

// settableProperties are those of Delta's own that Glint honours.
var settableProperties = []string{
	"delta.appendOnly", "delta.checkpointInterval", "delta.deletedFileRetentionDuration", "delta.logRetentionDuration",
	mappingProperty, wideningProperty,
}

// withSchema returns the metadata of a table that has another schema. Old is nil unless files of that snapshot stay.
func (m metadata) withSchema(schema *table.Schema, old *snapshot) (*metadata, error) {
	var oldSchema *table.Schema
	var oldFields []sparkjson.Field
	if old != nil {
		oldSchema, oldFields = old.schema, old.root.Fields
	}
	fields, err := newEvolution(oldSchema, schema)
	if err != nil {
		return nil, err
	}
	root, err := fields.describeColumns(schema.Columns, oldFields)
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
	if fields.after.isOn() {
		configuration[lastIDProperty] = new(strconv.Itoa(int(fields.lastID)))
	}
	m.SchemaString, m.Configuration, m.Description = new(string(text)), configuration, nil
	m.PartitionColumns = append([]string{}, schema.PartitionBy...)
	if schema.Comment != "" {
		m.Description = new(schema.Comment)
	}
	return &m, nil
}

// protocolFor returns the lowest protocol that serves a schema's types.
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

// raisedBy returns the protocol that a table's properties ask for, which may be the same one.
func (p *protocol) raisedBy(properties map[string]string) *protocol {
	if mappingIn(properties).isOn() && !p.supportsMapping() {
		p = p.withMapping()
	}
	if widensTypes(properties) && !p.supportsWidening() {
		p = p.withWidening()
	}
	return p
}

// withoutVersions drops the properties that ask for a protocol, which a log never stores. Delta's manual sets them
// together with column mapping.
func (p *protocol) withoutVersions(schema *table.Schema) (*table.Schema, error) {
	schema = schema.Clone()
	for key, version := range map[string]int32{"delta.minReaderVersion": p.MinReaderVersion, "delta.minWriterVersion": p.MinWriterVersion} {
		if asked, err := strconv.Atoi(cmp.Or(schema.Properties[key], "0")); err != nil || asked > int(version) {
			return nil, errors.New(key + " above what its features need")
		}
		delete(schema.Properties, key)
	}
	return schema, nil
}

// serves reports whether a table's protocol allows all that another does.
func (p *protocol) serves(needed *protocol) bool {
	lacks := func(feature string) bool { return !slices.Contains(p.WriterFeatures, feature) }
	return p.MinWriterVersion >= needed.MinWriterVersion && !slices.ContainsFunc(needed.WriterFeatures, lacks)
}
