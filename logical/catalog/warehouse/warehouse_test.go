package warehouse_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/frame/engine/script"
	"github.com/glintdf/glint/sqlerr"
)

type session struct {
	*engine.Session
	t *testing.T
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, dir string) session {
	s := session{engine.New(), t}
	t.Cleanup(func() { _ = s.Close() })
	must(t, s.Set("spark.sql.warehouse.dir", dir))
	return s
}

// run returns what a script prints, with spaces between cells and bars between rows.
func (s session) run(text string) (string, error) {
	var out strings.Builder
	err := (&script.Runner{Session: s.Session, Format: "hive", Out: &out}).Run(s.t.Context(), "", text)
	return strings.NewReplacer("\t", " ", "\n", "|").Replace(strings.TrimSuffix(out.String(), "\n")), err
}

func (s session) gives(text, want string) {
	s.t.Helper()
	if got, err := s.run(text); err != nil || got != want {
		s.t.Fatalf("%s\ngot  %q, %v\nwant %q", text, got, err, want)
	}
}

func (s session) fails(text string, want sqlerr.Condition) {
	s.t.Helper()
	if _, err := s.run(text); !errors.Is(err, want) {
		s.t.Fatalf("%s\ngot %v, want %v", text, err, want)
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)))
}

// tempDir returns a path that can stand in a SQL literal, also on Windows.
func tempDir(t *testing.T) string { return filepath.ToSlash(t.TempDir()) }

// dataFiles counts the files under a folder that are not metadata.
func dataFiles(t *testing.T, dir string) (n int) {
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && (strings.HasSuffix(path, ".parquet") || strings.Contains(path, "retired")) {
			n++
		}
		return err
	}))
	return n
}

func TestNothingIsWrittenUnasked(t *testing.T) {
	root := t.TempDir()
	s := open(t, filepath.Join(root, "warehouse"))
	s.gives("SHOW TABLES; USE default; DROP TABLE IF EXISTS t; DROP DATABASE IF EXISTS d; CREATE TEMP VIEW v AS SELECT 1; SHOW DATABASES", "default")
	s.fails("CREATE TABLE t AS SELECT nope", sqlerr.UnresolvedColumn)
	for _, name := range []string{"`..`", "`../t`", "`/t`", "`a\\b`", "`.catalog`", "``"} {
		s.fails("CREATE TABLE "+name+" (a INT)", "INVALID_SCHEMA_OR_RELATION_NAME")
		s.fails("CREATE DATABASE "+name, "INVALID_SCHEMA_OR_RELATION_NAME")
		s.fails("CREATE TABLE "+name+".t (a INT)", "SCHEMA_NOT_FOUND")
		s.fails("DROP DATABASE "+name+" CASCADE", "SCHEMA_NOT_FOUND")
		s.fails("DROP TABLE "+name, sqlerr.TableNotFound)
	}
	if entries, _ := os.ReadDir(root); len(entries) > 0 {
		t.Errorf("%v was created", entries)
	}
}

func TestPartitionValuesStayInsideAndDistinct(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	s.gives(`CREATE TABLE t (n INT) PARTITIONED BY (p STRING, at TIMESTAMP);
		INSERT INTO t SELECT n, p, TIMESTAMP'2024-01-01 00:00:00' FROM VALUES (1, '../../x'), (2, ''), (3, NULL), (4, '*') AS v(n, p);
		INSERT INTO t PARTITION (p = '..', at = '2024-01-01') VALUES (5); SELECT n, p FROM t ORDER BY n`, "1 ../../x|2 |3 NULL|4 *|5 ..")
	s.gives("SET TIME ZONE '+01:00'; SELECT DISTINCT at FROM t", "spark.sql.session.timeZone +01:00|2024-01-01 01:00:00")
	if n := dataFiles(t, filepath.Join(dir, "t")); n != 5 {
		t.Errorf("the table's folder has %d files", n)
	}
	s.fails("SET spark.sql.warehouse.dir = /", "CANNOT_MODIFY_STATIC_CONFIG")
	s.gives("RESET; SELECT count(DISTINCT input_file_name()) FROM t; DROP TABLE t", "5")
	if n := dataFiles(t, dir); n != 0 {
		t.Errorf("%d files outlast the table", n)
	}
}

func TestVersion1IsReadAndNewerIsRefused(t *testing.T) {
	for _, record := range []string{"warehouse.json", "databases/shop/sales.json"} {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS("testdata/version1")))
		s := open(t, dir)
		s.gives("SHOW TABLES IN shop; SELECT * FROM shop.sales ORDER BY id; TABLE shop.totals", "sales|totals|1 2.50 ab 2023|2 4.00 c  2024|6.50")
		s.gives("INSERT OVERWRITE shop.sales PARTITION (year = 2023) VALUES (3, 1, 'd'); TABLE shop.totals", "5.00")
		path := filepath.Join(dir, ".catalog", record)
		write(t, path, `{"version": 3, "columns": "another shape"}`)
		for _, text := range []string{"TABLE shop.sales", "DROP TABLE shop.sales", "DROP DATABASE shop CASCADE"} {
			s.fails(text, "UNSUPPORTED_WAREHOUSE_VERSION")
		}
		write(t, path, `{"version": 1, "id": "x", "columns": [{"name": "a", "type": "int"}], "partitions": {"..": ["x"]}`)
		s.fails("DROP TABLE shop.sales", "CORRUPT_WAREHOUSE")
	}
}

func TestOtherProgramsFilesAreLeftAlone(t *testing.T) {
	dir, data := t.TempDir(), tempDir(t)
	s := open(t, dir)
	write(t, filepath.Join(dir, "taken", "theirs"), "")
	s.fails("CREATE TABLE taken (a INT)", "LOCATION_ALREADY_EXISTS")
	write(t, filepath.Join(data, "month=01", "a.csv"), "id,name\n1,tea\n")
	s.gives("CREATE TABLE found USING csv LOCATION '"+data+"'; TABLE found; SHOW PARTITIONS found", "1 tea 01|month=01")
	s.gives(`CREATE TABLE t (id INT, name STRING) USING csv PARTITIONED BY (month INT) LOCATION '`+data+`';
		CACHE TABLE t; INSERT INTO t VALUES (2, 'jam', 2); INSERT OVERWRITE t PARTITION (month = 1) VALUES (3, 'oil'); TABLE t`, "3 oil 1|2 jam 2")
	s.fails("TRUNCATE TABLE t", sqlerr.Unsupported)
	s.fails("CREATE TABLE u LOCATION '"+data+"' AS SELECT 1 a", "LOCATION_ALREADY_EXISTS")
	s.gives("DROP TABLE t; SELECT count(*) FROM found", "2")
	s.gives("CREATE TABLE c (x STRING) USING csv LOCATION '"+tempDir(t)+"'; INSERT INTO c VALUES ('x'), ('a;b'), ('c;d'); TABLE c", "x|a;b|c;d")
	s.gives("CREATE TABLE e PARTITIONED BY (p) LOCATION '"+tempDir(t)+"/new' AS SELECT 1 p, 2 a; TABLE e", "2 1")
}

func TestLoadData(t *testing.T) {
	s, file := open(t, t.TempDir()), tempDir(t)+"/stock.txt"
	write(t, file, "id,name\r\n1,\"tea,a|b\r\n\\N,,\r\n3\r\n")
	const columns = "(id INT, name STRING, tags ARRAY<STRING>) PARTITIONED BY (day DATE) ROW FORMAT DELIMITED FIELDS TERMINATED BY ',' COLLECTION ITEMS TERMINATED BY '|'"
	load := "LOAD DATA LOCAL INPATH '" + file + "' OVERWRITE INTO TABLE t PARTITION (day = '2024-01-02');"
	s.fails("CREATE TABLE t "+columns+";"+load, sqlerr.MalformedRecord)
	s.gives("DROP TABLE t; CREATE TABLE t "+columns+" STORED AS TEXTFILE TBLPROPERTIES ('skip.header.line.count' = '1');"+load+load+"TABLE t",
		`1 "tea ["a","b"] 2024-01-02|NULL  [] 2024-01-02|3 NULL NULL 2024-01-02`)
}

func TestCacheFollowsCommitsOfOtherSessions(t *testing.T) {
	dir := t.TempDir()
	s, other := open(t, dir), open(t, dir)
	s.gives("CREATE TABLE t AS SELECT 1 a; CREATE VIEW v AS TABLE t; CACHE TABLE t; CACHE TABLE default.v; TABLE v", "1")
	if plan, err := s.run("EXPLAIN SELECT a FROM spark_catalog.default.t"); err != nil || !strings.Contains(plan, "cached") {
		t.Errorf("the plan does not use the cache: %s, %v", plan, err)
	}
	other.gives("INSERT INTO t VALUES (2); CREATE DATABASE d; CREATE TABLE d.t AS SELECT 9 a", "")
	s.gives("TABLE t; TABLE v; USE d; TABLE t; TABLE default.v", "1|2|1|2|9|1|2")
	other.gives("DROP TABLE t; CREATE TABLE t AS SELECT 5 a", "")
	s.gives("TABLE default.v; TABLE default.t", "5|5")
}

func TestAWriteByAnotherSpellingRefreshesTheCache(t *testing.T) {
	s, dir := open(t, t.TempDir()), tempDir(t)
	s.gives("INSERT OVERWRITE DIRECTORY '"+dir+"' USING parquet SELECT 1 a; CACHE TABLE v AS SELECT * FROM parquet.`"+dir+"`", "")
	s.gives("INSERT OVERWRITE DIRECTORY 'file:"+dir+"' USING parquet SELECT 2 a; TABLE v", "2")
}
