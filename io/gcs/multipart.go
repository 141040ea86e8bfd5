package gcs

import (
	"context"
	"crypto/rand"
	"path"
	"slices"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/glintdf/glint/io/internal/objectstore"
)

const mostComposed = 32

// A multipart sends each piece as an object with a hidden name, and composes those. Of Cloud Storage's
// ways to upload, only this one sends pieces in parallel and takes a condition at the end.
type multipart struct {
	bucket  *bucket
	key     string
	prefix  string // of the pieces' keys
	writeID string

	mu sync.Mutex
	// temporary has every object that may have been made on the way.
	temporary []string
}

func (b *bucket) NewMultipart(_ context.Context, key, writeID string) (objectstore.Multipart, error) {
	folder, _ := path.Split(key)
	return &multipart{bucket: b, key: key, prefix: folder + "_glint-piece-" + rand.Text() + "-", writeID: writeID}, nil
}

func (m *multipart) pieceKey(index int) string { return m.prefix + strconv.Itoa(index) }

func (m *multipart) noteTemporary(key string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.temporary = append(m.temporary, key)
}

func (m *multipart) Put(ctx context.Context, index int, piece objectstore.Piece) error {
	key := m.pieceKey(index)
	m.noteTemporary(key)
	// Cutting the request off would let the piece appear after Abort has looked for it.
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx, cancel := objectstore.Regardless(ctx)
	defer cancel()
	return m.bucket.Put(ctx, key, piece, objectstore.Write{ID: m.writeID})
}

func (m *multipart) Complete(ctx context.Context, pieces int, write objectstore.Write) error {
	sources := make([]string, pieces)
	for i := range sources {
		sources[i] = m.pieceKey(i)
	}
	for next := pieces; len(sources) > mostComposed; {
		var joined []string
		for some := range slices.Chunk(sources, mostComposed) {
			key := m.pieceKey(next)
			next++
			m.noteTemporary(key)
			if err := m.bucket.compose(ctx, key, some, objectstore.Write{ID: m.writeID}); err != nil {
				return err
			}
			joined = append(joined, key)
		}
		sources = joined
	}
	if err := m.bucket.compose(ctx, m.key, sources, write); err != nil {
		return err
	}
	_ = m.Abort(ctx) // The object is whole, and failing now would invite writing it twice.
	return nil
}

func (m *multipart) Abort(ctx context.Context) error {
	var deletions errgroup.Group
	deletions.SetLimit(objectstore.MostRequests)
	for _, key := range m.temporary {
		deletions.Go(func() error { return m.bucket.Delete(ctx, key) })
	}
	return deletions.Wait()
}
