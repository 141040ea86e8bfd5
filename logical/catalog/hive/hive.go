// Package hive reads the databases and tables of a Hive metastore. Importing it
// makes the setting hive.metastore.uris work:
//
//	import _ "github.com/glintdf/glint/logical/catalog/hive"
package hive

import (
	"context"
	"slices"

	"github.com/glintdf/glint/logical/catalog"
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
