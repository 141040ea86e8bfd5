package decode

import (
	"errors"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io/internal/parquet/internal/rle"
)

// A dictionary is a chunk's first page, which is decoded only once a page needs it.
//
// One of strings is frozen, so that operators can cache what they compute from
// it. One of numbers is never handed on, and lies in a recycled buffer.
type dictionary struct {
	page   pages // stopped at the dictionary's header
	found  bool
	buffer []byte

	entries *columnar.Vector
	// withNull is the strings and one null after them. Once a chunk has shown a
	// null it keeps to this, so that caches see no more than two dictionaries.
	withNull *columnar.Vector
}

func (d *dictionary) note(p *pages) {
	d.page, d.found = *p, true
	d.page.ahead = nil
}

func (d *dictionary) load(c *chunk) (*columnar.Vector, error) {
	if d.entries != nil {
		return d.entries, nil
	}
	if !d.found {
		return nil, errors.New("the page needs a dictionary, and there is none")
	}
	header, leaf := &d.page.header, c.node.Leaf
	if header.Encoding != format.Plain && header.Encoding != olderDictionary || header.Values > mostPlainValues(leaf, header.Uncompressed) {
		return nil, errors.New("the dictionary's header is invalid")
	}
	isText := leaf.Type.Storage() == columnar.StoreView
	var data []byte
	if isText {
		data = make([]byte, header.Uncompressed, header.Uncompressed+rle.Padding)
	} else {
		d.buffer = padded(header.Uncompressed)
		data = d.buffer
	}
	d.page.ahead, d.page.aheadAt = c.pages.ahead, c.pages.aheadAt
	if err := d.page.readBody(data); err != nil {
		return nil, fmt.Errorf("dictionary: %w", err)
	}
	entries, err := plainValues(leaf, data).take(nil, header.Values, nil)
	if err == nil {
		entries, err = leaf.Convert(nil, entries)
	}
	if err != nil {
		return nil, fmt.Errorf("dictionary: %w", err)
	}
	d.entries, entries.Frozen = entries, isText
	if isText {
		entries.LongestText = int32(entries.MeasureLongestText())
	}
	return entries, nil
}

// mask makes the rows of a newly decoded dictionary vector null where valid is off.
func (d *dictionary) mask(a *columnar.Arena, v *columnar.Vector, valid columnar.Bitmap) {
	if valid != nil {
		null := d.entries.Len
		if d.withNull == nil {
			views := append(slices.Clip(columnar.Values[columnar.View](d.entries)), columnar.View{})
			d.withNull = textVector(nil, v.Type, views, d.entries.Buffers)
			d.withNull.SetNull(nil, null)
			d.withNull.Frozen, d.withNull.LongestText = true, d.entries.LongestText
		}
		for _, row := range valid.Indices(a, v.Len, false) {
			v.Codes[row] = int32(null)
		}
	}
	if d.withNull != nil {
		v.Base = d.withNull
	}
}

func (d *dictionary) size() int64 {
	if d.entries == nil {
		return 0
	}
	return d.entries.Size() * int64(1+columnar.Bit(d.withNull != nil))
}

func (d *dictionary) release() {
	memory.Free(d.buffer)
	*d = dictionary{}
}
