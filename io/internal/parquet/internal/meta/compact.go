package meta

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go/encoding/thrift"
)

// The type codes of Thrift's compact protocol.
const (
	typeStop = iota
	typeTrue
	typeFalse
	typeByte
	typeInt16
	typeInt32
	typeInt64
	typeDouble
	typeBinary
	typeList
	typeSet
	typeMap
	typeStruct
	typeUUID
)

// maxDepth is far above the nesting of any structure that Parquet defines.
const maxDepth = 32

// ErrTruncated means that the bytes ended in the middle of a structure.
var ErrTruncated = errors.New("metadata is cut short")

// A cursor reads the compact protocol. After an error every read gives zero, so
// callers check err once, at the end.
type cursor struct {
	data []byte
	at   int
	err  error
}

// A field is the header of a struct's member.
type field struct {
	id   int
	kind byte
}

func (c *cursor) fail(err error) {
	if c.err == nil {
		c.err = err
	}
	c.at = len(c.data)
}

func (c *cursor) byte() byte {
	if c.at >= len(c.data) {
		c.fail(ErrTruncated)
		return 0
	}
	c.at++
	return c.data[c.at-1]
}

func (c *cursor) take(n uint64) []byte {
	if n > uint64(len(c.data)-c.at) {
		c.fail(ErrTruncated)
		return nil
	}
	c.at += int(n)
	return c.data[c.at-int(n) : c.at : c.at]
}

func (c *cursor) uvarint() uint64 {
	x, n := binary.Uvarint(c.data[c.at:])
	if n <= 0 {
		c.fail(ErrTruncated)
		return 0
	}
	c.at += n
	return x
}

func (c *cursor) varint() int64 {
	x := c.uvarint()
	return int64(x>>1) ^ -int64(x&1)
}

// next moves f to the struct's next member, and is false at the struct's end.
func (c *cursor) next(f *field) bool {
	b := c.byte()
	if f.kind = b & 15; f.kind == typeStop {
		return false
	}
	if f.id += int(b >> 4); b>>4 == 0 {
		f.id = int(c.varint())
	}
	return true
}

// is reports whether a member has the expected type, and skips it if not.
func (c *cursor) is(f field, kind byte) bool {
	if f.kind != kind {
		c.skip(f)
	}
	return f.kind == kind
}

func (c *cursor) int(f field) int64 {
	if f.kind == typeInt32 || c.is(f, typeInt64) {
		return c.varint()
	}
	return 0
}

func (c *cursor) bool(f field) bool { return c.is(f, typeTrue) }

func (c *cursor) binary(f field) []byte {
	if !c.is(f, typeBinary) {
		return nil
	}
	return c.take(c.uvarint())
}

// structs returns the length of a list of structs, which the caller then reads.
func (c *cursor) structs(f field) int {
	if !c.is(f, typeList) {
		return 0
	}
	n, kind := c.listHeader()
	if n > 0 && kind != typeStruct {
		c.fail(errors.New("metadata has a list of the wrong type"))
		return 0
	}
	return n
}

func (c *cursor) listHeader() (n int, kind byte) {
	b := c.byte()
	size := uint64(b >> 4)
	if size == 15 {
		size = c.uvarint()
	}
	if size > uint64(len(c.data)-c.at) {
		c.fail(ErrTruncated)
		return 0, 0
	}
	return int(size), b & 15
}

// delegate has parquet-go decode a member into one of its own types.
func delegate[T any](c *cursor, f field, into *T) {
	start := c.at
	if c.skip(f); c.err == nil {
		if err := thrift.Unmarshal(new(thrift.CompactProtocol), c.data[start:c.at], into); err != nil {
			c.fail(err)
		}
	}
}

func (c *cursor) skip(f field) {
	if f.kind > typeFalse { // a member's boolean is in its header
		c.skipValue(f.kind, 0)
	}
}

func (c *cursor) skipValue(kind byte, depth int) {
	if depth > maxDepth {
		c.fail(errors.New("metadata is nested too deeply"))
		return
	}
	switch kind {
	case typeTrue, typeFalse, typeByte:
		c.byte()
	case typeInt16, typeInt32, typeInt64:
		c.uvarint()
	case typeDouble:
		c.take(8)
	case typeUUID:
		c.take(16)
	case typeBinary:
		c.take(c.uvarint())
	case typeList, typeSet:
		for n, element := c.listHeader(); n > 0 && c.err == nil; n-- {
			c.skipValue(element, depth+1)
		}
	case typeMap:
		if n := c.uvarint(); n > 0 {
			for kinds := c.byte(); n > 0 && c.err == nil; n-- {
				c.skipValue(kinds>>4, depth+1)
				c.skipValue(kinds&15, depth+1)
			}
		}
	case typeStruct:
		for f := (field{}); c.next(&f); {
			if f.kind > typeFalse {
				c.skipValue(f.kind, depth+1)
			}
		}
	default:
		c.fail(fmt.Errorf("metadata has a value of unknown type %d", kind))
	}
}
