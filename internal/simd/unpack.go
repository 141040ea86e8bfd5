package simd

import "encoding/binary"

// The capacity that UnpackBigEndian needs after its values, and after their bytes.
const (
	UnpackSpare   = 8
	UnpackPadding = 32
)

// UnpackBigEndian32 fills dst with values of a width, which is at most 56 bits or else 64, that are stored from their
// highest bit. With zigzag 1 rather than 0, they stand for 0, -1, 1, -2 and so on. It may write over dst's spare capacity.
func UnpackBigEndian32(dst []int32, packed []byte, width uint, zigzag uint64) {
	if !unpack32Blocks(dst, packed, width, zigzag) {
		unpackBigEndian(dst, packed, width, zigzag)
	}
}

// UnpackBigEndian64 is [UnpackBigEndian32] for 64 bits.
func UnpackBigEndian64(dst []int64, packed []byte, width uint, zigzag uint64) {
	if !unpack64Blocks(dst, packed, width, zigzag) {
		unpackBigEndian(dst, packed, width, zigzag)
	}
}

func unpackBigEndian[T int32 | int64](dst []T, packed []byte, width uint, zigzag uint64) {
	bit, drop := uint(0), (64-width)&63
	for i := range dst {
		x := binary.BigEndian.Uint64(packed[bit>>3:bit>>3+8]) << (bit & 7) >> drop
		dst[i] = T(x>>(zigzag&1) ^ -(x & zigzag))
		bit += width
	}
}

// MarkHighBits sets each bit of marks to the highest bit of that byte of data, which has 64 bytes for each word.
func MarkHighBits(marks []uint64, data []byte) {
	data = data[:64*len(marks)]
	if markHighBitsBlocks(marks, data) {
		return
	}
	for i := range marks {
		marks[i] = 0
		for j := range 8 {
			marks[i] |= uint64(highBitsOf(binary.LittleEndian.Uint64(data[64*i+8*j:]))) << (8 * j)
		}
	}
}
