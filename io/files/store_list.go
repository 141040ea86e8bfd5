package files

import (
	"context"
	"errors"
	"fmt"
	stdio "io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/glintdf/glint/internal/secret"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

func unusablePath(err error) error {
	return sqlerr.New("INVALID_PATH", "Cannot use the path: %w.", err)
}

// list runs a listing over the store, for a source whose paths are its URLs.
func (m *mount) list(l *listing, s *Source) (_ []*entry, err error) {
	if web, ok := m.Store.(Web); ok {
		return m.listWeb(l.ctx, web, s)
	}
	tree := &objectTree{ctx: l.ctx, mount: m, known: map[string]Object{}, children: map[string][]fs.DirEntry{}, deep: map[string]bool{}}
	l.fsys = tree
	patterns, locations := slices.Clone(s.paths), slices.Clone(s.located)
	urls := []*string{}
	if l.options.BasePath != "" {
		urls = append(urls, &l.options.BasePath)
	}
	for i := range patterns {
		urls = append(urls, &patterns[i])
	}
	for i := range locations {
		urls = append(urls, &locations[i].Path)
	}
	for _, url := range urls {
		if *url, err = m.name(*url); err != nil {
			return nil, unusablePath(err)
		}
	}
	for i, pattern := range patterns {
		err := l.addMatches(pattern)
		switch {
		case tree.err != nil:
			return nil, cannotRead(s.paths[i], tree.err)
		case errors.Is(err, sqlerr.PathNotFound):
			return nil, sqlerr.New(sqlerr.PathNotFound, "Path does not exist: %s.", s.paths[i])
		case err != nil:
			return nil, err
		}
	}
	entries, err := l.list(nil, locations)
	for _, e := range entries {
		e.Path = m.scheme + e.Path
	}
	return entries, err
}

// An objectTree shows a store as folders, for the length of one listing.
type objectTree struct {
	ctx   context.Context
	mount *mount
	// known and children spare a request for what an earlier one has described.
	known    map[string]Object
	children map[string][]fs.DirEntry
	// deep has the folders that were listed at every depth.
	deep map[string]bool
	// err is the first failed request, which a glob must not take for a missing file.
	err error
}

func (t *objectTree) Open(string) (fs.File, error) { return nil, errors.ErrUnsupported }

func (t *objectTree) Stat(name string) (fs.FileInfo, error) {
	if object, ok := t.known[name]; ok || t.err != nil {
		return objectInfo{object}, t.err
	}
	object, err := t.mount.Stat(t.ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fs.ErrNotExist
	}
	t.known[name], t.err = object, err
	return objectInfo{object}, err
}

func (t *objectTree) ReadDir(dir string) ([]fs.DirEntry, error) {
	if _, listed := t.children[dir]; !listed && t.err == nil {
		t.err = t.listShallow(dir)
	}
	return t.children[dir], t.err
}

func (t *objectTree) listShallow(dir string) error {
	objects, err := t.mount.List(t.ctx, dir, false)
	if err != nil {
		return err
	}
	t.children[dir] = nil
	for _, object := range objects {
		if path.Clean(object.Name) == object.Name { // a key such as a/../b would lead a glob elsewhere
			t.addChild(dir, object)
		}
	}
	return nil
}

func (t *objectTree) addChild(dir string, object Object) {
	t.known[object.Name] = object
	t.children[dir] = append(t.children[dir], fs.FileInfoToDirEntry(objectInfo{object}))
}

// listDeep learns all the folders below one with a single listing.
func (t *objectTree) listDeep(root string) error {
	if t.deep[root] || t.err != nil {
		return t.err
	}
	var objects []Object
	if objects, t.err = t.mount.List(t.ctx, root, true); t.err != nil {
		return t.err
	}
	seen := map[string]bool{root: true}
	t.deep[root], t.children[root] = true, nil
	var add func(Object)
	add = func(object Object) {
		dir := object.Name[:strings.LastIndexByte(object.Name, '/')]
		if !seen[dir] {
			seen[dir], t.deep[dir], t.children[dir] = true, true, nil
			add(Object{Name: dir, Folder: true})
		}
		t.addChild(dir, object)
	}
	for _, object := range objects {
		add(object)
	}
	return nil
}

// peek is listing.peek.
func (t *objectTree) peek(dir string) []fs.DirEntry {
	_, listed := t.children[dir]
	_, parentListed := t.children[path.Dir(dir)]
	if isBucket := !strings.Contains(dir, "/"); !listed && !isBucket && (!parentListed || t.known[dir].Folder) {
		if err := t.listShallow(dir); t.err == nil && !errors.Is(err, fs.ErrPermission) && !errors.Is(err, fs.ErrNotExist) {
			t.err = err
		}
	}
	return t.children[dir]
}

// ReadFile reads a hide list.
func (t *objectTree) ReadFile(name string) ([]byte, error) {
	const largest = 256 << 20 // millions of names
	object := t.known[name]
	if object.Size > largest {
		return nil, fmt.Errorf("it is over %d MiB, too large to be a list of files", largest>>20)
	}
	remote, err := t.mount.Open(t.ctx, object)
	if err != nil {
		return nil, err
	}
	content, err := stdio.ReadAll(stdio.NewSectionReader(remote, 0, object.Size))
	return content, errors.Join(err, remote.Close())
}

// open is opener.open for an object.
func (m *mount) open(ctx context.Context, file table.DataFile) (openFile, error) {
	name, ok := strings.CutPrefix(file.Path, m.scheme)
	if !ok {
		return openFile{}, errors.New("it is not in the store " + m.scheme)
	}
	remote, err := m.Open(ctx, Object{Name: name, Size: file.Size, ModTime: file.ModTime, Version: file.Version})
	if err != nil {
		return openFile{}, err
	}
	return openFile{File{ReaderAt: remote, Name: secret.Redact(file.Path), Size: file.Size}, remote.Close}, nil
}
