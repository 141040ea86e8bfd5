package client

import (
	"fmt"
	"strings"
	"testing"
)

var addresses = map[string]string{
	"sc://host":                           "host:15002 false",
	"sc://[::1]:9/;token=s3cret":          "[::1]:9 false",
	"sc://host:443/;token=s3cret;":        "host:443 true",
	"sc://localhost;use_ssl=TRUE":         "localhost:15002 true",
	"sc://host/;token=s3cret;use_ssl=0":   "only over TLS",
	"sc://host/;use_ssl=s3cret":           "neither true nor false",
	"sc://me:s3cret@host":                 "Only a host",
	"sc://host/;s3cret":                   "not name=value",
	"sc://host/;token=s3cret%0D%0Ax:%20y": "not name=value",
	"sc://host/;token=s3cret%":            "not name=value",
	"sc://host/;session_id=1":             "session_id",
	"https://host/;token=s3cret":          "scheme",
}

func TestParseAddress(t *testing.T) {
	for text, want := range addresses {
		a, err := parseAddress(text)
		if got := fmt.Sprintln(a.hostPort, a.tls, err); !strings.Contains(got, want) || strings.Contains(got, "s3cret") {
			t.Errorf("%s: got %s", text, got)
		}
	}
}

func FuzzParseAddress(f *testing.F) {
	for text := range addresses {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		a, err := parseAddress(text)
		if err == nil && strings.ContainsAny(fmt.Sprint(a), "\r\n") {
			t.Errorf("a line break got into %q", fmt.Sprint(a))
		}
	})
}
