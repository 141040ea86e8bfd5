// Package hive reads the databases and tables of a Hive metastore. Importing it
// makes the setting hive.metastore.uris work:
//
//	import _ "github.com/glintdf/glint/logical/catalog/hive"
package hive

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

func init() {
	catalog.Register("thrift", func(uris string, _ func(string) (string, bool)) (catalog.Store, error) {
		c, err := newClient(uris)
		return metastore{c}, err
	})
}

// The numbers of the fields in hive_metastore.thrift.
const (
	databaseComment, databaseLocation = 2, 3

	tableName, tableCreated, tableStorage, tablePartitionKeys = 1, 4, 7, 8
	tableParameters, tableViewText, tableType                 = 9, 11, 12

	storageColumns, storageLocation, storageInputFormat, storageSerde = 1, 2, 3, 7
	serdeLibrary, serdeParameters                                     = 2, 3
	columnName, columnType, columnComment                             = 1, 2, 3
	partitionValues, partitionStorage                                 = 1, 6
)

// never is the number of no exception.
const never = -1

// namesPerCall keeps requests within what a metastore's database takes in one query.
const namesPerCall = 300

// capabilities claims INSERT_ONLY_TABLES. Since Hive 3, a metastore otherwise fails every request whose
// answer would hold such a table. They are transactional, so they are listed and never read.
var capabilities = structArgument(enumsArgument(2))

type metastore struct{ *client }

func (m metastore) names(ctx context.Context, method string, args ...argument) ([]string, error) {
	names, err := m.call(ctx, method, never, args...)
	if err != nil {
		return nil, err
	}
	return names.texts(), nil
}

func (m metastore) Databases(ctx context.Context) ([]string, error) {
	return m.names(ctx, "get_all_databases")
}

func (m metastore) Database(ctx context.Context, name string) (*catalog.Database, error) {
	d, err := m.call(ctx, "get_database", 1, textArgument(name))
	if d == nil {
		return nil, err
	}
	return &catalog.Database{Name: name, Comment: d.fields[databaseComment].text, Location: d.fields[databaseLocation].text}, nil
}

func (m metastore) Tables(ctx context.Context, database string) (tables []*catalog.Table, _ error) {
	names, err := m.names(ctx, "get_all_tables", textArgument(database))
	for some := range slices.Chunk(names, namesPerCall) {
		found, err := m.call(ctx, "get_table_objects_by_name_req", never, structArgument(textArgument(database), listArgument(some), capabilities))
		if err != nil {
			return nil, err
		}
		for _, t := range found.fields[1].items {
			tables = append(tables, describe(database, t))
		}
	}
	return tables, err
}

func (m metastore) table(ctx context.Context, database, name string) (*value, error) {
	result, err := m.call(ctx, "get_table_req", 2, structArgument(textArgument(database), textArgument(name), capabilities))
	if result == nil {
		return nil, err
	}
	return new(result.fields[1]), nil
}

func (m metastore) Table(ctx context.Context, database, name string) (*catalog.Table, error) {
	t, err := m.table(ctx, database, name)
	if t == nil {
		return nil, err
	}
	return describe(database, *t), nil
}

func (m metastore) Snapshot(ctx context.Context, t *catalog.Table) (catalog.Snapshot, error) {
	if t.PartitionColumns == 0 {
		return &snapshot{m, t, map[string]string{"": ""}}, nil
	}
	all := argument{thrift.I16, func(ctx context.Context, p thrift.TProtocol) error { return p.WriteI16(ctx, -1) }}
	names, err := m.names(ctx, "get_partition_names", textArgument(t.Database), textArgument(t.Name), all)
	if err != nil {
		return nil, err
	}
	s := &snapshot{m, t, make(map[string]string, len(names))}
	for _, name := range names {
		folders := strings.Split(name, "/")
		for i, key := range t.Partitioning()[:min(len(folders), t.PartitionColumns)] {
			if column, text, _ := strings.Cut(folders[i], "="); strings.EqualFold(column, key.Name) {
				folders[i] = key.Name + "=" + text
			}
		}
		s.hiveNames[strings.Join(folders, "/")] = name
	}
	return s, nil
}

// A snapshot knows the names of all partitions, and asks where only the wanted ones are.
type snapshot struct {
	metastore
	table *catalog.Table
	// hiveNames has each partition's name in the metastore, which spells columns in lower case.
	hiveNames map[string]string
}

func (s *snapshot) Partitions() []string { return slices.Sorted(maps.Keys(s.hiveNames)) }
func (s *snapshot) FS() fs.FS            { return nil }
func (s *snapshot) Close() error         { return nil }

func (s *snapshot) Locate(ctx context.Context, partitions []string) (locations []io.Location, _ error) {
	t := s.table
	if t.PartitionColumns == 0 {
		return []io.Location{{Path: t.Location, MayBeMissing: true}}, nil
	}
	names := make([]string, len(partitions))
	for i, partition := range partitions {
		names[i] = s.hiveNames[partition]
	}
	for some := range slices.Chunk(names, namesPerCall) {
		found, err := s.call(ctx, "get_partitions_by_names", never, textArgument(t.Database), textArgument(t.Name), listArgument(some))
		if err != nil {
			return nil, err
		}
		for _, p := range found.items {
			location, err := s.locate(p)
			if err != nil {
				return nil, err
			}
			locations = append(locations, location)
		}
	}
	slices.SortFunc(locations, func(a, b io.Location) int { return strings.Compare(a.Partition, b.Partition) })
	return locations, nil
}

var escapeFolder = strings.NewReplacer("%", "%25", "/", "%2F", "=", "%3D")

func (s *snapshot) locate(partition value) (io.Location, error) {
	t, storage, folders := s.table, partition.fields[partitionStorage], partition.fields[partitionValues].texts()
	if len(folders) != t.PartitionColumns {
		return io.Location{}, sqlerr.New("METASTORE_FAILED", "A partition of `%v` has %d values for %d columns.", t, len(folders), t.PartitionColumns)
	}
	for i, key := range t.Partitioning() {
		folders[i] = escapeFolder.Replace(key.Name) + "=" + escapeFolder.Replace(folders[i])
	}
	name := strings.Join(folders, "/")
	if isHiveFormat(t) {
		if err := checkStoredAsTable(t, name, storage); err != nil {
			return io.Location{}, err
		}
	}
	path, err := readablePath(t, storage.fields[storageLocation].text)
	return io.Location{Path: path, Partition: name, MayBeMissing: true}, err
}
