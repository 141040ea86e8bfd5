package files

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/io/table"
)

// No file system or store changes several files at once. So while a folder changes, a hide list in it names the
// files that readers must pass over:
//
//  1. The list names the new files.
//  2. The new files are put in place.
//  3. The list is replaced by one that names the old files. This is the commit.
//  4. The old files are deleted, and then the list.
//
// Wherever that is cut short, deleting the files that the list names and then the list completes or undoes it.
const (
	// hiddenFolder, inside a target, holds the stages and hide lists of the writes that change it.
	hiddenFolder   = ".glint"
	hideListSuffix = ".hide"
	// A list has names below the target, each perhaps with the identity of the one file that it means.
	nameSeparator, identitySeparator = "\x00", "//"

	// Earlier versions left lists beside the data in stores, and on disk an empty file that is named like those it hides.
	oldHideListPrefix = "_glint-veil-"
	partPrefix        = "part-"
)

var errCommitOverlapped = errors.New("it kept changing while it was listed")

// identity tells a file from a later one of the same name, even if that has the same content.
func identity(file table.DataFile) string {
	return url.PathEscape(file.Version) + "." + strconv.FormatInt(file.ModTime.Unix(), 36)
}

// A hideList has, for each name below its folder, the identity of the file that it hides, or "" for any.
type hideList map[string]string

func parseHideList(content []byte) hideList {
	list := hideList{}
	for line := range strings.SplitSeq(string(content), nameSeparator) {
		name, id := line, ""
		if at := strings.LastIndex(line, identitySeparator); at >= 0 { // A key in a store may have the separator in it.
			name, id = line[:at], line[at+len(identitySeparator):]
		}
		if name != "" {
			list[name] = id
		}
	}
	return list
}

func (h hideList) bytes() []byte {
	var content []byte
	for name, id := range h {
		content = append(content, name+identitySeparator+id+nameSeparator...)
	}
	return content
}

// hides is given the name of the list's own file too.
func (h hideList) hides(listName, name string, file table.DataFile) bool {
	id, listed := h[name]
	return listed && (id == "" || id == identity(file)) || path.Base(name) == listName
}

// A destination is a folder, on disk or in a store, that takes staged files. Names are paths below it.
type destination interface {
	// putInPlace makes staged files visible, and remove deletes files that may already be gone.
	putInPlace(names []string) error
	remove(names []string) error
	// writeList creates or replaces the write's hide list in one step, and removeList deletes it.
	writeList(list hideList) error
	removeList() error
}

// swapFiles adds and removes files so that readers see all of the change or none of it.
func swapFiles(to destination, added []string, removed hideList) error {
	if len(added) <= 1 && len(removed) == 0 {
		return to.putInPlace(added)
	}
	unfinished := hideList{}
	for _, name := range added {
		unfinished[name] = ""
	}
	undo := func(cause error) error {
		if err := to.remove(added); err != nil {
			return errors.Join(cause, err)
		}
		return errors.Join(cause, to.removeList())
	}
	if err := to.writeList(unfinished); err != nil {
		return errors.Join(err, to.removeList())
	}
	if err := to.putInPlace(added); err != nil {
		return undo(err)
	}
	if err := to.writeList(removed); err != nil {
		// Only the answer may have been lost, so the commit is taken back before the new files are.
		if to.writeList(unfinished) != nil {
			return fmt.Errorf("it is not known whether the old data or the new is in force: %w", err)
		}
		return undo(err)
	}
	if err := to.remove(slices.Collect(maps.Keys(removed))); err != nil {
		return fmt.Errorf("the new data is in force, but old files remain, which other programs would read: %w", err)
	}
	_ = to.removeList() // It hides nothing any more, and failing now would invite writing the data twice.
	return nil
}

// noteWrites finds the hide lists of a folder.
func (l *listing) noteWrites(dir string) error {
	hidden := childPath(dir, hiddenFolder)
	if !l.inStore() {
		if info, err := fs.Stat(l.fsys, hidden); err == nil {
			l.watched[hidden] = versionOf(info)
		}
	}
	for _, child := range l.peek(hidden) {
		if name := child.Name(); strings.HasSuffix(name, hideListSuffix) || strings.HasPrefix(name, partPrefix) {
			l.hideLists = append(l.hideLists, childPath(hidden, name))
		}
	}
	return l.ctx.Err()
}

// withoutHidden returns the entries that no hide list names.
func (l *listing) withoutHidden() ([]*entry, error) {
	for _, name := range l.hideLists {
		content, err := fs.ReadFile(l.fsys, name)
		if errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrObjectChanged) {
			return nil, errCommitOverlapped
		} else if err != nil {
			return nil, cannotRead(name, err)
		}
		dir := parentOf(name)
		if path.Base(dir) == hiddenFolder {
			dir = parentOf(dir)
		}
		list, prefix := parseHideList(content), childPath(dir, "")
		l.entries = slices.DeleteFunc(l.entries, func(e *entry) bool {
			below, inside := strings.CutPrefix(e.Path, prefix)
			return inside && list.hides(path.Base(name), below, e.DataFile)
		})
	}
	return l.entries, nil
}
