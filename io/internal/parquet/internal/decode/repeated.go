package decode

import (
	"errors"
	"fmt"
	"math"

	"github.com/glintdf/glint/columnar"
	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/internal/simd"
)

const (
	peekedLevels = 16 << 10
	// maxBatchEntries bounds the list elements in one batch of one leaf.
	maxBatchEntries = 1 << 28
)

// nextEntries returns the repetition levels of the next entries, all from one
// page, that come before the given row. It returns none once that row is next.
func (c *chunk) nextEntries(end int64) ([]int32, error) {
	if len(c.peeked) == 0 {
		if c.left == 0 && c.unread <= 0 && c.row == end {
			return nil, nil
		}
		if err := c.peek(); err != nil {
			return nil, err
		}
	}
	n, starts := 0, int(end-c.row) // how many more rows may begin
	for _, level := range c.peeked {
		if starts -= columnar.Bit(level == 0); starts < 0 {
			break
		}
		n++
	}
	if c.row == 0 && c.peeked[0] != 0 {
		return nil, errors.New("the column begins in the middle of a row")
	}
	c.row = end - int64(max(starts, 0))
	entries := c.peeked[:n]
	c.peeked = c.peeked[n:]
	return entries, nil
}

func (c *chunk) peek() error {
	if err := c.needPage(); err != nil {
		return err
	}
	if err := c.load(); err != nil {
		return err
	}
	if c.peekBuffer == nil {
		c.peekBuffer = memory.Alloc[int32](peekedLevels)
	}
	c.peeked = c.peekBuffer[:min(c.left, peekedLevels)]
	return c.repetitions.Read(c.peeked)
}

// seekRepeated moves a leaf that is in a list to the start of a row.
func (c *chunk) seekRepeated(a *columnar.Arena, row int64) error {
	for c.row < row || len(c.peeked) == 0 || c.peeked[0] != 0 {
		entries, err := c.nextEntries(row)
		if err == nil {
			err = c.skipEntries(a, len(entries))
		}
		c.recycle()
		if err != nil || len(entries) == 0 {
			return err
		}
	}
	return nil
}

// readRepeated reads n rows from the given one, of a leaf that is in a list. A row
// may span pages, and only its levels tell where it ends.
func (c *chunk) readRepeated(a *columnar.Arena, first int64, n int) (out leafBatch, err error) {
	if err := c.seekRepeated(a, first); err != nil {
		return out, err
	}
	var parts []*columnar.Vector
	for {
		entries, err := c.nextEntries(first + int64(n))
		if err != nil || len(entries) == 0 {
			out.values = c.join(a, parts)
			return out, err
		}
		if len(out.repetitions) > maxBatchEntries {
			return out, fmt.Errorf("%d rows have more than the limit of %d list elements", n, maxBatchEntries)
		}
		valid, levels, err := c.readDefinitions(a, len(entries), true)
		if err != nil {
			return out, err
		}
		out.definitions = c.appendDefinitions(a, out.definitions, len(out.repetitions), levels, len(entries))
		out.repetitions = extend(a, out.repetitions, entries)
		count := len(entries)
		if valid != nil { // an empty or null list has an entry, but no element
			levels = columnar.Gather(a, levels, between(a, levels, c.node.Present, math.MaxInt32))
			count, valid = len(levels), atLeast(a, levels, c.node.Defined)
		}
		if count > 0 {
			part, err := c.readValues(a, count, valid, nil)
			if err != nil {
				return out, err
			}
			parts = append(parts, part)
		}
	}
}

// between returns the positions of the levels from least to greatest.
func between(a *columnar.Arena, levels []int32, least, greatest int32) []int32 {
	flags := columnar.Alloc[bool](a, len(levels))
	simd.Between32(flags, levels, least, greatest)
	return simd.TrueIndices(columnar.Alloc[int32](a, len(levels)), flags)
}
