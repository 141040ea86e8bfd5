package objectstore

import (
	"cmp"
	"context"
	"crypto/md5"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/glintdf/glint/io/files"
)

// An upload sends large files as multipart uploads, which stay invisible until they
// are completed. A file of one piece is sent only at the commit.
type upload struct {
	*bucket
	ctx    context.Context
	target string // a key, or a folder's
	id     string // marks its objects

	senders errgroup.Group
	sendCtx context.Context // ends at the first failure
	stop    context.CancelCauseFunc

	mu         sync.Mutex            // guards multiparts
	multiparts map[string]*multipart // those not yet completed, by key
}

type multipart struct {
	Multipart
	pieces int
	// sending counts the pieces that are under way.
	sending sync.WaitGroup
}

func (s store) NewUpload(ctx context.Context, target string) (files.Upload, error) {
	const mostPiecesUnderWay = 8
	b, key, err := s.locate(ctx, target)
	if err != nil {
		return nil, err
	}
	u := &upload{bucket: b, ctx: ctx, target: key, id: rand.Text(), multiparts: map[string]*multipart{}}
	u.sendCtx, u.stop = context.WithCancelCause(ctx)
	u.senders.SetLimit(mostPiecesUnderWay)
	return u, nil
}

func (u *upload) keyOf(name string) string {
	if name == "" {
		return u.target
	}
	return prefixOf(u.target) + name
}

// PieceSize doubles every thousand pieces, so that S3's 10,000 hold over 5 TB.
func (*upload) PieceSize(piece int) int64 { return 8 << 20 << (piece / 1000) }

func (u *upload) multipart(key string) *multipart {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.multiparts[key]
}

func (u *upload) Send(name, localPath string) error {
	key := u.keyOf(name)
	m := u.multipart(key)
	if m == nil {
		ctx, cancel := Regardless(u.ctx)
		defer cancel()
		started, err := u.NewMultipart(ctx, key, u.id)
		if err != nil {
			return err
		}
		m = &multipart{Multipart: started}
	}
	u.mu.Lock()
	u.multiparts[key] = m
	index := m.pieces
	m.pieces++
	u.mu.Unlock()
	m.sending.Add(1)
	u.senders.Go(func() error {
		defer m.sending.Done()
		err := withPiece(localPath, func(piece Piece) error { return m.Put(u.sendCtx, index, piece) })
		if err = cmp.Or(err, os.Remove(localPath)); err != nil {
			u.stop(err)
		}
		return nil
	})
	return context.Cause(u.sendCtx)
}

// withPiece passes on a local file as a piece.
func withPiece(localPath string, send func(Piece) error) error {
	file, err := os.Open(localPath)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := md5.New()
	size, err := io.Copy(hash, file)
	if err != nil {
		return err
	}
	return send(Piece{Content: file, Size: size, MD5: hash.Sum(nil)})
}

func (u *upload) Publish(name, lastPiece string, condition files.Condition) error {
	key := u.keyOf(name)
	if m := u.multipart(key); m != nil {
		err := u.Send(name, lastPiece)
		m.sending.Wait()
		if err = cmp.Or(err, context.Cause(u.sendCtx)); err != nil {
			return err
		}
	}
	ctx, cancel := Regardless(u.ctx)
	defer cancel()
	err := u.publish(ctx, key, lastPiece, Write{ID: u.id, IfAbsent: condition.IfAbsent, IfVersion: condition.IfVersion})
	if err == nil || name != "" && condition == (files.Condition{}) { // A folder's write takes back what may have failed.
		return err
	}
	// If only an answer was lost, the next attempt has met the write's own object.
	switch _, writeID, headErr := u.Head(ctx, key); {
	case errors.Is(headErr, fs.ErrNotExist), errors.Is(err, fs.ErrPermission) && headErr != nil:
		return err
	case headErr != nil: // To report a rival here would have a table's writer commit a second time.
		return fmt.Errorf("it is not known whether the write took effect (%s), since the object cannot be looked up: %w", err.Error(), headErr)
	case writeID == u.id:
		if m := u.forget(key); m != nil {
			_ = m.Abort(ctx) // a store may still hold the pieces, or know them no longer
		}
		return nil
	case condition.IfAbsent && errors.Is(err, ErrChanged):
		return fs.ErrExist
	default:
		return err
	}
}

func (u *upload) forget(key string) *multipart {
	u.mu.Lock()
	defer u.mu.Unlock()
	defer delete(u.multiparts, key)
	return u.multiparts[key]
}

// publish makes an object visible.
func (u *upload) publish(ctx context.Context, key, lastPiece string, write Write) error {
	m := u.multipart(key)
	if m == nil {
		return withPiece(lastPiece, func(piece Piece) error { return u.Put(ctx, key, piece, write) })
	}
	if err := m.Complete(ctx, m.pieces, write); err != nil {
		return err
	}
	u.forget(key)
	return nil
}

func (u *upload) Abort() error {
	u.stop(nil)
	_ = u.senders.Wait() // Send or Publish has reported any failure but this cancellation
	defer clear(u.multiparts)
	var group errgroup.Group
	group.SetLimit(MostRequests)
	for _, m := range u.multiparts {
		group.Go(func() error {
			ctx, cancel := Regardless(u.ctx)
			defer cancel()
			return m.Abort(ctx)
		})
	}
	return group.Wait()
}

// Regardless returns the context for a request that must not be cut off by the query's end, so that its outcome is known.
func Regardless(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), 5*time.Minute)
}
