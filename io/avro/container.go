package avro

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	stdio "io"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/s2"
	"github.com/twmb/avro"
	"github.com/twmb/avro/ocf"
	"github.com/ulikunitz/xz"

	"github.com/glintdf/glint/io/files"
)

// Limits on a file's header, and on a block that is held whole, compressed or not.
const (
	mostHeaderBytes = 16 << 20
	mostBlockBytes  = 256 << 20
)

const magic = "Obj\x01"

// A header starts a file. Blocks follow, each a count of records, a size, the compressed records and the sync marker.
type header struct {
	Magic [4]byte           `avro:"magic"`
	Meta  map[string][]byte `avro:"meta"`
	Sync  [16]byte          `avro:"sync"`
}

const schemaKey, codecKey = "avro.schema", "avro.codec"

var headerSchema = sync.OnceValue(func() *avro.Schema {
	return avro.MustParse(`{"type": "record", "name": "Header", "fields": [
		{"name": "magic", "type": {"type": "fixed", "name": "Magic", "size": 4}},
		{"name": "meta", "type": {"type": "map", "values": "bytes"}},
		{"name": "sync", "type": {"type": "fixed", "name": "Sync", "size": 16}}]}`)
})

// readHeader returns a file's header and its size.
func readHeader(file files.File) (h header, size int64, err error) {
	for length := int64(16 << 10); ; length *= 4 {
		start := make([]byte, min(length, file.Size))
		if n, err := file.ReadAt(start, 0); n < len(start) {
			return h, 0, err
		}
		if !bytes.HasPrefix(start, []byte(magic)) {
			return h, 0, errors.New("it is not an Avro container file")
		}
		rest, err := headerSchema().Decode(start, &h)
		switch {
		case err == nil:
			return h, int64(len(start) - len(rest)), nil
		case length >= file.Size || length >= mostHeaderBytes:
			return h, 0, fmt.Errorf("its header is damaged, or longer than %d MiB: %w", mostHeaderBytes>>20, err)
		}
	}
}

// The codecs, by their names in a header.
const (
	uncompressed = "null"
	deflate      = "deflate"
	snappy       = "snappy"
	zstandard    = "zstandard"
)

// newCodec returns the codec of a name, or nil if blocks are not compressed. It serves one goroutine.
func newCodec(name string) (ocf.Codec, error) {
	switch name {
	case "", uncompressed:
		return nil, nil
	case deflate:
		return ocf.DeflateCodec(flate.DefaultCompression), nil
	case snappy:
		return ocf.SnappyCodec(), nil
	case zstandard:
		return ocf.ZstdCodec(nil, nil)
	}
	return nil, fmt.Errorf("its codec %q is unknown", name)
}

// A compressor returns a block for some records, valid until its next call.
type compressor func(records []byte) ([]byte, error)

func newCompressor(name string) (compressor, error) {
	if name == snappy { // The library's codec searches harder, and would take half of the write's time.
		var block []byte
		return func(records []byte) ([]byte, error) {
			block = binary.BigEndian.AppendUint32(s2.EncodeSnappy(block[:cap(block)], records), crc32.ChecksumIEEE(records))
			return block, nil
		}, nil
	}
	codec, err := newCodec(name)
	if codec == nil {
		return func(records []byte) ([]byte, error) { return records, nil }, err
	}
	return codec.Compress, err
}

// A decompressor returns the records of a block.
type decompressor func(block []byte) ([]byte, error)

func newDecompressor(name string) (decompressor, error) {
	switch name {
	case "bzip2":
		return func(block []byte) ([]byte, error) { return readBlock(bzip2.NewReader(bytes.NewReader(block)), nil) }, nil
	case "xz":
		return func(block []byte) ([]byte, error) { return readBlock(xz.NewReader(bytes.NewReader(block))) }, nil
	}
	codec, err := newCodec(name)
	if bounded, ok := codec.(ocf.BoundedDecompressor); ok {
		return func(block []byte) ([]byte, error) { return bounded.DecompressBounded(block, mostBlockBytes) }, err
	}
	return func(block []byte) ([]byte, error) { return block, nil }, err
}

// streamOf returns the records of a block as they are decompressed, or nil if the codec needs all of it at once.
func streamOf(codec string, block stdio.Reader) stdio.Reader {
	switch codec {
	case "", uncompressed:
		return block
	case deflate:
		return flate.NewReader(bufio.NewReaderSize(block, int(morselBytes)))
	default:
		return nil
	}
}

// wholeBytes returns the memory that a block takes together with its records, as far as its first bytes tell.
func wholeBytes(codec string, size int64, start []byte) int64 {
	if decoded, err := s2.DecodedLen(start); codec == snappy && err == nil {
		return size + int64(decoded)
	}
	return size
}

var errLargeBlock = fmt.Errorf("a block is larger than %d MiB", mostBlockBytes>>20)

func readBlock(r stdio.Reader, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	records, err := stdio.ReadAll(stdio.LimitReader(r, mostBlockBytes+1))
	if len(records) > mostBlockBytes {
		return nil, errLargeBlock
	}
	return records, err
}
