package iceberg

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/table"
)

// The fields of a manifest.
var (
	entryStatus   = recordField{0, "status"}
	entryFile     = recordField{2, "data_file"}
	entrySequence = recordField{3, "sequence_number"}

	filePath       = recordField{100, "file_path"}
	fileFormat     = recordField{101, "file_format"}
	partitionTuple = recordField{102, "partition"}
	fileRows       = recordField{103, "record_count"}
	fileSize       = recordField{104, "file_size_in_bytes"}
	fileKey        = recordField{131, "key_metadata"}
	fileContent    = recordField{134, "content"}
	equalityIDs    = recordField{135, "equality_ids"}
	referencedFile = recordField{143, "referenced_data_file"}
	vectorOffset   = recordField{144, "content_offset"}
	vectorSize     = recordField{145, "content_size_in_bytes"}
)

// unusedFields are some, of manifests and of their lists, that no query needs.
var unusedFields = []string{"snapshot_id", "added_snapshot_id", "column_sizes", "value_counts", "distinct_counts", "split_offsets"}

// The values of entryStatus.
const (
	statusExisting = iota
	statusAdded
	statusDeleted
)

// A content is what a file holds.
type content uint8

// The first three are the values of fileContent.
const (
	dataRows content = iota
	positionDeletes
	equalityDeletes
	deletionVector
)

// An entry is a file that a manifest lists.
type entry struct {
	// recorded is its path as the metadata spells it, and as position deletes do.
	recorded   string
	size, rows int64
	// sequence orders the files by the age of their rows. Deletes apply only to older ones.
	sequence  int64
	partition *partition
	content   content
	// deletes is nil for a data file.
	deletes *deleteScope
}

// A deleteScope is what only the entries of delete files have.
type deleteScope struct {
	// target, unless empty, is the recorded path of the only data file that it deletes from.
	target string
	// global means that equality deletes apply to every partition.
	global bool
	// keyIDs are the fields that equality deletes compare.
	keyIDs []int32
	// vector is where a deletion vector lies in its file.
	vector files.Extent
}

func (s *snapshot) dataFile(e *entry) table.DataFile {
	return table.DataFile{Path: s.relocation.resolve(e.recorded), Size: e.size, Rows: e.rows, Constants: e.partition.constants}
}

// A manifestReader collects the live entries of a manifest that may matter to the rows which meet some predicates.
type manifestReader struct {
	*manifest
	snapshot   *snapshot
	predicates []io.Predicate
	filter     partitionFilter

	// partitions has those that were met, by their serialized tuples. It has nil for one that the filter leaves out.
	partitions map[string]*partition
	tuple      []byte
	live       int64
	entries    []entry
}

func (s *snapshot) readManifest(ctx context.Context, m *manifest, filter partitionFilter, predicates []io.Predicate) ([]entry, error) {
	predicates = slices.DeleteFunc(slices.Clone(predicates), func(p io.Predicate) bool {
		return p.Op == io.IsNull && s.mapper.omits(s.declared.Fields[p.Column].ID)
	})
	r := &manifestReader{manifest: m, snapshot: s, predicates: predicates, filter: filter, partitions: map[string]*partition{}}
	skipped := unusedFields
	if len(predicates) == 0 && !m.hasDeletes {
		skipped = slices.Concat(skipped, metricFields)
	}
	err := s.access.Use(ctx, m.file, func(content files.File) error {
		err := scanRecords(ctx, content, skipped, r.add)
		switch {
		case err != nil:
		case m.liveFiles == unknownCount && content.Size < m.file.Size:
			err = fmt.Errorf("it has %d bytes, and its list says %d", content.Size, m.file.Size)
		case r.live < m.liveFiles:
			err = fmt.Errorf("it has %d files, and its list says %d", r.live, m.liveFiles)
		}
		return damaged(m.file.Path, err)
	})
	return r.entries, err
}

// entryColumns are a batch of a manifest's records.
type entryColumns struct {
	status, sequence                         *columnar.Vector
	path, format, rows, size, key, content   *columnar.Vector
	keyIDs, target, vectorOffset, vectorSize *columnar.Vector
	// partition has a column for each of the spec's fields.
	partition []*columnar.Vector
	metrics   metrics
}

func columnsOf(batch records, spec *partitionSpec) *entryColumns {
	file := batch.inner(entryFile)
	c := &entryColumns{
		status: batch.required(entryStatus, columnar.Int), sequence: batch.optional(entrySequence, columnar.BigInt),
		path: file.required(filePath, columnar.String), format: file.required(fileFormat, columnar.String),
		rows: file.required(fileRows, columnar.BigInt), size: file.required(fileSize, columnar.BigInt),
		key: file.optional(fileKey, columnar.Binary), content: file.optional(fileContent, columnar.Int),
		keyIDs: file.optional(equalityIDs, columnar.Array(columnar.Int)), target: file.optional(referencedFile, columnar.String),
		vectorOffset: file.optional(vectorOffset, columnar.BigInt), vectorSize: file.optional(vectorSize, columnar.BigInt),
		metrics: metricsOf(file),
	}
	if !c.keyIDs.Type.Elem.IsInteger() {
		batch.fail("its field %s has the type %v", equalityIDs.name, c.keyIDs.Type)
	}
	tuple := file.optional(partitionTuple, columnar.Struct())
	for _, f := range spec.Fields {
		place := recordField{f.ID, f.Name}.find(tuple.Type.Fields)
		if place < 0 {
			batch.fail("it lacks the partition field `%s`", f.Name)
			break
		}
		c.partition = append(c.partition, tuple.Field(batch.arena, place))
	}
	return c
}

func (r *manifestReader) add(batch records) error {
	c := columnsOf(batch, r.spec)
	for row := 0; row < batch.Len && *batch.problem == nil; row++ {
		if c.status.Int64(row) == statusDeleted {
			continue
		}
		r.live++
		// Statistics come first, since a table may have as many partitions as files.
		if !r.hasDeletes && !c.metrics.mayMatch(row, c.rows.Int64(row), r.snapshot.schema, r.predicates) {
			continue
		}
		p, err := r.partitionAt(c, row)
		if err != nil {
			return err
		}
		if p == nil {
			continue
		}
		e, err := r.entryAt(c, row, p)
		if err != nil {
			return err
		}
		r.entries = append(r.entries, e)
	}
	return nil
}

// partitionAt returns nil for a partition that the filter leaves out.
func (r *manifestReader) partitionAt(c *entryColumns, row int) (*partition, error) {
	r.tuple = appendTuple(r.tuple[:0], c.partition, row)
	if p, known := r.partitions[string(r.tuple)]; known {
		return p, nil
	}
	p, err := r.spec.partitionAt(c.partition, row)
	if err != nil {
		return nil, err
	}
	if !r.filter.mayMatch(p.zoneOf) {
		p = nil
	}
	r.partitions[string(r.tuple)] = p
	return p, nil
}

func (r *manifestReader) entryAt(c *entryColumns, row int, p *partition) (e entry, err error) {
	e = entry{
		recorded: strings.Clone(c.path.Text(row)), size: c.size.Int64(row), rows: c.rows.Int64(row),
		sequence: numberOr(c.sequence, row, r.sequence), partition: p,
	}
	kind, format := numberOr(c.content, row, 0), strings.ToLower(c.format.Text(row))
	switch {
	case c.sequence.IsNull(row) && c.status.Int64(row) != statusAdded && r.sequence != 0:
		return e, fmt.Errorf("it has no sequence number for %s", e.recorded)
	case len(bytesAt(c.key, row)) > 0:
		return e, unsupported(e.recorded, "encryption")
	case kind < 0 || kind > int64(equalityDeletes):
		return e, unsupported(e.recorded, fmt.Sprintf("the kind of content %d", kind))
	case r.hasDeletes == (kind == int64(dataRows)):
		return e, errors.New("it mixes data files and delete files")
	case format == "puffin" && kind == int64(positionDeletes):
		e.content = deletionVector
	case format == "parquet", format == "avro", format == "orc":
		e.content = content(kind)
	default:
		return e, unsupported(e.recorded, "the file format "+format)
	}
	if r.hasDeletes {
		e.deletes, err = r.scopeAt(c, row, e.content)
	}
	return e, err
}

func (r *manifestReader) scopeAt(c *entryColumns, row int, kind content) (*deleteScope, error) {
	scope := &deleteScope{target: string(bytesAt(c.target, row))}
	switch kind {
	case deletionVector:
		if scope.target == "" || c.vectorOffset.IsNull(row) || c.vectorSize.IsNull(row) {
			return nil, errors.New("a deletion vector lacks its data file or its place")
		}
		scope.vector = files.Extent{Offset: c.vectorOffset.Int64(row), Size: c.vectorSize.Int64(row)}
	case equalityDeletes:
		scope.global = r.spec.isUnpartitioned()
		if !c.keyIDs.IsNull(row) {
			ids, from, to := c.keyIDs.List(row)
			for i := from; i < to; i++ {
				scope.keyIDs = append(scope.keyIDs, int32(numberOr(ids, i, unmapped)))
			}
		}
		if scope.keyIDs == nil {
			return nil, errors.New("an equality delete file names no columns")
		}
		slices.Sort(scope.keyIDs)
	default:
		lower, upper := c.metrics.bounds(row, deletedPathID)
		if scope.target == "" && bytes.Equal(lower, upper) {
			scope.target = string(lower)
		}
	}
	return scope, nil
}
