package client

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"strconv"
	"strings"

	"github.com/glintdf/glint/sqlerr"
)

// An address is what a connection string says.
type address struct {
	hostPort        string
	tls, isLoopback bool
	token, user     string
	headers         map[string]string
}

// badAddress never quotes the string, since a misplaced token may be any part of it.
func badAddress(problem string) error {
	return sqlerr.New("INVALID_CONNECT_URL", "%s. A connection string looks like sc://host:15002/;use_ssl=true;token=TOKEN.", problem)
}

var (
	hostAndPort = regexp.MustCompile(`^(?:([\w.-]+)|\[([\da-fA-F:.]+)\])(?::(\d{1,5}))?/?$`)
	headerName  = regexp.MustCompile(`^[a-z\d_.-]+$`)
	headerValue = regexp.MustCompile(`^[ -~]+$`)
)

func parseAddress(text string) (address, error) {
	rest, ok := strings.CutPrefix(text, "sc://")
	if !ok {
		return address{}, badAddress("The scheme is not sc")
	}
	server, parameters, _ := strings.Cut(rest, ";")
	parts := hostAndPort.FindStringSubmatch(server)
	if parts == nil {
		return address{}, badAddress("Only a host and a port may come before the first semicolon")
	}
	given, err := parseParameters(parameters)
	if err != nil {
		return address{}, err
	}
	take := func(name string) string {
		defer delete(given, name)
		return given[name]
	}
	if take("session_id") != "" {
		return address{}, badAddress("A session sets its own options on the server, so session_id cannot name another")
	}
	host := parts[1] + parts[2]
	a := address{hostPort: net.JoinHostPort(host, cmp.Or(parts[3], "15002")), token: take("token"), user: take("user_id"), headers: given}
	a.isLoopback = isLoopback(host)
	exposed := a.token != "" && !a.isLoopback
	if a.tls, err = strconv.ParseBool(cmp.Or(take("use_ssl"), strconv.FormatBool(exposed))); err != nil {
		return address{}, badAddress("The value of use_ssl is neither true nor false")
	}
	if exposed && !a.tls {
		return address{}, badAddress("A token is sent to another machine only over TLS, but use_ssl is false")
	}
	if a.token != "" {
		a.headers["authorization"] = "Bearer " + a.token
	}
	return a, nil
}

func parseParameters(text string) (map[string]string, error) {
	given := map[string]string{}
	for parameter := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ';' }) {
		name, escaped, _ := strings.Cut(parameter, "=")
		value, err := url.PathUnescape(escaped)
		if name = strings.ToLower(name); err != nil || !headerName.MatchString(name) || !headerValue.MatchString(value) {
			return nil, badAddress("A parameter is not name=value in printable ASCII, with % and ; escaped")
		}
		given[name] = value
	}
	return given, nil
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// GetRequestMetadata implements credentials.PerRPCCredentials.
func (a address) GetRequestMetadata(context.Context, ...string) (map[string]string, error) {
	return a.headers, nil
}

// RequireTransportSecurity implements credentials.PerRPCCredentials.
func (a address) RequireTransportSecurity() bool { return a.tls }

// redact removes the token from what a server or a proxy said.
func (a address) redact(text string) string {
	if a.token == "" {
		return text
	}
	return strings.ReplaceAll(text, a.token, "[token]")
}
