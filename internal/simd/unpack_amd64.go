//go:build !purego

package simd

// widestInLane is the most bits of a value that four bytes hold, wherever in the first it starts.
const widestInLane = 25

// An unpackPlan says how eight values of one width become the lanes of a register.
type unpackPlan struct {
	order         [32]byte
	lefts, rights [8]uint32
}

var unpackPlans = func() (plans [widestInLane + 1]unpackPlan) {
	for width := range plans {
		plan := &plans[width]
		for lane := range 8 {
			bit := lane * width
			if lane >= 4 {
				bit -= width / 2 * 8 // the upper half is loaded from a later byte
			}
			for i := range 4 {
				plan.order[4*lane+i] = byte(bit/8 + 3 - i)
			}
			plan.lefts[lane], plan.rights[lane] = uint32(bit%8), uint32(32-width)
		}
	}
	return plans
}()

func unpack32Blocks(dst []int32, packed []byte, width uint, zigzag uint64) (done bool) {
	if !hasAVX2 || width > widestInLane {
		return false
	}
	out, in := dst[:len(dst)+UnpackSpare], packed[:uint(len(dst))*width/8+UnpackPadding]
	unpack32AVX2(&out[0], &in[0], len(dst), int(width), &unpackPlans[width].order[0], int32(zigzag))
	return true
}

func unpack64Blocks(dst []int64, packed []byte, width uint, zigzag uint64) (done bool) {
	if !hasAVX2 || width > widestInLane {
		return false
	}
	out, in := dst[:len(dst)+UnpackSpare], packed[:uint(len(dst))*width/8+UnpackPadding]
	unpack64AVX2(&out[0], &in[0], len(dst), int(width), &unpackPlans[width].order[0], int32(zigzag))
	return true
}

func markHighBitsBlocks(marks []uint64, data []byte) (done bool) {
	if !hasAVX2 || len(marks) == 0 {
		return false
	}
	markHighBitsAVX2(&marks[0], &data[0], len(data))
	return true
}
