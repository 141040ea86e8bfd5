package icebergtest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"
)

// A File is an entry of a manifest.
type File struct {
	Path, Format string
	Size, Rows   int
	// Content is 0 for data, 1 for position deletes and 2 for equality deletes.
	Content   int
	Partition []any
	// More has other fields of the data_file, and Entry those of the entry.
	More, Entry Object
}

// In returns the file with its partition's values.
func (f File) In(values ...any) File {
	f.Partition = values
	return f
}

// With returns the file with a field set.
func (f File) With(field string, value any) File {
	f.More = maps.Collect(maps.All(f.More))
	f.More[field] = value
	return f
}

// Metric returns a file's statistic for one field.
func Metric(id int, value any) []Object { return []Object{{"key": id, "value": value}} }

// Field returns one of an Avro record, which may be null.
func Field(id int, name, typ string) string {
	return fmt.Sprintf(`{"field-id": %d, "name": %q, "type": ["null", %s], "default": null}`, id, name, typ)
}

// Record returns the Avro type.
func Record(name string, fields ...string) string {
	return fmt.Sprintf(`{"type": "record", "name": %q, "fields": [%s]}`, name, strings.Join(fields, ","))
}

// Pairs returns the Avro type in which Iceberg keeps a map. The value's id follows the key's.
func Pairs(keyID int, key, value string) string {
	pair := Record(fmt.Sprint("k", keyID), fmt.Sprintf(`{"field-id": %d, "name": "key", "type": %s}`, keyID, key), Field(keyID+1, "value", value))
	return `{"type": "array", "logicalType": "map", "items": ` + pair + `}`
}

// Some of Avro's types.
const (
	Int    = `"int"`
	Long   = `"long"`
	Bytes  = `"bytes"`
	String = `"string"`
)

var listSchema = Record("manifest_file",
	Field(500, "manifest_path", String), Field(501, "manifest_length", Long), Field(502, "partition_spec_id", Int),
	Field(517, "content", Int), Field(515, "sequence_number", Long),
	Field(504, "added_data_files_count", Int), Field(505, "existing_data_files_count", Int), // Java's names, not the specification's
	Field(507, "partitions", `{"type": "array", "items": `+Record("r508",
		Field(509, "contains_null", `"boolean"`), Field(510, "lower_bound", Bytes), Field(511, "upper_bound", Bytes))+`}`))

func (t *Table) manifestSchema() string {
	var partition []string
	for _, f := range t.spec {
		partition = append(partition, Field(f.ID, f.Name, f.AvroType))
	}
	return Record("manifest_entry", Field(0, "status", Int), Field(3, "sequence_number", Long), Field(2, "data_file", Record("r2",
		Field(134, "content", Int), Field(100, "file_path", String), Field(101, "file_format", String), Field(102, "partition", Record("r102", partition...)),
		Field(103, "record_count", Long), Field(104, "file_size_in_bytes", Long), Field(131, "key_metadata", Bytes),
		Field(110, "null_value_counts", Pairs(121, Int, Long)), Field(137, "nan_value_counts", Pairs(138, Int, Long)),
		Field(125, "lower_bounds", Pairs(126, Int, Bytes)), Field(128, "upper_bounds", Pairs(129, Int, Bytes)),
		Field(135, "equality_ids", `{"type": "array", "items": "int"}`), Field(143, "referenced_data_file", String),
		Field(144, "content_offset", Long), Field(145, "content_size_in_bytes", Long))))
}

// writeManifest returns the manifest's record in a list.
func (t *Table) writeManifest(content int, files []File) Object {
	const added, deleted = 1, 2
	var entries []Object
	for _, f := range files {
		tuple := Object{}
		for i, value := range f.Partition {
			tuple[t.spec[i].Name] = value
		}
		file := Object{"content": f.Content, "file_path": f.Path, "file_format": f.Format, "partition": tuple, "record_count": f.Rows, "file_size_in_bytes": f.Size}
		entry := Object{"status": added, "data_file": file}
		maps.Copy(file, f.More)
		maps.Copy(entry, f.Entry)
		if entries = append(entries, entry); entry["status"] == deleted {
			t.files[content]--
		}
	}
	data := t.avro(t.manifestSchema(), entries)
	return Object{
		"manifest_path": t.Write(fmt.Sprintf("metadata/m%d-%d.avro", t.sequence, content), data), "manifest_length": len(data),
		"partition_spec_id": t.count("partition-specs") - 1, "content": content, "sequence_number": t.sequence, "partitions": t.ranges(files),
		"added_data_files_count": len(slices.DeleteFunc(entries, func(e Object) bool { return e["status"] == deleted })), "existing_data_files_count": 0,
	}
}

// ranges bounds the partition fields whose values are all ints.
func (t *Table) ranges(files []File) (ranges []Object) {
	for i, field := range t.spec {
		var values []int
		for _, f := range files {
			if value, ok := f.Partition[i].(int); ok && field.AvroType == Int {
				values = append(values, value)
			}
		}
		r := Object{"contains_null": len(values) < len(files)}
		if values != nil {
			r["lower_bound"] = binary.LittleEndian.AppendUint32(nil, uint32(slices.Min(values)))
			r["upper_bound"] = binary.LittleEndian.AppendUint32(nil, uint32(slices.Max(values)))
		}
		ranges = append(ranges, r)
	}
	return ranges
}

// avro returns a file that has a block for each record.
func (t *Table) avro(schema string, records []Object) []byte {
	parsed, err := avro.Parse(schema)
	t.must(err)
	var file bytes.Buffer
	w, err := ocf.NewWriter(&file, parsed, ocf.WithSchema(schema), ocf.WithBlockCount(1))
	t.must(err)
	for _, record := range records {
		t.must(w.Encode(record))
	}
	t.must(w.Close())
	return file.Bytes()
}
