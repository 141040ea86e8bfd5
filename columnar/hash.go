package columnar

import (
	"math"
	"math/bits"

	"github.com/zeebo/xxh3"
)

// Hash returns a hash of each row across columns of n rows. Rows that Compare
// calls equal get equal hashes, whatever their form. All 64 bits are usable.
func Hash(a *Arena, columns []*Vector, n int) []uint64 {
	if len(columns) == 0 {
		return Zeros[uint64](a, n)
	}
	hashes := hashColumn(a, columns[0])
	for _, column := range columns[1:] {
		for i, next := range hashColumn(a, column)[:len(hashes)] {
			hashes[i] = combine(hashes[i], next)
		}
	}
	return hashes
}

// HashWord scatters the bits of x.
func HashWord(x uint64) uint64 {
	// One folded multiplication leaves strided keys clustered; a second mends it.
	hi, lo := bits.Mul64(x^0x2d358dccaa6c78a5, 0x9e3779b97f4a7c15)
	hi, lo = bits.Mul64(hi^lo, 0xd6e8feb86659fd93)
	return hi ^ lo
}

// combine merges two hashes that are already well mixed.
func combine(h, next uint64) uint64 { return bits.RotateLeft64(h, 27)*0x9e3779b97f4a7c15 + next }

const nullHash = 0x5851f42d4c957f2d

func hashColumn(a *Arena, v *Vector) []uint64 {
	if v.Form == Dictionary && v.Base.Len < v.Len/2 {
		return Gather(a, hashColumn(a, v.Base), v.Codes)
	}
	v = v.Flatten(a)
	out := Alloc[uint64](a, v.Len)
	switch v.Type.Storage() {
	case StoreBool, StoreInt8:
		hashIntegers(out, Values[int8](v))
	case StoreInt16:
		hashIntegers(out, Values[int16](v))
	case StoreInt32:
		hashIntegers(out, Values[int32](v))
	case StoreInt64:
		hashIntegers(out, Values[int64](v))
	case StoreFloat32:
		hashFloats(out, Values[float32](v))
	case StoreFloat64:
		hashFloats(out, Values[float64](v))
	case StoreInt128:
		for i, halves := range Values[View](v) {
			out[i] = hashPair(halves)
		}
	case StoreView:
		hashViews(out, Values[View](v), v.Buffers)
	case StoreList:
		hashLists(out, v.Offsets, hashColumn(a, v.Elements(a)))
	case StoreStruct:
		out = Hash(a, v.Children, v.Len)
	}
	if v.Valid != nil {
		for _, row := range v.Valid.Indices(a, v.Len, false) {
			out[row] = nullHash
		}
	}
	return out
}

func hashIntegers[T Integer](out []uint64, values []T) {
	for i, x := range values[:len(out)] {
		out[i] = HashWord(uint64(x))
	}
}

func hashFloats[T Floating](out []uint64, values []T) {
	for i, x := range values[:len(out)] {
		out[i] = HashWord(math.Float64bits(float64(Canonical(x))))
	}
}

// Canonical returns the one float that stands for all those equal to x: 0.0 for
// -0.0, and the same NaN for every NaN.
func Canonical[T Floating](x T) T {
	if math.IsNaN(float64(x)) {
		return T(math.NaN())
	}
	if x == 0 {
		return 0
	}
	return x
}

func hashPair(v View) uint64 {
	hi, lo := bits.Mul64(v.Tail^0x8bb84b93962eacc9, 0x4b33a62ed433d4a3)
	return HashWord(v.Head ^ hi ^ lo)
}

func hashViews(out []uint64, views []View, buffers [][]byte) {
	for i := range views[:len(out)] {
		if view := &views[i]; view.Len() <= MaxInline {
			out[i] = hashPair(*view)
		} else {
			out[i] = xxh3.HashString(view.Text(buffers))
		}
	}
}

func hashLists(out []uint64, offsets []int32, elements []uint64) {
	for i := range out {
		h := HashWord(uint64(offsets[i+1] - offsets[i]))
		for _, element := range elements[offsets[i]-offsets[0] : offsets[i+1]-offsets[0]] {
			h = combine(h, element)
		}
		out[i] = h
	}
}
