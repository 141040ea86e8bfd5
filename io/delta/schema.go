package delta

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/ddl"
	"github.com/glintdf/glint/internal/sparkjson"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

const newestReaderVersion = 3

var readerFeatures = []string{
	mappingFeature, "deletionVectors", timestampNTZ, wideningFeature, "typeWidening-preview", "v2Checkpoint",
	"vacuumProtocolCheck", "variantType", "variantType-preview", "variantShredding", "variantShredding-preview",
}

// check refuses a table that would be misread.
func (p *protocol) check(location string) error {
	if p.MinReaderVersion > newestReaderVersion {
		return sqlerr.New("DELTA_INVALID_PROTOCOL_VERSION", "The table %s needs a reader of version %d, and Glint's is %d.", location, p.MinReaderVersion, newestReaderVersion)
	}
	for _, feature := range p.ReaderFeatures {
		if !slices.Contains(readerFeatures, feature) {
			return sqlerr.New("DELTA_UNSUPPORTED_FEATURES_FOR_READ", "The table %s has the feature %s, which Glint cannot read.", location, feature)
		}
	}
	return nil
}

const deepestType = 200

func (m columnMapping) field(f sparkjson.Field, depth int) (columnar.Field, error) {
	typ, err := m.typeOf(f.Type, depth+1)
	field := columnar.Field{Name: f.Name, Type: typ}
	if m.isOn() {
		field.Name, field.ID = sparkjson.Metadata[string](f, physicalNameKey), sparkjson.Metadata[int32](f, idKey)
	}
	if err == nil && f.Name != "" && (field.Name == "" || m == "id" && field.ID == 0) {
		err = fmt.Errorf("the field %q lacks its column mapping", f.Name)
	}
	return field, err
}

func (m columnMapping) typeOf(t *sparkjson.Type, depth int) (*columnar.Type, error) {
	if t == nil || depth > deepestType {
		return nil, errors.New("a type is missing or nested too deeply")
	}
	switch t.Name {
	case "array":
		element, err := m.typeOf(t.ElementType, depth+1)
		return columnar.Array(element), err
	case "map":
		key, keyErr := m.typeOf(t.KeyType, depth+1)
		value, valueErr := m.typeOf(t.ValueType, depth+1)
		return columnar.Map(key, value), errors.Join(keyErr, valueErr)
	case "struct":
		fields := make(columnar.Schema, len(t.Fields))
		for i, f := range t.Fields {
			var err error
			if fields[i], err = m.field(f, depth); err != nil {
				return nil, err
			}
		}
		return columnar.Struct(fields...), nil
	}
	typ, err := ddl.ParseType(t.Name)
	if err != nil {
		return nil, sqlerr.New("UNSUPPORTED_DATATYPE", "The Delta table has a column of the type %s, which is not supported.", t.Name)
	}
	return typ, nil
}

// schema also returns the columns as the log has them.
func (m *metadata) schema(p *protocol) (*table.Schema, *sparkjson.Type, error) {
	if m.Format != nil && !strings.EqualFold(m.Format.Provider, "parquet") {
		return nil, nil, fmt.Errorf("its files are in the format %q", m.Format.Provider)
	}
	root, err := sparkjson.Parse(valueOr(m.SchemaString))
	if err != nil || len(root.Fields) == 0 {
		return nil, nil, errors.Join(errors.New("its schema has no columns or cannot be read"), err)
	}
	schema := &table.Schema{Format: formatName, Comment: valueOr(m.Description), Properties: map[string]string{}}
	for key, value := range m.Configuration {
		schema.Properties[key] = valueOr(value)
	}
	var mapping columnMapping
	if p.supportsMapping() {
		mapping = mappingIn(schema.Properties)
	}
	if mapping == "name" {
		schema.Identify = ignoringIDs
	}
	for _, f := range root.Fields {
		logical, logicalErr := columnMapping("").field(f, 0)
		stored, storedErr := mapping.field(f, 0)
		if err := cmp.Or(logicalErr, storedErr); err != nil {
			return nil, nil, err
		}
		schema.Columns = append(schema.Columns, table.Column{
			Name: f.Name, Type: logical.Type, Stored: stored, NotNull: isFalse(f.Nullable),
			Comment: sparkjson.Metadata[string](f, "comment"), Inferred: sparkjson.Metadata[bool](f, inferredKey),
		})
	}
	for _, name := range m.PartitionColumns {
		i := table.Find(schema.Columns, name)
		if i < 0 || schema.Columns[i].Type.IsNested() || slices.Contains(schema.PartitionBy, schema.Columns[i].Name) {
			return nil, nil, fmt.Errorf("%q cannot be a partition column", name)
		}
		schema.PartitionBy = append(schema.PartitionBy, schema.Columns[i].Name)
	}
	return schema, root, nil
}
