// Package rle implements Parquet's hybrid of run lengths and bit packing, which
// holds dictionary codes and levels. Unlike parquet-go's, its decoder takes a
// batch at a time and skips without unpacking.
package rle

import (
	"encoding/binary"
	"errors"
	"unsafe"

	"github.com/glintdf/glint/internal/simd"
)

// Padding is the spare capacity that a decoder's input must have.
const Padding = 64

var errShort = errors.New("run-length data ends before its values do")

// A Decoder reads values in order.
type Decoder struct {
	data  []byte // the runs after the current one
	width uint

	left   int    // values left in the current run
	value  int32  // of a repeated run
	packed []byte // of a bit-packed run, else nil
	at     int    // position in packed
}

// New returns a decoder of values of the given width, which is at most 32 bits.
func New(data []byte, width int) Decoder { return Decoder{data: data, width: uint(width)} }

// Packed returns a decoder of data that is a single bit-packed run, with no header.
func Packed(data []byte, width int) Decoder {
	return Decoder{width: uint(width), packed: data, left: len(data) * 8 / width}
}

func (d *Decoder) nextRun() error {
	header, n := binary.Uvarint(d.data)
	if n <= 0 || header>>32 != 0 {
		return errShort
	}
	data, count, width := d.data[n:], int(header>>1), int(d.width)
	switch {
	case width == 0:
		d.data, d.packed, d.value, d.left = data, nil, 0, count<<(3*(header&1))
	case header&1 == 1:
		size := min(count*width, len(data)) // some writers leave out the last group's padding
		d.data, d.packed, d.at, d.left = data[size:], data[:size], 0, count*8
		if size < count*width {
			d.left = size * 8 / width
		}
	default:
		size := (width + 7) / 8
		if size > len(data) {
			return errShort
		}
		value := binary.LittleEndian.Uint32(data[:4]) & (1<<(8*size) - 1)
		d.data, d.packed, d.value, d.left = data[size:], nil, int32(value), count
	}
	return nil
}

// Repeats reports whether the next n values are one run of value.
func (d *Decoder) Repeats(value int32, n int) bool {
	if d.left == 0 && d.nextRun() != nil {
		return false
	}
	return d.packed == nil && d.value == value && d.left >= n
}

// Read fills dst with the next values.
func (d *Decoder) Read(dst []int32) error {
	for len(dst) > 0 {
		if d.left == 0 {
			dst = d.readShortRuns(dst)
			if err := d.nextRun(); err != nil {
				return err
			}
		}
		n := min(len(dst), d.left)
		if d.packed == nil {
			fill(dst, n, d.value)
		} else {
			d.unpack(dst, n)
		}
		d.left -= n
		dst = dst[n:]
	}
	return nil
}

// ReadPicked passes over n values, and sets dst to those at the given positions among them, which never decrease.
func (d *Decoder) ReadPicked(dst []int32, n int, picks []int32) error {
	passed := 0
	for len(picks) > 0 {
		for int(picks[0])-passed >= d.left {
			passed += d.left
			if err := d.nextRun(); err != nil {
				return err
			}
		}
		inRun := 1
		for inRun < len(picks) && int(picks[inRun])-passed < d.left {
			inRun++
		}
		if d.packed == nil {
			fill(dst, inRun, d.value)
		} else {
			simd.UnpackRows(dst, d.packed, d.width, 0, d.at-passed, picks[:inRun])
		}
		dst, picks = dst[inRun:], picks[inRun:]
	}
	return d.Skip(n - passed)
}

// shortRun is how many values are written for a run of up to so many, since a
// loop of the right length would end in a mispredicted branch.
const shortRun = 16

// readShortRuns reads repeated runs while they are short, and returns what is
// left of dst, which is never nothing.
func (d *Decoder) readShortRuns(dst []int32) []int32 {
	data, size := d.data, int(d.width+7)/8
	mask := uint32(uint64(1)<<(8*size) - 1)
	for len(dst) > shortRun && len(data) >= 5 && data[0]&1 == 0 && data[0] <= 2*shortRun {
		splat((*[shortRun]int32)(dst), binary.LittleEndian.Uint32(data[1:])&mask)
		dst, data = dst[data[0]>>1:], data[1+size:]
	}
	d.data = data
	return dst
}

func splat(dst *[shortRun]int32, value uint32) {
	p, pair := (*[shortRun / 2]uint64)(unsafe.Pointer(dst)), uint64(value)*(1<<32+1)
	p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7] = pair, pair, pair, pair, pair, pair, pair, pair
}

// fill sets the first n values of dst, and perhaps a few more.
func fill(dst []int32, n int, value int32) {
	i := 0
	for ; i < n && i+shortRun <= len(dst); i += shortRun {
		splat((*[shortRun]int32)(dst[i:]), uint32(value))
	}
	for ; i < n; i++ {
		dst[i] = value
	}
}

// ReadBits reads n values of one bit into a bitmap, which must be clear and have
// a word to spare. Bits past n stay clear.
func (d *Decoder) ReadBits(bitmap []uint64, n int) error {
	for at := 0; at < n; {
		if d.left == 0 {
			if err := d.nextRun(); err != nil {
				return err
			}
		}
		end := at + min(n-at, d.left)
		for d.left -= end - at; at < end; {
			const step = 56 // the bits that one load gives from any position
			count, word := min(end-at, step), -uint64(d.value&1)
			if d.packed != nil {
				word = binary.LittleEndian.Uint64(d.packed[d.at>>3:][:8]) >> (d.at & 7)
				d.at += count
			}
			word &= 1<<(count&63) - 1
			bitmap[at>>6] |= word << (at & 63)
			bitmap[at>>6+1] = word >> 1 >> (63 - at&63)
			at += count
		}
	}
	return nil
}

// unpack sets the first n values of dst, and perhaps a few more.
func (d *Decoder) unpack(dst []int32, n int) {
	width := int(d.width)
	if inGroup := d.at & 7; inGroup != 0 { // only every eighth value starts on a byte
		var group [8]int32
		simd.Unpack(group[:], d.packed[d.at>>3*width:], d.width, 0)
		done := copy(dst[:n], group[inGroup:])
		dst, n, d.at = dst[done:], n-done, d.at+done
	}
	if n == 0 {
		return
	}
	packed := d.packed[d.at>>3*width:]
	d.at += n
	// Runs seldom fill whole blocks, and what is left over would cost as much as the rest.
	if whole := simd.RoundUpToBlocks(n); whole <= len(dst) && whole/8*width+simd.UnpackPadding <= cap(packed) {
		n = whole
	}
	simd.Unpack(dst[:n], packed, d.width, 0)
}

// Skip passes over n values.
func (d *Decoder) Skip(n int) error {
	for n > d.left {
		n -= d.left
		if err := d.nextRun(); err != nil {
			return err
		}
	}
	d.left -= n
	d.at += n
	return nil
}
