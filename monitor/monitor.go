// Package monitor serves a web page of a program's queries, their plans, its cached
// tables and its memory. Beside it are /metrics, for Prometheus, and /health. Only
// programs that import this package link the page.
//
//	page, err := monitor.Start(monitor.Options{})
//	defer page.Close()
//	session, err := frame.NewSession(page.Watch())
//	fmt.Println(page.URL(), page.Password())
package monitor

import (
	"cmp"
	"crypto/tls"

	"github.com/glintdf/glint/frame"
	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/endpoint"
	"github.com/glintdf/glint/monitor/internal/webui"
)

// DefaultAddress has the port of Spark's page.
const DefaultAddress = "127.0.0.1:4040"

// Options configure a page. The zero value is safe.
type Options struct {
	// Address is DefaultAddress if empty. One that is not loopback needs TLS.
	Address string
	// Password is GLINT_PASSWORD by default, or else a new one.
	Password string
	// NoAuth asks for no password. It works only on loopback.
	NoAuth bool
	// TLS, unless nil, has the page served over HTTPS.
	TLS *tls.Config
}

// A Page is being served until it is closed.
type Page struct {
	page     *webui.Page
	password string
}

// Start serves a page in the background.
func Start(options Options) (*Page, error) {
	security := endpoint.Security{NoAuth: options.NoAuth, TLS: options.TLS}
	if !options.NoAuth {
		password, _ := endpoint.Password()
		security.Password = cmp.Or(options.Password, password)
	}
	page, err := webui.Start(cmp.Or(options.Address, DefaultAddress), security)
	if err != nil {
		return nil, err
	}
	return &Page{page, security.Password}, nil
}

// Watch returns the option that puts a new session on the page. Several sessions may share one page.
func (p *Page) Watch() frame.Option {
	return frame.Option(engine.NewOption(func(e *engine.Session) error {
		p.page.Watch(e)
		return nil
	}))
}

// URL returns where a browser finds the page.
func (p *Page) URL() string { return p.page.URL() }

// Password returns what the browser must give, with any user name. It is empty under NoAuth.
func (p *Page) Password() string { return p.password }

// Drain has /health answer 503 from now on, so that a load balancer sends no more work. Queries are not affected.
func (p *Page) Drain() { p.page.Drain() }

// Close stops serving the page. Its sessions go on.
func (p *Page) Close() error { return p.page.Close() }
