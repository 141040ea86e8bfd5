package delta

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/sqlerr"
)

const day = 24 * time.Hour

var intervalUnits = map[string]time.Duration{"second": time.Second, "minute": time.Minute, "hour": time.Hour, "day": day, "week": 7 * day}

// retention returns how long removed files must stay, for the sake of readers and writers that are under way.
func (s *snapshot) retention() (time.Duration, error) {
	const key, usual = "delta.deletedFileRetentionDuration", 7 * day
	text, set := s.schema.Properties[key]
	if !set {
		return usual, nil
	}
	if words := strings.Fields(strings.TrimPrefix(strings.ToLower(text), "interval ")); len(words) == 2 {
		count, err := strconv.ParseUint(words[0], 10, 13) // which no unit can make overflow
		if unit := intervalUnits[strings.TrimSuffix(words[1], "s")]; err == nil && unit > 0 {
			return time.Duration(count) * unit, nil
		}
	}
	return 0, s.cannotWrite(fmt.Sprintf("%s set to %q, which is not a number and a unit", key, text))
}

// Vacuum implements table.Versioned.
func (t *deltaTable) Vacuum(ctx context.Context, retain *time.Duration) (int, error) {
	s, err := t.snapshot(ctx, table.At{})
	if err != nil {
		return 0, err
	}
	least, err := s.retention()
	if err = cmp.Or(err, s.checkWritable(table.Vacuum)); err != nil {
		return 0, err
	}
	if retain != nil && *retain != least {
		return 0, sqlerr.New("DELTA_VACUUM_RETENTION_PERIOD", "The table %s keeps removed files for %v hours. To change that, set its property "+
			"delta.deletedFileRetentionDuration, once no query or write can take longer.", t.location, least.Hours())
	}
	since, needed := time.Now().Add(-least), map[string]bool{}
	// A path that does not plainly lie in the folder may still lead there, so it protects every file of its last name.
	protect := func(file string) {
		below, inside := strings.CutPrefix(file, t.location+"/")
		if !inside || !fs.ValidPath(below) {
			below = "*/" + path.Base(file)
		}
		needed[files.Folded(below)] = true
	}
	keep := func(file string, vector *deletionVector) (err error) {
		if protect(file); vector != nil && vector.StorageType != "i" {
			file, err = vector.path(t.location)
			protect(file)
		}
		return err
	}
	removed, err := s.removedSince(ctx, since)
	for key, remove := range removed {
		err = cmp.Or(err, keep(key.path, remove.DeletionVector))
	}
	if err = cmp.Or(err, s.eachLive(ctx, func(add *addFile, path string) error { return keep(path, add.DeletionVector) })); err != nil {
		return 0, err
	}
	target, err := t.target("", io.Overwrite)
	if err != nil {
		return 0, err
	}
	deleted, err := files.RemoveWhere(ctx, target, func(file table.DataFile) bool {
		isData := strings.HasSuffix(file.Path, ".parquet") || strings.HasPrefix(path.Base(file.Path), "deletion_vector_")
		isNeeded := needed[files.Folded(file.Path)] || needed[files.Folded("*/"+path.Base(file.Path))]
		return isData && !isNeeded && !file.ModTime.IsZero() && file.ModTime.Before(since)
	})
	return deleted, files.CannotWrite(t.location, err)
}

// Restore implements table.Versioned.
func (t *deltaTable) Restore(ctx context.Context, at table.At) error {
	latest, latestErr := t.snapshot(ctx, table.At{})
	earlier, earlierErr := t.snapshot(ctx, at)
	if err := cmp.Or(latestErr, earlierErr); err != nil {
		return err
	}
	if err := cmp.Or(latest.checkWritable(table.Restore), earlier.checkWritable(table.Append)); err != nil {
		return err
	}
	actions := []fullAction{newCommitInfo(table.Restore)}
	if !reflect.DeepEqual(latest.metadata, earlier.metadata) {
		actions = append(actions, fullAction{MetaData: earlier.metadata})
	}
	var returning []files.Location
	removeErr := latest.eachNotIn(ctx, earlier, func(add *addFile, _ string) error {
		actions = append(actions, removalOf(add, true))
		return nil
	})
	addErr := earlier.eachNotIn(ctx, latest, func(add *addFile, path string) (err error) {
		add.DataChange = new(true)
		actions, returning = append(actions, fullAction{Add: add}), append(returning, files.Location{Path: path})
		if vector := add.DeletionVector; vector != nil {
			_, err = vector.load(ctx, t)
		}
		return err
	})
	found, listErr := files.Located(t.access.Disk(), returning).List(ctx, t.access.Store)
	if err := cmp.Or(removeErr, addErr, listErr); err != nil {
		return err
	}
	if len(found) < len(returning) {
		return sqlerr.New("DELTA_RESTORE_MISSING_DATA_FILES", "Version %d of %s cannot be restored: %d of its files have been deleted.", earlier.version, t.location, len(returning)-len(found))
	}
	err := t.commitAfter(ctx, latest, actions)
	if errors.Is(err, sqlerr.PathAlreadyExists) {
		return table.Conflict("came first")
	}
	return err
}
