package decode

import (
	"errors"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/simd"
	"github.com/glintdf/glint/io/orc/internal/meta"
	"github.com/glintdf/glint/io/orc/internal/rle"
	"github.com/glintdf/glint/io/orc/internal/stream"
)

const viewSize = 16

var (
	errBadLength = errors.New("a length is out of range")
	errBadCode   = errors.New("a value is not in its dictionary")
)

// sumLengths returns the sum of those of strings or lists.
func sumLengths(lengths []int64) (sum int64, err error) {
	var all uint64
	for _, length := range lengths {
		sum += length
		all |= uint64(length)
	}
	if all>>31 != 0 {
		return 0, errBadLength
	}
	return sum, nil
}

// readLengths returns a decoder's next n lengths, and their sum.
func readLengths(d *rle.Decoder[int64], n int) (lengths []int64, sum int64, err error) {
	if lengths, err = d.Read(n); err != nil {
		return nil, 0, err
	}
	sum, err = sumLengths(lengths)
	return lengths, sum, err
}

// peekLengths returns the sum of a decoder's next n lengths, or of all that are left.
func peekLengths(d *rle.Decoder[int64], n int) (sum int64, err error) {
	lengths, err := d.Peek(n)
	if err != nil {
		return 0, err
	}
	return sumLengths(lengths)
}

// plainTexts are strings one after another, and their lengths.
type plainTexts struct {
	bytes   stream.Reader
	lengths rle.Decoder[int64]
}

func (p *plainTexts) open(s source, kind meta.StreamKind) {
	s.open(&p.bytes, kind)
	openIntegers(&p.lengths, s, meta.Length, rle.Unsigned)
}

// read returns views into the stream's own memory, after room for so many more.
func (p *plainTexts) read(a *columnar.Arena, t *columnar.Type, n, spare int) (*columnar.Vector, error) {
	lengths, size, err := readLengths(&p.lengths, n)
	if err != nil {
		return nil, err
	}
	if size > stream.MostBytes {
		return nil, errBadLength
	}
	if size == 0 {
		return columnar.Of(a, t, columnar.Zeros[columnar.View](a, n+spare)), nil
	}
	bytes, err := p.bytes.Take(int(size))
	if err != nil {
		return nil, err
	}
	padded := bytes[:len(bytes)+viewSize]
	views, offset := columnar.Alloc[columnar.View](a, n+spare), 0
	for i, length := range lengths {
		views[i] = columnar.PaddedViewOf(padded, offset, int(length))
		offset += int(length)
	}
	clear(views[n:])
	v := columnar.Of(a, t, views)
	v.Buffers = [][]byte{padded}
	return v, nil
}

// texts reads strings or binary values, which each stripe stores plainly or by a dictionary.
type texts struct {
	typ    *columnar.Type
	source source
	plain  plainTexts
	codes  rle.Decoder[int32]
	// dictionary is nil until it is needed. If the column has nulls, it ends with one.
	dictionary *columnar.Vector
}

func (t *texts) open(s source) ([]seeker, error) {
	t.source, t.dictionary = s, nil
	if s.HasDictionary {
		openIntegers(&t.codes, s, meta.Data, rle.Unsigned)
		return []seeker{&t.codes}, nil
	}
	t.plain.open(s, meta.Data)
	return []seeker{&t.plain.bytes, &t.plain.lengths}, nil
}

func (t *texts) readDictionary() (*columnar.Vector, error) {
	s := t.source
	if s.DictionarySize > stream.MostBytes/viewSize {
		return nil, errBadLength
	}
	var entries plainTexts
	entries.open(s, meta.DictionaryData)
	size, nulls := int(s.DictionarySize), columnar.Bit(s.Streams[meta.Present].Size > 0)
	v, err := entries.read(nil, t.typ, size, nulls)
	if err != nil {
		return nil, err
	}
	if nulls > 0 {
		v.SetNull(nil, size)
	}
	v.Frozen = true
	return v, nil
}

func (t *texts) read(a *columnar.Arena, n int, selection []int32) (*columnar.Vector, error) {
	if !t.source.HasDictionary {
		v, err := t.plain.read(a, t.typ, n, 0)
		if err != nil {
			return nil, err
		}
		return selected(a, v, selection), nil
	}
	var err error
	if t.dictionary, err = t.source.stripe.shared[t.source.id].dictionary.get(t.readDictionary); err != nil {
		return nil, err
	}
	codes, err := readSelected(a, &t.codes, n, selection)
	if err != nil {
		return nil, err
	}
	if len(codes) > 0 {
		if least, greatest := simd.MinMax32(codes); least < 0 || int64(greatest) >= t.source.DictionarySize {
			return nil, errBadCode
		}
	}
	return columnar.NewDictionary(a, t.dictionary, codes), nil
}

func (t *texts) skip(_ *columnar.Arena, n int) error {
	if t.source.HasDictionary {
		return t.codes.Skip(n)
	}
	_, size, err := readLengths(&t.plain.lengths, n)
	if err != nil {
		return err
	}
	return t.plain.bytes.Skip(int(size))
}

func (t *texts) width() int64 {
	if t.source.HasDictionary {
		return 4
	}
	return 0
}

func (t *texts) weigh(n int, _ int64) (int64, error) {
	size, err := peekLengths(&t.plain.lengths, n)
	return int64(n)*viewSize + size, err
}
