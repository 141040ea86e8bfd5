package confine

import (
	"net/url"
	"strings"
)

// A prefix is the start of the web addresses that queries may read.
type prefix struct {
	origin string // the scheme, the host and the port
	path   string // as it is sent, and ending in a slash
}

func isWebAddress(path string) bool {
	return strings.HasPrefix(path, "https://") || strings.HasPrefix(path, "http://")
}

// parsePrefix also serves for a whole address. It refuses one that a server might resolve to another folder than it spells.
func parsePrefix(address string) (prefix, bool) {
	u, err := url.Parse(address)
	if err != nil || !isWebAddress(address) || u.Hostname() == "" || u.User != nil || strings.ContainsAny(u.Path, "\\%\x00") {
		return prefix{}, false
	}
	for name := range strings.SplitSeq(u.Path, "/") {
		if name, _, _ = strings.Cut(name, ";"); strings.TrimSpace(name) == ".." {
			return prefix{}, false
		}
	}
	port := u.Port()
	if port == "" {
		port = map[string]string{"http": "80", "https": "443"}[u.Scheme]
	}
	return prefix{u.Scheme + "://" + strings.ToLower(u.Hostname()) + ":" + port, strings.TrimSuffix(u.EscapedPath(), "/") + "/"}, true
}

func (p prefix) contains(other prefix) bool {
	return p.origin == other.origin && strings.HasPrefix(other.path, p.path)
}
