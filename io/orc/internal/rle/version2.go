package rle

import (
	"encoding/binary"
	"errors"

	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/io/orc/internal/stream"
)

// The kinds of run, by the top two bits of their header.
const (
	shortRepeat = iota
	direct
	patchedBase
	delta
)

// widths has the bits of a value for each code in a header.
var widths = [32]uint8{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 26, 28, 30, 32, 40, 48, 56, 64}

func packedSize(values int, width uint) int { return (values*int(width) + 7) / 8 }

// bigEndian returns the number in so many bytes, from 1 to 8, at an offset of padded data.
func bigEndian(data []byte, at, size int) uint64 {
	return binary.BigEndian.Uint64(data[at:at+8]) >> (uint(64-8*size) & 63)
}

func (r runs[T]) decodeVersion2(values []T, n int, data []byte, isLast bool) (_ []T, at int, err error) {
	const longestRepeat = 10
	for len(values) < n && hasRun(data, at, isLast) {
		header, start := binary.BigEndian.Uint16(data[at:at+2]), len(values)
		if header>>14 == shortRepeat {
			size := int(header>>11&7) + 1
			x := T(r.sign.decode(bigEndian(data, at+1, size)))
			// Writing the longest costs less than a loop whose end cannot be predicted.
			*(*[longestRepeat]T)(values[start : start+longestRepeat]) = [longestRepeat]T{x, x, x, x, x, x, x, x, x, x}
			values = values[:start+int(header>>8&7)+shortestRepeat]
			at += 1 + size
			continue
		}
		values = values[:start+int(header&511)+1]
		run, code := values[start:], header>>9&31
		width := uint(widths[code])
		at += 2
		switch header >> 14 {
		case direct:
			end := at + packedSize(len(run), width)
			if end > len(data) {
				return nil, 0, stream.ErrShort
			}
			r.unpack(run, data[at:end], width, uint64(r.sign))
			at = end
		case patchedBase:
			at, err = r.decodePatched(run, data, at, width)
		case delta:
			if code == 0 {
				width = 0
			}
			at, err = r.decodeDeltas(run, data, at, width)
		}
		if err != nil {
			return nil, 0, err
		}
	}
	if at > len(data) {
		return nil, 0, stream.ErrShort
	}
	return values, at, nil
}

// unpackUnsigned fills run from an offset of data, and returns the offset after its values.
func (r runs[T]) unpackUnsigned(run []T, data []byte, at int, width uint) (int, error) {
	end := at + packedSize(len(run), width)
	if end > len(data) {
		return 0, stream.ErrShort
	}
	r.unpack(run, data[at:end], width, uint64(Unsigned))
	return end, nil
}

// decodeDeltas reads a first value and a first step. The later steps have the same sign, or with no width are all the same.
func (r runs[T]) decodeDeltas(run []T, data []byte, at int, width uint) (int, error) {
	base, at, err := varint(data, at)
	if err != nil {
		return 0, err
	}
	firstStep, at, err := varint(data, at)
	if err != nil {
		return 0, err
	}
	x, step := T(r.sign.decode(base)), Signed.decode(firstStep)
	if width == 0 || len(run) <= 2 {
		fillSteps(run, x, T(step))
		return at, nil
	}
	run[0], run[1] = x, x+T(step)
	x, rest := run[1], run[2:]
	if at, err = r.unpackUnsigned(rest, data, at, width); err != nil {
		return 0, err
	}
	direction := T(1)
	if step < 0 {
		direction = -1
	}
	for i, distance := range rest {
		x += direction * distance
		rest[i] = x
	}
	return at, nil
}

var errBadPatch = errors.New("a run's patch lies outside it")

// decodePatched reads a base, the low bits of each value's distance from it, and the high bits of the few that have more.
func (r runs[T]) decodePatched(run []T, data []byte, at int, width uint) (int, error) {
	header := binary.BigEndian.Uint16(data[at : at+2])
	baseSize, patchWidth := int(header>>13)+1, uint(widths[header>>8&31])
	gapWidth, patchCount := uint(header>>5&7)+1, header&31
	if gapWidth+patchWidth > 64 {
		return 0, errBadPatch
	}
	base := bigEndian(data, at+2, baseSize)
	if signBit := uint64(1) << (8*baseSize - 1); base&signBit != 0 {
		base = -(base &^ signBit)
	}
	at, err := r.unpackUnsigned(run, data, at+2+baseSize, width)
	if err != nil {
		return 0, err
	}
	entryWidth := closestWidth(gapWidth + patchWidth)
	end := at + packedSize(int(patchCount), entryWidth)
	if end > len(data) {
		return 0, stream.ErrShort
	}
	var space [31 + simd.UnpackSpare]int64
	patches := space[:patchCount]
	simd.UnpackBigEndian64(patches, data[at:end], entryWidth, uint64(Unsigned))
	position := uint64(0)
	for _, patch := range patches {
		position += uint64(patch) >> patchWidth
		if position >= uint64(len(run)) {
			return 0, errBadPatch
		}
		run[position] |= T(patch & (1<<patchWidth - 1) << width)
	}
	for i := range run {
		run[i] += T(base)
	}
	return end, nil
}

// closestWidth rounds a width up to one that a header can state.
func closestWidth(bits uint) uint {
	for _, width := range widths {
		if uint(width) >= bits {
			return uint(width)
		}
	}
	return 64
}
