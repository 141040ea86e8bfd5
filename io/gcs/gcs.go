// Package gcs lets paths that start with gs:// name objects in Google Cloud Storage, for reading and writing in every format:
//
//	import _ "github.com/glintdf/glint/io/gcs"
//
//	orders := frame.ReadParquet("gs://shop/orders/")
//
// It takes Google's application default credentials, and the fs.gs settings of Spark's connector.
//
// Google's library finds and renews the credentials. The few requests are made to the JSON API
// directly, since the storage SDK would bring gRPC and dozens of other modules to every user of Glint.
package gcs

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/google"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/objectstore"
)

func init() {
	files.RegisterStore("gs", func(settings files.Settings) files.Store {
		return objectstore.New(func(ctx context.Context, name string) (objectstore.Bucket, error) {
			return openBucket(ctx, settings, name)
		})
	})
}

var clients objectstore.Clients[config, *client]

func openBucket(ctx context.Context, settings files.Settings, name string) (*bucket, error) {
	config := configOf(settings)
	c, err := clients.Get(config, func() (*client, error) { return newClient(ctx, config) })
	return &bucket{c, name}, err
}

// A config is all that settings and the environment say about reaching a bucket.
type config struct {
	endpoint, authType, keyFile, retries string
	environment                          string // Google's variables
}

const unauthenticated = "UNAUTHENTICATED"

func configOf(settings files.Settings) config {
	c := config{
		endpoint:    objectstore.HadoopSetting(settings, "fs.gs.storage.root.url"),
		authType:    strings.ToUpper(objectstore.HadoopSetting(settings, "fs.gs.auth.type")),
		keyFile:     objectstore.HadoopSetting(settings, "fs.gs.auth.service.account.json.keyfile", "google.cloud.auth.service.account.json.keyfile"),
		retries:     objectstore.HadoopSetting(settings, "fs.gs.http.max.retry"),
		environment: objectstore.Environment("GOOGLE_"),
	}
	if emulator := os.Getenv("STORAGE_EMULATOR_HOST"); emulator != "" && c.endpoint == "" {
		if !strings.Contains(emulator, "://") {
			emulator = "http://" + emulator
		}
		c.endpoint, c.authType = emulator, unauthenticated
	}
	return c
}

// A client is shared by the queries that have its config.
type client struct {
	http     *http.Client
	endpoint string // without a final slash
	attempts int
}

func newClient(ctx context.Context, c config) (*client, error) {
	retries, err := strconv.Atoi(cmp.Or(c.retries, strconv.Itoa(objectstore.DefaultAttempts-1)))
	if err != nil || retries < 0 {
		return nil, errors.New("fs.gs.http.max.retry must be a whole number")
	}
	if c.endpoint != "" && !objectstore.IsEndpoint(c.endpoint) {
		return nil, errors.New("fs.gs.storage.root.url must be a plain URL that starts with http:// or https://")
	}
	var transport http.RoundTripper = objectstore.Transport()
	universe := "googleapis.com"
	if c.authType != unauthenticated {
		credentials, err := c.findCredentials(ctx)
		if err == nil {
			universe, err = credentials.GetUniverseDomain() // a sovereign cloud's tokens must stay there
		}
		if err != nil {
			return nil, errors.New("no Google credentials were found: " + err.Error()) // not wrapped: it is not the data that is missing
		}
		transport = &oauth2.Transport{Source: credentials.TokenSource, Base: transport}
	}
	// A redirect would take the token to another host.
	noRedirects := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &client{
		http:     &http.Client{Transport: transport, CheckRedirect: noRedirects},
		endpoint: strings.TrimSuffix(cmp.Or(c.endpoint, "https://storage."+universe), "/"),
		attempts: retries + 1,
	}, nil
}

func (c config) findCredentials(ctx context.Context) (*google.Credentials, error) {
	const scope = "https://www.googleapis.com/auth/devstorage.read_write"
	// The credentials keep the context, to renew their token for later queries.
	ctx = context.WithValue(context.WithoutCancel(ctx), oauth2.HTTPClient, &http.Client{Transport: objectstore.Transport(), Timeout: time.Minute})
	switch c.authType {
	case "", "APPLICATION_DEFAULT", "COMPUTE_ENGINE", "SERVICE_ACCOUNT_JSON_KEYFILE":
	default:
		return nil, errors.New("fs.gs.auth.type cannot be " + c.authType)
	}
	if c.keyFile == "" {
		return google.FindDefaultCredentials(ctx, scope)
	}
	key, err := os.ReadFile(c.keyFile)
	if err != nil {
		return nil, err
	}
	return google.CredentialsFromJSONWithType(ctx, key, google.ServiceAccount, scope)
}
