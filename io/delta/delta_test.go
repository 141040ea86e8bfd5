package delta_test

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/RoaringBitmap/roaring/v2/roaring64"

	"github.com/glintdf/glint/frame"
	_ "github.com/glintdf/glint/io/delta"
	"github.com/glintdf/glint/sqlerr"
)

// A site is a session and the folder of one table, which $t stands for in SQL.
type site struct {
	*frame.Session
	t              testing.TB
	dir, warehouse string
}

func newSite(t testing.TB) site {
	warehouse := t.TempDir()
	s, err := frame.NewSession(frame.Warehouse(warehouse))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return site{s, t, filepath.ToSlash(t.TempDir()) + "/t", warehouse}
}

func (s site) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// run returns the rows of a statement, with spaces between cells and bars between rows.
func (s site) run(text string) (string, error) {
	var rows [][]any
	err := s.SQL(strings.NewReplacer("$t", "delta.`"+s.dir+"`", "$dir", s.dir).Replace(text)).Collect(s.t.Context(), &rows)
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = strings.TrimSpace(fmt.Sprintln(row...))
	}
	return strings.Join(lines, "|"), err
}

func (s site) gives(text, want string) {
	s.t.Helper()
	if got, err := s.run(text); err != nil || got != want {
		s.t.Fatalf("%s\ngot  %q, %v\nwant %q", text, got, err, want)
	}
}

func (s site) fails(text string, want sqlerr.Condition, words string) {
	s.t.Helper()
	if _, err := s.run(text); !errors.Is(err, want) || !strings.Contains(err.Error(), words) {
		s.t.Fatalf("%s\ngot %v, want %v with %q", text, err, want, words)
	}
}

func (s site) write(name, content string) {
	path := filepath.Join(s.dir, name)
	s.must(errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)))
}

func (s site) parquet(name, query string) {
	s.must(s.SQL(query).Write().Parquet(s.t.Context(), s.dir+"/"+name))
}

func logName(version int, suffix string) string {
	return fmt.Sprintf("_delta_log/%020d%s", version, suffix)
}

func (s site) commit(version int, actions ...string) {
	s.write(logName(version, ".json"), strings.Join(actions, "\n"))
}

const (
	plainProtocol = `{"protocol":{"minReaderVersion":1,"minWriterVersion":2}}`
	idAndK        = `{"type":"struct","fields":[{"name":"k","type":"string","nullable":true,"metadata":{}},{"name":"id","type":"long","nullable":true,"metadata":{}}]}`
)

func metaData(schema, partitionColumns, configuration string) string {
	return `{"metaData":{"id":"x","format":{"provider":"parquet","options":{}},"schemaString":` + strconv.Quote(schema) +
		`,"partitionColumns":[` + partitionColumns + `],"configuration":{` + configuration + `}}}`
}

func add(path, more string) string {
	return `{"add":{"path":"` + path + `","size":500,"modificationTime":1,"dataChange":true,` + more + `}}`
}

func inPartition(k string) string { return `"partitionValues":{"k":` + k + `}` }

func TestCommitsAndTimeTravel(t *testing.T) {
	s := newSite(t)
	s.parquet("a b.parquet", "SELECT 1 id")
	s.parquet("c.parquet", "SELECT 2L id")
	s.commit(0, plainProtocol, metaData(idAndK, `"k"`, ""), add("a%20b.parquet", inPartition(`"x"`)))
	s.commit(1, `{"commitInfo":{"operation":"WRITE","operationParameters":{"mode":"Append"}}}`, add("c.parquet", inPartition("null")))
	s.commit(2, `{"remove":{"path":"file:`+"/"+strings.TrimPrefix(s.dir, "/")+`/a%20b.parquet"}}`)
	for version := range 3 {
		s.must(os.Chtimes(filepath.Join(s.dir, logName(version, ".json")), time.Time{}, time.Date(2026, 1, 1+version, 0, 0, 0, 0, time.UTC)))
	}
	s.gives("TABLE $t", "<nil> 2")
	s.gives("SELECT * FROM $t VERSION AS OF 1", "x 1|<nil> 2")
	s.gives("SELECT * FROM $t TIMESTAMP AS OF '2026-01-01 23:00:00'", "x 1")
	s.fails("SELECT * FROM $t VERSION AS OF 3", "DELTA_VERSION_NOT_FOUND", "latest is 2")
	s.gives("SELECT * FROM $t TIMESTAMP AS OF TIMESTAMP '2026-01-02 12:00:00' - INTERVAL 13 HOURS", "x 1")
	s.gives("DESCRIBE HISTORY $t LIMIT 0", "")
	s.fails("SELECT * FROM $t TIMESTAMP AS OF '2025-01-01'", "DELTA_TIMESTAMP_EARLIER_THAN_COMMIT_RETENTION", "")
	if history, err := s.run("DESCRIBE HISTORY $t"); err != nil || !strings.Contains(history, `|1 2026-01-02 00:00:00 +0000 UTC WRITE {"mode":"Append"}|0 `) {
		t.Errorf("the history is %s, %v", history, err)
	}

	s.gives("CREATE TABLE named USING delta LOCATION '$dir'", "")
	s.commit(3, metaData(strings.Replace(idAndK, `}]}`, `},{"name":"more","type":"date","nullable":true,"metadata":{}}]}`, 1), `"k"`, ""))
	s.gives("SELECT * FROM named WHERE k IS NULL", "<nil> 2 <nil>")
	s.gives("SELECT named.k, id FROM named VERSION AS OF 1", "x 1|<nil> 2")
	s.gives("SELECT * FROM default.named TIMESTAMP AS OF '2026-01-01 23:00:00' old", "x 1")
	s.gives("CREATE TABLE plain AS SELECT 1 id", "")
	s.gives("CREATE TEMP VIEW named AS SELECT 1", "")
	for _, query := range []string{"FROM plain", "FROM named", "FROM parquet.`$dir`", "WITH named AS (SELECT 1) FROM named"} {
		s.fails(query+" VERSION AS OF 1", "UNSUPPORTED_FEATURE.TIME_TRAVEL", "earlier versions")
	}
	s.fails("FROM absent VERSION AS OF 1", sqlerr.TableNotFound, "absent")
	s.gives("DROP VIEW named", "")
	s.must(os.RemoveAll(s.dir))
	s.fails("TABLE named", "DELTA_MISSING_TRANSACTION_LOG", s.dir)
	s.gives("DROP TABLE named", "")
}

func TestCheckpoints(t *testing.T) {
	s := newSite(t)
	s.parquet("a.parquet", "SELECT 1 id")
	s.parquet("b.parquet", "SELECT 2 id")
	header := "SELECT named_struct('minReaderVersion', 1, 'minWriterVersion', 2) protocol, named_struct('schemaString', '" + idAndK + "', 'partitionColumns', array('k')) metaData"
	adding := func(path string) string {
		return "SELECT named_struct('path', '" + path + "', 'partitionValues', map('k', 'x'), 'size', 500L, 'modificationTime', 1L) add"
	}
	s.parquet(logName(5, ".checkpoint.0000000001.0000000002.parquet"), header)
	s.parquet(logName(5, ".checkpoint.0000000002.0000000002.parquet"), adding("a.parquet"))
	s.commit(6, add("b.parquet", inPartition(`"y"`)))
	s.parquet(logName(6, ".checkpoint.0000000001.0000000002.parquet"), header) // whose other part was never written
	s.gives("TABLE $t", "x 1|y 2")
	s.fails("SELECT * FROM $t VERSION AS OF 4", "DELTA_LOG_DAMAGED", "00000000000000000004.json")

	s.parquet("_delta_log/_sidecars/side.parquet", adding("b.parquet"))
	s.write(logName(7, ".checkpoint.80a083e8-7026-4e79-81be-64bd76c43a11.json"),
		plainProtocol+"\n"+metaData(idAndK, `"k"`, "")+"\n"+`{"sidecar":{"path":"side.parquet","sizeInBytes":500}}`)
	s.gives("TABLE $t", "x 2")
	s.must(os.Remove(s.dir + "/_delta_log/_sidecars/side.parquet"))
	s.fails("TABLE $t", "DELTA_LOG_DAMAGED", "side.parquet")
}

func TestDeletionVectorsAndColumnMapping(t *testing.T) {
	s := newSite(t)
	s.parquet("a.parquet", "SELECT id `col-1`, -1 id FROM range(5)")
	bitmap, err := roaring64.BitmapOf(0, 3).ToBytes()
	s.must(err)
	vector := append(binary.LittleEndian.AppendUint32(nil, 1681511377), bitmap...)
	framed := binary.BigEndian.AppendUint32(append(binary.BigEndian.AppendUint32([]byte{1}, uint32(len(vector))), vector...), crc32.ChecksumIEEE(vector))
	// The name and its spelling in Z85 are the example in Delta's protocol.
	const file = "ab/deletion_vector_d2c639aa-8816-431a-aaf6-d3fe2512ff61.bin"
	s.write(file, string(framed))
	const schema = `{"type":"struct","fields":[{"name":"id","type":"long","metadata":{"delta.columnMapping.id":1,"delta.columnMapping.physicalName":"col-1"}}]}`
	s.commit(0, `{"protocol":{"minReaderVersion":3,"readerFeatures":["deletionVectors","columnMapping"]}}`,
		metaData(schema, "", `"delta.columnMapping.mode":"name"`), add("a.parquet", `"partitionValues":{}`))
	s.commit(1, add("a.parquet", fmt.Sprintf(`"deletionVector":{"storageType":"u","pathOrInlineDv":"ab^-aqEH.-t@S}K{vb[*k^","offset":1,"sizeInBytes":%d,"cardinality":2}`, len(vector))),
		`{"remove":{"path":"a.parquet"}}`)
	s.gives("TABLE $t", "1|2|4")
	s.gives("SELECT count(*), min(id) FROM $t", "3 1")
	framed[len(framed)-6]++
	s.write(file, string(framed))
	s.fails("TABLE $t", sqlerr.FailedReadFile, "checksum")
}

func TestStatisticsSkipOnlyWhatCannotMatch(t *testing.T) {
	s := newSite(t)
	s.parquet("a.parquet", "SELECT 1L id, 'abcdef' s, TIMESTAMP'2026-01-01 00:00:00.0009' at")
	const schema = `{"type":"struct","fields":[{"name":"id","type":"long"},{"name":"s","type":"string"},{"name":"at","type":"timestamp"}]}`
	stats := func(values string) string {
		return `"stats":` + strconv.Quote(`{"numRecords":1,"minValues":{`+values+`},"maxValues":{`+values+`}}`)
	}
	s.commit(0, plainProtocol, metaData(schema, "", ""), add("a.parquet", stats(`"id":1,"s":"abc","at":"2026-01-01T00:00:00.000Z"`)),
		add("absent.parquet", stats(`"id":7,"s":"A","at":"2025-01-01T00:00:00.000Z"`)))
	for _, condition := range []string{"id < 7", "s = 'abcdef'", "at > TIMESTAMP'2026-01-01 00:00:00.0005'"} {
		s.gives("SELECT id FROM $t WHERE "+condition, "1")
	}
	s.fails("SELECT id FROM $t WHERE id = 7", sqlerr.FailedReadFile, "absent.parquet")
}

func TestStatisticsThatAreStoredIntegersSkipNothing(t *testing.T) {
	s := newSite(t)
	s.parquet("a.parquet", "SELECT DATE'1992-01-02' day, TIMESTAMP'1970-01-01 00:00:02Z' at, cast(1.25 AS decimal(9,2)) price, 'x' s")
	const schema = `{"type":"struct","fields":[{"name":"day","type":"date"},{"name":"at","type":"timestamp"},` +
		`{"name":"price","type":"decimal(9,2)"},{"name":"s","type":"string"}]}`
	const values = `{"day":8036,"at":2000,"price":125,"s":120}`
	s.commit(0, plainProtocol, metaData(schema, "", ""),
		add("a.parquet", `"stats":`+strconv.Quote(`{"numRecords":1,"minValues":`+values+`,"maxValues":`+values+`}`)))
	for _, condition := range []string{"day < DATE'1995-01-01'", "at < TIMESTAMP'1995-01-01'", "price < 2", "s = 'x'"} {
		s.gives("SELECT s FROM $t WHERE "+condition, "x")
	}
}

func TestLogsThatAreRefused(t *testing.T) {
	s := newSite(t)
	s.fails("TABLE $t", "DELTA_MISSING_TRANSACTION_LOG", "")
	header := plainProtocol + "\n" + metaData(idAndK, "", "")
	for _, test := range []struct {
		commit    string
		condition sqlerr.Condition
		words     string
	}{
		{header + "\n" + `{"add":{"path":"a`, "DELTA_LOG_DAMAGED", "00000000000000000000.json"},
		{"", "DELTA_LOG_DAMAGED", "empty"},
		{plainProtocol, "DELTA_LOG_DAMAGED", "metadata"},
		{header + "\n" + `{"protocol":{"minReaderVersion":3,"readerFeatures":["catalogManaged"]}}`, "DELTA_UNSUPPORTED_FEATURES_FOR_READ", "catalogManaged"},
		{header + "\n" + `{"protocol":{"minReaderVersion":4}}`, "DELTA_INVALID_PROTOCOL_VERSION", "4"},
	} {
		s.commit(0, test.commit)
		s.fails("TABLE $t", test.condition, test.words)
	}
}

// GLINT_TEST_DELTA_GOLDEN names the unpacked kernel/tests/golden_data of delta-io/delta-kernel-rs.
func TestGoldenTables(t *testing.T) {
	root := os.Getenv("GLINT_TEST_DELTA_GOLDEN")
	if root == "" {
		t.Skip("GLINT_TEST_DELTA_GOLDEN is not set")
	}
	s := newSite(t)
	expected, err := filepath.Glob(filepath.Join(root, "*", "expected"))
	if s.must(err); len(expected) == 0 {
		t.Fatal("there are no tables in", root)
	}
	for _, dir := range expected {
		s.dir = filepath.Join(filepath.Dir(dir), "delta")
		zone := "UTC"
		if strings.Contains(dir, "data-reader-partition-values") { // whose partitions have local times
			zone = "America/Los_Angeles"
		}
		s.must(s.Exec(t.Context(), "SET TIME ZONE '"+zone+"'"))
		s.gives("WITH got AS (SELECT to_json(struct(*)) FROM $t), want AS (SELECT to_json(struct(*)) FROM parquet.`"+dir+"`)"+
			"(TABLE got EXCEPT ALL TABLE want) UNION ALL (TABLE want EXCEPT ALL TABLE got)", "")
	}
	t.Log(len(expected), "tables")
}

func TestPathsInALogObeyTheAllowList(t *testing.T) {
	const denied = sqlerr.Condition("PATH_NOT_ALLOWED")
	s := newSite(t)
	s.parquet("a.parquet", "SELECT 1 id")
	s.parquet("../outside/a.parquet", "SELECT 2 id")
	outside := filepath.ToSlash(filepath.Dir(s.dir)) + "/outside/a.parquet"
	confined, err := frame.NewSession(frame.AllowRead(s.dir))
	s.must(err)
	defer confined.Close()
	s.Session = confined
	header, inX := plainProtocol+"\n"+metaData(idAndK, `"k"`, ""), inPartition(`"x"`)

	s.commit(0, header, add("a.parquet", inX))
	s.gives("TABLE $t", "x 1")
	s.fails("DELETE FROM $t", denied, "")
	s.fails("VACUUM $t", denied, "")
	for _, action := range []string{
		add("../outside/a.parquet", inX), add("%2E%2E/outside/a.parquet", inX), add("file:///"+strings.TrimPrefix(outside, "/"), inX),
		add("a.parquet", inX+`,"deletionVector":{"storageType":"p","pathOrInlineDv":"../outside/a.parquet","sizeInBytes":1}`),
	} {
		s.commit(0, header, action)
		s.fails("TABLE $t", denied, "outside")
	}
	s.write(logName(0, ".checkpoint.1.json"), header+"\n"+`{"sidecar":{"path":"../../../outside/a.parquet","sizeInBytes":500}}`)
	s.fails("TABLE $t", denied, "outside")
}

func FuzzCommit(f *testing.F) {
	f.Add(plainProtocol + "\n" + metaData(idAndK, `"k"`, "") + "\n" +
		add("a.parquet", inPartition(`"x"`)+`,"stats":"{}","deletionVector":{"storageType":"i","pathOrInlineDv":"^Bg9^0000000000"}`))
	f.Fuzz(func(t *testing.T, commit string) {
		s := newSite(t)
		confined, err := frame.NewSession(frame.AllowRead(filepath.Dir(s.dir)))
		s.must(err)
		defer confined.Close()
		s.parquet("a.parquet", "SELECT 1 id")
		s.commit(0, commit)
		s.Session = confined
		if _, err := s.run("SELECT * FROM $t WHERE id > 0"); errors.Is(err, sqlerr.Internal) {
			t.Error(err)
		}
	})
}
