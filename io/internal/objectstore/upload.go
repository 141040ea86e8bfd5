package objectstore

import (
	"cmp"
	"context"
	"crypto/md5"
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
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

	senders *errgroup.Group
	sendCtx context.Context // ends at the first failure
	stop    context.CancelFunc

	mu         sync.Mutex            // guards multiparts
	multiparts map[string]*multipart // those not yet completed, by key
}

type multipart struct {
	Multipart
	pieces int
}

func (s store) NewUpload(ctx context.Context, target string) (files.Upload, error) {
	const mostPiecesUnderWay = 8
	b, key, err := s.locate(ctx, target)
	if err != nil {
		return nil, err
	}
	u := &upload{bucket: b, ctx: ctx, target: key, id: rand.Text(), multiparts: map[string]*multipart{}}
	ctx, u.stop = context.WithCancel(ctx)
	u.senders, u.sendCtx = errgroup.WithContext(ctx)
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
		ctx, cancel := u.regardless()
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
	u.senders.Go(func() error {
		err := withPiece(localPath, func(piece Piece) error { return m.Put(u.sendCtx, index, piece) })
		return cmp.Or(err, os.Remove(localPath))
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

func (u *upload) Commit(change files.Change) error {
	for name, last := range change.LastPieces {
		if u.multipart(u.keyOf(name)) != nil {
			if err := u.Send(name, last); err != nil {
				return err
			}
		}
	}
	if err := u.senders.Wait(); err != nil {
		return err
	}
	if last, isFile := change.LastPieces[""]; isFile {
		return u.commitFile(last, change)
	}
	return u.commitFolder(change)
}

func (u *upload) commitFile(lastPiece string, change files.Change) error {
	if err := u.ctx.Err(); err != nil {
		return err
	}
	ctx, cancel := u.regardless()
	defer cancel()
	err := u.publish(ctx, u.target, lastPiece, Write{ID: u.id, IfAbsent: change.IfAbsent, IfVersion: change.IfVersion})
	if err == nil {
		return nil
	}
	// If only an answer was lost, the next attempt has met the write's own object.
	if _, writeID, headErr := u.Head(ctx, u.target); headErr == nil && writeID == u.id {
		_ = u.Abort() // a store may still hold the pieces, or know them no longer
		return nil
	}
	if change.IfAbsent && errors.Is(err, ErrChanged) {
		return fs.ErrExist
	}
	return err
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
	u.mu.Lock()
	defer u.mu.Unlock()
	delete(u.multiparts, key)
	return nil
}

func (u *upload) Abort() error {
	u.stop()
	_ = u.senders.Wait() // Send or Commit has reported any failure but this cancellation
	defer clear(u.multiparts)
	return u.forEach(slices.Collect(maps.Keys(u.multiparts)), func(ctx context.Context, key string) error {
		return u.multiparts[key].Abort(ctx)
	})
}

// regardless returns the context for a request that must not be cut off by the query's end.
func (u *upload) regardless() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(u.ctx), 5*time.Minute)
}

// forEach makes a request for each key in parallel, until one fails. It lets those
// under way end, even if the query is cancelled, so that their outcome is known.
func (u *upload) forEach(keys []string, request func(ctx context.Context, key string) error) error {
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(MostRequests)
	for _, key := range keys {
		group.Go(func() error {
			if failed.Err() != nil {
				return nil
			}
			ctx, cancel := u.regardless()
			defer cancel()
			return request(ctx, key)
		})
	}
	return group.Wait()
}
