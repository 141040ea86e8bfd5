// Package web lets a path that starts with https:// or http:// name a file to read, in any format:
//
//	import _ "github.com/glintdf/glint/io/web"
//
//	trips := frame.ReadParquet("https://example.com/trips.parquet")
package web

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/objectstore"
)

func init() {
	for _, scheme := range []string{"http", "https"} {
		files.RegisterStore(scheme, func(files.Settings) files.Store { return store{scheme: scheme} })
	}
}

// A store implements [files.Web].
type store struct {
	scheme string
	check  func(url string) error // or nil
}

func (s store) Within(check func(url string) error) files.Web {
	s.check = check
	return s
}

var errReadOnly = errors.New("a web address names one file, which can only be read")

func (store) Stat(context.Context, string) (files.Object, error)         { return files.Object{}, errReadOnly }
func (store) List(context.Context, string, bool) ([]files.Object, error) { return nil, errReadOnly }
func (store) Delete(context.Context, string) error                       { return errReadOnly }
func (store) NewUpload(context.Context, string) (files.Upload, error)    { return nil, errReadOnly }

// get asks for a file, or for a range of it unless that is empty.
func (s store) get(ctx context.Context, name string, extent files.Extent) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.scheme+"://"+name, nil)
	if err != nil {
		return nil, errors.New("it is not a valid URL") // the cause would quote it
	}
	if err := s.allow(request.URL); err != nil {
		return nil, err
	}
	if extent.Size > 0 {
		request.Header.Set("Range", objectstore.RangeHeader(extent))
	}
	client := &http.Client{Transport: objectstore.Transport(), CheckRedirect: s.checkRedirect}
	return objectstore.Do(client, request, objectstore.DefaultAttempts)
}

func (s store) allow(u *url.URL) error {
	if u.User != nil {
		return errors.New("a URL cannot hold a user's name or password")
	}
	if s.check == nil {
		return nil
	}
	return s.check(u.String())
}

func (s store) checkRedirect(next *http.Request, earlier []*http.Request) error {
	const mostRedirects = 10
	switch {
	case len(earlier) > mostRedirects:
		return errors.New("it is redirected too many times")
	case earlier[len(earlier)-1].URL.Scheme == "https" && next.URL.Scheme != "https":
		return errors.New("it is redirected from https to http")
	}
	next.Header.Del("Referer") // the first URL may be signed
	return s.allow(next.URL)
}

func refusal(response *http.Response) error {
	return objectstore.Refusal(response.StatusCode, "the server answered "+response.Status)
}

func (s store) Open(ctx context.Context, object files.Object) (files.Remote, error) {
	get := func(ctx context.Context, extent files.Extent) (io.ReadCloser, error) {
		response, err := s.get(ctx, object.Name, extent)
		if err != nil {
			return nil, err
		}
		if err := checkRange(response, object, extent); err != nil {
			return nil, errors.Join(err, response.Body.Close())
		}
		return response.Body, nil
	}
	return objectstore.Ranges{Size: object.Size, Get: get, Attempts: objectstore.DefaultAttempts}.Open(ctx), nil
}

// checkRange sees that an answer is a range of the object's own version. It does not leave that
// to If-Match, which many servers ignore.
func checkRange(response *http.Response, object files.Object, extent files.Extent) error {
	switch response.StatusCode {
	case http.StatusPartialContent:
		if now := describe(response); now.Size != object.Size || now.Version != object.Version {
			return files.ErrObjectChanged
		}
	case http.StatusRequestedRangeNotSatisfiable:
		return files.ErrObjectChanged
	case http.StatusOK: // a server may answer so if the range is the whole file
		if versionOf(response.Header) != object.Version {
			return files.ErrObjectChanged
		}
		if response.ContentLength != object.Size || extent.Size != object.Size {
			return errors.New("the server has stopped sending ranges")
		}
	default:
		return refusal(response)
	}
	return objectstore.CheckRange(extent, response.Header.Get("Content-Range"), response.ContentLength)
}
