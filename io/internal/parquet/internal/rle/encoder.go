package rle

import (
	"encoding/binary"
	"slices"

	"github.com/parquet-go/bitpack"
)

// Append encodes values of the given width in bits, and appends them to dst.
func Append(dst []byte, values []int32, width int) []byte {
	// A shorter run would save little, and break up the packed runs that decode fastest.
	shortest := max(8, 96/max(width, 1))
	packed := 0 // start of the values not yet written
	for i := 0; i+shortest <= len(values); {
		value := values[i]
		if values[i+shortest-1] != value || values[i+1] != value {
			i += 8
			continue
		}
		end := i + 2
		for end < len(values) && values[end] == value {
			end++
		}
		if end-i < shortest {
			i += 8
			continue
		}
		dst = AppendRun(appendPacked(dst, values[packed:i], width), value, end-i, width)
		packed, i = end, end
	}
	return appendPacked(dst, values[packed:], width)
}

// AppendRun appends the encoding of n copies of value.
func AppendRun(dst []byte, value int32, n, width int) []byte {
	dst = binary.AppendUvarint(dst, uint64(n)<<1)
	return binary.LittleEndian.AppendUint32(dst, uint32(value))[:len(dst)+(width+7)/8]
}

func appendPacked(dst []byte, values []int32, width int) []byte {
	if len(values) == 0 {
		return dst
	}
	groups := (len(values) + 7) / 8
	dst = binary.AppendUvarint(dst, uint64(groups)<<1|1)
	return AppendBits(dst, values, width)
}

// AppendBits appends values bit-packed with no header, padded to a multiple of eight.
func AppendBits(dst []byte, values []int32, width int) []byte {
	size := (len(values) + 7) / 8 * width
	dst = slices.Grow(dst, size+Padding)
	out := dst[len(dst) : len(dst)+size+Padding]
	clear(out)
	if width > 0 {
		bitpack.Pack(out, values, uint(width))
	}
	return dst[:len(dst)+size]
}
