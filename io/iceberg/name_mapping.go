package iceberg

import (
	"errors"
	"fmt"
	"slices"

	"github.com/goccy/go-json"

	"github.com/glintdf/glint/columnar"
)

const nameMappingKey = "schema.name-mapping.default"

// unmapped is the id of a file's field that is none of the table's.
const unmapped = -1

// A nameMapping gives ids to the fields of files that were written without them, and added to the table later.
type nameMapping []mappedField

type mappedField struct {
	ID     *int32      `json:"field-id"`
	Names  []string    `json:"names"`
	Fields nameMapping `json:"fields"`
}

// A mapper gives files the ids of a table. A mapping that is missing or invalid fails only the files that need it.
type mapper struct {
	mapping nameMapping
	err     error
}

func (m *metadata) mapper() (result mapper) {
	text, ok := m.Properties[nameMappingKey]
	if !ok {
		return mapper{err: errors.New("its columns have no field ids, and the table lacks the property " + nameMappingKey)}
	}
	if err := json.Unmarshal([]byte(text), &result.mapping); err != nil {
		return mapper{err: damaged(m.file.Path, fmt.Errorf("its property %s is not valid: %w", nameMappingKey, err))}
	}
	return result
}

// identify is table.Schema.Identify.
func (m mapper) identify(file columnar.Schema) (columnar.Schema, error) {
	if len(file) == 0 || hasIDs(file) {
		return file, nil
	}
	return m.mapping.apply(columnar.Struct(file...)).Fields, m.err
}

// omits reports whether there is a mapping, and it lacks a column. Some files may then have statistics of values that they no longer give.
func (m mapper) omits(id int32) bool {
	return m.err == nil && !slices.ContainsFunc(m.mapping, func(f mappedField) bool { return f.ID != nil && *f.ID == id })
}

func hasIDs(fields columnar.Schema) bool {
	return slices.ContainsFunc(fields, func(f columnar.Field) bool { return f.ID != 0 })
}

// apply returns a type in which every field has an id.
func (m nameMapping) apply(t *columnar.Type) *columnar.Type {
	if !t.IsNested() {
		return t
	}
	children := slices.Clone(t.Children())
	for i, child := range children {
		mapped := m.find(child.Name)
		children[i].ID, children[i].Type = unmapped, mapped.Fields.apply(child.Type)
		if mapped.ID != nil {
			children[i].ID = *mapped.ID
		}
	}
	return t.WithChildren(children)
}

func (m nameMapping) find(name string) mappedField {
	for _, f := range m {
		if slices.Contains(f.Names, name) {
			return f
		}
	}
	return mappedField{}
}
