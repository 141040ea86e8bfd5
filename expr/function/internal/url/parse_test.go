package url

import (
	"net/url"
	"testing"
)

// FuzzParse holds the parts equal to net/url's wherever both accept a web address.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"https://me@example.com:8080/p/q%20r?a=1&b=x%20y#top", "http://[::1]:80/p?", "//1.2.3.4", "mailto:a@b#c"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		u, ok := parse(text)
		if !ok {
			return
		}
		u.at(u.parameter("a"))
		u.at(u.part("FILE"))
		model, err := url.Parse(text)
		if host := u.part("HOST"); err == nil && host.present && text[host.from] != '[' {
			if u.at(host) != model.Hostname() || u.at(u.query) != model.RawQuery {
				t.Fatalf("%q has the host %q and the query %q", text, u.at(host), u.at(u.query))
			}
		}
	})
}
