package decode

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
	"github.com/glintdf/glint/io/internal/parquet/internal/rle"
	"github.com/glintdf/glint/io/internal/parquet/internal/schema"
)

// A chunk reads one leaf of one row group, forwards. It counts in entries: an
// entry is a value, a null or an empty list, and outside lists a row.
type chunk struct {
	node       *schema.Node
	pages      pages
	dictionary dictionary
	described  *meta.Chunk
	shared     *SharedPages // nil unless other workers read the row group too
	loaded     int64        // bytes that this chunk has added to shared

	row    int64 // the next to be read
	unread int64 // entries in later pages
	left   int   // entries in this one

	// The rest describes the current page once it is loaded.
	values                   values
	repetitions, definitions rle.Decoder
	allDefined               bool
	// peeked is the repetition levels that were decoded to find a row's end.
	peeked, peekBuffer []int32

	// buffers are the current page's, after the first retired ones, which earlier
	// pages of this batch still point to.
	buffers [][]byte
	retired int
}

func (c *chunk) open(file File, described *meta.Chunk, shared *SharedPages) {
	c.described, c.shared, c.loaded = described, shared, 0
	c.dictionary.release()
	c.pages.open(file, described)
	c.row, c.unread, c.left, c.values, c.peeked = 0, described.Values, 0, nil, nil
	c.retired = len(c.buffers)
}

func (c *chunk) close() {
	c.dictionary.release()
	c.retired = len(c.buffers)
	c.recycle()
	memory.Free(c.pages.ahead)
	memory.Free(c.peekBuffer)
	c.pages.ahead, c.peekBuffer = nil, nil
}

func (c *chunk) size() int64 {
	size := c.dictionary.size() + int64(cap(c.pages.ahead)) + c.loaded
	for _, buffer := range c.buffers {
		size += int64(cap(buffer))
	}
	return size
}

// borrow returns a buffer that lasts as long as the current page is in use.
func (c *chunk) borrow(n int) []byte {
	c.buffers = append(c.buffers, padded(n))
	return c.buffers[len(c.buffers)-1]
}

// recycle frees the pages before the current one.
func (c *chunk) recycle() {
	for _, buffer := range c.buffers[:c.retired] {
		memory.Free(buffer)
	}
	c.buffers, c.retired = slices.Delete(c.buffers, 0, c.retired), 0
}

// failed says where in the file an error arose.
func (c *chunk) failed(err error) error {
	return fmt.Errorf("column %s, page at byte %d: %w", c.node.Leaf, c.pages.at, err)
}

// needPage moves on to a page with entries left, reading only its header.
func (c *chunk) needPage() error {
	for c.left == 0 {
		if c.unread <= 0 {
			return errors.New("the column has fewer rows than its row group")
		}
		if err := c.pages.advance(); err != nil {
			return err
		}
		c.values, c.retired = nil, len(c.buffers)
		switch header := &c.pages.header; header.Type {
		case format.DictionaryPage:
			if c.dictionary.found {
				return errors.New("the column has a second dictionary")
			}
			c.dictionary.note(&c.pages)
		case format.DataPage, format.DataPageV2:
			c.left = header.Values
			c.unread -= int64(c.left)
		default: // an index page
		}
	}
	return nil
}

func (c *chunk) body() ([]byte, error) {
	header := &c.pages.header
	if c.shared != nil && int64(header.Values) == c.described.Values {
		if data := c.shared.get(c.described, &c.loaded); data != nil && c.unread == 0 {
			return data, nil
		}
	}
	data := c.borrow(header.Uncompressed)
	return data, c.pages.readBody(data)
}

// load decompresses the current page, unless that has been done.
func (c *chunk) load() (err error) {
	if c.values != nil {
		return nil
	}
	header, node := &c.pages.header, c.node
	data, err := c.body()
	if err != nil {
		return err
	}
	if header.Type == format.DataPageV2 {
		levels := header.RepetitionSize + header.DefinitionSize
		c.repetitions = rle.New(data[:header.RepetitionSize], bits.Len32(uint32(node.Repetition)))
		c.definitions = rle.New(data[header.RepetitionSize:levels], bits.Len32(uint32(node.Defined)))
		data = data[levels:]
	} else {
		if c.repetitions, data, err = c.cutLevels(header.RepetitionEncoding, node.Repetition, data, c.left); err != nil {
			return err
		}
		if c.definitions, data, err = c.cutLevels(header.DefinitionEncoding, node.Defined, data, c.left); err != nil {
			return err
		}
	}
	c.allDefined = node.Defined == 0 || c.definitions.Repeats(node.Defined, c.left)
	c.values, err = c.openValues(header.Encoding, data, c.left)
	return err
}

// readDefinitions consumes the definition levels of the page's next n entries. It
// returns which entries have a value and, if asked, the levels; nils if all do.
func (c *chunk) readDefinitions(a *columnar.Arena, n int, keepLevels bool) (valid columnar.Bitmap, levels []int32, err error) {
	c.left -= n
	switch {
	case c.allDefined:
		return nil, nil, nil
	case c.definitions.Repeats(c.node.Defined, n):
		return nil, nil, c.definitions.Skip(n)
	case c.node.Defined == 1 && !keepLevels:
		valid = columnar.Zeros[uint64](a, columnar.BitmapWords(n)+1)
		return valid, nil, c.definitions.ReadBits(valid, n)
	default:
		levels, err = takeRuns(a, &c.definitions, n, nil)
		return atLeast(a, levels, c.node.Defined), levels, err
	}
}

// skipEntries passes over n entries of the loaded page.
func (c *chunk) skipEntries(a *columnar.Arena, n int) error {
	const step = 8 << 10
	for mark := a.Mark(); n > 0; n -= step {
		count := min(n, step)
		valid, _, err := c.readDefinitions(a, count, false)
		if valid != nil {
			count = valid.Count(count)
		}
		if err == nil {
			err = c.values.skip(count)
		}
		if a.Release(mark); err != nil {
			return err
		}
	}
	return nil
}

// readValues returns n rows, or only those in picks. The valid ones are the page's
// next values.
func (c *chunk) readValues(a *columnar.Arena, n int, valid columnar.Bitmap, picks []int32) (*columnar.Vector, error) {
	rows := n
	if picks != nil {
		rows = len(picks)
	}
	if valid != nil {
		switch count := valid.Count(n); {
		case count == 0:
			return columnar.Nulls(a, c.node.Type, rows), nil
		case count == n:
			valid = nil
		case picks == nil:
			picks, n = rank(a, valid, n, count), count
		default:
			picks, valid = rankPicked(a, valid, n, picks)
			n = count
		}
	}
	v, err := c.values.take(a, n, picks)
	if _, coded := c.values.(*codedValues); err == nil && !coded {
		v, err = c.node.Leaf.Convert(a, v)
	}
	switch {
	case err != nil:
		return nil, err
	case v.Form == columnar.Dictionary:
		c.dictionary.mask(a, v, valid)
	default:
		v.Valid = v.Valid.And(a, valid, rows)
	}
	return v, nil
}

// join returns the parts of a batch that came from successive pages.
func (c *chunk) join(a *columnar.Arena, parts []*columnar.Vector) *columnar.Vector {
	switch len(parts) {
	case 0:
		return columnar.Nulls(a, c.node.Type, 0)
	case 1:
		return parts[0]
	}
	n := 0
	for _, part := range parts {
		if n += part.Len; part.Form != columnar.Dictionary {
			return columnar.Concat(a, c.node.Type, parts)
		}
	}
	codes := columnar.Alloc[int32](a, n)[:0]
	for _, part := range parts {
		codes = append(codes, part.Codes...)
	}
	return columnar.NewDictionary(a, parts[len(parts)-1].Base, codes) // the latest has every entry
}
