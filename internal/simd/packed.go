package simd

import (
	"encoding/binary"
	"unsafe"

	"github.com/parquet-go/bitpack"
)

// The functions here read values of 1 to 32 bits that are packed from their lowest bit, as in Parquet. The
// capacity of the bytes goes on for UnpackPadding past the values. Unless they are read as int32, values
// lack their type's sign bit, and are below 2^31.

// widestInLane is the most bits of a value that four bytes hold, wherever in the first it starts.
const widestInLane = 25

// LaneWidth returns the least width from the given one up that vector instructions can unpack.
func LaneWidth(width uint) uint {
	if width > widestInLane {
		return 32
	}
	return width
}

// RoundUpToBlocks returns the least count from n up that vector instructions unpack with none left over.
func RoundUpToBlocks(n int) int { return (n + 31) &^ 31 }

// plainStep is how many values the plain loops unpack at a time.
const plainStep = 256

// Unpack sets dst[i] to base plus value i.
func Unpack[T Integer](dst []T, packed []byte, width uint, base T) {
	done := unpackBlocks(dst, packed, width, base)
	dst, packed = dst[done:], packed[done/8*int(width):cap(packed)]
	switch {
	case len(dst) == 0:
	case unsafe.Sizeof(base) == 4 && base == 0:
		bitpack.Unpack(unsafe.Slice((*int32)(unsafe.Pointer(&dst[0])), len(dst)), packed, width)
	default:
		unpackAndAdd(dst, packed, width, base)
	}
}

func unpackAndAdd[T Integer](dst []T, packed []byte, width uint, base T) {
	var buffer [plainStep]int32
	for from := 0; from < len(dst); from += plainStep {
		out := dst[from:min(from+plainStep, len(dst))]
		values := buffer[:len(out)]
		bitpack.Unpack(values, packed[from/8*int(width):], width)
		for i, x := range values {
			out[i] = T(x) + base
		}
	}
}

// UnpackRows sets dst[i] to base plus value first+rows[i].
func UnpackRows[T Integer](dst []T, packed []byte, width uint, base T, first int, rows []int32) {
	dst, packed = dst[:len(rows)], packed[:cap(packed)]
	start, mask := uint(first)*width, uint64(1)<<width-1
	for i, row := range rows {
		bit := start + uint(row)*width
		dst[i] = T(binary.LittleEndian.Uint64(packed[bit>>3:bit>>3+8])>>(bit&7)&mask) + base
	}
}

// PackedBetween sets bit i of out, for each i below n, to whether lo <= value i <= hi. It needs lo <= hi < 2^31.
func PackedBetween(out []uint64, packed []byte, n int, width uint, lo, hi uint32) {
	clear(out[:(n+63)/64])
	done := packedBetweenBlocks(out, packed, n, width, lo, hi)
	if done == n {
		return
	}
	var values [plainStep]int32
	var flags [plainStep]bool
	marks := unsafe.Slice((*byte)(unsafe.Pointer(&out[0])), (n+7)/8)
	for from := done; from < n; from += plainStep {
		count := min(plainStep, n-from)
		Unpack(values[:count], packed[from/8*int(width):], width, 0)
		between(flags[:], values[:count], int32(lo), int32(hi))
		for i := 0; i < count; i += 8 {
			marks[(from+i)/8] = maskOf((*[8]bool)(flags[i:]))
		}
	}
}

// maskOf returns a bit for each flag.
func maskOf(flags *[8]bool) byte {
	return highBitsOf(binary.LittleEndian.Uint64((*[8]byte)(unsafe.Pointer(flags))[:]) << 7)
}
