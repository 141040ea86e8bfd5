package gcs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/glintdf/glint/io/internal/objectstore"
)

// A request is one of the JSON API's.
type request struct {
	method, path string
	query        url.Values
	header       http.Header
	// body, unless nil, returns so many bytes, afresh for each attempt.
	body func() io.Reader
	size int64
}

// send returns the answer to a request that succeeded, whose body the caller closes.
func (c *client) send(ctx context.Context, r request) (*http.Response, error) {
	outgoing, err := http.NewRequestWithContext(ctx, r.method, c.endpoint+r.path+"?"+r.query.Encode(), nil)
	if err != nil {
		return nil, err
	}
	if r.header != nil {
		outgoing.Header = r.header
	}
	if r.body != nil {
		outgoing.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(r.body()), nil }
		outgoing.Body, outgoing.ContentLength = io.NopCloser(r.body()), r.size
	}
	response, err := objectstore.Do(c.http, outgoing, c.attempts)
	if err != nil || response.StatusCode < http.StatusMultipleChoices {
		return response, err
	}
	defer response.Body.Close()
	return nil, refusal(response)
}

func refusal(response *http.Response) error {
	const longest = 64 << 10
	var answer struct{ Error struct{ Message string } }
	_ = json.NewDecoder(io.LimitReader(response.Body, longest)).Decode(&answer) // without a message, the status will do
	text := "Cloud Storage answered " + response.Status + ": " + cmp.Or(answer.Error.Message, "no reason was given")
	if strings.Contains(text, "bucket does not exist") { // a mistake to report, where a missing key may be none
		return errors.New(text)
	}
	return objectstore.Refusal(response.StatusCode, text)
}

// call decodes a request's answer, or discards it if result is nil.
func (c *client) call(ctx context.Context, r request, result any) error {
	response, err := c.send(ctx, r)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if result == nil {
		_, _ = io.Copy(io.Discard, response.Body) // so that the connection serves again
		return nil
	}
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("%w: %s", objectstore.ErrBrokeOff, err.Error()))
	}
	return json.Unmarshal(answer, result)
}
