package objectstore

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/glintdf/glint/io/files"
)

// New returns the store whose buckets open gives by their names. It is called for each request, so it should cache.
func New(open func(ctx context.Context, bucket string) (Bucket, error)) files.Store {
	return store{open}
}

type store struct {
	open func(ctx context.Context, bucket string) (Bucket, error)
}

// locate splits a name into its bucket and its key.
func (s store) locate(ctx context.Context, name string) (*bucket, string, error) {
	name, key, _ := strings.Cut(name, "/")
	requests, err := s.open(ctx, name)
	return &bucket{requests}, key, err
}

// A bucket adds what takes several requests.
type bucket struct{ Bucket }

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
		file, _, fileErr = b.Head(ctx, key)
		file.Name = name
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

func (s store) Delete(ctx context.Context, name string) error {
	ctx, cancel := Regardless(ctx)
	defer cancel()
	b, key, err := s.locate(ctx, name)
	if err != nil {
		return err
	}
	return b.Delete(ctx, key)
}

// page repeats a listing whose answer breaks off.
func (b *bucket) page(ctx context.Context, listing Listing) (objects []files.Object, next string, err error) {
	for range b.Attempts() {
		objects, next, err = b.List(ctx, listing)
		if !errors.Is(err, ErrBrokeOff) {
			break
		}
	}
	return objects, next, err
}

func (b *bucket) hasKeys(ctx context.Context, prefix string) (bool, error) {
	listing := Listing{Prefix: prefix, Deep: true, PageSize: 1}
	for { // a page can be empty and not the last
		objects, next, err := b.page(ctx, listing)
		if len(objects) > 0 || next == "" || err != nil {
			return len(objects) > 0, err
		}
		listing.Token = next
	}
}

// keys lists everything that starts with a prefix, and leaves the prefix out of the names.
func (b *bucket) keys(ctx context.Context, prefix string, deep bool) (found []files.Object, _ error) {
	const pageSize = 1000 // the most that every store gives
	listing := Listing{Prefix: prefix, Deep: deep, PageSize: pageSize}
	for {
		objects, next, err := b.page(ctx, listing)
		if err != nil {
			return nil, err
		}
		for _, object := range objects {
			if name, ok := strings.CutPrefix(object.Name, prefix); ok && name != "" {
				object.Name, object.Folder = name, strings.HasSuffix(name, "/")
				found = append(found, object)
			}
		}
		if next == "" {
			return found, nil
		}
		listing.Token = next
	}
}

func (s store) List(ctx context.Context, folder string, deep bool) ([]files.Object, error) {
	b, key, err := s.locate(ctx, folder)
	if err != nil {
		return nil, err
	}
	found, err := b.keys(ctx, prefixOf(key), deep)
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
