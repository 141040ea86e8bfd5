package decode

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"

	"github.com/parquet-go/bitpack/unsafecast"
	"github.com/parquet-go/parquet-go/encoding/alp"
	"github.com/parquet-go/parquet-go/encoding/bitpacked"
	"github.com/parquet-go/parquet-go/encoding/bytestreamsplit"
	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
	"github.com/glintdf/glint/io/internal/parquet/internal/rle"
	"github.com/glintdf/glint/io/internal/parquet/internal/schema"
)

const olderDictionary = format.PlainDictionary //nolint:staticcheck // deprecated, and still written

func plainValues(leaf *schema.Leaf, data []byte) values {
	switch leaf.Physical {
	case format.Boolean:
		return &booleans{leaf.Raw, rle.Packed(data, 1)}
	case format.ByteArray:
		return &plainText{typ: leaf.Raw, buffers: [1][]byte{data}}
	default:
		if leaf.ShortDecimal {
			return &shortDecimals{fixedValues{leaf.Type, leaf.Width, data}}
		}
		return &fixedValues{leaf.Raw, leaf.Width, data}
	}
}

// mostPlainValues returns how many values so many bytes can hold.
func mostPlainValues(leaf *schema.Leaf, bytes int) int {
	switch leaf.Physical {
	case format.Boolean:
		return 8 * bytes
	case format.ByteArray:
		return bytes / 4
	default:
		return bytes / leaf.Width
	}
}

// openValues prepares the at most n values in data. Plain and dictionary pages
// are read in place; parquet-go expands the other encodings whole.
func (c *chunk) openValues(encoding format.Encoding, data []byte, n int) (values, error) {
	leaf := c.node.Leaf
	switch {
	case encoding == format.Plain || len(data) == 0: // a page of nulls may hold nothing at all
		return plainValues(leaf, data), nil
	case encoding == olderDictionary || encoding == format.RLEDictionary:
		dictionary, err := c.dictionary.load(c)
		if err == nil && data[0] > 32 {
			err = fmt.Errorf("dictionary codes cannot have %d bits", data[0])
		}
		return &codedValues{dictionary, rle.New(data[1:], int(data[0]))}, err
	case encoding == format.RLE && leaf.Physical == format.Boolean:
		runs, _, err := cutPrefixed(data)
		return &booleans{leaf.Raw, rle.New(runs, 1)}, err
	case n*max(leaf.Width, 4) > meta.MaxPageSize:
		return nil, errDecodedSize
	case leaf.Physical == format.ByteArray:
		return c.expandText(encoding, data, n)
	}
	expanded, err := expandFixed(leaf, encoding, c.borrow(n*leaf.Width), data, n)
	return plainValues(leaf, expanded), err
}

var errDecodedSize = fmt.Errorf("the page decodes to more than the limit of %d bytes", meta.MaxPageSize)

func expandFixed(leaf *schema.Leaf, encoding format.Encoding, dst, data []byte, n int) ([]byte, error) {
	switch {
	case encoding == format.ByteStreamSplit && leaf.Width == 4:
		return expandAs(new(bytestreamsplit.Encoding).DecodeInt32, dst, data)
	case encoding == format.ByteStreamSplit && leaf.Width == 8:
		return expandAs(new(bytestreamsplit.Encoding).DecodeInt64, dst, data)
	case encoding == format.ByteStreamSplit:
		return new(bytestreamsplit.Encoding).DecodeFixedLenByteArray(dst, data, leaf.Width)
	case encoding == format.ALP && leaf.Physical == format.Float:
		return expandAs(new(alp.Encoding).DecodeFloat, dst, data)
	case encoding == format.ALP && leaf.Physical == format.Double:
		return expandAs(new(alp.Encoding).DecodeDouble, dst, data)
	case encoding != format.DeltaBinaryPacked && encoding != format.DeltaByteArray:
	case deltaCount(data) > uint64(n):
		return nil, errLongPage
	case encoding == format.DeltaByteArray && leaf.Physical == format.FixedLenByteArray:
		return new(delta.ByteArrayEncoding).DecodeFixedLenByteArray(dst, data, leaf.Width)
	case encoding == format.DeltaBinaryPacked && leaf.Physical == format.Int32:
		return expandAs(new(delta.BinaryPackedEncoding).DecodeInt32, dst, data)
	case encoding == format.DeltaBinaryPacked && leaf.Physical == format.Int64:
		return expandAs(new(delta.BinaryPackedEncoding).DecodeInt64, dst, data)
	}
	return nil, unsupported(encoding, leaf)
}

func expandAs[T int32 | int64 | float32 | float64](decode func([]T, []byte) ([]T, error), dst, data []byte) ([]byte, error) {
	numbers, err := decode(unsafecast.Slice[T](dst), data)
	return unsafecast.Slice[byte](numbers), err
}

func (c *chunk) expandText(encoding format.Encoding, data []byte, n int) (values, error) {
	leaf := c.node.Leaf
	if encoding != format.DeltaLengthByteArray && encoding != format.DeltaByteArray {
		return nil, unsupported(encoding, leaf)
	}
	if deltaCount(data) > uint64(n) {
		return nil, errLongPage
	}
	offsets, size := c.borrow(4*(n+1)), len(data)
	decode := new(delta.LengthByteArrayEncoding).DecodeByteArray
	if encoding == format.DeltaByteArray {
		// Each value repeats a prefix of the one before, so a small page can be huge.
		prefixes, err := new(delta.BinaryPackedEncoding).DecodeInt32(unsafecast.Slice[int32](offsets), data)
		if err != nil {
			return nil, err
		}
		for _, prefix := range prefixes {
			size += int(uint32(prefix))
		}
		if decode = new(delta.ByteArrayEncoding).DecodeByteArray; size > meta.MaxPageSize {
			return nil, errDecodedSize
		}
	}
	text := &offsetText{typ: leaf.Raw}
	var err error
	text.buffers[0], text.offsets, err = decode(c.borrow(size), data, unsafecast.Slice[uint32](offsets))
	return text, err
}

var errLongPage = errors.New("the page has more values than its header says")

// deltaCount returns the third number of a delta header, which sizes the result.
func deltaCount(data []byte) (count uint64) {
	for range 3 {
		var size int
		count, size = binary.Uvarint(data)
		data = data[max(size, 0):]
	}
	return count
}

func unsupported(encoding format.Encoding, leaf *schema.Leaf) error {
	return fmt.Errorf("the encoding %v (%d) is not supported for %v", encoding, encoding, leaf.Physical)
}

// cutPrefixed splits off the bytes that follow their four-byte length.
func cutPrefixed(data []byte) (cut, rest []byte, err error) {
	if len(data) < 4 || int(binary.LittleEndian.Uint32(data)) > len(data)-4 {
		return nil, nil, errShortPage
	}
	end := 4 + int(binary.LittleEndian.Uint32(data))
	return data[4:end], data[end:], nil
}

// cutLevels splits off the n levels, up to greatest, at the start of a page of version 1.
func (c *chunk) cutLevels(encoding format.Encoding, greatest int32, data []byte, n int) (levels rle.Decoder, rest []byte, err error) {
	width := bits.Len32(uint32(greatest))
	switch size := (n*width + 7) / 8; {
	case greatest == 0:
		return levels, data, nil
	case encoding == format.RLE:
		runs, rest, err := cutPrefixed(data)
		return rle.New(runs, width), rest, err
	case encoding != format.BitPacked || width > 8:
		return levels, nil, fmt.Errorf("the encoding %v is not supported for levels", encoding)
	case size > len(data):
		return levels, nil, errShortPage
	default: // an old encoding, which packs from the other end of a byte
		bytes, err := (&bitpacked.Encoding{BitWidth: width}).DecodeLevels(nil, data[:size])
		values := make([]int32, len(bytes))
		for i, level := range bytes {
			values[i] = int32(level)
		}
		return rle.Packed(rle.AppendBits(nil, values, width), width), data[size:], err
	}
}
