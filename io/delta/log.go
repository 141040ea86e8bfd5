package delta

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

const logFolder = "_delta_log"

// A log is the files in a table's logFolder, by version. A commit has what one version changed, and a
// checkpoint all that the table had then, so that earlier commits need not be read or kept.
type log struct {
	*deltaTable
	commits map[int64]table.DataFile
	// checkpoints has only whole ones, each with its parts.
	checkpoints map[int64][]table.DataFile
	latest      int64
}

var (
	commitName     = regexp.MustCompile(`^(\d{20})\.json$`)
	checkpointName = regexp.MustCompile(`^(\d{20})\.checkpoint(?:\.parquet|\.\d{10}\.(\d{10})\.parquet|\.[\w-]+\.(?:parquet|json))$`)
)

func versionName(version int64, suffix string) string { return fmt.Sprintf("%020d%s", version, suffix) }

func (t *deltaTable) logPath(name string) string { return t.location + "/" + logFolder + "/" + name }

// listLog looks twice before it believes in a gap, since a listing can miss one new commit and see the next.
func (t *deltaTable) listLog(ctx context.Context) (*log, error) {
	first, err := t.listOnce(ctx)
	if err != nil {
		return nil, err
	}
	if _, gap := first.segmentAt(first.latest); gap == nil {
		return first, nil
	}
	second, err := t.listOnce(ctx)
	if err != nil {
		return nil, err
	}
	second.latest = first.latest
	return second, nil
}

func (t *deltaTable) listOnce(ctx context.Context) (*log, error) {
	listed, err := files.Located(t.access.Disk(), []files.Location{{Path: t.logPath("")}}).List(ctx, t.access.Store)
	if err != nil {
		return nil, err
	}
	l := &log{deltaTable: t, commits: map[int64]table.DataFile{}, checkpoints: map[int64][]table.DataFile{}, latest: -1}
	partial := map[[2]int64][]table.DataFile{} // by version and number of parts
	for _, file := range listed {
		if match := commitName.FindStringSubmatch(path.Base(file.Path)); match != nil {
			version, _ := strconv.ParseInt(match[1], 10, 64)
			l.commits[version], l.latest = file, max(l.latest, version)
		} else if match := checkpointName.FindStringSubmatch(path.Base(file.Path)); match != nil && file.Size > 0 {
			version, _ := strconv.ParseInt(match[1], 10, 64)
			count, _ := strconv.ParseInt(cmp.Or(match[2], "1"), 10, 64)
			key := [2]int64{version, count}
			if partial[key] = append(partial[key], file); int64(len(partial[key])) == count {
				l.checkpoints[version], l.latest = slices.Clip(partial[key]), max(l.latest, version)
			}
		}
	}
	if l.latest < 0 {
		return nil, sqlerr.New("DELTA_MISSING_TRANSACTION_LOG", "%s is %w: it has no commits in %s.", t.location, table.ErrNoTable, logFolder)
	}
	return l, nil
}

// A segment is the files that give the table at one version.
type segment struct{ checkpoint, commits []table.DataFile }

func (l *log) segmentAt(version int64) (s segment, _ error) {
	if version < 0 || version > l.latest {
		return s, sqlerr.New("DELTA_VERSION_NOT_FOUND", "The table %s has no version %d. Its latest is %d.", l.location, version, l.latest)
	}
	for at := version; at >= 0; at-- {
		if s.checkpoint = l.checkpoints[at]; s.checkpoint != nil {
			break
		}
		commit, found := l.commits[at]
		if !found {
			return s, damaged(l.logPath(versionName(at, ".json")), fmt.Errorf("version %d needs it, and it is missing or has expired", version))
		}
		s.commits = append(s.commits, commit)
	}
	slices.Reverse(s.commits)
	return s, nil
}

// newestFirst returns the versions that have a commit.
func (l *log) newestFirst() []int64 {
	versions := slices.Sorted(maps.Keys(l.commits))
	slices.Reverse(versions)
	return versions
}

// resolve returns the path of a file that the log names by a URI, which may be relative to a folder.
func resolve(folder, uri string) (string, error) {
	name, err := url.PathUnescape(uri)
	if err != nil {
		return "", err
	}
	switch local := files.LocalPath(name); {
	case strings.HasPrefix(uri, "/") || local != name && strings.HasPrefix(uri, "file:"):
		return path.Clean(filepath.ToSlash(local)), nil
	case !files.IsURL(uri):
		name = folder + "/" + strings.TrimPrefix(name, "./")
	}
	if _, key, _ := strings.Cut(name, "://"); files.IsURL(name) && !fs.ValidPath(key) {
		return "", errors.New("it names an object by a path with an empty name, . or .. in it")
	}
	return name, nil
}
