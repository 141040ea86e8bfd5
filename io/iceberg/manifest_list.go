package iceberg

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
	"github.com/glintdf/glint/io/table"
)

// The fields of a manifest list.
var (
	manifestPath     = recordField{500, "manifest_path"}
	manifestLength   = recordField{501, "manifest_length"}
	manifestSpec     = recordField{502, "partition_spec_id"}
	manifestAdded    = recordField{504, "added_files_count"}
	manifestExisting = recordField{505, "existing_files_count"}
	manifestRanges   = recordField{507, "partitions"}
	manifestSequence = recordField{515, "sequence_number"}
	manifestContent  = recordField{517, "content"}
	manifestKey      = recordField{519, "key_metadata"}

	rangeHasNull = recordField{509, "contains_null"}
	rangeLower   = recordField{510, "lower_bound"}
	rangeUpper   = recordField{511, "upper_bound"}
	rangeHasNaN  = recordField{518, "contains_nan"}
)

const unknownCount = -1

// A manifest is what the list says about one.
type manifest struct {
	file       table.DataFile
	spec       *partitionSpec
	hasDeletes bool
	// sequence is that of the entries which have none of their own.
	sequence int64
	// liveFiles counts the entries that are not deleted, unless it is unknownCount.
	liveFiles int64
	// ranges has one for each of the spec's fields, or is nil.
	ranges []partitionRange
}

// A partitionRange describes the values of one partition field in a manifest.
type partitionRange struct {
	lower, upper            []byte
	mayHaveNull, mayHaveNaN bool
}

func (m *manifest) zoneOf(field int) (zone io.Zone) {
	if m.ranges == nil {
		return zone
	}
	r := m.ranges[field]
	zone.Min, zone.Max = decodeBounds(r.lower, r.upper, m.spec.Fields[field].transform.result, r.mayHaveNaN)
	zone.NoNulls = !r.mayHaveNull
	return zone
}

// listManifests also finds out whether the table has moved.
func (s *snapshot) listManifests(ctx context.Context) (manifests []*manifest, err error) {
	r := s.record
	switch {
	case r == nil:
		return nil, nil
	case r.KeyID != "":
		return nil, unsupported(s.metadata.file.Path, "encryption")
	case r.ManifestList == "" && r.Manifests == nil:
		return nil, damaged(s.metadata.file.Path, fmt.Errorf("the snapshot %d has no manifest list", r.ID))
	case r.ManifestList == "":
		return s.unlistedManifests(ctx)
	}
	if s.relocation, err = s.findRelocation(ctx, s.metadata, r.ManifestList); err != nil {
		return nil, err
	}
	list, err := s.stat(ctx, s.relocation.resolve(r.ManifestList))
	if err != nil {
		return nil, err
	}
	err = s.access.Use(ctx, list, func(content files.File) error {
		err := scanRecords(ctx, content, unusedFields, func(batch records) error {
			some, err := s.manifestsOf(batch)
			manifests = append(manifests, some...)
			return err
		})
		return damaged(list.Path, cmp.Or(err, checkComplete(manifests, r.summary())))
	})
	return manifests, err
}

func (s *snapshot) manifestsOf(batch records) (manifests []*manifest, _ error) {
	paths, lengths := batch.required(manifestPath, columnar.String), batch.required(manifestLength, columnar.BigInt)
	specs, keys := batch.required(manifestSpec, columnar.Int), batch.optional(manifestKey, columnar.Binary)
	contents, sequences := batch.optional(manifestContent, columnar.Int), batch.optional(manifestSequence, columnar.BigInt)
	added, existing := batch.optional(manifestAdded, columnar.Int), batch.optional(manifestExisting, columnar.Int)
	ranges := batch.list(manifestRanges)
	lower, upper := ranges.optional(rangeLower, columnar.Binary), ranges.optional(rangeUpper, columnar.Binary)
	hasNull, hasNaN := ranges.optional(rangeHasNull, columnar.Boolean), ranges.optional(rangeHasNaN, columnar.Boolean)
	mayHave := func(flags *columnar.Vector, i int) bool { return flags.IsNull(i) || columnar.At[bool](flags, i) }
	for row := 0; row < batch.Len && *batch.problem == nil; row++ {
		m := &manifest{
			file:       table.DataFile{Path: s.relocation.resolve(string(bytesAt(paths, row))), Size: lengths.Int64(row)},
			hasDeletes: numberOr(contents, row, 0) != 0, sequence: numberOr(sequences, row, 0), liveFiles: unknownCount,
		}
		if len(bytesAt(keys, row)) > 0 {
			return nil, unsupported(m.file.Path, "encryption")
		}
		var err error
		if m.spec, err = s.metadata.specOf(specs.Int64(row)); err != nil {
			return nil, err
		}
		if !added.IsNull(row) && !existing.IsNull(row) {
			m.liveFiles = added.Int64(row) + existing.Int64(row)
		}
		if from, to := ranges.span(row); to-from == len(m.spec.Fields) {
			for i := from; i < to; i++ {
				m.ranges = append(m.ranges, partitionRange{bytesAt(lower, i), bytesAt(upper, i), mayHave(hasNull, i), mayHave(hasNaN, i)})
			}
		}
		manifests = append(manifests, m)
	}
	return manifests, nil
}

// checkComplete notices a list that was cut between two blocks, which is still a valid Avro file.
func checkComplete(manifests []*manifest, stated summary) error {
	var dataFiles, deleteFiles int64
	for _, m := range manifests {
		switch {
		case m.liveFiles == unknownCount:
			return nil
		case m.hasDeletes:
			deleteFiles += m.liveFiles
		default:
			dataFiles += m.liveFiles
		}
	}
	if dataFiles < stated.DataFiles || deleteFiles < stated.DeleteFiles {
		return fmt.Errorf("it has %d data files and %d delete files, and its snapshot counts %d and %d", dataFiles, deleteFiles, stated.DataFiles, stated.DeleteFiles)
	}
	return nil
}

// unlistedManifests is listManifests for the earliest form of version 1, from before partitions could evolve.
func (s *snapshot) unlistedManifests(ctx context.Context) (manifests []*manifest, err error) {
	if len(s.metadata.Specs) != 1 {
		return nil, unsupported(s.metadata.file.Path, "several partition specs without a manifest list")
	}
	for i, recorded := range s.record.Manifests {
		if i == 0 {
			s.relocation, err = s.findRelocation(ctx, s.metadata, recorded)
		}
		file, statErr := s.stat(ctx, s.relocation.resolve(recorded))
		if err = errors.Join(err, statErr); err != nil {
			return nil, err
		}
		manifests = append(manifests, &manifest{file: file, spec: &s.metadata.Specs[0], liveFiles: unknownCount})
	}
	return manifests, nil
}
