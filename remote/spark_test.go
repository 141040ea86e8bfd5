package remote_test

import (
	"context"
	"errors"
	"flag"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/internal/frametest"
	"github.com/glintdf/glint/internal/sparktest"
	"github.com/glintdf/glint/remote"
)

var seeds = flag.Int("seeds", 2, "random cases for each property")

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectError(t *testing.T, err, condition error, mentions string) {
	t.Helper()
	if !errors.Is(err, condition) || !strings.Contains(err.Error(), mentions) {
		t.Errorf("want %v about %q, got %v", condition, mentions, err)
	}
}

// A spark is the URL of a server that shares this machine's files.
type spark string

func (url spark) session(t *testing.T, options ...frame.Option) *frame.Session {
	t.Helper()
	s, err := remote.Connect(t.Context(), string(url), options...)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// TestOnSpark starts one server for all its subtests, unless GLINT_TEST_SPARK_CONNECT has the URL of one.
func TestOnSpark(t *testing.T) {
	url := spark(os.Getenv("GLINT_TEST_SPARK_CONNECT"))
	var server *exec.Cmd
	if url == "" {
		port := sparktest.FreePort(t)
		server = sparktest.Command(t, "spark-submit", "--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "--master", "local[2]",
			"--conf", "spark.ui.enabled=false", "--conf", "spark.sql.shuffle.partitions=2", "--conf", "spark.sql.catalogImplementation=in-memory",
			"--conf", "spark.sql.codegen.wholeStage=false", "--conf", "spark.sql.adaptive.enabled=false", // Both only slow small queries.
			"--conf", "spark.sql.session.timeZone=America/Lima", "--conf", "spark.sql.ansi.enabled=false", // A session must not inherit these.
			"--conf", "spark.connect.grpc.binding.address=127.0.0.1", "--conf", "spark.connect.grpc.binding.port="+port, "spark-internal")
		sparktest.Serve(t, server, port)
		url = spark("sc://127.0.0.1:" + port)
	}
	open := func(options ...frame.Option) (*frame.Session, error) {
		return remote.Connect(t.Context(), string(url), options...)
	}
	t.Run("Shared", frametest.Suite{Open: open, Seeds: *seeds, Remote: true}.Run)
	t.Run("Programs", url.programsAgree)
	t.Run("Constants", url.constantsKeepTheirValues)
	t.Run("Files", url.filesReadAlike)
	t.Run("Session", url.sessionFeatures)
	t.Run("Cancellation", url.cancellingInterruptsTheJob)
	t.Run("KilledServer", func(t *testing.T) {
		if server == nil {
			t.Skip("the server is not this test's to kill")
		}
		var err error
		var id int64
		for id, err = range frame.Rows[int64](t.Context(), url.session(t).Range(0, 8_000_000)) {
			if id == 1 {
				must(t, server.Process.Kill())
			}
		}
		expectError(t, err, remote.Unavailable, "")
	})
}

func (url spark) cancellingInterruptsTheJob(t *testing.T) {
	s := url.session(t)
	started := make(chan struct{}, 1)
	watched := url.session(t, frame.OnProgress(func(frame.Progress) {
		select {
		case started <- struct{}{}:
		default:
		}
	}))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	go func() {
		<-started
		cancel()
	}()
	// The job takes every core for years, so the next query gets one only if the job has stopped.
	err := watched.SQL("SELECT max(hash(id)) FROM range(0, 1000000000000000000, 1, 64)").Run(ctx)
	expectError(t, err, context.Canceled, "")
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	if n, err := s.Range(0, 5).Count(ctx); n != 5 || err != nil {
		t.Errorf("got %d, %v", n, err)
	}
}
