package hive

import (
	"bytes"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/frame/engine/script"
	"github.com/glintdf/glint/internal/sparktest"
	_ "github.com/glintdf/glint/io/orc"
	"github.com/glintdf/glint/sqlerr"
)

func run(t *testing.T, key, value, text string) (string, error) {
	var out strings.Builder
	runner := &script.Runner{Session: engine.New(), Format: "hive", Out: &out}
	defer runner.Session.Close()
	if err := runner.Session.Set(key, value); err != nil {
		t.Fatal(err)
	}
	err := runner.Run(t.Context(), "", text)
	return out.String(), err
}

func sortedLines(text string) []string {
	return slices.Sorted(strings.Lines(strings.TrimLeft(text, "\n")))
}

// TestRealMetastore has Spark register tables and answer queries, and read a table of Glint's warehouse.
func TestRealMetastore(t *testing.T) {
	if !sparktest.InOwnNetwork(t) {
		return
	}
	const address, pruned = "127.0.0.1:19083", "SELECT * FROM sales WHERE year = 2023"
	dir := t.TempDir()
	server := sparktest.Command(t, "spark-class", "org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", "19083")
	server.Env = append(server.Env, "JDK_JAVA_OPTIONS=-Dhive.async.log.enabled=false -Dhive.metastore.schema.verification=false "+
		"-Ddatanucleus.schema.autoCreateAll=true -Dderby.system.durability=test -Dhive.metastore.warehouse.dir="+dir)
	sparktest.Serve(t, server, "19083")
	ask := func(text string) (string, error) { return run(t, "hive.metastore.uris", "thrift://"+address, text) }

	own, err := run(t, "spark.sql.warehouse.dir", filepath.Join(dir, "glint"), `
		CREATE TABLE t (a INT, s STRUCT<x: DATE>) PARTITIONED BY (p STRING);
		INSERT INTO t VALUES (1, NULL, 'old'), (2, struct(DATE'2024-02-03'), 'a/b'); INSERT OVERWRITE t PARTITION (p = 'old') VALUES (3, NULL);
		TABLE t`)
	if err != nil {
		t.Fatal(err)
	}
	queries := []string{
		"SHOW DATABASES", "SHOW TABLES", "SHOW PARTITIONS sales", "SHOW COLUMNS IN sales", "TABLE sales", pruned,
		"SELECT id FROM sales WHERE code = 'a' AND year IS NULL", "TABLE events", "TABLE notes", "TABLE stock", "TABLE moved", "TABLE early", "TABLE columnar",
	}
	register, err := os.ReadFile("testdata/register.sql")
	if err != nil {
		t.Fatal(err)
	}
	all := append(slices.Clip(queries), fmt.Sprintf("TABLE parquet.`%s/glint/t`", dir))
	text := strings.ReplaceAll(string(register), "${dir}", dir) + "SELECT '====';\n" + strings.Join(all, ";\nSELECT '====';\n")
	answers := strings.Split(sparktest.Output(t, sparktest.Command(t, "spark-sql", "--master", "local[1]", "-S",
		"--conf", "spark.ui.enabled=false", "--conf", "spark.sql.codegen.wholeStage=false", "--conf", "spark.sql.warehouse.dir="+dir,
		"--conf", "spark.hadoop.hive.metastore.uris=thrift://"+address, "-e", text)), "====\n")[1:]
	if len(answers) != len(all) {
		t.Fatalf("Spark answered %q", answers)
	}
	for i, query := range queries {
		if got, err := ask("USE shop; " + query); err != nil || !slices.Equal(sortedLines(got), sortedLines(answers[i])) {
			t.Errorf("%s: got %q, %v; Spark says %q", query, got, err, answers[i])
		}
	}
	if !slices.Equal(sortedLines(own), sortedLines(answers[len(queries)])) {
		t.Errorf("Spark reads the warehouse's table as %q, and Glint as %q", answers[len(queries)], own)
	}

	others, _ := filepath.Glob(filepath.Join(dir, "shop.db/sales/Year=2024/*/*.parquet"))
	if len(others) != 1 || os.WriteFile(others[0], []byte("damaged"), 0o666) != nil {
		t.Fatalf("cannot damage %q", others)
	}
	if got, err := ask("USE shop; " + pruned); err != nil || got != answers[slices.Index(queries, pruned)] {
		t.Errorf("a pruned partition was read: %q, %v", got, err)
	}
	for query, want := range map[string]sqlerr.Condition{
		"TABLE shop.sales": sqlerr.FailedReadFile, "TABLE shop.sequenced": sqlerr.Unsupported, "TABLE shop.absent": sqlerr.TableNotFound,
		"TABLE absent.sales": sqlerr.TableNotFound, "USE absent": "SCHEMA_NOT_FOUND", "DROP TABLE shop.events": sqlerr.Unsupported,
		"INSERT INTO shop.events VALUES (1, NULL)": sqlerr.Unsupported, "CREATE TABLE t (a INT)": sqlerr.Unsupported,
	} {
		if _, err := ask(query); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", query, err, want)
		}
	}
}

func TestWhatIsNoMetastoreIsReported(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			fmt.Fprint(conn, "HTTP/1.1 400 Bad Request\r\n\r\n")
			_ = conn.Close()
		}
	}()
	for uris, want := range map[string]sqlerr.Condition{"thrift://" + listener.Addr().String(): "METASTORE_FAILED", "no uri": "INVALID_CONF_VALUE"} {
		if _, err := run(t, "hive.metastore.uris", uris, "SHOW DATABASES"); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", uris, err, want)
		}
	}
}

func FuzzTable(f *testing.F) {
	f.Add([]byte("\x0b\x00\x01\x00\x00\x00\x01t\x0c\x00\x07\x0f\x00\x01\x0c\x00\x00\x00\x01\x0b\x00\x02\x00\x00\x00\x03int\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		protocol := thrift.NewTBinaryProtocolConf(&thrift.TMemoryBuffer{Buffer: bytes.NewBuffer(data)}, nil)
		if v, err := readValue(t.Context(), protocol, thrift.STRUCT, 0); err == nil {
			if table := describe("d", v); table.Unreadable == nil && len(table.Data()) == 0 {
				t.Errorf("%+v has no columns", table)
			}
		}
	})
}
