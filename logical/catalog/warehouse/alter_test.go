package warehouse_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/sqlerr"
)

// released opens a copy of a warehouse that the first release wrote, whose files have no field ids.
func released(t *testing.T) (session, string) {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/released")))
	return open(t, dir), dir
}

// testdata/released.sql has the statements, from which the expected rows follow.
func TestReleasedWarehouseOpensWhole(t *testing.T) {
	s, dir := released(t)
	s.gives("SHOW DATABASES; SHOW TABLES; SHOW TABLES IN shop", "default|shop|kinds|loaded|sales|totals")
	s.gives("TABLE kinds", `true 1 2 3 4 1.5 2.5 12345678901234567890.12 é bytes 2024-02-29 2024-02-29 12:00:00.5 2024-02-29 13:00:00 [1,null] {"k":1} {"a":1,"b":"x"}`)
	s.gives("SELECT * FROM shop.sales ORDER BY id; TABLE shop.totals", "1 2.50 ab  2023-01-01 00:00:00 Acme Inc.|2 4.00 c   2024-01-01 00:00:00 a/b|3 NULL NULL NULL NULL|6.50")
	s.gives("SELECT id FROM shop.sales WHERE company = 'Acme Inc.' AND amount > 2; SHOW PARTITIONS shop.sales PARTITION (company = 'emptied')",
		"1|at=2025-01-01 00%3A00%3A00/company=emptied")
	s.gives("DESCRIBE shop.sales amount", "col_name amount|data_type decimal(9,2)|comment in euros")
	more := tempDir(t) + "/more.csv"
	write(t, more, "2;jam\n")
	s.gives("LOAD DATA INPATH '"+more+"' INTO TABLE loaded; TABLE loaded", "1 tea|2 jam")

	// Changes that the first release could make too leave the record in its format.
	s.gives("UPDATE shop.sales SET amount = 1 WHERE id = 1; TABLE shop.totals", "1|5.00")
	record, err := os.ReadFile(filepath.Join(dir, ".catalog/databases/shop/sales.json"))
	if must(t, err); !strings.Contains(string(record), `"version": 1`) {
		t.Errorf("the record is now %s", record)
	}
}

func TestAlteringRewritesNoFile(t *testing.T) {
	s, _ := released(t)
	before := s.files("kinds")
	s.gives(`ALTER TABLE kinds DROP COLUMNS (b, si, l, dbl, big, bin, ts, ntz, m);
		ALTER TABLE kinds RENAME COLUMN i TO swap; ALTER TABLE kinds RENAME COLUMN ti TO i; ALTER TABLE kinds RENAME COLUMN swap TO ti;
		ALTER TABLE kinds ALTER COLUMN i TYPE DECIMAL(12, 2), f TYPE DOUBLE, d TYPE TIMESTAMP_NTZ, arr.element TYPE BIGINT;
		ALTER TABLE kinds DROP COLUMN st.a; ALTER TABLE kinds RENAME COLUMN st.b TO c;
		ALTER TABLE kinds ADD COLUMNS (l STRING FIRST, st.a INT, since INT NOT NULL DEFAULT 6 + 1 COMMENT 'added' AFTER l)`, "")
	const old = `NULL 7 1.00 3 1.5 é 2024-02-29 00:00:00 [1,null] {"c":"x","a":null}`
	s.gives("TABLE kinds; SELECT count(*) FROM kinds WHERE i = 1 AND ti = 3 AND l IS NULL AND since = 7", old+"|1")
	if !slices.Equal(before, s.files("kinds")) {
		t.Error("a file was rewritten")
	}
	s.gives(`ALTER TABLE kinds ALTER COLUMN since SET DEFAULT 8; ALTER TABLE kinds ALTER since TYPE BIGINT;
		INSERT INTO kinds (l, i, st) VALUES ('new', 9.25, named_struct('c', 'y', 'a', 2))`, "")
	const both = old + `|new 8 9.25 NULL NULL NULL NULL NULL {"c":"y","a":2}`
	s.gives("TABLE kinds; SELECT st.a FROM kinds WHERE i > 9; OPTIMIZE kinds; TABLE kinds", both+"|2|2 1|"+both)
}

// Two fields that swap their names must swap their values.
func TestSwappedFields(t *testing.T) {
	s := open(t, t.TempDir())
	s.gives(`CREATE TABLE t AS SELECT array(named_struct('a', 1, 'b', 2)) l;
		ALTER TABLE t RENAME COLUMN l.element.a TO c; ALTER TABLE t RENAME COLUMN l.element.b TO a; ALTER TABLE t RENAME COLUMN l.element.c TO b;
		ALTER TABLE t ALTER COLUMN l.element.a FIRST; TABLE t; SELECT l[0].a FROM t`, `[{"a":2,"b":1}]|2`)
}

func TestAlterationsThatAreRefused(t *testing.T) {
	s := open(t, t.TempDir())
	s.gives("CREATE TABLE t (id BIGINT, v VARCHAR(3), s STRUCT<a: INT>) PARTITIONED BY (p INT); INSERT INTO t VALUES (1, NULL, NULL, 1)", "")
	for alteration, condition := range map[string]sqlerr.Condition{
		"ALTER id TYPE INT":               "NOT_SUPPORTED_CHANGE_COLUMN",
		"ALTER id TYPE DOUBLE":            "NOT_SUPPORTED_CHANGE_COLUMN",
		"ALTER id TYPE DECIMAL(18, 0)":    "NOT_SUPPORTED_CHANGE_COLUMN",
		"ALTER v TYPE VARCHAR(2)":         "NOT_SUPPORTED_CHANGE_COLUMN",
		"DROP COLUMN s.a":                 "NOT_SUPPORTED_CHANGE_COLUMN",
		"DROP COLUMNS (id, v, s)":         "NOT_SUPPORTED_CHANGE_COLUMN",
		"DROP COLUMN p":                   "CANNOT_ALTER_PARTITION_COLUMN",
		"RENAME COLUMN id TO V":           "FIELD_ALREADY_EXISTS",
		"ADD COLUMN id.a INT":             "INVALID_FIELD_NAME",
		"ADD COLUMN z INT AFTER p":        "INVALID_PARTITION_OPERATION",
		"ADD COLUMN z INT NOT NULL":       sqlerr.Unsupported,
		"ADD COLUMN z INT DEFAULT id":     "INVALID_DEFAULT_VALUE",
		"ALTER id SET DEFAULT 'text'":     "INVALID_DEFAULT_VALUE",
		"ALTER id SET DEFAULT (SELECT 1)": "INVALID_DEFAULT_VALUE",
		"ALTER v SET NOT NULL":            "NOT_NULL_CONSTRAINT_VIOLATION",
		"DROP COLUMN nope":                sqlerr.UnresolvedColumn,
		"DROP PARTITION (p = 2)":          "PARTITIONS_NOT_FOUND",
	} {
		s.fails("ALTER TABLE t "+alteration, condition)
	}
	s.gives("ALTER TABLE t DROP COLUMN IF EXISTS nope; TABLE t", "1 NULL NULL 1")
}

func TestConstraintsAndDefaults(t *testing.T) {
	s := open(t, t.TempDir())
	s.gives("CREATE TABLE t (id INT NOT NULL, n INT DEFAULT 1 + 1 /* two */, day DATE DEFAULT current_date())", "")
	s.gives("INSERT INTO t (id) VALUES (1); INSERT INTO t VALUES (2, DEFAULT, NULL), (3, 4, DEFAULT); SELECT id, n, day IS NULL FROM t", "1 2 false|2 2 true|3 4 false")
	for _, text := range []string{"INSERT INTO t (n) VALUES (1)", "INSERT INTO t SELECT NULL, 1, NULL", "UPDATE t SET id = nullif(id, 2)"} {
		s.fails(text, "NOT_NULL_ASSERT_VIOLATION")
	}
	s.gives("ALTER TABLE t ALTER id DROP NOT NULL; ALTER TABLE t ALTER n DROP DEFAULT; INSERT INTO t (day) VALUES (NULL); SELECT * FROM t WHERE id IS NULL", "NULL NULL NULL")
}

func TestRenamingAndDescribing(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	s.gives("CREATE DATABASE d; CREATE TABLE t PARTITIONED BY (p) AS SELECT id, id p FROM range(3); CREATE TABLE taken (a INT)", "")
	s.fails("ALTER TABLE t RENAME TO taken", sqlerr.TableAlreadyExists)
	s.gives("ALTER TABLE t DROP PARTITION (p = 0), PARTITION (p = 2); ALTER TABLE t RENAME TO d.u; TABLE d.u; SHOW PARTITIONS d.u; SHOW TABLES", "1 1|p=1|taken")
	if n := dataFiles(t, filepath.Join(dir, "d.db", "u")); n != 1 || dataFiles(t, dir) != 1 {
		t.Errorf("the new folder has %d files, of %d", n, dataFiles(t, dir))
	}
	s.gives("ALTER TABLE d.u SET TBLPROPERTIES (a = 1, b = 2); ALTER TABLE d.u UNSET TBLPROPERTIES (a); COMMENT ON TABLE d.u IS 'ours';"+
		"ALTER TABLE d.u ALTER COLUMN id COMMENT 'key'", "")
	described, err := s.run("DESCRIBE EXTENDED d.u")
	must(t, err)
	for _, want := range []string{"[b=2]", "ours", "key"} {
		if !strings.Contains(described, want) {
			t.Errorf("%q is not in %s", want, described)
		}
	}

	s.gives("CREATE TABLE e LOCATION '"+tempDir(t)+"' AS SELECT 1 a; ALTER TABLE e ADD COLUMN b INT; INSERT INTO e VALUES (2, 3); TABLE e", "1 NULL|2 3")
	s.fails("ALTER TABLE e RENAME COLUMN a TO c", sqlerr.Unsupported)
}
