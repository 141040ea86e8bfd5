package delta

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/sparkjson"
	"github.com/glintdf/glint/io/table"
)

// With column mapping, each field has an id and a physical name that never change. Files, statistics and partition
// values go by those, so a field can be renamed or dropped without rewriting anything.
const (
	mappingFeature  = "columnMapping"
	mappingProperty = "delta.columnMapping.mode"
	lastIDProperty  = "delta.columnMapping.maxColumnId"
	idKey           = "delta.columnMapping.id"
	physicalNameKey = "delta.columnMapping.physicalName"
)

// A columnMapping is how a table finds its columns in files: "name" or "id", or else by the names that queries use.
type columnMapping string

func mappingIn(properties map[string]string) columnMapping {
	return columnMapping(strings.ToLower(properties[mappingProperty]))
}

func (m columnMapping) isOn() bool { return m == "name" || m == "id" }

// ignoringIDs is the table.Schema.Identify of the mode "name", whose older files may have another program's ids.
func ignoringIDs(file columnar.Schema) (columnar.Schema, error) {
	return table.WithoutIDs(columnar.Struct(file...)).Fields, nil
}

// An evolution tells which fields of a new schema continue those of the old, and records how they differ.
type evolution struct {
	before, after columnMapping
	lastID        int32
	widens        bool
}

// newEvolution is given the table's schema, or nil if none of its columns stay.
func newEvolution(old, next *table.Schema) (*evolution, error) {
	e := &evolution{after: mappingIn(next.Properties), widens: widensTypes(next.Properties)}
	lastID, err := strconv.ParseInt(next.Properties[lastIDProperty], 10, 32)
	if e.lastID = int32(lastID); old != nil {
		e.before = mappingIn(old.Properties)
	}
	switch {
	case e.before.isOn() && err != nil:
		return nil, errors.New("no valid " + lastIDProperty)
	case !e.after.isOn() && e.after != "" && e.after != "none":
		return nil, errors.New("the column mapping " + strconv.Quote(string(e.after)))
	case e.after != e.before && (e.before.isOn() || old != nil && e.after == "id"):
		return nil, errors.New("its column mapping changed, other than from none to name")
	}
	return e, nil
}

// predecessor returns the place among the old fields of one that stays, or -1.
func (e *evolution) predecessor(field sparkjson.Field, stored columnar.Field, old []sparkjson.Field) int {
	return slices.IndexFunc(old, func(f sparkjson.Field) bool {
		if !e.before.isOn() {
			return f.Name == field.Name
		}
		return sparkjson.Metadata[string](f, physicalNameKey) == stored.Name && sparkjson.Metadata[int32](f, idKey) == stored.ID
	})
}

// complete maps a field that is not mapped yet. One that files already have keeps its name there.
func (e *evolution) complete(field sparkjson.Field, stays bool) error {
	if !e.after.isOn() && !stays && (field.Name == "" || strings.ContainsAny(field.Name, " ,;{}()\n\t=")) {
		return needsMapping("the column `" + field.Name + "`")
	}
	if !e.after.isOn() || stays && e.before.isOn() {
		return nil
	}
	physicalName := field.Name
	if !stays {
		physicalName = "col-" + newUUID()
	}
	e.lastID++
	sparkjson.SetMetadata(field, idKey, e.lastID)
	sparkjson.SetMetadata(field, physicalNameKey, physicalName)
	return nil
}

func needsMapping(what string) error {
	return errors.New(what + ", which needs column mapping: set the property " + mappingProperty + " to 'name'")
}

// supportsMapping reports whether writers, and so readers, must heed the property.
func (p *protocol) supportsMapping() bool {
	return p.MinReaderVersion == mappingReaderVersion || slices.Contains(p.ReaderFeatures, mappingFeature)
}

// The versions that brought column mapping, before features were listed.
const mappingReaderVersion, mappingWriterVersion = 2, 5

// withMapping returns the lowest protocol that adds column mapping.
func (p *protocol) withMapping() *protocol {
	raised := *p
	raised.MinReaderVersion = max(p.MinReaderVersion, mappingReaderVersion)
	raised.MinWriterVersion = max(p.MinWriterVersion, mappingWriterVersion)
	if p.MinReaderVersion == newestReaderVersion {
		raised.ReaderFeatures = append(slices.Clip(p.ReaderFeatures), mappingFeature)
	}
	if p.MinWriterVersion == featuresVersion {
		raised.WriterFeatures = append(slices.Clip(p.WriterFeatures), mappingFeature)
	}
	return &raised
}
