// Package rle implements Parquet's hybrid of run lengths and bit packing, which
// holds dictionary codes and levels. Unlike parquet-go's, its decoder takes a
// batch at a time and skips without unpacking.
package rle

import (
	"encoding/binary"
	"errors"

	"github.com/parquet-go/bitpack"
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
			if err := d.nextRun(); err != nil {
				return err
			}
		}
		n := min(len(dst), d.left)
		if d.packed == nil {
			fill(dst, n, d.value)
		} else {
			d.unpack(dst[:n])
		}
		d.left -= n
		dst = dst[n:]
	}
	return nil
}

// fill sets the first n values of dst, and perhaps a few more.
func fill(dst []int32, n int, value int32) {
	eight := [8]int32{value, value, value, value, value, value, value, value}
	i := 0
	for ; i < n && i+8 <= len(dst); i += 8 {
		*(*[8]int32)(dst[i:]) = eight
	}
	for ; i < n; i++ {
		dst[i] = value
	}
}

func (d *Decoder) unpack(dst []int32) {
	width := int(d.width)
	if inGroup := d.at & 7; inGroup != 0 { // only every eighth value starts on a byte
		var group [8]int32
		bitpack.Unpack(group[:], d.packed[d.at>>3*width:], d.width)
		n := copy(dst, group[inGroup:])
		dst, d.at = dst[n:], d.at+n
	}
	if len(dst) > 0 {
		bitpack.Unpack(dst, d.packed[d.at>>3*width:], d.width)
		d.at += len(dst)
	}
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
