// Package meta reads Parquet's footers and page headers.
//
// The parts that recur for every column chunk and page are decoded here, into
// only what a scan needs. That is several times faster than by reflection, and
// tells an absent count or checksum from zero. parquet-go decodes the rest.
package meta

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/format"
)

// Magic begins and ends every file.
const Magic = "PAR1"

// MaxFooterSize is the size in bytes of the largest footer that is read.
const MaxFooterSize = 256 << 20

// unknown is the value of a count that the writer left out.
const unknown = -1

var errEncrypted = errors.New("encrypted Parquet files are not supported")

// A Footer describes a file. Its byte slices share one buffer.
type Footer struct {
	Schema     []format.SchemaElement
	RowGroups  []RowGroup
	Properties []format.KeyValue
	// Orders has an entry for each column whose Min and Max have a defined meaning.
	Orders []format.ColumnOrder
	// Bytes is the length of that buffer.
	Bytes int64
}

// A RowGroup is a run of rows, as one chunk for each leaf of the schema.
type RowGroup struct {
	Rows   int64
	Chunks []Chunk
}

// A Chunk is the pages of one leaf column in one row group.
type Chunk struct {
	Codec format.CompressionCodec
	// Values counts nulls too.
	Values       int64
	Pages        Extent
	Uncompressed int64
	// HasDictionary is whether the footer points to a dictionary page.
	HasDictionary bool
	Statistics    Statistics

	ColumnIndex, OffsetIndex Extent
	// Bloom has a size of 0 in files from older writers.
	Bloom Extent
}

// An Extent is a range of a file's bytes.
type Extent struct{ Offset, Size int64 }

// Statistics summarise a chunk or a page. Min and Max are nil if absent.
type Statistics struct {
	Min, Max []byte
	// Legacy means that the bounds were compared as signed, whatever their type.
	Legacy bool
	// Truncated means that the writer says that it shortened a bound, and Exact
	// that it says that Max is whole.
	Truncated, Exact bool
	// The counts are negative if the writer left them out.
	Nulls, NaNs, Distinct int64
}

// ReadFooter reads the footer of a file of the given size.
func ReadFooter(file io.ReaderAt, size int64) (*Footer, error) {
	const trailer, usualFooter = 8, 4 << 10
	if size < int64(len(Magic))+trailer {
		return nil, fmt.Errorf("not a Parquet file: it has only %d bytes", size)
	}
	tail := make([]byte, min(size, usualFooter))
	if err := ReadAt(file, tail, size-int64(len(tail))); err != nil {
		return nil, err
	}
	tail, end := tail[:len(tail)-trailer], tail[len(tail)-trailer:]
	switch string(end[4:]) {
	case Magic:
	case "PARE":
		return nil, errEncrypted
	default:
		return nil, fmt.Errorf("not a Parquet file, or a truncated one: it does not end in %q; if it is CSV or JSON, name that format", Magic)
	}
	length := int64(binary.LittleEndian.Uint32(end))
	switch {
	case length > size-trailer:
		return nil, fmt.Errorf("the footer claims %d bytes of a file of %d", length, size)
	case length > MaxFooterSize:
		return nil, fmt.Errorf("the footer's %d bytes are over the limit of %d", length, MaxFooterSize)
	case length > int64(len(tail)):
		tail = make([]byte, length)
		if err := ReadAt(file, tail, size-trailer-length); err != nil {
			return nil, err
		}
	default:
		tail = bytes.Clone(tail[len(tail)-int(length):]) // the footer is kept
	}
	c := cursor{data: tail}
	footer := c.footer()
	footer.Bytes = length
	if c.err != nil {
		return nil, fmt.Errorf("footer: %w", c.err)
	}
	return footer, nil
}

// ReadAt fills p from the file, or fails.
func ReadAt(file io.ReaderAt, p []byte, offset int64) error {
	n, err := file.ReadAt(p, offset)
	switch {
	case n == len(p):
		return nil
	case errors.Is(err, io.EOF):
		return fmt.Errorf("the file ends before byte %d", offset+int64(len(p)))
	default:
		return err
	}
}

func (c *cursor) footer() *Footer {
	footer := new(Footer)
	for f := (field{}); c.next(&f); {
		switch f.id {
		case 2:
			delegate(c, f, &footer.Schema)
		case 4:
			for n := c.structs(f); n > 0 && c.err == nil; n-- {
				footer.RowGroups = append(footer.RowGroups, c.rowGroup(len(footer.Schema)))
			}
		case 5:
			delegate(c, f, &footer.Properties)
		case 7:
			delegate(c, f, &footer.Orders)
		case 8:
			c.fail(errEncrypted)
		default:
			c.skip(f)
		}
	}
	return footer
}

func (c *cursor) rowGroup(maxChunks int) (group RowGroup) {
	for f := (field{}); c.next(&f); {
		switch f.id {
		case 1:
			n := c.structs(f)
			if n > maxChunks {
				c.fail(errors.New("a row group has more columns than the schema"))
				break
			}
			group.Chunks = make([]Chunk, n)
			for i := range group.Chunks {
				c.chunk(&group.Chunks[i])
			}
		case 3:
			group.Rows = c.int(f)
		default:
			c.skip(f)
		}
	}
	if group.Rows < 0 {
		c.fail(errors.New("a row group has a negative number of rows"))
	}
	return group
}

func (c *cursor) chunk(chunk *Chunk) {
	described := false
	for f := (field{}); c.next(&f); {
		switch f.id {
		case 1:
			if path := c.binary(f); len(path) > 0 {
				c.fail(fmt.Errorf("a column is kept in another file, %q", path))
			}
		case 3:
			if described = c.is(f, typeStruct); described {
				c.chunkDetails(chunk)
			}
		case 4:
			chunk.OffsetIndex.Offset = c.int(f)
		case 5:
			chunk.OffsetIndex.Size = c.int(f)
		case 6:
			chunk.ColumnIndex.Offset = c.int(f)
		case 7:
			chunk.ColumnIndex.Size = c.int(f)
		case 8:
			c.fail(errEncrypted)
		default:
			c.skip(f)
		}
	}
	if !described {
		c.fail(errors.New("a column chunk has no metadata"))
	}
}

func (c *cursor) chunkDetails(chunk *Chunk) {
	chunk.Statistics = Statistics{Nulls: unknown, NaNs: unknown, Distinct: unknown}
	var dictionary int64
	for f := (field{}); c.next(&f); {
		switch f.id {
		case 4:
			chunk.Codec = format.CompressionCodec(c.int(f))
		case 5:
			chunk.Values = c.int(f)
		case 6:
			chunk.Uncompressed = c.int(f)
		case 7:
			chunk.Pages.Size = c.int(f)
		case 9:
			chunk.Pages.Offset = c.int(f)
		case 11:
			dictionary = c.int(f)
		case 12:
			if c.is(f, typeStruct) {
				c.statistics(&chunk.Statistics)
			}
		case 14:
			chunk.Bloom.Offset = c.int(f)
		case 15:
			chunk.Bloom.Size = c.int(f)
		default:
			c.skip(f)
		}
	}
	// Some writers give 0 for a dictionary that they do not have.
	if chunk.HasDictionary = dictionary > 0; chunk.HasDictionary {
		chunk.Pages.Offset = min(chunk.Pages.Offset, dictionary)
	}
}

func (c *cursor) statistics(s *Statistics) {
	var legacyMin, legacyMax []byte
	for f := (field{}); c.next(&f); {
		switch f.id {
		case 1:
			legacyMax = c.binary(f)
		case 2:
			legacyMin = c.binary(f)
		case 3:
			s.Nulls = c.int(f)
		case 4:
			s.Distinct = c.int(f)
		case 5:
			s.Max = c.binary(f)
		case 6:
			s.Min = c.binary(f)
		case 7:
			s.Exact = c.bool(f)
			s.Truncated = s.Truncated || !s.Exact
		case 8:
			s.Truncated = !c.bool(f) || s.Truncated
		case 9:
			s.NaNs = c.int(f)
		default:
			c.skip(f)
		}
	}
	if s.Min == nil && s.Max == nil {
		s.Min, s.Max, s.Legacy = legacyMin, legacyMax, true
	}
}
