package iceberg_test

import (
	"os"
	"testing"

	ice "github.com/glintdf/glint/internal/icebergtest"
	"github.com/glintdf/glint/sqlerr"
)

func TestColumnsAreFoundByTheirIDs(t *testing.T) {
	const first = "0 n int, 1 a string, 2 b string, 3 x float, 4 day date, 5 gone string"
	s := newSite(t, ice.Fields(first))
	s.Commit(s.Parquet("a", first, int32(7), "A", "B", float32(1.5), int32(1), "old"))
	s.Evolve(ice.Fields("0 m long, 2 a string, 1 b string, 3 x double, 4 day timestamp, 6 gone string, 7 nothing unknown"))
	s.gives("SELECT m + 4000000000, a, b, x, string(day), gone, nothing FROM $t", "4000000007 B A 1.5 1970-01-02 00:00:00 <nil> <nil>")
	s.gives("SELECT m FROM $t WHERE a = 'B' AND gone IS NULL", "7")
	s.Evolve(ice.Fields("1 a string, 1 b string"))
	s.fails("FROM $t", isDamaged, "id 1 twice")
}

func TestUUIDsAreText(t *testing.T) {
	const text = "00010203-0405-0607-0809-0a0b0c0d0e0f"
	s := newSite(t, ice.Fields("1 id uuid"))
	s.Commit(s.Parquet("a", "1 id uuid", [16]byte{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}, nil))
	s.gives("FROM $t", text+"|<nil>")
	s.gives("SELECT count(*) FROM $t WHERE id = '"+text+"'", "1")
}

func TestDefaultsFillOlderFiles(t *testing.T) {
	const x = `{"id": 3, "name": "x", "type": "int"}`
	s := newSite(t, `{"id": 2, "name": "p", "type": {"type": "struct", "fields": [`+x+`]}}`)
	s.Commit(s.Avro("a", ice.Record("r", ice.Field(2, "p", ice.Record("p", ice.Field(3, "x", ice.Int)))), ice.Object{"p": ice.Object{"x": 1}}, ice.Object{}))
	s.Evolve(`{"id": 2, "name": "p", "type": {"type": "struct", "fields": [` + x + `, {"id": 4, "name": "y", "type": "int", "initial-default": 9}]}},
		{"id": 5, "name": "q", "initial-default": {"7": "given"}, "type": {"type": "struct", "fields": [
			{"id": 6, "name": "u", "type": "decimal(9, 2)", "initial-default": "14.20"}, {"id": 7, "name": "v", "type": "string", "initial-default": "own"}]}},
		{"id": 8, "name": "l", "initial-default": [1, null], "type": {"type": "list", "element-id": 9, "element": "long"}},
		{"id": 10, "name": "m", "initial-default": {"keys": ["k"], "values": ["00ff"]}, "type": {"type": "map", "key": "string", "value": "binary"}},
		{"id": 13, "name": "t", "type": "timestamptz", "initial-default": "2017-11-16T22:31:08.123456+00:00", "write-default": "2020-01-01T00:00:00+00:00"}`)
	s.gives("SELECT string(p), p.y FROM $t", "{1, 9} 9|<nil> <nil>")
	s.gives("SELECT DISTINCT string(q), q.v, string(l), hex(m['k']), string(t) FROM $t", "{14.20, given} given [1, null] 00FF 2017-11-16 22:31:08.123456")
	s.Evolve(`{"id": 14, "name": "bad", "type": "int", "initial-default": "many"}`)
	s.fails("FROM $t", isDamaged, "`bad`")
}

func TestNestedColumnsInAvro(t *testing.T) {
	item := func(a, b string) string {
		return `{"type": "struct", "fields": [{"id": 5, "name": "` + a + `", "type": "long"}, {"id": 6, "name": "` + b + `", "type": "long"}]}`
	}
	s := newSite(t, `{"id": 1, "name": "m", "type": {"type": "map", "key-id": 2, "key": "int", "value-id": 3, "value": `+item("b", "a")+`}}`)
	stored := ice.Record("r", ice.Field(1, "old", ice.Pairs(2, ice.Int, ice.Record("v", ice.Field(5, "a", ice.Int), ice.Field(6, "b", ice.Int)))))
	s.Commit(s.Avro("a", stored, ice.Object{"old": []ice.Object{{"key": 7, "value": ice.Object{"a": 5, "b": 6}}}}))
	s.gives("SELECT m[7].a, m[7].b FROM $t", "6 5")
}

// testdata/ids.py writes the file.
func TestORCFiles(t *testing.T) {
	content, err := os.ReadFile("testdata/ids.orc")
	s := newSite(t, ice.Fields("2 a string, 1 b long, 3 u uuid, 4 wall timestamp, 5 instant timestamptz")+
		`,{"id": 6, "name": "p", "type": {"type": "struct", "fields": [`+ice.Fields("8 x int, 7 y int")+`]}}`)
	s.must(err)
	file := ice.File{Path: s.Write("data/a.orc", content), Format: "ORC", Size: len(content), Rows: 2}
	s.Commit(file, s.Vector("v", file, 0))
	s.gives("SET TIME ZONE 'Asia/Tokyo'", "spark.sql.session.timeZone Asia/Tokyo")
	s.gives("SELECT a, b, u, string(wall), string(instant), p.x, p.y FROM $t",
		"two 2 00010203-0405-0607-0809-0a0b0c0d0e0f 2024-01-01 12:00:00 2024-01-01 21:00:00 8 7")
}

// The files of a Hive table that became an Iceberg one have no ids, and lack the partition columns.
func TestFilesWithoutIDs(t *testing.T) {
	s := newSite(t, ice.Fields("1 id long, 2 country string, 3 note string")+
		`,{"id": 4, "name": "l", "type": {"type": "list", "element-id": 5, "element": {"type": "struct", "fields": [{"id": 6, "name": "y", "type": "int"}]}}}`)
	s.PartitionBy(ice.PartitionField{Source: 2, Transform: "identity", AvroType: ice.String})
	for _, format := range []string{"parquet", "avro"} {
		path := s.Dir + "/hive." + format
		s.must(s.session.SQL("SELECT 1 record, 'dropped' note, array(named_struct('y', 0, 'x', 2)) l").Write().Save(t.Context(), format, path))
		info, err := os.Stat(path)
		s.must(err)
		s.Commit(ice.File{Path: path, Format: format, Size: int(info.Size()), Rows: 1}.In("FR").With("null_value_counts", ice.Metric(3, 0)))
	}
	s.fails("FROM $t", sqlerr.FailedReadFile, "schema.name-mapping.default")
	s.Metadata["properties"] = ice.Object{"schema.name-mapping.default": `[{"field-id": 1, "names": ["id", "record"]}, {"names": ["note"]},
		{"field-id": 4, "names": ["l"], "fields": [{"field-id": 5, "names": ["element"], "fields": [{"field-id": 6, "names": ["x"]}]}]}]`}
	s.Save()
	s.gives("SELECT id, country, note, l[0].y FROM $t WHERE note IS NULL", "1 FR <nil> 2|1 FR <nil> 2")
	s.Metadata["properties"] = ice.Object{"schema.name-mapping.default": "{}"}
	s.Save()
	s.fails("FROM $t", isDamaged, "schema.name-mapping.default")
}
