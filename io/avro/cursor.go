package avro

import (
	"encoding/binary"
	"errors"
	"fmt"
	stdio "io"
	"slices"
)

// mostEntries bounds those of the arrays and maps in one record. Entries of nulls take no bytes, so a block's size does not.
const mostEntries = 1 << 24

var (
	errCutOff      = errors.New("a record is cut off")
	errLargeValue  = fmt.Errorf("a value is larger than %d MiB", mostBlockBytes>>20)
	errManyEntries = fmt.Errorf("a record has over %d entries in its arrays and maps", mostEntries)
)

// A cursor reads Avro's binary encoding. After an error it has no more data, and gives zeros.
type cursor struct {
	data    []byte
	pos     int
	entries int
	err     error
	// rest, unless nil, has what follows the data, which is then a buffer that has dropped so many bytes.
	rest    stdio.Reader
	dropped int
}

func (c *cursor) offset() int { return c.dropped + c.pos }

// has reports whether so many bytes follow, and fetches them if need be. That ends the life of those taken earlier.
func (c *cursor) has(n int64) bool {
	for uint64(n) > uint64(len(c.data)-c.pos) {
		if c.rest == nil {
			return false
		}
		if uint64(n) > mostBlockBytes {
			c.fail(errLargeValue)
			return false
		}
		kept := copy(c.data, c.data[c.pos:])
		c.data = slices.Grow(c.data[:kept], int(morselBytes))
		c.dropped, c.pos = c.offset(), 0
		fetched, err := c.rest.Read(c.data[kept:cap(c.data)])
		c.data = c.data[:kept+fetched]
		if errors.Is(err, stdio.EOF) {
			c.rest = nil
		} else if err != nil {
			c.fail(err)
		}
	}
	return true
}

func (c *cursor) fail(err error) {
	if c.err == nil {
		c.err = err
	}
	c.pos, c.rest = len(c.data), nil
}

func (c *cursor) long() int64 {
	if pos := c.pos; pos < len(c.data) && c.data[pos] < 0x80 {
		c.pos++
		b := int64(c.data[pos])
		return b>>1 ^ -(b & 1)
	}
	if c.rest != nil {
		c.has(binary.MaxVarintLen64) // or as many as there are
	}
	x, size := binary.Varint(c.data[c.pos:])
	if size <= 0 {
		c.fail(errCutOff)
		return 0
	}
	c.pos += size
	return x
}

// take returns the next bytes, or nil if there are not so many.
func (c *cursor) take(n int64) []byte {
	if uint64(n) > uint64(len(c.data)-c.pos) && !c.has(n) {
		c.fail(errCutOff)
		return nil
	}
	c.pos += int(n)
	return c.data[c.pos-int(n) : c.pos]
}

func (c *cursor) bytes() []byte { return c.take(c.long()) }

// index reads the number of one of so many branches or symbols, or returns -1.
func (c *cursor) index(choices int) int {
	i := c.long()
	if uint64(i) >= uint64(choices) || c.err != nil {
		c.fail(fmt.Errorf("a record names choice %d of a union or an enum that has %d", i, choices))
		return -1
	}
	return int(i)
}

// run returns the number of entries in the next run of an array or a map, or 0 at its end.
func (c *cursor) run() int {
	n := c.long()
	if n < 0 {
		n = -n
		c.long() // the run's size in bytes
	}
	if uint64(n) > uint64(mostEntries-c.entries) {
		c.fail(errManyEntries)
		return 0
	}
	c.entries += int(n)
	return int(n)
}

// eachEntry calls read for each entry of an array or a map.
func (c *cursor) eachEntry(read decoder) {
	for n := c.run(); n > 0; n = c.run() {
		for ; n > 0 && c.err == nil; n-- {
			read(c)
		}
	}
}

// skipLong also passes over a number that is too large, so that a field which is not read cannot fail a query.
func (c *cursor) skipLong() {
	for range binary.MaxVarintLen64 {
		if next := c.take(1); next == nil || next[0] < 0x80 {
			return
		}
	}
	c.fail(errors.New("a number has too many bytes"))
}
