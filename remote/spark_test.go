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
	"github.com/glintdf/glint/frame/backendtest"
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

func (url spark) session(t testing.TB, options ...frame.Option) *frame.Session {
	t.Helper()
	s, err := remote.Connect(t.Context(), string(url), options...)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// start runs a server, unless GLINT_TEST_SPARK_CONNECT has the URL of one.
func start(t testing.TB, args ...string) (spark, *exec.Cmd) {
	if url := os.Getenv("GLINT_TEST_SPARK_CONNECT"); url != "" {
		return spark(url), nil
	}
	port := sparktest.FreePort(t)
	for _, setting := range []string{
		"ui.enabled=false", "sql.catalogImplementation=in-memory", "connect.grpc.binding.address=127.0.0.1", "connect.grpc.binding.port=" + port,
		"sql.shuffle.partitions=2", "sql.codegen.wholeStage=false", "sql.adaptive.enabled=false", // These suit small queries.
		"sql.session.timeZone=America/Lima", "sql.ansi.enabled=false", // A session must not inherit these.
	} {
		args = append(args, "--conf", "spark."+setting)
	}
	server := sparktest.Command(t, "spark-submit", append(args,
		"--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "--master", "local[2]", "spark-internal")...)
	sparktest.Serve(t, server, port)
	return spark("sc://127.0.0.1:" + port), server
}

func TestOnSpark(t *testing.T) {
	url, server := start(t)
	open := func(options ...frame.Option) (*frame.Session, error) {
		return remote.Connect(t.Context(), string(url), options...)
	}
	t.Run("Shared", backendtest.Suite{Open: open, Seeds: *seeds, Remote: true}.Run)
	t.Run("Programs", url.programsAgree)
	t.Run("Constants", url.constantsKeepTheirValues)
	t.Run("Files", url.filesReadAlike)
	t.Run("Session", url.sessionFeatures)
	t.Run("Differences", url.differencesAreRefused)
	t.Run("Overwrites", url.overwritesLoseNothing)
	t.Run("Changes", url.changesReachTheTable)
	t.Run("Views", url.viewsSeeNewFiles)
	t.Run("Queries", url.queriesAgree)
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
