package delta_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/sqlerr"
)

func (s site) logText(version int) string {
	text, err := os.ReadFile(filepath.Join(s.dir, logName(version, ".json")))
	s.must(err)
	return string(text)
}

func TestWritingFromGo(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	rows := func(query string) frame.Writer { return s.SQL(query).Write() }
	s.must(rows("SELECT 1 id, 'a' p").PartitionBy("p").Delta(ctx, s.dir))
	if !strings.Contains(s.logText(0), `{"protocol":{"minReaderVersion":1,"minWriterVersion":2}}`) {
		t.Errorf("the first commit is %s", s.logText(0))
	}
	if err := rows("SELECT 2 id, 'a' p").Delta(ctx, s.dir); !errors.Is(err, sqlerr.PathAlreadyExists) {
		t.Errorf("got %v", err)
	}
	for range 2 {
		s.must(rows("SELECT 'b' p, 2 id").Mode(frame.Append).Option("txnAppId", "job").Option("txnVersion", 7).Delta(ctx, s.dir))
	}
	s.must(rows("SELECT 3 id, true more, 'a' p").Mode(frame.Overwrite).Option("partitionOverwriteMode", "dynamic").Option("mergeSchema", true).Delta(ctx, s.dir))
	s.gives("SELECT * FROM $t ORDER BY id", "2 <nil> b|3 true a")
	_, err := rows("SELECT 2 id, false more, 'b' p").Upsert(ctx, "delta.`"+s.dir+"`", "id")
	s.must(err)
	s.gives("SELECT more FROM $t ORDER BY id", "false|true")
	s.must(rows("SELECT 4 id, 'c' p").Mode(frame.Overwrite).Save(ctx, "delta", s.dir))
	s.gives("TABLE $t", "4 <nil> c")
	s.must(rows("SELECT 5 other").Mode(frame.Overwrite).Option("overwriteSchema", true).Delta(ctx, s.dir))
	s.gives("TABLE $t", "5")
	s.gives("RESTORE TABLE $t TO VERSION AS OF 1", "")
	s.gives("SELECT * FROM $t ORDER BY id", "1 a|2 b")
}

func TestANamedTableAndItsCheckpoints(t *testing.T) {
	s := newSite(t)
	s.gives("CREATE TABLE n (id INT NOT NULL) USING delta LOCATION '$dir' TBLPROPERTIES (delta.checkpointInterval = 3)", "")
	numbered := s.SQL("SELECT 1 id").Write().Mode(frame.Append).Option("txnAppId", "job").Option("txnVersion", 1)
	s.must(numbered.SaveAsTable(t.Context(), "n"))
	s.gives("ALTER TABLE n ADD COLUMN s STRUCT<a: INT> COMMENT 'new'", "")
	s.gives("INSERT INTO n VALUES (2, named_struct('a', 1))", "")
	for version := range 4 {
		s.must(os.Remove(filepath.Join(s.dir, logName(version, ".json"))))
	}
	s.must(numbered.SaveAsTable(t.Context(), "n"))
	s.gives("UPDATE n SET s.a = 5 WHERE id = 2", "1")
	s.gives("SELECT id, s.a FROM $t ORDER BY id", "1 <nil>|2 5")
	s.fails("INSERT INTO n VALUES (NULL, NULL)", "NOT_NULL_ASSERT_VIOLATION", "id")
	s.gives("TRUNCATE TABLE n", "")
	s.gives("TABLE n", "")
}

func TestATableIsDescribedByItsLog(t *testing.T) {
	s := newSite(t)
	s.gives("CREATE TABLE n USING delta PARTITIONED BY (p) LOCATION '$dir' AS SELECT 1 id, 'a' p", "")
	s.gives("ALTER TABLE $t SET TBLPROPERTIES (team = 'sales')", "")
	for _, name := range []string{"n", "$t"} {
		s.gives("SHOW PARTITIONS "+name, "p=a")
		s.gives("SHOW TBLPROPERTIES "+name, "team sales")
	}
}

// appendDrift leaves the fields of its second file without a type until its third.
func (s site) appendDrift() {
	for _, day := range []string{
		`{"id":1}`,
		`{"id":2,"score":null,"user":{"age":null},"tags":[],"note":"n"}`,
		`{"id":3,"score":5,"user":{"age":40},"tags":[7],"note":8}`,
	} {
		s.must(s.Read().Stream("json", strings.NewReader(day)).Write().Mode(frame.Append).Option("mergeSchema", true).Delta(s.t.Context(), s.dir))
	}
}

func TestAFieldOfOnlyNullsTakesTheTypeOfItsFirstValues(t *testing.T) {
	for _, mapping := range []string{"none", "name", "id"} {
		s := newSite(t)
		s.gives("CREATE TABLE $t (id BIGINT) TBLPROPERTIES (delta.columnMapping.mode = '"+mapping+"')", "")
		s.checkDrift()
	}
}

func (s site) checkDrift() {
	s.appendDrift()
	s.gives("SELECT id, score + 1, user.age + 1, size(tags), note FROM $t ORDER BY id", "1 <nil> <nil> <nil> <nil>|2 <nil> <nil> 0 n|3 6 41 1 8")
	s.gives("SELECT DISTINCT typeof(score), typeof(user), typeof(tags), typeof(note) FROM $t", "bigint struct<age:bigint> array<bigint> string")
	if n := strings.Count(s.logText(3), `"remove"`); n != 1 {
		s.t.Errorf("%d files were rewritten", n)
	}
	s.gives("ALTER TABLE $t ADD COLUMN declared STRING", "")
	s.gives("MERGE WITH SCHEMA EVOLUTION INTO $t t USING (SELECT 1 id, 5 declared) s ON t.id = s.id WHEN MATCHED THEN UPDATE SET declared = s.declared", "1 1 0 0")
	s.gives("SELECT DISTINCT typeof(declared) FROM $t", "string")
}

// renameAndDrop gives names to columns other than those that had them, so that a file that is read by name gives wrong values.
func (s site) renameAndDrop() {
	for _, statement := range []string{
		"CREATE TABLE $t USING delta PARTITIONED BY (p) AS SELECT 1 a, 2 b, 3 c, array(named_struct('x', 4, 'y', 5)) l, 'q' p",
		"ALTER TABLE $t SET TBLPROPERTIES (delta.columnMapping.mode = 'name', delta.minReaderVersion = 2, delta.minWriterVersion = 5)",
		"ALTER TABLE $t DROP COLUMNS (a, l.element.x)",
		"ALTER TABLE $t RENAME COLUMN b TO a",
		"ALTER TABLE $t RENAME COLUMN l.element.y TO x",
		"ALTER TABLE $t ADD COLUMNS (b INT, `d e` INT, l.element.y INT)",
		"INSERT INTO $t VALUES (20, 30, array(named_struct('x', 50, 'y', 60)), 70, 80, 'r')",
	} {
		s.gives(statement, "")
	}
}

func TestColumnMappingIsTurnedOnWhenAskedFor(t *testing.T) {
	const refused, all = "DELTA_UNSUPPORTED_FEATURES_FOR_WRITE", "SELECT a, c, l[0].x, l[0].y, b, `d e`, p FROM $t ORDER BY a"
	s := newSite(t)
	s.renameAndDrop()
	if !strings.Contains(s.logText(1), `{"protocol":{"minReaderVersion":2,"minWriterVersion":5}}`) {
		t.Errorf("the commit is %s", s.logText(1))
	}
	s.gives(all, "2 3 5 <nil> <nil> <nil> q|20 30 50 60 70 80 r")
	s.gives("SHOW TBLPROPERTIES $t (delta.columnMapping.maxColumnId)", "delta.columnMapping.maxColumnId 10")
	s.gives("UPDATE $t SET b = a + 1 WHERE a = 2", "1")
	s.gives(all, "2 3 5 <nil> 3 <nil> q|20 30 50 60 70 80 r")
	s.gives("SELECT a, b FROM $t VERSION AS OF 1", "1 2")
	s.fails("ALTER TABLE $t UNSET TBLPROPERTIES (delta.columnMapping.mode)", refused, "mapping changed")
	s.fails("ALTER TABLE $t UNSET TBLPROPERTIES (delta.columnMapping.maxColumnId)", refused, "maxColumnId")

	s.gives("CREATE OR REPLACE TABLE $t PARTITIONED BY (c) AS SELECT a, l, c FROM $t", "")
	s.gives("SELECT a, l[0].x FROM $t WHERE c = 30 AND a > 10", "20 50")
}

func TestTypeWideningIsTurnedOnWhenAskedFor(t *testing.T) {
	s := newSite(t)
	s.gives("CREATE TABLE $t TBLPROPERTIES (delta.columnMapping.mode = 'name') AS SELECT 1S n, map('k', array(1.5F)) m", "")
	s.gives("ALTER TABLE $t SET TBLPROPERTIES (delta.enableTypeWidening = true)", "")
	s.fails("ALTER TABLE $t ALTER n TYPE DECIMAL(9)", "DELTA_UNSUPPORTED_FEATURES_FOR_WRITE", "no widening")
	s.gives("ALTER TABLE $t ALTER n TYPE INT", "")
	s.gives("ALTER TABLE $t ALTER n TYPE BIGINT, m.value.element TYPE DOUBLE", "")
	s.gives("INSERT INTO $t VALUES (5000000000, map('k', array(0.1D)))", "")
	s.gives("SELECT n, m.k[0] FROM $t WHERE n > 0 ORDER BY n", "1 1.5|5000000000 0.1")
	log := strings.ReplaceAll(s.logText(1)+s.logText(3), `\`, "")
	for _, want := range []string{
		`"minReaderVersion":3,"minWriterVersion":7,"readerFeatures":["columnMapping","typeWidening"],"writerFeatures":["appendOnly","invariants",` +
			`"checkConstraints","changeDataFeed","generatedColumns","columnMapping","typeWidening"]`,
		`[{"fromType":"short","toType":"integer"},{"fromType":"integer","toType":"long"}]`,
		`[{"fromType":"float","toType":"double","fieldPath":"value.element"}]`,
	} {
		if !strings.Contains(log, want) {
			t.Errorf("%s is not in %s", want, log)
		}
	}
}

func TestWritersTakeTurns(t *testing.T) {
	s := newSite(t)
	s.gives("CREATE TABLE $t USING delta AS SELECT 0 id, 0 n", "")
	var writers sync.WaitGroup
	for writer := range 3 {
		writers.Go(func() {
			for _, text := range []string{"UPDATE $t SET n = n + 1 WHERE id = 0", fmt.Sprintf("INSERT INTO $t VALUES (%d, 1)", writer+1), "INSERT OVERWRITE $t TABLE $t"} {
				if _, err := s.run(text); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	s.gives("SELECT count(*), sum(n) FROM $t", "4 6")
}

func TestVacuumKeepsWhatIsRecent(t *testing.T) {
	s := newSite(t)
	s.gives("CREATE TABLE $t USING delta PARTITIONED BY (p) AS SELECT id, id p FROM range(2)", "")
	s.gives("DELETE FROM $t WHERE id = 0", "1")
	s.parquet("abandoned.parquet", "SELECT 1")
	s.write("notes.txt", "")
	s.must(filepath.Walk(s.dir, func(path string, _ os.FileInfo, _ error) error {
		return os.Chtimes(path, time.Time{}, time.Now().AddDate(0, -1, 0))
	}))
	s.parquet("being-committed.parquet", "SELECT 1")
	s.fails("VACUUM $t RETAIN 0 HOURS", "DELTA_VACUUM_RETENTION_PERIOD", "168")
	s.gives("VACUUM $t", "1")
	s.gives("SELECT count(*) FROM $t VERSION AS OF 0", "2")
	s.gives("ALTER TABLE $t SET TBLPROPERTIES (delta.deletedFileRetentionDuration = 'interval 0 hours')", "")
	time.Sleep(2 * time.Millisecond) // The log counts milliseconds.
	s.gives("VACUUM $t", "2")
	s.gives("TABLE $t", "1 1")
	s.fails("RESTORE $t VERSION AS OF 0", "DELTA_RESTORE_MISSING_DATA_FILES", "1 of its files")
}

func TestWritesThatAreRefusedByName(t *testing.T) {
	const refused = "DELTA_UNSUPPORTED_FEATURES_FOR_WRITE"
	s := newSite(t)
	for words, header := range map[string]string{
		"rowTracking":      `{"protocol":{"minReaderVersion":1,"minWriterVersion":7,"writerFeatures":["rowTracking"]}}`,
		"CHECK":            metaData(idAndK, "", `"delta.constraints.positive":"id > 0"`),
		"change data feed": metaData(idAndK, "", `"delta.enableChangeDataFeed":"true"`),
		"append-only":      metaData(idAndK, "", `"delta.appendOnly":"true"`),
		"generated":        metaData(strings.Replace(idAndK, "{}", `{"delta.generationExpression":"1"}`, 1), "", ""),
	} {
		s.commit(0, plainProtocol, metaData(idAndK, "", ""), header)
		s.fails("INSERT OVERWRITE $t VALUES ('a', 1)", refused, words)
	}
	s.commit(0, plainProtocol, metaData(idAndK, `"k"`, ""))
	for statement, words := range map[string]string{
		"ALTER TABLE $t RENAME COLUMN id TO key":                                "column mapping",
		"ALTER TABLE $t ALTER id TYPE DECIMAL(30)":                              "type widening",
		"ALTER TABLE $t ADD COLUMN at TIMESTAMP_NTZ":                            "higher protocol",
		"ALTER TABLE $t SET TBLPROPERTIES (delta.enableDeletionVectors = true)": "delta.enableDeletionVectors",
		"ALTER TABLE $t SET TBLPROPERTIES (delta.minWriterVersion = 7)":         "delta.minWriterVersion",
		"INSERT INTO $t VALUES ('', 1)":                                         "empty",
	} {
		s.fails(statement, refused, words)
	}
	s.dir += "/plain"
	s.fails("CREATE TABLE $t USING csv AS SELECT 1 a", sqlerr.InvalidOptions, "csv")
	s.parquet("a.parquet", "SELECT 1")
	s.fails("CREATE TABLE $t USING delta AS SELECT 1 a", "LOCATION_ALREADY_EXISTS", "no log")
}
