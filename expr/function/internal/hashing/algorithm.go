package hashing

import (
	"math/bits"

	"github.com/cespare/xxhash/v2"

	"github.com/glintdf/glint/expr/function/internal/murmur"
)

var murmur3 = algorithm{
	int:   func(seed uint64, x uint32) uint64 { return murmur.Finish(murmur.Mix(uint32(seed), x), 4) },
	long:  murmur.Long,
	bytes: murmur.Bytes,
}

// The primes of XXH64.
const (
	prime1 = 0x9e3779b185ebca87
	prime2 = 0xc2b2ae3d27d4eb4f
	prime3 = 0x165667b19e3779f9
	prime4 = 0x85ebca77c2b2ae63
	prime5 = 0x27d4eb2f165667c5
)

// xxh64 spells out the inputs of four and eight bytes, which the library takes
// several times as long over.
var xxh64 = algorithm{
	int: func(seed uint64, x uint32) uint64 {
		return xxFinish(bits.RotateLeft64((seed+prime5+4)^uint64(x)*prime1, 23)*prime2 + prime3)
	},
	long: func(seed, x uint64) uint64 {
		return xxFinish(bits.RotateLeft64((seed+prime5+8)^bits.RotateLeft64(x*prime2, 31)*prime1, 27)*prime1 + prime4)
	},
	bytes: func(seed uint64, s string) uint64 {
		var digest xxhash.Digest
		digest.ResetWithSeed(seed)
		_, _ = digest.WriteString(s) // it never fails
		return digest.Sum64()
	},
}

func xxFinish(h uint64) uint64 {
	h = (h ^ h>>33) * prime2
	h = (h ^ h>>29) * prime3
	return h ^ h>>32
}
