package simd

import (
	"math/rand/v2"
	"testing"
)

func randomBytes(r *rand.Rand, n int) []byte {
	data := make([]byte, n)
	for i := range data {
		data[i] = byte(r.Uint32())
	}
	return data
}

func withAndWithoutAssembly(test func()) {
	test()
	withoutWide(test)
	defer WithoutAssembly()()
	test()
}

func TestUnpackBigEndianMatchesReadingBitByBit(t *testing.T) {
	forEachLength(func(r *rand.Rand, n int) {
		width, zigzag := 1+r.UintN(57), r.Uint64N(2)
		if width > 56 {
			width = 64
		}
		packed := randomBytes(r, (n*int(width)+7)/8+UnpackPadding)
		narrow, wide := make([]int32, n, n+UnpackSpare), make([]int64, n, n+UnpackSpare)
		UnpackBigEndian32(narrow, packed, width, zigzag)
		UnpackBigEndian64(wide, packed, width, zigzag)
		for i := range uint(n) {
			var bits uint64
			for bit := i * width; bit < (i+1)*width; bit++ {
				bits = bits<<1 | uint64(packed[bit/8]>>(7-bit%8)&1)
			}
			want := int64(bits >> zigzag)
			if bits&zigzag == 1 {
				want = -want - 1
			}
			if wide[i] != want || narrow[i] != int32(want) {
				t.Fatalf("value %d of width %d is %d and %d, want %d", i, width, narrow[i], wide[i], want)
			}
		}
	})
}

func TestMarkHighBits(t *testing.T) {
	forEachLength(func(r *rand.Rand, n int) {
		marks := make([]uint64, n%5)
		data := randomBytes(r, 64*len(marks))
		MarkHighBits(marks, data)
		for i, b := range data {
			if byte(marks[i/64]>>(i%64)&1) != b>>7 {
				t.Fatalf("byte %d of %x is marked wrongly in %x", i, data, marks)
			}
		}
	})
}
