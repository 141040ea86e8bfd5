package encode

import (
	"math/bits"

	"github.com/glintdf/glint/columnar"
)

const largestDictionary = 1 << 20 // bytes

// dictionaryOf returns v as a dictionary vector, or nil if its values repeat too
// seldom to gain by it. Values are told apart by their bits, so -0.0 survives.
func dictionaryOf(a *columnar.Arena, v *columnar.Vector) *columnar.Vector {
	keys := v
	if v.Form == columnar.Dictionary {
		keys = columnar.Of(a, columnar.Int, v.Codes)
	}
	d := distinctRows(a, keys)
	if d == nil {
		return nil
	}
	entries := v.Take(a, d.firsts).Flatten(a)
	if v.Type.Storage() == columnar.StoreView && len(d.firsts) > 1 && textSize(columnar.Values[columnar.View](entries)) > largestDictionary {
		return nil
	}
	return columnar.NewDictionary(a, entries, d.codes)
}

// distinctRows numbers the values of a flat vector, or returns nil if too many differ.
func distinctRows(a *columnar.Arena, v *columnar.Vector) *distinct {
	const block, leastRepeats = 2048, 4
	limit := min(v.Len/leastRepeats, largestDictionary/v.Type.Width())
	if limit == 0 || v.Type.Storage() == columnar.StoreBool {
		return nil
	}
	d := &distinct{firsts: columnar.Alloc[int32](a, limit+block)[:0], codes: columnar.Alloc[int32](a, v.Len)}
	slots, least, direct := 2<<bits.Len(uint(limit+block)), int64(0), false
	if storage := v.Type.Storage(); storage == columnar.StoreInt32 || storage == columnar.StoreInt64 {
		lo, hi := v.IntegerRange(a)
		if least, direct = lo, uint64(hi-lo) < uint64(2*v.Len); direct {
			slots = int(hi-lo) + 1
		}
	}
	d.slots = columnar.Zeros[int32](a, slots)
	for from, mark := 0, a.Mark(); from < v.Len; from += block {
		part := v.Slice(a, from, min(from+block, v.Len))
		if direct {
			d.assignByValue(part.Int64s(a), from, least)
		} else {
			d.assignByHash(v, from, columnar.Hash(a, []*columnar.Vector{part}, part.Len))
		}
		if a.Release(mark); len(d.firsts) > limit {
			return nil
		}
	}
	return d
}

// distinct is a table of the values seen so far. Integers of a narrow range index it; for others it is open-addressed.
type distinct struct {
	slots  []int32 // one more than a value's code, or 0
	firsts []int32 // by code
	codes  []int32 // by row
}

func (d *distinct) assignByValue(values []int64, from int, least int64) {
	slots, codes := d.slots, d.codes[from:][:len(values)]
	for i, x := range values {
		slot := &slots[x-least]
		if *slot == 0 {
			d.firsts = append(d.firsts, int32(from+i))
			*slot = int32(len(d.firsts))
		}
		codes[i] = *slot - 1
	}
}

func (d *distinct) assignByHash(v *columnar.Vector, from int, hashes []uint64) {
	switch v.Type.Width() {
	case 1:
		assign(d, columnar.Values[uint8](v), from, hashes, nil)
	case 2:
		assign(d, columnar.Values[uint16](v), from, hashes, nil)
	case 4:
		assign(d, columnar.Values[uint32](v), from, hashes, nil)
	case 8:
		assign(d, columnar.Values[uint64](v), from, hashes, nil)
	default:
		assign(d, columnar.Values[columnar.View](v), from, hashes, sameLongText(v))
	}
}

// assign gives codes to the rows that have the hashes. Unless it is nil, same
// tells whether two rows whose bits differ are equal nevertheless.
func assign[T comparable](d *distinct, values []T, from int, hashes []uint64, same func(i, j int) bool) {
	slots, codes, mask := d.slots, d.codes, uint64(len(d.slots)-1)
	for i, hash := range hashes {
		row := from + i
		for slot := hash & mask; ; slot = (slot + 1) & mask {
			code := slots[slot] - 1
			if code < 0 {
				slots[slot], codes[row] = int32(len(d.firsts)+1), int32(len(d.firsts))
				d.firsts = append(d.firsts, int32(row))
				break
			}
			if first := int(d.firsts[code]); values[first] == values[row] || same != nil && same(first, row) {
				codes[row] = code
				break
			}
		}
	}
}

func sameLongText(v *columnar.Vector) func(i, j int) bool {
	if len(v.Buffers) == 0 {
		return nil
	}
	views := columnar.Values[columnar.View](v)
	return func(i, j int) bool { return views[i].Equal(v.Buffers, &views[j], v.Buffers) }
}
