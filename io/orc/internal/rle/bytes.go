package rle

import (
	"math/bits"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io/orc/internal/stream"
)

// shortestRepeat is added to the length in the header of a repeat.
const shortestRepeat = 3

// OpenBytes starts a decoder on runs of bytes.
func OpenBytes(d *Decoder[int8]) { d.start(decodeBytes) }

func decodeBytes(values []int8, n int, data []byte, isLast bool) ([]int8, int, error) {
	at := 0
	for len(values) < n && hasRun(data, at, isLast) {
		header, start := int(int8(data[at])), len(values)
		size := max(1, -header)
		if at+1+size > len(data) {
			return nil, 0, stream.ErrShort
		}
		if header >= 0 {
			values = values[:start+header+shortestRepeat]
			columnar.Fill(values[start:], int8(data[at+1]))
		} else {
			for _, b := range data[at+1:][:size] {
				values = append(values, int8(b))
			}
		}
		at += 1 + size
	}
	return values, at, nil
}

// Booleans reads bits, which are stored from the highest of each byte, in runs of bytes.
type Booleans struct {
	Bytes Decoder[int8]
	// usedBits counts those of the next byte that have been read.
	usedBits int
}

// Open starts on the stream of Bytes.
func (b *Booleans) Open() {
	OpenBytes(&b.Bytes)
	b.usedBits = 0
}

// Read returns the next n bits.
func (b *Booleans) Read(a *columnar.Arena, n int) (columnar.Bitmap, error) {
	end := b.usedBits + n
	size := (end + 7) / 8
	stored, err := b.Bytes.Peek(size)
	if err != nil {
		return nil, err
	}
	if len(stored) < size {
		return nil, stream.ErrShort
	}
	bitmap := columnar.Bitmap(columnar.Zeros[uint64](a, columnar.BitmapWords(end)))
	for i, x := range stored {
		bitmap[i/8] |= uint64(bits.Reverse8(uint8(x))) << (i % 8 * 8)
	}
	bitmap = bitmap.Slice(a, b.usedBits, end)
	return bitmap, b.Skip(n)
}

// Skip passes over n bits.
func (b *Booleans) Skip(n int) error {
	end := b.usedBits + n
	b.usedBits = end % 8
	return b.Bytes.Skip(end / 8)
}

// Size returns the bytes that the decoder holds.
func (b *Booleans) Size() int64 { return b.Bytes.Size() }

// Positions returns how many numbers of a row index's entry Seek takes.
func (b *Booleans) Positions() int { return b.Bytes.Positions() + 1 }

// Seek moves to a byte, and so many bits into it.
func (b *Booleans) Seek(positions []uint64) error {
	inByte := positions[b.Bytes.Positions()]
	if inByte > 8 {
		return errPosition
	}
	b.usedBits = 0
	if err := b.Bytes.Seek(positions); err != nil {
		return err
	}
	return b.Skip(int(inByte))
}
