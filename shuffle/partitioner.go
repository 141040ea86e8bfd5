package shuffle

import (
	"math/bits"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/config"
)

// HashPartitions returns each hash's partition among n. Every level divides rows independently of the
// others, and of any bits that a hash table takes, so an oversized partition can be split at the next.
func HashPartitions(a *columnar.Arena, hashes []uint64, n, level int) []int32 {
	ids, multiplier := columnar.Alloc[int32](a, len(hashes)), columnar.HashWord(uint64(level))|1
	for i, hash := range hashes[:len(ids)] {
		id, _ := bits.Mul64(hash*multiplier, uint64(n))
		ids[i] = int32(id)
	}
	return ids
}

// RoundRobinPartitions deals rows to n partitions in turn, after the given number have been dealt.
func RoundRobinPartitions(a *columnar.Arena, rows, n int, dealt int64) []int32 {
	ids, next := columnar.Alloc[int32](a, rows), int(dealt%int64(n))
	for i := range ids {
		ids[i] = int32(next)
		next++
		if next == n {
			next = 0
		}
	}
	return ids
}

// mostDefaultPartitions is where more only make blocks of a few rows each.
const mostDefaultPartitions = 10_000

// DefaultPartitions returns how many partitions to start with when the size of the data is unknown:
// enough to keep every worker busy, and for each to fit a cache when the whole does not. Operators split
// those that turn out too large.
func DefaultPartitions(settings *config.Settings) int {
	if n := config.ShufflePartitions.Get(settings); n != config.Automatic {
		return min(n, mostDefaultPartitions)
	}
	return max(128, 3*config.Threads.Get(settings))
}
