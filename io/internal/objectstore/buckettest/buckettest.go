// Package buckettest lets the tests of stores reach a bucket as another program would.
package buckettest

import (
	"context"
	"crypto/md5"
	"strings"

	"github.com/glintdf/glint/io/internal/objectstore"
)

// Direct makes single requests of a bucket.
type Direct struct{ Bucket objectstore.Bucket }

// Put makes an object.
func (d Direct) Put(ctx context.Context, key, content string) error {
	sum := md5.Sum([]byte(content))
	piece := objectstore.Piece{Content: strings.NewReader(content), Size: int64(len(content)), MD5: sum[:]}
	return d.Bucket.Put(ctx, key, piece, objectstore.Write{ID: "other"})
}

// Keys returns the first thousand that start with a prefix.
func (d Direct) Keys(ctx context.Context, prefix string) (keys []string, _ error) {
	objects, _, err := d.Bucket.List(ctx, objectstore.Listing{Prefix: prefix, Deep: true, PageSize: 1000})
	for _, object := range objects {
		keys = append(keys, object.Name)
	}
	return keys, err
}
