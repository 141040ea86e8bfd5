// Package webui serves the monitoring page: static assets, and the state that their
// script draws; also the metrics and the health check. No user's text is ever written as HTML.
package webui

import (
	"embed"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/goccy/go-json"

	"github.com/glintdf/glint/frame/engine"
	"github.com/glintdf/glint/internal/endpoint"
	"github.com/glintdf/glint/monitor/internal/history"
)

//go:embed assets
var assets embed.FS

// A Page is being served until it is closed.
type Page struct {
	security endpoint.Security
	address  net.Addr
	server   *http.Server
	served   chan error
	log      history.Log
	draining atomic.Bool

	mu       sync.Mutex
	sessions []*engine.Session
}

// Start serves a page that watches no session yet.
func Start(address string, security endpoint.Security) (*Page, error) {
	listener, err := security.Listen(address)
	if err != nil {
		return nil, err
	}
	p := &Page{security: security, address: listener.Addr(), served: make(chan error, 1)}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { http.ServeFileFS(w, r, assets, "assets/page.html") })
	routes.Handle("GET /assets/{name}", http.FileServerFS(assets))
	routes.HandleFunc("GET /state", p.serveState)
	routes.HandleFunc("GET /metrics", p.serveMetrics)
	routes.Handle("POST /stop", http.NewCrossOriginProtection().Handler(http.HandlerFunc(p.stop)))
	open := http.NewServeMux()
	open.HandleFunc("GET /health", p.serveHealth)
	open.Handle("/", p.guard(routes))
	p.server = &http.Server{
		Handler: open, ErrorLog: log.New(io.Discard, "", 0), MaxHeaderBytes: 64 << 10,
		ReadTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: time.Minute,
	}
	go func() { p.served <- p.server.Serve(listener) }()
	return p, nil
}

func (p *Page) serveState(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	state := p.state(history.State(r.FormValue("list")), r.FormValue("query"))
	_ = json.NewEncoder(w).Encode(state) // fails only if the browser has left
}

// serveHealth needs no password, and so tells nothing but whether to send work here.
func (p *Page) serveHealth(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if p.draining.Load() {
		http.Error(w, "draining", http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}

func (p *Page) stop(w http.ResponseWriter, r *http.Request) {
	// A browser sends the password with any site's form, but lets only this page's script add a header.
	if r.Header.Get("Glint-Action") != "stop" {
		http.Error(w, "The request needs the header Glint-Action: stop.", http.StatusForbidden)
		return
	}
	id, _ := strconv.ParseInt(r.URL.Query().Get("query"), 10, 64) // No query is number 0.
	activity := p.log.Running(id)
	if activity == nil {
		http.Error(w, "It is not running.", http.StatusNotFound)
		return
	}
	activity.Cancel("from the monitoring page")
	w.WriteHeader(http.StatusNoContent)
}

// Watch shows a session, and those later forked from it. The session must not be in use yet.
func (p *Page) Watch(s *engine.Session) {
	s.Runtime.Hooks = append(s.Runtime.Hooks, p.log.Begin)
	s.Runtime.IsWatched = true
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sessions = append(slices.DeleteFunc(p.sessions, (*engine.Session).IsClosed), s)
}

// Drain has the health check fail from now on.
func (p *Page) Drain() { p.draining.Store(true) }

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
