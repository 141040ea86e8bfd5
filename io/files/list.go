package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/glintdf/glint/sqlerr"
)

// A listing collects a source's files, each folder's in the order of their names.
type listing struct {
	ctx     context.Context
	store   fs.FS
	options ReadOptions
	entries []*entry
}

func (s *Source) list(ctx context.Context, options ReadOptions) ([]*entry, error) {
	if s.stream != nil {
		return []*entry{{path: s.paths[0], stream: s.stream}}, nil
	}
	if s.mount != nil && s.located != nil {
		return s.mount.listLocated(ctx, s.located, options)
	}
	if s.mount != nil {
		return s.mount.list(ctx, s.paths, options)
	}
	l := listing{ctx: ctx, store: s.store, options: options}
	if s.located != nil {
		entries, err := l.listLocated(s.located)
		return withoutPending(s.store, entries), err
	}
	for _, pattern := range s.paths {
		roots, err := l.expand(pattern)
		if err != nil {
			return nil, err
		}
		for _, root := range roots {
			if err := l.addRoot(root); err != nil {
				return nil, (&entry{path: root}).failed(err)
			}
		}
	}
	return withoutPending(s.store, l.entries), nil
}

// hidden reports whether a name is a marker, a checksum or unfinished work.
func hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=") ||
		strings.HasSuffix(name, "._COPYING_") || strings.HasSuffix(name, "_$folder$")
}

// expand returns the paths that a pattern names. A path that exists is no pattern.
func (l *listing) expand(pattern string) ([]string, error) {
	if pattern != "" {
		pattern = path.Clean(pattern)
	}
	_, err := fs.Stat(l.store, pattern)
	switch {
	case err == nil:
		return []string{pattern}, nil
	case !strings.ContainsAny(pattern, "*?[{") && !errors.Is(err, fs.ErrNotExist):
		return nil, (&entry{path: pattern}).failed(err)
	}
	var matches []string
	for _, alternative := range alternatives(pattern) {
		root := "."
		if strings.HasPrefix(alternative, "/") {
			root = "/"
		}
		if matches, err = l.glob(matches, root, strings.Split(alternative, "/")); err != nil {
			return nil, (&entry{path: pattern}).failed(err)
		}
	}
	if len(matches) == 0 || pattern == "" {
		return nil, sqlerr.New(sqlerr.PathNotFound, "Path does not exist: %s.", pattern)
	}
	return outermost(matches), nil
}

// outermost sorts paths, and drops those that repeat another or lie inside one.
func outermost(paths []string) []string {
	slices.Sort(paths)
	paths = slices.Compact(paths)
	return slices.DeleteFunc(slices.Clone(paths), func(p string) bool {
		for parent := path.Dir(p); parent != p; p, parent = parent, path.Dir(parent) {
			if _, found := slices.BinarySearch(paths, parent); found {
				return true
			}
		}
		return false
	})
}

// alternatives spells out each {a,b} of a pattern.
func alternatives(pattern string) []string {
	const most = 1 << 16 // further braces are taken literally, and so match nothing
	end := strings.IndexByte(pattern, '}')
	start := strings.LastIndexByte(pattern[:end+1], '{')
	if start < 0 {
		return []string{pattern}
	}
	var all []string
	for choice := range strings.SplitSeq(pattern[start+1:end], ",") {
		if all = append(all, alternatives(pattern[:start]+choice+pattern[end+1:])...); len(all) > most {
			return []string{pattern}
		}
	}
	return all
}

// glob appends the paths under dir that match the parts of a pattern.
func (l *listing) glob(matches []string, dir string, parts []string) ([]string, error) {
	if err := l.ctx.Err(); err != nil {
		return nil, err
	}
	for len(parts) > 0 && !strings.ContainsAny(parts[0], "*?[") {
		dir, parts = path.Join(dir, parts[0]), parts[1:]
	}
	info, err := fs.Stat(l.store, dir)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, err
	case err == nil && len(parts) == 0:
		return append(matches, dir), nil
	case err != nil || !info.IsDir():
		return matches, nil
	}
	children, err := fs.ReadDir(l.store, dir)
	if err == nil && parts[0] == "**" {
		matches, err = l.glob(matches, dir, parts[1:])
	}
	for _, child := range children {
		var matched bool
		name := child.Name()
		if err != nil || hidden(name) && name[0] != parts[0][0] {
			continue
		}
		if parts[0] == "**" {
			if child.IsDir() {
				matches, err = l.glob(matches, path.Join(dir, name), parts)
			}
		} else if matched, err = path.Match(parts[0], name); matched {
			matches, err = l.glob(matches, path.Join(dir, name), parts[1:])
		}
	}
	return matches, err
}

func (l *listing) addRoot(root string) error {
	info, err := fs.Stat(l.store, root)
	if err != nil {
		return err
	}
	var folders []string
	if l.options.BasePath != "" {
		base := path.Clean(l.options.BasePath)
		below, ok := strings.CutPrefix(root+"/", strings.TrimSuffix(base, "/")+"/")
		if base == "." {
			below, ok = root+"/", true
		}
		if !ok {
			return errors.New("it is not under the basePath " + base)
		}
		if !info.IsDir() {
			below = path.Dir(path.Clean(below))
		}
		for name := range strings.SplitSeq(below, "/") {
			folders = l.descend(folders, name)
		}
	}
	if tree, ok := l.store.(*objectTree); ok && info.IsDir() {
		return l.addObjects(tree, root, folders)
	}
	if info.IsDir() {
		return l.addFolder(root, folders, []fs.FileInfo{info})
	}
	return l.addFile(root, folders)
}

// descend returns the partition folders on the way to one more folder.
func (l *listing) descend(folders []string, name string) []string {
	if strings.IndexByte(name, '=') <= 0 || l.options.NoPartitions {
		return folders
	}
	return append(slices.Clip(folders), name)
}

func (l *listing) addFile(name string, folders []string) error {
	for _, pattern := range alternatives(cmp.Or(l.options.Filter, "*")) {
		if matched, err := path.Match(pattern, path.Base(name)); err != nil {
			return fmt.Errorf("pathGlobFilter: %w", err)
		} else if matched {
			l.entries = append(l.entries, &entry{path: name, folders: folders})
			break
		}
	}
	return nil
}

// addFolder follows links, except those back to a folder that it is inside.
func (l *listing) addFolder(dir string, folders []string, inside []fs.FileInfo) error {
	if err := l.ctx.Err(); err != nil {
		return err
	}
	children, err := fs.ReadDir(l.store, dir)
	if err != nil {
		return err
	}
	for _, child := range children {
		name := path.Join(dir, child.Name())
		if hidden(child.Name()) {
			continue
		}
		var info fs.FileInfo
		if !child.Type().IsRegular() {
			if info, err = fs.Stat(l.store, name); err != nil {
				return err
			}
		}
		switch {
		case info == nil || info.Mode().IsRegular():
			err = l.addFile(name, folders)
		case info.IsDir() && !slices.ContainsFunc(inside, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }):
			err = l.addFolder(name, l.descend(folders, child.Name()), append(inside, info))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
