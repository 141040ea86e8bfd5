package avro

import (
	"crypto/rand"
	"encoding/binary"
	"fmt"
	stdio "io"

	"github.com/twmb/avro"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/io"
	"github.com/glintdf/glint/io/files"
)

// blockBytes of records end a block. It is the default of Avro's own writer, and of Spark's.
const blockBytes = 64_000

type encoding struct{ codec, recordName, namespace string }

func newEncoding(options *io.Options, _ *temporal.Zone, _ string) files.Encoding {
	e := &encoding{
		codec:      options.OneOf("compression", snappy, "uncompressed", "none", deflate, snappy, zstandard, "zstd"),
		recordName: options.Text("recordName", "topLevelRecord"),
		namespace:  options.Text("recordNamespace", ""),
	}
	switch e.codec {
	case "uncompressed", "none":
		e.codec = uncompressed
	case "zstd":
		e.codec = zstandard
	}
	return e
}

func (e *encoding) Extension() string { return ".avro" }

type writer struct {
	w      stdio.Writer
	codec  string
	record *columnar.Type
	sync   [16]byte
}

func (e *encoding) NewWriter(out stdio.Writer, columns columnar.Schema) (files.Writer, error) {
	w := &writer{w: out, codec: e.codec, record: columnar.Struct(columns...)}
	root, err := schemaOf(w.record, e.recordName, e.namespace)
	if err != nil {
		return nil, err
	}
	var schema *avro.Schema
	if schema, err = root.Schema(); err != nil {
		return nil, fmt.Errorf("names in Avro are distinct, have only ASCII letters, digits and _, and start with no digit; rename the column: %w", err)
	}
	rand.Read(w.sync[:])
	h := header{Magic: [4]byte([]byte(magic)), Meta: map[string][]byte{schemaKey: []byte(schema.String()), codecKey: []byte(e.codec)}, Sync: w.sync}
	start, err := headerSchema().Encode(&h)
	if err == nil {
		_, err = out.Write(start)
	}
	return w, err
}

func (w *writer) NewEncoder() io.Encoder { return &blockEncoder{writer: w} }

func (w *writer) Close() error { return nil }

type blockEncoder struct {
	*writer
	compress compressor
	records  []byte
	count    int64
	blocks   []byte
}

func (e *blockEncoder) Append(a *columnar.Arena, batch *columnar.Batch) error {
	batch = batch.Dense(a)
	encode := valueEncoder(a, columnar.NewStruct(a, e.record, batch.Len, batch.Columns))
	for row := range batch.Len {
		e.records = encode(e.records, row)
		if e.count++; len(e.records) < blockBytes {
			continue
		}
		if err := e.Seal(a); err != nil {
			return err
		}
	}
	return nil
}

// Seal ends a block.
func (e *blockEncoder) Seal(*columnar.Arena) (err error) {
	if e.count == 0 {
		return nil
	}
	if len(e.records) > mostBlockBytes {
		return errLargeBlock
	}
	if e.compress == nil {
		if e.compress, err = newCompressor(e.codec); err != nil {
			return err
		}
	}
	block, err := e.compress(e.records)
	e.blocks = append(appendBytes(binary.AppendVarint(e.blocks, e.count), block), e.sync[:]...)
	e.records, e.count = e.records[:0], 0
	return err
}

func (e *blockEncoder) Flush() error {
	_, err := e.w.Write(e.blocks)
	e.blocks = e.blocks[:0]
	return err
}

func (e *blockEncoder) Size() int64 { return int64(len(e.records) + len(e.blocks)) }
