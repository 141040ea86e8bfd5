package icebergrest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/goccy/go-json"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/secret"
	"github.com/glintdf/glint/sqlerr"
)

const (
	requestTimeout  = time.Minute
	mostAnswerBytes = 256 << 20
)

var errNotFound = errors.New("404 Not Found")

// An account is a catalog, and who calls it.
type account struct{ uri, warehouse, token, credential, scope, oauthURI string }

// A client is safe for concurrent use.
type client struct {
	account

	mu sync.Mutex // guards the rest, and is not held during a request
	// root starts the paths of namespaces, once the catalog has told its prefix.
	root    string
	granted *oauth2.Token
}

// clients has one for each account, so that a statement need not ask for the prefix and a token again.
var clients sync.Map

func clientFor(uri string, setting func(string) (string, bool)) *client {
	value := func(s config.Setting[string]) string {
		if text, _ := setting(s.Key()); text != "none" {
			return text
		}
		return ""
	}
	a := account{
		uri: strings.TrimSuffix(uri, "/"), warehouse: value(config.CatalogWarehouse), token: value(config.CatalogToken),
		credential: value(config.CatalogCredential), scope: value(config.CatalogScope), oauthURI: value(config.CatalogOAuthURI),
	}
	c, _ := clients.LoadOrStore(a, &client{account: a})
	return c.(*client)
}

func (c *client) failed(err error) error {
	return sqlerr.New("CATALOG_REQUEST_FAILED", "Cannot use the Iceberg catalog %s: %w.", secret.Redact(c.uri), err)
}

// get decodes the answer at a path below the catalog's prefix. The error wraps errNotFound if nothing is there.
func (c *client) get(ctx context.Context, path string, answer any) error {
	root, err := c.findRoot(ctx)
	if err == nil {
		err = c.request(ctx, root+path, answer)
	}
	if err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	return c.failed(err)
}

func (c *client) findRoot(ctx context.Context) (string, error) {
	c.mu.Lock()
	root := c.root
	c.mu.Unlock()
	if root != "" {
		return root, nil
	}
	address := c.uri + "/v1/config"
	if c.warehouse != "" {
		address += "?warehouse=" + url.QueryEscape(c.warehouse)
	}
	var settings struct{ Defaults, Overrides struct{ Prefix string } }
	if err := c.request(ctx, address, &settings); errors.Is(err, errNotFound) {
		return "", fmt.Errorf("there is no such catalog or warehouse: %s", err.Error()) // which must not pass for a missing table
	} else if err != nil {
		return "", err
	}
	root = c.uri + "/v1/"
	if prefix := strings.Trim(cmp.Or(settings.Overrides.Prefix, settings.Defaults.Prefix), "/"); prefix != "" {
		root += prefix + "/"
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.root = root
	return root, nil
}

func (c *client) request(ctx context.Context, address string, answer any) error {
	const tokenExpired = 419 // the protocol's own
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	status, body, err := c.send(ctx, address, false)
	if c.credential != "" && (status == http.StatusUnauthorized || status == tokenExpired) {
		status, body, err = c.send(ctx, address, true)
	}
	switch {
	case err != nil:
		return err
	case status != http.StatusOK:
		return refusal(status, body)
	}
	if err := json.Unmarshal(body, answer); err != nil {
		return fmt.Errorf("its answer is not valid: %w", err)
	}
	return nil
}

func refusal(status int, body []byte) error {
	err := errNotFound
	if status != http.StatusNotFound {
		err = fmt.Errorf("%d %s", status, http.StatusText(status))
	}
	var answer struct{ Error struct{ Message string } }
	if json.Unmarshal(body, &answer) != nil || answer.Error.Message == "" {
		return err
	}
	return fmt.Errorf("%w: %.300q", err, answer.Error.Message)
}

// httpClient follows no redirect, so that a secret goes only to the address that the user gave.
var httpClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

func (c *client) send(ctx context.Context, address string, renewToken bool) (status int, body []byte, _ error) {
	token, err := c.bearerToken(ctx, renewToken)
	if err != nil {
		return 0, nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return 0, nil, errors.New("its address is not valid") // The cause would quote any password in it.
	}
	request.Header.Set("Accept", "application/json")
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := httpClient.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(http.MaxBytesReader(nil, response.Body, mostAnswerBytes))
	return response.StatusCode, body, err
}

// bearerToken returns "" if the account has neither a token nor a credential.
func (c *client) bearerToken(ctx context.Context, renew bool) (string, error) {
	if c.credential == "" {
		return c.token, nil
	}
	c.mu.Lock()
	granted := c.granted
	c.mu.Unlock()
	if granted.Valid() && !renew {
		return granted.AccessToken, nil
	}
	id, clientSecret, hasID := strings.Cut(c.credential, ":")
	if !hasID {
		id, clientSecret = "", id
	}
	flow := clientcredentials.Config{
		ClientID: id, ClientSecret: clientSecret, Scopes: strings.Fields(c.scope),
		TokenURL: cmp.Or(c.oauthURI, c.uri+"/v1/oauth/tokens"), AuthStyle: oauth2.AuthStyleInParams,
	}
	granted, err := flow.Token(context.WithValue(ctx, oauth2.HTTPClient, httpClient))
	if refused, ok := errors.AsType[*oauth2.RetrieveError](err); ok { // whose text has the whole answer, which may repeat the secret
		return "", fmt.Errorf("the credential was refused: %s", strings.TrimSpace(refused.Response.Status+" "+refused.ErrorCode))
	}
	if err != nil {
		return "", err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.granted = granted
	return granted.AccessToken, nil
}
