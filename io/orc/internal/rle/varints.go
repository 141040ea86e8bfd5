package rle

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"unsafe"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/io/orc/internal/stream"
)

const (
	longestVarint = 19 // bytes, for 128 bits
	highBits      = 0x8080808080808080
)

// Varints are signed numbers of seven bits to a byte, whose ends have been found. Finding all
// ends first frees each value from the one before, and spares decoding those that are not wanted.
type Varints struct {
	data []byte // padded
	// ends has the offset of each number's last byte, after a first entry of -1.
	ends []int32
}

// ReadVarints finds the next n numbers of a stream. They are valid until the stream's next call.
func ReadVarints(a *columnar.Arena, r *stream.Reader, n int) (Varints, error) {
	const block = 64
	data, err := r.Peek(n * longestVarint)
	if err != nil {
		return Varints{}, err
	}
	data = data[:min(len(data), n*longestVarint)]
	// continued has a bit for each byte that is not a number's last.
	continued := columnar.Alloc[uint64](a, columnar.BitmapWords(len(data)))[:0]
	found := 0
	for at := 0; at < len(data) && found < n; at = block * len(continued) {
		marked := len(continued)
		continued = continued[:marked+columnar.BitmapWords(min(n-found, len(data)-at))] // each number has a byte at least
		simd.MarkHighBits(continued[marked:], data[at:])
		if padding := block*len(continued) - len(data); padding > 0 {
			continued[len(continued)-1] |= ^uint64(0) << (block - padding)
		}
		for _, word := range continued[marked:] {
			found += bits.OnesCount64(^word)
		}
	}
	if found < n {
		return Varints{}, errBadVarint
	}
	ends := columnar.Alloc[int32](a, 1+block*len(continued))
	ends[0] = -1
	simd.BitIndices(ends[1:], continued, ^uint64(0))
	r.Consume(int(ends[n]) + 1)
	return Varints{data: data, ends: ends[:n+1]}, nil
}

// Int64s returns the numbers at the given rows, or all if those are nil. It reports false if one has over 56 bits.
func (v Varints) Int64s(a *columnar.Arena, rows []int32) ([]int64, bool) {
	n := len(v.ends) - 1
	if rows == nil {
		rows = a.Sequence(0, n)
	}
	values := columnar.Alloc[int64](a, len(rows))
	if int(v.ends[n])+1 == n { // each has one byte
		for i, row := range rows {
			values[i] = Signed.decode(uint64(v.data[row]))
		}
		return values, true
	}
	data := unsafe.Pointer(unsafe.SliceData(v.data))
	tooLong := false
	for i, row := range rows {
		x := binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(data, v.ends[row]+1))[:])
		lastBytes := ^x & highBits
		tooLong = tooLong || lastBytes == 0
		x &= (lastBytes ^ (lastBytes - 1)) &^ highBits
		// Close the gaps between pairs of bytes, then between those pairs, and then between the halves.
		x = x&0x007f007f007f007f | x&0x7f007f007f007f00>>1
		x = x&0x00003fff00003fff | x&0x3fff00003fff0000>>2
		x = x&0x000000000fffffff | x&0x0fffffff00000000>>4
		values[i] = Signed.decode(x)
	}
	return values, !tooLong
}

// Int128 returns one number, and reports whether it has at most 128 bits.
func (v Varints) Int128(row int) (decimal.Int128, bool) {
	var low, high uint64
	encoded := v.data[v.ends[row]+1 : v.ends[row+1]+1]
	for _, b := range slices.Backward(encoded) {
		if high>>57 != 0 {
			return decimal.Int128{}, false
		}
		high = high<<7 | low>>57
		low = low<<7 | uint64(b&0x7f)
	}
	sign := -(low & 1)
	return decimal.Int128{Lo: (low>>1 | high<<63) ^ sign, Hi: int64(high>>1 ^ sign)}, true
}
