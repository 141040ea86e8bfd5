package meta

import (
	"fmt"

	"github.com/parquet-go/parquet-go/format"
)

// MaxPageSize is the size in bytes of the largest page that is read, compressed,
// decompressed or decoded. Writers aim at about 1 MiB, and DuckDB at 100.
const MaxPageSize = 1536 << 20

// A Page is the header of a dictionary page or of either kind of data page.
type Page struct {
	Type                     format.PageType
	HeaderSize               int
	Compressed, Uncompressed int
	CRC                      uint32
	HasCRC                   bool

	// Values counts nulls too.
	Values   int
	Encoding format.Encoding

	// A page of version 1 says how its levels are encoded.
	RepetitionEncoding, DefinitionEncoding format.Encoding
	// A page of version 2 keeps its levels uncompressed, and may its values too.
	RepetitionSize, DefinitionSize int
	Stored                         bool
}

// ParsePage decodes the header at the start of data.
func ParsePage(data []byte) (Page, error) {
	c := cursor{data: data}
	var p Page
	for f := (field{}); c.next(&f); {
		switch f.id {
		case 1:
			p.Type = format.PageType(c.int(f))
		case 2:
			p.Uncompressed = c.size(f)
		case 3:
			p.Compressed = c.size(f)
		case 4:
			p.CRC, p.HasCRC = uint32(c.int(f)), f.kind == typeInt32
		case 5, 7:
			if c.is(f, typeStruct) {
				c.pageV1(&p, f.id == 5)
			}
		case 8:
			if c.is(f, typeStruct) {
				c.pageV2(&p)
			}
		default:
			c.skip(f)
		}
	}
	if p.RepetitionSize+p.DefinitionSize > min(p.Compressed, p.Uncompressed) {
		c.fail(fmt.Errorf("levels of %d bytes overrun their page", p.RepetitionSize+p.DefinitionSize))
	}
	p.HeaderSize = c.at
	return p, c.err
}

func (c *cursor) size(f field) int {
	n := c.int(f)
	if n < 0 || n > MaxPageSize {
		c.fail(fmt.Errorf("a page size of %d is outside the limit of %d", n, MaxPageSize))
		return 0
	}
	return int(n)
}

// pageV1 also reads a dictionary's header, which starts alike.
func (c *cursor) pageV1(p *Page, hasLevels bool) {
	for f := (field{}); c.next(&f); {
		switch {
		case f.id == 1:
			p.Values = c.size(f)
		case f.id == 2:
			p.Encoding = format.Encoding(c.int(f))
		case f.id == 3 && hasLevels:
			p.DefinitionEncoding = format.Encoding(c.int(f))
		case f.id == 4 && hasLevels:
			p.RepetitionEncoding = format.Encoding(c.int(f))
		default:
			c.skip(f)
		}
	}
}

func (c *cursor) pageV2(p *Page) {
	for f := (field{}); c.next(&f); {
		switch f.id {
		case 1:
			p.Values = c.size(f)
		case 4:
			p.Encoding = format.Encoding(c.int(f))
		case 5:
			p.DefinitionSize = c.size(f)
		case 6:
			p.RepetitionSize = c.size(f)
		case 7:
			p.Stored = !c.bool(f)
		default:
			c.skip(f)
		}
	}
}
