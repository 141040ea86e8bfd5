package random

import (
	"math/bits"
	"sync"
)

// A jump moves a state on by a fixed number of steps. A step only shifts and XORs, so the result is the XOR of what
// each four bits of the state become by themselves.
type jump [16][16]uint64

func newJump(move func(uint64) uint64) (j jump) {
	for place := range j {
		for digit := range j[place] {
			j[place][digit] = move(uint64(digit) << (4 * place))
		}
	}
	return j
}

func (j *jump) apply(state uint64) (next uint64) {
	for place := range j {
		next ^= j[place][state>>(4*place)&15]
	}
	return next
}

// jumps[i] makes 2^i steps.
var jumps = sync.OnceValue(func() *[64]jump {
	all := &[64]jump{newJump(step)}
	for i := 1; i < len(all); i++ {
		half := &all[i-1]
		all[i] = newJump(func(state uint64) uint64 { return half.apply(half.apply(state)) })
	}
	return all
})

// skip has the effect of n calls of Bits.
func (s *Source) skip(n uint64) {
	const cheaperSingly = 7
	for range n & cheaperSingly {
		s.state = step(s.state)
	}
	for n &^= cheaperSingly; n != 0; n &= n - 1 {
		s.state = jumps()[bits.TrailingZeros64(n)].apply(s.state)
	}
}
