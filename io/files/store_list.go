package files

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/sqlerr"
)

// connect returns the source with the store that its paths name, if they are URLs.
func (s *Source) connect(stores Stores) (*Source, error) {
	paths := slices.Clip(s.paths)
	for _, location := range s.located {
		paths = append(paths, location.Path)
	}
	i := slices.IndexFunc(paths, IsURL)
	disk, local := s.store.(localFS)
	if !local || i < 0 {
		return s, nil
	}
	if err := disk.CheckURL(paths[i]); err != nil {
		return nil, err
	}
	m, err := mountOf(paths[i], stores)
	if err != nil {
		return nil, unusablePath(err)
	}
	return &Source{mount: m, paths: s.paths, located: s.located}, nil
}

// IsURL reports whether a path is one of a Store.
func IsURL(path string) bool { return strings.Contains(LocalPath(path), "://") }

// A localFS is Disk, or embeds it.
type localFS interface{ CheckURL(url string) error }

// CheckURL lets paths name the objects of a Store. A file system that embeds Disk can refuse them instead.
func (Disk) CheckURL(string) error { return nil }

// atOnce returns how many files' footers to read at a time. In a Store that is mostly waiting.
func (s *Source) atOnce(threads int) int {
	if s.mount != nil {
		return max(threads, 16)
	}
	return threads
}

func unusablePath(err error) error {
	return sqlerr.New("INVALID_PATH", "Cannot use the path: %w.", err)
}

// list is Source.list for URLs.
func (m *mount) list(ctx context.Context, urls []string, options ReadOptions) (_ []*entry, err error) {
	tree := &objectTree{ctx: ctx, mount: m, known: map[string]Object{}}
	if options.BasePath != "" {
		if options.BasePath, err = m.name(options.BasePath); err != nil {
			return nil, unusablePath(err)
		}
	}
	l := listing{ctx: ctx, store: tree, options: options}
	for _, url := range urls {
		pattern, err := m.name(url)
		if err != nil {
			return nil, unusablePath(err)
		}
		roots, err := l.expand(pattern)
		for i := 0; err == nil && i < len(roots); i++ {
			err = l.addRoot(roots[i])
		}
		if tree.err != nil {
			err = tree.err
		} else if errors.Is(err, sqlerr.PathNotFound) {
			err = sqlerr.New(sqlerr.PathNotFound, "Path does not exist: %s.", url)
		}
		if err != nil {
			return nil, (&entry{path: url}).failed(err)
		}
	}
	return tree.described(l.entries), nil
}

// listLocated is listing.listLocated for URLs.
func (m *mount) listLocated(ctx context.Context, urls []io.Location, options ReadOptions) (_ []*entry, err error) {
	tree := &objectTree{ctx: ctx, mount: m, known: map[string]Object{}}
	locations, inFolder := slices.Clone(urls), map[string]int{}
	for i := range locations {
		if locations[i].Path, err = m.name(locations[i].Path); err != nil {
			return nil, unusablePath(err)
		}
		// One listing describes all the files of a folder.
		folder := path.Dir(locations[i].Path)
		if inFolder[folder]++; inFolder[folder] == 2 {
			if _, err := tree.list(folder, false); err != nil {
				return nil, (&entry{path: urls[i].Path}).failed(err)
			}
		}
	}
	entries, err := (&listing{ctx: ctx, store: tree, options: options}).listLocated(locations)
	return tree.described(entries), err
}

// described gives entries their URLs and their objects.
func (t *objectTree) described(entries []*entry) []*entry {
	for _, e := range entries {
		e.object, e.path = t.known[e.path], t.mount.scheme+e.path
	}
	return entries
}

// addObjects is addFolder with one listing for every depth.
func (l *listing) addObjects(tree *objectTree, dir string, folders []string) error {
	objects, err := tree.list(dir, true)
	for i := 0; err == nil && i < len(objects); i++ {
		parts := strings.Split(objects[i].Name[len(dir)+1:], "/")
		if slices.ContainsFunc(parts, hidden) {
			continue
		}
		below := folders
		for _, name := range parts[:len(parts)-1] {
			below = l.descend(below, name)
		}
		err = l.addFile(objects[i].Name, below)
	}
	return err
}

// An objectTree shows a store as folders, for the length of one listing.
type objectTree struct {
	ctx   context.Context
	mount *mount
	// known spares a request for each object that a listing has described.
	known map[string]Object
	// err is the first failed request, which a glob must not take for a missing file.
	err error
}

func (t *objectTree) Open(string) (fs.File, error) { return nil, errors.ErrUnsupported }

func (t *objectTree) Stat(name string) (fs.FileInfo, error) {
	object, ok := t.known[name]
	if !ok && t.err == nil {
		if object, t.err = t.mount.Stat(t.ctx, name); errors.Is(t.err, fs.ErrNotExist) {
			t.err = nil
			return nil, fs.ErrNotExist
		}
		t.known[name] = object
	}
	return objectInfo{object}, t.err
}

func (t *objectTree) ReadDir(name string) ([]fs.DirEntry, error) {
	objects, err := t.list(name, false)
	var children []fs.DirEntry
	for _, object := range objects {
		if path.Clean(object.Name) == object.Name { // a key such as a/../b would lead a glob elsewhere
			children = append(children, fs.FileInfoToDirEntry(objectInfo{object}))
		}
	}
	return children, err
}

func (t *objectTree) list(folder string, deep bool) (objects []Object, _ error) {
	if t.err == nil {
		objects, t.err = t.mount.List(t.ctx, folder, deep)
	}
	for _, object := range objects {
		t.known[object.Name] = object
	}
	return objects, t.err
}

// open is Source.open for an object.
func (m *mount) open(ctx context.Context, e *entry) (File, func() error, error) {
	remote, err := m.Open(ctx, e.object)
	if err != nil {
		return File{}, nil, err
	}
	return File{ReaderAt: remote, Name: e.path, Size: e.object.Size}, remote.Close, nil
}
