// Package random is Spark's generator of random numbers, so that a seed gives the same values in both.
package random

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/expr"
	"github.com/glintdf/glint/expr/function"
	"github.com/glintdf/glint/expr/function/internal/murmur"
	"github.com/glintdf/glint/expr/kernel"
)

// A Source is an XORShift generator.
type Source struct {
	state     uint64
	spare     float64 // normal values come in pairs
	haveSpare bool
}

// Kernel makes a kernel that draws from one Source for each partition of the input.
func Kernel(seed int64, draw func(c *kernel.Call, source *Source) *columnar.Vector) *kernel.Scalar {
	return &kernel.Scalar{Volatile: true, Infallible: true, New: func() kernel.Func {
		source, partition := Source{}, -1
		return func(c *kernel.Call) *columnar.Vector {
			if partition != c.Partition {
				source, partition = Source{state: scramble(seed + int64(c.Partition))}, c.Partition
			}
			return draw(c, &source)
		}
	}}
}

// Seed returns the constant argument i, which is 0 if null, or a random seed if the call has no such argument.
func Seed(s *function.Site, i int) int64 {
	if i >= len(s.Args) {
		return rand.Int64()
	}
	if !expr.IsFoldable(s.Args[i]) {
		s.Fail("SEED_EXPRESSION_IS_UNFOLDABLE", "The seed of %s must be a constant.", s.Invocation)
	}
	if seed := s.Constant(s.Args[i]); !seed.IsNull(0) {
		return seed.Int64(0)
	}
	return 0
}

func scramble(seed int64) uint64 {
	const scalaArraySeed = 0x3c074a61
	bigEndian := bits.ReverseBytes64(uint64(seed))
	low := murmur.Long(scalaArraySeed, bigEndian)
	return murmur.Long(low, bigEndian)<<32 | low
}

// Bits returns n random bits.
func (s *Source) Bits(n uint) uint64 {
	s.state ^= s.state << 21
	s.state ^= s.state >> 35
	s.state ^= s.state << 4
	return s.state & (1<<n - 1)
}

// Uniform returns a number from 0 up to, but not including, 1.
func (s *Source) Uniform() float64 { return float64(int64(s.Bits(26)<<27+s.Bits(27))) / (1 << 53) }

// Normal returns a number from the standard normal distribution, by Marsaglia's polar method.
func (s *Source) Normal() float64 {
	if s.haveSpare = !s.haveSpare; !s.haveSpare {
		return s.spare
	}
	for {
		x, y := 2*s.Uniform()-1, 2*s.Uniform()-1
		if square := float64(x*x) + float64(y*y); square < 1 && square != 0 {
			factor := math.Sqrt(-2 * math.Log(square) / square)
			s.spare = y * factor
			return x * factor
		}
	}
}
