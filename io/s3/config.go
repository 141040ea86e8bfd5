package s3

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/objectstore"
)

// A config is all that settings and the environment say about reaching a bucket.
type config struct {
	endpoint, region, attempts string
	pathStyle, useTLS, fips    string // "true", "false" or ""
	encryption, encryptionKey  string
	identity
	environment string // AWS's variables
}

func configOf(settings files.Settings, bucket string) config {
	setting := func(name string) string {
		return objectstore.HadoopSetting(settings, "fs.s3a.bucket."+bucket+"."+name, "fs.s3a."+name)
	}
	return config{
		endpoint:      setting("endpoint"),
		region:        setting("endpoint.region"),
		attempts:      setting("attempts.maximum"),
		pathStyle:     strings.ToLower(setting("path.style.access")),
		useTLS:        strings.ToLower(setting("connection.ssl.enabled")),
		fips:          strings.ToLower(setting("endpoint.fips")),
		encryption:    cmp.Or(setting("encryption.algorithm"), setting("server-side-encryption-algorithm")),
		encryptionKey: cmp.Or(setting("encryption.key"), setting("server-side-encryption.key")),
		identity:      identityOf(setting),
		environment:   objectstore.Environment("AWS_"),
	}
}

func (c config) check() error {
	for name, value := range map[string]string{"path.style.access": c.pathStyle, "connection.ssl.enabled": c.useTLS, "endpoint.fips": c.fips} {
		if !slices.Contains([]string{"", "true", "false"}, value) {
			return fmt.Errorf("fs.s3a.%s must be true or false", name)
		}
	}
	if attempts, err := strconv.Atoi(cmp.Or(c.attempts, "1")); err != nil || attempts < 1 {
		return errors.New("fs.s3a.attempts.maximum must be a whole number above 0")
	}
	if _, known := encryptions[c.encryption]; !known {
		return errors.New("fs.s3a.encryption.algorithm must be AES256 or SSE-KMS")
	}
	return c.identity.check()
}

// endpointURL keeps the text out of its error, since it may hold a password.
func (c config) endpointURL(endpoint string) (*url.URL, error) {
	switch {
	case strings.Contains(endpoint, "://"):
	case c.useTLS == "false":
		endpoint = "http://" + endpoint
	default:
		endpoint = "https://" + endpoint
	}
	u, err := url.Parse(endpoint)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || len(u.Path) > 1 || u.RawQuery != "" {
		return nil, errors.New("the S3 endpoint must be host, host:port, or one of those after http:// or https://")
	}
	return u, nil
}

// usesPathStyle reports whether a request to the host names its bucket in the path. Most servers have no host for each bucket.
func (c config) usesPathStyle(host string) bool {
	if c.pathStyle != "" {
		return c.pathStyle == "true"
	}
	endsHost := func(domain string) bool { return strings.HasSuffix(host, domain) }
	return !slices.ContainsFunc([]string{".amazonaws.com", ".amazonaws.com.cn", ".aliyuncs.com"}, endsHost)
}
