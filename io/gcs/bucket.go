package gcs

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/objectstore"
)

// A bucket implements [objectstore.Bucket]. An object's version is its generation.
type bucket struct {
	*client
	name string
}

// A resource is what the API says about an object, or is told.
type resource struct {
	Name        string    `json:"name,omitempty"`
	Size        int64     `json:"size,string,omitempty"`
	Generation  string    `json:"generation,omitempty"`
	Updated     time.Time `json:"updated,omitzero"`
	MD5         []byte    `json:"md5Hash,omitempty"`
	ContentType string    `json:"contentType,omitempty"`
	Metadata    struct {
		WriteID string `json:"glint-write"`
	} `json:"metadata"`
}

const contentType = "application/octet-stream"

func newResource(key string, write objectstore.Write) resource {
	r := resource{Name: key, ContentType: contentType}
	r.Metadata.WriteID = write.ID
	return r
}

func (r resource) object() files.Object {
	return files.Object{Name: r.Name, Size: r.Size, Version: r.Generation, ModTime: r.Updated}
}

func conditionOf(write objectstore.Write) url.Values {
	switch {
	case write.IfAbsent:
		return url.Values{"ifGenerationMatch": {"0"}}
	case write.IfVersion != "":
		return url.Values{"ifGenerationMatch": {write.IfVersion}}
	default:
		return url.Values{}
	}
}

func (b *bucket) objectsPath() string          { return "/storage/v1/b/" + url.PathEscape(b.name) + "/o" }
func (b *bucket) objectPath(key string) string { return b.objectsPath() + "/" + url.PathEscape(key) }

func (b *bucket) Attempts() int { return b.attempts }

func (b *bucket) Head(ctx context.Context, key string) (object files.Object, writeID string, err error) {
	var found resource
	err = b.call(ctx, request{method: http.MethodGet, path: b.objectPath(key)}, &found)
	return found.object(), found.Metadata.WriteID, err
}

func (b *bucket) List(ctx context.Context, listing objectstore.Listing) (objects []files.Object, next string, err error) {
	query := url.Values{
		"prefix": {listing.Prefix}, "maxResults": {strconv.Itoa(int(listing.PageSize))},
		"fields": {"items(name,size,generation,updated),prefixes,nextPageToken"},
	}
	if !listing.Deep {
		query.Set("delimiter", "/")
	}
	if listing.Token != "" {
		query.Set("pageToken", listing.Token)
	}
	var page struct {
		Items         []resource
		Prefixes      []string
		NextPageToken string
	}
	if err := b.call(ctx, request{method: http.MethodGet, path: b.objectsPath(), query: query}, &page); err != nil {
		return nil, "", err
	}
	for _, item := range page.Items {
		objects = append(objects, item.object())
	}
	for _, folder := range page.Prefixes {
		objects = append(objects, files.Object{Name: folder})
	}
	return objects, page.NextPageToken, nil
}

func (b *bucket) Get(ctx context.Context, key, version string, extent files.Extent) (io.ReadCloser, error) {
	// Unless gzip is accepted, an object that is stored so is sent whole and decompressed.
	header := http.Header{"Range": {objectstore.RangeHeader(extent)}, "Accept-Encoding": {"gzip"}}
	response, err := b.send(ctx, request{method: http.MethodGet, path: b.objectPath(key), query: url.Values{"alt": {"media"}}, header: header})
	if err != nil {
		return nil, err
	}
	err = objectstore.CheckRange(extent, response.Header.Get("Content-Range"), response.ContentLength)
	if version != "" && response.Header.Get("X-Goog-Generation") != version {
		err = files.ErrObjectChanged
	}
	if err != nil {
		return nil, errors.Join(err, response.Body.Close())
	}
	return response.Body, nil
}

// Put sends the object's description and its content as the two parts of one request.
func (b *bucket) Put(ctx context.Context, key string, piece objectstore.Piece, write objectstore.Write) error {
	described := newResource(key, write)
	described.MD5 = piece.MD5
	description, err := json.Marshal(described)
	if err != nil {
		return err
	}
	boundary := rand.Text()
	head := "--" + boundary + "\r\nContent-Type: application/json\r\n\r\n" + string(description) +
		"\r\n--" + boundary + "\r\nContent-Type: " + contentType + "\r\n\r\n"
	tail := "\r\n--" + boundary + "--\r\n"
	query := conditionOf(write)
	query.Set("uploadType", "multipart")
	query.Set("name", key)
	return b.call(ctx, request{
		method: http.MethodPost, path: "/upload" + b.objectsPath(), query: query,
		header: http.Header{"Content-Type": {"multipart/related; boundary=" + boundary}},
		body: func() io.Reader {
			return io.MultiReader(strings.NewReader(head), piece.Reader(), strings.NewReader(tail))
		},
		size: int64(len(head)+len(tail)) + piece.Size,
	}, nil)
}

// compose makes an object of others, of which there are at most mostComposed.
func (b *bucket) compose(ctx context.Context, key string, sources []string, write objectstore.Write) error {
	type source struct {
		Name string `json:"name"`
	}
	composition := struct {
		Sources     []source `json:"sourceObjects"`
		Destination resource `json:"destination"`
	}{Destination: newResource(key, write)}
	for _, name := range sources {
		composition.Sources = append(composition.Sources, source{name})
	}
	body, err := json.Marshal(composition)
	if err != nil {
		return err
	}
	return b.call(ctx, request{
		method: http.MethodPost, path: b.objectPath(key) + "/compose", query: conditionOf(write),
		header: http.Header{"Content-Type": {"application/json"}},
		body:   func() io.Reader { return bytes.NewReader(body) }, size: int64(len(body)),
	}, nil)
}

func (b *bucket) Delete(ctx context.Context, key string) error {
	if err := b.call(ctx, request{method: http.MethodDelete, path: b.objectPath(key)}, nil); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
