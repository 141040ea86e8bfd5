package encode

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"math/bits"
	"sync"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io/internal/parquet/internal/codec"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
	"github.com/glintdf/glint/io/internal/parquet/internal/rle"
	"github.com/glintdf/glint/io/internal/parquet/internal/schema"
)

// A page ends with the first row that reaches either size. The count is a multiple
// of the usual batch, so that a scan's batches seldom span two pages.
const (
	pageEntries = 32 << 10
	pageText    = 1 << 20
)

// A Group is an encoded row group. Its offsets count from its own start.
type Group struct {
	data    []byte
	rows    int
	columns []chunk
}

// A chunk is what the footer and the page index say about one leaf of a group.
type chunk struct {
	details format.ColumnMetaData
	offsets format.OffsetIndex
	// index is nil if some page has no bounds.
	index *format.ColumnIndex
}

// Size returns the bytes of the group.
func (g *Group) Size() int64 { return int64(len(g.data)) }

type groupEncoder struct {
	*Group
	arena            *columnar.Arena
	codec            codec.Codec
	page, compressed []byte
}

var idleEncoders = sync.Pool{New: func() any { return new(groupEncoder) }}

// Encode returns a batch without a selection as one row group.
func Encode(root *schema.Node, compression codec.Codec, rows *columnar.Batch) (*Group, error) {
	e := idleEncoders.Get().(*groupEncoder)
	defer idleEncoders.Put(e)
	group := &Group{rows: rows.Len}
	e.Group, e.arena, e.codec = group, columnar.BorrowArena(), compression
	defer func() {
		e.arena.Return()
		e.Group, e.arena = nil, nil
	}()
	return group, shred(e.arena, root, columnar.NewStruct(e.arena, root.Type, rows.Len, rows.Columns), entries{n: rows.Len}, e.addChunk)
}

func (e *groupEncoder) addChunk(data leafData) error {
	a, leaf, start := e.arena, data.Leaf, len(e.data)
	c := chunk{index: new(format.ColumnIndex), details: format.ColumnMetaData{
		Type: leaf.Physical, PathInSchema: leaf.Path, Codec: e.codec.ID, NumValues: int64(data.entries),
		Encoding:   []format.Encoding{format.Plain, format.RLE},
		Statistics: format.Statistics{NullCount: int64(data.entries - data.values.Len)},
	}}
	if coded := dictionaryOf(a, data.values); coded != nil {
		data.values, e.page = coded, appendPlain(a, e.page[:0], leaf, coded.Base)
		c.details.Encoding = append(c.details.Encoding, format.RLEDictionary)
		c.details.Statistics.DistinctCount = int64(coded.Base.Len)
		header := format.DictionaryPageHeader{NumValues: int32(coded.Base.Len), Encoding: format.Plain}
		if err := e.addPage(&c, format.PageHeader{Type: format.DictionaryPage, DictionaryPageHeader: thrift.New(header)}); err != nil {
			return err
		}
	} else {
		data.values = data.values.Flatten(a)
	}
	c.details.DictionaryPageOffset, c.details.DataPageOffset = int64(start), int64(len(e.data))
	ends, nans := columnar.NewBuilder(data.values.Type), 0
	for row, mark := 0, a.Mark(); data.entries > 0; a.Release(mark) {
		page, rows := data.cutPage()
		location := format.PageLocation{Offset: int64(len(e.data)), FirstRowIndex: int64(row)}
		if err := e.addDataPage(&c, page); err != nil {
			return fmt.Errorf("column %v: %w", leaf, err)
		}
		location.CompressedPageSize = int32(int64(len(e.data)) - location.Offset)
		c.offsets.PageLocations, row = append(c.offsets.PageLocations, location), row+rows
		if pageEnds := c.indexPage(a, page); pageEnds != nil {
			ends.AppendVector(pageEnds)
		} else {
			nans += countNaNs(page.values.Flatten(a))
		}
	}
	if s := &c.details.Statistics; ends.Len() > 0 && nans == 0 {
		if s.MinValue, s.MaxValue = bounds(a, leaf, extremes(a, ends.Vector(a))); s.MinValue != nil {
			s.IsMinValueExact.Set(true)
			s.IsMaxValueExact.Set(true)
		}
	}
	if leaf.Type.IsFloating() {
		c.details.Statistics.NaNCount.Set(int64(nans))
	}
	c.details.TotalCompressedSize = int64(len(e.data) - start)
	e.columns = append(e.columns, c)
	return nil
}

// cutPage removes the first page's worth of whole rows, and returns them.
func (d *leafData) cutPage() (page leafData, rows int) {
	var views []columnar.View
	if d.values.Form == columnar.Flat && d.values.Type.Storage() == columnar.StoreView {
		views = columnar.Values[columnar.View](d.values)
	}
	n, values, text := 0, 0, 0
	if d.definitions == nil && views == nil {
		n = min(d.entries, pageEntries)
		values, rows = n, n
	}
	for ; n < d.entries; n++ {
		if d.repetitions == nil || d.repetitions[n] == 0 {
			if n >= pageEntries || text >= pageText && (n%4096 == 0 || text >= 2*pageText) {
				break
			}
			rows++
		}
		if d.definitions == nil || d.definitions[n] == d.Defined {
			if views != nil {
				text += views[values].Len()
			}
			values++
		}
	}
	page = leafData{Node: d.Node, values: d.values.Slice(nil, 0, values), entries: n}
	d.values, d.entries = d.values.Slice(nil, values, d.values.Len), d.entries-n
	if d.definitions != nil {
		page.definitions, d.definitions = d.definitions[:n], d.definitions[n:]
	}
	if d.repetitions != nil {
		page.repetitions, d.repetitions = d.repetitions[:n], d.repetitions[n:]
	}
	return page, rows
}

func (e *groupEncoder) addDataPage(c *chunk, page leafData) error {
	header := format.DataPageHeader{
		NumValues: int32(page.entries), DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
		Statistics: format.Statistics{NullCount: int64(page.entries - page.values.Len)},
	}
	e.page = appendLevels(e.page[:0], page.repetitions, page.Repetition, page.entries)
	e.page = appendLevels(e.page, page.definitions, page.Defined, page.entries)
	if v := page.values; v.Form == columnar.Dictionary {
		width := max(1, bits.Len(uint(v.Base.Len-1)))
		header.Encoding, e.page = format.RLEDictionary, rle.Append(append(e.page, byte(width)), v.Codes, width)
	} else {
		header.Encoding, e.page = format.Plain, appendPlain(e.arena, e.page, page.Leaf, v)
	}
	return e.addPage(c, format.PageHeader{Type: format.DataPage, DataPageHeader: thrift.New(header)})
}

// appendLevels takes nil for n levels that are all the greatest.
func appendLevels(dst []byte, levels []int32, greatest int32, n int) []byte {
	if greatest == 0 {
		return dst
	}
	start, width := len(dst), bits.Len32(uint32(greatest))
	if dst = append(dst, 0, 0, 0, 0); levels == nil {
		dst = rle.AppendRun(dst, greatest, n, width)
	} else {
		dst = rle.Append(dst, levels, width)
	}
	binary.LittleEndian.PutUint32(dst[start:], uint32(len(dst)-start-4))
	return dst
}

// addPage compresses e.page and adds it to the group.
func (e *groupEncoder) addPage(c *chunk, header format.PageHeader) (err error) {
	if e.compressed, err = e.codec.Compress(e.compressed, e.page); err != nil {
		return err
	}
	if max(len(e.page), len(e.compressed)) > meta.MaxPageSize {
		return fmt.Errorf("one row takes more than the limit of %d bytes", meta.MaxPageSize)
	}
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(e.page)), int32(len(e.compressed))
	header.CRC = int32(crc32.ChecksumIEEE(e.compressed))
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), &header)
	e.data = append(append(memory.Extend(e.data, len(encoded)+len(e.compressed)), encoded...), e.compressed...)
	c.details.TotalUncompressedSize += int64(len(encoded) + len(e.page))
	return err
}

// indexPage adds a page to the column index, and returns its extremes or nil.
func (c *chunk) indexPage(a *columnar.Arena, page leafData) (ends *columnar.Vector) {
	least, greatest := []byte{}, []byte{}
	if v := page.values; v.Len > 0 {
		if v.Form == columnar.Dictionary {
			v = used(a, v)
		}
		ends = extremes(a, v)
		least, greatest = bounds(a, page.Leaf, ends)
	}
	if least == nil {
		c.index = nil
	}
	if index := c.index; index != nil {
		index.NullPages = append(index.NullPages, page.values.Len == 0)
		index.MinValues, index.MaxValues = append(index.MinValues, least), append(index.MaxValues, greatest)
		index.NullCounts = append(index.NullCounts, int64(page.entries-page.values.Len))
		if page.Type.IsFloating() {
			index.NaNCounts = append(index.NaNCounts, 0)
		}
	}
	return ends
}
