package s3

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

	"github.com/minio/minio-go/v7"

	"github.com/glintdf/glint/io/files"
)

// An object is one version of a key, open for reading.
type object struct {
	files.Object
	bucket *bucket
	key    string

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
	o := &object{Object: described, bucket: b, key: key, turns: make(chan struct{}, mostRequests)}
	o.ctx, o.cancel = context.WithCancel(ctx)
	o.whole = o.newWindow([]files.Extent{{Size: o.Size}}, streamShape)
	return o, nil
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

// readExactly is ReadAt with one request, or more if answers break off. The library
// retries those that fail before their body.
func (o *object) readExactly(ctx context.Context, p []byte, offset int64) (n int, err error) {
	wanted := p[:max(0, min(int64(len(p)), o.Size-offset))]
	for failures := 0; n < len(wanted); {
		got, err := o.get(ctx, wanted[n:], offset+int64(n))
		if n += got; err != nil {
			if failures++; ctx.Err() != nil || !errors.Is(err, errBrokeOff) || failures == o.bucket.attempts {
				return n, cmp.Or(ctx.Err(), err)
			}
		}
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

var errBrokeOff = errors.New("the server's answer broke off")

func (o *object) get(ctx context.Context, p []byte, offset int64) (int, error) {
	const slowestBytesPerSecond = 32 << 10
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var options minio.GetObjectOptions
	if err := options.SetRange(offset, offset+int64(len(p))-1); err != nil {
		return 0, err
	}
	if o.Version != "" {
		options.Set("If-Match", `"`+o.Version+`"`)
	}
	body, info, header, err := o.bucket.api.GetObject(ctx, o.bucket.name, o.key, options)
	if err != nil {
		return 0, o.bucket.explain(err)
	}
	defer body.Close()
	startsRight := offset == 0 || strings.HasPrefix(header.Get("Content-Range"), fmt.Sprintf("bytes %d-", offset))
	if !startsRight || info.Size >= 0 && info.Size != int64(len(p)) {
		return 0, errors.New("the server sent other bytes than the range that was asked for")
	}
	defer time.AfterFunc(time.Minute+time.Duration(len(p)/slowestBytesPerSecond)*time.Second, cancel).Stop()
	n, err := io.ReadFull(body, p)
	if err != nil {
		return n, fmt.Errorf("%w: %s", errBrokeOff, err.Error()) // formats must not take it for the file's end
	}
	return n, nil
}
