package monitor_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/monitor"
)

func start(t *testing.T, options monitor.Options) *monitor.Page {
	options.Address = "127.0.0.1:0"
	page, err := monitor.Start(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := page.Close(); err != nil {
			t.Error(err)
		}
	})
	return page
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func watched(t *testing.T, page *monitor.Page, options ...frame.Option) *frame.Session {
	s, err := frame.NewSession(append(options, page.Watch(), frame.SpillDir(t.TempDir()))...)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

// ask takes headers as names and values in turn.
func ask(t *testing.T, method, url, password string, headers ...string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, url, nil)
	must(t, err)
	request.SetBasicAuth("me", password)
	for header := range slices.Chunk(headers, 2) {
		request.Header.Set(header[0], header[1])
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	text, err := io.ReadAll(response.Body)
	must(t, errors.Join(err, response.Body.Close()))
	return response.StatusCode, string(text)
}

func TestWhoIsAdmitted(t *testing.T) {
	guarded, open := start(t, monitor.Options{}), start(t, monitor.Options{NoAuth: true})
	for _, c := range []struct {
		url, password, host string
		status              int
	}{
		{guarded.URL(), "", "", 401},
		{guarded.URL() + "state", "wrong", "", 401},
		{guarded.URL() + "state", guarded.Password(), "", 200},
		{guarded.URL() + "metrics", "", "", 401},
		{guarded.URL() + "health", "", "", 200},
		{open.URL(), "", "", 200},
		{open.URL() + "state", "", "other.example", 403},
	} {
		if status, _ := ask(t, "GET", c.url, c.password, "Host", c.host); status != c.status {
			t.Errorf("%+v: got %d", c, status)
		}
	}
}

func TestHealthTellsOnlyWhetherToSendWork(t *testing.T) {
	page := start(t, monitor.Options{})
	if status, body := ask(t, "GET", page.URL()+"health", ""); status != 200 || body != "ok\n" {
		t.Errorf("got %d, %q", status, body)
	}
	page.Drain()
	if status, body := ask(t, "GET", page.URL()+"health", ""); status != 503 || body != "draining\n" {
		t.Errorf("got %d, %q", status, body)
	}
}

func TestMetrics(t *testing.T) {
	page := start(t, monitor.Options{})
	s := watched(t, page, frame.MemoryLimit(64<<20))
	must(t, s.Range(0, 7).Run(t.Context()))
	must(t, s.Range(0, 5).Run(t.Context()))
	if err := s.Exec(t.Context(), "SELECT missing"); err == nil {
		t.Fatal("the query did not fail")
	}
	_, body := ask(t, "GET", page.URL()+"metrics", page.Password())
	for _, want := range []string{
		`glint_queries_total{outcome="finished"} 2`, `glint_queries_total{outcome="failed"} 1`, "glint_queries_running 0", "glint_query_rows_total 12",
		`glint_query_duration_seconds_bucket{le="600"} 3`, "glint_query_duration_seconds_count 3", "glint_memory_limit_bytes 67108864",
	} {
		if !strings.Contains(body, "\n"+want+"\n") {
			t.Errorf("there is no %s", want)
		}
	}
	wellFormed := regexp.MustCompile(`^(# (HELP|TYPE) glint_\w+ .+|glint_\w+(\{\w+="[^"]+"\})? [\d.]+)\n$`)
	for line := range strings.Lines(body) {
		if !wellFormed.MatchString(line) {
			t.Errorf("got the line %q", line)
		}
	}
}

func TestSecretsAreNotShown(t *testing.T) {
	page := start(t, monitor.Options{})
	s := watched(t, page)
	for _, text := range []string{
		"SET fs.s3a.secret.key=hunter2", "SET fs.s3a.secret.key hunter2", "CREATE TEMP VIEW v USING csv OPTIONS (password 'hunter2' oops)",
		"SELECT * FROM csv.`unknown://me:hunter2@shop/a.csv`", "SELECT * FROM (SELECT string(id) password FROM range(3)) WHERE password = 'hunter2'",
	} {
		_ = s.Exec(t.Context(), text) // Some fail, and their errors must not tell either.
		if _, state := ask(t, "GET", page.URL()+"state", page.Password()); strings.Contains(state, "hunter2") || !strings.Contains(state, "redacted") {
			t.Errorf("after %s the state is %s", text, state)
		}
	}
}

const endless = "SELECT max(hash(id)) FROM range(1000000000000000)"

// background runs a query until it is stopped, and returns its id and the way to wait for its error.
func background(t *testing.T, page *monitor.Page, query string, options ...frame.Option) (id string, wait func() error) {
	started, ended := make(chan int64, 1), make(chan error, 1)
	s := watched(t, page, append(options, frame.Threads(1), frame.OnQuery(func(_ context.Context, q frame.QueryInfo) func(frame.QueryStats) {
		started <- q.ID
		return nil
	}))...)
	go func() { ended <- s.Exec(t.Context(), query) }()
	return fmt.Sprint(<-started), func() error { return <-ended }
}

func TestOnlyThePageCanStopAQuery(t *testing.T) {
	page := start(t, monitor.Options{})
	id, wait := background(t, page, endless)
	url, action := page.URL()+"stop?query="+id, []string{"Glint-Action", "stop"}
	for _, c := range []struct {
		method, password string
		headers          []string
		status           int
	}{
		{"GET", page.Password(), action, 405},
		{"POST", "wrong", action, 401},
		{"POST", page.Password(), nil, 403}, // as a form would send it
		{"POST", page.Password(), append(action, "Origin", "https://other.example"), 403},
		{"POST", page.Password(), append(action, "Sec-Fetch-Site", "same-site"), 403},
		{"POST", page.Password(), action, 204},
	} {
		if status, _ := ask(t, c.method, url, c.password, c.headers...); status != c.status {
			t.Fatalf("%+v: got %d", c, status)
		}
	}
	if err := wait(); !errors.Is(err, context.Canceled) || !strings.Contains(err.Error(), "monitoring page") {
		t.Errorf("got %v", err)
	}
}
