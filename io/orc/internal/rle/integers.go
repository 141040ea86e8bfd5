package rle

import (
	"encoding/binary"
	"errors"

	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/io/orc/internal/stream"
)

// An Integer is what a column's integers are decoded as.
type Integer interface{ int32 | int64 }

// Signedness says whether integers are in zigzag form: 0, -1, 1, -2 and so on.
type Signedness uint64

// Each is also the shift and the mask that take a value out of that form.
const (
	Unsigned Signedness = 0
	Signed   Signedness = 1
)

func (s Signedness) decode(x uint64) int64 { return int64(x>>(s&1) ^ -(x & uint64(s))) }

// OpenIntegers starts a decoder on runs of integers, in the first version of their encoding or the second.
func OpenIntegers[T Integer](d *Decoder[T], isVersion2 bool, sign Signedness) {
	// Naming both types here has the loops compiled in this package, where their helpers can be inlined.
	switch d := any(d).(type) {
	case *Decoder[int32]:
		d.start(int32Runs(isVersion2, sign))
	case *Decoder[int64]:
		d.start(int64Runs(isVersion2, sign))
	}
}

//go:noinline
func int32Runs(isVersion2 bool, sign Signedness) runDecoder[int32] {
	return runs[int32]{sign, simd.UnpackBigEndian32}.decoder(isVersion2)
}

//go:noinline
func int64Runs(isVersion2 bool, sign Signedness) runDecoder[int64] {
	return runs[int64]{sign, simd.UnpackBigEndian64}.decoder(isVersion2)
}

// runs decodes those of one stream.
type runs[T Integer] struct {
	sign   Signedness
	unpack func(dst []T, packed []byte, width uint, zigzag uint64)
}

func (r runs[T]) decoder(isVersion2 bool) runDecoder[T] {
	if isVersion2 {
		return r.decodeVersion2
	}
	return r.decodeVersion1
}

var errBadVarint = errors.New("a number is cut off or too long")

// varint returns the number at an offset of data, and the offset after it.
func varint(data []byte, at int) (x uint64, next int, err error) {
	x, size := binary.Uvarint(data[min(at, len(data)):])
	if size <= 0 {
		return 0, 0, errBadVarint
	}
	return x, at + size, nil
}

// fillSteps sets run to first, first+step and so on.
func fillSteps[T Integer](run []T, first, step T) {
	for i := range run {
		run[i] = first
		first += step
	}
}

func (r runs[T]) decodeVersion1(values []T, n int, data []byte, isLast bool) (_ []T, at int, err error) {
	var x uint64
	for len(values) < n && hasRun(data, at, isLast) {
		header := int(int8(data[at]))
		at++
		if at == len(data) {
			return nil, 0, stream.ErrShort
		}
		if header >= 0 {
			step, start := T(int8(data[at])), len(values)
			if x, at, err = varint(data, at+1); err != nil {
				return nil, 0, err
			}
			values = values[:start+header+shortestRepeat]
			fillSteps(values[start:], T(r.sign.decode(x)), step)
			continue
		}
		for range -header {
			if x, at, err = varint(data, at); err != nil {
				return nil, 0, err
			}
			values = append(values, T(r.sign.decode(x)))
		}
	}
	return values, at, nil
}
