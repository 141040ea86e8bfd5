package main

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/glintdf/glint/io/files"
)

// A memoryStore is a read-only files.Store of texts, by name.
type memoryStore map[string]string

// connect could take an endpoint or a key from the session's settings.
func (m memoryStore) connect(files.Settings) files.Store { return m }

func (m memoryStore) Stat(ctx context.Context, name string) (files.Object, error) {
	if text, ok := m[name]; ok {
		return files.Object{Name: name, Size: int64(len(text))}, nil
	}
	if inside, _ := m.List(ctx, name, true); len(inside) > 0 {
		return files.Object{Name: name, Folder: true}, nil
	}
	return files.Object{}, fs.ErrNotExist
}

func (m memoryStore) List(_ context.Context, folder string, deep bool) (objects []files.Object, _ error) {
	for _, name := range slices.Sorted(maps.Keys(m)) {
		rest, isInside := strings.CutPrefix(name, folder+"/")
		subfolder, _, isDeeper := strings.Cut(rest, "/")
		switch {
		case !isInside:
		case isDeeper && !deep:
			objects = append(objects, files.Object{Name: folder + "/" + subfolder, Folder: true})
		default:
			objects = append(objects, files.Object{Name: name, Size: int64(len(m[name]))})
		}
	}
	return slices.Compact(objects), nil
}

func (m memoryStore) Open(_ context.Context, object files.Object) (files.Remote, error) {
	text, ok := m[object.Name]
	if !ok {
		return nil, fs.ErrNotExist
	}
	return content{strings.NewReader(text)}, nil
}

func (memoryStore) Delete(context.Context, string) error { return errors.ErrUnsupported }

func (memoryStore) NewUpload(context.Context, string) (files.Upload, error) {
	return nil, errors.ErrUnsupported
}

// content has nothing to fetch ahead, so it is its own files.Window.
type content struct{ *strings.Reader }

func (c content) Prefetch([]files.Extent) files.Window { return c }
func (content) Held() int64                            { return 0 }
func (content) Release()                               {}
func (content) Close() error                           { return nil }
