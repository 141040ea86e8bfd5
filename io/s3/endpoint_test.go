package s3

import (
	"context"
	"crypto/tls"
	"encoding/pem"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/glintdf/glint/frame/storetest"
)

func serveOneRow(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(`{"n":1}`))
}

var signedRegion = regexp.MustCompile(`Credential=[^/]*/\d+/([^/]+)/`)

// standInForEveryHost connects all requests to a server on loopback, whatever their host.
// The result lists each host that was asked, with the region that was signed for.
func standInForEveryHost(t *testing.T, handler http.HandlerFunc) (asked func() []string) {
	var mu sync.Mutex
	var seen []string
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		seen = append(seen, r.Host+" "+signedRegion.FindStringSubmatch(r.Header.Get("Authorization"))[1])
		mu.Unlock()
		handler(w, r)
	}))
	t.Cleanup(server.Close)
	original := httpClient
	t.Cleanup(func() { httpClient = original })
	httpClient = httpClient.WithTransportOptions(func(transport *http.Transport) {
		roots := server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs
		transport.TLSClientConfig = &tls.Config{RootCAs: roots, ServerName: "127.0.0.1"}
		transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		}
	})
	useOwnKeys(t, server)
	return func() []string {
		mu.Lock()
		defer mu.Unlock()
		return slices.Compact(slices.Clone(seen))
	}
}

// useOwnKeys also keeps the test from sharing a client with an earlier one.
func useOwnKeys(t *testing.T, server *httptest.Server) {
	t.Setenv("AWS_ACCESS_KEY_ID", "key")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "hush-"+t.Name()+server.URL)
}

// The hosts are those of AWS's list of S3 endpoints.
func TestRequestsGoOnlyToTheRegionsOwnHost(t *testing.T) {
	for name, c := range map[string]struct {
		environment, profile string
		settings             []string
		want                 string
	}{
		"nothing":          {want: "shop.s3.us-east-1.amazonaws.com us-east-1"},
		"GovCloud":         {environment: "AWS_REGION=us-gov-west-1", want: "shop.s3.us-gov-west-1.amazonaws.com us-gov-west-1"},
		"China":            {profile: "region = cn-north-1", want: "shop.s3.cn-north-1.amazonaws.com.cn cn-north-1"},
		"FIPS":             {environment: "AWS_REGION=us-east-2 AWS_USE_FIPS_ENDPOINT=true", want: "shop.s3-fips.us-east-2.amazonaws.com us-east-2"},
		"Hadoop's FIPS":    {settings: []string{"fs.s3a.endpoint.fips", "true"}, want: "shop.s3-fips.us-east-1.amazonaws.com us-east-1"},
		"dual stack":       {profile: "use_dualstack_endpoint = true", want: "shop.s3.dualstack.us-east-1.amazonaws.com us-east-1"},
		"a setting":        {environment: "AWS_REGION=us-east-2", settings: []string{"fs.s3a.endpoint.region", "eu-west-1"}, want: "shop.s3.eu-west-1.amazonaws.com eu-west-1"},
		"another server":   {profile: "region = r\nendpoint_url = https://a.test:1", want: "a.test:1 r"},
		"a server for S3":  {profile: "endpoint_url = https://a.test\nservices = own\n[services own]\ns3 =\n  endpoint_url = https://b.test", want: "b.test us-east-1"},
		"one of AWS's own": {settings: []string{"fs.s3a.endpoint", "s3.amazonaws.com"}, want: "shop.s3.amazonaws.com us-east-1"},
	} {
		t.Run(name, func(t *testing.T) {
			asked := standInForEveryHost(t, serveOneRow)
			t.Setenv("AWS_CONFIG_FILE", tempFile(t, "[default]\n"+c.profile))
			for variable := range strings.FieldsSeq(c.environment) {
				name, value, _ := strings.Cut(variable, "=")
				t.Setenv(name, value)
			}
			check(t, storetest.NewSession(t, c.settings...).ReadJSON("s3://shop/a.json").Run(t.Context()))
			if got := asked(); !slices.Equal(got, []string{c.want}) {
				t.Errorf("asked %q, want only %q", got, c.want)
			}
		})
	}
}

func TestABucketIsFollowedToItsRegionOnce(t *testing.T) {
	for _, everyAnswerTells := range []bool{true, false} {
		asked := standInForEveryHost(t, func(w http.ResponseWriter, r *http.Request) {
			if strings.Contains(r.Host, "us-gov-east-1") {
				serveOneRow(w, r)
				return
			}
			if everyAnswerTells || r.URL.Path == "/" {
				w.Header().Set(regionHeader, "us-gov-east-1")
			}
			w.WriteHeader(http.StatusMovedPermanently)
		})
		t.Setenv("AWS_REGION", "us-gov-west-1")
		check(t, storetest.NewSession(t).ReadJSON("s3://shop/a.json").Run(t.Context()))
		want := []string{"shop.s3.us-gov-west-1.amazonaws.com us-gov-west-1", "shop.s3.us-gov-east-1.amazonaws.com us-gov-east-1"}
		if got := asked(); !slices.Equal(got, want) {
			t.Errorf("asked %q, want %q", got, want)
		}
	}
}

func TestTheCABundleIsTrusted(t *testing.T) {
	server := httptest.NewTLSServer(http.HandlerFunc(serveOneRow))
	defer server.Close()
	useOwnKeys(t, server)
	read := newSession(t, server.URL, "fs.s3a.attempts.maximum", "1").ReadJSON("s3://shop/a.json")
	wantError(t, read.Run(t.Context()), "certificate")
	t.Setenv("AWS_CA_BUNDLE", tempFile(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))))
	check(t, read.Run(t.Context()))
}

func TestTheFirstRequestIsRetriedAsOftenAsAWSsVariableSays(t *testing.T) {
	var requests atomic.Int64
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		refuse(w, http.StatusServiceUnavailable, "SlowDown", "Reduce your request rate.")
	}))
	defer server.Close()
	useOwnKeys(t, server)
	t.Setenv("AWS_ENDPOINT_URL", server.URL)
	t.Setenv("AWS_MAX_ATTEMPTS", "2")
	wantError(t, storetest.NewSession(t).ReadJSON("s3://shop/a.json").Run(t.Context()), "ServiceUnavailable")
	if requests.Load() != 2 {
		t.Errorf("%d requests were made", requests.Load())
	}
}
