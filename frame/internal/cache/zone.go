package cache

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/io"
)

// longestBound keeps a large string from staying in memory as a bound.
const longestBound = 256

// zoneOf returns the bounds and nulls of a flat vector.
func zoneOf(a *columnar.Arena, v *columnar.Vector) io.Zone {
	defer a.Release(a.Mark())
	valid := v.Validity(a)
	if valid != nil && !v.Type.IsNested() {
		v = v.Take(a, valid.Indices(a, v.Len, true))
	}
	zone := io.Zone{NoNulls: valid == nil, AllNulls: v.Len == 0}
	var least, greatest int
	switch storage := v.Type.Storage(); {
	case v.Len == 0 || v.Type.IsNested():
		return zone
	case storage.IsInteger():
		lo, hi := v.IntegerRange(a)
		zone.Min, zone.Max = columnar.IntScalar(v.Type, lo), columnar.IntScalar(v.Type, hi)
		return zone
	case storage == columnar.StoreFloat64:
		values := columnar.Values[float64](v)
		least, greatest = extremes(v.Len, func(i, j int) int { return columnar.CompareFloats(values[i], values[j]) })
	case storage == columnar.StoreView:
		views := columnar.Values[columnar.View](v)
		least, greatest = extremes(v.Len, func(i, j int) int { return views[i].Compare(v.Buffers, &views[j], v.Buffers) })
		if max(views[least].Len(), views[greatest].Len()) > longestBound {
			return zone
		}
	default:
		least, greatest = extremes(v.Len, func(i, j int) int { return columnar.Compare(v, i, v, j) })
	}
	zone.Min, zone.Max = v.Scalar(least), v.Scalar(greatest)
	return zone
}

func nullsOf(a *columnar.Arena, v *columnar.Vector) int {
	if valid := v.Validity(a); valid != nil {
		return v.Len - valid.Count(v.Len)
	}
	return 0
}

func extremes(n int, compare func(i, j int) int) (least, greatest int) {
	for i := 1; i < n; i++ {
		if compare(i, least) < 0 {
			least = i
		} else if compare(i, greatest) > 0 {
			greatest = i
		}
	}
	return least, greatest
}
