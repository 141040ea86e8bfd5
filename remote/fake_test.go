package remote_test

// These tests need no Spark. They use a server that does as each of them says.

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http/httptest"
	"path"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/logical"
	"github.com/glintdf/glint/remote"
	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/sqlerr"
)

// A handler answers a call whose request has been read.
type handler func(method string, stream grpc.ServerStream) error

func newFake(handle handler) *grpc.Server {
	return grpc.NewServer(grpc.UnknownServiceHandler(func(_ any, stream grpc.ServerStream) error {
		request := &pb.Empty{}
		if err := stream.RecvMsg(request); err != nil {
			return err
		}
		method, _ := grpc.MethodFromServerStream(stream)
		return handle(path.Base(method), replaying{stream, request.ProtoReflect().GetUnknown()})
	}))
}

// replaying lets a handler decode the request.
type replaying struct {
	grpc.ServerStream
	request []byte
}

func (r replaying) RecvMsg(into any) error { return proto.Unmarshal(r.request, into.(proto.Message)) }

func serve(t testing.TB, handle handler) spark {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	server := newFake(handle)
	go server.Serve(listener) //nolint:errcheck // It ends when it is stopped.
	t.Cleanup(server.Stop)
	return spark("sc://" + listener.Addr().String())
}

func TestRefusalsComeBeforeAnyCall(t *testing.T) {
	var calls atomic.Int64
	url := serve(t, func(method string, stream grpc.ServerStream) error {
		calls.Add(1)
		if method == "ExecutePlan" {
			return status.Error(codes.InvalidArgument, "The plan was not refused.")
		}
		return stream.SendMsg(&pb.Empty{})
	})
	s := url.session(t)
	must(t, s.RegisterFunc("twice", func(n int64) int64 { return 2 * n }))
	must(t, s.RegisterFunc("upper", strings.ToUpper))
	// Translating this would run a statement and inspect a file.
	df := s.SQL("SHOW TABLES").CrossJoin(s.ReadCSV("a.csv")).Filter("id > 1")
	doubled, deep := df, df
	for i := range 600 {
		if deep = deep.Distinct(); i < 60 {
			doubled = doubled.Union(doubled)
		}
	}
	before := calls.Load()
	for mentions, df := range map[string]*frame.DataFrame{
		"function `twice`": df.Select(expr.Func("twice", "id")),
		"function `upper`": df.Filter("upper(name) = 'A'"),
		"function `TWICE`": df.Union(s.SQL("SELECT `TWICE` (1)")),
		"`twice` cannot":   df.Filter(expr.SQL("id IN (SELECT twice(1))")),
		"format `arrow`":   df.Union(s.ReadArrow("a.arrow")),
		"`skipRows`":       df.Union(s.Read().Option("skipRows", 2).CSV("a.csv")),
		"add sample to":    df.Sample(0.5, 1),
		"add rand to":      df.Select("random(7)"),
		"add uuid to":      df.Filter(expr.SQL("id IN (SELECT uuid(1))")),
		"add rollup to":    s.SQL("CREATE TABLE t AS SELECT a FROM u GROUP BY CUBE(a)"),
		"add in-subquery":  df.Union(s.SQL("SELECT 1 IN (SELECT NULL)")),
		"add mode to":      df.Union(s.SQL("SELECT mode(a) FROM t")),
		"add split to":     df.Select("split(a, ',*')"),
		"add date_format":  df.Select("date_format(a, 'HH z')"),
		"add malformed to": df.Union(s.Read().Option("mode", "permissive").JSON("a.json")),
		"add tables to":    s.SQL("CREATE TABLE t (a int) USING csv"),
		"add overwrite to": s.SQL("INSERT OVERWRITE t SELECT TRANSFORM (a) USING 'cat' FROM u"),
		"timestamp(9)":     df.Select(expr.Col("at").Cast("timestamp(9)")),
		"go_func":          df.Select(frame.Apply(strings.ToUpper, "name")),
		"MapBatches":       df.MapBatches(func(rows []struct{ ID int }) []struct{ ID int } { return rows }),
		"Column.In with":   df.Filter(expr.Col("id").In(s.Range(0, 1))),
		"'DAY); --'":       df.Select(expr.Func("timestampadd", expr.Lit("DAY); --"), 1, "t")),
		"AsOfJoin":         df.AsOfJoin(df, frame.AsOf{On: "id"}),
		"ASOF JOIN":        df.Union(s.SQL("SELECT * FROM a ASOF JOIN b USING (t)")),
		"QUALIFY":          df.Union(s.SQL("SELECT * FROM a QUALIFY rank() OVER (ORDER BY t) = 1")),
		"more than an int": df.Limit(1 << 40),
		"plan node":        df.Union(s.FromPlan(logical.OneRow())),
		"120 MiB":          df.Union(s.FromColumns("a", []string{strings.Repeat("x", 61<<20)}, "b", []string{strings.Repeat("x", 61<<20)})),
		"repeated parts":   doubled,
		"A chain":          deep,
	} {
		expectError(t, df.Run(t.Context()), remote.Refused, mentions)
	}
	if err := df.Union(s.Read().Option("heder", true).CSV("a.csv")).Run(t.Context()); !strings.Contains(fmt.Sprint(err), "heder") {
		t.Errorf("got %v", err)
	}
	_, err := remote.Connect(t.Context(), string(url), frame.OptimizerRule(logical.Rule{}))
	expectError(t, err, remote.Refused, "OptimizerRule")
	if n := calls.Load() - before; n > 0 {
		t.Errorf("the server got %d calls", n)
	}
}

func TestAResultIsWholeOnlyIfTheServerSaysSo(t *testing.T) {
	for name, c := range map[string]struct {
		reattached func(grpc.ServerStream) error
		want       error
	}{
		"whole": {func(s grpc.ServerStream) error { return s.SendMsg(&pb.ExecuteResponse{Complete: &pb.Empty{}}) }, nil},
		"forgotten": {func(grpc.ServerStream) error {
			return status.Error(codes.Internal, "[INVALID_HANDLE.OPERATION_NOT_FOUND] Gone.")
		}, sqlerr.Condition("INVALID_HANDLE")},
		"damaged": {func(s grpc.ServerStream) error {
			return s.SendMsg(&pb.ExecuteResponse{Batch: &pb.ExecuteResponse_Batch{Rows: 3, Data: []byte{4, 0, 0, 0, 1, 2}}})
		}, sqlerr.Condition("CONNECT")},
	} {
		t.Run(name, func(t *testing.T) {
			s := serve(t, func(method string, stream grpc.ServerStream) error {
				if method == "ReattachExecute" {
					return c.reattached(stream)
				}
				return stream.SendMsg(&pb.Empty{})
			}).session(t)
			if err := s.Range(0, 3).Collect(t.Context(), new([][]any)); c.want == nil {
				must(t, err)
			} else {
				expectError(t, err, c.want, "")
			}
		})
	}
}

func TestCancellingBeforeAnyResponseInterrupts(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var interrupts atomic.Int64
	s := serve(t, func(method string, stream grpc.ServerStream) error {
		switch {
		case method == "ExecutePlan":
			cancel()
			<-stream.Context().Done()
		case method == "Interrupt" && interrupts.Add(1) > 1: // The first comes too early.
			return stream.SendMsg(&pb.InterruptResponse{Interrupted: []string{"it"}})
		}
		return stream.SendMsg(&pb.Empty{})
	}).session(t)
	expectError(t, s.Range(0, 3).Run(ctx), context.Canceled, "")
	must(t, s.Close())
	if n := interrupts.Load(); n != 2 {
		t.Errorf("%d interrupts", n)
	}
	expectError(t, s.Range(0, 3).Run(t.Context()), sqlerr.SessionClosed, "")
}

func TestTokenAndTLS(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("SSL_CERT_FILE adds an authority only on Linux")
	}
	server := httptest.NewUnstartedServer(newFake(func(_ string, stream grpc.ServerStream) error {
		headers, _ := metadata.FromIncomingContext(stream.Context())
		if got := fmt.Sprint(headers["authorization"], headers["x-cluster"]); got != "[Bearer right;token] [blue]" {
			return status.Error(codes.Unauthenticated, "not accepted: "+got)
		}
		return stream.SendMsg(&pb.Empty{})
	}))
	server.EnableHTTP2 = true
	server.StartTLS()
	t.Cleanup(server.Close)
	t.Setenv("SSL_CERT_FILE", file(t, "authority.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))))
	url := "sc://" + server.Listener.Addr().String()

	spark(url + "/;use_ssl=true;token=right%3Btoken;X-Cluster=blue").session(t)
	for url, want := range map[string]error{
		url + "/;use_ssl=true;token=s3cret": remote.Denied,
		url + "/;token=s3cret":              remote.Unavailable,
		url + "/?token=s3cret":              sqlerr.Condition("INVALID_CONNECT_URL"),
		strings.Replace(url, "127.0.0.1", "localhost", 1) + "/;use_ssl=true;token=s3cret": remote.Unavailable, // not the certificate's name
	} {
		_, err := remote.Connect(t.Context(), url)
		if expectError(t, err, want, ""); strings.Contains(fmt.Sprintf("%v %#v", err, err), "s3cret") {
			t.Errorf("the token shows in %v", err)
		}
	}
}

// FuzzSQL has any text translated, for a server that accepts everything and has no rows.
func FuzzSQL(f *testing.F) {
	for _, text := range []string{
		"SELECT ?, array_distinct(a) FROM csv.`a/b` NATURAL JOIN parquet.`c.d`", "INSERT OVERWRITE t PARTITION (a) SELECT split(?, 'x*')",
		"CREATE TEMP VIEW v USING json OPTIONS (path 'a')", "WITH t AS (SELECT ? a) SELECT a IN (FROM t) FROM t GROUP BY CUBE(a)", "USE ?:", ":0",
	} {
		f.Add(text)
	}
	url := serve(f, func(method string, stream grpc.ServerStream) error {
		if method == "ExecutePlan" {
			return stream.SendMsg(&pb.ExecuteResponse{Complete: &pb.Empty{}})
		}
		return stream.SendMsg(&pb.Empty{})
	})
	s := url.session(f)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := s.SQL(text, []string{"'"}).Schema(t.Context()); errors.Is(err, sqlerr.Internal) {
			t.Error(err)
		}
	})
}
