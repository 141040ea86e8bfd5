package web

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/storetest"
	"github.com/glintdf/glint/io/internal/objectstore"
	"github.com/glintdf/glint/sqlerr"
)

var check, wantError = storetest.Check, storetest.WantError

var longAgo = time.Unix(1e9, 0)

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func send(w http.ResponseWriter, r *http.Request, content string) {
	http.ServeContent(w, r, "", longAgo, strings.NewReader(content))
}

func wantRows(t *testing.T, df *frame.DataFrame, want string) {
	t.Helper()
	var rows [][]any
	check(t, df.Collect(t.Context(), &rows))
	if got := fmt.Sprint(rows); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// A counter counts the bytes of answers.
type counter struct {
	http.ResponseWriter
	sent *atomic.Int64
}

func (c counter) Write(p []byte) (int, error) {
	c.sent.Add(int64(len(p)))
	return c.ResponseWriter.Write(p)
}

func TestAFileIsReadInRangesOrDownloadedOnce(t *testing.T) {
	s := storetest.NewSession(t)
	var file bytes.Buffer
	check(t, s.SQL("SELECT id % 10 AS n, sha2(string(id), 256) AS text FROM range(30000)").Write().Stream(t.Context(), "parquet", &file))
	size := int64(file.Len())
	for name, c := range map[string]struct {
		handler   http.HandlerFunc
		mostBytes int64
	}{
		"a date": {func(w http.ResponseWriter, r *http.Request) { send(w, r, file.String()) }, size / 10},
		"a tag": {func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("ETag", `"1"`)
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(file.Bytes()))
		}, size / 10},
		"no ranges": {func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(file.Bytes()) }, size},
		"no version": {func(w http.ResponseWriter, r *http.Request) {
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(file.Bytes()))
		}, size + 1},
	} {
		var sent atomic.Int64
		url := serve(t, func(w http.ResponseWriter, r *http.Request) { c.handler(counter{w, &sent}, r) })
		wantRows(t, s.SQL("SELECT sum(n) FROM parquet.`"+url+"/a.parquet`"), "[[135000]]")
		if sent.Load() > c.mostBytes {
			t.Errorf("%s: %d bytes were sent of %d", name, sent.Load(), size)
		}
	}
}

func TestAURLIsTakenAsItIs(t *testing.T) {
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/moved.csv":
			http.Redirect(w, r, "/a.csv", http.StatusFound)
		case "/empty.json":
			send(w, r, "")
		case "/absent.csv":
			http.NotFound(w, r)
		case "/private.csv":
			w.WriteHeader(http.StatusForbidden)
		default:
			send(w, r, "uri,referer\n"+r.RequestURI+",-"+r.Referer()+"\n")
		}
	})
	s := storetest.NewSession(t)
	wantRows(t, s.Read().Load("", url+"/_x//a*.csv?page=1&v=2.parquet", url+"/_x//a*.csv?page=2"), "[[/_x//a*.csv?page=1&v=2.parquet -] [/_x//a*.csv?page=2 -]]")
	wantRows(t, s.ReadCSV(url+"/moved.csv?sig=hush"), "[[/a.csv -]]")
	wantRows(t, s.Read().Schema("n int").JSON(url+"/empty.json"), "[]")
	err := s.ReadCSV(url + "/absent.csv?sig=hush").Run(t.Context())
	if wantError(t, err, "absent.csv"); !errors.Is(err, sqlerr.PathNotFound) {
		t.Errorf("got %v", err)
	}
	wantError(t, s.ReadCSV(url+"/private.csv?X-Amz-Signature=hush").Run(t.Context()), "403")
	wantError(t, s.ReadCSV(strings.Replace(url, "://", "://me:hush@", 1)).Run(t.Context()), "password")
	wantError(t, s.SQL("SELECT 1").Write().CSV(t.Context(), url+"/a.csv"), "only be read")
}

func TestFailuresAreRetriedAndNeverShortenAFile(t *testing.T) {
	content := strings.Repeat("{\"n\":1}\n", 1000)
	for _, hasRanges := range []bool{true, false} {
		var requests atomic.Int64
		var always atomic.Bool
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if !hasRanges {
				r.Header.Del("Range")
			}
			switch n := requests.Add(1); {
			case n == 1:
				w.WriteHeader(http.StatusServiceUnavailable)
			case (n <= 3 || always.Load()) && r.Header.Get("Range") != "bytes=0-0":
				send(storetest.CutOff(w), r, content)
			default:
				send(w, r, content)
			}
		})
		sum := storetest.NewSession(t).SQL("SELECT sum(n) FROM json.`" + url + "`")
		wantRows(t, sum, "[[1000]]")
		always.Store(true)
		wantError(t, sum.Run(t.Context()), "broke off")
	}
}

func TestAFileThatChangesIsAnError(t *testing.T) {
	for _, header := range []string{"ETag", "Last-Modified"} {
		var requests atomic.Int64
		url := serve(t, func(w http.ResponseWriter, r *http.Request) {
			n := min(requests.Add(1), 2)
			w.Header().Set(header, time.Unix(n, 0).UTC().Format(http.TimeFormat))
			http.ServeContent(w, r, "", time.Time{}, strings.NewReader(fmt.Sprintf("n\n%d\n", n)))
		})
		wantError(t, storetest.NewSession(t).ReadCSV(url).Run(t.Context()), "has changed")
	}
}

func TestHTTPSIsVerifiedAndNotLeft(t *testing.T) {
	plain := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the plain server was asked") })
	server := httptest.NewTLSServer(http.RedirectHandler(plain, http.StatusFound))
	defer server.Close()
	read := storetest.NewSession(t).ReadCSV(server.URL)
	wantError(t, read.Run(t.Context()), "certificate")

	shared := objectstore.Transport
	defer func() { objectstore.Transport = shared }()
	objectstore.Transport = func() *http.Transport { return server.Client().Transport.(*http.Transport) }
	wantError(t, read.Run(t.Context()), "from https to http")
}

func TestAConfinedSessionReachesOnlyItsPrefixes(t *testing.T) {
	other := serve(t, func(http.ResponseWriter, *http.Request) { t.Error("the other server was asked") })
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if to := r.URL.Query().Get("to"); to != "" && (!r.URL.Query().Has("later") || r.Header.Get("Range") != "bytes=0-0") {
			w.Header().Set("Location", to)
			w.WriteHeader(http.StatusFound)
			return
		}
		if r.URL.Path != "/open/a.csv" {
			t.Errorf("%s was asked for", r.RequestURI)
		}
		send(w, r, "n\n1\n")
	})
	confined := func(allowed string) *frame.Session {
		s, err := frame.NewSession(frame.AllowRead(allowed))
		check(t, err)
		t.Cleanup(func() { check(t, s.Close()) })
		return s
	}
	wantRefusal := func(df *frame.DataFrame) {
		t.Helper()
		if err := df.Run(t.Context()); !errors.Is(err, sqlerr.Condition("PATH_NOT_ALLOWED")) {
			t.Errorf("got %v", err)
		}
	}
	allowed := url + "/open/a.csv"
	wantRefusal(confined(t.TempDir()).ReadCSV(allowed))

	s := confined(url + "/open")
	wantRows(t, s.ReadCSV(allowed, url+"/open/b.csv?to=a.csv"), "[[1] [1]]")
	wantRefusal(s.ReadCSV(allowed, other+"/open/a.csv"))
	for _, path := range []string{
		"", "/opener/a.csv", "/open%2Fa.csv", "/open/../a.csv", "/open/%2e%2e/a.csv", "/open/..%2Fa.csv", "/open/..;/a.csv", `/open/..\a.csv`, "/open/%252e%252e/a.csv",
		"/open/a.csv?to=/a.csv", "/open/a.csv?to=" + other + "/open/a.csv", "/open/a.csv?later&to=" + other + "/open/a.csv",
	} {
		wantRefusal(s.ReadCSV(url + path))
	}
}
