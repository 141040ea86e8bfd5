package iceberg

import (
	"context"
	"errors"
	"fmt"
	stdio "io"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

const metadataFolder, hintName = "metadata", "version-hint.text"

var (
	metadataSuffix = regexp.MustCompile(`(\.gz)?\.metadata\.json(\.gz)?$`)
	// A table without a catalog calls its metadata files v7, and a catalog calls them 00007-UUID.
	numberedStem = regexp.MustCompile(`^v(\d+)$|^(\d+)(?:-.*)?$`)
)

func isMetadataFile(name string) bool { return metadataSuffix.MatchString(name) }

func stemOf(name string) string { return metadataSuffix.ReplaceAllString(path.Base(name), "") }

// isUncommitted tells the file of a commit that is under way, whose name is just a UUID.
func isUncommitted(name string) bool { return uuid.Validate(stemOf(name)) == nil }

// versionOf returns the number in a metadata file's name, or -1.
func versionOf(name string) int64 {
	match := numberedStem.FindStringSubmatch(stemOf(name))
	if match == nil || isUncommitted(name) {
		return -1
	}
	version, _ := strconv.ParseInt(match[1]+match[2], 10, 64)
	return version
}

// list returns the file at a path, or those in the folder there, or nothing.
func (t *icebergTable) list(ctx context.Context, name string) ([]table.DataFile, error) {
	return files.Located(t.access.Disk(), []files.Location{{Path: name}}).List(ctx, t.access.Store)
}

// stat describes a file whose size nothing records.
func (t *icebergTable) stat(ctx context.Context, name string) (table.DataFile, error) {
	listed, err := t.list(ctx, name)
	if err == nil && (len(listed) != 1 || path.Base(listed[0].Path) != path.Base(name)) {
		err = fs.ErrNotExist
	}
	if err != nil {
		return table.DataFile{}, damaged(name, err)
	}
	return listed[0], nil
}

// currentMetadata reads the table's metadata file, or the latest in its folder.
func (t *icebergTable) currentMetadata(ctx context.Context) (*metadata, error) {
	if isMetadataFile(t.location) {
		file, err := t.stat(ctx, t.location)
		if err != nil {
			return nil, err
		}
		return t.readMetadata(ctx, file)
	}
	listed, err := t.list(ctx, t.location+"/"+metadataFolder)
	if err != nil {
		return nil, err
	}
	hint, err := t.readHint(ctx, listed)
	if err != nil {
		return nil, err
	}
	candidates := slices.DeleteFunc(listed, func(file table.DataFile) bool { return !isMetadataFile(file.Path) })
	file, err := t.latestOf(candidates, hint)
	if err != nil {
		return nil, err
	}
	m, err := t.readMetadata(ctx, file)
	if err != nil {
		return nil, err
	}
	return m, t.checkNotReplaced(ctx, m, candidates)
}

// readHint returns what the folder's hint says, which is a version or the stem of a file, or "".
func (t *icebergTable) readHint(ctx context.Context, listed []table.DataFile) (hint string, err error) {
	const longest = 1 << 10
	i := slices.IndexFunc(listed, func(file table.DataFile) bool { return path.Base(file.Path) == hintName })
	if i < 0 {
		return "", nil
	}
	file := listed[i]
	file.Version = "" // Each commit replaces it.
	err = t.access.Use(ctx, file, func(content files.File) error {
		text, err := stdio.ReadAll(stdio.NewSectionReader(content, 0, min(content.Size, longest)))
		hint = strings.TrimSpace(strings.TrimPrefix(string(text), "\ufeff"))
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return hint, err
}

// latestOf picks the file with the highest version. A hint may lag behind, so it only settles ties and reveals losses.
func (t *icebergTable) latestOf(candidates []table.DataFile, hint string) (none table.DataFile, _ error) {
	folder := t.location + "/" + metadataFolder
	if len(candidates) == 0 {
		return none, sqlerr.New("ICEBERG_MISSING_METADATA", "%s is %w: it has no metadata files in %s.", t.location, table.ErrNoTable, metadataFolder)
	}
	highest := int64(-1)
	for _, file := range candidates {
		highest = max(highest, versionOf(file.Path))
	}
	latest := slices.DeleteFunc(slices.Clone(candidates), func(file table.DataFile) bool { return versionOf(file.Path) < highest })
	hinted := slices.IndexFunc(candidates, func(file table.DataFile) bool { return stemOf(file.Path) == stemOf(hint) })
	switch number, err := strconv.ParseInt(hint, 10, 64); {
	case hint == "", err == nil && number <= highest:
	case hinted < 0:
		return none, damaged(folder+"/"+hintName, fmt.Errorf("it names the version %q, whose metadata file is missing", hint))
	case versionOf(hint) >= 0 && versionOf(hint) < highest:
		return none, ambiguous(t.location, candidates[hinted].Path, latest[0].Path)
	default:
		return candidates[hinted], nil
	}
	for _, file := range candidates {
		if highest >= 0 && versionOf(file.Path) < 0 && !isUncommitted(file.Path) { // It may be of any version.
			latest = append(latest, file)
		}
	}
	if len(latest) > 1 {
		return none, ambiguous(t.location, latest[0].Path, latest[1].Path)
	}
	return latest[0], nil
}

// checkNotReplaced refuses a folder in which a newer table has not yet reached the version of one that was dropped.
func (t *icebergTable) checkNotReplaced(ctx context.Context, m *metadata, candidates []table.DataFile) error {
	newest := m.file
	for _, file := range candidates {
		if versionOf(file.Path) >= 0 && file.ModTime.After(newest.ModTime) {
			newest = file
		}
	}
	if newest.Path == m.file.Path {
		return nil
	}
	if other, err := t.readMetadata(ctx, newest); err == nil && other.UUID != m.UUID && other.Updated > m.Updated {
		return ambiguous(t.location, m.file.Path, newest.Path)
	}
	return ctx.Err()
}

func ambiguous(location, one, other string) error {
	return sqlerr.New("ICEBERG_AMBIGUOUS_METADATA", "Either %s or %s may be the current metadata of %s. Read the table through its catalog, "+
		"or give the path of the right file.", path.Base(one), path.Base(other), location)
}

// A relocation finds the files of a table that was copied or moved, whose metadata still has their old paths.
// It replaces one start of a path by another. The zero value leaves paths as they are.
type relocation struct{ from, to string }

func (r relocation) resolve(recorded string) string {
	name := plainPath(recorded)
	if rest, ok := strings.CutPrefix(name, r.from); ok {
		return r.to + rest
	}
	return name
}

// plainPath reads one of Hadoop's paths, which unlike a URI has no escapes.
func plainPath(recorded string) string {
	return strings.TrimPrefix(filepath.ToSlash(files.LocalPath(recorded)), "./")
}

// findRelocation takes the table to have moved if a file that its metadata names lies beside that metadata instead.
func (t *icebergTable) findRelocation(ctx context.Context, m *metadata, recorded string) (relocation, error) {
	folder, _ := path.Split(m.file.Path)
	root, folderName := path.Split(strings.TrimSuffix(folder, "/"))
	moved := relocation{from: strings.TrimSuffix(plainPath(m.Location), "/") + "/", to: root}
	if folderName != metadataFolder || moved.resolve(recorded) == plainPath(recorded) {
		return relocation{}, nil
	}
	found, err := t.list(ctx, moved.resolve(recorded))
	if len(found) == 0 {
		return relocation{}, err
	}
	return moved, nil
}
