package tablescan

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

// partitionValues returns a vector for each of a table's partition columns.
func partitionValues(t *catalog.Table, partitions []string, zone *temporal.Zone) ([]*columnar.Vector, error) {
	wanted := catalog.NamesOf(t.Partitioning())
	for _, partition := range partitions {
		if names := files.PartitionColumns(partition); !slices.EqualFunc(names, wanted, strings.EqualFold) {
			return nil, sqlerr.New("CONFLICTING_PARTITION_COLUMN_NAMES", "The table `%v` is partitioned by %q, but has files in %s/%s.", t, wanted, t.Location, partition)
		}
	}
	return files.PartitionValues(partitions, catalog.SchemaOf(t.Partitioning()), zone)
}

// A Spec picks partitions by the values of some of their columns.
type Spec struct {
	Table *catalog.Table
	// Values has one row for each partition column, or nil to allow any.
	Values []*columnar.Vector
	// Zone is that of timestamps in folders' names.
	Zone *temporal.Zone
}

// Matches reports whether the spec picks a partition.
func (s Spec) Matches(partition string) bool {
	values, err := partitionValues(s.Table, []string{partition}, s.Zone)
	return err == nil && slices.EqualFunc(s.Values, values, func(wanted, value *columnar.Vector) bool {
		return wanted == nil || columnar.Compare(wanted, 0, value, 0) == 0
	})
}

// Folders returns the name=value folders of the columns that have values, which must be the first.
func (s Spec) Folders() (folders []string, _ error) {
	keys := s.Table.Partitioning()
	for i, value := range s.Values {
		if value == nil {
			continue
		}
		if i > len(folders) {
			return nil, sqlerr.New("INVALID_PARTITION_OPERATION", "The partition column `%s` cannot have a value unless `%s` does.", keys[i].Name, keys[i-1].Name)
		}
		folders = append(folders, files.FolderName(keys[i].Name, value, 0, s.Zone))
	}
	return folders, nil
}

// Discover returns the files that are in a location now. One that does not exist has none.
func Discover(ctx context.Context, access *formats.Access, location string) (catalog.Snapshot, error) {
	locations, err := files.OnDisk(access.Disk(), location).List(ctx, access.Store)
	if err != nil && !errors.Is(err, sqlerr.PathNotFound) {
		return nil, err
	}
	found := discovered{}
	for _, l := range locations {
		found[l.Partition] = append(found[l.Partition], l)
	}
	return found, nil
}

type discovered map[string][]io.Location

func (d discovered) Partitions() []string { return slices.Sorted(maps.Keys(d)) }
func (d discovered) FS() fs.FS            { return nil }
func (d discovered) Close() error         { return nil }

func (d discovered) Locate(_ context.Context, partitions []string) (locations []io.Location, _ error) {
	for _, partition := range partitions {
		locations = append(locations, d[partition]...)
	}
	return locations, nil
}
