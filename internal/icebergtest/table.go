// Package icebergtest writes Iceberg tables for tests, by the specification and with none of the reader's code.
package icebergtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"
)

// An Object is one of JSON, or a record of Avro.
type Object = map[string]any

// A Table is a folder to which each change adds a metadata file.
type Table struct {
	t   testing.TB
	Dir string
	// Metadata is what Save writes.
	Metadata Object

	version   int
	sequence  int64
	spec      []PartitionField
	manifests []Object
	// files counts those of data and those of deletes.
	files [2]int
}

// New creates a table whose schema has some fields, which are JSON or come from Fields.
func New(t testing.TB, fields string) *Table {
	table := &Table{t: t, Dir: filepath.ToSlash(t.TempDir()) + "/t"}
	table.Metadata = Object{"format-version": 3, "table-uuid": table.Dir, "location": table.Dir, "properties": Object{}}
	table.add("partition-specs", Object{"spec-id": 0, "fields": []PartitionField{}})
	table.Evolve(fields)
	return table
}

func (t *Table) must(err error) {
	t.t.Helper()
	if err != nil {
		t.t.Fatal(err)
	}
}

// add appends to one of the metadata's lists.
func (t *Table) add(list string, item Object) {
	items, _ := t.Metadata[list].([]Object)
	t.Metadata[list] = append(items, item)
}

func (t *Table) count(list string) int {
	items, _ := t.Metadata[list].([]Object)
	return len(items)
}

// Write puts a file in the table's folder, and returns its path.
func (t *Table) Write(name string, content []byte) string {
	path := t.Dir + "/" + name
	t.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666)))
	return path
}

// Save writes the next metadata file, and returns its path.
func (t *Table) Save() string {
	t.version++
	t.Metadata["last-updated-ms"] = t.version
	text, err := json.Marshal(t.Metadata)
	t.must(err)
	return t.Write(fmt.Sprintf("metadata/v%d.metadata.json", t.version), text)
}

// Evolve gives the table another schema.
func (t *Table) Evolve(fields string) {
	t.Metadata["current-schema-id"] = t.count("schemas")
	t.add("schemas", Object{"type": "struct", "schema-id": t.count("schemas"), "fields": json.RawMessage("[" + fields + "]")})
	t.Save()
}

// A PartitionField is one of a spec's.
type PartitionField struct {
	ID        int    `json:"field-id"`
	Source    int    `json:"source-id"`
	Transform string `json:"transform"`
	Name      string `json:"name"`
	// AvroType is that of its values in a manifest.
	AvroType string `json:"-"`
}

// PartitionBy gives later commits another spec.
func (t *Table) PartitionBy(fields ...PartitionField) {
	t.spec = append([]PartitionField{}, fields...)
	for i := range t.spec {
		t.spec[i].ID = 1000 + 10*t.count("partition-specs") + i
		t.spec[i].Name = "p" + strconv.Itoa(t.spec[i].ID)
	}
	t.add("partition-specs", Object{"spec-id": t.count("partition-specs"), "fields": t.spec})
}

// Commit adds files in a snapshot, and returns the metadata file's path. The nth snapshot has the id 100+n, and is
// from n days after the start of 1970.
func (t *Table) Commit(files ...File) string {
	t.sequence++
	for content := range t.files {
		own := slices.DeleteFunc(slices.Clone(files), func(f File) bool { return min(f.Content, 1) != content })
		if len(own) > 0 {
			t.manifests = slices.Insert(t.manifests, 0, t.writeManifest(content, own))
			t.files[content] += len(own)
		}
	}
	id, millis := 100+t.sequence, t.sequence*24*60*60*1000
	list := t.Write(fmt.Sprintf("metadata/snap-%d.avro", id), t.avro(listSchema, t.manifests))
	t.add("snapshots", Object{
		"snapshot-id": id, "sequence-number": t.sequence, "timestamp-ms": millis, "manifest-list": list, "schema-id": t.Metadata["current-schema-id"],
		"summary": Object{"operation": "append", "total-data-files": strconv.Itoa(t.files[0]), "total-delete-files": strconv.Itoa(t.files[1])},
	})
	t.add("snapshot-log", Object{"snapshot-id": id, "timestamp-ms": millis})
	t.Metadata["current-snapshot-id"] = id
	return t.Save()
}

// CutBlock removes the last block of an Avro file, which leaves a valid one.
func (t *Table) CutBlock(name string) {
	const syncBytes = 16
	content, err := os.ReadFile(t.Dir + "/" + name)
	t.must(err)
	body, sync := content[:len(content)-syncBytes], content[len(content)-syncBytes:]
	t.Write(name, content[:bytes.LastIndex(body, sync)+syncBytes])
}
