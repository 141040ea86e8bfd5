package decode

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/io/internal/parquet/internal/rle"
)

var errShortPage = errors.New("the page has fewer values than its header says")

// values are those of a page that are not null, in order.
type values interface {
	// take consumes n values and returns those at the given positions among them,
	// or all if picks is nil. The result may share the page's memory.
	take(a *columnar.Arena, n int, picks []int32) (*columnar.Vector, error)
	skip(n int) error
}

func pick(a *columnar.Arena, v *columnar.Vector, picks []int32) *columnar.Vector {
	if picks == nil {
		return v
	}
	return v.Take(a, picks)
}

// fixedValues are numbers, which are used where they lie, or byte arrays of one length.
type fixedValues struct {
	typ   *columnar.Type
	width int
	data  []byte
}

func (f *fixedValues) skip(n int) error {
	if n*f.width > len(f.data) {
		return errShortPage
	}
	f.data = f.data[n*f.width:]
	return nil
}

func (f *fixedValues) take(a *columnar.Arena, n int, picks []int32) (*columnar.Vector, error) {
	data := f.data
	if err := f.skip(n); err != nil {
		return nil, err
	}
	if f.typ.Storage() != columnar.StoreView {
		return pick(a, a.Vector(columnar.Vector{Type: f.typ, Len: n, Data: data[:n*f.width]}), picks), nil
	}
	if picks == nil {
		picks = a.Sequence(0, n)
	}
	views := columnar.Alloc[columnar.View](a, len(picks))
	padded := slices.Grow(data, columnar.MaxInline)[:len(data)+columnar.MaxInline] // which a page is already
	for i, at := range picks {
		views[i] = columnar.PaddedViewOf(padded, int(at)*f.width, f.width)
	}
	return textVector(a, f.typ, views, [][]byte{data}), nil
}

// shortDecimals are big-endian integers of up to eight bytes.
type shortDecimals struct{ fixedValues }

func (s *shortDecimals) take(a *columnar.Arena, n int, picks []int32) (*columnar.Vector, error) {
	const wordBytes = 8
	data := slices.Grow(s.data, wordBytes)[:len(s.data)+wordBytes]
	if err := s.skip(n); err != nil {
		return nil, err
	}
	if picks == nil {
		picks = a.Sequence(0, n)
	}
	unscaled, width := columnar.Alloc[int64](a, len(picks))[:len(picks)], s.width
	unused := uint(64-8*width) & 63
	for i, at := range picks {
		start := int(at) * width
		unscaled[i] = int64(binary.BigEndian.Uint64(data[start:start+wordBytes])) >> unused
	}
	return columnar.Of(a, s.typ, unscaled), nil
}

func textVector(a *columnar.Arena, t *columnar.Type, views []columnar.View, buffers [][]byte) *columnar.Vector {
	v := columnar.Of(a, t, views)
	v.Buffers = slices.Clip(buffers)
	return v
}

// plainText is byte arrays that each follow their length.
type plainText struct {
	typ     *columnar.Type
	buffers [1][]byte // the page
	at      int
}

// padded returns the page with the spare bytes after it.
func (p *plainText) padded() []byte { return p.buffers[0][:len(p.buffers[0])+rle.Padding] }

// walk consumes len(starts) values and notes where each begins.
func (p *plainText) walk(starts []int32) error {
	data, at := p.buffers[0], p.at
	for i := range starts {
		if at+4 > len(data) {
			return errShortPage
		}
		starts[i] = int32(at + 4)
		at += 4 + int(binary.LittleEndian.Uint32(data[at:at+4]))
	}
	if p.at = at; at > len(data) {
		return errShortPage
	}
	return nil
}

func (p *plainText) skip(n int) error {
	var starts [512]int32
	for ; n > 0; n -= len(starts) {
		if err := p.walk(starts[:min(n, len(starts))]); err != nil {
			return err
		}
	}
	return nil
}

func (p *plainText) take(a *columnar.Arena, n int, picks []int32) (*columnar.Vector, error) {
	if picks == nil {
		return p.takeAll(a, n)
	}
	if len(picks) > n { // as when nulls are spread among the values
		all, err := p.takeAll(a, n)
		if err != nil {
			return nil, err
		}
		return all.Take(a, picks), nil
	}
	starts := columnar.Alloc[int32](a, n)
	if err := p.walk(starts); err != nil {
		return nil, err
	}
	data, views := p.padded(), columnar.Alloc[columnar.View](a, len(picks))
	for i, at := range picks {
		start := int(starts[at])
		views[i] = columnar.PaddedViewOf(data, start, int(binary.LittleEndian.Uint32(data[start-4:])))
	}
	return textVector(a, p.typ, views, p.buffers[:]), nil
}

func (p *plainText) takeAll(a *columnar.Arena, n int) (*columnar.Vector, error) {
	views := columnar.Alloc[columnar.View](a, n)
	if p.at = viewAll(views, p.padded(), p.at); uint(p.at) > uint(len(p.buffers[0])) {
		return nil, errShortPage
	}
	return textVector(a, p.typ, views, p.buffers[:]), nil
}

// viewAll makes each view while it waits for the next length to load. It returns where it stopped.
func viewAll(views []columnar.View, padded []byte, at int) int {
	padded = slices.Clip(padded)
	for i := range views {
		if uint(at) > uint(len(padded)-rle.Padding) {
			break
		}
		length := int(binary.LittleEndian.Uint32(padded[at : at+4]))
		views[i] = columnar.PaddedViewOf(padded, at+4, length)
		at += 4 + length
	}
	return at
}

// offsetText is byte arrays one after another, between offsets.
type offsetText struct {
	typ     *columnar.Type
	buffers [1][]byte
	offsets []uint32
}

func (o *offsetText) skip(n int) error {
	if n >= len(o.offsets) {
		return errShortPage
	}
	o.offsets = o.offsets[n:]
	return nil
}

func (o *offsetText) take(a *columnar.Arena, n int, picks []int32) (*columnar.Vector, error) {
	offsets := o.offsets
	if err := o.skip(n); err != nil {
		return nil, err
	}
	if picks == nil {
		picks = a.Sequence(0, n)
	}
	views := columnar.Alloc[columnar.View](a, len(picks))
	for i, at := range picks {
		views[i] = columnar.ViewOf(o.buffers[0], 0, int(offsets[at]), int(offsets[at+1]-offsets[at]))
	}
	return textVector(a, o.typ, views, o.buffers[:]), nil
}

// takeRuns is take for the integers of a run-length decoder.
func takeRuns(a *columnar.Arena, runs *rle.Decoder, n int, picks []int32) ([]int32, error) {
	const sparse = 12 // values for each pick, from which unpacking the picks alone is faster
	if picks != nil && sparse*len(picks) < n && slices.IsSorted(picks) {
		picked := columnar.Alloc[int32](a, len(picks))
		return picked, runs.ReadPicked(picked, n, picks)
	}
	all := columnar.Alloc[int32](a, n)
	if err := runs.Read(all); err != nil || picks == nil {
		return all, err
	}
	return columnar.Gather(a, all, picks), nil
}

type booleans struct {
	typ  *columnar.Type
	bits rle.Decoder
}

func (b *booleans) skip(n int) error { return b.bits.Skip(n) }

func (b *booleans) take(a *columnar.Arena, n int, picks []int32) (*columnar.Vector, error) {
	bits, err := takeRuns(a, &b.bits, n, picks)
	flags := columnar.Alloc[bool](a, len(bits))
	simd.Between32(flags, bits, 1, 1)
	return columnar.Of(a, b.typ, flags), err
}

// codedValues are positions in a dictionary. Strings stay in that form.
type codedValues struct {
	dictionary *columnar.Vector
	codes      rle.Decoder
}

func (c *codedValues) skip(n int) error { return c.codes.Skip(n) }

func (c *codedValues) take(a *columnar.Arena, n int, picks []int32) (*columnar.Vector, error) {
	codes, err := takeRuns(a, &c.codes, n, picks)
	if err != nil {
		return nil, err
	}
	if !simd.AllBelow(codes, int32(c.dictionary.Len)) {
		return nil, errors.New("a value points outside the dictionary")
	}
	if c.dictionary.Frozen {
		return columnar.NewDictionary(a, c.dictionary, codes), nil
	}
	return c.dictionary.Take(a, codes), nil
}
