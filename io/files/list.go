package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

// A listing collects a source's files, each folder's in the order of their names.
type listing struct {
	ctx     context.Context
	fsys    fs.FS
	options ReadOptions
	entries []*entry
	// read has the folders whose children are known, and examined those that lookAbove has seen.
	read, examined map[string]bool
	hideLists      []string
	// watched has the version of each local folder that a commit would change.
	watched map[string]string
}

// list returns the source's files. It starts again if a commit overlaps the listing.
func (s *Source) list(ctx context.Context, options ReadOptions) (entries []*entry, err error) {
	if s.stream != nil {
		return []*entry{{DataFile: table.DataFile{Path: s.paths[0]}, stream: s.stream}}, nil
	}
	m, err := s.mount(options.Stores)
	if err != nil {
		return nil, err
	}
	const attempts = 50
	var unsure []*entry // from the last listing that a change overlapped
	for range attempts {
		l := newListing(ctx, s.fsys, options)
		if m != nil {
			entries, err = m.list(l, s)
		} else {
			entries, err = l.list(s.paths, s.located)
		}
		if errors.Is(err, errCommitOverlapped) {
			continue
		}
		if err != nil || !l.watchedHasChanged() {
			return entries, cannotRead(s.String(), err)
		}
		if whole := completed(unsure, entries); whole != nil {
			return whole, nil
		}
		unsure = entries
	}
	return nil, cannotRead(s.String(), errCommitOverlapped)
}

// completed lets a folder be read while files are added to it all the time. An earlier listing may have only some files of
// a write. They share their name, and a later listing has them all. It returns nil if a file has gone between the two.
func completed(earlier, later []*entry) []*entry {
	missing, names := map[string]bool{}, map[string]bool{}
	for _, e := range earlier {
		missing[e.Path], names[path.Base(e.Path)] = true, true
	}
	var whole []*entry
	for _, e := range later {
		if delete(missing, e.Path); names[path.Base(e.Path)] {
			whole = append(whole, e)
		}
	}
	if len(missing) > 0 {
		return nil
	}
	return whole
}

func newListing(ctx context.Context, fsys fs.FS, options ReadOptions) *listing {
	return &listing{ctx: ctx, fsys: fsys, options: options, read: map[string]bool{}, examined: map[string]bool{}, watched: map[string]string{}}
}

func (l *listing) inStore() bool {
	_, ok := l.fsys.(*objectTree)
	return ok
}

func (l *listing) watchedHasChanged() bool {
	for dir, version := range l.watched {
		if info, err := fs.Stat(l.fsys, dir); err != nil || versionOf(info) != version {
			return true
		}
	}
	return false
}

// mount returns the store that the source's paths name, or nil if they are no URLs.
func (s *Source) mount(stores Stores) (*mount, error) {
	paths := slices.Clip(s.paths)
	for _, location := range s.located {
		paths = append(paths, location.Path)
	}
	i := slices.IndexFunc(paths, IsURL)
	if i < 0 {
		return nil, nil
	}
	return (&opener{fsys: s.fsys, stores: stores}).mountOf(paths[i])
}

func (l *listing) list(patterns []string, locations []Location) ([]*entry, error) {
	for _, pattern := range patterns {
		if err := l.addMatches(pattern); err != nil {
			return nil, err
		}
	}
	for _, location := range locations {
		if err := l.addLocation(location); err != nil {
			return nil, cannotRead(location.Path, err)
		}
	}
	return l.withoutHidden()
}

// hidden reports whether a name is a marker, a checksum or unfinished work.
func hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=") ||
		strings.HasSuffix(name, "._COPYING_") || strings.HasSuffix(name, "_$folder$")
}

func (l *listing) addMatches(pattern string) error {
	roots, isGlob, err := l.expand(pattern)
	if err != nil {
		return err
	}
	base := l.options.BasePath
	if base == "" && isGlob {
		base = fixedFolder(pattern) // so that the partition folders which a wildcard matches give their columns
	}
	first, foundInFolder := len(l.entries), false
	for _, root := range roots {
		info, err := fs.Stat(l.fsys, root)
		if err == nil {
			err = l.addRoot(root, info, base)
		}
		if err == nil && (isGlob || info.IsDir()) {
			foundInFolder = foundInFolder || info.IsDir()
			err = l.lookAbove(root, info.IsDir())
		}
		if err != nil {
			return cannotRead(root, err)
		}
	}
	if foundInFolder && l.options.Filter == "" {
		return checkNoStrays(l.entries[first:], l.options.Extensions)
	}
	return nil
}

// addRoot adds a file or a folder. Partition folders start at base, or if that is empty at the root itself.
func (l *listing) addRoot(root string, info fs.FileInfo, base string) error {
	var partition table.Partition
	if base != "" {
		base = cleanPath(base)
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
			partition = l.descend(partition, name)
		}
	}
	return l.add(root, info, partition)
}

func (l *listing) addLocation(location Location) error {
	l.options.NoPartitions = true
	name := cleanPath(location.Path)
	info, err := fs.Stat(l.fsys, name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := l.add(name, info, location.Partition); err != nil || !info.IsDir() {
		return err
	}
	return l.lookAbove(name, true)
}

func (l *listing) add(name string, info fs.FileInfo, partition table.Partition) error {
	if !info.IsDir() {
		return l.addFile(name, info, partition)
	}
	if tree, ok := l.fsys.(*objectTree); ok {
		if err := tree.listDeep(name); err != nil {
			return err
		}
	} else {
		l.watched[name] = versionOf(info)
	}
	return l.addFolder(name, partition, []fs.FileInfo{info})
}

// descend returns the partition of the files in a subfolder.
func (l *listing) descend(partition table.Partition, name string) table.Partition {
	if !isPartitionFolder(name) || l.options.NoPartitions {
		return partition
	}
	if partition.Name != "" {
		name = partition.Name + "/" + name
	}
	return table.Partition{Name: name}
}

func isPartitionFolder(name string) bool { return strings.IndexByte(name, '=') > 0 }

func (l *listing) addFile(name string, info fs.FileInfo, partition table.Partition) error {
	for _, pattern := range alternatives(cmp.Or(l.options.Filter, "*")) {
		matched, err := path.Match(pattern, path.Base(name))
		if err != nil {
			return fmt.Errorf("pathGlobFilter: %w", err)
		}
		if !matched {
			continue
		}
		e := &entry{DataFile: Describe(name, info)}
		e.Partition = partition
		if !info.Mode().IsRegular() {
			e.stream = &stream{r: &pipe{fsys: l.fsys, path: name}}
		}
		l.entries = append(l.entries, e)
		break
	}
	return nil
}

// addFolder follows links, except those back to a folder that it is inside.
func (l *listing) addFolder(dir string, partition table.Partition, inside []fs.FileInfo) error {
	if err := l.ctx.Err(); err != nil {
		return err
	}
	children, err := l.readDir(dir)
	if errors.Is(err, fs.ErrNotExist) && len(inside) > 1 {
		return errCommitOverlapped
	}
	if err = cmp.Or(err, l.checkNoTableLog(dir, children)); err != nil {
		return err
	}
	for _, child := range children {
		if hidden(child.Name()) {
			continue
		}
		name := childPath(dir, child.Name())
		info, err := l.describeChild(name, child)
		switch {
		case errors.Is(err, fs.ErrNotExist) && child.Type()&fs.ModeSymlink == 0:
			err = errCommitOverlapped
		case err != nil:
		case info.Mode().IsRegular():
			err = l.addFile(name, info, partition)
		case info.IsDir() && !slices.ContainsFunc(inside, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }):
			err = l.addFolder(name, l.descend(partition, child.Name()), append(inside, info))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// describeChild asks the file system anew, since on Windows a folder's own record of a file may be out of date.
func (l *listing) describeChild(name string, child fs.DirEntry) (fs.FileInfo, error) {
	if l.inStore() {
		return child.Info()
	}
	return fs.Stat(l.fsys, name)
}

// childPath does not clean the name, which in a store may be empty.
func childPath(dir, name string) string {
	switch {
	case dir == ".":
		return name
	case dir == "/" || dir == filepath.ToSlash(filepath.VolumeName(dir))+"/":
		return dir + name
	default:
		return dir + "/" + name
	}
}

// readDir also notes what a folder's children say about unfinished writes.
func (l *listing) readDir(dir string) ([]fs.DirEntry, error) {
	children, err := fs.ReadDir(l.fsys, dir)
	if err != nil || l.read[dir] {
		return children, err
	}
	l.read[dir] = true
	for _, child := range children {
		switch name := child.Name(); {
		case name == hiddenFolder:
			err = errors.Join(err, l.noteWrites(dir))
		case strings.HasPrefix(name, oldHideListPrefix):
			l.hideLists = append(l.hideLists, childPath(dir, name))
		}
	}
	return children, err
}

// lookAbove examines the folders that a root lies in, as far as they may belong to the same table: they can hide
// its files, or show that a log decides which of them count.
func (l *listing) lookAbove(root string, isFolder bool) error {
	dir := root
	for !isFolder || isPartitionFolder(path.Base(dir)) {
		dir, isFolder = parentOf(dir), true
		if l.examined[dir] {
			return nil
		}
		l.examined[dir] = true
		if err := l.checkNoTableLogAbove(dir); err != nil {
			return err
		}
		if !l.read[dir] {
			if err := l.noteWrites(dir); err != nil {
				return err
			}
		}
	}
	return l.checkNotIcebergData(dir)
}

// checkNoStrays refuses a folder of text files that has another kind of file among them, which would be read as rows.
func checkNoStrays(entries []*entry, extensions []string) error {
	var own, stray *entry
	for _, e := range entries {
		name := strings.ToLower(path.Base(e.Path)) + "."
		if slices.ContainsFunc(extensions, func(extension string) bool { return strings.Contains(name, extension+".") }) {
			own = cmp.Or(own, e)
		} else if e.Size > 0 {
			stray = cmp.Or(stray, e)
		}
	}
	if own == nil || stray == nil {
		return nil
	}
	name := path.Base(own.Path)
	return sqlerr.New(sqlerr.FailedReadFile, "%s is not named like the files around it, such as %s. Set the option pathGlobFilter to '*%s' to "+
		"leave it out, or to '*' to read it too.", stray.Path, name, path.Ext(name))
}
