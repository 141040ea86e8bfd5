package avro_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/internal/vectortest"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/avro"
	. "github.com/glintdf/glint/io/internal/formattest"
	"github.com/glintdf/glint/io/internal/tabletest"
	"github.com/glintdf/glint/sqlerr"
)

const marker = "0123456789abcdef"

func long(n int64) string { return string(binary.AppendVarint(nil, n)) }

func text(s string) string { return long(int64(len(s))) + s }

// container returns a file of a schema, with one record in each block. They are encoded as the specification says.
func container(schema string, records ...string) string {
	file := "Obj\x01" + long(1) + text("avro.schema") + text(schema) + long(0) + marker
	for _, record := range records {
		file += long(1) + text(record) + marker
	}
	return file
}

func record(fields ...string) string {
	var list []string
	for pair := range slices.Chunk(fields, 2) {
		list = append(list, fmt.Sprintf(`{"name":%q,"type":%s}`, pair[0], pair[1]))
	}
	return `{"type":"record","name":"r","namespace":"n","fields":[` + strings.Join(list, ",") + `]}`
}

func TestTypes(t *testing.T) {
	value := func(schema, want string, records ...string) Case {
		return Case{Name: schema, File: container(record("v", schema), records...), Want: "v " + want}
	}
	logical := func(base, name string) string { return fmt.Sprintf(`{"type":%q,"logicalType":%q}`, base, name) }
	Run(t, "avro", []Case{
		value(`["null","string"]`, "string\nNULL\né", long(0), long(1)+text("é")),
		value(`["int","null","long"]`, "bigint\n-1\nNULL\n4294967296", long(0)+long(-1), long(1), long(2)+long(1<<32)),
		value(`["double","float"]`, "double\n2.0\n1.5", long(0)+"\x00\x00\x00\x00\x00\x00\x00\x40", long(1)+"\x00\x00\xc0\x3f"),
		value(`["null","boolean","string"]`, "struct<member0:boolean,member1:string>\nNULL\n"+`{"member0":true,"member1":null}`+"\n"+`{"member0":null,"member1":"x"}`,
			long(0), long(1)+"\x01", long(2)+text("x")),
		value(`{"type":"enum","name":"e","symbols":["A","B"]}`, "string\nB", long(1)),
		value(`{"type":"array","items":"int"}`, "array<int>\n[1,2,3]\n[]", long(-2)+long(2)+long(1)+long(2)+long(1)+long(3)+long(0), long(0)),
		value(`{"type":"map","values":"long"}`, "map<string,bigint>\n"+`{"k":7}`, long(1)+text("k")+long(7)+long(0)),
		value(logical("int", "date"), "date\n1969-12-31", long(-1)),
		value(logical("long", "timestamp-millis"), "timestamp\n1970-01-01 00:00:01.5", long(1500)),
		value(logical("long", "local-timestamp-nanos"), "timestamp_ntz(9)\n1970-01-01 00:00:00.000000001", long(1)),
		value(logical("int", "time-millis"), "time(3)\n00:00:01.5", long(1500)),
		value(logical("long", "unheard-of"), "bigint\n5", long(5)),
		value(`{"type":"int","spark.sql.catalyst.type":"interval year to month"}`, "interval year to month\n1-2", long(14)),
		value(`{"type":"bytes","logicalType":"decimal","precision":5,"scale":2}`, "decimal(5,2)\n-1.29\n2.56", text("\xff\x7f"), text("\x01\x00")),
		value(`{"type":"fixed","name":"u","size":16,"logicalType":"uuid"}`, "string\n30313233-3435-3637-3839-616263646566", marker),
		value(`{"type":"fixed","name":"d","size":12,"logicalType":"duration"}`, "interval\n1 months 2 days 0.003 seconds", "\x01\x00\x00\x00\x02\x00\x00\x00\x03\x00\x00\x00"),
		{Name: "a type by its name", File: container(record("a", `{"type":"fixed","name":"f","size":1}`, "b", `"f"`, "c", `["n.f"]`), "xy\x00z"), Want: "a binary, b binary, c binary\nx|y|z"},
		{Name: "not a record", File: container(`"long"`, long(3)), Want: "value bigint\n3"},
		{Name: "no blocks", File: container(record("v", `"int"`)), Want: "v int"},
		{Name: "the count of a time", File: container(record("v", logical("long", "timestamp-millis")), long(1500)), Schema: "v bigint", Want: "v bigint\n1500"},
		{Name: "files merge", File: container(record("a", `"int"`), long(1)), More: []string{container(record("b", `"string"`, "a", `"long"`), text("x")+long(2))},
			Want: "a bigint, b string\n1|NULL\n2|x"},
	})
}

func TestDamage(t *testing.T) {
	ints := record("v", `"int"`)
	sound := container(ints, long(1), long(2))
	Run(t, "avro", []Case{
		{Name: "text", File: "a,b", Error: "not an Avro container file"},
		{Name: "a cut header", File: sound[:20], Error: "its header is damaged"},
		{Name: "a cut block", File: sound[:len(sound)-1], Error: "cut off"},
		{Name: "a wrong marker", File: sound[:len(sound)-1] + "!", Error: "sync marker"},
		{Name: "a short record", File: container(ints, ""), Error: "a record is cut off"},
		{Name: "a long record", File: container(ints, long(1)+long(1)), Error: "bytes after its last record"},
		{Name: "a large int", File: container(ints, long(1<<40)), Error: "beyond the range of int"},
		{Name: "no such branch", File: container(record("v", `["null"]`), long(1)), Error: "choice 1"},
		{Name: "endless nulls", File: container(record("v", `{"type":"array","items":"null"}`), long(1<<60)), Error: "entries"},
		{Name: "recursion", File: container(record("next", `["null","r"]`)), Error: "contains itself"},
	})
}

func TestEachBlockIsReadOnceWhereverTheFileIsCut(t *testing.T) {
	var records []string
	want := "v string"
	for i := range 12 {
		records, want = append(records, text(strings.Repeat("x", i*i))), want+"\n"+strings.Repeat("x", i*i)
	}
	file := container(record("v", `"string"`), records...)
	damaged := strings.Replace(file, "xxxx"+marker, "xxxx"+strings.ToUpper(marker), 1)
	for size := range int64(200) {
		avro.InMorselsOf(size+1, func() {
			if got, err := Read("avro", nil, nil, file); err != nil || got != want {
				t.Fatalf("in ranges of %d: got %v and\n%s", size+1, err, got)
			}
			if _, err := Read("avro", nil, nil, damaged); err == nil {
				t.Fatalf("in ranges of %d, a damaged marker went unnoticed", size+1)
			}
		})
	}
}

func TestALargeBlockReadsTheSameInPieces(t *testing.T) {
	schema := Schema(t, "n bigint, s string, x double, m map<string,decimal(20,2)>")
	rows := Rows(t, schema, strings.Repeat(`{"n":-9000000000000000000,"s":"some text","x":1.5,"m":{"a":1.25,"b":null}}{}`, 50))
	want := strings.Join(append([]string{schema.String()}, vectortest.Rows(rows)...), "\n")
	for _, codec := range []string{"none", "deflate", "snappy"} {
		file, err := Write("avro", Options{"compression": codec}, schema, rows)
		if err != nil {
			t.Fatal(err)
		}
		for size := range int64(24) {
			avro.InMorselsOf(size+1, func() {
				if got, err := Read("avro", nil, nil, file); err != nil || got != want {
					t.Fatalf("%s in pieces of %d: got %v and\n%s", codec, size+1, err, got)
				}
			})
		}
	}
}

func TestABlockThatCannotFitIsRefusedUnread(t *testing.T) {
	s, err := frame.NewSession(frame.Config("glint.memory.limit", "32m"))
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	header := "Obj\x01" + long(2) + text("avro.schema") + text(`"long"`) + text("avro.codec") + text("snappy") + long(0) + marker
	block := string(binary.AppendUvarint(nil, 40<<20)) + strings.Repeat("\xff", 2<<20) // Reading would find it damaged.
	err = s.Read().Stream("avro", strings.NewReader(header+long(1)+text(block)+marker)).Run(t.Context())
	if !errors.Is(err, sqlerr.OutOfMemory) {
		t.Errorf("got %v", err)
	}
}

func TestOnlySomeFields(t *testing.T) {
	inner := `{"type":"record","name":"s","fields":[{"name":"x","type":{"type":"map","values":"double"}},{"name":"y","type":["int","string"]}]}`
	table, err := Open("avro", nil, nil, container(record("s", inner, "n", `"int"`), long(1)+text("k")+"12345678"+long(0)+long(1)+text("é")+long(7)))
	if err != nil {
		t.Fatal(err)
	}
	last := io.RequestAll(table.Schema()[1:])
	last.Positions = []int{1}
	for want, request := range map[string]io.Request{`{"y":{"member1":"é"}}`: io.RequestAll(Schema(t, "s struct<y:struct<member1:string>>")), "7": last, "": io.RequestAll(nil)} {
		if got, err := tabletest.Read(table, request); err != nil || len(got) != 1 || got[0] != want {
			t.Errorf("got %q and %v, want %s", got, err, want)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	isRefused := func(f columnar.Field) bool {
		return f.Type.Contains(func(t *columnar.Type) bool {
			return t.Kind == columnar.KindCalendarInterval || t.Kind == columnar.KindVariant || t.Kind == columnar.KindMap && t.Key().Kind != columnar.KindString
		})
	}
	for i := range 80 {
		schema := append(slices.DeleteFunc(vectortest.Schema(r, 6, 3), isRefused), columnar.Field{Name: "n", Type: columnar.Int})
		RoundTrip(t, r, "avro", schema, Options{"compression": []string{"none", "snappy", "deflate", "zstd"}[i%4]}, nil)
	}
	for columns, want := range map[string]string{"`a b` int": "rename the column", "m map<int,int>": "cannot hold the column `m`"} {
		if _, err := Write("avro", nil, Schema(t, columns)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", columns, err)
		}
	}
}

// TestPeerFastavro has fastavro read a file of Glint's, and write its records again with each codec.
func TestPeerFastavro(t *testing.T) {
	python := os.Getenv("GLINT_TEST_PYTHON")
	if python == "" {
		t.Skip("needs .ci/with-python")
	}
	schema := Schema(t, "n int, s string, d date, t timestamp, z timestamp_ntz, x decimal(20,2), a array<struct<f:double>>, m map<string,boolean>")
	rows := Rows(t, schema, strings.Repeat(`{"n":-1,"s":"é","d":"2024-02-29","t":"2024-02-29 10:00:00.000001","z":"1969-12-31 23:00:00","x":-128.50,"a":[{"f":1.5},null],"m":{"k":true}}{}`, 3000))
	file, err := Write("avro", nil, schema, rows)
	folder := t.TempDir()
	if err = errors.Join(err, os.WriteFile(filepath.Join(folder, "ours.avro"), []byte(file), 0o600)); err != nil {
		t.Fatal(err)
	}
	codecs := []string{"null", "deflate", "snappy", "zstandard", "bzip2", "xz"}
	out, err := exec.CommandContext(t.Context(), python, append([]string{"-X", "utf8", "testdata/peer.py", folder}, codecs...)...).CombinedOutput()
	const seen = "-1|é|2024-02-29|2024-02-29 10:00:00.000001+00:00|1969-12-31 23:00:00|-128.50|[{'f': 1.5}, None]|{'k': True}\n"
	if err != nil || string(out) != seen {
		t.Fatalf("fastavro read %s: %v", out, err)
	}
	want := strings.Join(append([]string{schema.String()}, vectortest.Rows(rows)...), "\n")
	for _, codec := range codecs {
		theirs, err := os.ReadFile(filepath.Join(folder, codec+".avro"))
		if got, readErr := Read("avro", nil, nil, string(theirs)); err != nil || got != want {
			t.Errorf("%s: got %.300s: %v, %v", codec, got, err, readErr)
		}
	}
}

func FuzzRecords(f *testing.F) {
	nested := record("a", `{"type":"array","items":["null","int","string"]}`, "m", `{"type":"map","values":{"type":"bytes","logicalType":"decimal","precision":4}}`)
	for _, soup := range Soups(200, long(0), long(0), long(1), long(2), long(-1), text("k"), "\xff") {
		f.Add(nested, soup)
	}
	f.Add(`["null",{"type":"fixed","name":"f","size":2}]`, "\x02ab")
	f.Fuzz(func(t *testing.T, schema, data string) {
		for _, file := range []string{container(schema, data), container(schema) + data} {
			if _, err := Read("avro", nil, nil, file); errors.Is(err, sqlerr.Internal) {
				t.Fatal(err)
			}
		}
	})
}

func BenchmarkRead(b *testing.B) {
	schema := Schema(b, "id bigint, kind string, amount double, tags array<string>")
	file, err := Write("avro", nil, schema, Rows(b, schema, strings.Repeat(`{"id":123456,"kind":"purchase","amount":19.99,"tags":["a","b"]}`+"\n", 100_000)))
	if err != nil {
		b.Fatal(err)
	}
	Benchmarks(b, "avro", file)
}
