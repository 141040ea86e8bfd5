package azure

import (
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/glintdf/glint/frame/storetest"
	"github.com/glintdf/glint/io/internal/objectstore"
	"github.com/glintdf/glint/io/internal/objectstore/buckettest"
)

// Every test that makes a request names a server on loopback and its credentials, so none searches the machine for its own.

var check, wantError = storetest.Check, storetest.WantError

const shop = "abfss://shop@account.dfs.core.windows.net"

var anyKey = base64.StdEncoding.EncodeToString([]byte("key"))

func refuse(w http.ResponseWriter, status int, code string) {
	w.Header().Set("X-Ms-Error-Code", code)
	w.WriteHeader(status)
}

func TestRealServer(t *testing.T) {
	server, err := url.Parse(os.Getenv("GLINT_TEST_AZURE"))
	if err != nil || server.Host == "" {
		t.Skip("needs Azurite: set GLINT_TEST_AZURE to http://ACCOUNT:KEY@HOST:PORT, as .ci/with-azure does")
	}
	account := server.User.Username()
	key, _ := server.User.Password()
	host := account + ".dfs.core.windows.net"
	settings := func(endpoint string) []string {
		return []string{"fs.azure.abfs.endpoint", endpoint + "/" + account, "spark.hadoop.fs.azure.account.key." + host, key, "fs.azure.io.retry.max.retries", "2"}
	}
	name := strings.ToLower(rand.Text()) + "@" + host
	direct, err := openContainer(storetest.NewSession(t, settings("http://"+server.Host)...).Setting, name)
	check(t, err)
	_, err = direct.container.Create(t.Context(), nil)
	check(t, err)
	storetest.Run(t, storetest.Store{
		URL: "abfss://" + name, Alias: "abfs://" + name, Server: server.Host, Direct: buckettest.Direct{Bucket: direct},
		Settings: settings, Refuse: refuse,
		SendsPiece: func(r *http.Request) bool { return r.URL.Query().Has("blockid") },
	})
}

func TestAPathLeadsOnlyToAzuresOwnHosts(t *testing.T) {
	settings := storetest.NewSession(t, "fs.azure.account.key", anyKey).Setting
	for name, want := range map[string]string{
		"shop@account.dfs.core.windows.net":       "https://account.blob.core.windows.net/shop",
		"shop@account.dfs.core.usgovcloudapi.net": "https://account.blob.core.usgovcloudapi.net/shop",
		"shop@account.dfs.example.test":           "", "shop@account.dfs.core.windows.net.example.test": "", "shop@example.test": "", "shop": "",
	} {
		got := ""
		if b, err := openContainer(settings, name); err == nil { // which makes no request
			got = b.container.URL()
		}
		if got != want {
			t.Errorf("%s leads to %q, want %q", name, got, want)
		}
	}
}

func TestCredentialsComeInOrderAndStayOutOfErrors(t *testing.T) {
	var shown atomic.Value
	var server *httptest.Server
	server = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasSuffix(r.URL.Path, "openid-configuration"):
			fmt.Fprintf(w, `{"token_endpoint": "%[1]s/token", "authorization_endpoint": "%[1]s/authorize", "issuer": "%[1]s/v2.0"}`, server.URL+"/tenant")
		case r.URL.Path == "/tenant/token":
			fmt.Fprintf(w, `{"access_token": "%s-token", "token_type": "Bearer", "expires_in": 3600}`, r.FormValue("client_secret"))
		default:
			shown.Store(r.Header.Get("Authorization") + r.URL.Query().Get("sig"))
			refuse(w, http.StatusForbidden, "AuthorizationFailure")
		}
	}))
	defer server.Close()
	shared := objectstore.Transport
	defer func() { objectstore.Transport = shared }()
	objectstore.Transport = func() *http.Transport { return server.Client().Transport.(*http.Transport) }

	t.Setenv("AZURE_STORAGE_ACCOUNT", "account")
	t.Setenv("AZURE_STORAGE_KEY", "")
	t.Setenv("AZURE_STORAGE_SAS_TOKEN", "sv=1&sig=hush1")
	s := storetest.NewSession(t, "fs.azure.abfs.endpoint", server.URL, "fs.azure.io.retry.max.retries", "0")
	wantShown := func(want string) {
		t.Helper()
		wantError(t, s.ReadCSV(shop+"/a.csv").Run(t.Context()), "AuthorizationFailure")
		if got := shown.Load().(string); !strings.HasPrefix(got, want) {
			t.Errorf("the server was shown %q, want %q", got, want)
		}
	}
	wantShown("hush1")
	check(t, s.Set("fs.azure.account.oauth2.client.endpoint", server.URL+"/tenant/oauth2/token"))
	check(t, s.Set("fs.azure.account.oauth2.client.id", "reader"))
	check(t, s.Set("fs.azure.account.oauth2.client.secret", "hush2"))
	wantShown("Bearer hush2-token")
	check(t, s.Set("fs.azure.sas.fixed.token", "?sv=1&sig=hush3"))
	wantShown("hush3")
	check(t, s.Set("fs.azure.account.key.account.dfs.core.windows.net", anyKey))
	wantShown("SharedKey account:")

	check(t, s.Set("fs.azure.account.key.account.dfs.core.windows.net", ""))
	server.Close()
	wantError(t, s.ReadCSV(shop+"/a.csv").Run(t.Context()), "127.0.0.1")
}

func TestTheFoldersOfAHierarchicalNamespaceAreNoFiles(t *testing.T) {
	const folder = "<Blob><Name>t/%s</Name><Properties><Content-Length>0</Content-Length></Properties><Metadata><hdi_isfolder>true</hdi_isfolder></Metadata></Blob>"
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodHead:
			w.Header().Set("X-Ms-Meta-Hdi_isfolder", "true")
		case r.URL.Query().Get("prefix") == "t/":
			fmt.Fprintf(w, "<EnumerationResults><Blobs>"+folder+folder+"<Blob><Name>t/k=2/a</Name><Properties><Content-Length>7</Content-Length></Properties></Blob>"+
				"</Blobs></EnumerationResults>", "k=1", "k=2")
		case r.URL.Query().Has("prefix"):
			fmt.Fprint(w, "<EnumerationResults/>")
		default:
			fmt.Fprint(w, `{"n":5}`)
		}
	}))
	defer server.Close()
	var rows [][]any
	s := storetest.NewSession(t, "fs.azure.abfs.endpoint", server.URL, "fs.azure.account.key", anyKey)
	if check(t, s.ReadJSON(shop+"/t").Collect(t.Context(), &rows)); fmt.Sprint(rows) != "[[5 2]]" {
		t.Errorf("got %v", rows)
	}
}
