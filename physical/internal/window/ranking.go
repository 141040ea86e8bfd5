package window

import (
	"github.com/glintdf/glint/columnar"
)

// newRanking returns a function that depends only on the row's position among its partition and peers.
func (e *evaluator) newRanking(call *Call) function {
	switch call.Name {
	case "row_number":
		return ranking(e, call, func(out []int32, partitions rowRanges) {
			for i, start := range partitions.starts {
				out[i] = int32(e.from + int64(i) - start + 1)
			}
		})
	case "rank":
		return ranking(e, call, func(out []int32, partitions rowRanges) {
			for i, first := range e.peers().starts {
				out[i] = int32(first - partitions.starts[i] + 1)
			}
		})
	case "dense_rank":
		toRow, toPartition := e.newPeerStarts(), e.newPeerStarts()
		return ranking(e, call, func(out []int32, partitions rowRanges) {
			for i, start := range partitions.starts {
				out[i] = int32(toRow.countBefore(e.arena, e.from+int64(i)+1) - toPartition.countBefore(e.arena, start))
			}
		})
	case "percent_rank":
		return ranking(e, call, func(out []float64, partitions rowRanges) {
			for i, first := range e.peers().starts {
				start := partitions.starts[i]
				out[i] = float64(first-start) / float64(max(1, partitions.ends[i]-start-1))
			}
		})
	case "cume_dist":
		return ranking(e, call, func(out []float64, partitions rowRanges) {
			for i, end := range e.peers().ends {
				start := partitions.starts[i]
				out[i] = float64(end-start) / float64(partitions.ends[i]-start)
			}
		})
	case "ntile":
		return ranking(e, call, func(out []int32, partitions rowRanges) {
			for i, start := range partitions.starts {
				out[i] = int32(bucket(e.from+int64(i)-start, partitions.ends[i]-start, call.N) + 1)
			}
		})
	default:
		panic("window: unknown function " + call.Name)
	}
}

func ranking[T int32 | float64](e *evaluator, call *Call, fill func(out []T, partitions rowRanges)) function {
	return func() results {
		out := columnar.New(e.arena, call.Type, e.rows())
		fill(columnar.Values[T](out), e.partitions())
		return e.computed(out)
	}
}

// bucket returns where a row falls when rows are cut into buckets, the first of which take one more.
func bucket(row, rows, buckets int64) int64 {
	size, larger := rows/buckets, rows%buckets
	if row < larger*(size+1) {
		return row / (size + 1)
	}
	return (row - larger) / size
}
