package s3

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// newQuotingServer refuses every request, and quotes its credentials.
func newQuotingServer(t *testing.T) (endpoint string, signature *atomic.Value) {
	signature = new(atomic.Value)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		signature.Store(r.Header.Get("Authorization"))
		refuse(w, http.StatusForbidden, "InvalidToken", r.Header.Get("Authorization")+r.Header.Get("X-Amz-Security-Token"))
	}))
	t.Cleanup(server.Close)
	return server.URL, signature
}

func TestCredentialsComeInOrderAndStayOutOfErrors(t *testing.T) {
	endpoint, signature := newQuotingServer(t)
	s := newSession(t, endpoint)
	wantKey := func(key string) {
		t.Helper()
		wantError(t, s.ReadCSV("s3://bucket/a.csv").Run(t.Context()), "InvalidToken")
		if got := signature.Load().(string); !strings.Contains(got, "Credential="+key+"/") {
			t.Errorf("signed with %s, want %s", got, key)
		}
	}
	file := filepath.Join(t.TempDir(), "credentials")
	t.Setenv("AWS_SHARED_CREDENTIALS_FILE", file)
	t.Setenv("AWS_PROFILE", "work")
	check(t, os.WriteFile(file, []byte("[work]\naws_access_key_id = hush1\naws_secret_access_key hush\n"), 0o600))
	wantError(t, s.ReadCSV("s3://bucket/a.csv").Run(t.Context()), "credentials")
	check(t, os.WriteFile(file, []byte("[work]\naws_access_key_id = hush1\naws_secret_access_key = hush-secret\n"), 0o600))
	wantKey("hush1")

	// The SDK asks this stand-in for STS for the keys of roles.
	sts := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<%[1]sResponse><%[1]sResult><Credentials><AccessKeyId>hush-%[2]s</AccessKeyId><SecretAccessKey>hush-secret</SecretAccessKey>
			<SessionToken>hush-token</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></%[1]sResult></%[1]sResponse>`,
			r.FormValue("Action"), path.Base(r.FormValue("RoleArn"))+r.FormValue("WebIdentityToken"))
	}))
	defer sts.Close()
	t.Setenv("AWS_ENDPOINT_URL_STS", sts.URL)
	t.Setenv("AWS_CONFIG_FILE", tempFile(t, "[profile chained]\nrole_arn = arn:aws:iam::1:role/reader\nsource_profile = work\n"+
		"[profile process]\ncredential_process = echo hush\n"))
	t.Setenv("AWS_PROFILE", "chained")
	wantKey("hush-reader")
	t.Setenv("AWS_PROFILE", "process")
	wantError(t, s.ReadCSV("s3://bucket/a.csv").Run(t.Context()), "credential_process")
	t.Setenv("AWS_PROFILE", "")
	t.Setenv("AWS_ROLE_ARN", "arn:aws:iam::1:role/web")
	t.Setenv("AWS_WEB_IDENTITY_TOKEN_FILE", tempFile(t, "token"))
	wantKey("hush-webtoken")

	t.Setenv("AWS_ACCESS_KEY_ID", "hush2")
	t.Setenv("AWS_SECRET_ACCESS_KEY", "hush-secret")
	t.Setenv("AWS_SESSION_TOKEN", "hush-token")
	wantKey("hush2")

	check(t, s.Set("spark.hadoop.fs.s3a.access.key", "hush3"))
	wantError(t, s.ReadCSV("s3://bucket/a.csv").Run(t.Context()), "together")
	check(t, s.Set("spark.hadoop.fs.s3a.secret.key", "hush-secret"))
	wantKey("hush3")

	check(t, s.Set("fs.s3a.bucket.bucket.access.key", "hush4"))
	wantKey("hush4")

	check(t, s.Set("fs.s3a.aws.credentials.provider", "org.apache.hadoop.fs.s3a.AnonymousAWSCredentialsProvider"))
	if wantError(t, s.ReadCSV("s3://bucket/a.csv").Run(t.Context()), "InvalidToken"); signature.Load() != "" {
		t.Errorf("signed with %s", signature.Load())
	}
}

func tempFile(t *testing.T, content string) string {
	name := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(name, []byte(content), 0o600))
	return name
}

func TestWritesAskForEncryption(t *testing.T) {
	var key atomic.Value
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.Method {
		case http.MethodPut:
			key.Store(r.Header.Get("X-Amz-Server-Side-Encryption-Aws-Kms-Key-Id"))
		case http.MethodHead:
			w.WriteHeader(http.StatusNotFound)
		default:
			fmt.Fprint(w, "<ListBucketResult/>")
		}
	}))
	defer server.Close()
	s := newSession(t, server.URL, "fs.s3a.access.key", "key", "fs.s3a.secret.key", "secret", "fs.s3a.encryption.algorithm", "SSE-KMS", "fs.s3a.encryption.key", "mine")
	if check(t, s.SQL("SELECT 1").Write().CSV(t.Context(), "s3://bucket/a.csv")); key.Load() != "mine" {
		t.Errorf("the key was %v", key.Load())
	}
}

func TestBadPathsAndSettings(t *testing.T) {
	endpoint, signature := newQuotingServer(t)
	keys := []string{"fs.s3a.access.key", "key", "fs.s3a.secret.key", "hush"}
	s := newSession(t, endpoint, keys...)
	for path, cause := range map[string]string{
		"s3a://key:hush/x@bucket/a": "bucket name", "s3://*/a": "bucket name", "s3://": "empty name",
		"s3://bucket/a/../b": `".."`, "s3://bucket/a/{b,..}/c": `".."`, "s3://bucket//a": "empty name",
	} {
		wantError(t, s.ReadCSV(path).Run(t.Context()), cause)
		wantError(t, s.SQL("SELECT 1").Write().CSV(t.Context(), path), cause)
	}
	wantError(t, s.ReadCSV("a.csv", "s3://bucket/a").Run(t.Context()), "all paths")
	for key, value := range map[string]string{
		"endpoint": strings.Replace(endpoint, "://", "://me:hush@", 1), "path.style.access": "yes", "attempts.maximum": "0", "connection.ssl.enabled": "no",
		"encryption.algorithm": "SSE-C", "assumed.role.arn": "arn",
	} {
		s := newSession(t, endpoint, append(keys, "fs.s3a."+key, value)...)
		wantError(t, s.ReadCSV("s3://bucket/a").Run(t.Context()), key)
	}
	if signature.Load() != nil {
		t.Error("a request was sent")
	}
}

func TestCancellingEndsARequest(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}))
	defer server.Close()
	s := newSession(t, server.URL, "fs.s3a.access.key", "key", "fs.s3a.secret.key", "secret")
	if err := s.ReadCSV("s3://bucket/a").Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
