// Package stream reads the bytes of ORC's streams, which are compressed in chunks.
package stream

import (
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/glintdf/glint/io/files"
)

// Padding is the spare capacity after every slice that a Reader returns, so that decoders can load whole words.
const Padding = 128

// MostBytes is the most that a Reader holds at once, since vectors' offsets have 32 bits.
const MostBytes = math.MaxInt32 - 1<<27

const (
	headerSize = 3
	// plainBlock is how much of an uncompressed stream is read at a time.
	plainBlock = 64 << 10
)

var (
	// ErrShort means that a stream has fewer values than its stripe needs.
	ErrShort    = errors.New("a stream ends before its values do")
	errPosition = errors.New("the row index points outside its stream")
	errTooLong  = errors.New("a value or a dictionary is longer than 2 GB")
)

// A Reader reads one stream. The zero value is an empty one, and Open reuses its memory.
type Reader struct {
	file        io.ReaderAt
	extent      files.Extent
	compression Compression

	// data is the decompressed bytes at hand, of which the first consumed are done with.
	data     []byte
	consumed int
	// next is where in the stream the bytes after data are stored.
	next int64
	// header is that of the chunk at next, if it was read with the chunk before.
	header    [headerSize]byte
	hasHeader bool
	// recent are the last two chunks, so that a seek to the next row group decompresses nothing twice.
	recent [2]chunk
}

// A chunk is where some of a Reader's data came from.
type chunk struct {
	offset int64 // in the stream, or -1
	start  int   // in data; negative once its first bytes are dropped
}

// Open starts on the stream at an extent of a file.
func (r *Reader) Open(file io.ReaderAt, extent files.Extent, compression Compression) {
	r.file, r.extent, r.compression = file, extent, compression
	r.restartAt(0)
}

func (r *Reader) restartAt(offset int64) {
	r.data, r.consumed = r.data[:0], 0
	r.next, r.hasHeader = offset, false
	r.recent = [2]chunk{{offset: -1}, {offset: -1}}
}

// Size returns the bytes that the reader holds.
func (r *Reader) Size() int64 { return int64(cap(r.data)) }

// Peek returns the bytes at hand, which are at least n unless the stream ends sooner. They are valid until the next Peek, Take or Seek.
func (r *Reader) Peek(n int) ([]byte, error) {
	if len(r.data)-r.consumed < n && r.next < r.extent.Size {
		if err := r.fill(n); err != nil {
			return nil, err
		}
	}
	return r.data[r.consumed:], nil
}

// Consume passes over n of the bytes that Peek returned.
func (r *Reader) Consume(n int) { r.consumed += n }

// Take returns the next n bytes, and passes over them.
func (r *Reader) Take(n int) ([]byte, error) {
	data, err := r.Peek(n)
	if err != nil {
		return nil, err
	}
	if len(data) < n {
		return nil, ErrShort
	}
	r.consumed += n
	return data[:n], nil
}

// Skip passes over n bytes, holding few of them at a time.
func (r *Reader) Skip(n int) error {
	for n > 0 {
		step := min(n, plainBlock)
		if _, err := r.Take(step); err != nil {
			return err
		}
		n -= step
	}
	return nil
}

func (r *Reader) fill(n int) error {
	for i := range r.recent {
		r.recent[i].start -= r.consumed
	}
	r.data = r.data[:copy(r.data, r.data[r.consumed:])]
	r.consumed = 0
	for len(r.data) < n && r.next < r.extent.Size {
		if len(r.data) > MostBytes {
			return errTooLong
		}
		r.recent[0], r.recent[1] = r.recent[1], chunk{offset: r.next, start: len(r.data)}
		var err error
		if r.compression.Codec == None {
			err = r.appendPlain()
		} else {
			err = r.appendChunk()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// read fills p with the next stored bytes.
func (r *Reader) read(p []byte) error {
	if int64(len(p)) > r.extent.Size-r.next {
		return ErrShort
	}
	if n, err := r.file.ReadAt(p, r.extent.Offset+r.next); n < len(p) {
		if errors.Is(err, io.EOF) {
			return ErrShort
		}
		return err
	}
	return nil
}

func (r *Reader) appendPlain() error {
	start, size := len(r.data), int(min(plainBlock, r.extent.Size-r.next))
	r.data = extend(r.data, size)
	err := r.read(r.data[start:])
	r.next += int64(size)
	return err
}

func (r *Reader) appendChunk() (err error) {
	if !r.hasHeader {
		if err := r.read(r.header[:]); err != nil {
			return err
		}
	}
	header := int(binary.LittleEndian.Uint16(r.header[:])) | int(r.header[2])<<16
	size, isCompressed := header>>1, header&1 == 0
	r.next += headerSize
	r.hasHeader = int64(size+headerSize) <= r.extent.Size-r.next
	withHeader := size
	if r.hasHeader {
		withHeader += headerSize
	}

	var stored []byte
	if isCompressed {
		buffer := borrow(withHeader)
		defer scratch.Put(buffer)
		stored = *buffer
	} else {
		start := len(r.data)
		r.data = extend(r.data, size)
		stored = r.data[start : start+withHeader] // the header goes in the padding
	}
	if err := r.read(stored); err != nil {
		return err
	}
	r.next += int64(size)
	copy(r.header[:], stored[size:])
	if isCompressed {
		r.data, err = r.compression.appendDecompressed(r.data, stored[:size])
	}
	return err
}

// Positions returns how many numbers of a row index's entry Seek takes.
func (r *Reader) Positions() int {
	if r.compression.Codec == None {
		return 1
	}
	return 2
}

// Seek moves to a stored offset and, in a compressed stream, so many bytes into the chunk there.
func (r *Reader) Seek(positions []uint64) error {
	if positions[0] > uint64(r.extent.Size) {
		return errPosition
	}
	offset := int64(positions[0])
	if r.compression.Codec == None {
		if at := int64(len(r.data)) - (r.next - offset); at >= 0 && offset <= r.next {
			r.consumed = int(at)
		} else {
			r.restartAt(offset)
		}
		return nil
	}
	if positions[1] > uint64(r.compression.BlockSize) {
		return errPosition
	}
	inChunk := int(positions[1])
	for _, c := range r.recent {
		if at := c.start + inChunk; c.offset == offset && at >= 0 && at <= len(r.data) {
			r.consumed = at
			return nil
		}
	}
	r.restartAt(offset)
	return r.Skip(inChunk)
}

// ReadAll returns the whole of a short stream, such as a footer.
func ReadAll(file io.ReaderAt, extent files.Extent, compression Compression) ([]byte, error) {
	const longest = 256 << 20
	var r Reader
	r.Open(file, extent, compression)
	data, err := r.Peek(longest + 1)
	if len(data) > longest {
		return nil, errors.New("its metadata is longer than 256 MB")
	}
	return data, err
}
