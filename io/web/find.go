package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/objectstore"
)

// Find asks for the first byte. HEAD would not do: it does not show whether ranges work, and a signed URL is only for GET.
func (s store) Find(ctx context.Context, name string, download func(io.Reader) error) (object files.Object, err error) {
	extent := files.Extent{Size: 1}
	for failures := 0; failures < objectstore.DefaultAttempts; {
		object, err = s.tryFind(ctx, name, extent, download)
		switch {
		case errors.Is(err, errNeedsWhole) && extent.Size > 0:
			extent = files.Extent{}
		case errors.Is(err, objectstore.ErrBrokeOff) && ctx.Err() == nil:
			failures++
		default:
			object.Name = name
			return object, err
		}
	}
	return object, err
}

var errNeedsWhole = errors.New("the server sent a range when it was asked for the whole file")

func (s store) tryFind(ctx context.Context, name string, extent files.Extent, download func(io.Reader) error) (files.Object, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	response, err := s.get(ctx, name, extent)
	if err != nil {
		return files.Object{}, err
	}
	defer response.Body.Close()
	switch response.StatusCode {
	case http.StatusPartialContent:
		object := describe(response)
		if object.Size < 0 || !showsChanges(response.Header) || extent.Size == 0 {
			return files.Object{}, errNeedsWhole
		}
		_, _ = response.Body.Read(make([]byte, extent.Size+1)) // so that the connection serves again
		return object, nil
	case http.StatusRequestedRangeNotSatisfiable: // it is empty
		return files.Object{}, errNeedsWhole
	case http.StatusOK:
		content := &transfer{body: response.Body, stalled: time.AfterFunc(longestStall, cancel)}
		defer content.stalled.Stop()
		err := download(content)
		return files.Object{Size: content.size, ModTime: modTimeOf(response.Header)}, err
	default:
		return files.Object{}, refusal(response)
	}
}

// describe returns the file that an answer is a range of. Its size is negative if that is unknown.
func describe(response *http.Response) files.Object {
	_, total, _ := strings.Cut(response.Header.Get("Content-Range"), "/")
	size, err := strconv.ParseInt(total, 10, 64)
	if err != nil {
		size = -1
	}
	return files.Object{Size: size, Version: versionOf(response.Header), ModTime: modTimeOf(response.Header)}
}

func modTimeOf(header http.Header) time.Time {
	modified, _ := http.ParseTime(header.Get("Last-Modified"))
	return modified
}

// strongTag returns the ETag if it changes with every byte of the file.
func strongTag(header http.Header) string {
	if tag := header.Get("ETag"); !strings.HasPrefix(tag, "W/") {
		return tag
	}
	return ""
}

func versionOf(header http.Header) string {
	if tag := strongTag(header); tag != "" {
		return tag
	}
	return header.Get("Last-Modified")
}

// showsChanges reports whether a later change of the file would change its version. A date counts only whole seconds.
func showsChanges(header http.Header) bool {
	now, err := http.ParseTime(header.Get("Date"))
	modified := modTimeOf(header)
	return strongTag(header) != "" || err == nil && !modified.IsZero() && now.Sub(modified) > time.Second
}

const longestStall = time.Minute

// A transfer is the body of a download, which must not be taken for whole if it breaks off.
type transfer struct {
	body    io.Reader
	size    int64
	stalled *time.Timer
}

func (t *transfer) Read(p []byte) (int, error) {
	n, err := t.body.Read(p)
	t.size += int64(n)
	t.stalled.Reset(longestStall)
	if err != nil && !errors.Is(err, io.EOF) {
		return n, fmt.Errorf("%w: %s", objectstore.ErrBrokeOff, err.Error())
	}
	return n, err
}
