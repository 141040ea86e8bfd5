// Package confine limits the paths that queries can reach.
//
// A path is judged by where it leads once its links are followed, and that place is
// what gets opened. Every refusal reads the same, so none tells what exists outside.
package confine

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glintdf/glint/internal/secret"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/sqlerr"
)

// NotAllowed is the condition of a refusal.
const NotAllowed sqlerr.Condition = "PATH_NOT_ALLOWED"

// Folders is the part of the disk that queries see. It implements fs.FS.
type Folders struct {
	files.Disk
	warehouse          string
	readable, writable []string
	prefixes           []prefix
}

// New returns a disk with only the given folders, which must exist, and the
// warehouse. Queries can read the warehouse's files, but change them only through tables.
// Among readOnly there may also be the starts of web addresses.
func New(warehouse string, readOnly, writable []string) (_ *Folders, err error) {
	f := &Folders{}
	if f.warehouse, err = resolve(files.LocalPath(warehouse)); err != nil {
		return nil, sqlerr.New(sqlerr.PathNotFound, "The warehouse cannot be %s: %w.", warehouse, err)
	}
	for _, address := range readOnly {
		if !isWebAddress(address) {
			continue
		}
		allowed, ok := parsePrefix(address)
		if !ok || strings.ContainsAny(address, "?#") {
			return nil, sqlerr.New("INVALID_PATH", "The address %s to allow must be a host and a plain path.", secret.Redact(address))
		}
		f.prefixes = append(f.prefixes, allowed)
	}
	readOnly = slices.DeleteFunc(slices.Clone(readOnly), isWebAddress)
	for _, folder := range slices.Concat(readOnly, writable) {
		resolved, err := resolve(folder)
		if info, statErr := os.Stat(folder); err != nil || statErr != nil || !info.IsDir() {
			return nil, sqlerr.New(sqlerr.PathNotFound, "There is no folder %s to allow.", folder)
		}
		f.readable = append(f.readable, resolved)
	}
	f.writable = slices.Clone(f.readable[len(readOnly):])
	f.readable = append(f.readable, f.warehouse)
	return f, nil
}

// resolve returns an absolute path without links, whose last parts need not exist.
func resolve(path string) (string, error) {
	const longest = 4096 // the system's limit, which also bounds the loop below
	if len(path) > longest {
		return "", fs.ErrInvalid
	}
	existing, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	absolute := existing
	for {
		if _, err := os.Lstat(existing); err == nil || existing == filepath.Dir(existing) {
			break
		}
		existing = filepath.Dir(existing)
	}
	resolved, err := filepath.EvalSymlinks(existing) // fails for a link that dangles
	return filepath.Join(resolved, absolute[len(existing):]), err
}

// below returns a path as seen from a folder, and whether it is that folder or inside it.
func below(folder, path string) (string, bool) {
	relative, err := filepath.Rel(folder, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

func contains(folder, path string) bool {
	_, inside := below(folder, path)
	return inside
}

func refusal(verb, path string) error {
	return sqlerr.New(NotAllowed, "Cannot %s %s: %w. It is outside the allowed folders.", verb, path, fs.ErrPermission)
}

// CheckURL refuses every store, and every web address but the allowed ones.
func (f *Folders) CheckURL(url string) error {
	if address, ok := parsePrefix(url); ok && slices.ContainsFunc(f.prefixes, func(p prefix) bool { return p.contains(address) }) {
		return nil
	}
	return refusal("read", secret.Redact(url))
}

// within applies an operation to a path from inside its allowed folder, which a link
// that appears after the check cannot leave either.
func within[T any](f *Folders, path string, operation func(root fs.FS, name string) (T, error)) (none T, err error) {
	resolved, err := resolve(path)
	for _, folder := range f.readable {
		if name, inside := below(folder, resolved); inside && err == nil {
			root, err := os.OpenRoot(folder)
			if err != nil {
				return none, err
			}
			defer root.Close()
			return operation(root.FS(), filepath.ToSlash(name))
		}
	}
	return none, refusal("read", path)
}

// Open implements fs.FS.
func (f *Folders) Open(path string) (fs.File, error) { return within(f, path, fs.FS.Open) }

// Stat implements fs.StatFS.
func (f *Folders) Stat(path string) (fs.FileInfo, error) { return within(f, path, fs.Stat) }

// ReadDir implements fs.ReadDirFS.
func (f *Folders) ReadDir(path string) ([]fs.DirEntry, error) { return within(f, path, fs.ReadDir) }

// Target returns the same target without links in its path and bound to its allowed folder, if queries may write there.
func (f *Folders) Target(target files.Target) (files.Target, error) {
	path := files.LocalPath(target.Path)
	resolved, err := resolve(path)
	allowed := slices.IndexFunc(f.writable, func(folder string) bool { return contains(folder, resolved) })
	switch {
	case err != nil || path == "" || files.IsURL(path) || allowed < 0:
		return target, refusal("write", path)
	case contains(f.warehouse, resolved) || contains(resolved, f.warehouse):
		return target, sqlerr.New(NotAllowed, "Cannot write %s: the warehouse's files change only through its tables.", path)
	case target.Mode != io.Append && slices.ContainsFunc(f.readable, func(folder string) bool { return contains(resolved, folder) }):
		return target, sqlerr.New(NotAllowed, "Cannot replace %s, an allowed folder. Write to a folder inside it.", path)
	}
	target.Path, target.Within, target.Folder = resolved, f.writable[allowed], target.Folder || os.IsPathSeparator(path[len(path)-1])
	return target, checkNoLinks(resolved)
}

// checkNoLinks refuses a folder in which a partition's rows could follow a link.
func checkNoLinks(folder string) error {
	return filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist): // not yet written, or another write's stage
			return nil
		case err == nil && entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0:
			return sqlerr.New(NotAllowed, "Cannot write %s, because %s is a link.", folder, path)
		}
		return err
	})
}
