// Package codec compresses and decompresses Parquet pages. A page's header
// states its size, so nothing here allocates by what the compressed bytes claim.
package codec

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	parquetbrotli "github.com/parquet-go/parquet-go/compress/brotli"
	parquetgzip "github.com/parquet-go/parquet-go/compress/gzip"
	parquetlz4 "github.com/parquet-go/parquet-go/compress/lz4"
	parquetzstd "github.com/parquet-go/parquet-go/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/glintdf/glint/internal/simd"
)

var errSize = errors.New("the data is not of the size that its header states")

// Decompress fills dst, which is as long as the result must be, from src.
func Decompress(codec format.CompressionCodec, dst, src []byte) error {
	if len(dst) == 0 {
		return nil
	}
	switch codec {
	case format.Uncompressed:
		copy(dst, src)
		return exactly(dst, len(src), nil)
	case format.Snappy:
		return simd.DecodeSnappy(dst, src)
	case format.Zstd:
		return decodeZstd(dst, src)
	case format.Gzip:
		reader := gzipReaders.Get().(*gzip.Reader)
		defer gzipReaders.Put(reader)
		if err := reader.Reset(bytes.NewReader(src)); err != nil {
			return err
		}
		return readAll(dst, reader)
	case format.Brotli:
		return readAll(dst, brotli.NewReader(bytes.NewReader(src)))
	case format.Lz4:
		// The name covers both Hadoop's framing and, from older Arrow, a bare block.
		if decodeHadoopLZ4(dst, src) {
			return nil
		}
		return decodeLZ4(dst, src)
	case format.Lz4Raw:
		return decodeLZ4(dst, src)
	default:
		return fmt.Errorf("the codec %v is not supported", codec)
	}
}

func exactly(dst []byte, n int, err error) error {
	if err == nil && n != len(dst) {
		return errSize
	}
	return err
}

var gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}

// readAll also reads the stream's end, where its checksum is.
func readAll(dst []byte, r io.Reader) error {
	if _, err := io.ReadFull(r, dst); err != nil {
		return err
	}
	extra, err := io.Copy(io.Discard, io.LimitReader(r, 1))
	return exactly(dst, len(dst)+int(extra), err)
}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

func decodeZstd(dst, src []byte) error {
	decoder, err := zstdDecoder()
	if err != nil {
		return err
	}
	out, err := decoder.DecodeAll(src, dst[:0])
	if len(out) > 0 && &out[0] != &dst[0] {
		copy(dst, out)
	}
	return exactly(dst, len(out), err)
}

func decodeLZ4(dst, src []byte) error {
	n, err := lz4.UncompressBlock(src, dst)
	return exactly(dst, n, err)
}

// decodeHadoopLZ4 reports whether src is Hadoop's blocks. Each is its size, and then as many
// compressed pieces as make that up, each after its own size.
func decodeHadoopLZ4(dst, src []byte) bool {
	for left := 0; len(src) >= 4; {
		size := int(binary.BigEndian.Uint32(src))
		if src = src[4:]; left == 0 {
			left = size
			continue
		}
		if left > len(dst) || size > len(src) {
			return false
		}
		n, err := lz4.UncompressBlock(src[:size], dst[:left])
		if err != nil {
			return false
		}
		dst, src, left = dst[n:], src[size:], left-n
	}
	return len(dst) == 0 && len(src) == 0
}

// A Codec is a way to compress pages.
type Codec struct {
	ID format.CompressionCodec
	// Compress returns src compressed, in dst's storage if that is large enough.
	Compress func(dst, src []byte) ([]byte, error)
}

var (
	none   = Codec{format.Uncompressed, func(dst, src []byte) ([]byte, error) { return append(dst[:0], src...), nil }}
	snappy = Codec{format.Snappy, encodeSnappy}
	rawLZ4 = Codec{format.Lz4Raw, (&parquetlz4.Codec{Level: parquetlz4.Fastest}).Encode}
)

// Named holds the codecs that can be written, under Spark's names. The two
// spellings of LZ4 both give the one that every reader agrees on.
var Named = map[string]Codec{
	"none":         none,
	"uncompressed": none,
	"snappy":       snappy,
	"gzip":         {format.Gzip, (&parquetgzip.Codec{Level: parquetgzip.DefaultCompression}).Encode},
	"brotli":       {format.Brotli, (&parquetbrotli.Codec{Quality: 4}).Encode},
	"zstd":         {format.Zstd, new(parquetzstd.Codec).Encode},
	"lz4":          rawLZ4,
	"lz4_raw":      rawLZ4,
}

// encodeSnappy compresses 64 KiB at a time, as the reference encoder does, so that
// no copy needs the four-byte offset that decoders are slow at.
func encodeSnappy(dst, src []byte) ([]byte, error) {
	dst = binary.AppendUvarint(dst[:0], uint64(len(src)))
	for piece := range slices.Chunk(src, 64<<10) {
		dst = slices.Grow(dst, s2.MaxEncodedLen(len(piece)))
		block := s2.EncodeSnappy(dst[len(dst):], piece)
		_, header := binary.Uvarint(block)
		dst = append(dst, block[header:]...)
	}
	return dst, nil
}
