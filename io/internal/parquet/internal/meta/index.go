package meta

import (
	"cmp"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/bloom"
	"github.com/parquet-go/parquet-go/format"
)

// An IndexedPage is a data page as the page index describes it.
type IndexedPage struct {
	FirstRow, Rows int64
	Statistics     Statistics
}

// ReadPageIndex describes the pages of a chunk of so many rows. It returns none
// if the index contradicts itself.
func ReadPageIndex(file io.ReaderAt, size int64, chunk *Chunk, rows int64) ([]IndexedPage, error) {
	var bounds format.ColumnIndex
	var offsets format.OffsetIndex
	if err := cmp.Or(readIndex(file, size, chunk.ColumnIndex, &bounds), readIndex(file, size, chunk.OffsetIndex, &offsets)); err != nil {
		return nil, fmt.Errorf("page index: %w", err)
	}
	n := len(offsets.PageLocations)
	if n == 0 || len(bounds.NullPages) != n || len(bounds.MinValues) != n || len(bounds.MaxValues) != n ||
		offsets.PageLocations[0].FirstRowIndex != 0 {
		return nil, nil
	}
	count := func(counts []int64, i int) int64 {
		if len(counts) != n {
			return unknown
		}
		return counts[i]
	}
	pages := make([]IndexedPage, n)
	for i, end := n-1, rows; i >= 0; i-- {
		first := offsets.PageLocations[i].FirstRowIndex
		if first < 0 || first >= end {
			return nil, nil
		}
		s := Statistics{Nulls: count(bounds.NullCounts, i), NaNs: count(bounds.NaNCounts, i)}
		if !bounds.NullPages[i] {
			s.Min, s.Max = bounds.MinValues[i], bounds.MaxValues[i]
		}
		pages[i], end = IndexedPage{first, end - first, s}, first
	}
	return pages, nil
}

func readIndex[T any](file io.ReaderAt, size int64, at Extent, into *T) error {
	if at.Size > min(size, MaxFooterSize) {
		return fmt.Errorf("it claims %d bytes", at.Size)
	}
	data := make([]byte, at.Size)
	if err := ReadAt(file, data, at.Offset); err != nil {
		return err
	}
	_, err := decodePrefix(data, into)
	return err
}

// decodePrefix has parquet-go decode the struct at the start of data, once the
// cursor has found it to be well formed, and returns its length.
func decodePrefix[T any](data []byte, into *T) (int, error) {
	c := cursor{data: data}
	delegate(&c, field{kind: typeStruct}, into)
	return c.at, c.err
}

// OpenBloom returns the blocks of the Bloom filter at an offset, or nil if it is
// of a kind that cannot be used.
func OpenBloom(file io.ReaderAt, size, offset int64) (*io.SectionReader, error) {
	const longestHeader = 64
	data := make([]byte, max(0, min(longestHeader, size-offset)))
	if err := ReadAt(file, data, offset); err != nil {
		return nil, err
	}
	var header format.BloomFilterHeader
	n, err := decodePrefix(data, &header)
	_, plain := header.Compression.Value.(*format.BloomFilterUncompressed)
	start, length := offset+int64(n), int64(header.NumBytes)
	if err != nil || !plain || header.Algorithm.Value == nil || header.Hash.Value == nil ||
		length <= 0 || length%bloom.BlockSize != 0 || start+length > size {
		return nil, nil
	}
	return io.NewSectionReader(file, start, length), nil
}
