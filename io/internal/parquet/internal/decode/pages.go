// Package decode turns the pages of Parquet's column chunks into vectors.
//
// A [Column] reads a batch of rows of one top-level column. Under it, each leaf
// has a [chunk], which walks the pages and decodes levels, and the values of the
// current page.
package decode

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/parquet-go/parquet-go/format"

	"github.com/glintdf/glint/internal/memory"
	"github.com/glintdf/glint/io/internal/parquet/internal/codec"
	"github.com/glintdf/glint/io/internal/parquet/internal/meta"
	"github.com/glintdf/glint/io/internal/parquet/internal/rle"
)

const (
	// readAhead is enough for a header, and saves small pages a read of their own.
	readAhead     = 4 << 10
	maxHeaderSize = 16 << 20 // a header's statistics can hold whole values
)

// A File is what chunks are read from.
type File struct {
	io.ReaderAt
	Size int64
}

// pages walks a chunk's pages, and reads the bodies of only those that are needed.
type pages struct {
	file  File
	codec format.CompressionCodec

	header meta.Page
	at     int64 // of the current header
	next   int64 // of the one after it
	end    int64 // of the chunk, as its footer states

	ahead   []byte
	aheadAt int64
}

func (p *pages) open(file File, chunk *meta.Chunk) {
	*p = pages{file: file, codec: chunk.Codec, at: chunk.Pages.Offset, next: chunk.Pages.Offset, ahead: p.ahead[:0]}
	p.end = chunk.Pages.Offset + chunk.Pages.Size
}

// advance reads the next header. It does not stop at the chunk's stated size,
// which old versions of parquet-mr got wrong; the count of values ends a chunk.
func (p *pages) advance() error {
	if p.at = p.next; p.at < 0 || p.at >= p.file.Size {
		return errors.New("the page is outside the file")
	}
	var err error
	size := int64(readAhead)
	if p.at < p.end {
		size = min(size, p.end-p.at) // a remote file has fetched no more
	}
	for ; ; size *= 8 {
		if p.header, err = meta.ParsePage(p.buffered(p.at)); !errors.Is(err, meta.ErrTruncated) {
			break
		}
		if have := int64(len(p.buffered(p.at))); have >= maxHeaderSize || p.at+have == p.file.Size {
			break
		}
		p.ahead, p.aheadAt = memory.Extend(p.ahead[:0], int(size))[:min(size, p.file.Size-p.at)], p.at
		if err := meta.ReadAt(p.file, p.ahead, p.at); err != nil {
			return err
		}
	}
	if err != nil {
		return fmt.Errorf("page header: %w", err)
	}
	if p.next = p.at + int64(p.header.HeaderSize+p.header.Compressed); p.next > p.file.Size {
		return errors.New("the page runs past the end of the file")
	}
	return nil
}

func (p *pages) isData() bool {
	return p.header.Type == format.DataPage || p.header.Type == format.DataPageV2
}

// buffered returns what has been read ahead from an offset on.
func (p *pages) buffered(offset int64) []byte {
	if offset < p.aheadAt || offset > p.aheadAt+int64(len(p.ahead)) {
		return nil
	}
	return p.ahead[offset-p.aheadAt:]
}

// padded returns a recycled buffer with the spare capacity that decoders need.
func padded(n int) []byte { return memory.Alloc[byte](n + rle.Padding)[:n] }

// nextHeaderSize returns how much to read past a body, so that the next header needs no read of its own.
func (p *pages) nextHeaderSize() int {
	const usualHeaderSize = 512
	if !p.isData() {
		return 0 // A dictionary is read out of turn, and only borrows what has been read ahead.
	}
	return int(max(0, min(usualHeaderSize, p.end-p.next, p.file.Size-p.next)))
}

// readBody fills dst, which has the header's uncompressed size.
func (p *pages) readBody(dst []byte) error {
	h := &p.header
	compressed := p.codec != format.Uncompressed && !h.Stored
	src := p.buffered(p.at + int64(h.HeaderSize))
	if len(src) < h.Compressed {
		if src = dst; compressed || len(dst) != h.Compressed {
			src = padded(h.Compressed + p.nextHeaderSize())
			defer memory.Free(src)
		}
		if err := meta.ReadAt(p.file, src, p.at+int64(h.HeaderSize)); err != nil {
			return err
		}
		if next := src[h.Compressed:]; len(next) > 0 {
			p.ahead, p.aheadAt = append(memory.Extend(p.ahead[:0], len(next)), next...), p.next
		}
	}
	if src = src[:h.Compressed]; h.HasCRC && crc32.ChecksumIEEE(src) != h.CRC {
		return errors.New("the page does not match its checksum")
	}
	if !compressed {
		return codec.Decompress(format.Uncompressed, dst, src) // copying onto itself is free
	}
	levels := copy(dst, src[:h.RepetitionSize+h.DefinitionSize])
	if err := codec.Decompress(p.codec, dst[levels:], src[levels:]); err != nil {
		return fmt.Errorf("decompressing %v: %w", p.codec, err)
	}
	return nil
}

// DictionarySize returns the number of entries in a chunk's dictionary, and
// their bytes, or zeros if it has none.
func DictionarySize(file File, chunk *meta.Chunk) (entries, bytes int, err error) {
	var p pages
	p.open(file, chunk)
	defer func() { memory.Free(p.ahead) }()
	if err := p.advance(); err != nil || p.header.Type != format.DictionaryPage {
		return 0, 0, err
	}
	return p.header.Values, p.header.Uncompressed, nil
}
