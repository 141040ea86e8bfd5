package stream

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/glintdf/glint/internal/simd"
)

// A Codec is one of ORC's kinds of compression.
type Codec uint64

// The codecs, by their numbers in a file.
const (
	None Codec = iota
	Zlib
	Snappy
	LZO
	LZ4
	Zstd
	Brotli
)

// Compression says how a file's streams are compressed.
type Compression struct {
	Codec Codec
	// BlockSize is the most bytes that a chunk holds once it is decompressed.
	BlockSize int
}

var errLongChunk = errors.New("a chunk is longer than the file's block size")

// scratch lends buffers that are needed only while one chunk is decompressed.
var scratch = sync.Pool{New: func() any { return new([]byte) }}

func borrow(size int) *[]byte {
	buffer := scratch.Get().(*[]byte)
	*buffer = slices.Grow((*buffer)[:0], size)[:size]
	return buffer
}

// extend returns data with n more bytes, and Padding to spare.
func extend(data []byte, n int) []byte { return slices.Grow(data, n+Padding)[:len(data)+n] }

// appendDecompressed adds the content of a chunk to dst.
func (c Compression) appendDecompressed(dst, chunk []byte) ([]byte, error) {
	start := len(dst)
	if c.Codec == Snappy {
		size, err := s2.DecodedLen(chunk)
		if err != nil {
			return dst, err
		}
		if size > c.BlockSize {
			return dst, errLongChunk
		}
		dst = extend(dst, size)
		return dst, simd.DecodeSnappy(dst[start:], chunk)
	}
	// The others do not state their size, and a short stream should not keep a whole block.
	block := borrow(c.BlockSize + 1)
	defer scratch.Put(block)
	size, err := c.decompress(*block, chunk)
	if err != nil {
		return dst, err
	}
	if size > c.BlockSize {
		return dst, errLongChunk
	}
	dst = extend(dst, size)
	copy(dst[start:], *block)
	return dst, nil
}

var inflaters = sync.Pool{New: func() any { return flate.NewReader(nil) }}

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

func (c Compression) decompress(dst, chunk []byte) (size int, err error) {
	switch c.Codec {
	case Zlib:
		inflater := inflaters.Get().(io.Reader)
		defer inflaters.Put(inflater)
		if err := inflater.(flate.Resetter).Reset(bytes.NewReader(chunk), nil); err != nil {
			return 0, err
		}
		return readUpTo(dst, inflater)
	case LZO:
		return decompressLZO(dst, chunk)
	case LZ4:
		return lz4.UncompressBlock(chunk, dst)
	case Zstd:
		decoder, err := zstdDecoder()
		if err != nil {
			return 0, err
		}
		out, err := decoder.DecodeAll(chunk, dst[:0])
		if len(out) > 0 && &out[0] != &dst[0] {
			copy(dst, out)
		}
		return len(out), err
	case Brotli:
		return readUpTo(dst, brotli.NewReader(bytes.NewReader(chunk)))
	default:
		return 0, fmt.Errorf("the codec %d is not supported", c.Codec)
	}
}

// readUpTo reads until r ends or dst is full. Unlike io.ReadFull, it tells an end from a stream that is cut off.
func readUpTo(dst []byte, r io.Reader) (size int, err error) {
	for size < len(dst) && err == nil {
		var n int
		n, err = r.Read(dst[size:])
		size += n
	}
	if errors.Is(err, io.EOF) {
		return size, nil
	}
	return size, err
}
