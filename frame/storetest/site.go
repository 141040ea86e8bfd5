// Package storetest has the tests that every object store must pass. They run against a real
// server on loopback, through a proxy that counts requests and makes them fail.
package storetest

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/glintdf/glint/frame"
)

// A Store is one bucket of a server, and what the tests must know of its protocol.
type Store struct {
	// URL is the bucket's, as a query names it, and Alias another spelling of it.
	URL, Alias string
	// Server is the host and port that requests are passed on to.
	Server string
	// Settings returns the keys and values that send a session to an endpoint, and have it try three times.
	Settings func(endpoint string) []string
	// Direct reaches the bucket without the proxy.
	Direct Bucket
	// Refuse answers with an error of the protocol's own.
	Refuse func(w http.ResponseWriter, status int, code string)
	// SendsPiece recognises the request that sends one of a large file's pieces.
	SendsPiece func(r *http.Request) bool
	// Unfinished, unless nil, returns the keys of abandoned uploads, which a listing does not show.
	Unfinished func(t *testing.T, prefix string) []string
}

// A Bucket is how another program reaches the objects.
type Bucket interface {
	Put(ctx context.Context, key, content string) error
	// Keys returns those that start with a prefix.
	Keys(ctx context.Context, prefix string) ([]string, error)
}

// Run runs every test, each in a folder of its own.
func Run(t *testing.T, store Store) {
	for name, test := range map[string]func(*testing.T, *site){
		"paths, globs and partitions":           testPathsGlobsAndPartitions,
		"listings of several pages":             testListingsOfSeveralPages,
		"listings are retried":                  testListingsAreRetried,
		"a query fetches little but its column": testAQueryFetchesLittleMoreThanItsColumns,
		"reads are retried but never short":     testReadsAreRetriedButNeverShort,
		"an object that changes is an error":    testAnObjectThatChangesIsAnError,
		"every format reads back":               testEveryFormatReadsBack,
		"modes":                                 testModes,
		"a large file goes in pieces":           testALargeFileGoesInPieces,
		"a failed large write leaves nothing":   testAFailedLargeWriteLeavesNothing,
		"an overwrite is all or nothing":        testAnOverwriteIsAllOrNothingWhicheverRequestFails,
		"a rival's file is not lost":            testARivalsFileIsNotLost,
		"a write refreshes the cache":           testAWriteRefreshesTheCache,
		"a lost answer fails no write":          testALostAnswerDoesNotFailAWriteThatTookEffect,
		"external tables":                       testExternalTables,
		"a Delta table's life":                  testADeltaTablesLife,
		"Delta writers take turns":              testDeltaWritersTakeTurns,
		"a listing may miss a Delta commit":     testAListingMayMissANewDeltaCommit,
		"a Delta commit follows a rival's":      testADeltaCommitFollowsARivals,
		"a Delta commit is made once":           testADeltaCommitWhoseAnswerIsLostIsMadeOnce,
		"a Delta commit is all or nothing":      testADeltaCommitIsAllOrNothingWhicheverRequestFails,
	} {
		t.Run(name, func(t *testing.T) { test(t, newSite(t, store)) })
	}
}

// Check ends a test that has met an error.
func Check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// WantError ends a test unless an error has a text, and is without "hush", which every secret of a test has.
func WantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Fatalf("got the error %v, want one with %q", err, text)
	}
	if strings.Contains(err.Error(), "hush") {
		t.Fatalf("the error has a secret: %v", err)
	}
}

// NewSession returns a session with the given settings, which lasts as long as the test.
func NewSession(t *testing.T, keysAndValues ...string) *frame.Session {
	t.Helper()
	s, err := frame.NewSession(frame.Threads(4), frame.SpillDir(t.TempDir()))
	Check(t, err)
	t.Cleanup(func() { Check(t, s.Close()) })
	for i := 0; i < len(keysAndValues); i += 2 {
		Check(t, s.Set(keysAndValues[i], keysAndValues[i+1]))
	}
	return s
}

// A site is one test's folder, behind a proxy of its own.
type site struct {
	*frame.Session
	t      *testing.T
	store  Store
	folder string
	proxy  *httputil.ReverseProxy

	gets, fetched atomic.Int64
	mu            sync.Mutex
	intercept     func(w http.ResponseWriter, r *http.Request) (handled bool)
}

func newSite(t *testing.T, store Store) *site {
	s := &site{t: t, store: store, folder: rand.Text() + "/"}
	s.proxy = httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: store.Server})
	s.proxy.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	front := httptest.NewServer(s)
	t.Cleanup(front.Close)
	s.Session = NewSession(t, store.Settings(front.URL)...)
	return s
}

// rangeOf returns the range that a request reads, or "". Azure has a header of its own for it.
func rangeOf(r *http.Request) string { return r.Header.Get("Range") + r.Header.Get("X-Ms-Range") }

func isChange(r *http.Request) bool { return r.Method != http.MethodGet && r.Method != http.MethodHead }

func isListing(r *http.Request) bool { return r.URL.Query().Has("prefix") }

func (s *site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A refusal that left a large body unread would reach the client as a reset connection.
	body, err := io.ReadAll(r.Body)
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	var from, to int64
	if n, _ := fmt.Sscanf(rangeOf(r), "bytes=%d-%d", &from, &to); n == 2 {
		s.gets.Add(1)
		s.fetched.Add(to - from + 1)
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
			s.store.Refuse(w, http.StatusForbidden, "AccessDenied")
		}
		return denied
	})
}

// failChange refuses the nth request that changes something, and counts those. To refuse all later ones too stands for
// a process that is killed there.
func (s *site) failChange(nth int64, andLater bool) *atomic.Int64 {
	var changes atomic.Int64
	s.deny(func(r *http.Request) bool {
		if !isChange(r) {
			return false
		}
		n := changes.Add(1)
		return n == nth || andLater && n > nth
	})
	return &changes
}

// directSession returns one whose requests are not intercepted.
func (s *site) directSession() *frame.Session {
	return NewSession(s.t, s.store.Settings("http://"+s.store.Server)...)
}

func (s *site) url(name string) string   { return s.store.URL + "/" + s.folder + name }
func (s *site) alias(name string) string { return s.store.Alias + "/" + s.folder + name }

func (s *site) tryPut(name, content string) error {
	return s.store.Direct.Put(s.t.Context(), s.folder+name, content)
}

func (s *site) put(name, content string) {
	s.t.Helper()
	Check(s.t, s.tryPut(name, content))
}

// keys returns the site's objects and unfinished uploads, as another program would see them.
func (s *site) keys() (names []string) {
	s.t.Helper()
	keys, err := s.store.Direct.Keys(s.t.Context(), s.folder)
	Check(s.t, err)
	for _, key := range keys {
		if !strings.HasSuffix(key, "/") {
			names = append(names, strings.TrimPrefix(key, s.folder))
		}
	}
	if s.store.Unfinished != nil {
		names = append(names, s.store.Unfinished(s.t, s.folder)...)
	}
	return names
}

func (s *site) rows(df *frame.DataFrame) string {
	s.t.Helper()
	var rows [][]any
	Check(s.t, df.Collect(s.t.Context(), &rows))
	return fmt.Sprint(rows)
}

func (s *site) want(df *frame.DataFrame, want string) {
	s.t.Helper()
	if got := s.rows(df); got != want {
		s.t.Fatalf("got %.300s, want %.300s", got, want)
	}
}
