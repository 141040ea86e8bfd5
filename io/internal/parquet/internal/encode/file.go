package encode

import (
	"encoding/binary"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
)

// createdBy has the form that parquet-mr must find before it trusts statistics.
const createdBy = "glint version 1.0.0 (build go)"

// A File writes row groups one after another, and then the footer.
type File struct {
	w      io.Writer
	offset int64
	footer format.FileMetaData
	// The page indexes of every chunk, encoded. Until Close, the footer's offsets
	// to them count from the start of each.
	columnIndexes, offsetIndexes []byte
}

// NewFile starts a file, but writes nothing yet.
func NewFile(w io.Writer, elements []format.SchemaElement, properties []format.KeyValue, leaves int) *File {
	return &File{w: w, footer: format.FileMetaData{
		Version: 1, Schema: elements, KeyValueMetadata: properties, CreatedBy: createdBy, RowGroups: []format.RowGroup{},
		ColumnOrders: slices.Repeat([]format.ColumnOrder{{Value: new(format.TypeDefinedOrder)}}, leaves),
	}}
}

// write returns the offset at which data went.
func (f *File) write(data []byte) (int64, error) {
	if f.offset == 0 {
		if _, err := io.WriteString(f.w, meta.Magic); err != nil {
			return 0, err
		}
		f.offset = int64(len(meta.Magic))
	}
	_, err := f.w.Write(data)
	f.offset += int64(len(data))
	return f.offset - int64(len(data)), err
}

// Add writes a group, which must not be used afterwards.
func (f *File) Add(g *Group) error {
	defer memory.Free(g.data)
	start, err := f.write(g.data)
	if err != nil {
		return err
	}
	group := format.RowGroup{NumRows: int64(g.rows), FileOffset: start, TotalCompressedSize: g.Size(), Ordinal: int16(len(f.footer.RowGroups))}
	for _, c := range g.columns {
		column := format.ColumnChunk{MetaData: c.details}
		details := &column.MetaData
		details.DataPageOffset += start
		if details.DictionaryPageOffset += start; details.DictionaryPageOffset == details.DataPageOffset {
			details.DictionaryPageOffset = 0
		}
		for i := range c.offsets.PageLocations {
			c.offsets.PageLocations[i].Offset += start
		}
		if column.OffsetIndexOffset, column.OffsetIndexLength, err = appendThrift(&f.offsetIndexes, &c.offsets); err == nil && c.index != nil {
			column.ColumnIndexOffset, column.ColumnIndexLength, err = appendThrift(&f.columnIndexes, c.index)
		}
		if err != nil {
			return err
		}
		group.Columns = append(group.Columns, column)
		group.TotalByteSize += details.TotalUncompressedSize
	}
	f.footer.RowGroups = append(f.footer.RowGroups, group)
	f.footer.NumRows += group.NumRows
	return nil
}

func appendThrift[T any](dst *[]byte, value *T) (offset int64, size int32, err error) {
	encoded, err := thrift.Marshal(new(thrift.CompactProtocol), value)
	offset, *dst = int64(len(*dst)), append(*dst, encoded...)
	return offset, int32(len(encoded)), err
}

// Close writes the page indexes and the footer.
func (f *File) Close() error {
	tail, start := slices.Concat(f.columnIndexes, f.offsetIndexes), max(f.offset, int64(len(meta.Magic)))
	for _, group := range f.footer.RowGroups {
		for i := range group.Columns {
			column := &group.Columns[i]
			if column.OffsetIndexOffset += start + int64(len(f.columnIndexes)); column.ColumnIndexLength > 0 {
				column.ColumnIndexOffset += start
			}
		}
	}
	_, size, err := appendThrift(&tail, &f.footer)
	if err != nil {
		return err
	}
	if size > meta.MaxFooterSize {
		return fmt.Errorf("the footer's %d bytes are over the limit of %d; use larger row groups", size, meta.MaxFooterSize)
	}
	_, err = f.write(append(binary.LittleEndian.AppendUint32(tail, uint32(size)), meta.Magic...))
	return err
}
