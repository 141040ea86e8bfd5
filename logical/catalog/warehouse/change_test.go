package warehouse_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/sqlerr"
)

// files returns the names of the files that a table's rows are in.
func (s session) files(table string) []string {
	s.t.Helper()
	names, err := s.run("SELECT DISTINCT _metadata.file_path FROM " + table + " ORDER BY 1")
	must(s.t, err)
	return strings.Split(names, "|")
}

func kept(before, after []string) int {
	return len(slices.DeleteFunc(slices.Clone(before), func(name string) bool { return !slices.Contains(after, name) }))
}

func TestDeleteAndUpdate(t *testing.T) {
	s := open(t, t.TempDir())
	s.gives("CREATE TABLE t (id INT, v STRING, s STRUCT<a: INT, b: INT>) PARTITIONED BY (p INT)", "")
	s.gives("INSERT INTO t VALUES (1, 'a', NULL, 1), (2, NULL, named_struct('a', 1, 'b', 2), 1), (3, 'c', NULL, 2); INSERT INTO t VALUES (4, 'd', NULL, 1)", "")
	before := s.files("t")
	s.gives("DELETE FROM t WHERE v != 'c' AND id < 4; SELECT id FROM t ORDER BY id", "1|2|3|4")
	if n := kept(before, s.files("t")); n != 2 {
		t.Errorf("%d of the 2 files without a deleted row are still there", n)
	}
	before = s.files("t")
	s.gives("DELETE FROM t WHERE id > 9; UPDATE t SET v = 'x' WHERE false", "0|0")
	if !slices.Equal(before, s.files("t")) {
		t.Error("a statement that changes no row rewrote files")
	}
	s.gives("UPDATE t AS x SET x.s.b = id * 10, v = upper(v), p = p + 1 WHERE id IN (SELECT max(id) FROM t UNION SELECT 2); SELECT * FROM t ORDER BY id",
		`2|2 NULL {"a":1,"b":20} 2|3 c NULL 2|4 D {"a":null,"b":40} 2`)
	s.gives("SHOW PARTITIONS t", "p=2")
	s.gives("WITH gone AS (SELECT 3 id) DELETE FROM t WHERE EXISTS (SELECT 1 FROM gone WHERE gone.id = t.id)", "1")
	s.fails("UPDATE t SET id = 1 / (id - 4)", "DIVIDE_BY_ZERO")
	s.fails("UPDATE t SET id = 1, ID = 2", sqlerr.DatatypeMismatch)
	s.fails("UPDATE t SET s = NULL, s.a = 2", sqlerr.DatatypeMismatch)
	s.fails("UPDATE t SET id = 'one'", "INCOMPATIBLE_DATA_FOR_TABLE")
	s.fails("UPDATE t SET idd = 1", sqlerr.UnresolvedColumn)
	s.fails("UPDATE t SET id = max(id)", "UNSUPPORTED_EXPR_FOR_OPERATOR")
	s.gives("CACHE TABLE t; UPDATE t SET id = -id; SELECT id FROM t ORDER BY id; DELETE FROM t; SELECT count(*) FROM t", "2|-4|-2|2|0")

	s.gives("CREATE TABLE e (a INT) LOCATION '"+tempDir(t)+"'; CREATE VIEW v AS TABLE t", "")
	s.fails("DELETE FROM e", sqlerr.Unsupported)
	s.fails("UPDATE v SET id = 1", "EXPECT_TABLE_NOT_VIEW")
}

// Each expression is evaluated once, so a random condition deletes exactly the rows that it counts.
func TestVolatileConditionsAreEvaluatedOnce(t *testing.T) {
	s := open(t, t.TempDir())
	s.gives("CREATE TABLE t AS SELECT id FROM range(10000)", "")
	deleted, err := s.run("DELETE FROM t WHERE rand() < 0.5")
	must(t, err)
	s.gives("SELECT 10000 - count(*) FROM t", deleted)
}

func TestMerge(t *testing.T) {
	s := open(t, t.TempDir())
	s.gives("CREATE TABLE t (id INT, n INT, note STRING DEFAULT 'new'); INSERT INTO t VALUES (1, 10, 'a'), (2, 20, 'b'), (3, 30, 'c'), (4, 40, 'd'), (NULL, 0, 'e')", "")
	s.gives(`MERGE INTO t USING VALUES (1, 0), (2, 5), (3, -1), (5, 50), (6, 0), (NULL, 7) AS s(id, n) ON t.id = s.id
		WHEN MATCHED AND s.n = 0 THEN DELETE
		WHEN MATCHED AND 10 / s.n > 0 THEN UPDATE SET n = t.n + s.n
		WHEN NOT MATCHED AND n > 0 THEN INSERT (id, n) VALUES (id, n)
		WHEN NOT MATCHED BY SOURCE AND id IS NULL THEN DELETE
		WHEN NOT MATCHED BY SOURCE THEN UPDATE SET note = DEFAULT`, "6 2 2 2")
	s.gives("SELECT * FROM t ORDER BY id", "NULL 7 new|2 25 b|3 30 c|4 40 new|5 50 new")

	const twice = "MERGE INTO t USING VALUES (2, 1, 'x'), (2, 2, 'y'), (8, 8, 'z') AS s(id, n, note) ON t.id = s.id "
	s.fails(twice+"WHEN MATCHED THEN UPDATE SET *", "MERGE_CARDINALITY_VIOLATION")
	s.fails(twice+"WHEN MATCHED AND s.n = 1 THEN DELETE", "MERGE_CARDINALITY_VIOLATION")
	s.gives(twice+"WHEN NOT MATCHED THEN INSERT *", "1 0 0 1")
	s.gives(twice+"WHEN MATCHED THEN DELETE; SELECT id FROM t ORDER BY id", "2 0 2 0|NULL|3|4|5")
	s.gives("MERGE INTO t USING t AS next ON t.id + 1 = next.id WHEN MATCHED THEN UPDATE SET n = next.n; SELECT n FROM t ORDER BY id", "2 2 0 0|7|40|50|50")

	const one = "MERGE INTO t USING (SELECT 3 id, 1 extra) s ON t.id = s.id "
	s.fails(one+"WHEN MATCHED THEN UPDATE SET *", sqlerr.UnresolvedColumn)
	s.fails(one+"WHEN NOT MATCHED THEN INSERT (id) VALUES (t.id)", sqlerr.UnresolvedColumn)
	s.fails(one+"WHEN MATCHED THEN DELETE WHEN MATCHED THEN DELETE", "NON_LAST_MATCHED_CLAUSE_OMIT_CONDITION")
	s.fails(one, "MERGE_WITHOUT_WHEN")
}

func TestMergeEvolvesTheSchema(t *testing.T) {
	s := open(t, t.TempDir())
	s.gives("CREATE TABLE t PARTITIONED BY (p) AS SELECT id, array(named_struct('a', id)) l, cast(NULL AS STRING) later, 'keep' k, 0 p FROM range(3)", "")
	s.gives(`MERGE WITH SCHEMA EVOLUTION INTO t
		USING (SELECT id, array(named_struct('b', 'x', 'a', 9L)) l, 1.5D later, true extra, 0 p FROM range(2, 4)) s ON t.id = s.id
		WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *
		WHEN NOT MATCHED BY SOURCE AND id = 1 THEN UPDATE SET k = 'seen'`, "3 2 0 1")
	s.gives("SELECT * FROM t ORDER BY id", `0 [{"a":0,"b":null}] NULL keep NULL 0|1 [{"a":1,"b":null}] NULL seen NULL 0|`+
		`2 [{"a":9,"b":"x"}] 1.5 keep true 0|3 [{"a":9,"b":"x"}] 1.5 NULL true 0`)
	s.gives("SELECT DISTINCT typeof(later) FROM t", "double")
	s.gives("MERGE WITH SCHEMA EVOLUTION INTO t USING (SELECT 0 id, 5 wanted, 6 unwanted) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET wanted = s.wanted;"+
		"SHOW COLUMNS IN t", "1 1 0 0|id|l|later|k|extra|wanted|p")
}

func TestReplacing(t *testing.T) {
	s := open(t, t.TempDir())
	s.gives("CREATE OR REPLACE TABLE t AS SELECT id, id % 3 day FROM range(6)", "")
	for _, counts := range []string{"3 2 1", "2 1 1"} {
		s.gives("INSERT INTO t REPLACE WHERE day = 1 VALUES (10, 1); SELECT id FROM t ORDER BY id", counts+"|0|2|3|5|10")
	}
	s.fails("INSERT INTO t REPLACE WHERE day = 1 VALUES (11, 1), (12, NULL)", "REPLACE_WHERE_MISMATCH")
	s.gives("CREATE OR REPLACE TABLE t PARTITIONED BY (day) AS SELECT day, sum(id) total FROM t GROUP BY day; TABLE t", "3 0|10 1|7 2")
	s.fails("CREATE OR REPLACE TABLE t AS SELECT 1 / 0 a", "DIVIDE_BY_ZERO")
	s.gives("SELECT count(*) FROM t; REPLACE TABLE t (a INT); TABLE t; SHOW COLUMNS IN t", "3|a")
	s.fails("REPLACE TABLE absent (a INT)", sqlerr.TableNotFound)
}

func TestOptimize(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	s.gives("CREATE TABLE t (id BIGINT) PARTITIONED BY (p BIGINT); INSERT INTO t VALUES (9, 9);"+strings.Repeat("INSERT INTO t SELECT id, id % 2 FROM range(4);", 3), "")
	s.gives("OPTIMIZE t WHERE p = 1; OPTIMIZE t; OPTIMIZE t", "3 1|3 1|0 0")
	s.gives("SELECT id FROM t WHERE p = 0; SELECT count(*) FROM t", "0|2|0|2|0|2|13")
	s.fails("OPTIMIZE t WHERE id = 1", "INVALID_PARTITION_OPERATION")
	if n := dataFiles(t, dir); n != 3 {
		t.Errorf("three partitions have %d files", n)
	}
}
