package files

import (
	"path/filepath"
	"runtime"
	"strings"
)

// LocalPath turns a path that starts with file: into one of this machine, and returns any other text as it is.
// As in Spark and Hive, the rest is a path and not a URI: #, ? and % stand for themselves.
func LocalPath(path string) string {
	if local, ok := localPath(path, runtime.GOOS == "windows"); ok {
		return filepath.FromSlash(local)
	}
	return path
}

func localPath(path string, onWindows bool) (string, bool) {
	const scheme = "file:"
	if len(path) <= len(scheme) || !strings.EqualFold(path[:len(scheme)], scheme) {
		return "", false
	}
	path = path[len(scheme):]
	if afterSlashes, ok := strings.CutPrefix(path, "//"); ok {
		host, rest, _ := strings.Cut(afterSlashes, "/")
		switch {
		case host == "" || strings.EqualFold(host, "localhost"):
			path = "/" + rest
		case !onWindows:
			return "", false // another machine's
		case hasDrive(afterSlashes):
			path = afterSlashes
		}
	}
	if onWindows && strings.HasPrefix(path, "/") && hasDrive(path[1:]) {
		return path[1:], true
	}
	return path, strings.HasPrefix(path, "/") || onWindows && hasDrive(path)
}

func hasDrive(path string) bool {
	return len(path) >= 2 && path[1] == ':' && 'a' <= path[0]|0x20 && path[0]|0x20 <= 'z'
}

// IsURL reports whether a path is one of a Store.
func IsURL(path string) bool {
	scheme, _, found := strings.Cut(LocalPath(path), "://")
	return found && len(scheme) > 1 && !strings.ContainsAny(scheme, `/\`) // C://x is a drive's
}

// cleanPath, joinPath and parentOf are package path's functions, but keep the two slashes that start
// the name of a Windows share.

func cleanPath(name string) string { return filepath.ToSlash(filepath.Clean(name)) }

func joinPath(dir, name string) string { return filepath.ToSlash(filepath.Join(dir, name)) }

func parentOf(name string) string { return filepath.ToSlash(filepath.Dir(name)) }
