package decode

import (
	"github.com/glintdf/glint/columnar"
)

// levelBytes is what decoding takes for each entry in a list besides its value: the
// levels, as they grow, and the positions that become offsets.
const levelBytes = 24

// entryBytes returns what one entry takes when decoded, without the page that it points to.
func (c *chunk) entryBytes() int64 {
	return int64(c.node.Type.Width() + levelBytes*columnar.Bit(c.node.Repetition > 0))
}

// DecodedBytes returns about what all of the open row group's rows would take, pages included.
func (c *Column) DecodedBytes() (bytes float64) {
	for _, chunk := range c.chunks {
		bytes += float64(max(chunk.described.Uncompressed, 0)) + float64(max(chunk.described.Values, 0))*float64(chunk.entryBytes())
	}
	return bytes
}

// Reach returns to, or an earlier row after from, so that a Read of those rows takes about a
// batch's bytes and one page however uneven they are. Like Read, it only moves forward.
func (c *Column) Reach(a *columnar.Arena, from, to int64) (_ int64, err error) {
	for _, chunk := range c.chunks {
		switch {
		case chunk.node.Repetition > 0:
			to, err = chunk.reachRepeated(a, from, to)
		case chunk.node.Type.Storage() == columnar.StoreView:
			to, err = chunk.reachFlat(from, to)
		}
		if err != nil {
			return 0, chunk.failed(err)
		}
	}
	return to, nil
}

// reachFlat stops at the end of the page that has the first row. It reads only headers.
func (c *chunk) reachFlat(from, to int64) (int64, error) {
	for {
		if err := c.needPage(); err != nil {
			return 0, err
		}
		end := c.row + int64(c.left)
		if end > from {
			return min(to, end), nil
		}
		c.row, c.left = end, 0
	}
}

// reachRepeated counts the rows that begin in the first row's page, within a batch's bytes.
func (c *chunk) reachRepeated(a *columnar.Arena, from, to int64) (int64, error) {
	if err := c.seekRepeated(a, from); err != nil {
		return 0, err
	}
	defer a.Release(a.Mark())
	entries := int(min(int64(c.left), max(1, a.Budget().BatchBytes/c.entryBytes())))
	levels, later := c.peeked, c.repetitions
	buffer, end := columnar.Alloc[int32](a, min(entries, peekedLevels)), from
	for {
		levels = levels[:min(len(levels), entries)]
		for _, level := range levels {
			end += int64(columnar.Bit(level == 0))
		}
		entries -= len(levels)
		if entries == 0 || end >= to {
			return max(from+1, min(end, to)), nil
		}
		levels = buffer[:min(entries, len(buffer))]
		if err := later.Read(levels); err != nil {
			return 0, err
		}
	}
}
