package s3

import (
	"cmp"
	"context"
	"crypto/md5"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/minio/minio-go/v7"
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

	mu         sync.Mutex            // guards multiparts and their parts
	multiparts map[string]*multipart // those not yet completed, by key
}

type multipart struct {
	id    string
	parts []minio.CompletePart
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

// idField is the field of an object's metadata that names the upload that made it.
const idField = "Glint-Write"

func (u *upload) options() minio.PutObjectOptions {
	return minio.PutObjectOptions{DisableContentSha256: true, ServerSideEncryption: u.encryption, UserMetadata: map[string]string{idField: u.id}}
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
		id, err := u.api.NewMultipartUpload(ctx, u.name, key, u.options())
		if err != nil {
			return u.explain(err)
		}
		m = &multipart{id: id}
	}
	u.mu.Lock()
	number := len(m.parts) + 1
	u.multiparts[key], m.parts = m, append(m.parts, minio.CompletePart{PartNumber: number})
	u.mu.Unlock()
	u.senders.Go(func() error {
		return cmp.Or(withPiece(localPath, func(piece *io.SectionReader, sum string) error {
			options := minio.PutObjectPartOptions{Md5Base64: sum, DisableContentSha256: true}
			part, err := u.api.PutObjectPart(u.sendCtx, u.name, key, m.id, number, piece, piece.Size(), options)
			u.mu.Lock()
			defer u.mu.Unlock()
			m.parts[number-1].ETag = part.ETag
			return u.explain(err)
		}), os.Remove(localPath))
	})
	return context.Cause(u.sendCtx)
}

// withPiece passes on a local file, and the checksum by which the server verifies it.
func withPiece(localPath string, send func(piece *io.SectionReader, sum string) error) error {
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
	return send(io.NewSectionReader(file, 0, size), base64.StdEncoding.EncodeToString(hash.Sum(nil)))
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
	options := u.options()
	if change.IfAbsent {
		options.SetMatchETagExcept("*")
	} else if change.IfVersion != "" {
		options.SetMatchETag(change.IfVersion)
	}
	if err := u.ctx.Err(); err != nil {
		return err
	}
	ctx, cancel := u.regardless()
	defer cancel()
	err := u.publish(ctx, u.target, lastPiece, options)
	if err == nil {
		return nil
	}
	// If only an answer was lost, the next attempt has met the write's own object.
	if now, statErr := u.api.StatObject(ctx, u.name, u.target, minio.StatObjectOptions{}); statErr == nil && now.UserMetadata[idField] == u.id {
		clear(u.multiparts)
		return nil
	}
	if change.IfAbsent && errors.Is(err, errChanged) {
		return fs.ErrExist
	}
	return err
}

// publish makes an object visible.
func (u *upload) publish(ctx context.Context, key, lastPiece string, options minio.PutObjectOptions) error {
	m := u.multipart(key)
	if m == nil {
		return withPiece(lastPiece, func(piece *io.SectionReader, sum string) error {
			_, err := u.api.PutObject(ctx, u.name, key, piece, piece.Size(), sum, "", options)
			return u.explain(err)
		})
	}
	options.UserMetadata, options.ServerSideEncryption = nil, nil // The upload has had them from its start.
	if _, err := u.api.CompleteMultipartUpload(ctx, u.name, key, m.id, m.parts, options); err != nil {
		return u.explain(err)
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
		return u.explain(u.api.AbortMultipartUpload(ctx, u.name, key, u.multiparts[key].id))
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
	group.SetLimit(mostRequests)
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
