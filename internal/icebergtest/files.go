package icebergtest

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/RoaringBitmap/roaring/v2/roaring64"
	"github.com/parquet-go/parquet-go"
)

type column struct {
	id        int
	name, typ string
}

// parseColumns reads "1 id long, 2 name string".
func parseColumns(text string) (columns []column) {
	for part := range strings.SplitSeq(text, ", ") {
		var c column
		if _, err := fmt.Sscan(part, &c.id, &c.name, &c.typ); err != nil {
			panic(err)
		}
		columns = append(columns, c)
	}
	return columns
}

// Fields returns the JSON of columns that are given as "1 id long, 2 name string".
func Fields(columns string) string {
	var fields []string
	for _, c := range parseColumns(columns) {
		fields = append(fields, fmt.Sprintf(`{"id": %d, "name": %q, "type": %q}`, c.id, c.name, c.typ))
	}
	return strings.Join(fields, ",")
}

// The UUIDs lack their annotation, as some writers' do.
var parquetTypes = map[string]parquet.Node{
	"int": parquet.Leaf(parquet.Int32Type), "long": parquet.Leaf(parquet.Int64Type), "float": parquet.Leaf(parquet.FloatType),
	"double": parquet.Leaf(parquet.DoubleType), "string": parquet.String(), "date": parquet.Date(), "uuid": parquet.Leaf(parquet.FixedLenByteArrayType(16)),
}

// Parquet writes a data file with columns as Fields takes them, whose values come row after row.
func (t *Table) Parquet(name, columns string, values ...any) File {
	parsed, group := parseColumns(columns), parquet.Group{}
	for _, c := range parsed {
		group[c.name] = parquet.FieldID(parquet.Optional(parquetTypes[c.typ]), c.id)
	}
	schema := parquet.NewSchema("table", group)
	var rows []parquet.Row
	for i, value := range values {
		if i%len(parsed) == 0 {
			rows = append(rows, make(parquet.Row, len(parsed)))
		}
		leaf, _ := schema.Lookup(parsed[i%len(parsed)].name)
		defined := 0
		if value != nil {
			defined = 1
		}
		rows[len(rows)-1][leaf.ColumnIndex] = parquet.ValueOf(value).Level(0, defined, leaf.ColumnIndex)
	}
	var file bytes.Buffer
	w := parquet.NewWriter(&file, schema, parquet.MaxRowsPerRowGroup(3000))
	_, err := w.WriteRows(rows)
	t.must(err)
	t.must(w.Close())
	return File{Path: t.Write("data/"+name+".parquet", file.Bytes()), Format: "PARQUET", Size: file.Len(), Rows: len(rows)}
}

// Avro writes a data file, whose name has no extension.
func (t *Table) Avro(name, schema string, rows ...Object) File {
	data := t.avro(schema, rows)
	return File{Path: t.Write("data/"+name, data), Format: "avro", Size: len(data), Rows: len(rows)}
}

// PositionDeletes writes a file of paths and indexes, given in turn.
func (t *Table) PositionDeletes(name string, values ...any) File {
	f := t.Parquet(name, "2147483546 file_path string, 2147483545 pos long", values...)
	f.Content = 1
	return f
}

// Deleting returns a data file as one of equality deletes, which compares some fields.
func (f File) Deleting(ids ...int) File {
	f.Content = 2
	return f.With("equality_ids", ids)
}

// Vector writes a Puffin file, without its footer, that deletes rows of a data file.
func (t *Table) Vector(name string, data File, rows ...uint64) File {
	const puffinMagic, vectorMagic = "PFA1", "\xd1\xd3\x39\x64"
	bitmap, err := roaring64.BitmapOf(rows...).ToBytes()
	t.must(err)
	vector := append([]byte(vectorMagic), bitmap...)
	file := append(binary.BigEndian.AppendUint32([]byte(puffinMagic), uint32(len(vector))), vector...)
	file = binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(vector))
	return File{
		Path: t.Write("data/"+name+".puffin", file), Format: "PUFFIN", Size: len(file), Rows: len(rows), Content: 1, Partition: data.Partition,
		More: Object{"referenced_data_file": data.Path, "content_offset": len(puffinMagic), "content_size_in_bytes": len(file) - len(puffinMagic)},
	}
}
