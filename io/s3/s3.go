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
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"

	"github.com/glintdf/glint/io/files"
)

func init() {
	connect := func(settings files.Settings) files.Store { return store{settings} }
	files.RegisterStore("s3", connect)
	files.RegisterStore("s3a", connect)
}

// mostRequests is how many requests one file or one write has under way.
const mostRequests = 16

type store struct{ settings files.Settings }

// locate splits a name into its bucket and its key.
func (s store) locate(ctx context.Context, name string) (*bucket, string, error) {
	name, key, _ := strings.Cut(name, "/")
	c, err := connect(ctx, s.settings, name)
	return &bucket{c, name}, key, err
}

// A bucket is a client's way to one bucket.
type bucket struct {
	*client
	name string
}

// prefixOf returns what the keys in a folder start with.
func prefixOf(folder string) string {
	if folder == "" {
		return ""
	}
	return folder + "/"
}

func (s store) Stat(ctx context.Context, name string) (files.Object, error) {
	b, key, err := s.locate(ctx, name)
	if err != nil {
		return files.Object{}, err
	}
	file, fileErr := files.Object{}, fs.ErrNotExist
	if key != "" {
		info, err := b.api.StatObject(ctx, b.name, key, minio.StatObjectOptions{})
		file, fileErr = files.Object{Name: name, Size: info.Size, Version: info.ETag}, b.explain(err)
	}
	// An empty object may be some tool's mark for a folder, and a policy may allow only the keys inside one.
	if fileErr == nil && file.Size > 0 || fileErr != nil && !errors.Is(fileErr, fs.ErrNotExist) && !errors.Is(fileErr, fs.ErrPermission) {
		return file, fileErr
	}
	occupied, err := b.hasKeys(ctx, prefixOf(key))
	switch {
	case occupied, err == nil && key == "":
		return files.Object{Name: name, Folder: true}, nil
	case err != nil && fileErr != nil:
		return files.Object{}, err
	default:
		return file, fileErr
	}
}

func (b *bucket) hasKeys(ctx context.Context, prefix string) (bool, error) {
	for info := range b.api.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: prefix, Recursive: true, MaxKeys: 1}) {
		return info.Err == nil, b.explain(info.Err)
	}
	return false, ctx.Err()
}

// keys lists everything that starts with a prefix, a page after another.
func (b *bucket) keys(ctx context.Context, prefix string, deep bool) (found []files.Object, _ error) {
	for info := range b.api.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: prefix, Recursive: deep, FetchOwner: new(false)}) {
		if info.Err != nil {
			return nil, b.explain(info.Err)
		}
		if name, ok := strings.CutPrefix(info.Key, prefix); ok && name != "" {
			found = append(found, files.Object{Name: name, Size: info.Size, Version: info.ETag, Folder: strings.HasSuffix(name, "/")})
		}
	}
	return found, ctx.Err() // a cancelled listing just ends
}

func (s store) List(ctx context.Context, folder string, deep bool) ([]files.Object, error) {
	b, key, err := s.locate(ctx, folder)
	if err != nil {
		return nil, err
	}
	found, err := b.visibleKeys(ctx, prefixOf(key), deep)
	if err != nil {
		return nil, err
	}
	// With the lowest byte for its slashes, a name sorts by its parts.
	for i := range found {
		found[i].Name = strings.ReplaceAll(found[i].Name, "/", "\x00")
	}
	slices.SortFunc(found, func(x, y files.Object) int { return strings.Compare(x.Name, y.Name) })
	var objects []files.Object
	for i, object := range found {
		marksFolder := object.Size == 0 && i+1 < len(found) && strings.HasPrefix(found[i+1].Name, object.Name+"\x00")
		if marksFolder || deep && object.Folder {
			continue
		}
		object.Name = folder + "/" + strings.ReplaceAll(strings.TrimSuffix(object.Name, "\x00"), "\x00", "/")
		objects = append(objects, object)
	}
	return objects, nil
}
