package objectstore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/glintdf/glint/internal/waiting"
	"github.com/glintdf/glint/io/files"
)

// Ranges gives the bytes of one version of an object.
type Ranges struct {
	Size int64
	// Get makes one request, as [Bucket.Get] does.
	Get func(ctx context.Context, extent files.Extent) (io.ReadCloser, error)
	// Attempts is how often an answer may break off.
	Attempts int
}

func (b *bucket) ranges(key string, described files.Object) Ranges {
	get := func(ctx context.Context, extent files.Extent) (io.ReadCloser, error) {
		return b.Get(ctx, key, described.Version, extent)
	}
	return Ranges{Size: described.Size, Get: get, Attempts: b.Attempts()}
}

// An object is open for reading.
type object struct {
	Ranges

	ctx      context.Context
	cancel   context.CancelFunc
	fetching sync.WaitGroup
	turns    chan struct{} // has an element for each request under way

	// whole reads ahead for formats that go through a file from its start.
	whole    *window
	streamed atomic.Bool
	// prefetched is the size of the other windows that are not yet released.
	prefetched atomic.Int64
}

func (s store) Open(ctx context.Context, described files.Object) (files.Remote, error) {
	b, key, err := s.locate(ctx, described.Name)
	if err != nil {
		return nil, err
	}
	return b.ranges(key, described).Open(ctx), nil
}

// Open returns the object as a file that reads ahead. It does no I/O.
func (r Ranges) Open(ctx context.Context) files.Remote {
	o := &object{Ranges: r, turns: make(chan struct{}, MostRequests)}
	o.ctx, o.cancel = context.WithCancel(ctx)
	o.whole = o.newWindow([]files.Extent{{Size: o.Size}}, streamShape)
	return o
}

// ReadAt fetches only the bytes asked for, such as a footer, until a read at the
// start or a long one short of the end shows that the file is being read through.
func (o *object) ReadAt(p []byte, offset int64) (int, error) {
	const long, trailer = 32 << 10, 64
	if offset == 0 && int64(len(p)) < o.Size || len(p) >= long && offset+int64(len(p)) < o.Size-trailer {
		o.streamed.Store(true)
	}
	if o.streamed.Load() && (offset == 0 || len(p) >= long || o.whole.holds(offset)) {
		return o.whole.ReadAt(p, offset)
	}
	defer waiting.Begin(o.ctx)()
	return o.readExactly(o.ctx, p, offset)
}

func (o *object) Held() int64 {
	if o.streamed.Load() {
		return o.prefetched.Load() + o.whole.Size()
	}
	return o.prefetched.Load()
}

func (o *object) Close() error {
	o.cancel()
	o.fetching.Wait()
	return nil
}

// readExactly is ReadAt with one request, or more if answers break off. Get
// retries those that fail before their body.
func (r Ranges) readExactly(ctx context.Context, p []byte, offset int64) (n int, err error) {
	wanted := p[:max(0, min(int64(len(p)), r.Size-offset))]
	for failures := 0; n < len(wanted); {
		got, err := r.read(ctx, wanted[n:], offset+int64(n))
		if n += got; err != nil {
			failures++
			if ctx.Err() != nil || !errors.Is(err, ErrBrokeOff) || failures == r.Attempts {
				return n, cmp.Or(ctx.Err(), err)
			}
		}
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

func (r Ranges) read(ctx context.Context, p []byte, offset int64) (int, error) {
	const slowestBytesPerSecond = 32 << 10
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	body, err := r.Get(ctx, files.Extent{Offset: offset, Size: int64(len(p))})
	if err != nil {
		return 0, err
	}
	defer body.Close()
	defer time.AfterFunc(time.Minute+time.Duration(len(p)/slowestBytesPerSecond)*time.Second, cancel).Stop()
	n, err := io.ReadFull(body, p)
	if err != nil {
		return n, fmt.Errorf("%w: %s", ErrBrokeOff, err.Error()) // formats must not take it for the file's end
	}
	return n, nil
}

// RangeHeader returns the value of HTTP's Range header for an extent.
func RangeHeader(extent files.Extent) string {
	return fmt.Sprintf("bytes=%d-%d", extent.Offset, extent.Offset+extent.Size-1)
}

// CheckRange refuses an answer whose Content-Range and Content-Length, which is negative if unknown, are not the extent's.
func CheckRange(extent files.Extent, contentRange string, length int64) error {
	startsRight := extent.Offset == 0 || strings.HasPrefix(contentRange, fmt.Sprintf("bytes %d-", extent.Offset))
	if !startsRight || length >= 0 && length != extent.Size {
		return errors.New("the server sent other bytes than the range that was asked for")
	}
	return nil
}
