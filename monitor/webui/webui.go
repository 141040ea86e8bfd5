// Package webui serves the monitoring page: static assets, and the state that their
// script draws. No user's text is ever written as HTML.
package webui

import (
	"embed"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/frame/engine/activity"
	"github.com/glintdf/glint/internal/endpoint"
)

// DefaultAddress has the port of Spark's page.
const DefaultAddress = "127.0.0.1:4040"

//go:embed assets
var assets embed.FS

// A Page is being served until it is closed.
type Page struct {
	security endpoint.Security
	address  net.Addr
	server   *http.Server
	served   chan error
	log      activity.Log

	mu      sync.Mutex
	engines []*engine.Session
}

// Start serves a page that watches no engine yet.
func Start(address string, security endpoint.Security) (*Page, error) {
	listener, err := security.Listen(address)
	if err != nil {
		return nil, err
	}
	p := &Page{security: security, address: listener.Addr(), served: make(chan error, 1)}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, assets, "assets/page.html") })
	routes.Handle("GET /assets/{name}", http.FileServerFS(assets))
	routes.HandleFunc("GET /state", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(p.state(r.URL.Query().Get("query"))) // fails only if the browser has left
	})
	p.server = &http.Server{
		Handler: p.guard(routes), ErrorLog: log.New(io.Discard, "", 0), MaxHeaderBytes: 64 << 10,
		ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: time.Minute,
	}
	go func() { p.served <- p.server.Serve(listener) }()
	return p, nil
}

// Watch shows an engine, and those later forked from it. The engine must not be in use yet.
func (p *Page) Watch(e *engine.Session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	e.Runtime.Activity, p.engines = &p.log, append(p.engines, e)
}

// URL returns the page's address, without the password.
func (p *Page) URL() string {
	if p.security.TLS != nil {
		return "https://" + p.address.String() + "/"
	}
	return "http://" + p.address.String() + "/"
}

// Close stops serving.
func (p *Page) Close() error {
	err := p.server.Close()
	served := <-p.served
	p.served <- served // for a second Close
	if errors.Is(served, http.ErrServerClosed) {
		return err
	}
	return errors.Join(err, served)
}

func (p *Page) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		switch _, password, _ := r.BasicAuth(); {
		case p.security.NoAuth && !isLoopback(r.Host):
			// Any site can point its own name at 127.0.0.1, and its scripts could then read the page.
			http.Error(w, "Open this page as localhost.", http.StatusForbidden)
		case !p.security.Admits(password):
			w.Header().Set("WWW-Authenticate", `Basic realm="Glint", charset="UTF-8"`)
			http.Error(w, "Sign in with any user name and Glint's password.", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return strings.EqualFold(name, "localhost") || net.ParseIP(name).IsLoopback()
}
