package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/arrow/ipc"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/frame/engine/script"
)

func glintSQL(stdin string, args ...string) (stdout, stderr string, status int) {
	var out, messages strings.Builder
	status = run(append([]string{"sql"}, args...), strings.NewReader(stdin), &out, &messages)
	return out.String(), messages.String(), status
}

func inFolder(t *testing.T, files map[string]string) {
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

const twoRows = "SELECT * FROM VALUES (1, 'a,b'), (2, NULL) t(n, s)"

func TestCommand(t *testing.T) {
	inFolder(t, map[string]string{
		"init.sql":    "CREATE TEMP VIEW v AS SELECT 7 AS x;\nSELECT 'unseen';",
		"windows.sql": "\ufeff-- saved by Notepad\r\nSELECT x\r\nFROM v;\r\n",
		"faulty.sql":  "SELECT 1;\n\nSELECT nope;\nSELECT 3;",
		"people.csv":  "name;age\nAda;36\n",
	})
	for _, c := range []struct {
		args                  []string
		stdin, stdout, stderr string
		status                int
	}{
		{args: []string{"-e", twoRows}, stdout: "1\ta,b\n2\tNULL\n"},
		{args: []string{"--format", "csv", "-e", twoRows}, stdout: "n,s\n1,\"a,b\"\n2,\n"},
		{args: []string{"--format", "json", "-e", twoRows + " LIMIT 1"}, stdout: `{"n":1,"s":"a,b"}` + "\n"},
		{args: []string{"--format", "table", "-e", "SELECT 12 n"}, stdout: "+----+\n|  n |\n+----+\n| 12 |\n+----+\n"},
		{args: []string{"--format", "none", "-e", twoRows + "; SELECT 1 / id FROM range(2)"}, stderr: `^\[DIVIDE_BY_ZERO\]`, status: 1},
		{args: []string{"--warehouse", "w", "-e", "CREATE DATABASE d; CREATE TABLE d.t AS SELECT 5 a"}},
		{args: []string{"--warehouse", "w", "--database", "d", "-e", "TABLE t"}, stdout: "5\n"},
		{args: []string{"--timing", "-e", "CREATE TEMP VIEW v AS SELECT 1; TABLE v"}, stdout: "1\n", stderr: `^(Time taken: \d+\.\d{6} seconds\n){2}$`},
		{args: []string{"-i", "init.sql", "-f", "windows.sql"}, stdout: "7\n"},
		{args: []string{"-f", "faulty.sql"}, stdout: "1\n", stderr: `(?s)^\[UNRESOLVED_COLUMN.* line 3 of faulty.sql\n$`, status: 1},
		{args: []string{"-f", "missing.sql"}, stderr: `^\[FAILED_READ_FILE\].*missing.sql`, status: 1},
		{args: []string{"-e", ""}, stdin: "SELECT 1"},
		{stdin: "SELECT ';';\nSELECT\n2", stdout: ";\n2\n"},
		{args: []string{"-d", "n=4", "--conf", "a.b=c,d", "-e", "SELECT ${n} + ${hivevar:n}, '${a.b}', '${other}'"}, stdout: "8\tc,d\t${other}\n"},
		{args: []string{"--conf", "glint.threads=1", "-e", "RESET; SET"}, stdout: "glint.threads\t1\n"},
		{args: []string{"--conf", "s3.secret=x", "-e", "SET"}, stdout: "s3.secret\t*********(redacted)\n"},
		{args: []string{"--conf", "glint.thread=1"}, stderr: "Did you mean `glint.threads`", status: 1},
		{args: []string{"--database", "other"}, stderr: `^\[SCHEMA_NOT_FOUND\]`, status: 1},
		{args: []string{"--format", "cvs"}, stderr: "`csv`", status: 1},
		{args: []string{"-e", "SELECT 1", "-f", "init.sql"}, stderr: "execute", status: 1},
		{args: []string{"-e", "CREATE TEMP VIEW p (name STRING, age DOUBLE) USING csv OPTIONS (path 'people.csv', sep ';', header true); TABLE p"}, stdout: "Ada\t36.0\n"},
		{args: []string{"-e", "SELECT count(*) FROM csv.`people.csv` WITH (header = false)"}, stdout: "2\n"},
		{args: []string{"-e", "SELECT * FROM csv.`people.csv` WITH (heder = false)"}, stderr: "heder", status: 1},
		{args: []string{"-e", `INSERT OVERWRITE DIRECTORY 'out' USING parquet SELECT * FROM range(9);
			WITH p AS (TABLE parquet.out) INSERT OVERWRITE DIRECTORY USING parquet OPTIONS (path 'out') SELECT * FROM p WHERE id > 6;
			WITH p AS (SELECT id FROM parquet.out UNION ALL SELECT 0) SELECT id, input_file_name() LIKE '%/out/%' FROM p ORDER BY id`},
			stdout: "0\tfalse\n7\ttrue\n8\ttrue\n"},
	} {
		stdout, stderr, status := glintSQL(c.stdin, c.args...)
		if stdout != c.stdout || status != c.status || (stderr == "") != (c.stderr == "") || !regexp.MustCompile(c.stderr).MatchString(stderr) {
			t.Errorf("%q:\ngot  %q, %q, status %d\nwant %q, %q, status %d", c.args, stdout, stderr, status, c.stdout, c.stderr, c.status)
		}
	}
}

func TestArrowIsAStream(t *testing.T) {
	stdout, stderr, _ := glintSQL("", "--format", "arrow", "-e", twoRows)
	reader, err := ipc.NewReader(strings.NewReader(stdout))
	if err != nil {
		t.Fatal(err, stderr)
	}
	defer reader.Release()
	if !reader.Next() || fmt.Sprint(reader.Record().Columns()) != `[[1 2] ["a,b" (null)]]` {
		t.Errorf("got %v, %v", reader.Record(), reader.Err())
	}
}

func TestAnswersBeforeInputEnds(t *testing.T) {
	stdin, questions := io.Pipe()
	answers, stdout := io.Pipe()
	status := make(chan int)
	go func() { status <- run([]string{"sql"}, stdin, stdout, stdout) }()
	fmt.Fprint(questions, "SELECT 1; SELECT")
	if line, err := bufio.NewReader(answers).ReadString('\n'); line != "1\n" {
		t.Errorf("got %q, %v", line, err)
	}
	fmt.Fprint(questions, " 2 WHERE false")
	if err := questions.Close(); err != nil || <-status != 0 {
		t.Errorf("the second statement failed: %v", err)
	}
}

func TestCompletions(t *testing.T) {
	runner := &script.Runner{Session: engine.New()}
	defer runner.Session.Close()
	if err := runner.Run(t.Context(), "", "CREATE TEMP VIEW orders AS SELECT 1 origin; CREATE TEMP VIEW users AS SELECT 1 org"); err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[[2]string][]string{
		{"SELECT or", "or"}:            {"orders", "org", "origin"},
		{"SELECT OR FROM users", "OR"}: {"orders", "org"},
		{"sel", "sel"}:                 {"SELECT"},
		{"SELECT uppe", "uppe"}:        {"upper"},
	} {
		if got := completions(runner.Session, typed[0], typed[1]); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", typed, got, want)
		}
	}
}

func TestHistoryKeepsOneLine(t *testing.T) {
	if got, want := oneLine("\nSELECT f(1), -- why\n  'a\nb';"), `SELECT f(1), 'a\nb';`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheSavedHistoryHasNoSecrets(t *testing.T) {
	const history = "SELECT 1;\nSET fs.s3a.secret.key=hunter2;\nSET fs.s3a.secret.key;\nCREATE TABLE t OPTIONS (password 'hunter2');\n"
	if got := withoutSecrets(history); got != "SELECT 1;\nSET fs.s3a.secret.key;\n" {
		t.Errorf("got %q", got)
	}
}
