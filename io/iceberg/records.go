package iceberg

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
)

// Manifests and their lists are read as columns, by the reader of Avro files. That takes no allocation for each
// file that a filter leaves out, and gives partition values in whatever type their writer chose.

// A recordField is one that the specification defines. Its id counts, and its name only in a file without ids.
type recordField struct {
	id   int32
	name string
}

// find returns the field's place, or -1.
func (r recordField) find(fields columnar.Schema) int {
	if hasIDs(fields) {
		return slices.IndexFunc(fields, func(f columnar.Field) bool { return f.ID == r.id })
	}
	return fields.Index(r.name)
}

// withoutFields returns a file's type less the fields of some names, in structs at any depth.
func withoutFields(fields columnar.Schema, names []string) (kept columnar.Schema) {
	for _, f := range fields {
		if f.Type.Kind == columnar.KindStruct && f.Name != partitionTuple.name {
			f.Type = columnar.Struct(withoutFields(f.Type.Fields, names)...)
		}
		if !slices.Contains(names, f.Name) {
			kept = append(kept, f)
		}
	}
	return kept
}

// scanRecords calls visit with one batch after another of an Avro file's records, less the fields that are skipped.
func scanRecords(ctx context.Context, content files.File, skipped []string, visit func(records) error) error {
	const batchRows = 512 // since each may have long statistics
	part, err := avroFormat.Inspect(ctx, content, nil, 1)
	if err != nil {
		return err
	}
	fields := withoutFields(part.Schema(), skipped)
	request := io.RequestAll(fields)
	request.BatchRows = batchRows
	scan, err := part.Scan(ctx, content, request)
	if err != nil {
		return err
	}
	return io.ForEachBatch(scan, len(fields), func(a *columnar.Arena, batch *columnar.Batch) error {
		var problem error
		err := visit(records{a, columnar.NewStruct(a, columnar.Struct(fields...), batch.Len, batch.Columns), &problem})
		return errors.Join(problem, err)
	})
}

// records is a vector of structs. Asking for a field notes a problem if its type is not the specification's, or if
// it is required and missing. The result is then all nulls.
type records struct {
	arena *columnar.Arena
	*columnar.Vector
	problem *error
}

func (r records) fail(format string, arguments ...any) {
	if *r.problem == nil {
		*r.problem = fmt.Errorf(format, arguments...)
	}
}

// optional returns a field whose type has the storage of t, or is a narrower integer.
func (r records) optional(f recordField, t *columnar.Type) *columnar.Vector {
	place := f.find(r.Type.Fields)
	if place < 0 || r.Type.Fields[place].Type.Kind == columnar.KindVoid {
		return columnar.Nulls(r.arena, t, r.Len)
	}
	v := r.Field(r.arena, place)
	if v.Type.Kind != t.Kind && (!v.Type.IsInteger() || !t.IsInteger()) {
		r.fail("its field %s has the type %v", f.name, v.Type)
		return columnar.Nulls(r.arena, t, r.Len)
	}
	return v
}

func (r records) required(f recordField, t *columnar.Type) *columnar.Vector {
	v := r.optional(f, t)
	for row := range v.Len {
		if v.IsNull(row) {
			r.fail("a record lacks the field %s", f.name)
			break
		}
	}
	return v
}

// inner returns the records of a required field.
func (r records) inner(f recordField) records {
	r.Vector = r.required(f, columnar.Struct())
	return r
}

// A recordList is a column of arrays of records.
type recordList struct {
	lists *columnar.Vector
	records
}

func (r records) list(f recordField) recordList {
	lists := r.optional(f, columnar.Array(columnar.Struct())).Flatten(r.arena)
	if lists.Type.Elem.Kind != columnar.KindStruct {
		r.fail("its field %s has the type %v", f.name, lists.Type)
		lists = columnar.Nulls(r.arena, columnar.Array(columnar.Struct()), r.Len).Flatten(r.arena)
	}
	r.Vector = lists.Children[0]
	return recordList{lists, r}
}

// span returns which of the records a row has.
func (l recordList) span(row int) (from, to int) {
	if l.lists.IsNull(row) {
		return 0, 0
	}
	_, from, to = l.lists.List(row)
	return from, to
}

func numberOr(v *columnar.Vector, row int, otherwise int64) int64 {
	if v.IsNull(row) {
		return otherwise
	}
	return v.Int64(row)
}

// bytesAt returns a copy, or nil for a null.
func bytesAt(v *columnar.Vector, row int) []byte {
	if v.IsNull(row) {
		return nil
	}
	return append([]byte{}, v.Text(row)...)
}
