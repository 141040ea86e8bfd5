package simd

import (
	"encoding/binary"
	"errors"
)

var errCorruptSnappy = errors.New("corrupt snappy block")

// DecodeSnappy decompresses the snappy block src into dst, which must be
// exactly as long as the result.
func DecodeSnappy(dst, src []byte) error {
	size, header := binary.Uvarint(src)
	if header <= 0 || size != uint64(len(dst)) {
		return errCorruptSnappy
	}
	return decodeSnappy(dst, src, header)
}
