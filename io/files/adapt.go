package files

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/decimal"
	"github.com/glintdf/glint/internal/rescale"
	"github.com/glintdf/glint/io/internal/uuidtext"
	"github.com/glintdf/glint/io/table"
)

// An adapter reads a file's column as the table's type.
type adapter struct {
	// stored is what to ask the file for: its own type, less unwanted fields.
	stored, wanted *columnar.Type
	same           bool
	// allNull means that the file has no values for it.
	allNull bool
	// checksNull is for text that was null throughout when the table gave it another type.
	checksNull bool
	// absent, unless nil, is the value of a struct's field that the file lacks.
	absent *columnar.Vector
	// spellsUUIDs means that the file has their bytes.
	spellsUUIDs bool
	// children adapt a list's element or the wanted fields of a struct.
	children []*adapter
}

// newAdapter is given the table's type, of which wanted may lack fields. It
// returns nil if the file's type does not widen to it.
func newAdapter(file *columnar.Type, declared declaredType, wanted *columnar.Type) *adapter {
	logical := declared.logical
	d := &adapter{stored: file, wanted: wanted}
	switch {
	case file.Kind == columnar.KindVoid:
		d.allNull = true
	case file.Kind == columnar.KindString && declared.inferred && logical.Kind != file.Kind && !readsAs(file, logical):
		d.allNull, d.checksNull = true, true
	case file.Kind == columnar.KindBinary && declared.stored == table.UUID:
		d.spellsUUIDs = true
	case file.Kind != logical.Kind || !file.IsNested():
		if !readsAs(file, logical) {
			return nil
		}
	case file.Kind == columnar.KindStruct:
		places, stored := matchStored(declared.stored.Fields, file.Fields, declared.byID), columnar.Schema{}
		d.children = make([]*adapter, len(wanted.Fields))
		for i, inTable := range match(wanted.Fields, logical.Fields) {
			place := places[inTable]
			if place < 0 {
				d.children[i] = &adapter{absent: absentValue(declared.absent(declared.stored.Fields[inTable].ID), wanted.Fields[i].Type)}
				continue
			}
			if d.children[i] = newAdapter(file.Fields[place].Type, declared.field(inTable), wanted.Fields[i].Type); d.children[i] == nil {
				return nil
			}
			stored = append(stored, columnar.Field{Name: file.Fields[place].Name, Type: d.children[i].stored})
		}
		if len(stored) == 0 { // some field must be read to learn where the struct is null
			stored = file.Fields[:min(1, len(file.Fields))]
		}
		d.stored = columnar.Struct(stored...)
	default:
		element := newAdapter(file.Elem, declared.element(), wanted.Elem)
		if declared.byID && file.ElemID != 0 && declared.stored.ElemID != 0 && file.ElemID != declared.stored.ElemID { // The table has replaced the element.
			element = &adapter{stored: file.Elem, wanted: wanted.Elem, allNull: true}
		}
		if element == nil {
			return nil
		}
		d.children, d.stored = []*adapter{element}, &columnar.Type{Kind: file.Kind, Elem: element.stored}
	}
	// After renames, a file's field may have the name of another.
	d.same = d.stored.Equal(wanted) && !slices.ContainsFunc(d.children, func(child *adapter) bool { return !child.same })
	return d
}

// readsAs allows what merging does, and what Spark lets a stated schema say about
// values whose writer did not.
func readsAs(file, table *columnar.Type) bool {
	wider := widen(file, table)
	return wider != nil && wider.Equal(table) || file.IsTimestamp() && table.IsTimestamp() ||
		file.Kind == columnar.KindBinary && table.Kind == columnar.KindString ||
		file.IsInterval() && file.Kind == table.Kind
}

func (d *adapter) apply(a *columnar.Arena, v *columnar.Vector) (*columnar.Vector, error) {
	switch {
	case d.same:
		return v, nil
	case d.checksNull && hasValue(v):
		return nil, fmt.Errorf("it has text where the table has %v", d.wanted)
	case d.allNull:
		return columnar.Nulls(a, d.wanted, v.Len), nil
	case d.spellsUUIDs:
		return uuidtext.Spell(a, v, d.wanted)
	case d.relabels():
		return v.As(a, d.wanted), nil
	case !d.wanted.IsNested():
		return widenValues(a, v.Flatten(a), d.wanted)
	}
	v = v.Flatten(a)
	out, stored := a.Vector(*v), v.Children
	out.Type, out.Frozen, out.Children = d.wanted, false, a.Vectors(len(d.children))
	for i, child := range d.children {
		if child.absent != nil {
			out.Children[i] = child.absent.Repeat(a, 0, v.Len)
			continue
		}
		var err error
		if out.Children[i], err = child.apply(a, stored[0]); err != nil {
			return nil, err
		}
		stored = stored[1:]
	}
	return out, nil
}

func hasValue(v *columnar.Vector) bool {
	for row := range v.Len {
		if !v.IsNull(row) {
			return true
		}
	}
	return false
}

// relabels reports whether the stored values are already those that are wanted.
func (d *adapter) relabels() bool {
	return !d.wanted.IsNested() && d.stored.Kind != columnar.KindVoid &&
		d.stored.Storage() == d.wanted.Storage() && d.stored.Scale == d.wanted.Scale && d.stored.IsNanoTimestamp() == d.wanted.IsNanoTimestamp()
}

// widenValues converts a flat vector of numbers, dates or timestamps.
func widenValues(a *columnar.Arena, v *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
	if t.IsTimestamp() {
		return toTimestamps(a, v, t)
	}
	out := columnar.New(a, t, v.Len)
	out.Valid = v.Valid
	switch {
	case t.Kind == columnar.KindDouble:
		return out, toDoubles(a, out, v)
	case t.Storage() == columnar.StoreInt128:
		wide, factor := columnar.Values[decimal.Int128](out), decimal.Pow10(t.Scale-v.Type.Scale)
		for i, x := range int128s(a, v) {
			wide[i] = x.Mul(factor)
		}
	case t.Storage() == columnar.StoreInt64:
		scaleInto(columnar.Values[int64](out), v.Int64s(a), decimal.Pow10(t.Scale-v.Type.Scale).Int64())
	case t.Storage() == columnar.StoreInt32:
		scaleInto(columnar.Values[int32](out), v.Int64s(a), 1)
	default:
		scaleInto(columnar.Values[int16](out), v.Int64s(a), 1)
	}
	return out, nil
}

func toTimestamps(a *columnar.Arena, v *columnar.Vector, t *columnar.Type) (*columnar.Vector, error) {
	counts := rescale.Counts{Unit: cmp.Or(rescale.Unit(v.Type), rescale.Day), Truncate: true}
	out, err := counts.Read(a, v.Int64s(a), v.Valid, t)
	if err != nil {
		return nil, err
	}
	return out.Masked(a, v.Valid), nil
}

func scaleInto[T columnar.Integer](out []T, values []int64, factor int64) {
	for i, x := range values {
		out[i] = T(x * factor)
	}
}

func int128s(a *columnar.Arena, v *columnar.Vector) []decimal.Int128 {
	if v.Type.Storage() != columnar.StoreInt128 {
		narrow := columnar.Of(a, columnar.Decimal(columnar.MaxNarrowPrecision, 0), v.Int64s(a))
		v = narrow.Widen(a, columnar.Decimal(columnar.MaxPrecision, 0))
	}
	return columnar.Values[decimal.Int128](v)
}

// toDoubles refuses an integer that would change, such as a long identifier.
func toDoubles(a *columnar.Arena, out, v *columnar.Vector) error {
	doubles := columnar.Values[float64](out)
	switch v.Type.Kind {
	case columnar.KindFloat:
		for i, x := range columnar.Values[float32](v) {
			doubles[i] = float64(x)
		}
	case columnar.KindDecimal:
		for i, x := range int128s(a, v) {
			doubles[i] = x.Float64(v.Type.Scale)
		}
	default:
		for i, x := range v.Int64s(a) {
			if doubles[i] = float64(x); (int64(doubles[i]) != x || x == math.MaxInt64) && !v.IsNull(i) {
				return fmt.Errorf("the table reads the column as double, which cannot hold %d exactly", x)
			}
		}
	}
	return nil
}
