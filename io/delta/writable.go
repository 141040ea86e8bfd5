package delta

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/goccy/go-json"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

const (
	featuresVersion = 7 // the writer version from which a table lists its features
	timestampNTZ    = "timestampNtz"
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
	if s.root.hasNestedNotNull(false) {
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

func (t *jsonType) hasNestedNotNull(isNested bool) bool {
	if t == nil {
		return false
	}
	inField := func(f jsonField) bool { return isNested && isFalse(f.Nullable) || f.Type.hasNestedNotNull(true) }
	return isFalse(t.ContainsNull) || isFalse(t.ValueContainsNull) || slices.ContainsFunc(t.Fields, inField) ||
		t.ElementType.hasNestedNotNull(true) || t.KeyType.hasNestedNotNull(true) || t.ValueType.hasNestedNotNull(true)
}

// An object is some JSON that is being put together.
type object = map[string]any

var typeNames = map[string]string{
	"boolean": "boolean", "tinyint": "byte", "smallint": "short", "int": "integer", "bigint": "long", "float": "float", "double": "double",
	"string": "string", "binary": "binary", "date": "date", "timestamp": "timestamp", "timestamp_ntz": "timestamp_ntz",
}

// spellType returns a type as the log has it. Old, unless nil, is the type that files already have, which can only gain fields.
func spellType(typ *columnar.Type, old *jsonType) (any, error) {
	before := cmp.Or(old, &jsonType{})
	name := typeNames[typ.String()]
	switch typ.Kind {
	case columnar.KindArray:
		element, err := spellType(typ.Elem, before.ElementType)
		return object{"type": "array", "elementType": element, "containsNull": true}, err
	case columnar.KindMap:
		key, keyErr := spellType(typ.Key(), before.KeyType)
		value, valueErr := spellType(typ.Value(), before.ValueType)
		return object{"type": "map", "keyType": key, "valueType": value, "valueContainsNull": true}, cmp.Or(keyErr, valueErr)
	case columnar.KindStruct:
		return spellFields(table.ColumnsOf(typ.Fields), before.Fields, false)
	case columnar.KindDecimal:
		name = typ.String()
	}
	switch {
	case name == "":
		return nil, errors.New("a column of the type " + typ.String())
	case old != nil && old.Type != name:
		return nil, errors.New("a column's type changed, which needs type widening")
	}
	return name, nil
}

func spellFields(columns []table.Column, old []jsonField, withComments bool) (any, error) {
	var fields []object
	kept := 0
	for _, column := range columns {
		var before jsonField
		if i := slices.IndexFunc(old, func(f jsonField) bool { return f.Name == column.Name }); i >= 0 {
			before, kept = old[i], kept+1
		} else if column.Name == "" || strings.ContainsAny(column.Name, " ,;{}()\n\t=") {
			return nil, errors.New("the column `" + column.Name + "`, whose name needs column mapping")
		}
		if column.Default != "" || column.Length > 0 {
			return nil, errors.New("a default or a length for the column `" + column.Name + "`")
		}
		typ, err := spellType(column.Type, before.Type)
		if err != nil {
			return nil, err
		}
		metadata := object{}
		for key, value := range before.Metadata {
			metadata[key] = value
		}
		if withComments {
			if delete(metadata, "comment"); column.Comment != "" {
				metadata["comment"] = column.Comment
			}
		}
		fields = append(fields, object{"name": column.Name, "type": typ, "nullable": !column.NotNull, "metadata": metadata})
	}
	if kept < len(old) {
		return nil, errors.New("a column dropped or renamed, which needs column mapping")
	}
	return object{"type": "struct", "fields": fields}, nil
}

// settableProperties are those of Delta's own that need no more than writer version 2.
var settableProperties = []string{"delta.appendOnly", "delta.checkpointInterval", "delta.deletedFileRetentionDuration", "delta.logRetentionDuration"}

// withSchema returns the metadata of a table that has another schema. Old has the fields that must stay.
func (m metadata) withSchema(schema *table.Schema, old []jsonField) (*metadata, error) {
	root, err := spellFields(schema.Columns, old, true)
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
