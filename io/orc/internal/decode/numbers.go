package decode

import (
	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/columnar/temporal"
	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/io/orc/internal/meta"
	"github.com/glintdf/glint/io/orc/internal/rle"
	"github.com/glintdf/glint/io/orc/internal/stream"
)

func openIntegers[T rle.Integer](d *rle.Decoder[T], s source, kind meta.StreamKind, sign rle.Signedness) {
	s.open(&d.Stream, kind)
	rle.OpenIntegers(d, s.IsVersion2, sign)
}

func openBytes(d *rle.Decoder[int8], s source) {
	s.open(&d.Stream, meta.Data)
	rle.OpenBytes(d)
}

type booleans struct{ data rle.Booleans }

func (b *booleans) open(s source) ([]seeker, error) {
	s.open(&b.data.Bytes.Stream, meta.Data)
	b.data.Open()
	return []seeker{&b.data}, nil
}

func (b *booleans) read(a *columnar.Arena, n int, selection []int32) (*columnar.Vector, error) {
	bits, err := b.data.Read(a, n)
	if err != nil {
		return nil, err
	}
	values := columnar.Alloc[bool](a, n)
	for i := range values {
		values[i] = bits.Get(i)
	}
	return selected(a, columnar.Of(a, columnar.Boolean, values), selection), nil
}

func (b *booleans) skip(_ *columnar.Arena, n int) error { return b.data.Skip(n) }
func (b *booleans) width() int64                        { return 1 }

type tinyInts struct{ data rle.Decoder[int8] }

func (t *tinyInts) open(s source) ([]seeker, error) {
	openBytes(&t.data, s)
	return []seeker{&t.data}, nil
}

func (t *tinyInts) read(a *columnar.Arena, n int, selection []int32) (*columnar.Vector, error) {
	values, err := t.data.Read(n)
	if err != nil {
		return nil, err
	}
	return selected(a, columnar.Of(a, columnar.TinyInt, values), selection), nil
}

func (t *tinyInts) skip(_ *columnar.Arena, n int) error { return t.data.Skip(n) }
func (t *tinyInts) width() int64                        { return 1 }

// integers reads any type that is stored as T.
type integers[T rle.Integer] struct {
	typ  *columnar.Type
	data rle.Decoder[T]
}

func (c *integers[T]) open(s source) ([]seeker, error) {
	openIntegers(&c.data, s, meta.Data, rle.Signed)
	return []seeker{&c.data}, nil
}

// readSelected returns the selected of a decoder's next n values.
func readSelected[T rle.Integer](a *columnar.Arena, d *rle.Decoder[T], n int, selection []int32) ([]T, error) {
	values, err := d.Read(n)
	if err != nil || selection == nil {
		return values, err
	}
	return columnar.Gather(a, values, selection), nil
}

func (c *integers[T]) read(a *columnar.Arena, n int, selection []int32) (*columnar.Vector, error) {
	values, err := readSelected(a, &c.data, n, selection)
	if err != nil {
		return nil, err
	}
	return columnar.Of(a, c.typ, values), nil
}

func (c *integers[T]) skip(_ *columnar.Arena, n int) error { return c.data.Skip(n) }
func (c *integers[T]) width() int64                        { return 8 }

type smallInts struct{ integers[int32] }

func (c *smallInts) read(a *columnar.Arena, n int, selection []int32) (*columnar.Vector, error) {
	wide, err := readSelected(a, &c.data, n, selection)
	if err != nil {
		return nil, err
	}
	values := columnar.Alloc[int16](a, len(wide))
	for i, x := range wide {
		values[i] = int16(x)
	}
	return columnar.Of(a, columnar.SmallInt, values), nil
}

type dates struct {
	integers[int32]
	julian bool
}

func (d *dates) open(s source) ([]seeker, error) {
	d.julian = s.stripe.File.Julian
	return d.integers.open(s)
}

func (d *dates) read(a *columnar.Arena, n int, selection []int32) (*columnar.Vector, error) {
	days, err := readSelected(a, &d.data, n, selection)
	if err != nil {
		return nil, err
	}
	if d.julian && len(days) > 0 {
		if least, _ := simd.MinMax32(days); least < temporal.FirstGregorianDay {
			temporal.RebaseJulian(days, 1)
		}
	}
	return columnar.Of(a, columnar.Date, days), nil
}

type floats struct {
	typ  *columnar.Type
	data stream.Reader
}

func (f *floats) open(s source) ([]seeker, error) {
	s.open(&f.data, meta.Data)
	return []seeker{&f.data}, nil
}

func (f *floats) read(a *columnar.Arena, n int, selection []int32) (*columnar.Vector, error) {
	stored, err := f.data.Take(n * f.typ.Width())
	if err != nil {
		return nil, err
	}
	v := columnar.New(a, f.typ, n)
	copy(v.Data, stored) // which may not be aligned
	return selected(a, v, selection), nil
}

func (f *floats) skip(_ *columnar.Arena, n int) error { return f.data.Skip(n * f.typ.Width()) }
func (f *floats) width() int64                        { return 8 }
