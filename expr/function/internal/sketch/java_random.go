package sketch

// A javaRandom draws the numbers of java.util.Random, on which the contents of some of Spark's sketches depend.
type javaRandom struct{ state uint64 }

const (
	randomMultiplier = 0x5deece66d
	randomStateBits  = 48
)

func newJavaRandom(seed int64) javaRandom { return javaRandom{uint64(seed) ^ randomMultiplier} }

func (r *javaRandom) bits(n int) int64 {
	r.state = (r.state*randomMultiplier + 11) % (1 << randomStateBits)
	return int64(r.state >> (randomStateBits - n))
}

// fraction returns a number from 0 up to 1.
func (r *javaRandom) fraction() float64 {
	high := r.bits(26)
	return float64(high<<27+r.bits(27)) / (1 << 53)
}
