package simd

import (
	"encoding/binary"
	"errors"
	"unsafe"
)

var errCorruptSnappy = errors.New("corrupt snappy block")

// Columns of numbers compress to elements of two or three bytes, whose kinds
// and lengths no branch predictor can guess. So the decoder first describes what
// would start at every byte of a window of the input, many bytes at a time, and then
// follows the real elements through that table without branching on what they are.
const (
	snappyWindow = 1024
	snappySlack  = 160 // how far past their limits the two steps read and write
)

// A snappyTable describes a window. Its size is that of the larger layout, in generate/snappy.go.
type snappyTable [9 * (snappyWindow + 64)]byte

// DecodeSnappy decompresses the snappy block src into dst, which must be
// exactly as long as the result.
func DecodeSnappy(dst, src []byte) error {
	size, s := binary.Uvarint(src)
	if s <= 0 || size != uint64(len(dst)) {
		return errCorruptSnappy
	}
	const cacheLine = 64
	var space [len(snappyTable{}) + cacheLine]byte
	table := (*snappyTable)(space[-uintptr(unsafe.Pointer(&space))%cacheLine:])
	var lastWindow [snappyWindow + snappySlack]byte // for the end of the input, which the steps would read past
	var described []byte
	d, window := 0, -snappyWindow
	for s < len(src) {
		if limit := len(dst) - snappySlack; d < limit {
			if s >= window+snappyWindow {
				window, described = s, src[s:]
				if len(described) < len(lastWindow) {
					copy(lastWindow[:], described)
					described = lastWindow[:]
				}
				snappyDescribe(table, described)
			}
			s, d = snappyFollow(table, described, dst, s-window, d, limit)
			if s += window; s >= min(window+snappyWindow, len(src)) {
				continue
			}
		}
		read, written := snappyElement(dst, src[s:], d)
		if read == 0 {
			return errCorruptSnappy
		}
		s, d = s+read, d+written
	}
	if s != len(src) || d != len(dst) {
		return errCorruptSnappy
	}
	return nil
}

// snappyElement decodes the element at the start of src to dst[d:]. It reads
// nothing if the element is corrupt.
func snappyElement(dst, src []byte, d int) (read, written int) {
	var head [5]byte
	copy(head[:], src)
	tag, operand := int(head[0]), int(binary.LittleEndian.Uint32(head[1:]))
	length, offset := tag>>2+1, 0
	switch tag & 3 {
	case 0:
		read = 1
		if extra := length - 60; extra > 0 {
			read, length = 1+extra, operand&(1<<(8*extra)-1)+1
		}
		if read+length > len(src) || d+length > len(dst) {
			return 0, 0
		}
		return read + length, copy(dst[d:], src[read:read+length])
	case 1:
		read, length, offset = 2, tag>>2&7+4, tag>>5<<8|operand&0xff
	case 2:
		read, offset = 3, operand&0xffff
	case 3:
		read, offset = 5, operand
	}
	if read > len(src) || offset == 0 || offset > d || d+length > len(dst) {
		return 0, 0
	}
	for done := 0; done < length; {
		done += copy(dst[d+done:d+length], dst[d-offset:d+done])
	}
	return read, length
}
