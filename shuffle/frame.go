package shuffle

import (
	"encoding/binary"
	"hash/crc32"
	"sync"

	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"

	"github.com/glintdf/glint/internal/config"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/sqlerr"
)

// On disk a block is a frame: four 32-bit numbers and then its bytes, compressed if that made them fewer.
const (
	checksumAt    = 0 // of all that follows
	rowsAt        = 4
	plainSizeAt   = 8
	storedSizeAt  = 12
	frameOverhead = 16
)

var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

// A codec compresses whole blocks.
type codec struct {
	// compress writes into dst, which has the room that frameBound allows. It may return src or nothing
	// to decline.
	compress func(dst, src []byte) []byte
	// decompress fills dst exactly.
	decompress func(dst, src []byte) error
}

// frameBound returns the most room that a block of some size needs as a frame, with any codec.
func frameBound(size int) int { return frameOverhead + size + size/4 + 64 }

// lz4Compressors use the reference algorithm, which takes half the time of the package's own on columns.
var lz4Compressors = sync.Pool{New: func() any { return &lz4.CompressorCCompat{} }}

var codecs = map[string]codec{
	"none": {compress: func(_, src []byte) []byte { return src }},
	"lz4": {
		compress: func(dst, src []byte) []byte {
			compressor := lz4Compressors.Get().(*lz4.CompressorCCompat)
			defer lz4Compressors.Put(compressor)
			n, _ := compressor.CompressBlock(src, dst) // fails only for lack of room, returning 0
			return dst[:n]
		},
		decompress: func(dst, src []byte) error {
			_, err := lz4.UncompressBlock(src, dst)
			return err
		},
	},
	"snappy": {compress: s2.EncodeSnappy, decompress: simd.DecodeSnappy},
	"zstd": {
		compress: func(dst, src []byte) []byte { return zstd.EncodeTo(dst[:0], src) },
		decompress: func(dst, src []byte) error {
			_, err := zstd.DecodeTo(dst[:0], src)
			return err
		},
	},
}

// appendFrame appends a block's frame to a buffer that has room for frameBound.
func (s *Shuffle) appendFrame(frames []byte, b *block, compress bool) []byte {
	plain := memory.Alloc[byte](s.layout.usedBytes(b))
	defer memory.Free(plain)
	s.layout.compact(plain, b)

	frame, stored := frames[len(frames):cap(frames)], plain
	if compress {
		if packed := s.codec.compress(frame[frameOverhead:], plain); len(packed) > 0 && len(packed) < len(plain) {
			stored = packed
		}
	}
	frame = frame[:frameOverhead+copy(frame[frameOverhead:], stored)]
	binary.LittleEndian.PutUint32(frame[rowsAt:], uint32(b.rows))
	binary.LittleEndian.PutUint32(frame[plainSizeAt:], uint32(len(plain)))
	binary.LittleEndian.PutUint32(frame[storedSizeAt:], uint32(len(stored)))
	binary.LittleEndian.PutUint32(frame[checksumAt:], crc32.Checksum(frame[rowsAt:], castagnoli()))
	return frames[:len(frames)+len(frame)]
}

// decodeFrame returns the first block of frames, for the caller to free, and the frames after it.
func (s *Shuffle) decodeFrame(frames []byte) (block, []byte, error) {
	if len(frames) < frameOverhead {
		return block{}, nil, s.damaged()
	}
	field := func(at int) int { return int(binary.LittleEndian.Uint32(frames[at:])) }
	end := frameOverhead + field(storedSizeAt)
	if end > len(frames) || uint32(field(checksumAt)) != crc32.Checksum(frames[rowsAt:end], castagnoli()) {
		return block{}, nil, s.damaged()
	}
	b := block{data: memory.Alloc[byte](field(plainSizeAt)), rows: field(rowsAt), capacity: roundCapacity(field(rowsAt))}
	if stored := frames[frameOverhead:end]; len(stored) == len(b.data) {
		copy(b.data, stored)
	} else if s.codec.decompress(b.data, stored) != nil {
		return block{}, nil, s.damaged()
	}
	return b, frames[end:], nil
}

func (s *Shuffle) damaged() error {
	return sqlerr.New(sqlerr.SpillFailed, "A block of a spill file in %s is damaged: it does not match its checksum", config.SpillDir.Get(s.settings))
}
