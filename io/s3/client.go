package s3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/encrypt"

	"github.com/glintdf/glint/io/files"
)

// A config is all that settings and the environment say about reaching a bucket.
type config struct {
	endpoint, region, pathStyle, useTLS, attempts string
	encryption, encryptionKey                     string
	identity
	environment string // AWS's variables
}

func configOf(settings files.Settings, bucket string) config {
	setting := func(name string) string {
		for _, key := range []string{"fs.s3a.bucket." + bucket + "." + name, "fs.s3a." + name} {
			for _, prefix := range []string{"", "spark.hadoop."} {
				if value, ok := settings(prefix + key); ok {
					return strings.TrimSpace(value)
				}
			}
		}
		return ""
	}
	variables := slices.DeleteFunc(os.Environ(), func(variable string) bool { return !strings.HasPrefix(variable, "AWS_") })
	return config{
		endpoint:      setting("endpoint"),
		region:        setting("endpoint.region"),
		pathStyle:     strings.ToLower(setting("path.style.access")),
		useTLS:        strings.ToLower(cmp.Or(setting("connection.ssl.enabled"), "true")),
		attempts:      cmp.Or(setting("attempts.maximum"), "5"),
		encryption:    cmp.Or(setting("encryption.algorithm"), setting("server-side-encryption-algorithm")),
		encryptionKey: cmp.Or(setting("encryption.key"), setting("server-side-encryption.key")),
		identity:      identityOf(setting),
		environment:   strings.Join(variables, "\x00"),
	}
}

// defaultRegion is where AWS's global services are, and what other servers expect.
const defaultRegion = "us-east-1"

// A client is shared by the queries that have its config.
type client struct {
	api        *minio.Core
	keyring    *keyring
	encryption encrypt.ServerSide // or nil
	attempts   int
	made       time.Time
}

// clientLife is how long edits to AWS's files can go unnoticed by new queries.
const clientLife = 5 * time.Minute

var (
	clientsMu sync.Mutex
	clients   = map[config]*client{}
)

func connect(ctx context.Context, settings files.Settings, bucket string) (*client, error) {
	wanted := configOf(settings, bucket)
	clientsMu.Lock()
	maps.DeleteFunc(clients, func(_ config, c *client) bool { return time.Since(c.made) > clientLife })
	c := clients[wanted]
	clientsMu.Unlock()
	if c != nil {
		return c, nil
	}
	c, err := newClient(ctx, wanted)
	if err == nil {
		clientsMu.Lock()
		defer clientsMu.Unlock()
		clients[wanted] = c
	}
	return c, err
}

var transport = sync.OnceValues(func() (*http.Transport, error) {
	t, err := minio.DefaultTransport(true)
	if err == nil {
		t.MaxIdleConnsPerHost = 4 * mostRequests
	}
	return t, err
})

func newClient(ctx context.Context, c config) (*client, error) {
	lookup, ok := map[string]minio.BucketLookupType{
		"": minio.BucketLookupAuto, "true": minio.BucketLookupPath, "false": minio.BucketLookupDNS,
	}[c.pathStyle]
	if !ok {
		return nil, errors.New("fs.s3a.path.style.access must be true or false")
	}
	attempts, err := strconv.Atoi(c.attempts)
	if err != nil || attempts < 1 {
		return nil, errors.New("fs.s3a.attempts.maximum must be a whole number above 0")
	}
	encryption, err := c.serverSideEncryption()
	if err != nil {
		return nil, err
	}
	loaded, err := c.load(ctx)
	if err != nil {
		return nil, err
	}
	// AWS itself is asked for the bucket's region, which need not be the program's.
	if c.endpoint = cmp.Or(c.endpoint, endpointOf(loaded)); c.endpoint != "" && loaded.Region != defaultRegion {
		c.region = cmp.Or(c.region, loaded.Region)
	}
	endpoint, err := c.endpointURL()
	if err != nil {
		return nil, err
	}
	connections, err := transport()
	if err != nil {
		return nil, err
	}
	options := minio.Options{Secure: endpoint.Scheme == "https", Transport: connections, Region: c.region, BucketLookup: lookup, MaxRetries: attempts}
	keys := &keyring{provider: loaded.Credentials}
	if !c.anonymous {
		options.Creds = credentials.New(keys)
		if _, err := options.Creds.GetWithContext(&credentials.CredContext{Context: ctx}); err != nil {
			return nil, cmp.Or(ctx.Err(), err)
		}
	}
	api, err := minio.NewCore(endpoint.Host, &options)
	return &client{api, keys, encryption, attempts, time.Now()}, err
}

func (c config) serverSideEncryption() (encrypt.ServerSide, error) {
	switch c.encryption {
	case "":
		return nil, nil
	case "AES256":
		return encrypt.NewSSE(), nil
	case "SSE-KMS":
		return encrypt.NewSSEKMS(c.encryptionKey, nil)
	}
	return nil, errors.New("fs.s3a.encryption.algorithm must be AES256 or SSE-KMS")
}

// endpointURL keeps the text out of its error, since it may hold a password.
func (c config) endpointURL() (*url.URL, error) {
	scheme, ok := map[string]string{"true": "https://", "false": "http://"}[c.useTLS]
	if !ok {
		return nil, errors.New("fs.s3a.connection.ssl.enabled must be true or false")
	}
	if strings.Contains(c.endpoint, "://") {
		scheme = ""
	}
	u, err := url.Parse(scheme + cmp.Or(c.endpoint, "s3.amazonaws.com"))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || len(u.Path) > 1 || u.RawQuery != "" {
		return nil, errors.New("the S3 endpoint must be host, host:port, or one of those after http:// or https://")
	}
	return u, nil
}

// A requestError is a failed request, in words that hold no credentials.
type requestError struct {
	text string
	kind error // or nil
}

func (e *requestError) Error() string { return e.text }
func (e *requestError) Unwrap() error { return e.kind }

var errChanged = errors.New("it has changed since it was listed")

// explain turns an error of the library into one for users.
func (b *bucket) explain(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	e := &requestError{text: err.Error()}
	if response, ok := errors.AsType[minio.ErrorResponse](err); ok {
		e.text = fmt.Sprintf("S3 answered %s: %s", response.Code, e.text)
		switch status := response.StatusCode; {
		case status == http.StatusPreconditionFailed, response.Code == "ConditionalRequestConflict":
			return errChanged
		case status == http.StatusNotFound && response.Code != "NoSuchBucket":
			e.kind = fs.ErrNotExist
		case status == http.StatusForbidden:
			e.kind = fs.ErrPermission
		}
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		e.kind = errBrokeOff
	}
	e.text = b.keyring.redact(e.text)
	return e
}
