package iceberg

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

// A partitionSpec says how the files of some manifests are partitioned. A table keeps all that it has had.
type partitionSpec struct {
	ID     int64            `json:"spec-id"`
	Fields []partitionField `json:"fields"`
}

type partitionField struct {
	ID     int32  `json:"field-id"`
	Name   string `json:"name"`
	Source *int32 `json:"source-id"`
	// Sources may take the place of Source from version 3 on.
	Sources       []int32 `json:"source-ids"`
	TransformName string  `json:"transform"`

	// transform is nil if the field's values tell nothing about those of the snapshot's columns.
	transform *transform
}

// bindSpecs gives the partition fields their transforms, for the types that their sources have in a schema.
func (m *metadata) bindSpecs(s *schema) {
	const firstID = 1000 // of the fields in version 1, which need not record theirs
	for _, spec := range m.Specs {
		for i := range spec.Fields {
			f := &spec.Fields[i]
			if f.ID == 0 {
				f.ID = firstID + int32(i)
			}
			if len(f.Sources) == 1 {
				f.Source = &f.Sources[0]
			}
			if f.Source == nil {
				continue
			}
			if source := m.fieldOf(s, *f.Source); source != nil {
				if typ, err := source.Type.stored(); err == nil {
					f.transform = parseTransform(f.TransformName, typ)
				}
			}
		}
	}
}

func (m *metadata) specOf(id int64) (*partitionSpec, error) {
	i := slices.IndexFunc(m.Specs, func(spec partitionSpec) bool { return spec.ID == id })
	if i < 0 {
		return nil, fmt.Errorf("it has the partition spec %d, which the table lacks", id)
	}
	return &m.Specs[i], nil
}

func (spec *partitionSpec) isUnpartitioned() bool {
	return !slices.ContainsFunc(spec.Fields, func(f partitionField) bool { return f.TransformName != "void" })
}

// A partition is one tuple of values of a spec.
type partition struct {
	// key is equal for equal partitions of a table.
	key string
	// values has nil for a field without a transform, and for a value that does not fit its type.
	values []*columnar.Vector
	// constants is table.DataFile.Constants.
	constants map[int32]*columnar.Vector
}

// appendTuple serializes one row of a column for each of a spec's fields. Read from its end, the result is unambiguous.
func appendTuple(to []byte, columns []*columnar.Vector, row int) []byte {
	for _, column := range columns {
		if column.IsNull(row) {
			to = append(to, 0)
			continue
		}
		start := len(to)
		to = appendValue(to, column, row)
		to = binary.LittleEndian.AppendUint32(to, uint32(len(to)-start))
		to = append(to, 1)
	}
	return to
}

// partitionAt reads a row of a manifest's partition columns, whose types may since have been promoted.
func (spec *partitionSpec) partitionAt(columns []*columnar.Vector, row int) (*partition, error) {
	p := &partition{values: make([]*columnar.Vector, len(columns))}
	key := binary.AppendVarint(nil, spec.ID)
	for i, f := range spec.Fields {
		value := columns[i].Scalar(row)
		switch t := f.transform; {
		case t == nil:
		case value.IsNull(0):
			p.values[i] = columnar.NullScalar(visible(t.result))
		case serializesAs(value.Type, t.result):
			p.values[i] = decodeValue(appendValue(nil, value, 0), t.result)
		}
		if p.values[i] != nil {
			value = p.values[i]
		}
		key = appendTuple(key, []*columnar.Vector{value}, 0)
		if f.transform == nil || f.transform.apply != nil {
			continue
		}
		if p.values[i] == nil {
			return nil, fmt.Errorf("a value of the partition field `%s` is not a valid %v", f.Name, f.transform.result)
		}
		if p.constants == nil {
			p.constants = map[int32]*columnar.Vector{}
		}
		p.constants[*f.Source] = value
	}
	p.key = string(key)
	return p, nil
}

// A partitionFilter has tests whose columns are positions among a spec's fields.
type partitionFilter struct {
	spec  *partitionSpec
	tests []io.Predicate
}

// filter projects predicates on a schema's columns through the spec's transforms.
func (spec *partitionSpec) filter(columns []field, predicates []io.Predicate) partitionFilter {
	filter := partitionFilter{spec: spec}
	for _, p := range predicates {
		for i, f := range spec.Fields {
			if f.transform == nil || *f.Source != columns[p.Column].ID {
				continue
			}
			if test, ok := f.transform.project(p); ok {
				test.Column = i
				filter.tests = append(filter.tests, test)
			}
		}
	}
	return filter
}

// mayMatch is false if the zone of one of the fields fails a test.
func (f partitionFilter) mayMatch(zoneOf func(field int) io.Zone) bool {
	return !slices.ContainsFunc(f.tests, func(test io.Predicate) bool {
		return !test.MayMatch(f.spec.Fields[test.Column].transform.correct(zoneOf(test.Column)))
	})
}

func (p *partition) zoneOf(field int) io.Zone {
	if p.values[field] == nil {
		return io.Zone{}
	}
	return io.ZoneOf(p.values[field])
}
