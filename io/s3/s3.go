// Package s3 lets paths that start with s3:// or s3a:// name objects in Amazon S3,
// or in a server with the same API, for reading and writing in every format:
//
//	import _ "github.com/glintdf/glint/io/s3"
//
//	orders := frame.ReadParquet("s3://shop/orders/")
//
// It takes Spark's fs.s3a settings, and AWS's environment variables and files.
package s3

import (
	"context"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/internal/objectstore"
)

func init() {
	files.RegisterStore("s3", newStore)
	files.RegisterStore("s3a", newStore)
}

var clients objectstore.Clients[config, *client]

func newStore(settings files.Settings) files.Store {
	return objectstore.New(func(ctx context.Context, name string) (objectstore.Bucket, error) {
		return openBucket(ctx, settings, name)
	})
}

func openBucket(ctx context.Context, settings files.Settings, name string) (*bucket, error) {
	config := configOf(settings, name)
	c, err := clients.Get(config, func() (*client, error) { return newClient(ctx, config) })
	return &bucket{c, name}, err
}
