package join

import (
	"slices"
	"sync/atomic"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/physical/exec"
	"github.com/glintdf/glint/shuffle"
)

// A store holds build rows so that any of them can be fetched. A column is either a
// frozen vector, which results refer to as a dictionary, or a field of the records.
type store struct {
	// The vector of a field has everything but its Data.
	*columnar.Batch
	records *records
	// text has the long strings of all columns, in a buffer for each morsel.
	text [][]byte
	// longest has, for each column and morsel, the length of the longest string.
	longest [][]int
}

// newStore copies the rows of sections.
func (j *joiner) newStore(e exec.Executor, sections []shuffle.Section) (*store, error) {
	types, s := j.build.Input.Types(), &store{Batch: &columnar.Batch{}}
	var morsels []shuffle.Section
	var starts []int
	for _, section := range sections {
		for _, morsel := range section.Split(int64(j.task.MorselRows(section.Rows))) {
			morsels, starts, s.Len = append(morsels, morsel), append(starts, s.Len), s.Len+int(morsel.Rows)
		}
	}
	if s.Len > uncachedBatches*j.task.BatchRows {
		s.records = newRecords(types, j.indexedColumns(), s.Len)
	}
	s.text = make([][]byte, len(morsels))
	var nested []int
	for c, t := range types {
		v := &columnar.Vector{Type: t, Len: s.Len}
		if t.IsNested() {
			nested = append(nested, c)
		} else if !s.records.has(c) {
			v = columnar.New(nil, t, s.Len)
		}
		v.Valid, v.Frozen = (*columnar.Arena)(nil).AllValid(s.Len), true
		s.Columns = append(s.Columns, v)
		s.longest = append(s.longest, make([]int, len(morsels)))
	}
	err := e.Each(len(nested)+len(morsels), func(w *exec.Worker, i int) error {
		if i < len(nested) {
			return s.copyNested(w, nested[i], sections)
		}
		i -= len(nested)
		return s.copyMorsel(w, morsels[i], i, starts[i])
	})
	s.seal()
	return s, err
}

// indexedColumns returns the build columns that the index is made from.
func (j *joiner) indexedColumns() []int {
	columns := slices.Clone(j.build.Keys)
	for _, bound := range j.build.Bounds {
		columns = append(columns, bound.Column)
	}
	for _, alternative := range j.alternatives {
		columns = append(columns, alternative.build.Keys...)
	}
	if j.AsOf != nil {
		columns = append(columns, j.numberOrder().Column)
	}
	return columns
}

// copyNested copies a whole column, since a row's place depends on those before it.
func (s *store) copyNested(w *exec.Worker, c int, sections []shuffle.Section) error {
	column := columnar.NewBuilder(s.Columns[c].Type)
	for _, section := range sections {
		if err := section.Each(func(batch *columnar.Batch) error {
			column.AppendVector(batch.Columns[c])
			return w.Err()
		}); err != nil {
			return err
		}
	}
	s.Columns[c] = column.Finish()
	return nil
}

func (s *store) copyMorsel(w *exec.Worker, morsel shuffle.Section, number, row int) error {
	a := w.Arena
	return morsel.Each(func(batch *columnar.Batch) error {
		defer a.Release(a.Mark())
		for c, v := range batch.Columns {
			if v.Type.IsNested() {
				continue
			}
			if len(v.Buffers) > 0 {
				v = s.ownText(a, v, number, morsel.TextBytes())
				s.longest[c][number] = max(s.longest[c][number], v.MeasureLongestText())
			}
			markNulls(s.Columns[c].Valid, row, v)
			if s.records.has(c) {
				s.records.set(c, row, v)
			} else {
				copy(s.Columns[c].Data[row*v.Type.Width():], v.Data)
			}
		}
		row += batch.Len
		return w.Err()
	})
}

// ownText moves a vector's long strings to one of the store's buffers.
func (s *store) ownText(a *columnar.Arena, v *columnar.Vector, buffer int, room int64) *columnar.Vector {
	views, text := columnar.Alloc[columnar.View](a, v.Len), s.text[buffer]
	if text == nil {
		text = make([]byte, 0, room)
	}
	copy(views, columnar.Values[columnar.View](v))
	for i := range views {
		if view := &views[i]; view.Len() > columnar.MaxInline {
			view.Tail, text = uint64(buffer)|uint64(len(text))<<32, append(text, view.Text(v.Buffers)...)
		}
	}
	s.text[buffer] = text
	return columnar.Of(a, v.Type, views).Masked(a, v.Valid)
}

// markNulls clears the bits, from row on, of v's nulls. Morsels share the words at their ends.
func markNulls(valid columnar.Bitmap, row int, v *columnar.Vector) {
	if v.Valid == nil {
		return
	}
	for from := 0; from < v.Len; {
		at := row + from
		n := min(v.Len-from, 64-at&63, 64-from&63)
		nulls := ^v.Valid[from>>6] >> (from & 63) & (1<<n - 1)
		atomic.AndUint64(&valid[at>>6], ^(nulls << (at & 63)))
		from += n
	}
}

// seal completes the vectors once every row is copied.
func (s *store) seal() {
	hasText := slices.ContainsFunc(s.text, func(buffer []byte) bool { return len(buffer) > 0 })
	for c, v := range s.Columns {
		v.Valid = v.Validity(nil)
		if hasText && v.Type.Storage() == columnar.StoreView {
			v.Buffers, v.LongestText = s.text, int32(max(columnar.MaxInline, slices.Max(s.longest[c])))
		}
	}
}

// fetch returns the given rows of some columns, and nil for the others.
func (s *store) fetch(a *columnar.Arena, columns []int, rows []int32) []*columnar.Vector {
	out := a.Vectors(len(s.Columns))
	for _, c := range columns {
		switch v := s.Columns[c]; {
		case s.records.has(c):
			out[c] = columnar.New(a, v.Type, len(rows))
			out[c].Buffers, out[c].Valid = v.Buffers, columnar.NewDictionary(a, v, rows).Validity(a)
		case v.Len == 1:
			out[c] = v.Repeat(a, 0, len(rows))
		default:
			out[c] = columnar.NewDictionary(a, v, rows)
		}
	}
	s.records.get(out, rows)
	return out
}

// slice returns rows from to to-1.
func (s *store) slice(a *columnar.Arena, from, to int) *columnar.Batch {
	if s.records == nil {
		return s.Slice(a, from, to)
	}
	all := make([]int, len(s.Columns))
	for c := range all {
		all[c] = c
	}
	return &columnar.Batch{Columns: s.fetch(a, all, a.Sequence(from, to)), Len: to - from}
}

func (s *store) size() (size int64) {
	for _, v := range s.Columns {
		if v.Type.IsNested() {
			size += v.Size()
		} else {
			size += memory.SizeOf(v.Data) + memory.SizeOf(v.Valid)
		}
	}
	for _, buffer := range s.text {
		size += memory.SizeOf(buffer)
	}
	if s.records != nil {
		size += memory.SizeOf(s.records.data)
	}
	return size
}

func (s *store) free() {
	if s.records != nil {
		memory.Free(s.records.data)
		s.records.data = nil
	}
}
