package s3

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"

	"github.com/glintdf/glint/frame"
)

// TestMain keeps the tests away from the machine's own AWS account and its metadata service.
func TestMain(m *testing.M) {
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			must(os.Unsetenv(name))
		}
	}
	must(os.Setenv("AWS_EC2_METADATA_DISABLED", "true"))
	must(os.Setenv("AWS_CONFIG_FILE", os.DevNull))
	must(os.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull))
	os.Exit(m.Run())
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v, want one with %q", err, text)
	}
}

func newSession(t *testing.T, endpoint string, keysAndValues ...string) *frame.Session {
	t.Helper()
	s, err := frame.NewSession(frame.Threads(4), frame.SpillDir(t.TempDir()), frame.Config("spark.hadoop.fs.s3a.endpoint", endpoint),
		frame.Config("fs.s3a.endpoint.region", "us-east-1"), frame.Config("fs.s3a.path.style.access", "true"),
		frame.Config("fs.s3a.attempts.maximum", "3"))
	check(t, err)
	t.Cleanup(func() { check(t, s.Close()) })
	for i := 0; i < len(keysAndValues); i += 2 {
		check(t, s.Set(keysAndValues[i], keysAndValues[i+1]))
	}
	return s
}

const testBucket = "glint-tests"

// A site is a folder of its own on the real server, behind a proxy that counts and fails requests.
type site struct {
	*frame.Session
	t      *testing.T
	direct *minio.Core
	folder string
	proxy  *httputil.ReverseProxy

	gets, fetched atomic.Int64
	mu            sync.Mutex
	intercept     func(w http.ResponseWriter, r *http.Request) (handled bool)
}

func newSite(t *testing.T) *site {
	t.Helper()
	server, err := url.Parse(os.Getenv("GLINT_TEST_S3"))
	if err != nil || server.Host == "" {
		t.Skip("needs an S3 server: set GLINT_TEST_S3 to http://KEY:SECRET@HOST:PORT, as .ci/with-s3 does")
	}
	key := server.User.Username()
	secret, _ := server.User.Password()
	s := &site{t: t, folder: rand.Text() + "/", proxy: httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: server.Host})}
	s.proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	s.direct, err = minio.NewCore(server.Host, &minio.Options{Creds: credentials.NewStaticV4(key, secret, ""), Region: "us-east-1"})
	check(t, err)
	if exists, _ := s.direct.BucketExists(t.Context(), testBucket); !exists {
		check(t, s.direct.MakeBucket(t.Context(), testBucket, minio.MakeBucketOptions{}))
	}
	front := httptest.NewServer(s)
	t.Cleanup(front.Close)
	s.Session = newSession(t, front.URL, "fs.s3a.access.key", key, "fs.s3a.secret.key", secret)
	return s
}

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var from, to int64
	if n, _ := fmt.Sscanf(r.Header.Get("Range"), "bytes=%d-%d", &from, &to); n == 2 {
		s.gets.Add(1)
		s.fetched.Add(to - from + 1)
	} else if r.Method == http.MethodGet && r.URL.RawQuery == "" {
		s.t.Errorf("%s was fetched without a range", r.URL.Path)
	}
	s.mu.Lock()
	intercept := s.intercept
	s.mu.Unlock()
	if intercept == nil || !intercept(w, r) {
		s.proxy.ServeHTTP(w, r)
	}
}

func (s *site) setIntercept(intercept func(http.ResponseWriter, *http.Request) bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.intercept = intercept
}

// deny refuses the chosen requests from now on.
func (s *site) deny(chosen func(r *http.Request) bool) {
	s.setIntercept(func(w http.ResponseWriter, r *http.Request) bool {
		denied := chosen(r)
		if denied {
			refuse(w, http.StatusForbidden, "AccessDenied", "Access Denied")
		}
		return denied
	})
}

func refuse(w http.ResponseWriter, status int, code, message string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%s</Message></Error>", code, message)
}

func (s *site) url(name string) string { return "s3://" + testBucket + "/" + s.folder + name }

func (s *site) put(name, content string) {
	s.t.Helper()
	_, err := s.direct.Client.PutObject(s.t.Context(), testBucket, s.folder+name, strings.NewReader(content), int64(len(content)), minio.PutObjectOptions{})
	check(s.t, err)
}

// keys returns the site's objects and unfinished uploads, as another program would see them.
func (s *site) keys() (names []string) {
	s.t.Helper()
	for info := range s.direct.ListObjectsIter(s.t.Context(), testBucket, minio.ListObjectsOptions{Prefix: s.folder, Recursive: true}) {
		if check(s.t, info.Err); !strings.HasSuffix(info.Key, "/") {
			names = append(names, strings.TrimPrefix(info.Key, s.folder))
		}
	}
	for info := range s.direct.ListIncompleteUploads(s.t.Context(), testBucket, s.folder, true) {
		check(s.t, info.Err)
		names = append(names, "unfinished "+info.Key)
	}
	return names
}

func (s *site) rows(df *frame.DataFrame) string {
	s.t.Helper()
	var rows [][]any
	check(s.t, df.Collect(s.t.Context(), &rows))
	return fmt.Sprint(rows)
}

func (s *site) want(df *frame.DataFrame, want string) {
	s.t.Helper()
	if got := s.rows(df); got != want {
		s.t.Fatalf("got %.300s, want %.300s", got, want)
	}
}
