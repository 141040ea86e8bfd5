package main

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/glintdf/glint/cmd/glint/internal/thriftserver/thrifttest"
	"github.com/glintdf/glint/internal/sparktest"
)

var soak = flag.Duration("soak", 0, "how long the clients of TestFiftyClients go on after their first round")

const password = "open-sesame"

// TestMain lets the test binary stand in for the command.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "serve" {
		main()
	}
	m.Run()
}

func serve(t *testing.T, warehouse string, flags ...string) (_ *os.Process, address string) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), self, "serve", "--listen", "127.0.0.1:0", "--monitor", "127.0.0.1:0",
		"--warehouse", warehouse, "--conf", "glint.memory.limit=1g")
	cmd.Args, cmd.Env = append(cmd.Args, flags...), append(os.Environ(), "GLINT_PASSWORD="+password)
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // It is killed.
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		if _, url, found := strings.Cut(lines.Text(), "jdbc:hive2://"); found {
			address, _, _ = strings.Cut(url, "/")
			return cmd.Process, address
		}
		t.Log(lines.Text())
	}
	t.Fatal("the server printed no URL")
	return nil, ""
}

func mustSQL(t *testing.T, warehouse string, args ...string) string {
	t.Helper()
	out, messages, status := glintSQL("", append(args, "--warehouse", warehouse)...)
	if status != 0 {
		t.Fatal(messages)
	}
	return out
}

// walkThrough returns a file of the example, and the rows that Spark gives for its report.
func walkThrough(t *testing.T) (file func(string) string, answers []string) {
	folder, err := filepath.Abs("../../examples/server")
	text, readErr := os.ReadFile(filepath.Join(folder, "answers.txt"))
	if err != nil || readErr != nil {
		t.Fatal(err, readErr)
	}
	return func(name string) string { return filepath.Join(folder, name) }, strings.Split(strings.TrimSpace(string(text)), "\n")
}

func checkReport(t *testing.T, out string, answers []string) {
	t.Helper()
	rows := slices.DeleteFunc(strings.Split(out, "\n"), func(line string) bool { return !strings.HasPrefix(line, "200") })
	if len(rows) == len(answers) {
		slices.Sort(rows[5:10]) // SORT BY promises no total order.
	}
	if !slices.Equal(rows, answers) || strings.Count(out, "best") != 1 || strings.Count(out, "tbstockdetail") != 2 {
		t.Errorf("got\n%s\nwant the rows\n%s", out, strings.Join(answers, "\n"))
	}
}

func TestWalkThroughInTheCommand(t *testing.T) {
	file, answers := walkThrough(t)
	checkReport(t, mustSQL(t, t.TempDir(), "-i", file("tables.sql"), "-f", file("report.sql")), answers)
}

func TestWalkThroughInBeelineAndPyHive(t *testing.T) {
	sparktest.Home(t)
	file, answers := walkThrough(t)
	_, address := serve(t, t.TempDir())
	checkReport(t, sparktest.Output(t, sparktest.Command(t, "beeline", "-u", "jdbc:hive2://"+address, "-n", "me", "-p", password,
		"--silent=true", "--outputformat=tsv2", "-i", file("tables.sql"), "-f", file("report.sql"))), answers)

	if err := exec.Command("python", "-c", "import pyhive, thrift_sasl").Run(); err != nil {
		t.Skip("python has no PyHive; .ci/with-spark installs it")
	}
	python := exec.Command("python", file("client.py"), strings.TrimPrefix(address, "127.0.0.1:"))
	python.Env = append(os.Environ(), "GLINT_PASSWORD="+password)
	if got, want := sparktest.Output(t, python), strings.Join(answers[:5], "\n")+"\n"; got != want {
		t.Errorf("PyHive got\n%s\nwant\n%s", got, want)
	}
}

func TestServeOverTLS(t *testing.T) {
	lender := httptest.NewTLSServer(nil) // for its certificate
	defer lender.Close()
	key, err := x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)
	if err != nil {
		t.Fatal(err)
	}
	inFolder(t, map[string]string{
		"cert": string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: lender.Certificate().Raw})),
		"key":  string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})),
	})
	_, address := serve(t, "warehouse", "--tls-cert", "cert", "--tls-key", "key")
	trusted := x509.NewCertPool()
	trusted.AddCert(lender.Certificate())
	socket, err := tls.Dial("tcp", address, &tls.Config{RootCAs: trusted})
	if err != nil {
		t.Fatal(err)
	}
	c, err := thrifttest.Open(t.Context(), socket, password, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
	if got, err := c.Query(t.Context(), "SELECT 1"); got != "1" || err != nil {
		t.Errorf("got %q and %v", got, err)
	}
}

func TestKilledServerKeepsAcknowledgedRows(t *testing.T) {
	const writers, rows = 3, 500
	warehouse := t.TempDir()
	mustSQL(t, warehouse, "-e", "CREATE TABLE t (batch INT, id BIGINT)")
	server, address := serve(t, warehouse)
	acknowledged := make(chan int)
	var clients sync.WaitGroup
	for writer := range writers {
		clients.Go(func() {
			c, err := thrifttest.Dial(t.Context(), address, password)
			for batch := writer; err == nil; batch += writers {
				if _, err = c.Query(t.Context(), fmt.Sprintf("INSERT INTO t SELECT %d, id FROM range(%d)", batch, rows)); err == nil {
					acknowledged <- batch
				}
			}
		})
	}
	go func() {
		clients.Wait()
		close(acknowledged)
	}()
	var want []string
	for batch := range acknowledged {
		if want = append(want, fmt.Sprintf("%d\t%d", batch, rows)); len(want) == 20 {
			if err := server.Kill(); err != nil {
				t.Fatal(err)
			}
		}
	}
	got := strings.Split(strings.TrimSpace(mustSQL(t, warehouse, "-e", "SELECT batch, count(*) FROM t GROUP BY batch")), "\n")
	lost := slices.ContainsFunc(want, func(batch string) bool { return !slices.Contains(got, batch) })
	partial := slices.ContainsFunc(got, func(batch string) bool { return !strings.HasSuffix(batch, fmt.Sprint("\t", rows)) })
	if len(want) < 20 || lost || partial {
		t.Errorf("acknowledged %q, but the table has %q", want, got)
	}
}

func TestFiftyClients(t *testing.T) {
	warehouse := t.TempDir()
	mustSQL(t, warehouse, "-e", "CREATE TABLE t AS SELECT id, id % 10 AS k FROM range(10000)")
	server, address := serve(t, warehouse)
	end := time.Now().Add(*soak)
	var clients sync.WaitGroup
	for client := range 50 {
		clients.Go(func() {
			for more := true; more; more = time.Now().Before(end) {
				if err := mixedRound(t.Context(), address, client); err != nil {
					t.Error(err)
					return
				}
				time.Sleep(min(time.Second, *soak))
			}
		})
	}
	for ; time.Now().Before(end); time.Sleep(*soak / 8) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Pid)) // only Linux tells
		_, resident, _ := strings.Cut(string(status), "VmRSS:")
		t.Logf("resident: %.12s", resident)
	}
	clients.Wait()
}

func mixedRound(ctx context.Context, address string, n int) error {
	c, err := thrifttest.Dial(ctx, address, password)
	if err != nil {
		return err
	}
	defer c.Close()
	// In a soak, fifty of these at once need several times the memory limit.
	groups := 1000
	if *soak > 0 {
		groups = 2_000_000
	}
	for _, step := range [][2]string{
		{fmt.Sprintf("SELECT count(DISTINCT concat('a longer key ', id)) FROM range(%d)", groups), fmt.Sprint(groups)},
		{fmt.Sprintf("CREATE TEMP VIEW mine AS SELECT * FROM t WHERE id <= %d", n), ""},
		{"CACHE TABLE " + []string{"t", "mine"}[n%2], ""},
		{"SELECT sum(id) FROM mine", fmt.Sprint(n * (n + 1) / 2)},
		{"SELECT count(*), count(DISTINCT a.id) FROM t a JOIN t b USING (id)", "10000|10000"},
		{"SELECT max(r) FROM (SELECT rank() OVER (PARTITION BY k ORDER BY id) r FROM t)", "1000"},
		{"SELECT id FROM t ORDER BY id DESC LIMIT 2", "9999\n9998"},
	} {
		if got, err := c.Query(ctx, step[0]); err != nil || got != step[1] {
			return fmt.Errorf("%s: got %q and %w, want %q", step[0], got, err, step[1])
		}
	}
	return nil
}

func dial(t *testing.T, address string) *thrifttest.Client {
	c, err := thrifttest.Dial(t.Context(), address, password)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAClientCannotOutlastTheStatementTimeout(t *testing.T) {
	_, address := serve(t, t.TempDir(), "--statement-timeout", "200ms")
	c := dial(t, address)
	for statement, want := range map[string]string{
		"SET spark.sql.thriftServer.queryTimeout=0": "CANNOT_MODIFY_CONFIG", "SELECT max(hash(id)) FROM range(1000000000000000)": "QUERY_TIMED_OUT",
	} {
		if _, err := c.Query(t.Context(), statement); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gave %v", statement, err)
		}
	}
}

func TestSIGTERMDrains(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no SIGTERM")
	}
	const rows = 500_000 // more than the server runs ahead
	for timeout, query := range map[string]string{"1h": fmt.Sprintf("SELECT id FROM range(%d)", rows), "1s": "SELECT id FROM range(1000000000000000)"} {
		server, address := serve(t, t.TempDir(), "--drain-timeout", timeout)
		c, ctx := dial(t, address), t.Context()
		op, err := c.Start(ctx, query)
		if err = cmp.Or(err, server.Signal(syscall.SIGTERM)); err != nil {
			t.Fatal(err)
		}
		for err == nil {
			_, err = c.Query(ctx, "SELECT 1")
		}
		if !strings.Contains(err.Error(), "SERVER_SHUTTING_DOWN") {
			t.Fatalf("a new statement gave %v", err)
		}
		if timeout == "1h" {
			if got, err := c.Fetch(ctx, op, rows+1); len(got) != rows || err != nil {
				t.Errorf("the running query gave %d rows, and %v", len(got), err)
			}
		}
		if state, err := server.Wait(); err != nil || !state.Success() {
			t.Errorf("with %s the server ended with %v, %v", timeout, state, err)
		}
	}
}
