package parquet

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/io/internal/parquet/internal/rle"
)

// A crafted is a file of one row group, spelled out to the byte as no writer of
// today would write it.
type crafted struct {
	fields     int32 // at the top level; 1 if zero
	schema     []format.SchemaElement
	rows       int64
	chunks     []craftedChunk
	properties []format.KeyValue
	noOrders   bool
}

type craftedChunk struct {
	pages      []craftedPage
	statistics craftedStatistics
}

type craftedPage struct {
	entries        int32
	body           []byte
	levels, values format.Encoding
}

// craftedStatistics, unlike parquet-go's, can leave out the count of nulls.
type craftedStatistics struct {
	LegacyMax []byte             `thrift:"1,optional"`
	LegacyMin []byte             `thrift:"2,optional"`
	Nulls     thrift.Null[int64] `thrift:"3,optional"`
	Max       []byte             `thrift:"5,optional"`
	Min       []byte             `thrift:"6,optional"`
	MaxExact  thrift.Null[bool]  `thrift:"7,optional"`
}

func marshal(value any) []byte { return must(thrift.Marshal(new(thrift.CompactProtocol), value)) }

func (c crafted) bytes() []byte {
	type details struct {
		Values     int64             `thrift:"5,required"`
		Offset     int64             `thrift:"9,required"`
		Statistics craftedStatistics `thrift:"12,optional"`
	}
	type chunk struct {
		Details details `thrift:"3,required"`
	}
	type rowGroup struct {
		Chunks []chunk `thrift:"1,required"`
		Rows   int64   `thrift:"3,required"`
	}
	data, group := []byte("PAR1"), rowGroup{Rows: c.rows}
	for _, column := range c.chunks {
		d := details{Offset: int64(len(data)), Statistics: column.statistics}
		for _, p := range column.pages {
			levels := max(p.levels, format.RLE)
			header := format.PageHeader{UncompressedPageSize: int32(len(p.body)), CompressedPageSize: int32(len(p.body))}
			header.DataPageHeader.Set(format.DataPageHeader{
				NumValues: p.entries, Encoding: p.values, DefinitionLevelEncoding: levels, RepetitionLevelEncoding: levels,
			})
			data, d.Values = append(append(data, marshal(&header)...), p.body...), d.Values+int64(p.entries)
		}
		group.Chunks = append(group.Chunks, chunk{d})
	}
	var orders []format.ColumnOrder
	if !c.noOrders {
		orders = slices.Repeat([]format.ColumnOrder{{Value: new(format.TypeDefinedOrder)}}, len(c.chunks))
	}
	footer := marshal(&struct {
		Schema     []format.SchemaElement `thrift:"2,required"`
		Groups     []rowGroup             `thrift:"4,required"`
		Properties []format.KeyValue      `thrift:"5,optional"`
		Orders     []format.ColumnOrder   `thrift:"7,optional"`
	}{append([]format.SchemaElement{{Name: "root", NumChildren: thrift.New(max(c.fields, 1))}}, c.schema...), []rowGroup{group}, c.properties, orders})
	return append(binary.LittleEndian.AppendUint32(append(data, footer...), uint32(len(footer))), "PAR1"...)
}

func leaf(name string, repetition format.FieldRepetitionType, physical format.Type, as ...deprecated.ConvertedType) format.SchemaElement {
	e := group(name, repetition, 0, as...)
	e.Type.Set(physical)
	return e
}

func group(name string, repetition format.FieldRepetitionType, children int32, as ...deprecated.ConvertedType) format.SchemaElement {
	e := format.SchemaElement{Name: name, RepetitionType: thrift.New(repetition), NumChildren: thrift.New(children)}
	for _, converted := range as {
		e.ConvertedType.Set(converted)
	}
	return e
}

// plain encodes numbers, or strings with their lengths.
func plain(values ...any) (data []byte) {
	for _, value := range values {
		if text, ok := value.(string); ok {
			data = append(binary.LittleEndian.AppendUint32(data, uint32(len(text))), text...)
		} else {
			data = must(binary.Append(data, binary.LittleEndian, value))
		}
	}
	return data
}

func levels(greatest uint, values ...int32) []byte {
	return plain(string(rle.Append(nil, values, bits.Len(greatest))))
}

// column is a file of one required column in one page.
func column(e format.SchemaElement, statistics craftedStatistics, values ...any) crafted {
	return crafted{schema: []format.SchemaElement{e}, rows: int64(len(values)), chunks: []craftedChunk{
		{[]craftedPage{{entries: int32(len(values)), body: plain(values...)}}, statistics},
	}}
}
