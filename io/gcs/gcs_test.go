package gcs

import (
	"crypto/md5"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/glintdf/glint/frame/storetest"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/objectstore"
	"github.com/glintdf/glint/io/internal/objectstore/buckettest"
)

// Every test names a server on loopback, and either no credentials or a file of them, so none searches the machine for its own.

var check, wantError = storetest.Check, storetest.WantError

func settingsFor(endpoint string) []string {
	return []string{"spark.hadoop.fs.gs.storage.root.url", endpoint, "fs.gs.auth.type", "UNAUTHENTICATED", "fs.gs.http.max.retry", "2"}
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, `{"error": {"message": %q}}`, code)
}

func realBucket(t *testing.T) (b *bucket, server string) {
	server = os.Getenv("GLINT_TEST_GCS")
	if server == "" {
		t.Skip("needs fake-gcs-server: set GLINT_TEST_GCS to HOST:PORT, as .ci/with-gcs does")
	}
	b, err := openBucket(t.Context(), storetest.NewSession(t, settingsFor("http://"+server)...).Setting, "tests-"+strings.ToLower(rand.Text()))
	check(t, err)
	description := `{"name": "` + b.name + `"}`
	check(t, b.call(t.Context(), request{
		method: http.MethodPost, path: "/storage/v1/b", header: http.Header{"Content-Type": {"application/json"}},
		body: func() io.Reader { return strings.NewReader(description) }, size: int64(len(description)),
	}, nil))
	return b, server
}

func TestRealServer(t *testing.T) {
	direct, server := realBucket(t)
	storetest.Run(t, storetest.Store{
		URL: "gs://" + direct.name, Alias: "gs://" + direct.name, Server: server, Direct: buckettest.Direct{Bucket: direct},
		Settings: settingsFor, Refuse: refuse,
		SendsPiece: func(r *http.Request) bool { return strings.Contains(r.URL.Query().Get("name"), "_glint-piece-") },
	})
}

func TestMorePiecesThanOneRequestComposes(t *testing.T) {
	const pieces = 2*mostComposed + 3
	b, _ := realBucket(t)
	m, err := b.NewMultipart(t.Context(), "a", "id")
	check(t, err)
	var want strings.Builder
	for i := range pieces {
		content := fmt.Sprint(i, ",")
		sum := md5.Sum([]byte(content))
		check(t, m.Put(t.Context(), i, objectstore.Piece{Content: strings.NewReader(content), Size: int64(len(content)), MD5: sum[:]}))
		want.WriteString(content)
	}
	check(t, m.Complete(t.Context(), pieces, objectstore.Write{}))
	body, err := b.Get(t.Context(), "a", "", files.Extent{Size: int64(want.Len())})
	check(t, err)
	defer body.Close()
	if got, err := io.ReadAll(body); err != nil || string(got) != want.String() {
		t.Errorf("got %s, %v", got, err)
	}
	if keys, err := (buckettest.Direct{Bucket: b}).Keys(t.Context(), ""); err != nil || !slices.Equal(keys, []string{"a"}) {
		t.Errorf("left %q, %v", keys, err)
	}
}

// writeKeyFile returns the path of a service account's key, whose tokens come from a URL.
func writeKeyFile(t *testing.T, tokenURL, universe string) string {
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	check(t, err)
	content, err := json.Marshal(map[string]string{
		"type": "service_account", "client_email": "reader@example.test", "token_uri": tokenURL, "universe_domain": universe,
		"private_key": string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)})),
	})
	check(t, err)
	name := filepath.Join(t.TempDir(), "key.json")
	check(t, os.WriteFile(name, content, 0o600))
	return name
}

func TestAServiceAccountsTokenGoesOnlyToItsEndpoint(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/token":
			fmt.Fprint(w, `{"access_token": "hush", "token_type": "Bearer", "expires_in": 3600}`)
		case strings.Contains(r.URL.Path, "/moved/"):
			http.Redirect(w, r, elsewhere.URL, http.StatusFound)
		case r.Header.Get("Authorization") == "Bearer hush":
			refuse(w, http.StatusForbidden, "known, but not allowed")
		default:
			refuse(w, http.StatusUnauthorized, "unknown")
		}
	}))
	defer server.Close()
	keyFile := writeKeyFile(t, server.URL+"/token", "")
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", keyFile+".absent")
	s := storetest.NewSession(t, "fs.gs.storage.root.url", server.URL)
	wantError(t, s.ReadCSV("gs://shop/a.csv").Run(t.Context()), "no Google credentials")
	bySetting := storetest.NewSession(t, "fs.gs.storage.root.url", server.URL, "fs.gs.auth.service.account.json.keyfile", keyFile)
	wantError(t, bySetting.ReadCSV("gs://shop/a.csv").Run(t.Context()), "known, but")
	t.Setenv("GOOGLE_APPLICATION_CREDENTIALS", keyFile)
	wantError(t, s.ReadCSV("gs://shop/a.csv").Run(t.Context()), "known, but")
	wantError(t, s.ReadCSV("gs://moved/a.csv").Run(t.Context()), "302")

	t.Setenv("STORAGE_EMULATOR_HOST", server.Listener.Addr().String())
	wantError(t, storetest.NewSession(t).ReadCSV("gs://shop/a.csv").Run(t.Context()), "unknown")
}

func TestTheEndpointIsThatOfTheCredentialsUniverse(t *testing.T) {
	for universe, want := range map[string]string{"": "https://storage.googleapis.com", "sovereign.test": "https://storage.sovereign.test"} {
		c, err := newClient(t.Context(), config{keyFile: writeKeyFile(t, "http://127.0.0.1/", universe)}) // which makes no request
		if check(t, err); c.endpoint != want {
			t.Errorf("got %s, want %s", c.endpoint, want)
		}
	}
}
