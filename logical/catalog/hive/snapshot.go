package hive

import (
	"context"
	"io/fs"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/apache/thrift/lib/go/thrift"

	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/formats"
	"github.com/glintdf/glint/io/table"
	"github.com/glintdf/glint/logical/catalog"
	"github.com/glintdf/glint/sqlerr"
)

func (m metastore) Open(t *catalog.Table, access *formats.Access) table.Table {
	return &hiveTable{m, t, access}
}

type hiveTable struct {
	metastore
	table  *catalog.Table
	access *formats.Access
}

func (*hiveTable) Begin(context.Context, table.Snapshot, table.Operation) (table.Transaction, error) {
	return nil, catalog.ReadOnly()
}

func (h *hiveTable) Snapshot(ctx context.Context, at table.At) (table.Snapshot, error) {
	t := h.table
	if t.Discovered {
		return h.access.Folder(t.Location, &t.Schema).Snapshot(ctx, at)
	}
	if err := files.NoHistory(at); err != nil {
		return nil, err
	}
	if len(t.PartitionBy) == 0 {
		return &snapshot{hiveTable: h}, nil
	}
	all := argument{thrift.I16, func(ctx context.Context, p thrift.TProtocol) error { return p.WriteI16(ctx, -1) }}
	hiveNames, err := h.names(ctx, "get_partition_names", textArgument(t.Database), textArgument(t.Name), all)
	if err != nil {
		return nil, err
	}
	s := &snapshot{hiveTable: h, hiveNames: make(map[string]string, len(hiveNames))}
	for _, name := range hiveNames {
		s.hiveNames[h.withDeclaredCase(name)] = name
	}
	s.partitions, err = h.parse(slices.Sorted(maps.Keys(s.hiveNames)))
	if err != nil {
		return nil, err
	}
	return s, nil
}

func (h *hiveTable) parse(names []string) ([]table.Partition, error) {
	return files.ParsePartitions(names, h.table.Partitioning(), h.access.Zone(h.table.Options))
}

// withDeclaredCase spells the columns in a partition's name as the table does, and not in lower case.
func (h *hiveTable) withDeclaredCase(name string) string {
	folders := strings.Split(name, "/")
	for i, key := range h.table.PartitionBy[:min(len(folders), len(h.table.PartitionBy))] {
		if column, text, _ := strings.Cut(folders[i], "="); strings.EqualFold(column, key) {
			folders[i] = key + "=" + text
		}
	}
	return strings.Join(folders, "/")
}

// A snapshot knows the names of all partitions, and asks where only the wanted ones are.
type snapshot struct {
	*hiveTable
	partitions []table.Partition
	// hiveNames has each partition's name in the metastore.
	hiveNames map[string]string
}

func (s *snapshot) Schema() *table.Schema { return &s.table.Schema }
func (s *snapshot) FS() fs.FS             { return nil }
func (s *snapshot) Close() error          { return nil }

func (s *snapshot) Partitions(context.Context) ([]table.Partition, error) { return s.partitions, nil }

func (s *snapshot) Files(ctx context.Context, predicates []io.Predicate) iter.Seq2[table.DataFile, error] {
	return func(yield func(table.DataFile, error) bool) {
		var listed []table.DataFile
		locations, err := s.locate(ctx, predicates)
		if err == nil {
			listed, err = files.Located(s.access.Disk(), locations).List(ctx, s.access.Store)
		}
		if err != nil {
			yield(table.DataFile{}, err)
			return
		}
		for _, file := range listed {
			if !yield(file, nil) {
				return
			}
		}
	}
}

// locate returns where the partitions are that may have rows which meet the predicates.
func (s *snapshot) locate(ctx context.Context, predicates []io.Predicate) (locations []files.Location, _ error) {
	t := s.table
	if len(t.PartitionBy) == 0 {
		return []files.Location{{Path: t.Location}}, nil
	}
	var wanted []string
	for _, partition := range s.partitions {
		if partition.MayMatch(&t.Schema, predicates) {
			wanted = append(wanted, s.hiveNames[partition.Name])
		}
	}
	for some := range slices.Chunk(wanted, namesPerCall) {
		found, err := s.call(ctx, "get_partitions_by_names", never, textArgument(t.Database), textArgument(t.Name), listArgument(some))
		if err != nil {
			return nil, err
		}
		for _, p := range found.items {
			location, err := s.locationOf(p)
			if err != nil {
				return nil, err
			}
			locations = append(locations, location)
		}
	}
	slices.SortFunc(locations, func(a, b files.Location) int { return strings.Compare(a.Partition.Name, b.Partition.Name) })
	return locations, nil
}

var escapeFolder = strings.NewReplacer("%", "%25", "/", "%2F", "=", "%3D")

func (s *snapshot) locationOf(partition value) (files.Location, error) {
	t, storage, folders := s.table, partition.fields[partitionStorage], partition.fields[partitionValues].texts()
	if len(folders) != len(t.PartitionBy) {
		return files.Location{}, sqlerr.New("METASTORE_FAILED", "A partition of `%v` has %d values for %d columns.", t, len(folders), len(t.PartitionBy))
	}
	for i, key := range t.PartitionBy {
		folders[i] = escapeFolder.Replace(key) + "=" + escapeFolder.Replace(folders[i])
	}
	name := strings.Join(folders, "/")
	if isHiveFormat(t) {
		if err := checkStoredAsTable(t, name, storage); err != nil {
			return files.Location{}, err
		}
	}
	parsed, err := s.parse([]string{name})
	if err != nil {
		return files.Location{}, err
	}
	path, err := readablePath(t, storage.fields[storageLocation].text)
	return files.Location{Path: path, Partition: parsed[0]}, err
}
