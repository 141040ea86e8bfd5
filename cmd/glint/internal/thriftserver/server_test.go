package thriftserver

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"log/slog"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	hs2 "github.com/beltran/gohive/hiveserver"

	"github.com/glintdf/glint/cmd/glint/internal/thriftserver/thrifttest"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/endpoint"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// start serves in a new working directory, of which clients may write "open" and read "shown".
func start(t *testing.T, idle, result time.Duration) (_ *engine.Session, address string) {
	t.Chdir(t.TempDir())
	e := engine.New()
	if err := errors.Join(os.Mkdir("open", 0o700), os.Mkdir("shown", 0o700), e.Set("spark.sql.warehouse.dir", "open/warehouse")); err != nil {
		t.Fatal(err)
	}
	if err := e.Confine(engine.AllowedFolders{ReadOnly: []string{"shown"}, Writable: []string{"open"}}); err != nil {
		t.Fatal(err)
	}
	s := &Server{Session: e, Security: endpoint.Security{Password: "p"}, IdleTimeout: idle, ResultTimeout: result, Log: slog.New(slog.DiscardHandler)}
	listener, ended := must(s.Security.Listen("127.0.0.1:0")), make(chan error)
	go func() {
		s.Serve(t.Context(), listener)
		ended <- e.Close()
	}()
	t.Cleanup(func() {
		if err := <-ended; err != nil || e.Pool().Used() != 0 {
			t.Errorf("closed with %v, and %d bytes reserved", err, e.Pool().Used())
		}
	})
	return e, listener.Addr().String()
}

func connect(t *testing.T, address string) *thrifttest.Client {
	return must(thrifttest.Dial(t.Context(), address, "p"))
}

// expect takes statements, each followed by its rows or by a part of its error that starts with [.
func expect(t *testing.T, c *thrifttest.Client, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		got, err := c.Query(t.Context(), pairs[i])
		if want := pairs[i+1]; err == nil && got != want || err != nil && (want == "" || !strings.Contains(err.Error(), want)) {
			t.Errorf("%s: got %q and %v, want %q", pairs[i], got, err, want)
		}
	}
}

func TestSessionsShareOnlyTablesAndTheirCache(t *testing.T) {
	e, address := start(t, time.Hour, time.Hour)
	a, b := connect(t, address), connect(t, address)
	expect(t, a,
		"SELECT true, 1Y, 2S, 3, 4L, 0.1F, 1.50, 'é', X'01', DATE '2024-02-29', array('a'), NULL, CAST(NULL AS INT)",
		`true|1|2|3|4|0.1|1.50|é|[1]|2024-02-29|["a"]|NULL|NULL`,
		"SELECT current_user(), '${env:PATH}';", "tester|${env:PATH}",
		"CREATE TABLE t AS SELECT 1 n", "", "CACHE TABLE t", "", "CACHE TABLE v AS SELECT 2", "",
		"SET x=1", "x|1", "SET glint.memory.limit=1m", "[CANNOT_MODIFY", "SET glint.spill.dir=open", "[CANNOT_MODIFY",
		"SET spark.sql.warehouse.dir=open", "[CANNOT_MODIFY")
	expect(t, b, "SELECT * FROM v", "(42P01)", "SET x", "x|<undefined>", "INSERT INTO t VALUES (2)", "")
	expect(t, a, "SELECT sum(n) FROM t", "3")
	must(thrifttest.Check(a.CloseSession(t.Context(), &hs2.TCloseSessionReq{SessionHandle: a.Session})))
	if entries := e.Runtime.Cache.Entries(); len(entries) != 1 || entries[0].Name != "default.t" {
		t.Errorf("the cache has %v", entries)
	}
	expect(t, b, "SELECT sum(n) FROM t", "3")
	if _, err := thrifttest.Dial(t.Context(), address, "wrong"); err == nil {
		t.Error("a wrong password was admitted")
	}
	if _, err := thrifttest.Open(t.Context(), must(net.Dial("tcp", address)), "p", map[string]string{"set:hiveconf:glint.threads": "9"}); err == nil {
		t.Error("a URL changed the server's setting")
	}
}

func TestClientsStayInAllowedFolders(t *testing.T) {
	_, address := start(t, time.Hour, time.Hour)
	hidden, row := t.TempDir(), []byte(`{"n":1}`)
	if err := errors.Join(os.WriteFile(filepath.Join(hidden, "a.json"), row, 0o600), os.WriteFile("shown/a.json", row, 0o600),
		os.Symlink(hidden, "open/link"), os.Symlink(filepath.Join(hidden, "new"), "open/dangling"),
		os.Mkdir("open/holder", 0o700), os.Symlink(hidden, "open/holder/p=1")); err != nil {
		t.Fatal(err)
	}
	const refused = "[PATH_NOT_ALLOWED]"
	write := func(path string) string { return "INSERT OVERWRITE DIRECTORY '" + path + "' USING json SELECT 2 n" }
	c := connect(t, address)
	expect(t, c, "SELECT * FROM json.`shown/*.json`", "1", write("open/out"), "", "SELECT * FROM json.`open/out`", "2",
		write("shown/out"), refused, write("open/warehouse/t"), refused, write("open"), refused, "CREATE TABLE t (n BIGINT) USING json", "")
	for _, path := range []string{hidden, "file://" + hidden, "open/..", "open/link", "open/link/missing", "open/dangling", "open/holder"} {
		expect(t, c, "SELECT * FROM json.`"+path+"`", refused, write(path), refused,
			"LOAD DATA INPATH '"+path+"' INTO TABLE t", refused, "CREATE TABLE x USING json LOCATION '"+path+"'", refused)
	}
	expect(t, c, "SELECT * FROM json.`s3://bucket/key`", refused, write("s3://bucket/key"), refused,
		"CREATE TABLE x (n INT) LOCATION 's3://bucket/key'", refused, "CREATE TABLE x LOCATION 's3://bucket/key' AS SELECT 1 n", refused)
	if left := must(os.ReadDir(hidden)); len(left) != 1 {
		t.Errorf("the hidden folder has %v", left)
	}
}

func TestPagesCancellationAndTimeOuts(t *testing.T) {
	_, address := start(t, time.Hour, time.Hour)
	c, ctx := connect(t, address), t.Context()
	const endless, silent = "SELECT id FROM range(1000000000000000)", "SELECT max(hash(id)) FROM range(1000000000000000)"
	op := must(c.Start(ctx, endless))
	if rows := append(must(c.Fetch(ctx, op, 5000)), must(c.Fetch(ctx, op, 300001))...); len(rows) != 305001 || rows[305000] != "305000" {
		t.Errorf("got %d rows", len(rows))
	}
	for _, op := range []*hs2.TOperationHandle{op, must(c.Start(ctx, silent))} {
		must(c.CancelOperation(ctx, &hs2.TCancelOperationReq{OperationHandle: op}))
		if state := must(c.GetOperationStatus(ctx, &hs2.TGetOperationStatusReq{OperationHandle: op})).GetOperationState(); state != hs2.TOperationState_CANCELED_STATE {
			t.Errorf("got %v", state)
		}
	}
	_, err := thrifttest.Check(c.ExecuteStatement(ctx, &hs2.TExecuteStatementReq{SessionHandle: c.Session, Statement: silent, QueryTimeout: 1}))
	if err == nil || !strings.Contains(err.Error(), "QUERY_TIMED_OUT") {
		t.Errorf("got %v", err)
	}

	_, address = start(t, time.Second, time.Millisecond)
	c = connect(t, address)
	op = must(c.Start(ctx, endless))
	for message := ""; !strings.Contains(message, "ABANDONED"); time.Sleep(time.Millisecond) {
		message = must(c.GetOperationStatus(ctx, &hs2.TGetOperationStatusReq{OperationHandle: op})).GetErrorMessage()
	}
	must(io.ReadAll(c)) // until the server closes the idle connection
}

func TestMetadata(t *testing.T) {
	_, address := start(t, time.Hour, time.Hour)
	c, ctx := connect(t, address), t.Context()
	expect(t, c, "CREATE TABLE a_b (n DECIMAL(5,2))", "", "CREATE VIEW axb AS SELECT 1 m", "", "CREATE TEMP VIEW v AS SELECT 'x' s", "")
	pattern := new(hs2.TPatternOrIdentifier(`A\_%`))
	for want, op := range map[string]*hs2.TOperationHandle{
		"default|":            must(c.GetSchemas(ctx, &hs2.TGetSchemasReq{SessionHandle: c.Session})).OperationHandle,
		"|default|axb|VIEW|":  must(c.GetTables(ctx, &hs2.TGetTablesReq{SessionHandle: c.Session})).OperationHandle,
		"n|3|DECIMAL(5,2)|5|": must(c.GetColumns(ctx, &hs2.TGetColumnsReq{SessionHandle: c.Session, TableName: pattern})).OperationHandle,
		"|v|s|12|STRING|":     must(c.GetColumns(ctx, &hs2.TGetColumnsReq{SessionHandle: c.Session})).OperationHandle,
		"|upper|":             must(c.GetFunctions(ctx, &hs2.TGetFunctionsReq{SessionHandle: c.Session, FunctionName: "up%"})).OperationHandle,
		"BIGINT|-5|19|":       must(c.GetTypeInfo(ctx, &hs2.TGetTypeInfoReq{SessionHandle: c.Session})).OperationHandle,
	} {
		if got := must(c.All(ctx, op)); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q in it", got, want)
		}
	}
	if got := must(c.All(ctx, must(c.GetCatalogs(ctx, &hs2.TGetCatalogsReq{SessionHandle: c.Session})).OperationHandle)); got != "" {
		t.Errorf("got the catalogs %q", got)
	}
}

const callWithoutRequest = "\x80\x01\x00\x01\x00\x00\x00\x07GetInfo\x00\x00\x00\x01\x00"

func TestBadFrameClosesOnlyItsConnection(t *testing.T) {
	_, address := start(t, time.Hour, time.Hour)
	good := connect(t, address)
	for _, frame := range []string{"\x7f\xff\xff\xff", "\x00\x00\x00\x00", "\x00\x00\x00\x04junk", "\x00\x00\x00\x14" + callWithoutRequest} {
		bad := connect(t, address)
		must(io.WriteString(bad, frame))
		if reply := must(io.ReadAll(bad)); len(reply) > 0 {
			t.Errorf("%q was answered with %q", frame, reply)
		}
		expect(t, good, "SELECT 1", "1")
	}
}

func FuzzSignIn(f *testing.F) {
	f.Add(thrifttest.Greeting("me", "secret"))
	f.Add([]byte(callWithoutRequest))
	f.Fuzz(func(t *testing.T, sent []byte) {
		_, err := checkCredentials(bytes.NewReader(sent), endpoint.Security{Password: "secret"})
		if err == nil && !bytes.Contains(sent, []byte("\x00secret")) {
			t.Error("admitted without the password")
		}
	})
}

// FuzzCall sends one call on a connection that has no session yet.
func FuzzCall(f *testing.F) {
	f.Add([]byte(callWithoutRequest))
	for method, args := range map[string]thrift.TStruct{
		"OpenSession":  &hs2.TCLIServiceOpenSessionArgs{Req: &hs2.TOpenSessionReq{Configuration: map[string]string{"set:hiveconf:x": "1", "use:database": "default"}}},
		"CloseSession": &hs2.TCLIServiceCloseSessionArgs{Req: &hs2.TCloseSessionReq{SessionHandle: &hs2.TSessionHandle{SessionId: &hs2.THandleIdentifier{GUID: []byte("a")}}}},
	} {
		call := thrift.NewTMemoryBuffer()
		if err := thrift.NewTStandardClient(nil, nil).Send(f.Context(), thrift.NewTBinaryProtocolConf(call, nil), 1, method, args); err != nil {
			f.Fatal(err)
		}
		f.Add(call.Bytes())
	}
	e := engine.New()
	warehouse := f.TempDir()
	if err := e.Set("spark.sql.warehouse.dir", warehouse); err != nil {
		f.Fatal(err)
	}
	if err := e.Confine(engine.AllowedFolders{}); err != nil {
		f.Fatal(err)
	}
	s := &Server{Session: e, IdleTimeout: time.Hour, ResultTimeout: time.Hour, Log: slog.New(slog.DiscardHandler)}
	f.Fuzz(func(t *testing.T, call []byte) {
		c := s.newConnection("tester")
		defer c.close()
		reply, err := answer(t.Context(), hs2.NewTCLIServiceProcessor(c), bytes.NewBuffer(call))
		if err == nil && int(binary.BigEndian.Uint32(reply)) != len(reply)-4 {
			t.Errorf("the reply %q is not one frame", reply)
		}
	})
}

func TestADisconnectCancelsAndIsNoFailure(t *testing.T) {
	e, address := start(t, time.Hour, time.Hour)
	outcome := make(chan error, 1)
	e.Runtime.Hooks = []engine.Hook{func(context.Context, *engine.Activity) func(engine.Stats) {
		return func(stats engine.Stats) { outcome <- stats.Err }
	}}
	c := connect(t, address)
	must(c.Start(t.Context(), "SELECT id FROM range(1000000000000000)"))
	if err := c.Close(); err != nil {
		t.Fatal(err)
	}
	if err := <-outcome; !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "connection closed") {
		t.Errorf("got %v", err)
	}
}
