package remote_test

import (
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/backendtest"
	"github.com/glintdf/glint/remote"
	"github.com/glintdf/glint/remote/internal/client"
	"github.com/glintdf/glint/remote/internal/pb"
	"github.com/glintdf/glint/sqlerr"
)

const (
	createUsers = "CREATE OR REPLACE TABLE users AS SELECT id, 'old' name FROM range(4)"
	newUsers    = "SELECT id, 'it''s' name FROM range(2, 6)"
)

type changingCall func(*testing.T, *frame.Session) (frame.Changes, error)

var changingCalls = map[string]changingCall{
	"Delete": func(t *testing.T, s *frame.Session) (frame.Changes, error) {
		return s.ForName("users").Delete(t.Context(), "id > 2 OR id = 0")
	},
	"Update": func(t *testing.T, s *frame.Session) (frame.Changes, error) {
		set := map[string]expr.ColumnOrValue{"name": "'; --", "id": expr.Col("id").Add(10)}
		return s.ForName("users").Update(t.Context(), expr.Col("id").Lt(2), set)
	},
	"Upsert": func(t *testing.T, s *frame.Session) (frame.Changes, error) {
		return s.SQL(newUsers).Write().Upsert(t.Context(), "users", "id")
	},
	"MergeInto": func(t *testing.T, s *frame.Session) (frame.Changes, error) {
		return s.SQL(newUsers).As("u").MergeInto("users", "users.id = u.id").
			WhenNotMatchedBySource("id = 0").Update(map[string]expr.ColumnOrValue{"name": nil}).
			WhenMatched("u.id = 2 OR u.id = 3", "users.id > 2").Delete().
			WhenNotMatched().Insert(map[string]expr.ColumnOrValue{"id": expr.Col("id").Mul(2)}).
			WhenMatched().UpdateAll().
			Merge(t.Context())
	},
}

// Spark comes without a format whose rows can change. So a local session runs the SQL that a server gets.
func TestChangesAreSentAsSQLThatMeansTheSame(t *testing.T) {
	local, err := frame.NewSession(frame.Warehouse(t.TempDir()))
	must(t, err)
	defer local.Close()
	url := serve(t, func(method string, stream grpc.ServerStream) error {
		if method != "ExecutePlan" {
			return stream.SendMsg(&pb.Empty{})
		}
		request := &pb.ExecuteRequest{}
		if err := stream.RecvMsg(request); err != nil {
			return err
		}
		statement := request.Plan.Command.Statement.Input
		if with := statement.WithRelations; with != nil {
			if err := local.Exec(t.Context(), "CREATE TEMP VIEW "+with.References[0].Alias.Name+" AS "+newUsers); err != nil {
				return err
			}
			statement = with.Root
		}
		if err := local.Exec(t.Context(), statement.Sql.Text); err != nil {
			return err
		}
		return status.Error(codes.Aborted, "It has run.")
	})
	for name, call := range changingCalls {
		must(t, local.Exec(t.Context(), createUsers))
		_, err := call(t, local)
		must(t, err)
		want := backendtest.Summary(t, local.Table("users").OrderBy("id"))
		must(t, local.Exec(t.Context(), createUsers))
		_, err = call(t, url.session(t))
		expectError(t, err, client.Failed, "It has run.")
		if got := backendtest.Summary(t, local.Table("users").OrderBy("id")); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

// Spark finds every name before it finds that Parquet's rows cannot change.
func (url spark) changesReachTheTable(t *testing.T) {
	s, ctx := url.session(t), t.Context()
	must(t, s.Exec(ctx, "CREATE TABLE users USING parquet AS SELECT id, 'old' name FROM range(4)"))
	for _, call := range changingCalls {
		_, err := call(t, s)
		expectError(t, err, sqlerr.Unsupported, "does not support")
	}
	_, err := s.ForName("users").Delete(ctx, "nope = 1")
	expectError(t, err, sqlerr.UnresolvedColumn, "nope")
	_, err = s.ForName("users").Update(ctx, "id = 1", map[string]expr.ColumnOrValue{"id": expr.SQL("rand(1)")})
	expectError(t, err, remote.Refused, "add rand to")
	rows := s.Table("users").Write()
	expectError(t, rows.Option("txnAppId", "job").InsertInto(ctx, "users"), remote.Refused, "txnAppId")
	expectError(t, rows.Mode(frame.Overwrite).Delta(ctx, t.TempDir()), sqlerr.Condition("DATA_SOURCE_NOT_FOUND"), "delta")
	must(t, s.Exec(ctx, "DROP TABLE users"))
}
