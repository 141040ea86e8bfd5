package iceberg

import "github.com/glintdf/glint/columnar"

// A keySet has deleted keys, and for each the sequence number of its latest deletion. Null equals null.
// Once it is filled, it is safe for concurrent use.
type keySet struct {
	builder   *columnar.BatchBuilder
	keys      *columnar.Batch // what the builder has
	sequences []int64
	// places finds a key by its hash. One whose hash another has taken is at the next number that is free.
	places map[uint64]int32
}

func newKeySet(types []*columnar.Type) *keySet {
	return &keySet{builder: columnar.NewBatchBuilder(types), keys: &columnar.Batch{}, places: map[uint64]int32{}}
}

func (s *keySet) size() int64 {
	const bytesPerKey = 8 + 28 // its sequence number, and its share of the map
	return s.builder.Size() + bytesPerKey*int64(s.keys.Len)
}

// find returns the place of a row's key, or -1 and the number under which to add it.
func (s *keySet) find(keys *columnar.Batch, row int, hash uint64) (place int, free uint64) {
	for ; ; hash++ {
		place, taken := s.places[hash]
		if !taken {
			return -1, hash
		}
		if sameKey(s.keys, int(place), keys, row) {
			return int(place), 0
		}
	}
}

func sameKey(a *columnar.Batch, i int, b *columnar.Batch, j int) bool {
	for column := range a.Columns {
		if columnar.Compare(a.Columns[column], i, b.Columns[column], j) != 0 {
			return false
		}
	}
	return true
}

func (s *keySet) add(a *columnar.Arena, keys *columnar.Batch, sequence int64) {
	first := s.keys.Len
	s.builder.Append(keys)
	s.keys = s.builder.Batch(nil)
	for row, hash := range columnar.Hash(a, keys.Columns, keys.Len) {
		s.sequences = append(s.sequences, sequence)
		if place, free := s.find(keys, row, hash); place < 0 {
			s.places[free] = int32(first + row)
		} else {
			s.sequences[place] = max(s.sequences[place], sequence)
		}
	}
}

// eachDeleted visits the rows whose keys were deleted after a sequence number.
func (s *keySet) eachDeleted(a *columnar.Arena, keys *columnar.Batch, after int64, visit func(row int)) {
	for row, hash := range columnar.Hash(a, keys.Columns, keys.Len) {
		if place, _ := s.find(keys, row, hash); place >= 0 && s.sequences[place] > after {
			visit(row)
		}
	}
}
