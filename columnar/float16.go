package columnar

import "math"

// FromFloat16 widens the bits of a half-precision float, which Parquet and Arrow may hold.
func FromFloat16(half uint16) float32 {
	sign, magnitude := uint32(half&0x8000)<<16, uint32(half&0x7fff)<<13
	if half&0x7c00 == 0x7c00 { // infinity or NaN
		return math.Float32frombits(sign | 0x7f80_0000 | magnitude)
	}
	return math.Float32frombits(sign|magnitude) * 0x1p112 // moves the exponent's bias, and is right for subnormals too
}
