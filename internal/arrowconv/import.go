package arrowconv

import (
	"errors"
	"fmt"
	"math"
	"sort"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/glintdf/glint/columnar"
)

// An Importer turns Arrow arrays into vectors. It checks them as it goes, since they
// may come from a damaged file. The zero value is ready, and serves one goroutine.
type Importer struct {
	// Truncate allows dropping the digits of a time that a type lacks, as one that the user stated does.
	Truncate bool
	// dictionaries has the latest dictionary of each field, converted once.
	dictionaries map[*arrow.DictionaryType]dictionary
}

type dictionary struct {
	source arrow.ArrayData
	values *columnar.Vector // with a null added at the end
}

var errDamaged = errors.New("an Arrow array has a length, offset or index that is out of range")

// Batch returns rows from to to-1 of a record, whose schema [FromSchema] has given.
func (m *Importer) Batch(a *columnar.Arena, schema columnar.Schema, record arrow.Record, from, to int) (*columnar.Batch, error) {
	batch := a.Batch(len(schema), to-from)
	for i, field := range schema {
		var err error
		if batch.Columns[i], err = m.Vector(a, field.Type, record.Column(i).Data(), from, to); err != nil {
			return nil, fmt.Errorf("column `%s`: %w", field.Name, err)
		}
	}
	return batch, nil
}

// Vector returns rows from to to-1 of an array as type t, which [FromSchema] has given.
// It shares the array's memory where it can.
func (m *Importer) Vector(a *columnar.Arena, t *columnar.Type, data arrow.ArrayData, from, to int) (v *columnar.Vector, err error) {
	if from < 0 || from > to || to > data.Len() || to-from > math.MaxInt32 {
		return nil, errDamaged
	}
	if to-from > mostWithoutData && to-from > 8*bufferBytes(data) {
		return nil, fmt.Errorf("an Arrow array claims %d values, which its buffers cannot hold", to-from)
	}
	w := window{a: a, data: data, first: data.Offset() + from, n: to - from, truncate: m.Truncate}
	kind := data.DataType()
	if extension, ok := kind.(arrow.ExtensionType); ok {
		kind = extension.StorageType()
	}
	switch kind := kind.(type) {
	case *arrow.NullType:
		return columnar.Nulls(a, t, w.n), nil
	case *arrow.RunEndEncodedType:
		return m.runs(t, w)
	default:
		if w.valid, err = w.validity(); err != nil {
			return nil, err
		}
		switch kind := kind.(type) {
		case *arrow.DictionaryType:
			return m.dictionary(t, kind, w)
		case *arrow.StructType:
			if t.Kind == columnar.KindVariant {
				return m.variants(kind, w)
			}
			v, err = m.structs(t, w)
		case arrow.ListLikeType:
			v, err = m.lists(t, kind, w)
		default:
			v, err = w.scalars(t, kind)
		}
	}
	if err != nil {
		return nil, err
	}
	v.Valid = w.valid
	return v, nil
}

// mostWithoutData bounds the values converted at once that take less than a bit each, as nulls and
// runs may. Memory for any more is in proportion to the data, whatever length an array claims.
const mostWithoutData = 1 << 22

func bufferBytes(data arrow.ArrayData) (size int) {
	for _, buffer := range data.Buffers() {
		if buffer != nil {
			size += buffer.Len()
		}
	}
	for _, child := range data.Children() {
		size += bufferBytes(child)
	}
	return size
}

func (m *Importer) structs(t *columnar.Type, w window) (v *columnar.Vector, err error) {
	fields := w.a.Vectors(len(t.Fields))
	for i, field := range t.Fields {
		if fields[i], err = m.Vector(w.a, field.Type, w.data.Children()[i], w.first, w.first+w.n); err != nil {
			return nil, err
		}
	}
	return columnar.NewStruct(w.a, t, w.n, fields), nil
}

func (m *Importer) lists(t *columnar.Type, kind arrow.ListLikeType, w window) (*columnar.Vector, error) {
	starts, ends, err := w.ranges(kind)
	if err != nil {
		return nil, err
	}
	offsets, total := columnar.Zeros[int32](w.a, w.n+1), int64(0)
	least, most, inOrder := int64(math.MaxInt64), int64(0), true
	for i, start := range starts {
		if end := ends[i]; end != start && !w.isNull(i) {
			if start < 0 || end < start || end-start > math.MaxInt32-total {
				return nil, errDamaged
			}
			inOrder = inOrder && (total == 0 || start == most)
			least, most, total = min(least, start), max(most, end), total+end-start
		}
		offsets[i+1] = int32(total)
	}
	elements, err := m.Vector(w.a, t.Elem, w.data.Children()[0], int(min(least, most)), int(most))
	if err != nil {
		return nil, err
	}
	if !inOrder {
		rows := columnar.Alloc[int32](w.a, int(total))[:0]
		for i, start := range starts {
			for k := range offsets[i+1] - offsets[i] {
				rows = append(rows, int32(start-least)+k)
			}
		}
		elements = elements.Take(w.a, rows)
	}
	return columnar.NewList(w.a, t, offsets, elements), nil
}

func (m *Importer) dictionary(t *columnar.Type, kind *arrow.DictionaryType, w window) (*columnar.Vector, error) {
	known, source := m.dictionaries[kind], w.data.Dictionary()
	if known.source != source {
		values, err := m.Vector(w.a, t, source, 0, source.Len())
		if err != nil {
			return nil, err
		}
		owned := columnar.NewBuilder(t)
		owned.AppendVector(values)
		owned.AppendNull()
		const most = 1 << 10 // lest records that each bring their own schema pile up
		if known = (dictionary{source, owned.Finish()}); m.dictionaries == nil || len(m.dictionaries) > most {
			m.dictionaries = map[*arrow.DictionaryType]dictionary{}
		}
		m.dictionaries[kind] = known
	}
	indices, err := w.integers(1, kind.IndexType.ID(), w.n)
	if err != nil {
		return nil, err
	}
	codes, null := columnar.Alloc[int32](w.a, w.n), int64(known.values.Len-1)
	for i, index := range indices {
		if w.isNull(i) {
			index = null
		} else if index < 0 || index >= null {
			return nil, errDamaged
		}
		codes[i] = int32(index)
	}
	return columnar.NewDictionary(w.a, known.values, codes), nil
}

func (m *Importer) runs(t *columnar.Type, w window) (*columnar.Vector, error) {
	runEnds := w.data.Children()[0]
	end := func(run int) (int, error) {
		ends, err := window{a: w.a, data: runEnds, first: runEnds.Offset() + run}.integers(1, runEnds.DataType().ID(), 1)
		if err != nil || run >= runEnds.Len() {
			return math.MaxInt, errDamaged
		}
		return int(ends[0]), nil
	}
	first := sort.Search(runEnds.Len(), func(run int) bool {
		e, _ := end(run) // the loop below meets any error again
		return e > w.first
	})
	codes, run := columnar.Alloc[int32](w.a, w.n), first
	for row := 0; row < w.n; run++ {
		e, err := end(run)
		if err != nil {
			return nil, err
		}
		for ; row < min(e-w.first, w.n); row++ {
			codes[row] = int32(run - first)
		}
	}
	values, err := m.Vector(w.a, t, w.data.Children()[1], first, run)
	if err != nil {
		return nil, err
	}
	return values.Take(w.a, codes), nil
}
