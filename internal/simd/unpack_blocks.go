//go:build (amd64 || arm64) && !purego

package simd

import "unsafe"

// An unpackPlan says how eight values of one width become lanes of 32 bits.
type unpackPlan struct {
	order         [32]byte
	lefts, rights [8]uint32
}

var bigEndianPlans, littleEndianPlans = func() (big, little [33]unpackPlan) {
	for width := range big {
		for lane := range 8 {
			bit := lane * width
			if lane >= 4 {
				bit -= width / 2 * 8 // the upper half is loaded from a later byte
			}
			for i := range 4 {
				big[width].order[4*lane+i] = byte(bit/8 + 3 - i)
				little[width].order[4*lane+i] = byte(bit/8 + i)
			}
			spare := uint32(32 - width)
			big[width].lefts[lane], big[width].rights[lane] = uint32(bit%8), spare
			little[width].lefts[lane], little[width].rights[lane] = spare-uint32(bit%8), spare
		}
	}
	return big, little
}()

// packedBlocks is wholeBlocks for n packed values. It also returns their first byte and their plan.
func packedBlocks(packed []byte, n int, width uint) (done int, in, plan *byte) {
	if done = wholeBlocks(n); done == 0 || LaneWidth(width) != width {
		return 0, nil, nil
	}
	return done, &packed[:done/8*int(width)+UnpackPadding][0], &littleEndianPlans[width].order[0]
}

func unpackBlocks[T Integer](dst []T, packed []byte, width uint, base T) (done int) {
	done, in, plan := packedBlocks(packed, len(dst), width)
	if done == 0 {
		return 0
	}
	switch unsafe.Sizeof(base) {
	case 1:
		unpack8Assembly(first[int8](dst), in, done, int(width), plan, int64(base))
	case 2:
		unpack16Assembly(first[int16](dst), in, done, int(width), plan, int64(base))
	case 4:
		unpack32Assembly(first[int32](dst), in, done, int(width), plan, int64(base))
	default:
		unpack64Assembly(first[int64](dst), in, done, int(width), plan, int64(base))
	}
	return done
}

func packedBetweenBlocks(out []uint64, packed []byte, n int, width uint, lo, hi uint32) (done int) {
	done, in, plan := packedBlocks(packed, n, width)
	if done > 0 {
		packedBetweenAssembly(&out[0], in, done, int(width), plan, int32(lo), int32(hi))
	}
	return done
}

func unpack32Blocks(dst []int32, packed []byte, width uint, zigzag uint64) (done bool) {
	if !useAssembly || width > widestInLane {
		return false
	}
	out, in := dst[:len(dst)+UnpackSpare], packed[:uint(len(dst))*width/8+UnpackPadding]
	unpackZigzag32Assembly(&out[0], &in[0], len(dst), int(width), &bigEndianPlans[width].order[0], int32(zigzag))
	return true
}

func unpack64Blocks(dst []int64, packed []byte, width uint, zigzag uint64) (done bool) {
	if !useAssembly || width > widestInLane {
		return false
	}
	out, in := dst[:len(dst)+UnpackSpare], packed[:uint(len(dst))*width/8+UnpackPadding]
	unpackZigzag64Assembly(&out[0], &in[0], len(dst), int(width), &bigEndianPlans[width].order[0], int32(zigzag))
	return true
}

func markHighBitsBlocks(marks []uint64, data []byte) (done bool) {
	if !useAssembly || len(marks) == 0 {
		return false
	}
	markHighBitsAssembly(&marks[0], &data[0], len(data))
	return true
}
