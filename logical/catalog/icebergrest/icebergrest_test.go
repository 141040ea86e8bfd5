package icebergrest

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/glintdf/glint/frame"
	ice "github.com/glintdf/glint/internal/icebergtest"
	"github.com/glintdf/glint/sqlerr"
)

const requestFailed sqlerr.Condition = "CATALOG_REQUEST_FAILED"

// A mock is a catalog with the namespaces Shop and empty, which tells cases apart and lists one table on each page.
type mock struct {
	*httptest.Server
	t *testing.T

	mu sync.Mutex // guards the rest
	// token is the one that is valid, and grants counts those that were given out.
	token  string
	grants int
	names  []string
	tables map[string]ice.Object
}

func newMock(t *testing.T) *mock {
	m := &mock{t: t, token: "first", tables: map[string]ice.Object{}}
	mux := http.NewServeMux()
	handle := func(pattern string, answer func(*http.Request) (int, ice.Object)) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			m.mu.Lock()
			defer m.mu.Unlock()
			status, body := answer(r)
			if r.Method == http.MethodGet && r.Header.Get("Authorization") != "Bearer "+m.token {
				status, body = http.StatusUnauthorized, ice.Object{"error": ice.Object{"message": "Who are you?"}}
			}
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(status)
			_ = json.NewEncoder(w).Encode(body)
		})
	}
	found := func(ok bool, body ice.Object) (int, ice.Object) {
		if !ok {
			return http.StatusNotFound, nil
		}
		return http.StatusOK, body
	}
	handle("POST /api/v1/oauth/tokens", func(r *http.Request) (int, ice.Object) {
		if r.FormValue("client_id") != "etl" || r.FormValue("client_secret") != "open:sesame" || r.FormValue("scope") != "catalog" {
			return http.StatusBadRequest, ice.Object{"error": "invalid_client", "error_description": r.FormValue("client_secret")}
		}
		m.grants++
		return http.StatusOK, ice.Object{"access_token": m.token, "token_type": "bearer", "expires_in": 3600}
	})
	handle("GET /api/v1/config", func(r *http.Request) (int, ice.Object) {
		return found(r.FormValue("warehouse") == "a&b", ice.Object{"defaults": ice.Object{"prefix": "wrong"}, "overrides": ice.Object{"prefix": "w/1"}})
	})
	handle("GET /api/v1/w/1/namespaces", func(*http.Request) (int, ice.Object) {
		return http.StatusOK, ice.Object{"namespaces": [][]string{{"empty"}, {"Shop"}}, "next-page-token": nil}
	})
	handle("GET /api/v1/w/1/namespaces/Shop", func(*http.Request) (int, ice.Object) { return http.StatusOK, ice.Object{} })
	handle("GET /api/v1/w/1/namespaces/Shop/tables", func(r *http.Request) (int, ice.Object) {
		i, _ := strconv.Atoi(strings.TrimPrefix(r.FormValue("pageToken"), "+"))
		answer := ice.Object{"identifiers": []ice.Object{{"name": m.names[i]}}}
		if i+1 < len(m.names) {
			answer["next-page-token"] = fmt.Sprint("+", i+1)
		}
		return http.StatusOK, answer
	})
	handle("GET /api/v1/w/1/namespaces/Shop/tables/{name}", func(r *http.Request) (int, ice.Object) {
		return found(m.tables[r.PathValue("name")] != nil, m.tables[r.PathValue("name")])
	})
	m.Server = httptest.NewServer(mux)
	t.Cleanup(m.Close)
	return m
}

func (m *mock) set(name, metadataFile string, config ice.Object) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.tables[name] == nil {
		m.names = append(m.names, name)
	}
	m.tables[name] = ice.Object{"metadata-location": metadataFile, "config": config}
}

type session struct {
	*frame.Session
	t *testing.T
}

func connect(t *testing.T, uri string, options ...frame.Option) session {
	s, err := frame.NewSession(append([]frame.Option{frame.Config("glint.catalog.uri", uri), frame.Config("glint.catalog.warehouse", "a&b")}, options...)...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return session{s, t}
}

func (s session) gives(text, want string) {
	s.t.Helper()
	var rows [][]any
	if err := s.SQL(text).Collect(s.t.Context(), &rows); err != nil || !strings.Contains(fmt.Sprint(rows), want) {
		s.t.Errorf("%s\ngot %v, %v\nwant %s", text, rows, err, want)
	}
}

func (s session) fails(text string, want sqlerr.Condition, words string) {
	s.t.Helper()
	err := s.SQL(text).Collect(s.t.Context(), new([][]any))
	if !errors.Is(err, want) || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "hunter2") {
		s.t.Errorf("%s\ngot %v, want %v with %q", text, err, want, words)
	}
}

func TestTablesOfACatalog(t *testing.T) {
	m, orders := newMock(t), ice.New(t, ice.Fields("1 id long"))
	orders.Metadata["properties"] = ice.Object{"owner": "etl"}
	first := orders.Commit(orders.Parquet("a", "1 id long", 1, 2))
	second := orders.Commit(orders.Parquet("b", "1 id long", 3))
	m.set("Orders", first, nil)
	m.set("planned", first, ice.Object{"scan-planning-mode": "server"})
	s := connect(t, m.URL+"/api/", frame.Config("glint.catalog.token", "first"))
	s.gives("SHOW DATABASES", "[[empty] [shop]]")
	s.gives("SHOW TABLES IN shop", "[[shop orders false] [shop planned false]]")
	s.gives("SHOW TABLE EXTENDED IN shop LIKE 'orders'", "id: long")
	s.gives("FROM shop.orders", "[[1] [2]]") // The later metadata file is no commit until the catalog says so.
	m.set("Orders", "file:"+second, nil)
	s.gives("USE shop", "[]")
	s.gives("FROM orders", "[[1] [2] [3]]")
	s.gives("FROM orders VERSION AS OF 101", "[[1] [2]]")
	s.gives("DESCRIBE orders", "[id bigint")
	s.gives("DESCRIBE HISTORY orders", "[[102 ")
	s.gives("SHOW TBLPROPERTIES orders", "[[owner etl]]")

	s.fails("FROM order", sqlerr.TableNotFound, "`orders`")
	s.fails("FROM nowhere.orders", sqlerr.TableNotFound, "nowhere")
	s.fails("USE nowhere", sqlerr.DatabaseNotFound, "nowhere")
	s.fails("FROM planned", sqlerr.Unsupported, "scan planning")
	s.fails("INSERT INTO orders VALUES (4)", sqlerr.Unsupported, "read but not written")
	s.fails("DROP TABLE orders", sqlerr.Unsupported, "read-only")
	s.fails("SET glint.catalog.oauthUri="+m.URL, "CANNOT_MODIFY_STATIC_CONFIG", "oauthUri")
	s.gives("SET glint.catalog.token", "redacted")
	m.set("ORDERS", first, nil)
	s.fails("FROM orders", "AMBIGUOUS_REFERENCE", "ORDERS")

	confined := connect(t, m.URL+"/api", frame.Config("glint.catalog.token", "first"), frame.AllowRead(t.TempDir()))
	m.set("outside", first, nil)
	confined.fails("FROM shop.outside", "PATH_NOT_ALLOWED", "v2.metadata.json")
}

func TestTokensAreKeptUntilTheyExpire(t *testing.T) {
	m := newMock(t)
	s := connect(t, m.URL+"/api", frame.Config("glint.catalog.credential", "etl:open:sesame"))
	for _, token := range []string{"first", "first", "second", "second"} {
		m.mu.Lock()
		m.token = token
		m.mu.Unlock()
		s.gives("SHOW DATABASES", "shop")
	}
	if m.grants != 2 {
		t.Errorf("%d tokens were asked for", m.grants)
	}
}

func TestAFailedRequestIsNoMissingTable(t *testing.T) {
	m, token := newMock(t), frame.Config("glint.catalog.token", "first")
	connect(t, m.URL+"/api").fails("FROM shop.orders", requestFailed, `401 Unauthorized: "Who are you?"`)
	connect(t, m.URL+"/api", frame.Config("glint.catalog.credential", "etl:hunter2")).fails("FROM shop.orders", requestFailed, "invalid_client")
	connect(t, m.URL+"/api", token, frame.Config("glint.catalog.warehouse", "other")).fails("FROM shop.orders", requestFailed, "no such catalog or warehouse")
	for words, handler := range map[string]http.Handler{
		"307":        http.RedirectHandler(m.URL+"/api/v1/config", http.StatusTemporaryRedirect),
		"not valid":  http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") }),
		"never ends": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, `{"next-page-token": "more"}`) }),
	} {
		server := httptest.NewServer(handler)
		defer server.Close()
		connect(t, strings.Replace(server.URL, "//", "//user:hunter2@", 1), token).fails("SHOW DATABASES", requestFailed, words)
	}
}

func TestCancellingEndsARequest(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
	}))
	defer server.Close()
	if _, err := connect(t, server.URL).SQL("FROM shop.orders").Count(ctx); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}
