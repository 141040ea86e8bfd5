package s3

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/storetest"
	"github.com/glintdf/glint/io/internal/objectstore/buckettest"
)

// TestMain keeps the tests away from the machine's own AWS account, its metadata service and every other host.
func TestMain(m *testing.M) {
	var err error
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "AWS_") {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	err = errors.Join(err, os.Setenv("AWS_EC2_METADATA_DISABLED", "true"),
		os.Setenv("AWS_CONFIG_FILE", os.DevNull), os.Setenv("AWS_SHARED_CREDENTIALS_FILE", os.DevNull))
	if err != nil {
		panic(err)
	}
	httpClient = httpClient.WithTransportOptions(func(transport *http.Transport) {
		transport.Proxy = nil
		transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
			if !strings.HasPrefix(address, "127.0.0.1:") {
				return nil, fmt.Errorf("a test tried to reach %s", address)
			}
			return new(net.Dialer).DialContext(ctx, network, address)
		}
	})
	os.Exit(m.Run())
}

var check, wantError = storetest.Check, storetest.WantError

func settingsFor(endpoint string) []string {
	return []string{"spark.hadoop.fs.s3a.endpoint", endpoint, "fs.s3a.attempts.maximum", "3"}
}

func newSession(t *testing.T, endpoint string, keysAndValues ...string) *frame.Session {
	return storetest.NewSession(t, append(settingsFor(endpoint), keysAndValues...)...)
}

func refuse(w http.ResponseWriter, status int, code, message string) {
	w.WriteHeader(status)
	fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%s</Message></Error>", code, message)
}

func TestRealServer(t *testing.T) {
	server, err := url.Parse(os.Getenv("GLINT_TEST_S3"))
	if err != nil || server.Host == "" {
		t.Skip("needs an S3 server: set GLINT_TEST_S3 to http://KEY:SECRET@HOST:PORT, as .ci/with-s3 does")
	}
	secret, _ := server.User.Password()
	keys := []string{"fs.s3a.access.key", server.User.Username(), "fs.s3a.secret.key", secret}
	direct, err := openBucket(t.Context(), newSession(t, "http://"+server.Host, keys...).Setting, "glint-tests")
	check(t, err)
	if _, err := direct.api.HeadBucket(t.Context(), &s3.HeadBucketInput{Bucket: &direct.name}); err != nil {
		_, err = direct.api.CreateBucket(t.Context(), &s3.CreateBucketInput{Bucket: &direct.name})
		check(t, err)
	}
	storetest.Run(t, storetest.Store{
		URL: "s3://" + direct.name, Alias: "s3a://" + direct.name, Server: server.Host, Direct: buckettest.Direct{Bucket: direct},
		Settings:   func(endpoint string) []string { return append(settingsFor(endpoint), keys...) },
		Refuse:     func(w http.ResponseWriter, status int, code string) { refuse(w, status, code, "No.") },
		SendsPiece: func(r *http.Request) bool { return r.URL.Query().Has("partNumber") },
		Unfinished: func(t *testing.T, prefix string) (keys []string) {
			found, err := direct.api.ListMultipartUploads(t.Context(), &s3.ListMultipartUploadsInput{Bucket: &direct.name, Prefix: &prefix})
			check(t, err)
			for _, upload := range found.Uploads {
				keys = append(keys, "unfinished "+*upload.Key)
			}
			return keys
		},
	})
}
