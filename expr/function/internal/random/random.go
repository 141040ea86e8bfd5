// Package random is Spark's generator of random numbers, so that a seed gives the same values in both.
package random

import (
	"math"
	"math/bits"

	"github.com/glintdf/glint/expr/function/internal/murmur"
)

// A Source is an XORShift generator.
type Source struct {
	state     uint64
	spare     float64 // normal values come in pairs
	haveSpare bool
}

func scramble(seed int64) uint64 {
	const scalaArraySeed = 0x3c074a61
	bigEndian := bits.ReverseBytes64(uint64(seed))
	low := murmur.Long(scalaArraySeed, bigEndian)
	return murmur.Long(low, bigEndian)<<32 | low
}

func step(state uint64) uint64 {
	state ^= state << 21
	state ^= state >> 35
	return state ^ state<<4
}

// Bits returns n random bits.
func (s *Source) Bits(n uint) uint64 {
	s.state = step(s.state)
	return s.state & (1<<n - 1)
}

// UniformSteps is how many times Uniform calls Bits.
const UniformSteps = 2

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
