// Package objectstore makes a [files.Store] of the few requests that every object store has.
// Listing folders, reading ahead and sending pieces are written here once.
package objectstore

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/glintdf/glint/io/files"
)

// A Bucket makes the requests of one store's bucket, and retries those that fail before their answer starts.
// Its errors hold no credentials, and match [fs.ErrNotExist], [fs.ErrPermission], [ErrChanged] or [ErrBrokeOff].
type Bucket interface {
	// Head describes an object, and returns the ID of the Write that made it, if any.
	Head(ctx context.Context, key string) (object files.Object, writeID string, err error)
	// List returns one page of keys, and the token of the next, or "" after the last. A folder's name ends in a slash.
	List(ctx context.Context, listing Listing) (objects []files.Object, next string, err error)
	// Get returns a range of an object, which must still have the version unless that is empty.
	Get(ctx context.Context, key, version string, extent files.Extent) (io.ReadCloser, error)
	// Put makes an object of one piece.
	Put(ctx context.Context, key string, piece Piece, write Write) error
	// NewMultipart starts an object of several pieces.
	NewMultipart(ctx context.Context, key, writeID string) (Multipart, error)
	// Delete removes an object if it exists.
	Delete(ctx context.Context, key string) error
	// Attempts returns how often a request may be tried.
	Attempts() int
}

// A Listing asks for the keys that start with a prefix.
type Listing struct {
	Prefix string
	// Deep lists every key. Otherwise those with a further slash come as folders.
	Deep bool
	// PageSize is the most keys in a page.
	PageSize int32
	// Token is empty for the first page.
	Token string
}

// A Multipart is an object that is invisible until it is completed.
type Multipart interface {
	// Put sends the piece with the given index, from 0. It is safe for concurrent use.
	Put(ctx context.Context, index int, piece Piece) error
	// Complete joins so many pieces into the object.
	Complete(ctx context.Context, pieces int, write Write) error
	// Abort discards the pieces.
	Abort(ctx context.Context) error
}

// A Piece is some of an object's bytes, with the checksum by which the server verifies them.
type Piece struct {
	Content io.ReaderAt
	Size    int64
	MD5     []byte
}

// Reader returns the piece from its start.
func (p Piece) Reader() *io.SectionReader { return io.NewSectionReader(p.Content, 0, p.Size) }

// A Write says on what condition an object is made. One that does not hold gives [ErrChanged].
type Write struct {
	// ID is kept with the object, so that a writer whose answer was lost can recognise its own.
	ID        string
	IfAbsent  bool
	IfVersion string
}

var (
	// ErrChanged means that an object is not the version that a request named.
	ErrChanged = files.ErrObjectChanged
	// ErrBrokeOff means that an answer ended early, so that the request is worth repeating.
	ErrBrokeOff = errors.New("the server's answer broke off")
)

// MostRequests is how many requests one file or one write has under way.
const MostRequests = 16

// DefaultAttempts is how often a request is tried unless a setting says otherwise.
const DefaultAttempts = 5

// A RequestError is a failed request, in words that hold no credentials.
type RequestError struct {
	Text string
	Kind error // or nil
}

func (e *RequestError) Error() string { return e.Text }
func (e *RequestError) Unwrap() error { return e.Kind }

// Refusal returns the error for an HTTP status other than success.
func Refusal(status int, text string) error {
	switch status {
	case http.StatusPreconditionFailed:
		return ErrChanged
	case http.StatusNotFound:
		return &RequestError{text, fs.ErrNotExist}
	case http.StatusForbidden:
		return &RequestError{text, fs.ErrPermission}
	default:
		return &RequestError{Text: text}
	}
}

// Backoff returns how long to wait after so many failures. It is random, so that clients that failed together part.
func Backoff(failures int) time.Duration {
	const first, doublings = 200 * time.Millisecond, 6
	longest := first << min(max(failures-1, 0), doublings)
	return longest/2 + rand.N(longest/2)
}

// Tune prepares a transport for many requests at once, each for exact bytes.
func Tune(transport *http.Transport) {
	transport.MaxIdleConnsPerHost = 4 * MostRequests
	transport.ResponseHeaderTimeout = time.Minute
	transport.DisableCompression = true
}
