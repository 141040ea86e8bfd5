package iceberg_test

import (
	"bytes"
	"errors"
	"os"
	"testing"

	"github.com/glintdf/glint/frame"
	ice "github.com/glintdf/glint/internal/icebergtest"
	"github.com/glintdf/glint/sqlerr"
)

// fuzzFile replaces one file of a table that has all kinds. Whatever paths that gives, the session stays in the table's folder.
func fuzzFile(f *testing.F, name string) {
	s := newSite(f, ice.Fields(idAndName)+`,{"id": 3, "name": "m", "initial-default": {"keys": [1], "values": [{"4": "1.5"}]},
		"type": {"type": "map", "key": "int", "value": {"type": "struct", "fields": [{"id": 4, "name": "d", "type": "decimal(9,1)"}]}}}`)
	s.Metadata["properties"] = ice.Object{"schema.name-mapping.default": `[{"field-id": 1, "names": ["id"]}]`}
	s.PartitionBy(ice.PartitionField{Source: 1, Transform: "truncate[4]", AvroType: ice.Int}, ice.PartitionField{Source: 2, Transform: "identity", AvroType: ice.String})
	data := s.Parquet("a", idAndName, 1, "a", 2, "a").In(0, "a").With("lower_bounds", ice.Metric(1, []byte{1, 0, 0, 0}))
	s.Commit(data, s.Parquet("b", "0 id long", 3).In(0, "a"))
	s.Commit(s.Vector("v", data, 0), s.PositionDeletes("p", data.Path, 0).In(0, "a"), s.Parquet("e", idAndName, 3, "a").Deleting(1).In(0, "a"))
	s = s.with(frame.AllowRead(s.Dir))
	const query = "SELECT id, name FROM (SELECT *, string(m) FROM $t) WHERE id < 9 AND name = 'a'"
	s.gives(query, "2 a")
	f.Add(s.read(name))
	f.Add(bytes.ReplaceAll(s.read(name), []byte("long"), []byte("null")))
	f.Fuzz(func(t *testing.T, content []byte) {
		s.t = t
		s.must(os.WriteFile(s.Dir+"/"+name, content, 0o666))
		if _, err := s.run(query); errors.Is(err, sqlerr.Internal) {
			t.Fatal(err)
		}
	})
}

func FuzzMetadata(f *testing.F)       { fuzzFile(f, "metadata/v3.metadata.json") }
func FuzzManifestList(f *testing.F)   { fuzzFile(f, "metadata/snap-102.avro") }
func FuzzManifest(f *testing.F)       { fuzzFile(f, "metadata/m1-0.avro") }
func FuzzDeleteManifest(f *testing.F) { fuzzFile(f, "metadata/m2-1.avro") }
