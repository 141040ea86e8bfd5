package files

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glintdf/glint/sqlerr"
)

// expand returns the paths that a pattern names. A path that exists is no pattern.
func (l *listing) expand(pattern string) (matches []string, isGlob bool, err error) {
	if pattern != "" {
		pattern = cleanPath(pattern)
	}
	_, err = fs.Stat(l.fsys, pattern)
	switch {
	case err == nil:
		return []string{pattern}, false, nil
	case !strings.ContainsAny(pattern, "*?[{") && !errors.Is(err, fs.ErrNotExist):
		return nil, false, cannotRead(pattern, err)
	}
	for _, alternative := range alternatives(pattern) {
		root := filepath.ToSlash(filepath.VolumeName(alternative))
		alternative = alternative[len(root):]
		if strings.HasPrefix(alternative, "/") {
			root += "/"
		}
		if matches, err = l.glob(matches, cleanPath(root), strings.Split(alternative, "/")); err != nil {
			return nil, false, cannotRead(pattern, err)
		}
	}
	if len(matches) == 0 || pattern == "" {
		return nil, false, sqlerr.New(sqlerr.PathNotFound, "Path does not exist: %s.", pattern)
	}
	return outermost(matches), true, nil
}

// fixedFolder returns the folder in which a pattern's first wildcard or choice stands, or "" if its matches may lie elsewhere.
func fixedFolder(pattern string) string {
	pattern = cleanPath(pattern)
	first := strings.IndexAny(pattern, `*?[{\`)
	if first < 0 || strings.Contains(pattern[first:], "..") {
		return ""
	}
	return cmp.Or(pattern[:strings.LastIndexByte(pattern[:first], '/')+1], ".")
}

// outermost sorts paths, and drops those that repeat another or lie inside one.
func outermost(paths []string) []string {
	slices.Sort(paths)
	paths = slices.Compact(paths)
	return slices.DeleteFunc(slices.Clone(paths), func(p string) bool {
		for parent := parentOf(p); parent != p; p, parent = parent, parentOf(parent) {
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
		dir, parts = joinPath(dir, parts[0]), parts[1:]
	}
	info, err := fs.Stat(l.fsys, dir)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, err
	case err == nil && len(parts) == 0:
		return append(matches, dir), nil
	case err != nil || !info.IsDir():
		return matches, nil
	}
	children, err := l.readDir(dir)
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
				matches, err = l.glob(matches, joinPath(dir, name), parts)
			}
		} else if matched, err = path.Match(parts[0], name); matched {
			matches, err = l.glob(matches, joinPath(dir, name), parts[1:])
		}
	}
	return matches, err
}
